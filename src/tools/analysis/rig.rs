//! What the benchmarks and the fuzzer need of the lab. It is no part of the API.

use glam::Vec2;

use crate::{
    BodyId,
    project::Location,
    runtime::RuntimeCommand,
    tools::{
        sandbox::{Change, Controls, Sandbox},
        scenario::Project,
        session::{Options, Session, Timeline},
    },
};

/// A scenario in play, with its timeline.
pub struct Rig(Sandbox, Timeline);

#[allow(missing_docs)]
impl Rig {
    pub fn open(scenario: &std::path::Path) -> Option<Self> {
        let session =
            Session::open(Project::built_in().setup(Location::disk(scenario)), Options::default())
                .ok()?;
        let mut sandbox = session.blockers().is_empty().then_some(session.sandbox)?;
        let timeline = Timeline::new(&mut sandbox, Vec::new());
        Some(Self(sandbox, timeline))
    }

    /// The player's stick goes round and round.
    pub fn play(&mut self, ticks: u64, is_recorded: bool) -> Result<(), crate::Error> {
        for _ in 0..ticks {
            let controls = Controls {
                stick: Vec2::from_angle(self.0.ticks() as f32 / 50.0),
                ..Controls::default()
            };
            match is_recorded {
                true => _ = self.1.step(&mut self.0, controls)?,
                false => self.0.decide(controls).map(|_| self.0.advance())?,
            }
        }
        Ok(())
    }

    /// Sweeps `lead` over ten values, for ten seconds a run. Gives how many runs had a catch.
    pub fn sweep(scenario: &str, seeds: u64, threads: usize) -> Option<u64> {
        let project = Project::built_in();
        let trial = super::loaded_scenario::LoadedScenario::open(
            project.setup(project.scenario(scenario)?),
        )
        .ok()?;
        let (base, axis) = (
            super::loaded_scenario::Run { ticks: 600, ..Default::default() },
            "lead=0,0.2,0.4,0.6,0.8,1,1.2,1.4,1.6,1.8".parse().ok()?,
        );
        let rows =
            super::sweep::Sweep::new(trial, base, vec![axis], seeds).ok()?.play(threads, || {});
        Some(rows.iter().map(|row| row.first_catch.count()).sum())
    }

    /// Reads a recording, and plays up to `most` of its ticks. Gives how many it has.
    pub fn replay(file: &[u8], most: usize) -> Result<usize, String> {
        let crate::tools::sandbox::Recording { mut sandbox, ticks, .. } =
            crate::tools::sandbox::Recording::unpack(file)?;
        let count = ticks.len();
        let mut timeline = Timeline::new(&mut sandbox, ticks);
        timeline.go_to(sandbox.ticks() + count.min(most) as u64);
        timeline.work(&mut sandbox, None);
        Ok(count)
    }

    /// Gives the tick that it got to.
    pub fn seek(&mut self, tick: u64) -> u64 {
        self.1.go_to(tick);
        self.1.work(&mut self.0, None);
        self.0.ticks()
    }

    /// Sets a param here, and plays the rest again. Gives the first tick that differs.
    pub fn edit(&mut self, enemy: &str, param: &str, value: f64) -> Option<u64> {
        self.0.change(Change::Runtime(RuntimeCommand::Param(
            BodyId::from_name(enemy),
            param.into(),
            Some(value.into()),
        )));
        self.1.note_changes(&mut self.0);
        self.1.work(&mut self.0, None);
        self.1.history.diverged_at
    }
}
