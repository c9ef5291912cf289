//! Scrubbing, loops, breakpoints and recordings.

use super::*;
use crate::tools::world::LineBreakpoint;

impl Window {
    /// Clicks the timeline at a tick. The bar spans 600 ticks while the history is shorter.
    pub(super) fn scrub(&mut self, tick: f32) {
        let bar = self.ui.get_by_label("Timeline").rect().shrink(4.0);
        let at = bar.left_center() + egui::vec2(bar.width() * tick / 600.0, 0.0);
        self.click_at(at);
        self.settle();
    }

    /// Waits until the timeline has finished seeking and replaying.
    pub(super) fn settle(&mut self) {
        self.wait_until(|window| window.state().playback.timeline.progress().is_none());
        self.ui.run_steps(2);
    }

    pub(super) fn ticks(&self) -> u64 {
        self.state().world().ticks()
    }
}

#[test]
fn scrubbing_shows_the_past_and_an_edit_there_plays_again_beside_a_ghost() {
    let mut window = Window::new();
    window.ui.run_steps(40);
    let then = window.ticks();
    let hash = window.session().sandbox.hash();
    window.ui.run_steps(40);
    window.scrub(then as f32 + 1.0);
    window.click("Back");
    assert_eq!((window.ticks(), window.session().sandbox.hash()), (then, hash));
    window.edit("p.force)", "3)");
    window.click("Save");
    window.settle();
    window.ui.get_by_label_contains(&format!("First differs from the old run at tick {then},"));
    let history = &window.state().playback.timeline.history;
    let old = &history.ghost().summary(then + 30).unwrap().poses;
    let new = &history.entry(then + 30).unwrap().summary.poses;
    assert!(old[0] == new[0] && old[1].position.length() < new[1].position.length() - 0.5);
    window.click("Take over");
    assert!(
        window.state().playback.timeline.history.ticks().end < then + 5 && window.ticks() > then
    );
}

#[test]
fn a_loop_repeats_and_slow_motion_is_slow() {
    let mut window = Window::new();
    window.ui.run_steps(30);
    window.scrub(20.0);
    window.click("Loop");
    let end = window.state().playback.timeline.history.ticks().end;
    for _ in 0..60 {
        window.ui.step();
        assert!((20..=end).contains(&window.ticks()));
    }
    window.click("Restart");
    window.choose("Speed", "0.25×");
    let before = window.ticks();
    window.ui.run_steps(40);
    assert_eq!(window.ticks() - before, 10);
}

#[test]
fn it_pauses_when_asked_and_says_why() {
    let mut window = Window::new();
    let file = window.session().script_location("hunter.lua").label();
    window.ui.state_mut().state.playback.breakpoints.line = Some(LineBreakpoint { file, line: 22 });
    window.show(Pane::Why);
    window.wait_until(|window| window.state().playback.clock.is_paused);
    window.ui.run_steps(2);
    window.ui.get_by_label_contains(": hunt, then recover");
    window.ui.get_by_label("mem.punches went from 0 to 1");
    window.click("Pause when (on)");
    window.click("it enters hunt");
    window.ui.key_press(Key::Escape);
    window.click("Resume");
    window.wait_until(|window| window.state().playback.clock.is_paused);
    assert_eq!((window.mind("intent").state(), window.mind("intent").state_time()), ("hunt", 0.0));
}

#[test]
fn a_saved_recording_opens_and_editing_it_writes_to_no_file() {
    let mut window = Window::new();
    window.ui.run_steps(30);
    window.click("Pause");
    let path = window.folder.path().join("a.rec");
    let hash = window.session().sandbox.hash();
    for (ask, answer) in [("Save recording", "Write it"), ("Open recording", "Open it")] {
        window.click(ask);
        window
            .ui
            .get_by_role_and_label(Role::TextInput, "Path")
            .set_text_value_accesskit(path.to_str().unwrap());
        window.ui.run_steps(2);
        window.click(answer);
    }
    window.click("To the end");
    window.settle();
    assert!(!window.state().source.can_edit_scenario() && window.state().world().hash() == hash);
    window.scrub(10.0);
    window.edit("p.force)", "3)");
    window.click("Save");
    window.settle();
    window.ui.get_by_label_contains("First differs from the old run at tick 10,");
    assert!(fs::read_to_string(window.script()).unwrap().contains("p.force)"));
}
