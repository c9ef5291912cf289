-- Uses `seek_route`, `escape` and `set_avoidance`, in a level that is seen from above.
local e = behavior { memory = { desired = false, status = false } }

function e.states.run(me, p, mem)
  me:set_avoidance(false)
  mem.desired = me:seek_route(me.position + vec(0, 9))
  mem.status = me:escape(me:nearest("player"))
end

return e
