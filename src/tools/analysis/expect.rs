//! Plays a scenario against its expectations.

use super::{
    loaded_scenario::{LoadedScenario, Run, ticks},
    predicate::Predicate,
};
use crate::tools::{
    sandbox::{Controls, Entity, Sandbox},
    scenario::{Expectation, Scenario, ScenarioPaths},
};
use lurcher::{
    Diagnostic, Limits, Severity,
    diagnostic::ValidationErrors,
    project::{Document, Location, is_level, is_ron},
};

/// Meters from a node that count as reaching it.
const REACHED: f32 = 1.0;
const MAX_NAMED: usize = 6;

/// The first thing that went wrong in one run.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// Up to and including the tick that failed.
    pub run: Run,
    pub problem: Diagnostic,
}

/// What came of one scenario.
#[derive(Clone)]
pub(crate) struct Tested {
    pub file: Location,
    /// With the first seed that failed, if one did. An error if it cannot be played.
    pub outcome: Result<(LoadedScenario, Option<Failure>), Vec<Diagnostic>>,
}

fn meant<'a>(
    sandbox: &'a Sandbox,
    expectation: &'a Expectation,
) -> impl Iterator<Item = &'a Entity> {
    let is_meant = move |entity: &&Entity| {
        expectation.who().is_none_or(|who| entity.name() == who || entity.role.name == who)
    };
    sandbox
        .entities()
        .iter()
        .filter(is_meant)
        .filter(|entity| entity.life.is_alive || !entity.role.has_body())
}

/// The bodies that it is about, as they are.
fn values<'a>(sandbox: &Sandbox, entities: impl Iterator<Item = &'a Entity>) -> String {
    let tell = |entity: &Entity| {
        let state = sandbox
            .runtime
            .inspect(entity.body.id)
            .map(|mind| format!(" in {}", mind.state()))
            .unwrap_or_default();
        format!(
            "{} is at ({:.2}, {:.2}){state}",
            entity.name(),
            entity.body.position.x,
            entity.body.position.y
        )
    };
    entities.take(MAX_NAMED).map(tell).collect::<Vec<_>>().join(", ")
}

/// Whether it is true now. If it is not and `explains`, also the values.
fn look(sandbox: &Sandbox, expectation: &Expectation, explains: bool) -> (bool, String) {
    let is_in_it = |entity: &&Entity| {
        sandbox
            .runtime
            .inspect(entity.body.id)
            .is_some_and(|mind| Some(mind.state()) == expectation.state())
    };
    let in_it = || meant(sandbox, expectation).filter(is_in_it);
    let holds = match expectation {
        Expectation::Caught { .. } => sandbox.catches().count > 0,
        Expectation::NeverCaught => sandbox.catches().count == 0,
        Expectation::Enters { .. } => in_it().count() > 0,
        Expectation::NeverEnters { .. } => in_it().count() == 0,
        Expectation::AtMost { count, .. } => in_it().count() <= *count,
        Expectation::Reaches { node, .. } => {
            let node = sandbox.runtime.level().nodes.iter().find(|own| *own.name == **node);
            meant(sandbox, expectation).any(|entity| {
                node.is_some_and(|node| entity.body.position.distance(node.at) <= REACHED)
            })
        }
        Expectation::Eventually { .. } | Expectation::Always { .. } => false,
    };
    match expectation {
        _ if holds || !explains => (holds, String::new()),
        Expectation::NeverEnters { .. } | Expectation::AtMost { .. } => {
            (holds, values(sandbox, in_it()))
        }
        _ => (holds, values(sandbox, meant(sandbox, expectation))),
    }
}

impl LoadedScenario {
    fn blame(&self, index: usize, message: String, help: Option<String>) -> Vec<Diagnostic> {
        let mut errors = ValidationErrors::default();
        errors.add(format_args!("expect/{index}"), message, help);
        self.document.place(errors)
    }

    /// Plays one seed, until something fails or nothing is left to see.
    fn judge(&self, sandbox: &mut Sandbox, seed: u64) -> Result<Option<Failure>, Vec<Diagnostic>> {
        let run = Run { seed, settings: Vec::new(), ticks: ticks(self.scenario.seconds) };
        self.start(sandbox, &run);
        let broken = |index: usize, why: String| {
            self.blame(index, format!("this expression has an error: {why}"), None)
        };
        let mut open = Vec::new();
        for (index, expectation) in self.scenario.expect.iter().enumerate() {
            let predicate = expectation.lua().map(|lua| Predicate::new(lua, sandbox)).transpose();
            open.push((index, expectation, predicate.map_err(|why| broken(index, why))?));
        }
        // Those about a state that no one in play has had yet.
        let mut idle: Vec<_> = self.scenario.expect.iter().enumerate().collect();
        for tick in 0..run.ticks {
            sandbox.decide(Controls::default()).map_err(|error| {
                vec![Diagnostic::error(&self.document.location.label(), error.to_string())]
            })?;
            sandbox.advance();
            let failure = |problem| {
                Ok(Some(Failure { run: Run { ticks: tick + 1, ..run.clone() }, problem }))
            };
            if let Some(fault) = sandbox
                .runtime
                .take_diagnostics()
                .into_iter()
                .find(|said| said.severity == Severity::Error)
            {
                return failure(fault);
            }
            let mut met = Vec::new();
            let can_be_in_it = |entity: &Entity, state| {
                entity
                    .role
                    .actor
                    .behavior()
                    .and_then(|own| sandbox.runtime.states(own))
                    .is_some_and(|own| own.iter().any(|own| own == state))
            };
            idle.retain(|(_, expectation)| {
                expectation.state().is_some_and(|state| {
                    !meant(sandbox, expectation).any(|entity| can_be_in_it(entity, state))
                })
            });
            for (index, expectation, predicate) in &mut open {
                let is_due = expectation
                    .deadline()
                    .is_none_or(|within| tick + 1 >= within.map_or(run.ticks, ticks));
                let (holds, values) = match predicate {
                    Some(predicate) => {
                        predicate.holds(sandbox, is_due).map_err(|why| broken(*index, why))?
                    }
                    None => look(sandbox, expectation, is_due),
                };
                if is_due && !holds {
                    let message = format!(
                        "expected that {expectation}; it fails at tick {tick}, with seed {seed}"
                    );
                    return failure(
                        self.blame(
                            *index,
                            message,
                            Some(values).filter(|values| !values.is_empty()),
                        )
                        .remove(0),
                    );
                }
                met.extend((holds && expectation.deadline().is_some()).then_some(*index));
            }
            open.retain(|(index, ..)| !met.contains(index));
        }
        idle.first().map_or(Ok(None), |(index, _)| {
            Err(self.blame(
                *index,
                "this cannot fail: no one with that state is ever in play".to_owned(),
                None,
            ))
        })
    }

    /// Plays each of its seeds, until one fails.
    pub fn test(&self) -> Result<Option<Failure>, Vec<Diagnostic>> {
        let mut sandbox = self.sandbox().map_err(|error| {
            vec![Diagnostic::error(&self.document.location.label(), error.to_string())]
        })?;
        let seeds = (0..self.scenario.seeds).map(|turn| self.scenario.seed.wrapping_add(turn));
        seeds.map(|seed| self.judge(&mut sandbox, seed)).find_map(Result::transpose).transpose()
    }
}

/// Tests each scenario in or under `target` that has expectations, or that is too broken to tell.
pub(crate) fn test(
    target: &Location,
    scripts: Option<&Location>,
) -> Result<Vec<Tested>, Diagnostic> {
    let files = match target.on_disk() {
        Some(path) if !path.exists() => {
            return Err(Diagnostic::error(&target.label(), "there is no such file or folder"));
        }
        Some(path) if !path.is_dir() => vec![target.clone()],
        None if target.path().extension().is_some() => vec![target.clone()],
        _ => target.list(is_ron)?.iter().map(|path| target.join(path)).collect(),
    };
    let is_a_test = |file: &Location| {
        let document = Document::<Scenario>::read(file.clone(), &Limits::default(), None);
        let is_scenario = !file.is_vocabulary()
            && !is_level(file, document.source.as_deref().unwrap_or_default());
        is_scenario && document.parsed.map_or(true, |scenario| !scenario.expect.is_empty())
    };
    let play = |file: Location| {
        let mut setup = ScenarioPaths::beside(file.clone());
        setup.scripts = scripts.cloned().unwrap_or(setup.scripts);
        Tested {
            file,
            outcome: LoadedScenario::open(setup)
                .and_then(|trial| Ok((trial.clone(), trial.test()?))),
        }
    };
    Ok(files.into_iter().filter(is_a_test).map(play).collect())
}
