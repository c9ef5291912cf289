-- The conf.lua with which lua.rs runs a game in LÖVE with no display. It plays ten seconds with no key down, and prints
-- each call of love.graphics in place of drawing.

function love.conf(t)
  for _, name in ipairs { "window", "graphics", "keyboard", "mouse", "touch", "joystick", "audio", "sound", "video" } do
    t.modules[name] = false
  end
end

love.keyboard = { isDown = function() return false end }

love.graphics = setmetatable({ getWidth = function() return 800 end, getHeight = function() return 600 end }, {
  __index = function(_, name)
    return function(...) print(name, ...) end
  end,
})

function love.run()
  if love.load then love.load(love.arg.parseGameArguments(arg)) end
  for _ = 1, 600 do
    love.update(1 / 60)
    love.draw()
  end
  return function() return 0 end
end
