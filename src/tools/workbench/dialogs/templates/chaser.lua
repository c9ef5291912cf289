-- Waits until the player is near, and then gives chase.
local enemy = behavior {
  start = "wait",
  params = {
    wake_radius = slider(10, 0, 40, "Meters at which it wakes"),
    force = slider(14, 0, 100, "Newtons"),
  },
}

function enemy.states.wait(me, p)
  local player = me:nearest("player")
  if player and me:distance_to(player) < p.wake_radius then return "chase" end
end

function enemy.states.chase(me, p)
  local player = me:nearest("player")
  if not player then return "wait" end
  me:watch("distance", me:distance_to(player))
  me:draw_line(me, player)
  me:push_toward(player, p.force)
end

return enemy
