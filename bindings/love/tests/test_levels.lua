-- Levels as files and as tables, doors and tiles.

local check, lurcher = require("check"), require("lurcher")
local test, same, refuses, probe, seen = check.test, check.same, check.refuses, check.probe, check.seen

local PIXELS = { units_per_meter = 10, y_down = true }

local function platformer_in_pixels()
  return {
    view = "platformer",
    gravity = 200,
    tiles = { x = -100, y = -20, tile_size = 10, rows = { ".-H", "#^." } },
    walls = { { x = 0, y = 0, width = 400, height = 10, id = 0 } },
    slopes = { { x1 = 10, y1 = 0, x2 = 50, y2 = -20 } },
    polygons = { { points = { 60, 0, 80, 0, 70, -10 } } },
    areas = { { x = 0, y = -20, width = 10, height = 20, cost = 4 } },
    platforms = { { x = 80, y = -30, width = 40, rise = 10 } },
    moving_platforms = { { points = { 0, -90, 50, -90 }, width = 30, speed = 40, wait = 1, loops = true } },
    ladders = { { x = 150, y = 0, height = 90 } },
    hazards = { { x = 340, y = -10, width = 20, height = 10, points = {} } },
    portals = { { x = 200, y = 0, to_x = 300, to_y = -10 } },
    bounds = {},
    nodes = {
      { name = "a", x = 220, y = 0, radius = 10, desirability = 5, left_speed = 40, jump = 20, tags = { "pad" } },
      { name = "b", x = 260, y = 0, radius = 30, desirability = 100, jump = 0, tags = {} },
    },
    links = { { from = "a", to = "b", jump = 60, forbid = false } },
    spawns = { { x = 30, y = -40, facing_x = -1, facing_y = 0, tags = { "player" } } },
    paths = { { name = "rounds", points = { 0, 0, 80, -10 }, loops = true } },
  }
end

test("a level in meters comes back in pixels", function()
  local ai = lurcher.new(PIXELS)
  ai:set_level_text [[(
    version: 2, view: Platformer, gravity: 20,
    tiles: (top_left: (-10, 2), tile_size: 1, rows: [".-H", "#^."]),
    walls: [(min: (0, -1), max: (40, 0), id: 0)],
    slopes: [(from: (1, 0), to: (5, 2))],
    polygons: [(points: [(6, 0), (8, 0), (7, 1)])],
    areas: [(min: (0, 0), max: (1, 2), cost: 4)],
    platforms: [(at: (8, 3), width: 4, rise: 1)],
    moving_platforms: [(path: [(0, 9), (5, 9)], width: 3, speed: 4, wait: 1, loops: true)],
    ladders: [(at: (15, 0), height: 9)],
    hazards: [(min: (34, 0), max: (36, 1))],
    portals: [(from: (20, 0), to: (30, 1))],
    nodes: [
      (name: "a", at: (22, 0), radius: 1, desirability: 5, left_speed: 4, jump: 2, tags: ["pad"]),
      (name: "b", at: (26, 0)),
    ],
    links: [(from: "a", to: "b", jump: 6)],
    spawns: [(at: (3, 4), facing: (-1, 0), tags: ["player"])],
    paths: [(name: "rounds", points: [(0, 0), (8, 1)], loops: true)],
  )]]
  same(ai:level(), platformer_in_pixels())
end)

test("a table comes back as it was given", function()
  local ai = lurcher.new(PIXELS)
  ai:set_level(platformer_in_pixels())
  same(ai:level(), platformer_in_pixels())
  ai:set_level { bounds = { { x = 1, y = 2, width = 30, height = 40 } } }
  same({ ai:level().view, ai:level().bounds }, { "top_down", { { x = 1, y = 2, width = 30, height = 40 } } })
end)

test("what a table leaves out is as in a level file", function()
  local ai = lurcher.new(PIXELS)
  ai:set_level { view = "platformer", nodes = { { name = "a", x = 0, y = 0 } } }
  same({ ai:level().gravity, ai:level().nodes[1].radius, ai:level().nodes[1].desirability }, { 300, 30, 100 })
end)

test("bad levels are refused", function()
  local ai = lurcher.new()
  refuses("nowhere.ron", function() ai:set_level("nowhere.ron") end)
  refuses("a path or a table", function() ai:set_level(5) end)
  refuses("`level` has the unknown key `wall`", function() ai:set_level { wall = {} } end)
  refuses("`level.view`", function() ai:set_level { view = "side" } end)
  refuses("`level.walls[1]` has the unknown key `w`", function() ai:set_level { walls = { { w = 1 } } } end)
  refuses("`level.ladders[1].height` must be a number", function() ai:set_level { ladders = { { x = 0, y = 0 } } } end)
  refuses("`level.polygons[1].points[4]`", function() ai:set_level { polygons = { { points = { 1, 2, 3 } } } } end)
  refuses("as long as the first row", function() ai:set_level { tiles = { tile_size = 1, rows = { "#", "##" } } } end)
  refuses("made of the characters", function() ai:set_level { tiles = { tile_size = 1, rows = { "x" } } } end)
  refuses("level.ron", function() ai:set_level_text("(") end)
end)

test("a door and a tile block sight", function()
  local level = { tiles = { x = 1, y = 1, tile_size = 2, rows = { "..", ".." } } }
  local ai = probe("local hit = me:raycast(vec(1, 0), 9); mem.seen = if hit then math.round(hit.x) else false",
    { level = level })
  ai:set_wall(4, 6, -1, 1, 2)
  same(seen(ai), 6)
  ai:remove_wall(4)
  same(seen(ai), false)

  same({ ai:locate_tile(4, 0) }, { 1, 0 })
  same(ai:locate_tile(40, 0), nil)
  ai:set_tile(1, 0, "solid")
  same({ ai:tile(1, 0), ai:tile(0, 1), seen(ai) }, { "solid", "empty", 3 })
  refuses("no tile in column 2", function() ai:tile(2, 0) end)
  refuses("`column` must be a whole number", function() ai:set_tile(0.5, 0, "solid") end)
  refuses('but is "wall"', function() ai:set_tile(0, 0, "wall") end)
end)
