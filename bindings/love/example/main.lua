-- Stalkers chase you around a tower. In Lurcher's folder, run `love bindings/love/example`, or add the path of another
-- folder that has `scripts` and `content`.

-- Your own game has lurcher.lua beside main.lua, and needs no such line.
package.path = love.filesystem.getSource() .. "/../?.lua;" .. package.path

local Game = require("game")
local draw = require("draw")

local DT = 1 / 60
local MAX_LAG = 0.1 -- After a longer frame, the game slows down and does not catch up.
local MESSAGE_SECONDS = 10

local game
local lag, wants_jump, is_paused = 0, false, false
local message, message_time = "", 0

local function read_keyboard(player)
  local function axis(negative, positive, speed)
    local direction = (love.keyboard.isDown(positive) and 1 or 0) - (love.keyboard.isDown(negative) and 1 or 0)
    return direction ~= 0 and direction * speed or nil
  end
  local input = {
    run = axis("left", "right", player.speed),
    climb = axis("down", "up", 0.6 * player.speed),
    jump = wants_jump and player.jump or nil,
    hold_jump = love.keyboard.isDown("space"),
  }
  wants_jump = false
  return input
end

function love.load(arguments)
  game = Game.new(arguments[1] or love.filesystem.getWorkingDirectory())
end

function love.keypressed(key)
  if key == "space" then wants_jump = true end
  if key == "escape" then love.event.quit() end
end

function love.update(dt)
  lag = math.min(lag + dt, MAX_LAG)
  while lag >= DT do
    lag = lag - DT
    is_paused = game.ai:should_pause()
    if not is_paused then game:step(read_keyboard(game.player), DT) end
  end

  for _, diagnostic in ipairs(game.ai:diagnostics()) do
    print(diagnostic.text)
    message = ("%s:%s: %s"):format(diagnostic.file, diagnostic.line or "", diagnostic.message)
    message_time = love.timer.getTime()
  end
end

function love.draw()
  draw(game)
  local status = is_paused and "Paused by the workbench." or "Arrows run and climb. Space jumps."
  love.graphics.setColor(1, 1, 1)
  love.graphics.print(("%s  Catches: %d"):format(status, game.catches), 30, 10)
  if love.timer.getTime() - message_time < MESSAGE_SECONDS then
    love.graphics.setColor(1, 0.85, 0.3)
    love.graphics.printf(message, 30, 34, love.graphics.getWidth() - 60)
  end
end
