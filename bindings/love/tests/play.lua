-- Makes the calls in a file, and prints what they give. crates/lurcher_c/tests/all/parity.rs describes both formats.

package.path = "bindings/love/?.lua;" .. package.path
local ffi = require("ffi")
local lurcher = require("lurcher")

local ai, bodies, world

local function start_frame()
  bodies, world = {}, { events = {}, noises = {}, done = {} }
end

local float = ffi.new("union { float number; uint32_t bits; }")

local function bits(number)
  if not number then return "-" end
  float.number = number
  return ("%.0f"):format(float.bits)
end

local function say(...)
  io.write(table.concat({ ... }, " "), "\n")
end

local PRINTED_PARTS = {
  "force_x", "force_y", "impulse_x", "impulse_y", "velocity_x", "velocity_y", "facing_x", "facing_y",
  "run", "jump", "climb",
}

local function print_decisions(intents, requests)
  local ids = {}
  for id in pairs(intents) do table.insert(ids, id) end
  table.sort(ids)
  for _, id in ipairs(ids) do
    local parts = {}
    for index, part in ipairs(PRINTED_PARTS) do parts[index] = bits(intents[id][part]) end
    say("intent", id, table.concat(parts, " "), intents[id].hold_jump and 1 or 0)
  end
  for _, action in ipairs(requests.actions) do say("action", action.body, action.serial, action.name) end
  for _, shot in ipairs(requests.shots) do say("shot", shot.by, shot.kind, bits(shot.vx), bits(shot.vy)) end
  say("hash", ai:hash())
end

local calls = {}

function calls.new(seed, units_per_meter, y_down)
  ai = lurcher.new { seed = seed, units_per_meter = units_per_meter, y_down = y_down == 1 }
  ai:set_function("is_loaded", function(call) return call.caller % 2 == 0 end)
  start_frame()
end

function calls.load(folder) ai:load(folder) end
function calls.level(path) ai:set_level(path) end
function calls.attach(id, behavior) ai:attach(id, behavior) end
function calls.param(id, name, number) ai:set_param(id, name, number) end
function calls.wall(id, min_x, min_y, max_x, max_y) ai:set_wall(id, min_x, min_y, max_x - min_x, max_y - min_y) end
function calls.rollback() ai:restore(ai:snapshot()) end

function calls.body(id, x, y, vx, vy, facing_x, facing_y, footing, tag)
  local body = ai:default_body(id, x, y)
  body.vx, body.vy, body.facing_x, body.facing_y = vx, vy, facing_x, facing_y
  body.footing, body.tags = footing, { tag }
  table.insert(bodies, body)
end

function calls.movement(acceleration, fall_gravity, air_jumps)
  bodies[#bodies].movement = { acceleration = acceleration, fall_gravity = fall_gravity, air_jumps = air_jumps }
end

function calls.field(name, number) bodies[#bodies].fields[name] = number end

function calls.event(to, name, from, part, number)
  table.insert(world.events, { to = to, name = name, from = from, data = { [part] = number } })
end

function calls.noise(x, y, radius) table.insert(world.noises, { x = x, y = y, radius = radius }) end
function calls.done(id, serial) table.insert(world.done, { body = id, serial = serial }) end

function calls.tick(dt)
  print_decisions(ai:tick(dt, bodies, world))
  start_frame()
end

local path = assert(arg[1], "usage: luajit play.lua FILE")
for line in io.lines(path) do
  local words = {}
  for word in line:gmatch("%S+") do table.insert(words, tonumber(word) or word) end
  calls[words[1]](unpack(words, 2))
end
