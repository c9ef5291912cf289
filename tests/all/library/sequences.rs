//! Reloading a script while an enemy is in the middle of a sequence, and errors in a sequence.

use lurcher::Scripts;

use crate::support::{TestGame, load_error, message_with_help};

/// Returns a script whose first state is a sequence of `steps`, with the code `top` at file level.
///
/// Each step is on a line of its own, from line 3. A step that is a single word prints that word
/// and the time.
fn script(top: &str, steps: &[&str]) -> String {
    let step = |step: &&str| {
        if step.chars().all(char::is_alphabetic) {
            format!("function(me) print('{step}', me.time) end,\n")
        } else {
            format!("function(me, p) {step} end,\n")
        }
    };
    let steps: String = steps.iter().map(step).collect();
    format!(
        "local DELAY = 2 {top} local e = behavior {{ start = 'go', params = {{ delay = DELAY }} }}\ne.states.go = sequence {{\n{steps}'done' }}\nfunction e.states.done() end return e"
    )
}

/// Plays the script `before`, reloads it as `after` at 0.75 s, and returns all messages, joined by
/// commas.
fn messages_across_reload(before: &str, after: &str) -> String {
    let mut game = TestGame::new(before);
    game.ticks(4).reload(after).unwrap();
    game.ticks(30).take_messages().join(", ")
}

#[test]
fn an_enemy_stays_at_its_step_when_others_come_and_go() {
    let before = script("", &["punch", "me:wait(2)", "kick"]);
    for (after, expected) in [
        (&["roar", "punch", "me:wait(2)", "kick"][..], "punch 0, kick 2"),
        (&["me:wait(2)", "kick"], "punch 0, kick 2"),
        (&["me:wait(9)", "punch", "me:wait(2)", "bite", "kick"], "punch 0, bite 2, kick 2"),
        (&["kick", "punch", "bite", "me:wait(2)", "spit"], "punch 0, spit 2"),
        (&["punch", "me:wait(3)", "kick"], "punch 0, kick 3"),
        (&["punch", "me:wait(0.5)", "kick"], "punch 0, kick 1"),
        (&["roar", "me:wait(3)", "kick"], "punch 0, kick 3"),
        (&["roar", "punch", "me:face(vec(0, 1)) me:wait(3)", "kick"], "punch 0, kick 3"),
    ] {
        assert_eq!(messages_across_reload(&before, &script("", after)), expected, "{after:?}");
    }
}

#[test]
fn steps_that_are_alike_are_told_apart_by_their_neighbors() {
    let before = script("", &["me:wait(0.5)", "punch", "me:wait(0.5)", "kick"]);
    let after =
        script("", &["me:wait(0.5)", "roar", "me:wait(0.5)", "punch", "me:wait(0.5)", "kick"]);
    assert_eq!(messages_across_reload(&before, &after), "punch 0.5, kick 1");
}

#[test]
fn a_wait_that_takes_the_old_length_of_another_is_not_mistaken_for_it() {
    let before = script("", &["me:wait(2)", "punch", "me:wait(3)", "kick"]);
    for (after, expected) in [
        (&["me:wait(1.5)", "punch", "me:wait(2)", "kick"][..], "punch 1.5, kick 3.5"),
        (&["me:wait(3)", "punch", "me:wait(2)", "kick"], "punch 3, kick 5"),
        (&["roar", "me:wait(3)", "punch", "bite", "me:wait(2)"], "punch 3, bite 3"),
    ] {
        assert_eq!(messages_across_reload(&before, &script("", after)), expected, "{after:?}");
    }
}

#[test]
fn a_wait_takes_a_new_length_from_wherever_it_is_written() {
    for (top, wait) in [
        ("local SECONDS = #", "me:wait(SECONDS)"),
        ("local TIMES = { windup = # }", "me:wait(TIMES.windup)"),
        ("local function rest(me) me:wait(#) end", "rest(me)"),
        ("local DELAY = #", "me:wait(p.delay)"),
    ] {
        let [before, after] =
            ["2", "3"].map(|seconds| script(&top.replace('#', seconds), &[wait, "kick"]));
        assert_eq!(messages_across_reload(&before, &after), "kick 3", "{top}");
    }
}

#[test]
fn a_random_wait_is_not_rolled_again_for_an_edit_elsewhere() {
    let before = script("", &["me:wait(1 + math.random() * 6)", "kick"]);
    let after = script("", &["roar", "me:wait(1 + math.random() * 6)", "kick"]);
    assert_eq!(
        messages_across_reload(&before, &after),
        TestGame::new(&before).ticks(34).take_messages().join(", ")
    );
}

#[test]
fn a_step_that_cannot_be_recognized_restarts_its_state_with_a_note() {
    let before = script("", &["punch", "me:wait(2)", "kick"]);
    let note = "the step that some enemies were at in `go` cannot be found in the new script, so they restart that state";
    assert_eq!(
        messages_across_reload(&before, &script("", &["punch", "kick"])),
        format!("punch 0, {note}, punch 1, kick 1")
    );
    let either = script("", &["punch", "me:wait(0.25)", "me:wait(0.5)", "kick"]);
    assert_eq!(
        messages_across_reload(&before, &either),
        format!("punch 0, {note}, punch 1, kick 1.75")
    );
}

#[test]
fn an_error_in_a_sequence_is_on_its_own_line() {
    for (item, cause) in [
        ("'dnoe'", "did you mean `done`?"),
        ("'done', function() end", "step 18 of the sequence `go` is \"done\""),
        ("5", "step 18 of the sequence `go` is 5"),
        ("print", "is a built-in function"),
        ("nil, 'done'", "is nil"),
        ("{ function() end }", "is a table"),
        ("rest = 5", "an entry named \"rest\""),
    ] {
        let steps = "function(me)\nme:wait(5) print('done')\nend,\n".repeat(17);
        let text = format!(
            "local e = behavior {{ start = 'go' }}\nfunction e.states.done() end\ne.states.go = sequence {{\n{steps}{item},\n}}\nreturn e"
        );
        let problem = load_error(&Scripts::new().with("enemy", &text));
        assert!(
            problem.line == Some(3 + 17 * 3 + 1) && message_with_help(&problem).contains(cause),
            "{problem}"
        );
    }
}
