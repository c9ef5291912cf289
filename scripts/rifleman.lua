-- Reloads behind cover, steps out, shows its aim, and fires a burst.
local rifleman = behavior {
  start = "hide",
  body = { speed = 5, health = 3, damage = 0 },
  params = {
    reload = slider(1.5, 0, 6, "Seconds behind cover"),
    tell = slider(0.6, 0.1, 2, "Seconds for which it shows its aim"),
  },
  memory = { place = false, aim = vec(1, 0), loaded = 0 },
  parents = { exposed = { "peek", "burst" } },
}

-- Goes to the best place by these terms, which it looks for twice a second. Returns whether it is there.
local function go_to_best(me: Me, mem: Named, terms: PlaceTerms): boolean
  if me.state_time == 0 or me:cooldown("search", 0.5) then
    mem.place = me:find_place(terms) or false
  end
  return not mem.place or me:follow(mem.place) == "arrived"
end

function rifleman.states.hide(me, p, mem)
  local player = me:nearest("player")
  if not player then return end
  if go_to_best(me, mem, { hidden_from = player, near = me, far = player, far_weight = 0.3, apart = 2 }) then
    mem.loaded += me.dt
  end
  me:meter(mem.loaded / p.reload)
  if mem.loaded >= p.reload then return "peek" end
end

function rifleman.states.peek(me, p, mem)
  local player = me:nearest("player")
  if not player then return "hide" end
  if not go_to_best(me, mem, { visible_from = player, near = me, apart = 2 }) then return end
  if me:can_see(player) then
    mem.aim = me:direction_to(player)
    return "burst"
  end
  me:follow(player)
end

local shot = sequence {
  function(me, p, mem) me:fire("bullet", mem.aim:rotate((math.random() - 0.5) * 0.06) * 22) end,
  function(me) me:wait(0.12) end,
}

rifleman.states.burst = sequence {
  step("aim", function(me, p, mem)
    mem.loaded = 0
    me:face(mem.aim)
    me:danger_line(me:raycast(mem.aim, 40) or me.center + mem.aim * 40, 0.4)
    me:wait(p.tell)
  end),
  shot,
  shot,
  shot,
  "hide",
}

function rifleman.parents.exposed.on.hit()
  return "hide"
end

return rifleman
