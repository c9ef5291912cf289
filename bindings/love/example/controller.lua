-- The character controller that moves the player and the enemies alike. It is in pixels, with y down, and a body's
-- position is at its feet. docs/platformer.md lists what Lurcher expects of a controller.

local controller = {}

local METER = 20
local STEP = 0.25 * METER -- How far the feet follow a slope in one tick.
local LADDER_WIDTH = METER
local PORTAL_WIDTH, PORTAL_HEIGHT = 0.6 * METER, 1.4 * METER

controller.METER = METER
controller.LADDER_WIDTH, controller.PORTAL_WIDTH, controller.PORTAL_HEIGHT = LADDER_WIDTH, PORTAL_WIDTH, PORTAL_HEIGHT

-- How this controller moves a body. Lurcher reads the same table to find the jumps that the body can make.
controller.MOVEMENT = {
  acceleration = 60 * METER,
  braking = 60 * METER,
  air_acceleration = 40 * METER,
  fall_gravity = 1.4,
  max_fall = 20 * METER,
  jump_cut = 0.5,
}

local function is_over(body, left, right)
  return body.x + body.width / 2 > left and body.x - body.width / 2 < right
end

function controller.touches(body, x, y, width, height)
  return is_over(body, x, x + width) and body.y > y and body.y - body.height < y + height
end

local function ladder_at(body, level)
  for _, ladder in ipairs(level.ladders) do
    local is_level = body.y <= ladder.y and body.y >= ladder.y - ladder.height
    if is_level and math.abs(body.x - ladder.x) <= LADDER_WIDTH / 2 then return ladder end
  end
end

-- Returns the y of the highest floor under the body from `top` to `bottom`, or nil.
local function find_floor(body, level, top, bottom, is_dropping)
  local best
  local function consider(left, right, y)
    if is_over(body, left, right) and y >= top and y <= (best or bottom) then best = y end
  end

  for _, wall in ipairs(level.walls) do consider(wall.x, wall.x + wall.width, wall.y) end
  for _, slope in ipairs(level.slopes) do
    -- A box rests on its uphill corner.
    local gradient = (slope.y2 - slope.y1) / (slope.x2 - slope.x1)
    local left, right = math.min(slope.x1, slope.x2), math.max(slope.x1, slope.x2)
    local corner = body.x + (gradient < 0 and 1 or -1) * body.width / 2
    consider(left, right, slope.y1 + gradient * (math.max(left, math.min(corner, right)) - slope.x1))
  end
  if is_dropping then return best end

  for _, platform in ipairs(level.platforms) do consider(platform.x, platform.x + platform.width, platform.y) end
  for _, ladder in ipairs(level.ladders) do
    consider(ladder.x - LADDER_WIDTH / 2, ladder.x + LADDER_WIDTH / 2, ladder.y - ladder.height)
  end
  return best
end

local function run(body, input, level, dt)
  local movement = body.movement
  local rate = input.run and movement.acceleration or movement.braking
  if body.footing == "air" then rate = movement.air_acceleration end
  body.vx = body.vx + math.max(-rate * dt, math.min((input.run or 0) - body.vx, rate * dt))
  body.x = body.x + body.vx * dt

  for _, wall in ipairs(level.walls) do
    if controller.touches(body, wall.x, wall.y + STEP, wall.width, wall.height - STEP) then
      local is_on_the_left = body.x < wall.x + wall.width / 2
      body.x = is_on_the_left and wall.x - body.width / 2 or wall.x + wall.width + body.width / 2
      body.vx = 0
    end
  end
end

local function jump(body, input, level)
  if input.jump and body.footing ~= "air" then
    -- A jump that is higher than the body's own is a jump pad's, which letting go does not cut short.
    body.vy = -math.sqrt(2 * level.gravity * math.max(input.jump, body.jump))
    body.footing, body.can_cut_jump = "air", input.jump <= body.jump
  elseif body.can_cut_jump and not input.hold_jump then
    body.vy, body.can_cut_jump = body.vy < 0 and body.vy * body.movement.jump_cut or body.vy, false
  end
end

local function climb(body, ladder, speed, dt)
  local top = ladder.y - ladder.height
  body.vy = -speed
  body.y = math.max(top, math.min(body.y + body.vy * dt, ladder.y))
  body.footing = "ladder"
  if body.y == top or body.y == ladder.y then body.footing, body.vy = "ground", 0 end
end

local function fall(body, input, level, dt)
  local old_y, old_vy = body.y, body.vy
  local gravity = level.gravity * (body.vy < 0 and 1 or body.movement.fall_gravity)
  body.vy = math.min(body.vy + gravity * dt, body.movement.max_fall)
  -- The mean of the two speeds makes a jump exactly as high as it is declared.
  body.y = body.y + (old_vy + body.vy) / 2 * dt

  for _, wall in ipairs(level.walls) do
    local is_under = old_y > wall.y + wall.height
    if is_under and controller.touches(body, wall.x, wall.y, wall.width, wall.height) then
      body.y, body.vy = wall.y + wall.height + body.height, math.max(body.vy, 0)
    end
  end

  local reach = body.footing == "ground" and STEP or 0
  local floor = body.vy >= 0 and find_floor(body, level, old_y - STEP, body.y + reach, (input.climb or 0) < 0)
  body.footing = floor and "ground" or "air"
  if floor then body.y, body.vy = floor, 0 end
end

-- Moves a body for one tick. `input` is an enemy's intent, or the same parts from the keyboard.
function controller.move(body, input, level, dt)
  run(body, input, level, dt)
  jump(body, input, level)

  local ladder = ladder_at(body, level)
  if ladder and not input.jump and (input.climb or body.footing == "ladder") then
    climb(body, ladder, input.climb or 0, dt)
  else
    fall(body, input, level, dt)
  end

  for _, portal in ipairs(level.portals) do
    if controller.touches(body, portal.x - PORTAL_WIDTH / 2, portal.y - PORTAL_HEIGHT, PORTAL_WIDTH, PORTAL_HEIGHT) then
      body.x, body.y = portal.to_x, portal.to_y
    end
  end
end

function controller.is_in_hazard(body, level)
  for _, hazard in ipairs(level.hazards) do
    if controller.touches(body, hazard.x, hazard.y, hazard.width, hazard.height) then return true end
  end
  return false
end

return controller
