-- Keeps its distance, sidesteps, and shoots at where its target will be.
local sniper = behavior {
  start = "snipe",
  body = { speed = 4.5, health = 2 },
  params = {
    range = slider(10, 2, 25, "Meters that it likes to keep"),
    panic_radius = slider(4, 0, 10, "Meters inside which it only runs"),
    pause = slider(1.4, 0.3, 5, "Seconds between shots"),
    leads = toggle(true, "Aims ahead of a moving target"),
  },
}

function sniper.states.snipe(me, p)
  local target = me:target("player", 3, function(player) return me:can_see(player) end)
  local threat = target or me:nearest("player")
  if not threat then return end
  local around = me:orbit(threat, me:distance_to(threat)) * (if target then 0.3 else 1)
  me:steer(me:avoid_walls(me:keep_range(threat, p.range - 1, p.range + 1) + around, 2))
  me:face(me:direction_to(threat))
  if me:distance_to(threat) < p.panic_radius then return "run" end

  if target and me:is_loaded() and me:cooldown("shot", p.pause) then
    me:act("shoot", p.leads and me:intercept(target, me.bolt_speed) or target)
  end
end

function sniper.states.run(me, p)
  local threat = me:nearest("player")
  if not threat or me:distance_to(threat) > p.panic_radius * 1.5 then return "snipe" end
  me:steer(me:avoid_walls(me:evade(threat), 2))
end

return sniper
