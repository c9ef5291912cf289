-- Bump and switch: walks, and turns at a wall, a body or a ledge. It has no goal.
local roamer = behavior {
  start = "roam",
  params = {
    obey_nodes = toggle(false, "Takes the speeds and the jump of every node that it touches"),
  },
  memory = { direction = false, speed = false },
}

local function is_blocked(me: Me, direction: number): boolean
  local bumped = me:body_ahead(direction, "enemy") or me:body_ahead(direction, "player")
  return me:obstacle(direction) ~= nil or (me.grounded and bumped ~= nil)
end

function roamer.states.roam(me, p, mem)
  mem.direction = mem.direction or (if me.facing.x < 0 then -1 else 1)

  local node = p.obey_nodes and me:touched_node()
  if node then
    local speed = if mem.direction < 0 then node.left_speed else node.right_speed
    if speed == 0 then -- The node closes this way, and so steers it the other.
      mem.direction = -mem.direction
      speed = if mem.direction < 0 then node.left_speed else node.right_speed
    end
    mem.speed = speed or false
  end

  if node and node.jump > 0 and me.grounded then
    me:jump(node.jump)
  elseif is_blocked(me, mem.direction) then
    if is_blocked(me, -mem.direction) then return end -- There is no room either way.
    mem.direction = -mem.direction
    mem.speed = false
  end
  me:run(mem.direction * (p.obey_nodes and mem.speed or me.speed))
end

return roamer
