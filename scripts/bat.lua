-- Hangs until it sees or hears someone, circles over them, and swoops.
local bat = behavior {
  start = "roost",
  body = { size = vec(0.7, 0.5), mass = 0.3, speed = 7, flies = true, health = 1 },
  params = {
    sight = slider(9, 0, 30, "Meters"),
    circling = slider(2.5, 0, 10, "Seconds between swoops"),
    force = slider(14, 0, 50, "Newtons"),
  },
  memory = { roost = false },
}

local function fly(me: Me, p: Named, desired: Vector)
  me:steer(me:avoid_walls(desired + me:separate("enemy", 1.2), 1.5), p.force)
end

function bat.always(me, p, mem)
  mem.roost = mem.roost or me.position
  if me:look_for("player", p.sight, 360, 0.2) then me:set_timer("awake", 6) end
  return if me:timer("awake") == 0 then "roost" elseif me.state == "roost" then "hunt" else nil
end

function bat.on.noise(me)
  me:set_timer("awake", 6)
end

function bat.states.roost(me, p, mem)
  fly(me, p, me:arrive(mem.roost))
end

bat.states.hunt = sequence {
  function(me, p)
    local above = me.last_known + vec(0, 3.5)
    fly(me, p, if me:can_see(above) then me:orbit(above, 1.5) else me:wander())
    me:wait(p.circling)
  end,
  function(me, p)
    me:steer(me:seek(me.last_known + vec(0, 0.4)), p.force)
    me:wait_for("touch", 1.2)
  end,
}

return bat
