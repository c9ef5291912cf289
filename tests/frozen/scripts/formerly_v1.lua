-- A boss after a patch, which renamed a state, a slot and a param, and put a step before its wait.
local boss = behavior {
  start = "calm",
  params = { fury = 1 },
  memory = { wounds = 0, said = "" },
  formerly = {
    states = { enraged = { "last_phase", "phase3" } },
    memory = { wounds = "hits" },
    params = { fury = "anger" },
  },
}

function boss.states.calm(me, p, mem)
  mem.wounds = 7
  return "enraged"
end

boss.states.enraged = sequence {
  function(me, p, mem) mem.said ..= "roar " end,
  function(me, p, mem) mem.said ..= "punch " end,
  function(me) me:wait(1) end,
  function(me, p, mem) mem.said ..= `rest {p.fury}` end,
  "done",
}

function boss.states.done() end

return boss
