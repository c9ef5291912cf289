-- Uses every function and field for fights.
local e = behavior {
  start = "fight",
  memory = { found = "", blocked = 0, shots = 0 },
  parents = { armed = { "fight" } },
}

function e.parents.armed.on.blocked(me, p, mem)
  mem.blocked += 1
end

function e.parents.armed.always(me)
  me:tint("#ff8800")
  me:flash()
  me:icon("!")
  me:meter(0.5)
  me:danger_circle(me, 2)
  me:danger_line(me.center + vec(3, 0), 0.5)
end

local strike = sequence {
  step("strike", function(me) me:act("stab", { startup = 0.3 }) end),
}

e.states.fight = sequence {
  function(me, p, mem)
    local player, node = me:nearest("player"), me:nodes("cover")[1]
    local place = me:find_place { tag = "cover", radius = 20, far = player }
    local found = {
      tostring(me:would_hit("stab", player)), math.round(me:raycast(vec(1, 0), 20).x), node.name, tostring(node:has_tag("perch")),
      #me:path("rounds"), me:waypoint("rounds").x, place.x, tostring(player.state),
    }
    mem.found = table.concat(found, " ")
  end,
  strike,
  function(me)
    me:fire("pellet", vec(-3, 3))
    me:fire("seeker", vec(0, 1), me.center + vec(0, 1))
    me:set("block", 360)
  end,
  function(me) me:wait(0.1) end,
  function(me, p, mem)
    mem.shots = if me:incoming(1) then 0 else #me:projectiles(10)
    me:teleport(vec(-3, 0))
    me:wait(0.01)
  end,
  function(me)
    me:rise(1)
    me:wait(1.2)
  end,
  function(me) me:despawn() end,
}

return e
