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
        r#""watch" differs from "phase1""#,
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
fn why_not_does_not_blame_a_line_that_chose_the_state() {
    let script = "local e = behavior { start = 'a' }
        function e.on.noise() return 'b' end
        function e.always(me) if me.state == 'b' then return 'c' end end
        function e.states.a() end
        function e.states.b() end
        function e.states.c() end
        return e";
    let shouter = "local e = behavior {} function e.states.a(me) if me.state_time == 0 then me:make_noise(9) end end return e";
    let scenario = r#"(enemies: [(script: "e", at: (0, 0)), (script: "shouter", at: (3, 0))])"#;
    let mut window = Window::with_files(&[
        ("scripts/e.lua", script),
        ("scripts/shouter.lua", shouter),
        ("content/a.ron", scenario),
    ]);
    window.click("Debug layout");
    window.play_to(30);
    window.scrub(2.0);
    window.ask_why_not("b");
    window.assert_has_all(&["It was in b, but in this tick it goes from b to c, by always."]);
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

#[test]
fn from_why_not_a_slot_leads_to_the_helper_that_feeds_it_and_to_its_plot() {
    let script = "local e = behavior { start = 'stare', memory = { doubt = 0 } }
        local function clarity(distance)
          return math.clamp(1 - distance / 1.6, 0.05, 1)
        end
        function e.states.stare(me, p, mem)
          mem.doubt += clarity(8) / 10
          if mem.doubt >= 1 then return 'alarm' end
        end
        function e.states.alarm() end
        return e";
    let mut window = Window::with_files(&[
        ("scripts/e.lua", script),
        ("content/a.ron", r#"(enemies: [(script: "e")])"#),
    ]);
    window.click("Debug layout");
    window.play_to(60);
    window.ask_why_not("alarm");
    window.assert_has_all(&["0.3 >= 1 is false", "returns 0.05"]);
    assert!(
        window.rect("return math.clamp(1 - distance / 1.6, 0.05, 1)").left()
            > window
                .ui
                .query_all_by_label("mem.doubt += clarity(8) / 10")
                .next()
                .unwrap()
                .rect()
                .left()
    );

    window.click("Plot mem.doubt");
    window.assert_has_all(&["e: mem.doubt = 0.30"]);
    window.click("mem.doubt was last set at 1.00 s");
    let selection = &window.state().selection;
    assert_eq!(selection.explanation().unwrap().lines[selection.traced_line().unwrap()].line, 6);
}

#[test]
fn why_not_shows_the_line_that_works_a_name_out_if_no_line_has_it() {
    let mut window = Window::new();
    window.command("play duelist");
    window.click("Debug layout");
    window.play_to(20);
    window.ask_why_not("dive");
    window.ui.get_by_label_contains(", in duelist.states.stalk, works out a state, but ");
}

#[test]
fn a_script_that_did_not_run_says_why_and_leads_to_the_tick_in_which_it_did() {
    let script = "local e = behavior {} function e.states.nap(me) me:sleep(9) end return e";
    let mut window = Window::with_files(&[
        ("scripts/e.lua", script),
        ("content/a.ron", r#"(enemies: [(script: "e", at: (9, 0))])"#),
    ]);
    window.click("Debug layout");
    window.play_to(200);
    window.assert_has_all(&["Its script did not run in this tick, since it is asleep."]);
    window.click("It last ran in tick 0");
    window.settle();
    window.assert_has_all(&["e:sleep(9)"]);
}
