-- Runs after the hare, and stops to pant once it has come close.
local hound = behavior {
  start = "chase",
  params = {
    pace = slider(4, 0, 12, "Meters a second"),
    near = slider(2, 0, 10, "Meters at which it stops"),
  },
}

function hound.states.chase(me, p)
  local hare = me:nearest("player")
  if not hare then return end
  if me:distance_to(hare) < p.near then return "pant" end
  me:move(me:direction_to(hare) * p.pace)
end

function hound.states.pant(me)
  me:move(vec(0, 0))
  if me.state_time > 1 then return "chase" end
end

return hound
