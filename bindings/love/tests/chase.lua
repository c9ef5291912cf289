-- Plays the example's game with no window: wherever the player stands, each stalker must get there.

package.path = "bindings/love/?.lua;bindings/love/example/?.lua;" .. package.path
local Game = require("game")

local DT, SECONDS, METER = 1 / 60, 25, 20

-- The nodes of tower.ron. Between them they need the ladder, the platforms, the jump pad, the slope and the portal.
local PLACES = {
  pad = { 9, 0 }, ledge = { 16, 5 }, bridge = { 24.5, 7.5 }, hill = { 31.5, 2 }, loft = { 2, 9 }, top = { 33, 14 },
}

for name, place in pairs(PLACES) do
  local game = Game.new(".")
  local player, arrivals = game.player, {}
  player.x, player.y = place[1] * METER, -place[2] * METER
  for tick = 1, SECONDS / DT do
    game:step({}, DT)
    for id = 2, 3 do
      local enemy = game.bodies[id]
      if math.abs(enemy.x - player.x) + math.abs(enemy.y - player.y) < METER / 2 then
        arrivals[id] = arrivals[id] or tick * DT
      end
    end
    if arrivals[2] and arrivals[3] then break end
  end
  local diagnostic = game.ai:diagnostics()[1]
  assert(not diagnostic, diagnostic and diagnostic.text)
  assert(arrivals[2] and arrivals[3] and game.catches > 0, "a stalker did not reach " .. name)
  print(("%s: %.1f s and %.1f s"):format(name, arrivals[2], arrivals[3]))
  game.ai:destroy()
end
