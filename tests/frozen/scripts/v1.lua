local tools = require("./lib/tools")

local enemy = behavior {
  start = "first",
  params = { force = slider(1, 0, 9, "Newtons"), mode = choice("a", { "a", "b" }), loud = toggle(false), note = "text" },
  memory = { count = 0, target = false, seen = {}, at = vec(0, 0), word = "" },
}

function enemy.states.first(me, p, mem)
  mem.count += 1
  mem.target = me:nearest("player")
  me:push(tools.left * p.force)
  return "second"
end

function enemy.states.second(me, p, mem)
  mem.count += 1
  mem.seen = { math.random(), [mem.target] = { me.state_time } }
  mem.at = mem.target.position
  mem.word = p.mode
  me:push_toward(mem.at, p.force)
end

return enemy
