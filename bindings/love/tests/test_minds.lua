-- Reading and changing one enemy between ticks.

local check, lurcher = require("check"), require("lurcher")
local test, same, refuses, probe, seen = check.test, check.same, check.refuses, check.probe, check.seen

test("a param is set, read and reset", function()
  local ai = probe("me:push(vec(p.force, 0))",
    { declarations = "params = { force = slider(14, 0, 99), fair = toggle(true) }," })
  ai:set_param(1, "force", 22)
  ai:set_param(1, "fair", false)
  same({ ai:tick(0.1, { { id = 1 } })[1].force_x, ai:param(1, "force"), ai:param(1, "fair") }, { 22, 22, false })
  ai:set_param(1, "force", nil)
  same(ai:param(1, "force"), 14)
  refuses("did you mean `force`", function() ai:set_param(1, "forse", 1) end)
  refuses("force", function() ai:set_param(1, "force", "strong") end)
  refuses("#9", function() ai:param(9, "force") end)
  refuses("`id` must be a whole number", function() ai:attach(-1, "probe") end)
  refuses("`behavior` must be a string, but is 5", function() ai:attach(1, 5) end)
  refuses("did you mean `probe`", function() ai:attach(1, "prob") end)
end)

test("every kind of value goes to a script and back", function()
  local level = { nodes = { { name = "top", x = 7, y = 0 } } }
  local ai = probe([[local it = mem.seen
    it.sum = it.vector:length() + it.body.position.x + it.node.position.x + it.plain.x + #it.list]], { level = level })
  local value = {
    vector = lurcher.vec(3, 4), body = lurcher.body(2 ^ 53), node = lurcher.node("top"), plain = { x = 100, y = 0 },
    list = { "", "é", false }, [0.5] = {},
  }
  ai:set_memory(1, "seen", value)
  ai:set_memory(1, "seen", ai:memory(1, "seen"))
  value.sum = 5 + 20 + 7 + 100 + 3
  same(seen(ai, { { id = 1 }, { id = 2 ^ 53, x = 20 } }), value)
  ai:set_memory(1, "seen", nil)
  same(ai:memory(1, "seen"), nil)
end)

test("values that a script cannot hold are refused", function()
  local ai, loop, wide = probe(""), {}, {}
  loop[1] = loop
  for _ = 1, 40 do wide = { wide, wide } end
  refuses("holds itself", function() ai:set_memory(1, "seen", loop) end)
  refuses("more than 1,000,000 entries", function() ai:set_memory(1, "seen", wide) end)
  refuses("`value.a[1]` must be nil, a boolean", function() ai:set_memory(1, "seen", { a = { print } }) end)
  refuses("did you mean `seen`", function() ai:memory(1, "seem") end)
  refuses("`y` must be a number", function() lurcher.vec(1) end)
end)

test("a mind is inspected, restarted and detached", function()
  local ai = probe("mem.seen = true", { declarations = "on = { hit = function() end }," })
  seen(ai)
  seen(ai)
  local mind = ai:inspect(1)
  same({ mind.behavior, mind.state, mind.is_parked, mind.is_asleep }, { "probe", "go", false, false })
  seen(ai)
  same({ ai:inspect(1).time - mind.time, ai:inspect(1).state_time - mind.state_time }, { 0.1, 0.1 })
  same({ ai:hears(1, "hit"), ai:hears(1, "touch") }, { true, false })
  ai:restart(1)
  same(ai:memory(1, "seen"), false)
  ai:detach(1)
  same(ai:inspect(1), nil)
  same(ai:tick(0.1, { { id = 1 } }), {})
end)

test("a group shares until it is forgotten", function()
  local ai = probe([[if me.mass == 2 then me:share("word", "hello") end; mem.seen = me:shared("word") or "nothing"]])
  ai:attach(2, "probe")
  seen(ai, { { id = 1 }, { id = 2, mass = 2 } })
  same(seen(ai), "hello")
  ai:set_group(1, "others")
  same(seen(ai), "nothing")
  ai:set_group(1, nil)
  same(seen(ai), "hello")
  ai:forget_groups()
  same(seen(ai), "nothing")
end)

test("an enemy has an owner and a think rate", function()
  local ai = probe("mem.seen = if me.owner then me.owner.mass else 0")
  local bodies = { { id = 1 }, { id = 0, mass = 5 } }
  ai:set_owner(1, 0)
  same(seen(ai, bodies), 5)
  ai:set_owner(1, nil)
  same(seen(ai, bodies), 0)

  local function thoughts_in_four_seconds(rate)
    local counter = probe("mem.seen = (mem.seen or 0) + 1")
    counter:set_think_rate(1, 5)
    counter:set_think_rate(1, rate)
    for _ = 1, 39 do seen(counter) end
    return seen(counter)
  end
  same(thoughts_in_four_seconds(nil), 40)
  assert(math.abs(thoughts_in_four_seconds(1) - 4) <= 1)
  refuses("`rate` must be a number from 0 up", function() ai:set_think_rate(1, -1) end)
end)

test("enemies that overlap do not avoid each other", function()
  local function swerves(overlaps)
    local ai = probe("me:follow(vec(-10 * me.position.x, 0))")
    ai:attach(2, "probe")
    ai:set_overlaps(1, overlaps)
    local bodies = { { id = 1, x = -1, vx = 6 }, { id = 2, x = 1, vx = -6 } }
    ai:tick(0.1, bodies)
    local intent = ai:tick(0.1, bodies)[1]
    return math.abs(intent.velocity_x - 6) + math.abs(intent.velocity_y) > 0.01
  end
  same({ swerves(false), swerves(true) }, { true, false })
end)
