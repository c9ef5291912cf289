-- Steers the duelist's projectile: out, and back to the hand that threw it.
local glaive = behavior {
  start = "out",
  params = { pull = slider(16, 1, 60, "Newtons that slow it, and then draw it back") },
}

function glaive.states.out(me, p)
  me:push(-me.facing * p.pull)
  if me.velocity:length() < 1 then return "back" end
end

function glaive.states.back(me, p)
  if not me.owner then return me:despawn() end
  me:move(me:direction_to(me.owner) * p.pull * me.state_time)
  if me:distance_to(me.owner) < 0.8 then
    me:send("caught", nil, me.owner)
    me:despawn()
  end
end

return glaive
