-- Runs left or right toward the most desirable node, and lets the nodes on the way launch it.
-- It plans no route, so it never finds a platform that only a portal reaches. `stalker` does.
local runner = behavior {
  start = "roam",
  params = {
    above = slider(0.5, 0, 5, "Meters by which the goal must be above it for a jump"),
  },
  memory = { direction = 1, speed = false },
}

local RIGHT = vec(1, 0)

function runner.states.roam(me, p, mem)
  if me:best_node() then return "run" end
  if me:obstacle(mem.direction) then mem.direction = -mem.direction end
  if not me:obstacle(mem.direction) then me:run(mem.direction * me.speed) end
end

function runner.states.run(me, p, mem)
  local goal = me:best_node()
  if not goal then return "roam" end

  -- The dot product is above 0 when the goal is to the right.
  local across = (goal.position - me.position):dot(RIGHT)
  mem.direction = if across < 0 then -1 else 1

  local node = me:touched_node()
  if node then
    mem.speed = (if across < 0 then node.left_speed else node.right_speed) or false
    if node.jump > 0 and goal.position.y > me.position.y + p.above then me:jump(node.jump) end
  end
  -- The last step is a short one, so that it stops and does not shiver.
  me:run(mem.direction * math.min(mem.speed or me.speed, math.abs(across) / me.dt))
end

return runner
