-- Walks, and turns around at a wall, a body, a ledge or a hazard. It has no goal.
local roamer = behavior {
  start = "roam",
  params = {
    obey_nodes = toggle(false, "Takes the speeds and the jump of every node that it touches"),
  },
  memory = {
    direction = false, -- -1 is left, and 1 is right.
    speed = false, -- What the last node asked for, if it asked.
  },
}

local function turn_around(mem: Named)
  mem.direction = -mem.direction
  mem.speed = false
end

function roamer.states.roam(me, p, mem)
  if not mem.direction then mem.direction = if me.facing.x < 0 then -1 else 1 end

  local node = p.obey_nodes and me:touched_node()
  if node then
    if node:speed_toward(mem.direction) == 0 then turn_around(mem) end -- That way is closed.
    mem.speed = node:speed_toward(mem.direction) or false
  end

  if node and node.jump > 0 and me.grounded then
    me:jump(node.jump)
  elseif me:is_blocked(mem.direction) then
    if me:is_blocked(-mem.direction) then return end -- There is no room either way.
    turn_around(mem)
  end
  me:run(mem.direction * (p.obey_nodes and mem.speed or me.speed))
end

return roamer
