-- Waits in the ghosts' maze. When a player touches it, it frightens them all and is used up.
local lantern = behavior {
  body = { radius = 0.35, tags = { "lantern" }, damage = 0, passes_through = true, invulnerable = true },
}

lantern.states.glow = sequence {
  function(me)
    me:tint("yellow")
    me:wait_for("touch")
  end,
  function(me)
    me:send("light", nil, "ghost")
    me:despawn()
  end,
}

return lantern
