-- Heads for where the player is going, and lunges when it gets close.
local chaser = behavior {
  start = "chase",
  params = {
    force = slider(14, 0, 60, "Newtons"),
    lead = slider(0.6, 0, 3, "Seconds ahead of the player to aim"),
  },
  memory = { lunges = 0 },
}

function chaser.states.chase(me, p, mem)
  local player = me:nearest("player")
  if not player then return end
  if me:distance_to(player) < 2.5 then
    me:impulse_toward(player, 10)
    mem.lunges += 1
    return "rest"
  end
  me:push_toward(player:predict("velocity", p.lead), p.force)
end

function chaser.states.rest(me)
  if me.state_time >= 1 then return "chase" end
end

return chaser
