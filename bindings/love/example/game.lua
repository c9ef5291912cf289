-- The rules of the game, and all of its calls to Lurcher.

local lurcher = require("lurcher")
local controller = require("controller")

local Game = {}
Game.__index = Game

local METER = controller.METER
local SAFE_SECONDS = 2 -- How long the player cannot be caught again.

local function respawn(body)
  body.x, body.y, body.vx, body.vy, body.footing = body.spawn.x, body.spawn.y, 0, 0, "ground"
end

-- The game's own entities are the bodies that Lurcher sees. It ignores the keys that it does not know, such as `spawn`.
local function prepare(body, spawn, speed)
  body.spawn, body.speed, body.movement = spawn, speed, controller.MOVEMENT
  respawn(body)
  return body
end

-- `project` is the folder that has `scripts` and `content`.
function Game.new(project)
  local ai = lurcher.new { seed = 7, units_per_meter = METER, y_down = true }
  ai:watch(project .. "/scripts")
  ai:set_level(project .. "/content/levels/tower.ron")
  ai:listen("tower") -- Leave this out of a game that you ship.

  local level = ai:level()
  local player = prepare(ai:default_body(1, 0, 0), level.spawns[1], 8 * METER)
  player.tags = { "player" }

  local bodies = { player }
  for id = 2, 3 do
    ai:attach(id, "stalker")
    bodies[id] = prepare(ai:body_for("stalker", id, 0, 0), level.spawns[id], (3 + id) * METER)
    ai:prepare_routes(bodies[id])
  end
  return setmetatable({ ai = ai, level = level, player = player, bodies = bodies, catches = 0, safe_for = 0 }, Game)
end

function Game:count_catches(dt)
  self.safe_for = math.max(self.safe_for - dt, 0)
  for _, body in ipairs(self.bodies) do
    local x, y = body.x - body.width / 2, body.y - body.height
    local is_touching = body ~= self.player and controller.touches(self.player, x, y, body.width, body.height)
    if is_touching and self.safe_for == 0 then
      self.catches, self.safe_for = self.catches + 1, SAFE_SECONDS
    end
  end
end

-- Plays one tick. `input` is what the player asks for, with the same parts as an intent.
function Game:step(input, dt)
  self.player.stick_x = (input.run or 0) / self.player.speed
  local intents = self.ai:tick(dt, self.bodies)

  for _, body in ipairs(self.bodies) do
    -- An enemy whose script has failed gives no intent.
    controller.move(body, body == self.player and input or intents[body.id] or {}, self.level, dt)
    if body.vx ~= 0 then body.facing_x = body.vx > 0 and 1 or -1 end
    if controller.is_in_hazard(body, self.level) then
      respawn(body)
      if body ~= self.player then self.ai:restart(body.id) end
    end
  end
  self:count_catches(dt)
end

return Game
