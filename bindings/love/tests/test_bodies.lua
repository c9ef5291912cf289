-- What a script sees of the tables that a game passes as bodies.

local check, lurcher = require("check"), require("lurcher")
local test, same, refuses, probe, seen = check.test, check.same, check.refuses, check.probe, check.seen

local DESCRIBE = [[mem.seen = {
  position = me.position, velocity = me.velocity, facing = me.facing, stick = me.stick, size = me.size,
  center = me.center, mass = me.mass, speed = me.speed, jump = me.jump_height, grounded = me.grounded, dt = me.dt,
  is_named = me.name == "Bob", is_enemy = me:has_tag("enemy"), is_wolf = me:has_tag("wolf"), health = me.health,
}]]
local WOLF = [[body = {
  size = vec(2, 1), mass = 4, speed = 9, jump = 5, health = 7, tags = { "wolf" }, movement = { air_jumps = 2 },
},]]

local function xy(x, y) return { x = x, y = y } end

test("each key reaches the script in meters, and is gone in the next tick", function()
  local ai = probe(DESCRIBE, { level = { view = "platformer" }, options = { units_per_meter = 10, y_down = true } })
  local body = {
    id = 1, x = 10, y = 20, vx = 30, vy = 40, facing_y = 1, stick_x = -1, width = 20, height = 40, mass = 3, speed = 50,
    jump = 60, footing = "ground", name = "Bob", tags = { "wolf" }, fields = { health = 2 }, time_scale = 0.5,
  }
  same(seen(ai, { body }), {
    position = xy(1, -2), velocity = xy(3, -4), facing = xy(0, -1), stick = xy(-1, 0), size = xy(2, 4),
    center = xy(1, 0), mass = 3, speed = 5, jump = 6, grounded = true, dt = 0.05,
    is_named = true, is_enemy = false, is_wolf = true, health = 2,
  })
  same(seen(ai), {
    position = xy(0, 0), velocity = xy(0, 0), facing = xy(1, 0), stick = xy(0, 0), size = xy(0.8, 0.9),
    center = xy(0, 0.45), mass = 1, speed = 6, jump = 3.2, grounded = false, dt = 0.1,
    is_named = false, is_enemy = true, is_wolf = false,
  })
end)

test("the default body follows the level, and a round body has one size", function()
  local ai = probe("mem.seen = { me.size, me.center }")
  same(seen(ai), { xy(1, 1), xy(0, 0) })
  same(seen(ai, { { id = 1, radius = 2 } }), { xy(4, 4), xy(0, 0) })
  same(seen(ai, { { id = 1, width = 3, center_offset_y = 2 } }), { xy(3, 3), xy(0, 2) })
  ai:set_level(check.FLOOR)
  same(seen(ai), { xy(0.8, 0.9), xy(0, 0.45) })
  same(seen(ai, { { id = 1, is_standing = false } })[2], xy(0, 0))
end)

test("a body has what its behavior declares, however it got its mind", function()
  local ai = lurcher.new()
  ai:load_texts {
    ["probe.lua"] = check.script([[
      local it = me:nearest("enemy")
      mem.seen = if it then { it.size.x, it.mass, it.speed, it.jump_height, it.health, it:has_tag("wolf") } else "none"
    ]]),
    ["wolf.lua"] = check.script("", WOLF),
  }
  ai:set_level(check.FLOOR)
  ai:attach(1, "probe")
  local function look() return seen(ai, { { id = 1 }, { id = 2, x = 3 } }) end
  local wolf = { 2, 4, 9, 5, 7, true }

  same(look(), "none")
  local without = ai:snapshot()
  ai:attach(2, "wolf")
  same(look(), wolf)
  local with, mind = ai:snapshot(), ai:save_mind(2)
  for _, give_mind in ipairs {
    function() ai:restore(with) end,
    function() ai:restore_mind(2, mind) end,
    function() ai:spawn(2, { by = 1, behavior = "wolf", x = 0, y = 0 }) end,
  } do
    ai:detach(2)
    same(look(), "none")
    give_mind()
    same(look(), wolf)
  end
  ai:restore(without)
  same(look(), "none")
end)

test("a mind whose script is gone does not stop the tick", function()
  local ai = probe("")
  refuses("gone", function() ai:load_texts { ["other.lua"] = check.script("me:push(vec(1, 0))") } end)
  ai:attach(2, "other")
  same(ai:tick(0.1, { { id = 1 }, { id = 2 } })[2].force_x, 1)
end)

test("a declared field that the vocabulary has lost does not stop the tick", function()
  local ai = probe("me:push(vec(1, 0))", { declarations = "body = { health = 3 }," })
  refuses("health", function() ai:load_texts({ ["probe.lua"] = check.script("", "body = { health = 3 },") }, "()") end)
  same(ai:tick(0.1, { { id = 1 } })[1].force_x, 1)
end)

test("body_for gives a whole body in the game's units", function()
  local ai = probe("", { declarations = WOLF, level = { view = "platformer" }, options = { units_per_meter = 10 } })
  same(ai:body_for("probe", 4, 5, 6), {
    id = 4, x = 5, y = 6, vx = 0, vy = 0, facing_x = 1, facing_y = 0, width = 20, height = 10, mass = 4, speed = 90,
    jump = 50, footing = "air", is_standing = true, flies = false, tags = { "wolf", "enemy" }, fields = { health = 7 },
    movement = { air_jumps = 2, fall_gravity = 1, step_up = 0 },
  })
  same({ ai:default_body(4, 5, 6).speed, ai:default_body(4, 5, 6).tags }, { 60, {} })
  ai = lurcher.new()
  ai:load("scripts")
  same(ai:body_for("director", 1, 0, 0), nil)
  refuses("did you mean `wolf`", function() ai:body_for("wolv", 1, 0, 0) end)
end)

test("movement and flight decide whether there is a route", function()
  -- A ledge 5 m up, which a jump of 3.2 m cannot reach.
  local walls = { { x = -20, y = -1, width = 40, height = 1 }, { x = 3, y = 0, width = 17, height = 5 } }
  local function has_route(body, declarations)
    local level = { view = "platformer", walls = walls }
    local ai = probe("mem.seen = me:route_cost(vec(6, 5.5)) ~= nil", { level = level, declarations = declarations })
    body.id, body.footing = 1, "ground"
    ai:prepare_routes(body)
    return seen(ai, { body })
  end
  same(has_route {}, false)
  same(has_route { movement = { air_jumps = 1 } }, true)
  same(has_route { flies = true }, true)
  same(has_route({}, "body = { movement = { air_jumps = 1 } },"), true)
  same(has_route({ movement = {} }, "body = { movement = { air_jumps = 1 } },"), false)
  same(has_route({}, "body = { flies = true },"), true)
end)

test("an entity may have keys and methods of its own", function()
  local Entity = { speed = 2, jump = function() end }
  local entity = setmetatable({ id = 1, sprite = io.stdout, [5] = true }, { __index = Entity })
  same(seen(probe("mem.seen = { me.speed, me.jump_height }"), { entity }), { 2, 3.2 })
end)

test("bad bodies are refused, and the runtime goes on", function()
  local ai = probe("mem.seen = true")
  local function tick(body) ai:tick(0.1, { { id = 1 }, body }) end
  local line = debug.getinfo(tick, "S").linedefined
  for _, case in ipairs {
    { '`bodies[2].x` must be a number, but is "9"', { id = 2, x = "9" } },
    { "`bodies[2].id` must be a whole number from 0 to 9007199254740992, but is missing", { x = 1 } },
    { "but is -2", { id = -2 } },
    { "but is 2.5", { id = 2.5 } },
    { "`bodies[2].id`", { id = 0 / 0 } },
    { "`bodies[2].id`", { id = "2" } },
    { "`bodies[2]` must be a table", 7 },
    { 'one of "ground", "air", "ladder", but is "floor"', { id = 2, footing = "floor" } },
    { "`bodies[2].flies` must be a boolean", { id = 2, flies = 0 } },
    { "`bodies[2].speed` must be a number, but is false", { id = 2, speed = false } },
    { "`bodies[2].tags` must be a table", { id = 2, tags = "player" } },
    { "`bodies[2].tags` must be a list", { id = 2, tags = { player = true } } },
    { "`bodies[2].tags[1]` must not have a zero byte", { id = 2, tags = { "player\0" } } },
    { "has 9 tags", { id = 2, tags = { "a", "b", "c", "d", "e", "f", "g", "h", "i" } } },
    { "unknown key `air_jump`", { id = 2, movement = { air_jump = 1 } } },
    { "`bodies[2].movement.braking` must be a number from 0 up", { id = 2, movement = { braking = -1 } } },
    { "`bodies[2].movement.dash.seconds`", { id = 2, movement = { dash = { speed = 1 } } } },
    { "unknown key `up`", { id = 2, movement = { wall_jump = { away = 1, height = 1, up = 1 } } } },
    { "helth", { id = 2, fields = { helth = 1 } } },
    { "`bodies[2].fields.health` must be nil, a boolean", { id = 2, fields = { health = print } } },
    { "refused", { id = 2, x = 0 / 0 } },
    { "refused", { id = 1 } },
  } do
    local has_passed, problem = pcall(tick, case[2])
    assert(not has_passed, case[1])
    check.contains(problem, "test_bodies.lua:" .. line .. ": ")
    check.contains(problem, case[1])
  end
  refuses("`bodies` must be a list", function() ai:tick(0.1, { [7] = { id = 7 } }) end)
  refuses("`bodies` must be a table, but is missing", function() ai:tick(0.1) end)
  refuses("`dt` must be a number", function() ai:tick("0.1", {}) end)
  same(seen(ai), true)
end)

test("a crowd with fields of text survives the garbage collector", function()
  local ai = probe([[mem.seen = 0
    for _, other in me:nearby("crowd", 1e4) do
      if other.team == "team " .. other.position.x then mem.seen += 1 end
    end]])
  local bodies = { { id = 1 } }
  for id = 2, 201 do
    bodies[id] = setmetatable({ id = id, x = id, tags = { "crowd" } }, {
      __index = function(_, key)
        if key ~= "fields" then return nil end
        ai:hash()
        if id % 20 == 0 then collectgarbage() end
        return { team = "team " .. id }
      end,
    })
  end
  same(seen(ai, bodies), 200)
end)
