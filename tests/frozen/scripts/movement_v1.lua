-- Declares every part of `movement`, and uses `dash`.
local e = behavior {
  body = {
    movement = {
      acceleration = 60, braking = 50, air_acceleration = 39, fall_gravity = 1.5, max_fall = 18, jump_cut = 0.5,
      air_jumps = 1, wall_jump = { away = 7, height = 2.5 }, dash = { speed = 18, seconds = 0.25 }, step_up = 0.25,
    },
  },
}

function e.states.run(me)
  me:dash(-1)
end

return e
