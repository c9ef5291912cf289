-- Picks a line, shows it, and charges along it. A step aside is enough.
local charger = behavior {
  start = "stalk",
  body = { radius = 0.7, mass = 4, speed = 3, health = 6, damage = 2 },
  params = {
    charge_radius = slider(9, 0, 20, "Meters from which it charges"),
    dash = slider(16, 0, 40, "Meters a second"),
    rest = slider(1.2, 0, 5, "Seconds that it is winded"),
  },
  memory = { heading = vec(1, 0) },
}

function charger.states.stalk(me, p, mem)
  local player = me:nearest("player")
  if not player then return end
  me:steer(me:avoid_walls(me:seek(player) + me:avoid_bodies("enemy", 1), 2))
  if me:distance_to(player) < p.charge_radius and me:can_see(player) then
    mem.heading = me:direction_to(player)
    return "charge"
  end
end

charger.states.charge = sequence {
  function(me, p, mem)
    me:face(mem.heading)
    me:act("wind_up")
  end,
  function(me, p, mem)
    me:move(mem.heading * p.dash)
    me:wait_for("touch", 0.8)
  end,
  function(me, p) me:wait(p.rest) end,
  "stalk",
}

return charger
