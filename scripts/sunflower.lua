-- A boss that fires rings with a gap in them, and spirals. At half health it sows a ring of seedlings.
local sunflower = behavior {
  start = "rings",
  body = { radius = 1.4, mass = 1000, health = 40 },
  params = {
    petals = slider(48, 8, 200, "Shots in a whole ring"),
    gap = slider(40, 0, 120, "Degrees that each ring leaves open"),
    arms = slider(4, 1, 12, "Arms of the spiral"),
    shot_speed = slider(5, 1, 20, "Meters a second"),
  },
  memory = { gap_at = 0, has_sown = false },
}

local function outward(degrees: number): Vector
  return vec(1, 0):rotate(math.rad(degrees))
end

local function warning(color: string, seconds: number)
  return step("tell", function(me)
    me:tint(color)
    me:flash()
    me:wait(seconds)
  end)
end

local ring = sequence {
  warning("orange", 0.7),
  function(me, p, mem)
    mem.gap_at += math.random(-50, 50)
    for degrees = p.gap / 2, 360 - p.gap / 2, 360 / p.petals do
      me:fire("petal", outward(mem.gap_at + degrees) * p.shot_speed)
    end
  end,
  function(me) me:wait(0.5) end,
}

function sunflower.enter.rings(me, p, mem)
  local player = me:nearest("player")
  if player then mem.gap_at = math.deg(me:direction_to(player):angle()) end
end

sunflower.states.rings = sequence { ring, ring, ring, "spiral" }

sunflower.states.spiral = sequence {
  warning("purple", 1),
  function(me, p)
    me:wait(4)
    if not me:cooldown("shot", 0.1) then return end
    for arm = 1, p.arms do
      me:fire("petal", outward(me.state_time * 70 + arm * 360 / p.arms) * p.shot_speed)
    end
  end,
  "rings",
}

function sunflower.always(me, p, mem)
  if mem.has_sown or not me.health or me.health > 20 then return end
  mem.has_sown = true
  return "sow"
end

sunflower.states.sow = sequence {
  function(me) me:set("invulnerable", true) end,
  warning("green", 1.5),
  function(me)
    me:set("invulnerable", false)
    for seed = 1, 32 do
      local direction = outward(seed * 360 / 32)
      me:spawn("seedling", me.position + direction * 3, { params = { life = 3 + seed / 16 }, velocity = direction * 9 })
    end
  end,
  "rings",
}

return sunflower
