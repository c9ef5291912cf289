use glam::Vec2;

use super::{Options, Session, Timeline};
use crate::tools::{
    replay::World,
    sandbox::{Change, Controls, Recording, Sandbox},
    scenario::Project,
};
use lurcher::{BodyId, Scripts, record::RuntimeCommand};

struct Play(Sandbox, Timeline);

impl Play {
    fn new(name: &str) -> Self {
        let project = Project::built_in();
        let mut sandbox =
            Session::open(project.setup(project.scenario(name).unwrap()), Options::default())
                .unwrap()
                .sandbox;
        let timeline = Timeline::new(&mut sandbox, Vec::new());
        Self(sandbox, timeline)
    }

    /// Gives the hash after each tick.
    fn run(&mut self, ticks: u64) -> Vec<u64> {
        let step = |_| {
            let tick = self.0.ticks();
            let controls = Controls {
                stick: Vec2::from_angle(tick as f32 / 40.0),
                jump: tick.is_multiple_of(70),
                fire: tick % 90 == 50,
                aim: None,
            };
            assert_eq!(self.1.step(&mut self.0, controls), Ok(true));
            self.0.hash()
        };
        (0..ticks).map(step).collect()
    }

    fn seek(&mut self, tick: u64) -> u64 {
        self.1.go_to(tick);
        self.1.work(&mut self.0, None);
        self.0.hash()
    }

    fn edit(&mut self, change: Change) -> Option<u64> {
        self.0.change(change);
        self.1.note_changes(&mut self.0);
        self.1.work(&mut self.0, None);
        self.1.history.diverged_at
    }
}

fn hunter(from: &str, to: &str) -> Change {
    let scripts = Scripts::built_in();
    let text = scripts.text("hunter.lua").unwrap().replace(from, to);
    Change::Runtime(RuntimeCommand::Load(scripts.with("hunter", &text).into()))
}

fn force(newtons: i32) -> Change {
    Change::Runtime(RuntimeCommand::Param(
        BodyId::from_name("intent"),
        "force".into(),
        Some(newtons.into()),
    ))
}

#[test]
fn every_shipped_scenario_seeks_in_any_order_and_branches_with_no_edit_alike() {
    for scenario in Project::built_in().scenarios() {
        let mut play = Play::new(&scenario.stem());
        let hashes = play.run(300);
        for tick in [263, 1, 120, 121, 300, 119, 241, 77] {
            assert_eq!(play.seek(tick), hashes[tick as usize - 1], "{scenario:?} at {tick}");
        }
        assert_eq!(play.edit(Change::Scenario(play.0.scenario().clone())), None, "{scenario:?}");
        assert_eq!(play.edit(hunter("Heads", "Aims")), None, "{scenario:?}");
        assert_eq!(play.seek(300), hashes[299]);

        play.seek(120);
        let mut file = Vec::new();
        crate::tools::sandbox::RecordingWriter::new(&mut file, &play.0.save())
            .unwrap()
            .finish()
            .unwrap();
        let mut reopened = Recording::unpack(&file[..]).unwrap().sandbox;
        play.1.history.entries().skip(120).for_each(|entry| reopened.play(&entry.input));
        assert_eq!(reopened.hash(), hashes[299], "{scenario:?}");
    }
}

#[test]
fn an_edit_diverges_at_the_first_tick_at_which_it_matters() {
    let mut play = Play::new("hunt");
    play.run(300);
    play.seek(50);
    assert_eq!(
        play.edit(hunter("local ahead", "if me.time > 2.495 then return end local ahead")),
        Some(150)
    );
    assert_eq!(play.0.ticks(), 50);
    assert_eq!(play.edit(hunter("Heads", "Aims")), None);
    assert_eq!(play.edit(force(20)), Some(50));
}

#[test]
fn the_past_keeps_its_own_code_and_params_also_in_a_file() {
    let mut play = Play::new("hunt");
    let mut hashes = play.run(100);
    for change in [
        hunter("p.force)", "3)"),
        hunter("return hunter", "broken"),
        force(90),
        hunter("Heads", "Aims"),
    ] {
        play.edit(change);
        hashes.extend(play.run(100));
    }
    for tick in [250, 20, 499, 130, 390] {
        assert_eq!(play.seek(tick), hashes[tick as usize - 1], "{tick}");
    }
    // With the first keyframes gone, the file starts where the hunter runs on its last good code.
    play.seek(500);
    while play.1.history.ticks().start < 240 {
        play.1.history.max_bytes = play.1.history.max_bytes.min(400_000) - 500;
        hashes.extend(play.run(1));
    }
    let mut file = Vec::new();
    play.1.save(&mut play.0, &mut file).unwrap();
    let Recording { mut sandbox, ticks, .. } = Recording::unpack(&file[..]).unwrap();
    assert_eq!(sandbox.ticks(), 240);
    ticks.iter().for_each(|(input, _)| sandbox.play(input));
    assert_eq!(Some(&sandbox.hash()), hashes.last());
}

#[test]
fn an_edit_in_the_past_outlasts_a_later_one_and_taking_over_drops_the_rest() {
    let mut play = Play::new("hunt");
    play.run(100);
    play.edit(force(90));
    play.run(100);
    play.seek(30);
    play.edit(force(5));
    play.seek(200);
    assert_eq!(
        play.0.runtime.inspect(BodyId::from_name("intent")).unwrap().param("force"),
        Some(&5.into())
    );
    play.seek(60);
    play.1.take_over(&mut play.0);
    play.run(1);
    assert!(play.1.history.ticks() == (0..61) && play.1.history.ghost(199).is_some());
}

#[test]
fn asking_why_changes_nothing() {
    let mut play = Play::new("boss");
    let (mut plain, boss) = (Play::new("boss"), BodyId::from_name("boss"));
    for _ in 0..10 {
        play.run(29);
        assert!(!play.1.why(&mut play.0, boss).unwrap().lines.is_empty());
    }
    assert_eq!(play.run(50).last(), plain.run(340).last());
}

#[test]
fn the_sync_test_names_the_enemy_and_the_value() {
    let (mut play, input) = (Play::new("hunt"), crate::tools::sandbox::Input::default());
    let rehearsal = crate::tools::replay::SyncCheck::new(&mut play.0, &input);
    play.0.change(force(3));
    play.0.play(&input);
    let desync = rehearsal.compare(&play.0).unwrap();
    assert_eq!((desync.tick, &*desync.body, &*desync.value), (0, "intent", "intent"));
}

#[test]
fn a_slider_moved_in_the_past_shows_at_once() {
    let mut play = Play::new("hunt");
    play.run(150);
    for (tick, newtons) in [(120, 5), (30, 7)] {
        play.seek(tick);
        play.edit(force(newtons));
        assert_eq!(
            play.0.runtime.inspect(BodyId::from_name("intent")).unwrap().param("force"),
            Some(&newtons.into())
        );
    }
}
