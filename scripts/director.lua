-- Has no body. It keeps a pack at strength, and eases off while the player is hurt.
local director = behavior {
  body = false,
  params = {
    pack = slider(3, 0, 20, "Wolves at the start"),
    growth = slider(10, 1, 60, "Seconds for each wolf more"),
    mercy = slider(3, 0, 10, "Health at which it eases off"),
  },
  memory = { mood = "easy" },
}

local DENS = { vec(-19, 13), vec(19, 13), vec(-19, -13), vec(19, -13) }

function director.states.direct(me, p, mem)
  local player = me:nearest("player")
  if not player or not me:cooldown("beat", 1) then return end

  local is_hurt = player.health and player.health <= p.mercy
  mem.mood = if is_hurt then "easy" elseif me.time > 30 then "hard" else "default"
  local wolves = #me:nearby("wolf", 1000)
  if wolves > 0 then me:set_param("wolf", "preset", mem.mood) end

  local wanted = math.min(p.pack + me.time // p.growth, 12)
  if wolves < wanted then me:spawn("wolf", DENS[math.random(#DENS)], mem.mood) end
end

return director
