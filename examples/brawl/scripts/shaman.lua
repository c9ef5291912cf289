-- Casts from afar, and repels whoever comes near. When it is hit, it vanishes and leaves an imp.
local shaman = behavior { start = "watch", body = { speed = 4, health = 5 } }

function shaman.states.watch(me)
  local player = me:nearest("player")
  if not player then return end
  me:face(me:direction_to(player))
  me:tint("purple")
  me:meter(me.state_time / 2)
  if me:would_hit("repel", player) then return "repel" end
  if me.state_time > 2 then return "cast" end
end

shaman.states.repel = sequence { function(me) me:act("repel") end, "watch" }

shaman.states.cast = sequence {
  function(me)
    me:icon("!")
    me:danger_line(me.center + me.facing * 8)
    me:wait(0.5)
  end,
  function(me)
    for spark = -2, 2 do me:fire("spark", me.facing:rotate(spark * 0.15) * 8) end
    me:fire("wisp", -me.facing * 3)
  end,
  "watch",
}

function shaman.on.hit(me)
  if me.state ~= "vanish" then return "vanish" end
end

shaman.states.vanish = sequence {
  function(me)
    me:set("invulnerable", true)
    me:flash()
    me:wait(0.6)
  end,
  function(me)
    me:set("invulnerable", false)
    me:spawn("imp", me.position, { params = { life = 3 } })
    me:teleport(me.position - me.facing * 6)
  end,
  "watch",
}

return shaman
