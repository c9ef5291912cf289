-- A brute that a shaman leaves behind. It lasts for a while, or until the shaman falls.
local imp = behavior { extends = require("./brute"), params = { life = 5 } }

function imp.always(me, p)
  me:tint("green")
  if me.time > p.life or not me.owner then me:despawn() end
end

return imp
