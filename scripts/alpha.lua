-- A wolf in all else. When it is hit, the pack scatters and turns on whoever did it.
local alpha = behavior {
  extends = require("./wolf"),
  body = { radius = 0.6, mass = 2, health = 6 },
  params = { lunge = 14 },
}

function alpha.on.hit(me, p, mem, hit)
  me:share("prey", hit.from)
  if me:cooldown("howl", 4) then me:send("scatter") end
end

return alpha
