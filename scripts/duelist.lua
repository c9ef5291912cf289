-- Lunges from the ground, dashes down from the air, and throws a glaive that comes back.
local duelist = behavior {
  start = "stalk",
  body = { size = vec(0.8, 1.6), speed = 4, health = 12, damage = 0 },
  params = {
    tell = slider(0.6, 0.1, 1.5, "Seconds of warning before each attack"),
    rest = slider(0.7, 0, 3, "Seconds for which it is open after each attack"),
    attack = choice("any", { "any", "lunge", "dive", "throw" }, "The attack to use"),
  },
  memory = { turn = 0, dash = vec(0, 0) },
  parents = { attacking = { "lunge", "dive", "throw" } },
}

local ROTATION = { "lunge", "throw", "lunge", "dive" }
local REACH = { lunge = 4, dive = 6, throw = 8 }

-- Each attack warns in a color of its own, and then leaves the duelist open.
local function strike(name: string, color: string, warn: (Me, Named, Named) -> ())
  return step("strike", function(me, p, mem)
    me:act(name, { startup = p.tell })
    if me.attack_phase == "startup" then
      me:tint(color)
      warn(me, p, mem)
    end
  end)
end

local recover = step("recover", function(me, p)
  me:tint("gray")
  me:wait(p.rest)
end)

function duelist.states.stalk(me, p, mem)
  local player = me:nearest("player")
  if not player or not me.grounded then return end
  local plan = if p.attack == "any" then ROTATION[mem.turn % #ROTATION + 1] else p.attack
  me:face(me:direction_to(player))
  if me:distance_to(player) > REACH[plan] then
    me:follow(player)
  elseif me.state_time > 0.3 then
    mem.turn += 1
    return plan
  end
end

duelist.states.lunge = sequence {
  strike("lunge", "red", function(me) me:danger_line(me.center + me.facing * 5.3, 0.6) end),
  recover,
  "stalk",
}

duelist.states.throw = sequence {
  strike("throw", "yellow", function(me) me:icon("!") end),
  step("catch", function(me) me:wait_for("message", 3) end),
  recover,
  "stalk",
}

duelist.states.dive = sequence {
  step("leap", function(me)
    me:rise(12)
    me:wait(0.3)
  end),
  step("aim", function(me, p, mem)
    local player = me:nearest("player")
    local target = if player then player.position else me.position - vec(0, 4)
    mem.dash = (target - me.position) / 0.25
  end),
  step("dash", function(me, p, mem)
    me:act("dive", { startup = p.tell })
    local velocity = if me.attack_phase == "active" then mem.dash else vec(0, 0)
    me:run(velocity.x)
    me:rise(velocity.y)
    if me.attack_phase == "startup" then
      me:tint("purple")
      me:danger_line(me.center + mem.dash * 0.25, 1.8)
    end
  end),
  recover,
  "stalk",
}

-- A parry cuts any attack short.
function duelist.parents.attacking.on.parried()
  return "dazed"
end

duelist.states.dazed = sequence { recover, recover, "stalk" }

return duelist
