//! What has no effect is told of once, with its line.

use lurcher::{Body, Footing, Level, Severity, Wall};

use crate::{host::Host, program::Folder};

/// `code` is on line 3.
fn running(code: &str) -> Host {
    Host::of("params = { force = 1 }", &format!("function e.states.run(me)\n{code}\nend"))
}

/// In a platformer, where the enemy is at this height over the floor.
fn walking(code: &str, footing: Footing, height: f32) -> Host {
    let mut host = running(code);
    host.ai
        .set_level(
            Level::parse("(view: Platformer, walls: [(min: (-50, -1), max: (50, 0))])").unwrap(),
        )
        .unwrap();
    host.frame.bodies[1] = Body::new(1, (0.0, height)).standing((0.8, 0.9), footing);
    host
}

impl Host {
    /// Over five seconds, taken in each tick as a game does.
    fn notes(&mut self) -> Vec<String> {
        let said: Vec<_> = (0..20).flat_map(|_| self.ticks(1).ai.take_diagnostics()).collect();
        assert!(said.iter().all(|line| line.severity == Severity::Note), "{said:?}");
        said.iter()
            .map(|note| format!("{}: {}", note.line.unwrap_or(0), crate::host::words(note)))
            .collect()
    }

    #[track_caller]
    fn expect_one_note(&mut self, start: &str) {
        let notes = self.notes();
        assert!(notes.len() == 1 && notes[0].starts_with(start), "{notes:?}");
    }
}

#[test]
fn a_request_that_does_nothing_gets_one_note_however_many_ask() {
    for (code, note) in [
        (
            "me:send('go', 1, 'enemys')",
            "3: `send` reaches no one: nothing has the tag or the group `enemys` did you mean `enemy`?",
        ),
        (
            "me:send('go')",
            "3: `send` reaches no one: no other enemy of the group `enemy` handles `message`",
        ),
        (
            "me:send('go', 1, me:nearest('player'))",
            "3: `send` reaches no one: player runs no script",
        ),
        ("me:set_param('huntr', 'force', 5)", "3: `set_param` reaches no one: nothing has the tag"),
        (
            "me:set_param('enemy', 'lead', 1)",
            "3: `set_param` reaches no one: no other enemy with the tag or the group `enemy` has the param `lead`",
        ),
        (
            "me:set_param(me:nearest('player'), 'force', 5)",
            "3: `set_param` reaches no one: player runs",
        ),
        ("me:run(5)", "3: `run` does nothing in a level that is seen from above"),
        ("me:jump()", "3: `jump` does nothing"),
        ("me:climb(1)", "3: `climb` does nothing"),
        ("me:act('slash', 1) me:act('slash', 2)", "3: `slash` is already under way"),
    ] {
        let mut host = running(code);
        (2..9).for_each(|id| host.add(id, "enemy"));
        host.expect_one_note(note);
    }
}

#[test]
fn what_has_an_effect_gets_no_note() {
    for code in [
        "me:act('slash', 1) me:act('slash', 1)",
        "me:act('slash', me.time)",
        "me:move(vec(1, 1)) me:set_param('enemy', 'force', 2)",
        "me:send('go', 1, me) end function e.on.message()",
    ] {
        assert_eq!(running(code).notes(), [""; 0], "{code}");
    }
    assert_eq!(
        walking("me:move(vec(3, 0)) me:jump() me:follow(vec(9, 0))", Footing::Ground, 0.02).notes(),
        [""; 0]
    );
    assert_eq!(walking("me:run(1)", Footing::Air, 5.0).notes(), [""; 0]);
}

#[test]
fn a_note_comes_again_for_a_script_that_has_been_saved() {
    let mut host = running("me:run(5)");
    host.expect_one_note("3: `run`");
    host.reload(&crate::host::state("me:run(6)")).unwrap();
    host.expect_one_note("3: `run`");
}

#[test]
fn a_walker_is_told_what_it_cannot_do_and_a_game_what_it_has_wrong() {
    walking("me:move(vec(1, 2))", Footing::Ground, 0.0)
        .expect_one_note("3: the y of `move` does nothing");
    walking("me:steer(vec(0, 2))", Footing::Ground, 0.0)
        .expect_one_note("3: the y of `steer` does nothing");
    let follows = "me:follow(vec(9, 0))\nme:jump()";
    walking(follows, Footing::Air, 0.0)
        .expect_one_note("3: #1 rests on a floor, and the game says that its `footing` is `Air`");
    walking(follows, Footing::Ground, 0.45)
        .expect_one_note("3: the `footing` of #1 is `Ground`, but its feet are 0.45 m above");
    walking(follows, Footing::Ground, -0.08)
        .expect_one_note("3: the `footing` of #1 is `Ground`, but its feet are 0.08 m below");
    walking(follows, Footing::Ground, 9.0)
        .expect_one_note("3: the `footing` of #1 is `Ground`, but the level has no floor");
}

#[test]
fn a_search_that_gives_up_says_so() {
    let mut host = running("me:follow(vec(20, 0))");
    let mut level = Level::default();
    level.walls.extend([
        Wall::new((5.0, -3.0), (6.0, 3.0)),
        Wall::new((9000.0, 9000.0), (9001.0, 9001.0)),
    ]);
    host.ai.set_level(level).unwrap();
    host.expect_one_note("3: the search for a route gave up: the level is past the limit");
}

const TWO_LEDGES: &str =
    "(view: Platformer, walls: [(min: (-9, -1), max: (2, 0)), (min: (#, -1), max: (60, 0))],
    nodes: [(name: \"a\", at: (1.5, 0)), (name: \"b\", at: (#.5, 0))],
    links: [(from: \"a\", to: \"b\")])";

#[test]
fn a_link_that_cannot_be_flown_is_told_of_once() {
    let mut host = walking("me:follow(me:node('b'))", Footing::Ground, 0.0);
    host.ai.set_level(Level::parse(&TWO_LEDGES.replace('#', "40")).unwrap()).unwrap();
    let said = host.said();
    assert!(
        said.len() == 1 && said[0].starts_with("the link from `a` to `b` cannot be flown"),
        "{said:?}"
    );
    assert_eq!(host.notes(), [""; 0]);

    host.ai.set_level(Level::parse(&TWO_LEDGES.replace('#', "5")).unwrap()).unwrap();
    assert_eq!(host.notes(), [""; 0]);
    host.frame.bodies[1].speed = 1.0;
    host.expect_one_note("0: the link from `a` to `b` cannot be flown");

    let folder = Folder::new(&[
        ("levels/l.ron", &TWO_LEDGES.replace('#', "40")),
        ("s.ron", "(level: \"levels/l.ron\", enemies: [(script: \"stalker\")])"),
    ]);
    let ran = folder.run("run s.ron --seconds 1");
    assert_eq!(
        (ran.err.matches("cannot be flown").count(), ran.err.contains("l.ron:3")),
        (1, true)
    );
}

#[test]
fn check_finds_wrong_arguments_and_waits_out_of_place() {
    for (code, cause) in [
        ("me:push(1, 0)", "`push` takes 1 argument, not 2"),
        ("me:push(5)", "`push` needs a vector for `force`, not a number"),
        ("me:push_toward(me:nearest('player'))", "a number for `force`, which is missing"),
        (
            "me:push_toward(p.force, me.position * 2)",
            "a vector or a body or a node for `point`, not a number",
        ),
        ("me:move(vec(1))", "`vec` needs a number for `y`"),
        ("me:nearest(me)", "a string for `tag`, not a body"),
        ("me:act('slash')", "`slash` needs a number for argument 1"),
        ("me:act('slash', 'hard')", "not a string"),
        ("local far = me:distance_to(vec(1, 2)) me:push(far)", "for `force`, not a number"),
        ("local a, b = 1, me.facing * 2 me:run(a) me:run(b)", "for `speed`, not a vector"),
        ("me:push(me.velocity:length())", "for `force`, not a number"),
        ("me:push(me.facing:rotate())", "`rotate` needs a number for `radians`"),
        ("print((me.position - vec(1, 2)):dot(3))", "`dot` needs a vector for `other`"),
        ("print(me:direction_to().x)", "for `point`, which is missing"),
        ("me:wait(1)", "`wait` works only in a step"),
        ("local function rest(it) it:wait(1) end rest(me)", "and `rest` calls it"),
        (
            "end end local function rest(me) me:wait(1) end local nap = function(me) rest(me) end function e.always(me) do nap(me)",
            "and `nap` calls it",
        ),
        (
            "end end local function rest(me) me:wait(1) end e.always = rest do do",
            "`wait` works only in a step of a `sequence`, and `rest` calls it",
        ),
        ("end end function e.always(me) do me:wait_for('hit')", "`wait_for` works only in a step"),
        (
            "end end e.states.run = sequence { function(me) me:sleep() end } do do",
            "`sleep` does not work in a step",
        ),
    ] {
        let text = format!(
            "local e = behavior {{ params = {{ force = 1 }} }}\nfunction e.states.run(me, p) if me.time > 99 then\n{code}\nend end return e"
        );
        Folder::new(&[("scripts/e.lua", &text)]).run("check").expect(1, &["e.lua:3", cause]);
    }
}
