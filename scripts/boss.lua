-- Two phases, two combos. Enough damage staggers it, which cuts a combo short.
local boss = behavior {
  start = "stalk",
  body = { radius = 1.1, mass = 12, speed = 3.5, health = 40, poise = 5, damage = 0 },
  params = {
    rage_at = slider(20, 0, 40, "Health at which the second phase starts"),
    recovery = slider(1, 0, 4, "Seconds after a combo"),
    dazed = slider(1.5, 0, 5, "Seconds that a stagger lasts"),
  },
  presets = { easy = { recovery = 2, dazed = 3 }, hard = { recovery = 0.4, rage_at = 30 } },
  memory = { phase = 1 },
}

local function close_in(me: Me, pace: number)
  local player = me:nearest("player")
  if player then me:move(me:arrive(player, 2) * pace) end
end

local function recover(me: Me, p: Named, mem: Named)
  me:wait(p.recovery / mem.phase)
end

function boss.always(me, p, mem)
  if mem.phase == 1 and me.health and me.health <= p.rage_at and me.state ~= "dazed" then
    mem.phase = 2
    return "smash"
  end
end

function boss.on.stagger()
  return "dazed"
end

function boss.states.stalk(me, p, mem)
  local player = me:nearest("player")
  if not player then return end
  close_in(me, mem.phase * 0.75)
  local distance = me:distance_to(player)
  local plan = me:choose {
    stalk = 1,
    combo = 4.5 - distance,
    smash = if mem.phase == 2 and me:timer("smash") == 0 then 6 - distance else 0,
  }
  if plan ~= "stalk" then return plan end
end

boss.states.combo = sequence {
  function(me) me:act("wind_up") end,
  function(me) me:act("slash", 1) end,
  function(me)
    close_in(me, 2)
    me:act("slash", 1)
  end,
  function(me, p, mem)
    if mem.phase == 2 then me:act("slash", 2) end
  end,
  recover,
  "stalk",
}

boss.states.smash = sequence {
  function(me) me:set_timer("smash", 6) end,
  function(me) me:act("slam", 3) end,
  recover,
  "stalk",
}

boss.states.dazed = sequence { function(me, p) me:wait(p.dazed) end, "stalk" }

return boss
