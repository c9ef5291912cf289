-- Draws the level and the bodies.

local controller = require("controller")

local graphics = love.graphics
local METER = controller.METER

local function draw_level(level)
  graphics.setColor(0.3, 0.34, 0.42)
  for _, wall in ipairs(level.walls) do graphics.rectangle("fill", wall.x, wall.y, wall.width, wall.height) end
  for _, slope in ipairs(level.slopes) do
    local corner_x = slope.y1 < slope.y2 and slope.x1 or slope.x2
    graphics.polygon("fill", slope.x1, slope.y1, slope.x2, slope.y2, corner_x, math.max(slope.y1, slope.y2))
  end

  graphics.setColor(0.7, 0.55, 0.35)
  for _, platform in ipairs(level.platforms) do
    graphics.rectangle("fill", platform.x, platform.y, platform.width, 4)
  end
  for _, ladder in ipairs(level.ladders) do
    local width = controller.LADDER_WIDTH - 6
    for y = ladder.y - ladder.height, ladder.y - 1, METER / 2 do
      graphics.rectangle("line", ladder.x - width / 2, y, width, METER / 2)
    end
  end

  graphics.setColor(1, 0.5, 0.1)
  for _, hazard in ipairs(level.hazards) do
    graphics.rectangle("fill", hazard.x, hazard.y, hazard.width, hazard.height)
  end

  graphics.setColor(0.7, 0.45, 1)
  local width, height = controller.PORTAL_WIDTH, controller.PORTAL_HEIGHT
  for _, portal in ipairs(level.portals) do
    graphics.rectangle("fill", portal.x - width / 2, portal.y - height, width, height, 5)
    graphics.rectangle("line", portal.to_x - width / 2, portal.to_y - height, width, height, 5)
  end
end

local function draw_body(game, body)
  if body == game.player then
    graphics.setColor(game.safe_for > 0 and 0.7 or 0.35, 0.75, 1)
  else
    graphics.setColor(0.95, 0.3, 0.35)
    local mind = game.ai:inspect(body.id)
    local label = mind.is_parked and "parked" or mind.state
    graphics.printf(label, math.floor(body.x) - 50, math.floor(body.y - body.height) - 18, 100, "center")
  end
  graphics.rectangle("fill", body.x - body.width / 2, body.y - body.height, body.width, body.height, 3)
  graphics.setColor(1, 1, 1)
  graphics.rectangle("fill", body.x + body.facing_x * 4 - 2, body.y - body.height + 4, 4, 4)
end

return function(game)
  graphics.clear(0.09, 0.1, 0.13)
  graphics.push()
  -- The level's origin is at the left end of its floor.
  graphics.translate(METER, graphics.getHeight() - METER)
  draw_level(game.level)
  -- The player is the first body, and is drawn on top.
  for index = #game.bodies, 1, -1 do draw_body(game, game.bodies[index]) end
  graphics.pop()
end
