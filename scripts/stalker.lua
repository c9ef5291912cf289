-- Takes the quickest route to the most desirable node, then closes in on the player.
local stalker = behavior {
  start = "travel",
  params = {
    force = slider(0, 0, 200, "Newtons, for one that flies or is seen from above; 0 moves it at its speed"),
  },
  memory = {
    reached = false, -- The node that it last traveled to.
    why = false, -- Why there is no route, while there is none.
  },
}

-- Returns the node to travel to, or nil to go straight for a player who is away from every node.
local function choose_node(me: Me, player: Body?): Node?
  local node = me:best_node()
  if not node or not player then return node end
  local is_at_a_node = player:circle() or node:occupant("player", 0.5)
  return if is_at_a_node then node else nil
end

function stalker.states.travel(me, p, mem)
  local player = me:nearest_by_route("player")
  local node = choose_node(me, player)
  local goal = node or player
  if not goal then return end

  local status, why = me:follow(goal, if p.force > 0 then p.force else nil)
  mem.why = why or false

  if not player then return end
  if not node or status ~= "moving" or me:distance_to(player) < 1 then
    mem.reached = node or false
    return "close"
  end
end

function stalker.states.close(me, p, mem)
  local player = me:nearest_by_route("player")
  if not player then return "travel" end

  local node = choose_node(me, player)
  local _, why = me:follow(player, if p.force > 0 then p.force else nil)
  mem.why = why or false

  if node and node ~= mem.reached then return "travel" end
end

return stalker
