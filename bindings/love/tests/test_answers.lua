-- The game's functions and rays.

local check, lurcher = require("check"), require("lurcher")
local test, same, refuses, probe, seen = check.test, check.same, check.refuses, check.probe, check.seen

local VOCABULARY = [[(functions: [(name: "ask", takes: [Any, Number], gives: Any, default: "default")])]]

local function asker(answer)
  local ai = probe([[mem.seen = (me:nearest("other") or me):ask("why", 2)]], { vocabulary = VOCABULARY })
  ai:set_function("ask", answer)
  return ai
end

local function fault_of(ai)
  same(ai:tick(0.1, { { id = 1 } }), {})
  return unpack(ai:diagnostics())
end

test("a function gets its call, and gives any value", function()
  local ai = asker(function(call, ...) return { call, { ... }, lurcher.vec(1, 2) } end)
  same(seen(ai, { { id = 1 }, { id = 7, tags = { "other" } } }),
    { { name = "ask", body = 7, caller = 1 }, { "why", 2 }, { x = 1, y = 2 } })
  ai:set_function("ask", function() return "a longer text than the default" end)
  same(seen(ai), "a longer text than the default")
  ai:set_function("ask", nil)
  same(seen(ai), "default")
  refuses("`answer` must be a function", function() ai:set_function("ask", 5) end)
end)

test("a function's error is a fault on the script's line", function()
  local ai
  for part, answer in pairs {
    ["out of arrows"] = function() error("out of arrows") end,
    ["table: "] = function() error({}) end,
    ["`result` must be nil, a boolean"] = function() return print end,
    ["yield"] = function() coroutine.yield() end,
    ["another call"] = function() ai:tick(0.1, {}) end,
    ["in another call"] = function() ai:destroy() end,
  } do
    ai = asker(answer)
    local fault = coroutine.wrap(fault_of)(ai)
    check.contains(fault.message, part)
    same(fault.line, 2)
  end
end)

test("a function may tick another runtime", function()
  local inner = asker(function() return "inner" end)
  local outer = probe([[mem.seen = me:ask(1, 1) .. me:ask(2, 2)]], { vocabulary = VOCABULARY })
  outer:set_function("ask", function(_, number) return seen(inner) .. number end)
  same(seen(outer), "inner1inner2")
end)

test("a loop that LuaJIT has compiled can still be called back", function()
  local ai, bodies, count = asker(nil), { { id = 1 } }, 0
  for tick = 1, 3000 do
    if tick == 1001 then ai:set_function("ask", function() count = count + 1 end) end
    ai:tick(0.1, bodies)
  end
  same(count, 2000)
end)

test("a ray is in the game's units", function()
  local ai = probe("mem.seen = me:raycast(vec(0, 1), 5) or false",
    { options = { units_per_meter = 10, y_down = true } })
  local asked
  ai:set_ray(function(...) asked = { ... }; return 0, -20 end)
  same(seen(ai), { x = 0, y = 2 })
  same(asked, { 0, 0, 0, -50 })
  ai:set_ray(function() end)
  same(seen(ai), false)
  ai:set_ray(error)
  ai:set_ray(nil)
  same(seen(ai), false)
end)

test("a ray's error is a fault, and its message is a diagnostic", function()
  for part, ray in pairs {
    ["no world"] = function() error("no world") end,
    ["`the ray's x` must be a number, but is true"] = function() return true end,
  } do
    local ai = probe("me:raycast(vec(0, 1), 5)")
    ai:set_ray(ray)
    local fault, cause = fault_of(ai)
    same({ fault.line, fault.enemy }, { 2, 1 })
    check.contains(cause.message, part)
    same(ai:diagnostics(), {})
  end
end)
