-- A pack: they agree on one prey, spread out around it, and take turns to strike.
local wolf = behavior {
  start = "flank",
  group = "wolves",
  body = { radius = 0.4, speed = 7, health = 2, tags = { "wolf" } },
  params = {
    attackers = slider(2, 1, 8, "How many strike at once"),
    ring = slider(4.5, 1, 10, "Meters at which they wait"),
    lunge = slider(12, 0, 30, "Meters a second"),
  },
  presets = { easy = { attackers = 1, lunge = 9 }, hard = { attackers = 3, lunge = 15 } },
  memory = { heading = vec(1, 0) },
}

function wolf.states.flank(me, p, mem)
  local prey = me:shared("prey")
  if not prey then
    me:share("prey", me:nearest("player"))
    return
  end
  local slot = me:slot(prey, 8, p.ring)
  local desired = if slot then me:arrive(slot) else me:orbit(prey, p.ring + 2)
  me:steer(me:avoid_walls(desired + me:separate("wolf", 1.5) + me:keep_range(prey, 3, 99) * 2, 1))
  me:face(me:direction_to(prey))

  local is_ready = slot and me:distance_to(slot) < 1.5 and me.state_time > 1
  if is_ready and me:take_token("attack", math.floor(p.attackers)) then
    mem.heading = me:direction_to(prey)
    return "strike"
  end
end

wolf.states.strike = sequence {
  function(me) me:act("wind_up") end,
  function(me, p, mem)
    me:move(mem.heading * p.lunge)
    me:wait_for("touch", 0.5)
  end,
  "flank",
}

function wolf.exit.strike(me)
  me:drop_token("attack")
end

function wolf.on.message(me, p, mem, message)
  if message.name == "scatter" then return "scatter" end
end

function wolf.states.scatter(me)
  local player = me:nearest("player")
  if not player or me.state_time > 1.2 then return "flank" end
  me:steer(me:avoid_walls(me:flee(player), 2))
end

return wolf
