-- Takes the quickest route to the most desirable node, then closes in on the player.
local stalker = behavior {
  start = "travel",
  memory = {
    reached = false, -- The node that it last traveled to.
    why = false, -- Why there is no route, while there is none.
  },
}

function stalker.states.travel(me, p, mem)
  local node = me:best_node()
  local player = me:nearest_by_route("player")
  local goal = node or player
  if not goal then return end

  local status, why = me:follow(goal)
  mem.why = why or false

  if not player then return end
  local is_occupied = node and node:occupant("player", 0.5)
  if not is_occupied then return "close" end
  if status ~= "moving" or me:distance_to(player) < 1 then
    mem.reached = node
    return "close"
  end
end

function stalker.states.close(me, p, mem)
  local player = me:nearest_by_route("player")
  if not player then return "travel" end

  local _, why = me:follow(player)
  mem.why = why or false

  local node = me:best_node()
  if node and node ~= mem.reached and node:occupant("player") then return "travel" end
end

return stalker
