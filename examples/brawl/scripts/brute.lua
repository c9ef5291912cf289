-- Goes for the nearer player, swings, and backs off when it is hit.
local brute = behavior {
  start = "approach",
  body = { speed = 4, health = 5 },
  params = {
    reach = slider(2, 1, 4, "Meters at which it swings"),
    rest = slider(0.6, 0, 3, "Seconds after a swing"),
  },
  memory = { swings = 0 },
}

function brute.states.approach(me, p)
  local player = me:target("player", 2)
  if not player then return end
  me:steer(me:avoid_walls(me:seek(player) + me:separate("enemy", 2), 2.5))
  me:face(me:direction_to(player))
  if me:distance_to(player) < p.reach then return "attack" end
end

brute.states.attack = sequence {
  function(me, p, mem) mem.swings += 1 end,
  function(me) me:act("swing") end,
  function(me, p) me:wait(p.rest) end,
  "approach",
}

function brute.states.flinch(me)
  local player = me:nearest("player")
  if player then me:steer(me:flee(player)) end
  if me.state_time > (if me.health < 2 then 1.5 else 0.4) then return "approach" end
end

function brute.on.hit()
  return "flinch"
end

return brute
