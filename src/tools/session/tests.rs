//! Tests of the timeline on the shipped scenarios: seeking, editing the past, saving and explaining.

use super::{Session, SessionOptions};
use crate::tools::{
    replay::{Replayable, SyncCheck},
    sandbox::{Controls, Sandbox, SandboxChange},
    scenario::Project,
    world::{Recording, SandboxRecordingWriter, TickInput, Timeline},
};
use lurcher::{BodyId, Scripts, record::RuntimeCommand};

/// A shipped scenario in play, with its timeline.
struct TimelineFixture {
    sandbox: Sandbox,
    timeline: Timeline,
}

impl TimelineFixture {
    fn new(name: &str) -> Self {
        let project = Project::built_in();
        let mut sandbox = Session::open(
            project.paths_for(project.scenario(name).unwrap()),
            SessionOptions::default(),
        )
        .unwrap()
        .sandbox;
        let timeline = Timeline::new(&mut sandbox, Vec::new());
        Self { sandbox, timeline }
    }

    /// Plays `ticks` ticks with controls that depend only on the tick. Returns the hash after each.
    fn run(&mut self, ticks: u64) -> Vec<u64> {
        let step = |_| {
            let tick = self.sandbox.ticks();
            let controls = Controls {
                stick: lurcher::math::direction(tick as f32 / 40.0),
                jump: tick.is_multiple_of(70),
                fire: tick % 90 == 50,
                ..Controls::default()
            };
            assert_eq!(self.timeline.step(&mut self.sandbox, controls), Ok(true));
            self.sandbox.hash()
        };
        (0..ticks).map(step).collect()
    }

    /// Seeks to `tick`, and returns the hash there.
    fn seek(&mut self, tick: u64) -> u64 {
        self.timeline.go_to(tick);
        self.timeline.catch_up(&mut self.sandbox, None);
        self.sandbox.hash()
    }

    /// Makes a change and plays what follows again. Returns the first tick that came out differently.
    fn edit(&mut self, change: SandboxChange) -> Option<u64> {
        self.sandbox.change(change);
        self.timeline.record_changes(&mut self.sandbox);
        self.timeline.catch_up(&mut self.sandbox, None);
        self.timeline.history.diverged_at
    }
}

/// Returns a change that loads the hunter's script with the text `from` replaced by `to`.
fn edit_hunter(from: &str, to: &str) -> SandboxChange {
    let scripts = Scripts::built_in();
    let text = scripts.text("hunter.lua").unwrap().replace(from, to);
    SandboxChange::Runtime(RuntimeCommand::Load(scripts.with("hunter", &text).into()))
}

/// Returns a change to the `force` of the hunter that is named `intent`.
fn set_force(newtons: i32) -> SandboxChange {
    SandboxChange::Runtime(RuntimeCommand::Param(
        BodyId::from_name("intent"),
        "force".into(),
        Some(newtons.into()),
    ))
}

#[test]
fn every_shipped_scenario_seeks_in_any_order_and_branches_with_no_edit_alike() {
    for scenario in Project::built_in().scenarios() {
        let mut game = TimelineFixture::new(&scenario.stem());
        let hashes = game.run(300);
        for tick in [263, 1, 120, 121, 300, 119, 241, 77] {
            assert_eq!(game.seek(tick), hashes[tick as usize - 1], "{scenario:?} at {tick}");
        }
        assert_eq!(
            game.edit(SandboxChange::Scenario(game.sandbox.scenario().clone())),
            None,
            "{scenario:?}"
        );
        assert_eq!(game.edit(edit_hunter("Heads", "Aims")), None, "{scenario:?}");
        assert_eq!(game.seek(300), hashes[299]);

        game.seek(120);
        let mut file = Vec::new();
        SandboxRecordingWriter::new(&mut file, &game.sandbox).unwrap().finish().unwrap();
        let mut reopened = Recording::from_reader(&file[..]).unwrap().world;
        for entry in game.timeline.history.entries().skip(120) {
            reopened.play(&entry.input);
        }
        assert_eq!(reopened.hash(), hashes[299], "{scenario:?}");
    }
}

#[test]
fn an_edit_diverges_at_the_first_tick_at_which_it_matters() {
    let mut game = TimelineFixture::new("hunt");
    game.run(300);
    game.seek(50);
    assert_eq!(
        game.edit(edit_hunter("local ahead", "if me.time > 2.495 then return end local ahead")),
        Some(150)
    );
    assert_eq!(game.sandbox.ticks(), 50);
    assert_eq!(game.edit(edit_hunter("Heads", "Aims")), None);
    assert_eq!(game.edit(set_force(20)), Some(50));
}

#[test]
fn the_past_keeps_its_own_code_and_params_also_in_a_file() {
    let mut game = TimelineFixture::new("hunt");
    let mut hashes = game.run(100);
    for change in [
        edit_hunter("p.force)", "3)"),
        edit_hunter("return hunter", "broken"),
        set_force(90),
        edit_hunter("Heads", "Aims"),
    ] {
        game.edit(change);
        hashes.extend(game.run(100));
    }
    for tick in [250, 20, 499, 130, 390] {
        assert_eq!(game.seek(tick), hashes[tick as usize - 1], "{tick}");
    }
    // With the first keyframes gone, the file starts where the hunter runs on its last good code.
    game.seek(500);
    while game.timeline.history.ticks().start < 240 {
        game.timeline.history.max_bytes = game.timeline.history.max_bytes.min(400_000) - 500;
        hashes.extend(game.run(1));
    }
    let mut file = Vec::new();
    game.timeline.save(&mut game.sandbox, &mut file).unwrap();
    let Recording { world: mut sandbox, ticks, .. } = Recording::from_reader(&file[..]).unwrap();
    assert_eq!(sandbox.ticks(), 240);
    for (input, _) in &ticks {
        sandbox.play(input);
    }
    assert_eq!(Some(&sandbox.hash()), hashes.last());
}

#[test]
fn an_edit_in_the_past_outlasts_a_later_one_and_taking_over_drops_the_rest() {
    let mut game = TimelineFixture::new("hunt");
    game.run(100);
    game.edit(set_force(90));
    game.run(100);
    game.seek(30);
    game.edit(set_force(5));
    game.seek(200);
    assert_eq!(
        game.sandbox.runtime.inspect(BodyId::from_name("intent")).unwrap().param("force"),
        Some(&5.into())
    );
    game.seek(60);
    game.timeline.take_over(&mut game.sandbox);
    game.run(1);
    assert!(
        game.timeline.history.ticks() == (0..61)
            && game.timeline.history.ghost().summary(199).is_some()
    );
}

#[test]
fn asking_why_changes_nothing() {
    let mut game = TimelineFixture::new("boss");
    let mut untouched = TimelineFixture::new("boss");
    let boss = BodyId::from_name("boss");
    for _ in 0..10 {
        game.run(29);
        assert!(
            !game.timeline.explain_last_tick(&mut game.sandbox, boss).unwrap().lines.is_empty()
        );
    }
    assert_eq!(game.run(50).last(), untouched.run(340).last());
}

#[test]
fn the_sync_test_names_the_enemy_and_the_value() {
    let mut game = TimelineFixture::new("hunt");
    let input = TickInput::default();
    let sync_check = SyncCheck::new(&mut game.sandbox, &input);
    game.sandbox.change(set_force(3));
    game.sandbox.play(&input);
    let desync = sync_check.compare(&game.sandbox).unwrap();
    assert_eq!((desync.tick, &*desync.body, &*desync.value), (0, "intent", "intent"));
}

#[test]
fn a_slider_moved_in_the_past_shows_at_once() {
    let mut game = TimelineFixture::new("hunt");
    game.run(150);
    for (tick, newtons) in [(120, 5), (30, 7)] {
        game.seek(tick);
        game.edit(set_force(newtons));
        assert_eq!(
            game.sandbox.runtime.inspect(BodyId::from_name("intent")).unwrap().param("force"),
            Some(&newtons.into())
        );
    }
}
