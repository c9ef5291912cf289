-- Creeps along the ceiling, drops on a player who passes below, and climbs back up its thread.
local spider = behavior {
  start = "climb",
  body = { size = vec(1, 0.6), speed = 3, health = 3 },
  params = {
    wake_range = slider(7, 0, 20, "Meters to either side within which it creeps toward a player"),
    tell = slider(0.5, 0.1, 2, "Seconds for which it trembles before it drops"),
    rest = slider(1.2, 0, 5, "Seconds on the floor"),
  },
  parents = { hanging = { "lurk", "tremble" } },
}

local UP = vec(0, 1)

-- With gravity upside down, the spider stays against the ceiling.
function spider.enter.lurk(me)
  me:set("gravity_scale", -1)
end

function spider.states.lurk(me, p)
  local player = me:nearest("player")
  if not player or not me:can_see(player) then return end
  local across = player.position.x - me.position.x
  if math.abs(across) < 0.6 then return "tremble" end
  if math.abs(across) < p.wake_range then me:run(math.sign(across) * me.speed) end
end

spider.states.tremble = sequence {
  function(me, p)
    local floor = me:raycast(-UP, 30)
    if floor then
      me:danger_line(floor)
      me:danger_circle(floor, 1.6)
    end
    me:flash()
    me:wait(p.tell)
  end,
  "drop",
}

-- A shot knocks it down.
function spider.parents.hanging.on.hit()
  return "drop"
end

spider.states.drop = sequence {
  function(me)
    me:set("gravity_scale", 1.5)
    me:wait_for("land", 3)
  end,
  function(me) me:act("thud") end,
  step("recover", function(me, p)
    me:tint("gray")
    me:wait(p.rest)
  end),
  "climb",
}

function spider.states.climb(me)
  me:rise(5)
  if me:raycast(UP, me.size.y / 2 + 0.1) then return "lurk" end
end

return spider
