-- Pilots a player in Versus: keeps its range, shoots when it has a line, and falls back to heal.
local bot = behavior {
  start = "fight",
  params = {
    near = slider(2.5, 0, 12, "Meters inside which it backs away"),
    far = slider(5, 1, 12, "Meters beyond which it closes in"),
    fire_radius = slider(8, 0, 12, "Meters within which it shoots"),
    hurt = slider(4, 0, 20, "Health at which it retreats"),
  },
}

-- Pickups draw it, rivals repel it, and a shorter way is better.
local SAFETY = { tags = { pickup = 300, player = -200 }, route = -15 }

local function shoot(me: Me, rival: Body?, reach: number): boolean
  local has_line = rival ~= nil and me:can_see(rival)
  if has_line and me:distance_to(rival) < reach then me:act("shoot", rival) end
  return has_line
end

local function nearest_pickup(me: Me): Body?
  return me:target("pickup", 2, function(pickup) return not me.grounded or me:route_cost(pickup) end)
end

local function seek_pickup(me: Me)
  local node = me:best_node(SAFETY)
  local goal = node and node:occupant("pickup") or nearest_pickup(me) or node
  if goal then me:follow(goal) end
end

local function is_hurt(me: Me, level: number): boolean
  return me.health ~= nil and me.health <= level and nearest_pickup(me) ~= nil
end

function bot.states.fight(me, p)
  local rival = me:nearest("player") or me:nearest("enemy")
  local has_line = shoot(me, rival, p.fire_radius)
  if not rival then
    seek_pickup(me)
  elseif not has_line or not me.grounded or me:distance_to(rival) > p.far then
    me:follow(rival)
  elseif me:distance_to(rival) < p.near then
    local away = if me.position.x < rival.position.x then -1 else 1
    if not me:obstacle(away) then me:run(away * me.speed) end
  end
  if is_hurt(me, p.hurt) then return "retreat" end
end

function bot.states.retreat(me, p)
  shoot(me, me:nearest("player") or me:nearest("enemy"), p.fire_radius)
  seek_pickup(me)
  if not is_hurt(me, p.hurt) then return "fight" end
end

return bot
