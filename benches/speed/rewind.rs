//! What the workbench's timeline costs with 20 hunters in play: recording, seeking, and playing again after an edit.

use lurcher::{BodyId, Vec2, project::Location, record::RuntimeCommand};

use crate::{
    HEAP, Outcome, interleave, time,
    tools::{
        sandbox::{Controls, Sandbox, SandboxChange},
        scenario::Project,
        session::{Session, SessionOptions},
        world::Timeline,
    },
};

/// Ten minutes of play, in ticks.
const TEN_MINUTES: u64 = 36_000;

/// Twenty hunters in play, with their timeline.
struct BenchSession {
    sandbox: Sandbox,
    timeline: Timeline,
}

impl BenchSession {
    fn open() -> Outcome<Self> {
        let folder = tempfile::tempdir()?;
        let scenario = folder.path().join("twenty.ron");
        std::fs::write(&scenario, r#"(enemies: [(script: "hunter", at: (20, 0), count: 20)])"#)?;
        let paths = Project::built_in().paths_for(Location::disk(scenario));
        let session = Session::open(paths, SessionOptions::default())
            .map_err(|_| "the scenario did not load")?;
        assert_eq!(session.blocking_problems(), []);
        let mut sandbox = session.sandbox;
        let timeline = Timeline::new(&mut sandbox, Vec::new());
        Ok(Self { sandbox, timeline })
    }

    /// Plays more ticks, while the player's stick turns in circles.
    fn play(&mut self, ticks: u64, is_recorded: bool) -> Outcome {
        for _ in 0..ticks {
            let stick = Vec2::from_angle(self.sandbox.ticks() as f32 / 50.0);
            let controls = Controls { stick, ..Controls::default() };
            if is_recorded {
                self.timeline.step(&mut self.sandbox, controls)?;
            } else {
                self.sandbox.decide(controls)?;
                self.sandbox.advance();
            }
        }
        Ok(())
    }

    /// Goes to `tick`, and returns the tick that the sandbox got to.
    fn seek(&mut self, tick: u64) -> u64 {
        self.timeline.go_to(tick);
        self.timeline.catch_up(&mut self.sandbox, None);
        self.sandbox.ticks()
    }

    /// Sets a param at the present tick, and plays the rest again. Returns the first tick that differs.
    fn edit(&mut self, enemy: &str, param: &str, value: f64) -> Option<u64> {
        let command =
            RuntimeCommand::Param(BodyId::from_name(enemy), param.into(), Some(value.into()));
        self.sandbox.change(SandboxChange::Runtime(command));
        self.timeline.record_changes(&mut self.sandbox);
        self.timeline.catch_up(&mut self.sandbox, None);
        self.timeline.history.diverged_at
    }
}

/// Measures the memory of ten minutes of history, the slowest seek, and playing ten seconds again after an edit.
pub fn history() -> Outcome {
    let mut session = BenchSession::open()?;
    let heap_before = HEAP.current_usage();
    session.play(TEN_MINUTES, true)?;
    let megabytes = (HEAP.current_usage() - heap_before) as f64 / 1e6;

    let mut slowest_seek = 0.0_f64;
    for index in 1..=50 {
        // The ticks are scattered. Each is one short of a keyframe, so the seek has the most ticks to play.
        let tick = index * 7919 % 299 * 120 + 119;
        slowest_seek = slowest_seek.max(time(|| Ok(session.seek(tick)))?);
    }

    session.seek(TEN_MINUTES - 600);
    let mut force = 14.0;
    let edit_and_play_again = || {
        force += 1.0;
        time(|| Ok(session.edit("hunter.1", "force", force).ok_or("the edit changed nothing")?))
    };
    let play_fresh = || {
        let mut fresh = BenchSession::open()?;
        time(|| fresh.play(600, false))
    };
    let (again, first) = interleave(edit_and_play_again, play_fresh)?;

    println!(
        "ten minutes in {megabytes:.0} MB; slowest seek {:.1} ms; ten seconds again {:.0} ms, and at first {:.0} ms",
        slowest_seek * 1e3,
        again * 1e3,
        first * 1e3
    );
    Ok(())
}

/// Compares a recorded run with an equal run that is not recorded. The two take turns a second at a time, so that both
/// see the same machine.
pub fn recording_overhead() -> Outcome {
    let mut recorded_session = BenchSession::open()?;
    let mut plain_session = BenchSession::open()?;
    let mut recorded_seconds = 0.0;
    let mut plain_seconds = 0.0;
    for _ in 0..TEN_MINUTES / 60 {
        recorded_seconds += time(|| recorded_session.play(60, true))?;
        plain_seconds += time(|| plain_session.play(60, false))?;
    }

    let recorded = recorded_seconds * 1e6 / TEN_MINUTES as f64;
    let plain = plain_seconds * 1e6 / TEN_MINUTES as f64;
    println!("{recorded:.1} us a tick; unrecorded {plain:.1} us; ratio {:.2}", recorded / plain);
    Ok(())
}
