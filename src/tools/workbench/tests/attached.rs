//! The window on a running game. The game is in this process, and ticks once for each frame of the window.

use std::path::Path;

use super::*;
use crate::tools::workbench::source::{AttachedGame, EditStatus, GamePause};
use lurcher::{Body, Config, Frame, Runtime, Scripts};

const WALKER: &str = "local walker = behavior {
  start = 'walk',
  params = { pace = slider(1, 0, 9) },
  memory = { mood = 0 },
}
function walker.states.walk(me, p, mem)
  me:move(vec(p.pace, 0))
  if mem.mood > 5 then return 'sulk' end
end
function walker.states.sulk() end
return walker
";

/// A game in pixels with one walker, and a window that is attached to it.
struct Attached {
    window: Window,
    game: Option<Runtime>,
    frame: Frame,
    ticks: u64,
    honors_pause: bool,
}

/// Starts a game that reads its scripts from `folder` once, and does not watch them.
fn start_game(folder: &Path, walker: u64) -> (Runtime, Frame) {
    let mut ai = Runtime::new(Config::default().units_per_meter(32.0).y_down(true)).unwrap();
    ai.load(&Scripts::read(folder.join("game/scripts")).unwrap()).unwrap();
    ai.attach(walker, "walker").unwrap();
    ai.listen_in(&folder.join("games"), "my game").unwrap();
    (ai, Frame::new(1.0 / 60.0).with_body(Body::new(walker, (64.0, 96.0)).with_name("bob")))
}

impl Attached {
    /// Plays 100 ticks, and then attaches from the Open dialog.
    fn new() -> Self {
        let mut window = Window::new();
        let folder = window.folder.path().to_owned();
        fs::create_dir_all(folder.join("game/scripts")).unwrap();
        fs::write(folder.join("game/scripts/walker.lua"), WALKER).unwrap();
        let (mut ai, frame) = start_game(&folder, 1);
        (0..100).for_each(|_| _ = ai.tick(&frame).unwrap());

        window.ui.state_mut().state.workspace.games_folder = Some(folder.join("games"));
        window.click("Open");
        window.click("my game");
        window.wait_until(|window| window.state().selected_mind().is_some());
        window.ui.run_steps(2);
        Self { window, game: Some(ai), frame, ticks: 100, honors_pause: true }
    }

    /// Runs the game and the window until `wanted` is true.
    fn play_until(&mut self, wanted: impl Fn(&Self) -> bool) {
        for _ in 0..2000 {
            if wanted(self) {
                self.window.ui.run_steps(2);
                return;
            }
            if let Some(ai) = &mut self.game
                && !(self.honors_pause && ai.should_pause())
            {
                ai.tick(&self.frame).unwrap();
                self.ticks += 1;
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.window.ui.step();
        }
        panic!("it never happened");
    }

    fn play(&mut self, ticks: u64) {
        let end = self.ticks + ticks;
        self.play_until(|attached| attached.ticks == end);
        self.window.wait_until(|window| {
            let timeline = &window.state().playback.timeline;
            timeline.is_trial() || timeline.history.ticks().end == end
        });
    }

    fn source(&self) -> &AttachedGame {
        self.window.state().source.running_game().unwrap()
    }

    /// Returns the speed that the game's walker asks for, in pixels a second.
    fn pace(&self) -> f32 {
        let decisions = self.game.as_ref().unwrap().decisions();
        decisions
            .intents()
            .next()
            .and_then(|(_, intent)| intent.velocity)
            .map_or(0.0, |velocity| velocity.x)
    }

    fn is_confirmed(&self) -> bool {
        matches!(self.source().sent.status, Some(EditStatus::Confirmed(_)))
    }

    fn shown_tick(&self) -> u64 {
        self.window.state().world().ticks()
    }
}

#[test]
fn the_past_is_there_on_attaching_and_can_be_asked_why_while_the_game_goes_on() {
    let mut attached = Attached::new();
    assert_eq!(attached.window.state().playback.timeline.history.ticks(), 0..100);
    for label in
        ["my game is running", "(64.0, 96.0)", "(32.00, 0.00) units/s", "The game runs your files."]
    {
        attached.window.ui.get_by_label(label);
    }

    attached.window.scrub(40.0);
    attached.window.show(Pane::Why);
    attached.play(150);
    assert_eq!(attached.shown_tick(), 40);
    attached.window.ui.get_by_label_contains("bob in tick 39: walk");
    attached.window.ui.get_by_label("me:move(vec(p.pace, 0))");

    attached.window.click("Now");
    attached.play(5);
    attached.window.wait_until(|window| window.state().world().ticks() == 255);
    assert_eq!(attached.window.state().runtime().hash(), attached.game.as_ref().unwrap().hash());
}

#[test]
fn a_slider_and_a_save_reach_the_game_and_a_broken_save_is_refused() {
    let mut attached = Attached::new();
    attached.window.set(Role::Slider, "pace", 2.0);
    attached.play_until(|attached| attached.pace() == 64.0 && attached.is_confirmed());
    attached.window.ui.get_by_label_contains("pace = 2: in the game");

    attached.window.edit("vec(p.pace, 0)", "vec(-p.pace, 0)");
    attached.window.click("Save");
    attached.play_until(|attached| attached.pace() == -64.0 && attached.is_confirmed());
    assert!(attached.window.file("game/scripts/walker.lua").contains("-p.pace"));

    attached.window.click("pace differs from the file");
    attached.window.click("Save as the script's default");
    attached.play_until(|attached| !attached.source().sent.is_waiting());
    assert!(attached.window.file("game/scripts/walker.lua").contains("slider(2, 0, 9)"));

    attached.window.edit("return walker", "return walker(");
    attached.window.click("Save");
    for text in ["walker.lua: refused.", "runs its last good version"] {
        attached.play_until(|attached| attached.window.ui.query_by_label_contains(text).is_some());
    }
    assert_eq!(attached.pace(), -64.0);
}

#[test]
fn code_that_differs_from_the_files_is_named_and_can_be_sent() {
    let mut attached = Attached::new();
    let ai = attached.game.as_mut().unwrap();
    let other =
        Scripts::clone(ai.scripts().unwrap()).with("walker", &WALKER.replace("p.pace", "5"));
    ai.load(&other).unwrap();
    attached.play(2);
    attached.window.ui.run_steps(2);
    attached.window.ui.get_by_label("The game does not run your walker.lua.");

    attached.window.click("Send to game");
    attached.play_until(|attached| attached.pace() == 32.0 && attached.is_confirmed());
    attached.window.ui.get_by_label("The game runs your files.");
}

#[test]
fn an_edit_in_the_past_is_a_trial_until_it_is_sent() {
    let mut attached = Attached::new();
    for (button, pace_after) in [("Discard", 32.0), ("Send to game", 96.0)] {
        attached.window.scrub(50.0);
        attached.window.set(Role::Slider, "pace", 3.0);
        attached.window.settle();
        attached.window.ui.get_by_label_contains("First differs from the old run at tick 50,");
        attached.play(20);
        assert_eq!(attached.pace(), 32.0);

        attached.window.click(button);
        attached.play_until(|attached| !attached.source().sent.is_waiting());
        attached.play(20);
        assert_eq!(attached.pace(), pace_after);
        let history = &attached.window.state().playback.timeline.history;
        assert!(
            history.entries().all(|entry| entry.input.changes.is_empty())
                && history.diverged_at.is_none()
        );
    }
}

#[test]
fn a_paused_game_steps_and_shows_an_edit_of_memory_at_once() {
    let mut attached = Attached::new();
    attached.window.click("Pause");
    attached.play_until(|attached| attached.source().pause == GamePause::Honored);
    attached.play_until(|attached| attached.shown_tick() == attached.ticks);
    let paused_at = attached.ticks;

    attached.window.set(Role::SpinButton, "mood", 9.0);
    attached.play_until(Attached::is_confirmed);
    let mood =
        attached.window.state().selected_mind().unwrap().memory_slot("mood").unwrap().as_number();
    assert_eq!((mood, attached.ticks), (Some(9.0), paused_at));

    attached.window.click("Step");
    attached.play_until(|attached| attached.shown_tick() == paused_at + 1);
    assert_eq!(attached.ticks, paused_at + 1);
    assert_eq!(attached.window.state().runtime().hash(), attached.game.as_ref().unwrap().hash());
    attached.window.click("Resume");
    attached.play(5);
}

#[test]
fn a_game_that_does_not_pause_is_said_to_run_on() {
    let mut attached = Attached::new();
    attached.honors_pause = false;
    attached.window.click("Pause");
    attached.play_until(|attached| attached.source().pause == GamePause::Ignored);
    attached.window.ui.get_by_label_contains("does not call should_pause");
    assert_eq!(attached.shown_tick(), 100);
    attached.window.click("Resume");
    attached.play_until(|attached| attached.shown_tick() + 3 > attached.ticks);
}

#[test]
fn the_history_outlasts_the_game_and_its_next_run_gets_the_breakpoints_and_the_sliders() {
    let mut attached = Attached::new();
    attached.window.click("Pause when");
    attached.window.click("it enters sulk");
    attached.window.ui.key_press(Key::Escape);
    attached.window.click("Every walker");
    attached.window.set(Role::Slider, "pace", 4.0);
    attached.play_until(Attached::is_confirmed);

    attached.game = None;
    attached.play_until(|attached| attached.source().pid.is_none());
    attached.window.ui.get_by_label_contains("my game has gone");
    assert_eq!(attached.window.state().playback.timeline.history.ticks(), 0..attached.ticks);

    let (ai, frame) = start_game(attached.window.folder.path(), 77);
    (attached.game, attached.frame) = (Some(ai), frame);
    attached.play_until(|attached| {
        attached.pace() == 128.0 && attached.window.state().selection.body == Some(77.into())
    });
    attached.game.as_mut().unwrap().set_memory(77, "mood", 6).unwrap();
    // The walker leaves its state in the next tick, and enters the other in the one after.
    let entered_at = attached.ticks + 2;
    attached.play_until(|attached| attached.source().pause == GamePause::Honored);
    attached.window.settle();
    assert_eq!(attached.shown_tick(), entered_at);

    let path = attached.window.folder.path().join("seen.rec");
    let hash = attached.window.state().runtime().hash();
    for (ask, answer) in [("Save recording", "Write it"), ("Open recording", "Open it")] {
        attached.window.click(ask);
        attached.window.fill("Path", path.to_str().unwrap());
        attached.window.click(answer);
    }
    attached.window.ui.get_by_label("(64.0, 96.0)");
    attached.window.ui.state_mut().state.playback.seek(entered_at);
    attached.window.settle();
    assert_eq!(attached.window.state().runtime().hash(), hash);
    assert_eq!(attached.window.state().playback.timeline.history.diverged_at, None);
}

#[test]
fn a_script_that_is_on_no_disk_is_sent_and_can_be_sent_again_to_the_next_run() {
    let mut attached = Attached::new();
    let games = attached.window.folder.path().join("games");
    let start_compiled_in = |attached: &mut Attached| {
        let mut ai = Runtime::new(Config::default()).unwrap();
        ai.load(&Scripts::new().with("strider", WALKER)).unwrap();
        ai.attach(1, "strider").unwrap();
        ai.listen_in(&games, "my game").unwrap();
        attached.game = Some(ai);
        attached.play(20);
    };
    start_compiled_in(&mut attached);
    attached.window.wait_until(|window| {
        window.ui.query_by_label_contains("Saving this copy writes no file").is_some()
    });
    attached.window.edit("vec(p.pace, 0)", "vec(7, 0)");
    attached.window.click("Save");
    attached.play_until(|attached| attached.pace() == 7.0);

    start_compiled_in(&mut attached);
    attached.window.wait_until(|window| {
        window.ui.query_by_label_contains("does not run your strider.lua").is_some()
    });
    attached.window.click("Send to game");
    attached.play_until(|attached| attached.pace() == 7.0);
}

#[test]
fn an_edit_where_a_breakpoint_has_stopped_the_game_goes_to_the_game() {
    let mut attached = Attached::new();
    attached.window.click("Pause when");
    attached.window.click("it enters sulk");
    attached.window.ui.key_press(Key::Escape);
    attached.window.ui.run_steps(2);
    // The game runs past the breakpoint before it hears of it.
    let ai = attached.game.as_mut().unwrap();
    ai.set_memory(1, "mood", 6).unwrap();
    (0..5).for_each(|_| _ = ai.tick(&attached.frame).unwrap());
    attached.ticks += 5;
    attached.play_until(|attached| attached.source().pause == GamePause::Honored);
    attached.window.settle();
    assert_eq!(attached.shown_tick(), 102);

    attached.window.set(Role::Slider, "pace", 2.0);
    attached.play_until(Attached::is_confirmed);
    assert_eq!(attached.window.state().selected_mind().unwrap().param("pace"), Some(&2.into()));
    attached.window.click("Resume");
    attached.play(3);
    assert_eq!(attached.game.as_ref().unwrap().inspect(1).unwrap().param("pace"), Some(&2.into()));
}

#[test]
fn a_rollback_takes_its_ticks_off_the_timeline_even_while_one_of_them_is_shown() {
    let mut attached = Attached::new();
    let confirmed = attached.game.as_ref().unwrap().snapshot();
    attached.frame.bodies[0].position.x = -320.0;
    attached.play(30);
    attached.window.scrub(120.0);

    attached.game.as_mut().unwrap().restore(&confirmed).unwrap();
    attached.ticks = 100;
    attached.frame.bodies[0].position.x = 320.0;
    attached.play(10);
    attached.window.settle();
    let history = &attached.window.state().playback.timeline.history;
    let places: Vec<f32> =
        history.entries().skip(99).map(|entry| entry.summary.poses[0].position.x).collect();
    assert_eq!(places, [[2.0].as_slice(), &[10.0; 10]].concat());
    assert!(attached.shown_tick() <= 110 && !history.has_ghost() && history.diverged_at.is_none());
}

#[test]
fn a_lane_fills_in_while_the_game_rolls_back_in_every_frame() {
    let mut attached = Attached::new();
    attached.play(300);
    attached.window.ui.state_mut().state.tracker = Default::default();
    let has_early_past = |attached: &Attached| {
        attached
            .window
            .state()
            .selected_track()
            .is_some_and(|track| track.holes_in(0..400).is_empty())
    };

    for _ in 0..2000 {
        let ai = attached.game.as_mut().unwrap();
        let confirmed = ai.snapshot();
        (0..3).for_each(|_| _ = ai.tick(&attached.frame).unwrap());
        std::thread::sleep(std::time::Duration::from_millis(5));
        attached.window.ui.step();
        ai.restore(&confirmed).unwrap();
        ai.tick(&attached.frame).unwrap();
        if has_early_past(&attached) {
            return;
        }
    }
    panic!("the lane has holes");
}
