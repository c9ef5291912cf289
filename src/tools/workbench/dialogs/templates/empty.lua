local enemy = behavior {
  start = "idle",
  params = {},
  memory = {},
}

function enemy.states.idle(me, p, mem)
end

return enemy
