-- Pilots a player with a human's reactions, to test whether an attack is fair. It learns how long
-- each wind-up lasts, and rolls just before the blow, but never sooner than it can react.
local fencer = behavior {
  params = {
    reaction = slider(0.25, 0, 1, "Its usual seconds from seeing a wind-up to pressing a button"),
    spread = slider(0.08, 0, 0.5, "The most seconds by which a reaction is quicker or slower"),
    strikes = toggle(true, "Strikes back while the enemy is open"),
  },
  memory = { wind_ups = {}, seen_at = false, reacts_after = 0, attacks = 0, hits = 0 },
}

local ROLL_LEAD = 0.08

function fencer.on.hit(me, p, mem)
  mem.hits += 1
end

-- Times the enemy's wind-up. Returns whether it is time to roll.
local function watch(me: Me, p: Named, mem: Named, foe: Body): boolean
  if not foe.attack or foe.attack_phase == "recovery" then
    mem.seen_at = false
    return false
  end
  if not mem.seen_at then
    mem.seen_at = me.time
    mem.attacks += 1
    local reaction = p.reaction + p.spread * (math.random() - math.random())
    mem.reacts_after = math.max(reaction, (mem.wind_ups[foe.attack] or 0) - ROLL_LEAD)
  end
  if foe.attack_phase == "startup" then mem.wind_ups[foe.attack] = me.time - mem.seen_at end
  return me.time - mem.seen_at >= mem.reacts_after
end

function fencer.states.fight(me, p, mem)
  local foe = me:nearest("enemy")
  if not foe then return end
  local must_roll = watch(me, p, mem, foe)
  local shot = me:incoming(ROLL_LEAD)
  me:measure("hit_percent", 100 * mem.hits / math.max(mem.attacks, 1))

  if shot then
    me:act("roll", -shot.velocity)
  elseif must_roll then
    me:act("roll", me:direction_to(foe))
  elseif p.strikes and (foe.attack_phase == "recovery" or foe.step == "recover") then
    if me:would_hit("sword", foe) then me:act("sword") else me:follow(foe) end
  end
end

return fencer
