-- Uses `is_blocked`, `speed_toward`, `nearest_by_route` and the margin of `occupant`, in a level with a node called top.
local e = behavior {
  memory = { left = false, right = false, blocked = false, prey = false, inside = false, near = false },
}

function e.states.look(me, p, mem)
  local node = me:node("top")
  mem.left = node:speed_toward(-1) or false
  mem.right = node:speed_toward(1) or false
  mem.blocked = { me:is_blocked(-1), me:is_blocked(1) }
  mem.prey = me:nearest_by_route("player") or false
  mem.inside = node:occupant("player") or false
  mem.near = node:occupant("player", 1) or false
end

return e
