-- Steers a projectile toward the nearest player.
local wisp = behavior {}

function wisp.states.seek(me)
  local player = me:nearest("player")
  if player then me:move((me.velocity + me:direction_to(player) * 6 * me.dt):unit() * 3) end
end

return wisp
