-- A flock: keep apart, fly alike, stay together, and part for the player.
local bird = behavior {
  body = { radius = 0.2, mass = 0.2, speed = 7, health = 1, damage = 0, tags = { "bird" } },
  params = {
    view_radius = slider(3, 0, 10, "Meters within which it heeds the others"),
    separation = slider(2, 0, 5, "Weight"),
    alignment = slider(1, 0, 5, "Weight"),
    cohesion = slider(0.5, 0, 5, "Weight"),
    agility = slider(6, 0, 20, "Newtons"),
  },
}

function bird.states.fly(me, p)
  local desired = me:wander()
    + me:separate("bird", p.view_radius / 2) * p.separation
    + me:align("bird", p.view_radius) * p.alignment
    + me:cohere("bird", p.view_radius) * p.cohesion
  local player = me:nearest("player")
  if player and me:distance_to(player) < 4 then desired += me:flee(player) * 3 end
  me:steer(me:avoid_walls(desired, 3), p.agility)
  me:face(me.velocity)
end

return bird
