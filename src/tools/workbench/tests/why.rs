//! Why, "why not", and the jump from memory, mostly on the story of `sentries.rs`.

use super::*;

impl Window {
    fn ask_why_not(&mut self, state: &str) {
        self.click("Why not?");
        self.click(&format!("Why not {state}?"));
        self.wait_until(|window| window.state().selection.script.facts.is_some());
        self.ui.run_steps(2);
    }

    fn assert_has_all(&self, labels: &[&str]) {
        for label in labels {
            assert!(self.has(label), "{label}");
        }
    }
}

#[test]
fn each_line_has_its_params_memory_and_locals_and_what_it_compared() {
    let mut window = Window::sentries();
    window.scrub(32.0);
    window.assert_has_all(&[
        "first in tick 31: watch, then phase1",
        r#""watch" == "phase1" is false"#,
        "waited = 0.517; p.delay = 0.51",
        "0.517 > 0.51 is true",
        "mem.alarms = 0, then 1",
        r#"mem.log = {}, then {"shouted"}"#,
        "It makes a noise that carries 10.0 m, and reaches near.",
    ]);
    // A constant at the top of the file is a local too.
    window.scrub(40.0);
    window.assert_has_all(&["LINGER = 0.26", "0.117 > 0.26 is false"]);

    window.click("watch chose phase1 at 0.53 s");
    window.settle();
    assert_eq!(window.ticks(), 32);
}

#[test]
fn why_not_shows_the_condition_that_stood_in_the_way() {
    let mut window = Window::sentries();
    window.scrub(13.0);
    window.ask_why_not("phase1");
    window.assert_has_all(&[
        "Line 23",
        ", in sentry.states.watch, chooses it, but this stood in the way:",
    ]);
    // Once in the answer, and once among the lines that ran.
    assert_eq!(window.ui.query_all_by_label("0.2 > 0.51 is false").count(), 2);
}

#[test]
fn why_not_tells_of_the_noise_that_a_handler_never_got() {
    let mut window = Window::sentries();
    window.click("Lane of far");
    window.ask_why_not("look");
    window.assert_has_all(&[
        ", in sentry.on.noise, chooses it, but it handled no noise in this tick.",
    ]);
    window.click(
        "At 0.55 s it does not hear a noise from first, which carries 10.0 m and is 30.0 m away.",
    );
    window.settle();
    assert_eq!(window.ticks(), 33);
}

#[test]
fn why_not_finds_an_early_return_a_helper_and_another_state() {
    let script = "local e = behavior { start = 'a', params = { tired = slider(1, 0, 9) } }
        local function is_brave(p)
          return p.tired >= 5
        end
        function e.states.a(me, p)
          if is_brave(p) then
            return 'b'
          end
          if p.tired < 3 then
            return
          end
          return 'c'
        end
        function e.states.b() return 'd' end
        function e.states.c() end
        function e.states.d() end
        return e";
    let mut window = Window::with_files(&[
        ("scripts/e.lua", script),
        ("content/a.ron", r#"(enemies: [(script: "e")])"#),
    ]);
    window.click("Debug layout");
    window.play_to(20);
    window.ask_why_not("c");
    window.assert_has_all(&[", in e.states.a, chooses it, but its function returned before that:"]);
    assert_eq!(window.ui.query_all_by_label("1 < 3 is true").count(), 2);

    window.ask_why_not("d");
    window.assert_has_all(&[", in e.states.b, chooses it, but it is not in b."]);
    window.click("Ask why not b");
    assert_eq!(window.ui.query_all_by_label("1 >= 5 is false").count(), 2);
}

#[test]
fn look_for_says_what_hides_the_player() {
    // The guard stands at the origin and faces right. It sees 11 m, and 50° each way.
    for (player, reason) in [
        ("(12, 0)", "since player is 12.0 m away, and the range is 11 m"),
        ("(0, 5)", "since player is 90° to the side, and the cone covers 50° each way"),
        ("(8, 0)", "since player is behind a wall"),
        ("(2, 0)", "since player has been in view for 0.15 s, of the 0.4 s that it takes"),
    ] {
        let script = "local e = behavior { start = 'a' }
            function e.states.a(me) me:look_for('player', 11, 100, 0.4) end
            return e";
        let scenario = format!(
            r#"(level: "levels/a.ron", player: (at: {player}), enemies: [(script: "e", at: (0, 0), facing: (1, 0))])"#
        );
        let level = "(walls: [(min: (4, -1), max: (5, 1))])";
        let mut window = Window::with_files(&[
            ("scripts/e.lua", script),
            ("content/a.ron", &scenario),
            ("content/levels/a.ron", level),
        ]);
        window.play_to(10);
        window.show(Pane::Why);
        window.assert_has_all(&[reason]);
    }
}

#[test]
fn a_value_in_memory_leads_to_the_tick_and_the_line_that_last_set_it() {
    // A table is changed by line 21, and only read by line 22.
    for (slot, line) in [("alarms", 20), ("log", 21)] {
        let mut window = Window::sentries();
        window.click(&format!("Go to the tick and the line that last set {slot}"));
        window.settle();
        let selection = &window.state().selection;
        let traced = &selection.explanation().unwrap().lines[selection.traced_line().unwrap()];
        assert_eq!((window.ticks(), traced.line), (32, line));

        window.click("Back");
        window.settle();
        assert!(!window.has(&format!("Go to the tick and the line that last set {slot}")));
    }
}
