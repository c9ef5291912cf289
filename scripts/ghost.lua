-- Hunts through a maze in one of four ways. A lantern frightens it, and it can then be caught.
local ghost = behavior {
  start = "hunt",
  body = { radius = 0.7, speed = 4.5, tags = { "ghost" }, passes_through = true, invulnerable = true },
  params = {
    style = choice("chase", { "chase", "ambush", "lurk", "patrol" }, "Where it heads for"),
    fright = slider(6, 0, 20, "Seconds for which a lantern frightens it"),
  },
  memory = { home = false, times_caught = 0 },
  parents = { abroad = { "hunt", "frightened" } },
}

local COLORS = { chase = "red", ambush = "pink", lurk = "orange", patrol = "green" }

local function goal(me: Me, style: string, player: Body): Point
  local is_near = me:distance_to(player) < 5
  if style == "chase" or is_near then
    return player
  elseif style == "ambush" then
    return player:predict("intent", 0.5, 5)
  elseif style == "lurk" then
    return player:nearest("lantern") or player
  end
  return me:waypoint("rounds") or player
end

function ghost.parents.abroad.on.message(me, p, mem, message)
  if message.name == "light" then return "frightened" end
end

function ghost.enter.hunt(me, p, mem)
  mem.home = mem.home or me.position
  me:set("damage", nil)
  me:set("speed_scale", 1)
end

function ghost.states.hunt(me, p)
  local player = me:nearest("player")
  if player then me:follow(goal(me, p.style, player)) end
  me:tint(COLORS[p.style])
end

function ghost.enter.frightened(me)
  me:set("damage", 0)
  me:set("speed_scale", 0.5)
end

function ghost.states.frightened(me, p, mem)
  local player = me:nearest("player")
  local seconds_left = p.fright - me.state_time
  if not player or seconds_left <= 0 then return "hunt" end
  me:escape(player)
  me:tint("blue")
  me:meter(seconds_left / p.fright)
  if seconds_left < 2 then me:flash() end
  if me:distance_to(player) < 1.2 then
    mem.times_caught += 1
    return "caught"
  end
end

ghost.states.caught = sequence {
  function(me, p, mem)
    me:set("speed_scale", 2)
    me:tint("gray")
    if me:follow(mem.home) == "moving" then me:wait() end
  end,
  function(me)
    me:flash()
    me:wait(2)
  end,
  "hunt",
}

return ghost
