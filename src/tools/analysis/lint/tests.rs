//! Tests of the lint on small pieces of Lua, and of changing a param's default.

use super::*;

/// Lints `code` as line 3 of a script, in a branch of a state that never runs. Each problem starts with its line.
fn problems(code: &str) -> Vec<String> {
    let text = format!(
        "local e = behavior {{ start = 'run', params = {{ force = 1 }}, memory = {{ count = 0 }} }}
         function e.states.run(me, p, mem) if me.time > 99 then\n{code}\nend end return e"
    );
    let found = lint_script(&Arc::new(Scripts::built_in().with("a", &text)), "a.lua").problems;
    found
        .iter()
        .map(|problem| {
            format!(
                "{}: {} {}",
                problem.line.unwrap(),
                problem.message,
                problem.help.as_deref().unwrap_or_default()
            )
        })
        .collect()
}

#[test]
fn a_mistake_in_a_branch_not_taken_is_found_on_its_line() {
    for (code, wanted) in [
        ("print(maht.pi)", "did you mean `math`?"),
        ("total = 1", "`total` is not defined"),
        ("do local a = 1 end print(a)", "`a` is not defined"),
        ("print(os.time())", "`os` is not available"),
        ("print(`{p.forse}`)", "did you mean `force`?"),
        ("mem.cuont += 1", "did you mean `count`?"),
        ("return if mem.count > 1 then 'run' else 'rnu'", "did you mean `run`?"),
        ("end end e.states = { run = function() return 'rnu' end } do do", "did you mean `run`?"),
        ("me:psuh(vec(1, 0))", "did you mean `push`?"),
        ("me.push(vec(1, 0))", "called with a dot"),
        ("local player = me:nearest('player') print(player.helth)", "did you mean `health`?"),
        ("me:act('slsh')", "did you mean `slash`?"),
        ("end end function e.states.lost() do return 'lost'", "nothing enters the state `lost`"),
        ("end end function e.states.run() do", "defined twice"),
        (
            "end end e.states.run = nil e.states.run = sequence { function(a, b) print(b.x) end } do do",
            "`x` is not a parameter",
        ),
    ] {
        let found = problems(code);
        assert!(
            found.iter().any(|problem| problem.starts_with("3: ") && problem.contains(wanted)),
            "{code}: {found:?}"
        );
    }
}

#[test]
fn sound_code_has_no_problems() {
    for code in [
        "for i = 1, 2 do for _, p in {} do print(i, p.x) end end",
        "local anim = { states = { run = 'run.png', angry = 1 } }",
        "local look = { on = {} } function look.on.hit(a, b) return a.x + b.y end",
        "end end local old = e.states.run function e.states.run(...) do return old(...)",
        "end end if e then function e.states.run() end else function e.states.run() do end",
        "local s = me me.push(s, vec(1, 0)) me.push(me :: any, vec(1, 0))",
        "local n = 'phase' .. mem.count return n end end function e.states.phase1() do",
        "return string.format('phase%d', 1) end end function e.states.phase1() do",
        "return tostring 'rest' end end function e.states.rest() do",
        "repeat local done = true until done",
        "me:push_toward(table.unpack({ me, 1 })) me:jump() me:jump(nil) me:send('a', {}, 'enemy')",
        "me:push(-me.facing * p.force) me:face(me:direction_to(vec(1, -p.force))) me:act('slash', #mem)",
        "local function vec(x) return x end me:move(vec(me.facing)) me:watch('nothing')",
        "return 'nap' end end local function rest(me) me:wait(1) end e.states.nap = sequence { rest, function(me) me:wait() end } do do",
        "local aim = 1 for _ = 1, 2 do if aim ~= 1 then me:push(aim) end aim = me.facing end",
        "local aim = 2 aim *= me.facing me:push(aim)",
        "local aim = 1 do local aim, old = me.facing, aim me:push(aim:rotate(old)) end me:run(aim)",
        "end end local function rest(me, may) if may then me:wait(1) end end function e.always(me) do rest(me, false)",
        "end end local function rest(me, may) if not may then return end me:wait(1) end function e.always(me) do rest(me, false)",
        "local function rest(it) it:wait(1) end rest = print rest(me)",
        "local function rest(it) it:wait(1) end rest { wait = print }",
        "local function again() return again(), 'no state' end",
        "local t = {} function t:get() return self end",
        "me.push(me, vec(1, 0)) local mem = {} mem.x = 1",
        "local it = me:nearest('a') it = vec(0, 0) print(it.x)",
        "type Mood = 'calm' | 'cross' local mood: Mood = 'calm'",
        "return me:choose { rest = 1 } end end function e.states.rest() do",
        "return 'phase' .. mem.count end end function e.states.phase1() do",
        &format!("print({}1{})", "(".repeat(900), ")".repeat(900)),
    ] {
        assert_eq!(problems(code), [""; 0], "{code}");
    }
}

#[test]
fn only_the_text_of_a_default_changes() {
    let text = "-- é force = 1\nreturn behavior { params = {\n  force = slider( -14 , -20, 200), -- note\n  mode = 'a' } }";
    assert_eq!(with_default(text, "force", &2.5.into()).unwrap(), text.replace("-14", "2.5"));
    assert_eq!(with_default(text, "mode", &"b\"".into()).unwrap(), text.replace("'a'", r#""b\"""#));
    let computed = "return behavior { params = { cone = math.rad(30) } }";
    assert_eq!(
        with_default(computed, "cone", &0.7.into()).unwrap(),
        computed.replace("math.rad(30)", "0.7")
    );
    assert_eq!(with_default(text, "other", &1.into()), None);
}
