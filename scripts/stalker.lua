-- Follows the quickest route to the most desirable node, then closes on the player.
local stalker = behavior {
  start = "travel",
  -- `why` is why there is no route, while there is none.
  memory = { prey = false, reached = false, why = false },
}

local function nearest_in_reach(me: Me): Body?
  for _, player in me:nearby("player", 1e6) do
    if me:route_cost(player) then return player end
  end
  return me:nearest("player")
end

-- The node to make for, and the player to close on. It keeps to one player, so as not to dither.
local function choose(me: Me, mem: Named): (Node?, Body?)
  local node = me:best_node()
  local prey = mem.prey
  if not prey or mem.why then prey = nearest_in_reach(me) end
  prey = node and not mem.why and node:occupant("player") or prey
  mem.prey = prey or false
  -- A player who is in no circle is gone for directly.
  local is_by_node = node and prey and prey:distance_to(node) < node.radius + 0.5
  if prey and not is_by_node and not prey:circle() then node = nil end
  return node, prey
end

function stalker.states.travel(me, p, mem)
  local node, prey = choose(me, mem)
  if not (node or prey) then return end
  local status, why = me:follow(node or prey)
  mem.why = why or false
  if prey and (not node or status ~= "moving" or me:distance_to(prey) < 1) then
    mem.reached = node or false
    return "close"
  end
end

function stalker.states.close(me, p, mem)
  local node, prey = choose(me, mem)
  if not prey then return "travel" end
  local _, why = me:follow(prey)
  mem.why = why or false
  if node and node ~= mem.reached then return "travel" end
end

return stalker
