//! History, with 20 hunters.

use lurcher::{BodyId, Vec2, project::Location, record::RuntimeCommand};

use crate::{
    HEAP, Outcome, interleave, time,
    tools::{
        sandbox::{Change, Controls, Sandbox},
        scenario::Project,
        session::{Options, Session, Timeline},
    },
};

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
        let paths = Project::built_in().setup(Location::disk(scenario));
        let session =
            Session::open(paths, Options::default()).map_err(|_| "the scenario did not load")?;
        assert_eq!(session.blockers(), []);
        let mut sandbox = session.sandbox;
        let timeline = Timeline::new(&mut sandbox, Vec::new());
        Ok(Self { sandbox, timeline })
    }

    /// Plays on, while the player's stick goes round and round.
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
        self.timeline.work(&mut self.sandbox, None);
        self.sandbox.ticks()
    }

    /// Sets a param at the present tick, and plays the rest again. Returns the first tick that differs.
    fn edit(&mut self, enemy: &str, param: &str, value: f64) -> Option<u64> {
        let command =
            RuntimeCommand::Param(BodyId::from_name(enemy), param.into(), Some(value.into()));
        self.sandbox.change(Change::Runtime(command));
        self.timeline.note_changes(&mut self.sandbox);
        self.timeline.work(&mut self.sandbox, None);
        self.timeline.history.diverged_at
    }
}

pub fn history() -> Outcome {
    let mut long = BenchSession::open()?;
    let before = HEAP.current_usage();
    long.play(TEN_MINUTES, true)?;
    let megabytes = (HEAP.current_usage() - before) as f64 / 1e6;
    // Each of these is one tick short of a keyframe, which is the most that a seek plays.
    let seeks = (1..=50).map(|turn| time(|| Ok(long.seek(turn * 7919 % 299 * 120 + 119))));
    let slowest = seeks.collect::<Outcome<Vec<_>>>()?.into_iter().fold(0.0, f64::max);
    long.seek(TEN_MINUTES - 600);
    let mut force = 14.0;
    let edit = || {
        force += 1.0;
        time(|| Ok(long.edit("hunter.1", "force", force).ok_or("the edit changed nothing")?))
    };
    let (again, first) = interleave(edit, || {
        let mut session = BenchSession::open()?;
        time(|| session.play(600, false))
    })?;
    println!(
        "ten minutes in {megabytes:.0} MB; slowest seek {:.1} ms; ten seconds again {:.0} ms, and at first {:.0} ms",
        slowest * 1e3,
        again * 1e3,
        first * 1e3
    );
    Ok(())
}

/// Two equal runs take turns a second at a time, so that both see the same machine.
pub fn overhead() -> Outcome {
    let (mut sessions, mut seconds) = ([BenchSession::open()?, BenchSession::open()?], [0.0; 2]);
    for turn in 0..1200 {
        seconds[turn % 2] += time(|| sessions[turn % 2].play(60, turn % 2 == 0))?;
    }
    let [recorded, plain] = seconds.map(|seconds| seconds * 1e6 / TEN_MINUTES as f64);
    println!("{recorded:.1} us a tick; unrecorded {plain:.1} us; ratio {:.2}", recorded / plain);
    Ok(())
}
