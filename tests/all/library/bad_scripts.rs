//! No script may crash or hang the game, or disturb an enemy that runs another script.

use lurcher::{Config, Scripts, Value};

use crate::support::{ENEMY, TestGame, load_error, message_with_help, state_script};

const STEP_LIMIT: &str = "limit of 200,000 steps";
const MEMORY_LIMIT: &str = "limit of 16 MiB";

/// Each entry is one line of a state, and the text that its fault must contain.
const FAULTS: &[(&str, &str)] = &[
    ("while true do end", STEP_LIMIT),
    ("repeat until false", STEP_LIMIT),
    ("for i = 1, math.huge do end", STEP_LIMIT),
    ("while true do pcall(function() while true do end end) end", STEP_LIMIT),
    ("while true do xpcall(error, function() while true do end end) end", STEP_LIMIT),
    ("pcall(function() while true do end end)", STEP_LIMIT),
    ("while true do pcall(error, 'x') end", STEP_LIMIT),
    ("string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')", STEP_LIMIT),
    ("local t = table.create(50000, 1) while true do table.sort(t) end", STEP_LIMIT),
    ("local t = table.create(500000, 1) while true do table.find(t, 2) end", STEP_LIMIT),
    (
        "local t = table.create(500000, 1) while true do table.insert(t, 1, 1) table.remove(t, 1) end",
        STEP_LIMIT,
    ),
    ("table.move({}, 1, 2e9, 2)", STEP_LIMIT),
    ("table.move(mem.t, 1, 2e9, 2)", STEP_LIMIT),
    ("unpack(mem.t, 1, 2e9)", STEP_LIMIT),
    ("local t = table.create(900000) while true do table.clear(t) end", STEP_LIMIT),
    ("local t = table.create(900000) while true do next(t) end", STEP_LIMIT),
    ("local t = table.create(900000) while true do for _ in t do end end", STEP_LIMIT),
    ("local s = ('a'):rep(1e6) while true do utf8.offset(s, 1e6) end", STEP_LIMIT),
    (
        "local t = table.create(9000, 1) for i = 1, 9000 do t[i] = mem.t end for i = 1, 9000 do mem.t[i] = i end mem.x = t",
        "limit of 10,000 values",
    ),
    ("mem.t[{}] = 1", "a table as a key"),
    ("local s = ('a'):rep(1e6) while true do string.find(s, 'b', 1, true) end", STEP_LIMIT),
    ("while true do me:nearby('enemy', 100) end", "stopped at the limit"),
    ("while true do print('x') end", STEP_LIMIT),
    ("local function f() return 1 + f() end f()", "stack overflow"),
    (
        "local t = setmetatable({}, { __index = function(t, k) return t[k] end }) print(t.x)",
        "stack overflow",
    ),
    (
        "local function f() return tostring(setmetatable({}, { __tostring = f })) end f()",
        "stack overflow",
    ),
    ("local function f() error(select(2, pcall(f)), 0) end f()", "stack overflow"),
    ("local s = 'x' while true do s ..= s end", MEMORY_LIMIT),
    ("local s = string.rep('x', 1e9)", MEMORY_LIMIT),
    ("local t = table.create(6e7)", MEMORY_LIMIT),
    ("local t = {} while true do t[#t + 1] = table.create(1000, 0) end", MEMORY_LIMIT),
    ("while true do pcall(string.rep, 'x', 1e9) end", MEMORY_LIMIT),
    ("for i = 1, 3000 do table.insert(mem.t, i) end", "limit of 10,000 values"),
    ("mem.x = (mem.x or '') .. ('x'):rep(300000)", "limit of 10,000 values"),
    ("mem.t.me = mem.t", "16 tables deep"),
    ("mem.x = print", "cannot hold a function"),
    ("mem.t.f = function() end", "cannot hold a function"),
    ("mem.n = 0 / 0", "cannot hold NaN"),
    ("mem.x = setmetatable({}, {})", "metatable"),
    ("mem.target = me", "`target = false`"),
    ("print(mem.nn)", "did you mean `n`?"),
    ("io.open('x')", "`io` is not available"),
    ("os.time()", "`os` is not available"),
    ("loadstring('')()", "`loadstring` is not available"),
    ("getfenv().x = 1", "`getfenv` is not available"),
    ("coroutine.yield()", "`coroutine` is not available"),
    ("debug.traceback()", "`debug` is not available"),
    ("math.randomseed(1)", "`randomseed` is not available"),
    ("require('./other')", "top of the file"),
    ("count = 1", "`memory`"),
    ("e.count = 1", "`memory`"),
    ("p.force = 1", "`memory`"),
    ("math.pi = 3", "`memory`"),
    ("getmetatable('').__index = {}", "`memory`"),
    ("setmetatable({}, { __mode = 'v' })", "`__mode`"),
    ("me.push(vec(1, 0))", "colon"),
    ("me:puhs(vec(1, 0))", "did you mean `push`?"),
    ("print(me.positon)", "did you mean `position`?"),
    ("me:position()", "is a field"),
    ("me.position = vec(0, 0)", "the game owns it"),
    ("me:nearest('player'):push(vec(1, 0))", "only on `me`"),
    ("print(p.forse)", "did you mean `force`?"),
    ("prnt('x')", "did you mean `print`?"),
    ("return 'runn'", "did you mean `run`?"),
    ("me:predict('intnet')", "did you mean `intent`?"),
    ("me:push_toward(me:nearest('nobody'), 1)", "not nil"),
    ("me:push(1, 0)", "a finite vector"),
    ("me:push(vec(0 / 0, 0))", "not NaN"),
    ("me:push(vec(1, 0) / 0)", "a finite vector"),
    ("me:push_toward(me, math.huge)", "not inf"),
    ("me:push_toward(me, 1e300)", "not 1e300"),
    ("me:push(vec(3e38, 0)) me:push(vec(3e38, 0))", "too large"),
    ("me:lerp_to_player(me, me, -1)", "0 or more"),
    ("table.move({}, 0 / 0, -3, -2 ^ 31)", STEP_LIMIT),
    ("local s = ('a'):rep(1e6) table.sort(table.create(20000, s))", STEP_LIMIT),
    ("mem.x = vector.create(1, 2, 3)", "with a z"),
    ("math.random(0.2, 0.8)", "whole numbers"),
    ("print(p.n)", "(me, p, mem)"),
    ("me:face(me)", "direction_to"),
    ("error({})", "raised a table"),
];

#[test]
fn a_fault_parks_its_enemy_once_names_its_line_and_spares_the_others() {
    let bystander = state_script("mem.n += #table.create(100, 1)");
    let mut failures = Vec::new();
    for (code, expected) in FAULTS {
        let scripts = Scripts::new().with("enemy", &state_script(code)).with("other", &bystander);
        let mut game = TestGame::with_scripts(scripts, Config::default());
        game.add(2, "other");
        let mut faults = game.ticks(6).ai.take_diagnostics();
        faults.retain(|line| line.severity == lurcher::Severity::Error);
        let is_right = matches!(&faults[..], [fault] if message_with_help(fault).contains(expected)
            && (fault.place(), fault.enemy) == ("scripts/enemy.lua:3".into(), Some(ENEMY.into())));
        failures.extend((!is_right).then(|| format!("{code}: {faults:?}")));
        assert_eq!(
            game.ai.inspect(2).unwrap().memory_slot("n"),
            Some(&Value::Number(600.0)),
            "{code}"
        );
        game.ai
            .load(&Scripts::new().with("enemy", &state_script("")).with("other", &bystander))
            .unwrap();
        assert!(game.tick().is_some(), "a reload revives it after {code}");
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_file_that_cannot_load_says_where_and_why() {
    let with_state = |top: &str, code: &str| {
        format!("{top}\nreturn behavior {{ states = {{ run = function(me)\n{code}\nend }} }}")
    };
    let declaring = |parts: &str| {
        format!("local e = behavior {{\n{parts} }}\nfunction e.states.a() end\nreturn e")
    };
    let cases = [
        (String::new(), 1, "returns no behavior"),
        ("while true do end".into(), 1, STEP_LIMIT),
        ("\nlocal s = ('x'):rep(1e9)".into(), 2, MEMORY_LIMIT),
        ("\nreturn behavior {}".into(), 2, "no states"),
        ("\x1bLua\x01\x02".into(), 1, "Expected"),
        (state_script("goto done"), 3, "no `goto`"),
        (state_script("local x = 1 & 2"), 3, "bit32"),
        (state_script("local x <const> = 1"), 3, "plain `local`"),
        (state_script("if 1 != 2 then end"), 3, "`~=`"),
        (with_state("local n = 0", "n += 1"), 3, "`memory`"),
        (with_state("local n = 0", "local function f() n = 1 end"), 3, "`memory`"),
        (with_state("local n = 0 local function f() n = 1 end", "f()"), 1, "`memory`"),
        (with_state("local next_word = ('a b'):gmatch('%a')", "next_word()"), 2, "iterator"),
        (with_state("count = 0", ""), 1, "global"),
        (with_state("local r = math.random()", ""), 1, "inside a state"),
        (with_state("require('../../x')", ""), 1, "outside the scripts folder"),
        (with_state("require('/etc/passwd')", ""), 1, "outside the scripts folder"),
        (with_state("require('./enemy')", ""), 1, "enemy.lua -> enemy.lua"),
        (declaring("start = 'b'"), 2, "`b` is not a state"),
        (declaring("parms = {}"), 2, "did you mean `params`?"),
        (declaring("params = { f = slider(5, 0, 1) }"), 2, "from 0 to 1"),
        (declaring("memory = { f = print }"), 2, "cannot hold a function"),
        (format!("return {}1{}", "(".repeat(50_000), ")".repeat(50_000)), 1, "recursion depth"),
        (format!("return {}{}", "{".repeat(50_000), "}".repeat(50_000)), 1, "recursion depth"),
        (format!("local a return a{}", "+a".repeat(200_000)), 1, ""),
        (format!("local a return a{}", ".b".repeat(200_000)), 1, ""),
        (format!("local a return a{}", "..a".repeat(200_000)), 1, ""),
        (format!("local a return a{}", "()".repeat(200_000)), 1, ""),
        (format!("local a if a then {} end", "elseif a then ".repeat(50_000)), 1, ""),
    ];
    let mut failures = Vec::new();
    for (source, line, expected) in cases {
        let problem = load_error(&Scripts::new().with("enemy", &source));
        let is_right = problem.line == Some(line) && message_with_help(&problem).contains(expected);
        failures.extend((!is_right).then(|| format!("{source:.80}: {problem:?}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_script_past_the_size_limit_is_refused() {
    let long = state_script(&" ".repeat(1 << 20));
    assert!(load_error(&Scripts::new().with("enemy", &long)).message.contains("limit of 1 MiB"));
}

#[test]
fn ordinary_lua_is_not_refused() {
    let mut game = TestGame::new(
        "local SPEEDS = { 1, 2, 3 }
         local total = 0
         for _, speed in SPEEDS do total += speed end
         local function counter() local n = 0 return function() n += 1 return n end end
         local e = behavior {}
         function e.states.run(me)
           local count = counter()
           count()
           local fine, why = pcall(error, 'caught', 0)
           print(total, count(), fine, why, select('#', pcall(math.max, 1, 2)), io, os)
         end
         return e",
    );
    assert_eq!(game.ticks(2).take_messages(), ["6 2 false caught 2 nil nil"; 2]);
}

#[test]
fn endless_loops_in_one_state_leave_other_states_their_whole_budget() {
    let mut game = TestGame::new(
        "local e = behavior { start = 'pick', memory = { n = 0 } }
         function e.states.pick(me) return if me.name == '#99' then 'work' else 'spin' end
         function e.states.spin() while true do end end
         function e.states.work(me, p, mem) for _ = 1, 150000 do end mem.n += 1 end
         return e",
    );
    (2..=99).for_each(|id| game.add(id, "enemy"));
    // Sixteen enemies are parked in each tick.
    assert_eq!(game.ticks(8).ai.take_diagnostics().len(), 98);
    assert_eq!(game.ai.inspect(99).unwrap().memory_slot("n"), Some(&Value::Number(7.0)));
}

#[test]
fn ordinary_errors_take_no_budget_from_other_enemies() {
    let mut game = TestGame::new(&state_script("for _ = 1, 3000 do end assert(#me.name > 2)"));
    (2..=30).for_each(|id| game.add(id, "enemy"));
    assert_eq!(game.ticks(1).ai.take_diagnostics().len(), 9);
}
