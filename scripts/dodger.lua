-- Pilots a player, to test enemies against: it flees, circles or jukes.
local dodger = behavior {
  body = { speed = 8 },
  params = {
    style = choice("juke", { "flee", "circle", "juke" }, "How it dodges"),
    circle_radius = slider(8, 1, 30, "Meters, around where it started"),
    juke_radius = slider(5, 0, 15, "Meters at which it cuts to one side"),
  },
  memory = { start = false, cut = vec(0, 0) },
}

function dodger.states.dodge(me, p, mem)
  mem.start = mem.start or me.position
  local threat = me:nearest("enemy")
  local desired = vec(0, 0)
  if p.style == "circle" then
    desired = me:orbit(mem.start, p.circle_radius)
  elseif threat then
    if p.style == "juke" and me:distance_to(threat) < p.juke_radius and me:cooldown("juke", 1) then
      mem.cut = me:flee(threat):rotate(math.pi / 2 * (math.random(2) * 2 - 3))
    end
    desired = if me:timer("juke") > 0.3 then mem.cut else me:flee(threat)
  end
  me:steer(me:avoid_walls(desired, 4))
end

return dodger
