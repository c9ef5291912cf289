-- Follows the player by whatever links the level has.
local e = behavior {}

function e.states.run(me)
  local player = me:nearest("player")
  if player then me:follow(player) end
end

return e
