-- Follows the quickest route to the most desirable node, then closes on the player.
local stalker = behavior {
  start = "travel",
  memory = { reached = false, why = false }, -- `why` is why there is no route, while there is none.
}

-- The node to make for, unless a player stands in no circle, and so has none to be found by.
local function choose(me: Me, player: Body?): Node?
  local node = me:best_node()
  return if player and not player:circle() then nil else node
end

function stalker.states.travel(me, p, mem)
  local player = me:nearest("player")
  local node = choose(me, player)
  if not (node or player) then return end

  local status, why = me:follow(node or player)
  mem.why = why or false
  if player and (not node or status ~= "moving") then
    mem.reached = node or false
    return "close"
  end
end

function stalker.states.close(me, p, mem)
  local player = me:nearest("player")
  if not player then return "travel" end
  local node = choose(me, player)

  local _, why = me:follow(node and node:occupant("player") or player)
  mem.why = why or false
  if node and node ~= mem.reached then return "travel" end
end

return stalker
