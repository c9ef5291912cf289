//! A call that has no effect gets one note, which names its line.

use lurcher::{Body, Footing, HandLink, Level, Node, Severity, View, Wall};

use crate::support::{TestGame, message_with_help, state_script};

/// Makes a top-down game whose enemy runs `code`, which is on line 3.
fn top_down_game(code: &str) -> TestGame {
    TestGame::from_parts(
        "params = { force = 1 }",
        &format!("function e.states.run(me)\n{code}\nend"),
    )
}

/// Makes a platformer whose enemy runs `code`, with its feet `height` meters above the floor.
fn platformer_game(code: &str, footing: Footing, height: f32) -> TestGame {
    let mut game = top_down_game(code);
    let mut level = Level::new(View::Platformer);
    level.walls.push(Wall::new((-50.0, -1.0), (50.0, 0.0)));
    game.ai.set_level(level).unwrap();
    game.frame.bodies[1] = Body::new(1, (0.0, height)).standing((0.8, 0.9), footing);
    game
}

impl TestGame {
    /// Runs five seconds, and returns each note as `line: message help`. Like a game, it takes the
    /// diagnostics after every tick. Any diagnostic that is not a note fails the test.
    fn notes(&mut self) -> Vec<String> {
        let diagnostics: Vec<_> =
            (0..20).flat_map(|_| self.ticks(1).ai.take_diagnostics()).collect();
        assert!(diagnostics.iter().all(|line| line.severity == Severity::Note), "{diagnostics:?}");
        diagnostics
            .iter()
            .map(|note| format!("{}: {}", note.line.unwrap_or(0), message_with_help(note)))
            .collect()
    }

    /// Asserts that five seconds give exactly one note, which begins with `start`.
    #[track_caller]
    fn assert_one_note(&mut self, start: &str) {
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
        let mut game = top_down_game(code);
        (2..9).for_each(|id| game.add(id, "enemy"));
        game.assert_one_note(note);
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
        assert_eq!(top_down_game(code).notes(), [""; 0], "{code}");
    }
    assert_eq!(
        platformer_game("me:move(vec(3, 0)) me:jump() me:follow(vec(9, 0))", Footing::Ground, 0.08)
            .notes(),
        [""; 0]
    );
    assert_eq!(platformer_game("me:run(1)", Footing::Air, 5.0).notes(), [""; 0]);
}

#[test]
fn a_note_comes_again_for_a_script_that_has_been_saved() {
    let mut game = top_down_game("me:run(5)");
    game.assert_one_note("3: `run`");
    game.reload(&state_script("me:run(6)")).unwrap();
    game.assert_one_note("3: `run`");
}

#[test]
fn a_walker_is_told_what_it_cannot_do_and_a_game_what_it_has_wrong() {
    platformer_game("me:move(vec(1, 2))", Footing::Ground, 0.0)
        .assert_one_note("3: the y of `move` does nothing");
    platformer_game("me:steer(vec(0, 2))", Footing::Ground, 0.0)
        .assert_one_note("3: the y of `steer` does nothing");
    let follows = "me:follow(vec(9, 0))\nme:jump()";
    platformer_game(follows, Footing::Air, 0.0)
        .assert_one_note("3: #1 rests on a floor, and the game says that its `footing` is `Air`");
    platformer_game(follows, Footing::Ground, 0.45)
        .assert_one_note("3: the `footing` of #1 is `Ground`, but its feet are 0.45 m above");
    platformer_game(follows, Footing::Ground, -0.2)
        .assert_one_note("3: the `footing` of #1 is `Ground`, but its feet are 0.20 m below");
    platformer_game(follows, Footing::Ground, 9.0)
        .assert_one_note("3: the `footing` of #1 is `Ground`, but the level has no floor");
}

#[test]
fn a_search_that_gives_up_says_so() {
    let mut game = top_down_game("me:follow(vec(20, 0))");
    let mut level = Level::default();
    level.walls.extend([
        Wall::new((5.0, -3.0), (6.0, 3.0)),
        Wall::new((9000.0, 9000.0), (9001.0, 9001.0)),
    ]);
    game.ai.set_level(level).unwrap();
    game.assert_one_note("3: the search for a route gave up: the level is past the limit");
}

/// Returns a platformer with a hand-made link across a gap, which goes from x = 2 to `far_edge`.
fn two_ledges(far_edge: f32) -> Level {
    let mut level = Level::new(View::Platformer);
    level.walls =
        vec![Wall::new((-9.0, -1.0), (2.0, 0.0)), Wall::new((far_edge, -1.0), (60.0, 0.0))];
    level.nodes = vec![Node::new("a", (1.5, 0.0)), Node::new("b", (far_edge + 0.5, 0.0))];
    level.links.push(HandLink::new("a", "b"));
    level
}

#[test]
fn a_link_that_cannot_be_flown_is_told_of_once() {
    let mut game = platformer_game("me:follow(me:node('b'))", Footing::Ground, 0.0);
    game.ai.set_level(two_ledges(40.0)).unwrap();
    let messages = game.take_messages();
    assert!(
        messages.len() == 1 && messages[0].starts_with("the link from `a` to `b` cannot be flown"),
        "{messages:?}"
    );
    assert_eq!(game.notes(), [""; 0]);

    game.ai.set_level(two_ledges(5.0)).unwrap();
    assert_eq!(game.notes(), [""; 0]);
    game.frame.bodies[1].speed = 1.0;
    game.assert_one_note("0: the link from `a` to `b` cannot be flown");
}
