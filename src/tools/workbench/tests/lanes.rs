//! The timeline's lanes, its ruler and its search, on the story of `sentries.rs`.

use super::*;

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
