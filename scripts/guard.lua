-- Walks a beat. It chases what it sees, goes to look at what it hears, searches, and gives up.
local guard = behavior {
  start = "patrol",
  body = { speed = 5, health = 4 },
  params = {
    beat = slider(12, -40, 40, "Meters to the right that it patrols"),
    sight = slider(11, 0, 40, "Meters"),
    cone = slider(100, 0, 360, "Degrees"),
    reaction = slider(0.4, 0, 3, "Seconds before it believes its eyes"),
    patience = slider(4, 0, 20, "Seconds that it searches"),
    shout = slider(14, 0, 50, "Meters that its shout carries"),
  },
  presets = {
    easy = { cone = 60, reaction = 1, shout = 0 },
    hard = { cone = 160, reaction = 0.15, patience = 10 },
  },
  memory = { post = false },
}

local function go(me: Me, desired: Vector)
  me:steer(me:avoid_walls(desired, 1.5))
end

function guard.always(me, p, mem)
  mem.post = mem.post or me.position
  if me:look_for("player", p.sight, p.cone, p.reaction) then
    me:set_timer("in view", 0.3)
    return "chase"
  end
end

function guard.on.noise(me)
  if me.state ~= "chase" then return "investigate" end
end

function guard.states.patrol(me, p, mem)
  go(me, me:follow_path { mem.post, mem.post + vec(p.beat, 0) } / 2)
end

function guard.enter.chase(me, p)
  if me:cooldown("shout", 5) then me:make_noise(p.shout) end
end

function guard.states.chase(me)
  go(me, me:seek(me.last_known))
  if me:timer("in view") == 0 then return "investigate" end
end

function guard.states.investigate(me)
  go(me, me:arrive(me.last_known) * 0.8)
  if me:distance_to(me.last_known) < 1.2 or me.state_time > 8 then return "search" end
end

function guard.states.search(me, p)
  go(me, me:wander() / 3)
  if me.state_time > p.patience then return "patrol" end
end

return guard
