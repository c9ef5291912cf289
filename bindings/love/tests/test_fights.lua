-- Attacks and projectiles.

local check, lurcher = require("check"), require("lurcher")
local test, same, refuses = check.test, check.same, check.refuses

local function arena()
  local ai = lurcher.new { units_per_meter = 10, y_down = true }
  ai:load_texts({
    ["pikeman.lua"] = check.script('me:act("stab", 5)'),
    ["homing.lua"] = check.script('mem.seen = { me:has_tag("projectile"), me:has_tag("enemy"), me.center, me.owner }'),
  }, nil, [[(
    attacks: [
      (name: "stab", startup: 0.4, active: 0.2, recovery: 0.5, damage: 2, impulse: 8,
       shape: Box(offset: (2, 0), size: (2, 1))),
      (name: "fan", gun: (projectile: "dart", speed: 9, count: 3, spread: 180)),
    ],
    projectiles: [(name: "dart", radius: 0.5, damage: 3, lifetime: 2, bounces: 1, script: "homing")],
  )]])
  return ai
end

test("an action comes with its attack", function()
  local ai = arena()
  local stab = {
    name = "stab", startup = 0.4, active = 0.2, recovery = 0.5, damage = 2, knockback = 0, impulse = 80, lunge = 0,
    hits = "foes", shape = { kind = "box", x = 20, y = 0, width = 20, height = 10, radius = 0, degrees = 0 },
  }
  same(ai:attack("stab"), stab)
  ai:attach(1, "pikeman")
  local _, requests = ai:tick(0.1, { { id = 1 } })
  stab.damage = 5
  same(requests.actions[1].attack, stab)
  refuses("did you mean `stab`", function() ai:attack("stap") end)
end)

test("an attack has a stage, a zone and an impulse", function()
  local ai = arena()
  local stab, attacker = ai:attack("stab"), { id = 1, x = 100, facing_x = -1 }
  local stage = ai:attack_stage(stab, attacker, 0.45, 0.5)
  same({ stage.phase, stage.progress, stage.zone.kind, stage.zone.x, stage.zone.y }, { "active", 0.5, "box", 80, 0 })
  same(ai:attack_stage(ai:attack("fan"), attacker, 0, 0.1).zone, nil)
  -- The zone spans x from 70 to 90, and a body is 10 wide.
  same(ai:zone_overlaps(stage.zone, { id = 2, x = 66 }), true)
  same(ai:zone_overlaps(stage.zone, { id = 2, x = 64 }), false)
  local outline = ai:zone_outline(stage.zone)
  same(#outline, 8)
  for index = 1, 8, 2 do same({ math.abs(outline[index] - 80), math.abs(outline[index + 1]) }, { 10, 5 }) end
  same({ ai:attack_impulse(stab, attacker, { id = 2, x = 80 }) }, { -80, 0 })
  same({ ai:faces(attacker, -1, 0, 90), ai:faces(attacker, 1, 0, 90) }, { true, false })
end)

test("a standing body's middle is above its feet, whichever way y grows", function()
  local ai = arena()
  ai:set_level { view = "platformer" }
  same(ai:attack_stage(ai:attack("stab"), { id = 1, height = 40 }, 0, 0.1).zone.y, -20)
end)

test("a gun spreads its shots", function()
  local ai = arena()
  local gun = ai:attack("fan").gun
  same({ gun.projectile, gun.speed, gun.count, gun.range }, { "dart", 90, 3 })
  local directions = ai:gun_directions(gun, 1, 0)
  table.sort(directions, function(a, b) return a.y < b.y end)
  same(directions, { { x = 0, y = -1 }, { x = 1, y = 0 }, { x = 0, y = 1 } })
end)

test("a projectile touches a body, and is steered by a script", function()
  local ai = arena()
  local kind = ai:projectile_kind("dart")
  same({ kind.radius, kind.damage, kind.lifetime, kind.bounces, kind.script }, { 5, 3, 2, 1, "homing" })
  refuses("dart", function() ai:projectile_kind("darts") end)

  local dart = { owner = 7, kind = "dart", x = 10, y = 0, vx = 90, radius = 5 }
  same(ai:first_touch(dart, 110, 0, { id = 2, x = 60 }), 0.4)
  same(ai:first_touch(dart, 110, 0, { id = 2, x = 60, y = 11 }), nil)

  ai:set_level { view = "platformer" }
  local body = ai:attach_projectile(1, kind.script, dart)
  same(check.seen(ai, { body, { id = 7 } }), { true, false, { x = 1, y = 0 }, { id = 7 } })
end)
