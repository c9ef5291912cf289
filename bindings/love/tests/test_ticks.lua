-- What a tick takes besides bodies, and what it gives.

local check, lurcher = require("check"), require("lurcher")
local test, same, refuses, probe, seen = check.test, check.same, check.refuses, check.probe, check.seen

local PIXELS = { units_per_meter = 10, y_down = true }
local ONE_BODY = { { id = 1 } }

test("an intent has only what was asked for, and outlasts the next tick", function()
  local ai = probe([[if mem.seen then return end
    mem.seen = true
    me:push_toward(vec(0, 9), 2); me:impulse(vec(3, 0)); me:face(vec(0, -1)); me:teleport(vec(4, 5)); me:despawn()
  ]], { options = PIXELS })
  local first = ai:tick(0.1, ONE_BODY)
  local idle = { force_x = 0, force_y = 0, impulse_x = 0, impulse_y = 0 }
  idle.hold_jump, idle.dash, idle.despawns = false, false, false
  same(ai:tick(0.1, ONE_BODY), { idle })
  same(first, { {
    force_x = 0, force_y = -20, impulse_x = 30, impulse_y = 0, facing_x = 0, facing_y = 1, aim_x = 0, aim_y = -90,
    teleport_x = 40, teleport_y = -50, hold_jump = false, dash = false, despawns = true,
  } })
  local moved = probe("me:move(vec(1, 2))", { options = PIXELS }):tick(0.1, ONE_BODY)[1]
  same({ moved.velocity_x, moved.velocity_y }, { 10, -20 })
end)

test("a walker's intent has its parts", function()
  local function intent_of(code)
    local movement = { jump_cut = 0.5, dash = { speed = 18, seconds = 0.2 }, wall_jump = { away = 7, height = 2 } }
    return probe(code, { level = check.FLOOR }):tick(0.1, { { id = 1, footing = "ground", movement = movement } })[1]
  end
  local jumping = intent_of("me:run(-2); me:jump()")
  same({ jumping.run, jumping.jump, jumping.hold_jump }, { -2, 3.2, true })
  same({ intent_of("me:climb(3)").climb, intent_of("me:rise(4)").rise, intent_of("me:dash(1)").dash }, { 3, 4, true })
end)

test("an enemy on a route names its link", function()
  local level = { view = "platformer", walls = check.FLOOR.walls, ladders = { { x = 0, y = 0, height = 9 } } }
  local ai = probe("me:follow(vec(0, 9))", { level = level })
  local intent = ai:tick(0.1, { { id = 1, footing = "ground" } })[1]
  same({ intent.link, intent.landing_x, intent.landing_y }, { "ladder", 0, 9 })
end)

test("a telegraph is a table", function()
  local ai = probe([[me:tint("#ff0033"); me:flash(); me:icon("!"); me:meter(0.25); me:danger_circle(vec(1, 2), 3)
    me:look_for("player", 12, 90)]])
  local telegraph = ai:tick(0.1, ONE_BODY)[1].telegraph
  same({ telegraph.tint, telegraph.flash, telegraph.icon, telegraph.meter }, { { 1, 0, 0.2 }, true, "!", 0.25 })
  local zone = telegraph.zones[1]
  same({ zone.kind, zone.x, zone.y, zone.radius, zone.degrees }, { "arc", 1, 2, 3, 360 })
  same(telegraph.cones, { { facing_x = 1, facing_y = 0, range = 12, degrees = 90, alertness = 0 } })
end)

test("events and noises reach their handlers", function()
  local ai = probe("", { declarations = [[on = {
    hit = function(me, p, mem, hit) mem.seen = { hit.damage, hit.from } end,
    noise = function(me, p, mem) mem.seen = me.last_known end,
  },]] })
  local bodies = { { id = 1 }, { id = 0 } }
  same(seen(ai, bodies, { events = { { to = 1, name = "hit", from = 0, data = { damage = 2 } } } }), { 2, { id = 0 } })
  same(seen(ai, bodies, { noises = { { x = 3, y = 4, radius = 6 } } }), { x = 3, y = 4 })
  refuses("`world` has the unknown key `event`", function() ai:tick(0.1, bodies, { event = {} }) end)
  refuses("unknown key `damage`", function() ai:tick(0.1, bodies, { events = { { to = 1, damage = 2 } } }) end)
  refuses("`world.events` must be a list", function() ai:tick(0.1, bodies, { events = { to = 1, name = "hit" } }) end)
  refuses("hti", function() ai:tick(0.1, bodies, { events = { { to = 1, name = "hti" } } }) end)
end)

test("an action runs until it is reported or canceled", function()
  for _, ending in ipairs { "done", "failed" } do
    local ai = probe('mem.seen = me:act("roll", vec(0, 1))')
    local _, requests = ai:tick(0.1, ONE_BODY)
    local action = requests.actions[1]
    same({ action.body, action.name, action.arguments, action.attack }, { 1, "roll", { { x = 0, y = 1 } } })
    same(seen(ai), "running")
    same(seen(ai, ONE_BODY, { [ending] = { action } }), ending)
  end

  local ai = probe('me:act("wind_up")')
  local _, started = ai:tick(0.1, ONE_BODY)
  ai:restart(1)
  local _, later = ai:tick(0.1, ONE_BODY)
  same(later.canceled, { { body = 1, serial = started.actions[1].serial } })
end)

test("shots, field changes and spawns are requests", function()
  local ai = probe([[me:fire("bullet", vec(1, 2), vec(3, 4)); me:set("invulnerable", true); me:set("health", nil)
    me:spawn("probe", vec(5, 6), { params = { force = 3 }, velocity = vec(1, 0) })
  ]], { declarations = "params = { force = slider(1, 0, 9) },", options = PIXELS })
  local _, requests = ai:tick(0.1, ONE_BODY)
  same(requests.shots, { { by = 1, kind = "bullet", x = 30, y = -40, vx = 10, vy = -20 } })
  table.sort(requests.field_changes, function(a, b) return a.name < b.name end)
  same(requests.field_changes, { { body = 1, name = "health" }, { body = 1, name = "invulnerable", value = true } })
  same(requests.spawn_requests,
    { { by = 1, behavior = "probe", x = 50, y = -60, vx = 10, vy = 0, params = { force = 3 } } })

  ai:tick(0.1, ONE_BODY)
  local body = ai:spawn(2, requests.spawn_requests[1])
  same({ body.id, body.x, body.y, body.vx, body.tags, ai:param(2, "force") }, { 2, 50, -60, 10, { "enemy" }, 3 })
end)

test("scripts see projectiles", function()
  local ai = probe([[local shot = me:projectiles(9)[1]
    mem.seen = { shot.kind, shot.position, shot.velocity, shot.hostile }]])
  local shot = { owner = 5, kind = "bolt", team = "player", x = 1, y = 2, vx = 3, vy = 4, sprite = "own key" }
  same(seen(ai, ONE_BODY, { projectiles = { shot } }), { "bolt", { x = 1, y = 2 }, { x = 3, y = 4 }, true })
  shot.team = nil
  same(seen(ai, ONE_BODY, { projectiles = { shot } })[4], false)
end)

test("a moving platform's state reaches the runtime", function()
  local level = { view = "platformer", moving_platforms = { { points = { 0, 0, 9, 0 }, width = 3, speed = 2 } } }
  local ai = probe("", { level = level })
  local state = { x = 1, y = 0, vx = 2, departs_in = 0 }
  assert(ai:tick(0.1, ONE_BODY, { platforms = { state } })[1])
  refuses("platform", function() ai:tick(0.1, ONE_BODY, { platforms = { { x = 0 / 0, y = 0 } } }) end)
end)

test("a fault parks the enemy, and is a diagnostic once", function()
  local ai = probe('print("hello")\nerror("oh no")')
  same(ai:tick(0.1, ONE_BODY), {})
  same(ai:inspect(1).is_parked, true)
  local printed, fault = unpack(ai:diagnostics())
  same({ printed.severity, printed.message }, { "print", "hello" })
  same({ fault.severity, fault.line, fault.enemy }, { "error", 3, 1 })
  check.contains(fault.file, "probe.lua")
  check.contains(fault.message, "oh no")
  check.contains(fault.text, "probe.lua:3")
  same(ai:diagnostics(), {})
end)

test("threads give the same result", function()
  local function hash_with(threads)
    local ai, bodies = lurcher.new { threads = threads }, { { id = 0, tags = { "player" } } }
    ai:load("scripts")
    for id = 1, 600 do
      ai:attach(id, "hunter")
      table.insert(bodies, { id = id, x = id / 100, y = 1 })
    end
    assert(#ai:tick(0.1, bodies) == 600)
    return ai:hash()
  end
  same(hash_with(2), hash_with(1))
end)
