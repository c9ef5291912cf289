-- The sunflower sows these. Each drifts toward the player until it withers, or the sunflower dies.
local seedling = behavior {
  body = { radius = 0.25, health = 1 },
  params = { life = slider(4, 0, 10, "Seconds until it withers") },
}

function seedling.states.drift(me, p)
  local player = me:nearest("player")
  if player then me:push_toward(player, 2.5) end
  if me.time > p.life - 1 then me:flash() end
  if me.time > p.life or not me.owner then me:despawn() end
end

return seedling
