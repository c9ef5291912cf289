-- Nothing gets past its shield, but it turns slowly. Roll past it, and hit it from behind.
local shieldbearer = behavior {
  start = "advance",
  body = { radius = 0.7, mass = 6, speed = 2, health = 4, damage = 0, block = 170 },
  params = {
    turn_rate = slider(70, 0, 720, "Degrees a second"),
    tell = slider(0.7, 0.1, 2, "Seconds of warning before a bash"),
    patience = slider(3, 1, 10, "Blocks after which it bashes at once"),
  },
  memory = { blocks = 0 },
}

local function turn_toward(me: Me, point: Point, degrees: number)
  local needed = me:direction_to(point):rotate(-me.facing:angle()):angle()
  local most = math.rad(degrees)
  me:face(me.facing:rotate(math.clamp(needed, -most, most)))
end

function shieldbearer.states.advance(me, p)
  local player = me:nearest("player")
  if not player then return end
  local is_ahead = me.facing:dot(me:direction_to(player)) > 0.7
  me:move(me.facing * (if is_ahead then me.speed else 0))
  turn_toward(me, player, p.turn_rate * me.dt)
  if me:would_hit("bash", player) and me:cooldown("bash", 3) then return "bash" end
end

shieldbearer.states.bash = sequence {
  function(me, p, mem) mem.blocks = 0 end,
  step("strike", function(me, p)
    me:act("bash", { startup = p.tell })
    if me.attack_phase == "startup" then me:tint("red") end
  end),
  "advance",
}

function shieldbearer.on.blocked(me, p, mem)
  mem.blocks += 1
  if mem.blocks >= p.patience and me.state == "advance" then return "bash" end
end

-- A parry knocks the shield aside.
function shieldbearer.on.parried()
  return "open"
end

function shieldbearer.enter.open(me) me:set("block", 0) end
function shieldbearer.exit.open(me) me:set("block", nil) end

function shieldbearer.states.open(me)
  me:icon("?")
  if me.state_time > 1.5 then return "advance" end
end

return shieldbearer
