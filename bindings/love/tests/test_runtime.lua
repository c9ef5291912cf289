-- Making and ending runtimes, loading scripts, saving, and listening.

local check, lurcher = require("check"), require("lurcher")
local test, same, refuses, probe, seen = check.test, check.same, check.refuses, check.probe, check.seen

test("a stalker runs at the player", function()
  local ai = require("lurcher").new { seed = 7 }
  ai:load("scripts")
  ai:set_level("content/levels/tower.ron")
  ai:attach(2, "stalker")
  ai:set_param(2, "force", 22)
  local intents = ai:tick(1 / 60, {
    { id = 1, x = 3, y = 0, tags = { "player" } },
    { id = 2, x = 9, y = 0, vx = 0, vy = 0, footing = "ground", speed = 6, jump = 3.2,
      movement = { fall_gravity = 1.6 } },
  })
  same({ next(intents), next(intents, 2) }, { 2 })
  same({ intents[2].run, intents[2].hold_jump, intents[2].jump }, { -6, false, nil })
  same(ai:memory(2, "why"), false)
  local hash = ai:hash()
  ai:restore(ai:snapshot())
  same(ai:hash(), hash)
  assert(hash:find("^" .. ("[0-9a-f]"):rep(16) .. "$"))
  same(ai:diagnostics(), {})
  assert(lurcher.version:find("^%d+%.%d+%.%d+"))
end)

test("bad options are refused", function()
  refuses("unknown key `sed`", function() lurcher.new { sed = 7 } end)
  refuses("`options.y_down` must be a boolean, but is 0", function() lurcher.new { y_down = 0 } end)
  refuses("`options.threads` must be a whole number", function() lurcher.new { threads = -1 } end)
  refuses("`options.limits` has the unknown key `body`", function() lurcher.new { limits = { body = 1 } } end)
  refuses("units_per_meter", function() lurcher.new { units_per_meter = 0 } end)
  refuses("with a dot", function() lurcher:new() end)
  local ai = lurcher.new { limits = { bodies = 1 } }
  refuses("past the limit of 1", function() ai:tick(0.1, { { id = 1 }, { id = 2 } }) end)
  refuses("call `load` with a colon", function() ai.load("scripts") end)
end)

test("the seed decides the random numbers", function()
  local function roll(seed) return seen(probe("mem.seen = math.random(1e9)", { options = { seed = seed } })) end
  assert(roll(1) == roll(1) and roll(1) ~= roll(2))
  local ai = probe("mem.seen = math.random(1e9)")
  ai:set_seed(2)
  ai:restart(1)
  same(seen(ai), roll(2))
end)

test("scripts that cannot be loaded are refused", function()
  local ai = lurcher.new()
  refuses("no_such_folder", function() ai:load("no_such_folder") end)
  refuses("`path` must not have a zero byte", function() ai:load("scripts\0more") end)
  refuses("bad.lua", function() ai:load_texts { ["bad.lua"] = "return (" } end)
  refuses("must not have a zero byte", function() ai:load_texts { ["bad.lua"] = "return 1\0" } end)
  refuses("game.ron", function() ai:load_texts({}, "(") end)
  refuses("attacks.ron", function() ai:load_texts({}, nil, "(") end)
end)

test("a save reloads the script and the body that it declares in the same tick", function()
  local folder = check.folder .. "/scripts"
  os.execute(('mkdir "%s"'):format(folder))
  local function save(number)
    check.write(folder .. "/probe.lua",
      check.script(("mem.seen = { %d, me.speed }"):format(number), ("body = { speed = %d },"):format(number)))
  end
  save(3)
  local ai = lurcher.new()
  ai:watch(folder)
  ai:attach(1, "probe")
  same(seen(ai), { 3, 3 })
  save(11)
  local deadline = os.time() + 20
  while seen(ai)[1] == 3 do assert(os.time() < deadline, "the save was not loaded") end
  same(seen(ai), { 11, 11 })
end)

test("a snapshot and a saved mind bring back the past", function()
  local ai = probe("mem.seen = (mem.seen or 0) + 1")
  seen(ai)
  local snapshot, mind, hash = ai:snapshot(), ai:save_mind(1), ai:hash()
  same(seen(ai), 2)
  assert(ai:hash() ~= hash)
  ai:restore(snapshot)
  same({ ai:memory(1, "seen"), ai:hash() }, { 1, hash })
  ai:restore_mind(5, mind)
  same(ai:memory(5, "seen"), 1)
  refuses("snapshot", function() ai:restore(snapshot:sub(1, 20)) end)
  refuses("`snapshot` must be a string, but is missing", function() ai:restore() end)
end)

test("each way of ending a runtime finishes its recording", function()
  local function record(name, finish)
    local path = check.folder .. "/" .. name .. ".rec"
    local holder = { ai = probe("me:push(vec(1, 0))") }
    holder.ai:start_recording(path)
    for _ = 1, 20 do seen(holder.ai) end
    finish(holder)
    return #check.read(path)
  end
  local whole = record("stopped", function(holder) holder.ai:stop_recording() end)
  assert(whole > 200)
  same(record("destroyed", function(holder) holder.ai:destroy() end), whole)
  same(record("collected", function(holder) holder.ai = nil; collectgarbage(); collectgarbage() end), whole)
  refuses("cannot be written", function() lurcher.new():start_recording(check.folder .. "/none/a.rec") end)
end)

test("a destroyed runtime refuses calls", function()
  local ai = lurcher.new()
  ai:destroy()
  ai:destroy()
  refuses("has been destroyed", function() ai:hash() end)
end)

test("a game is listed until it stops listening or is collected", function()
  local function is_listed()
    local pipe = io.popen(('cat "%s"/*.lurcher-game 2>&1'):format(os.getenv("LURCHER_RUNTIME_DIR")))
    local listings = pipe:read("*a")
    pipe:close()
    return listings:find("a listening test", 1, true) ~= nil
  end
  local holder = { ai = lurcher.new() }
  holder.ai:listen("a listening test")
  same(holder.ai:should_pause(), false)
  -- Without this, the listing is in a folder that depends on the platform.
  if not os.getenv("LURCHER_RUNTIME_DIR") or jit.os == "Windows" then return end
  assert(is_listed())
  holder.ai:stop_listening()
  assert(not is_listed())
  holder.ai:listen("a listening test")
  holder.ai = nil
  collectgarbage()
  collectgarbage()
  assert(not is_listed())
end)

test("the file can be required again, more often than LuaJIT has callbacks", function()
  local old = probe("mem.seen = me:is_loaded()")
  old:set_function("is_loaded", function() return false end)
  local again
  for _ = 1, 600 do
    package.loaded.lurcher = nil
    again = require("lurcher")
  end
  package.loaded.lurcher = lurcher
  assert(again ~= lurcher)
  same(seen(old), false)

  local ai = again.new()
  ai:load_texts { ["probe.lua"] = check.script("mem.seen = { me:is_loaded(), mem.seen:length() }") }
  ai:attach(1, "probe")
  ai:set_function("is_loaded", function() return false end)
  ai:set_memory(1, "seen", lurcher.vec(3, 4))
  same(seen(ai), { false, 5 })
end)
