-- For a platformer: runs, jumps and climbs to the player.
local enemy = behavior {
  start = "chase",
  body = { speed = 4 },
}

function enemy.states.chase(me)
  local player = me:nearest("player")
  if not player then return end
  local _, why = me:follow(player)
  if why then me:draw_label(me, why) end
end

return enemy
