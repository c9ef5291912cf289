//! The timeline's lanes, its ruler and its search, on the story of `sentries.rs`.

use super::*;
use crate::tools::workbench::story::Run;

#[test]
fn lanes_name_the_states_and_actions_and_show_who_alerted_whom() {
    let window = Window::sentries();
    for label in [
        "first: watch from tick 0",
        "first: phase1 from tick 32",
        "first: rest from tick 48",
        "near: look from tick 32",
        "near: wind_up from tick 32",
        "far: watch from tick 0",
        "first makes a noise that carries 10.0 m, and reaches near",
        "near hears a noise from first",
        "far does not hear a noise from first, which carries 10.0 m and is 30.0 m away",
    ] {
        assert!(window.has(label), "{label}");
    }

    // The ruler spans 600 ticks, and a bar lies under its own.
    let ruler = window.rect("Timeline").shrink(4.0);
    let bar = window.rect("first: rest from tick 48");
    let ticks =
        [bar.left(), bar.right()].map(|x| ((x - ruler.left()) / ruler.width() * 600.0).round());
    assert!((ticks[0] - 48.0).abs() <= 1.0 && (ticks[1] - 150.0).abs() <= 2.0, "{ticks:?}");

    let line = window.rect("Line from first to near");
    assert_eq!(
        line.top(),
        window.rect("first makes a noise that carries 10.0 m, and reaches near").center().y
    );
    assert_eq!(line.bottom(), window.rect("near hears a noise from first").center().y);
    assert!(!window.has("Line from first to far"));
}

#[test]
fn an_overview_keeps_the_one_fault_among_many_noises_and_leaves_out_a_thicket_of_lines() {
    let script = "local e = behavior { params = { sting = slider(0, 0, 99) } }
        function e.on.noise() end
        function e.states.chat(me, p)
          me:make_noise(9)
          if p.sting > 0 and me.state_time > p.sting then error('ouch') end
        end
        return e";
    let scenario = r#"(enemies: [
        (name: "a", script: "e", at: (2, 0), params: {"sting": 30.3}),
        (name: "b", script: "e", at: (4, 0)), (name: "c", script: "e", at: (6, 0)),
    ])"#;
    let mut window = Window::with_files(&[("scripts/e.lua", script), ("content/a.ron", scenario)]);
    window.ui.set_size([1800.0, 1400.0].into());
    window.click("Debug layout");
    let count = |window: &Window, text: &str| window.ui.query_all_by_label_contains(text).count();

    window.play_to(60);
    window.settle_lanes();
    assert!(count(&window, "b hears a noise") > 0 && count(&window, "Line from") > 0);
    window.play_to(590);
    window.settle_lanes();
    assert!(count(&window, "b hears a noise") > 0);
    assert_eq!(count(&window, "Line from"), 0);

    window.play_to(3600);
    assert_eq!((count(&window, "a faults: ouch"), count(&window, "b hears a noise")), (1, 0));
    let room = window.rect("Timeline").width() / 10.0;
    assert!((20..=room as usize).contains(&count(&window, "b makes a noise")));

    // The state's time passes 30.3 s in its 1,819th tick, give or take rounding.
    let fault = window.ui.get_by_label_contains("a faults: ouch").rect().center();
    window.click_at(fault);
    window.settle();
    assert!((1818..=1820).contains(&window.ticks()), "{}", window.ticks());
}

#[test]
fn hover_explains_and_a_click_goes_there_and_selects() {
    let mut window = Window::sentries();
    let heard = window.rect("near hears a noise from first").center();
    window.ui.hover_at(heard);
    window.wait_for("0.55 s: near goes from watch to look, by on.noise");
    window.click_at(heard + egui::vec2(3.0, 0.0));
    window.settle();
    assert_eq!((window.ticks(), window.selected_name()), (33, "near"));

    let bar = window.rect("first: rest from tick 48").center();
    window.ui.hover_at(bar);
    window.wait_for("first is in rest from 0.80 s to 2.50 s");
    window.click_at(bar);
    window.settle();
    assert!((97..=101).contains(&window.ticks()) && window.selected_name() == "first");
}

#[test]
fn the_timeline_zooms_about_the_pointer_and_pans() {
    let mut window = Window::sentries();
    let in_view = |window: &Window| window.state().timeline_view.moments(window.state().history());
    let ruler = window.rect("Timeline").shrink(4.0);
    window.ui.hover_at(ruler.left_center() + egui::vec2(ruler.width() / 4.0, 0.0));
    window.ui.event(egui::Event::Zoom(3.0));
    window.ui.run_steps(3);
    let zoomed = in_view(&window);
    assert!((zoomed.start - 100.0).abs() < 1.0 && (zoomed.end - 300.0).abs() < 1.0, "{zoomed:?}");

    let [from, to] =
        [0.25, 0.5].map(|share| ruler.left_center() + egui::vec2(ruler.width() * share, 0.0));
    let button = |pos, pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Middle,
        pressed,
        modifiers: Modifiers::NONE,
    };
    for event in [button(from, true), egui::Event::PointerMoved(to), button(to, false)] {
        window.ui.event(event);
        window.ui.run_steps(2);
    }
    assert!(
        (in_view(&window).start - 50.0).abs() < 1.0 && window.ticks() == 150,
        "{:?}",
        in_view(&window)
    );

    window.click("Show the whole history");
    assert_eq!(in_view(&window), 0.0..600.0);
}

#[test]
fn after_an_edit_in_the_past_the_old_lane_lies_under_the_new() {
    let mut window = Window::sentries();
    window.change_delay_in_the_past(1.01);
    let new = window.rect("near: look from tick 62");
    let old = window.rect("near in the old run: look from tick 32");
    assert!(old.left() < new.left() && (0.0..40.0).contains(&(old.top() - new.top())));
    assert!(
        window.has("Line from first in the old run to near in the old run")
            && !window.has("near: look from tick 32")
    );

    // A lane that is added now gets its old run too.
    window.click("Remove the lane of near");
    window.command("select near");
    window.wait_for("near in the old run: look from tick 32");
    window.click("Clear ghosts");
    assert!(!window.has("Old run of near") && window.has("near: look from tick 62"));
}

/// Returns the first tick of each bar of `first` in a run, with the bar's name. It checks that the bars leave no gap.
fn bars_of_first(window: &Window, run: Run) -> Vec<(u64, String)> {
    let track = window.state().tracker.track(BodyId::from_name("first"), run).unwrap();
    let history = window.state().history();
    let ticks = if run == Run::Old { history.ghost().ticks() } else { history.ticks() };
    assert_eq!(track.holes_in(ticks.clone()), []);
    track
        .bars_in(ticks, |piece| &piece.states)
        .map(|(ticks, bar)| (ticks.start, bar.name.to_string()))
        .collect()
}

#[test]
fn the_lanes_come_to_rest_and_are_true_after_several_edits_and_taking_over() {
    let story = |start: u64, shout: u64| {
        [(start, "watch"), (shout + 1, "phase1"), (shout + 17, "rest")]
            .map(|(tick, name)| (tick, name.to_owned()))
    };
    let mut window = Window::sentries();
    for (tick, delay) in [(20.0, 1.01), (10.0, 1.51)] {
        window.scrub(tick);
        window.set(Role::Slider, "delay", delay);
        window.settle_lanes();
    }
    // Tracks that are made anew agree with those that have been kept up.
    for _ in 0..2 {
        assert_eq!(bars_of_first(&window, Run::Current), story(0, 91));
        assert_eq!(bars_of_first(&window, Run::Old), story(10, 31));
        window.ui.state_mut().state.tracker = Default::default();
        window.ui.run_steps(2);
        window.settle_lanes();
    }

    // The ghost gains the ticks past its end from the run that follows, and keeps its own.
    window.click("Take over");
    window.play_to(300);
    window.scrub(80.0);
    window.set(Role::Slider, "delay", 4.01);
    window.settle_lanes();
    assert_eq!(bars_of_first(&window, Run::Current), story(0, 241));
    assert_eq!(bars_of_first(&window, Run::Old), story(10, 31));
    assert_eq!(window.state().history().ghost().ticks(), 10..300);
}

#[test]
fn a_history_that_drops_its_oldest_ticks_takes_them_off_the_lanes_and_the_search() {
    let mut window = Window::sentries();
    window.ui.state_mut().state.playback.timeline.history.max_bytes = 1;
    window.play_to(250);
    window.settle_lanes();
    assert_eq!(bars_of_first(&window, Run::Current), [(120, "rest".to_owned())]);
    assert!(
        window
            .state()
            .index
            .counts()
            .all(|(sought, _)| sought.to_string() != "anyone enters phase1")
    );
}

#[test]
fn the_search_finds_when_anyone_enters_a_state_is_hit_or_faults() {
    // The last of 300 enemies has no lane, and is far past those whose poses the history keeps.
    let script = "local mine = behavior { start = 'wait', params = { fuse = slider(99, 0, 99) } }
        function mine.on.hit() error('ouch') end
        function mine.states.wait(me, p) if me.state_time > p.fuse then return 'lit' end end
        function mine.states.lit(me) if me.state_time > 0.11 then return 'wait' end end
        return mine";
    let scenario = r#"(enemies: [(script: "mine", count: 300), (name: "last", script: "mine", params: {"fuse": 0.51})])"#;
    let mut window =
        Window::with_files(&[("scripts/mine.lua", script), ("content/a.ron", scenario)]);
    window.play_to(100);
    let victim = BodyId::from_name("mine.200");
    let context = window.ui.ctx.clone();
    window
        .ui
        .state_mut()
        .apply(&context, super::super::AppCommand::SendEvent(lurcher::Event::new(victim, "hit")));
    window.play_to(120);
    window.scrub(5.0);

    let mut find = |labels: &[&str]| {
        labels.iter().for_each(|label| window.click(label));
        window.settle();
        (window.ticks() - 1, window.selected_name().to_owned())
    };
    // It waits for 32 ticks, and is lit for 8.
    assert_eq!(find(&["Find", "The next time that anyone enters lit"]), (32, "last".to_owned()));
    assert_eq!(find(&["Next result, F3"]).0, 72);
    assert_eq!(find(&["Previous result, Shift+F3"]).0, 32);
    assert_eq!(
        find(&["Find: anyone enters lit", "The next time that anyone is hit"]),
        (100, "mine.200".to_owned())
    );
    assert_eq!(
        find(&["Find: anyone is hit", "The next time that anyone faults"]),
        (100, "mine.200".to_owned())
    );
    window.wait_for("mine.200: parked from tick 100");
}

#[test]
fn an_edit_in_the_past_can_be_applied_from_the_start() {
    let mut window = Window::sentries();
    window.scrub(100.0);
    window.set(Role::Slider, "delay", 1.01);
    window.settle_lanes();
    assert!(window.has("near: look from tick 32"));
    window.click("Apply the edit from the start");
    window.settle_lanes();
    assert!(
        window.has("near: look from tick 62")
            && window.has("near in the old run: look from tick 32")
    );
    assert!(window.ticks() == 100 && !window.has("Apply the edit from the start"));
}

#[test]
fn a_state_that_is_left_and_entered_again_within_a_tick_gets_another_bar() {
    let script = "local e = behavior { start = 'stare' }
        function e.always(me) if me.state == 'patrol' then return 'stare' end end
        function e.states.stare(me) if me.state_time > 0.51 then return 'patrol' end end
        function e.states.patrol() end
        return e";
    let mut window = Window::with_files(&[
        ("scripts/e.lua", script),
        ("content/a.ron", r#"(enemies: [(script: "e")])"#),
    ]);
    window.play_to(80);
    assert!([0, 32, 64].iter().all(|tick| window.has(&format!("e: stare from tick {tick}"))));
}

#[test]
fn an_enemy_that_has_left_the_scenario_loses_its_lane_at_a_restart() {
    let mut window = Window::new();
    let scenario = window.file("content/hunt.ron").replace(r#"name: "velocity""#, r#"name: "rex""#);
    fs::write(window.folder.path().join("content/hunt.ron"), scenario).unwrap();
    window
        .wait_until(|window| window.state().runtime().inspect(BodyId::from_name("rex")).is_some());
    assert!(window.has("Lane of velocity"));
    window.click("Restart");
    assert!(!window.has("Lane of velocity") && window.has("Lane of intent"));
}
