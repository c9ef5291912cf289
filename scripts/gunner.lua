-- A roaming shooter: walks, turns and hops by chance, and fires at any player that it can see.
local gunner = behavior {
  start = "roam",
  params = {
    fire_radius = slider(12, 0, 12, "Meters within which it shoots"),
    whims = slider(0.6, 0, 5, "Turns and hops a second, on average"),
  },
  memory = { direction = 1 },
}

function gunner.states.roam(me, p, mem)
  local player = me:nearest("player")
  if player and me:distance_to(player) < p.fire_radius and me:can_see(player) then
    me:act("shoot", player)
  end

  local has_whim = me.grounded and math.random() < p.whims * me.dt
  if has_whim and math.random(2) == 1 then
    me:jump()
  elseif has_whim or me:obstacle(mem.direction) then
    mem.direction = -mem.direction
  end
  me:run(mem.direction * me.speed)
end

return gunner
