-- What the tests share: a way to name and run them, their assertions, and small runtimes.

local lurcher = require("lurcher")

local check = { passed = 0, failed = 0, folder = assert(arg[1], "usage: luajit test.lua TEMP_FOLDER") }

function check.test(name, body)
  local has_passed, problem = xpcall(body, debug.traceback)
  if has_passed then
    check.passed = check.passed + 1
  else
    check.failed = check.failed + 1
    io.stderr:write("FAILED: ", name, "\n", problem, "\n\n")
  end
end

-- Returns where two values differ, or nil. Numbers may differ by what a 32-bit float loses.
local function difference(found, expected, place)
  if type(found) == "table" and type(expected) == "table" then
    for _, side in ipairs { expected, found } do
      for key in pairs(side) do
        local problem = difference(found[key], expected[key], place .. "." .. tostring(key))
        if problem then return problem end
      end
    end
    return nil
  end
  local are_numbers = type(found) == "number" and type(expected) == "number"
  if found == expected or are_numbers and math.abs(found - expected) < 1e-4 then return nil end
  return ("%s is %s, and not %s"):format(place, tostring(found), tostring(expected))
end

function check.same(found, expected)
  local problem = difference(found, expected, "the value")
  if problem then error(problem, 2) end
end

function check.contains(text, part)
  if not text:find(part, 1, true) then error(("%q is not in %q"):format(part, text), 2) end
end

-- Asserts that `body`, a function on one line, raises an error on that line which has `part` in it.
function check.refuses(part, body)
  local has_passed, problem = pcall(body)
  if has_passed then error("there was no error", 2) end
  local source = debug.getinfo(body, "S")
  local place = source.short_src .. ":" .. source.linedefined .. ": "
  if problem:sub(1, #place) ~= place or not problem:find(part, 1, true) then error("the error was " .. problem, 2) end
end

function check.write(path, text)
  local file = assert(io.open(path, "wb"))
  file:write(text)
  file:close()
end

function check.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

-- Returns a behavior with the memory slot `seen`, and with one state whose code is `code`.
function check.script(code, declarations)
  return ("return behavior { %s memory = { seen = false }, states = { go = function(me, p, mem)\n%s\nend } }")
    :format(declarations or "", code)
end

-- Returns a runtime in which body 1 runs such a behavior, called "probe". `setup` may have `declarations`,
-- `vocabulary`, `level` and `options`.
function check.probe(code, setup)
  setup = setup or {}
  local ai = lurcher.new(setup.options)
  ai:load_texts({ ["probe.lua"] = check.script(code, setup.declarations) }, setup.vocabulary)
  if setup.level then ai:set_level(setup.level) end
  ai:attach(1, "probe")
  return ai
end

-- Runs one tick, and returns what body 1 has put in `seen`.
function check.seen(ai, bodies, world)
  if not ai:tick(0.1, bodies or { { id = 1 } }, world)[1] then error(ai:diagnostics()[1].text, 2) end
  return ai:memory(1, "seen")
end

check.FLOOR = { view = "platformer", walls = { { x = -50, y = -1, width = 100, height = 1 } } }

return check
