function love.conf(t)
  t.window.title = "Lurcher in LÖVE"
  t.window.width, t.window.height = 840, 440
  t.modules.audio, t.modules.sound = false, false
end
