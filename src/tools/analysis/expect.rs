//! Tests a scenario: plays each of its seeds, and checks its expectations after every tick.
//!
//! An expectation is of one of two kinds. One with a deadline, such as `Caught`, must come true once by then. Any
//! other, such as `NeverCaught`, must be true on every tick.

use super::{
    loaded_scenario::{LoadedScenario, RunSpec, seconds_to_ticks, take_first_fault},
    predicate::{Evaluation, LuaPredicate, is_in_play, states_of},
};
use crate::tools::{
    sandbox::{Controls, Entity, Sandbox},
    scenario::{Expectation, Scenario, ScenarioPaths},
};
use lurcher::{
    Diagnostic, Error, Limits,
    diagnostic::ValidationErrors,
    project::{Document, Location, is_level, is_ron},
};

/// How many meters from a node a body counts as having reached the node.
const REACH_DISTANCE: f32 = 1.0;
/// The most bodies that the message of a failure describes.
const MAX_DESCRIBED_BODIES: usize = 6;

/// The first thing that went wrong in a run: a failed expectation, or a script fault.
#[derive(Clone, Debug)]
pub(crate) struct TestFailure {
    /// The run, up to and including the tick that failed.
    pub run: RunSpec,
    pub problem: Diagnostic,
}

/// The result of testing one scenario.
#[derive(Clone)]
pub(crate) struct ScenarioTestResult {
    pub file: Location,
    /// The scenario, with the failure of the first seed that failed, if one did. It is an error if the scenario cannot
    /// be played.
    pub outcome: Result<(LoadedScenario, Option<TestFailure>), Vec<Diagnostic>>,
}

/// Tests the scenario at `target`, or each scenario in and under that folder. `scripts` overrides the scripts folder.
/// A scenario with no expectations is skipped.
pub(crate) fn test_scenarios(
    target: &Location,
    scripts: Option<&Location>,
) -> Result<Vec<ScenarioTestResult>, Diagnostic> {
    let files = match target.on_disk() {
        Some(path) if !path.exists() => {
            return Err(Diagnostic::error(&target.label(), "there is no such file or folder"));
        }
        Some(path) if !path.is_dir() => vec![target.clone()],
        None if target.path().extension().is_some() => vec![target.clone()],
        _ => target.list(is_ron)?.iter().map(|path| target.join(path)).collect(),
    };
    Ok(files.into_iter().filter(is_test).map(|file| test_file(file, scripts)).collect())
}

/// Returns whether a file is a scenario with expectations. One that does not parse may have some, so it counts too.
fn is_test(file: &Location) -> bool {
    let document = Document::<Scenario>::read(file.clone(), &Limits::default(), None);
    if file.is_vocabulary()
        || file.is_attacks()
        || is_level(file, document.source.as_deref().unwrap_or_default())
    {
        return false;
    }
    match document.parsed {
        Ok(scenario) => !scenario.expect.is_empty(),
        Err(_) => true,
    }
}

fn test_file(file: Location, scripts: Option<&Location>) -> ScenarioTestResult {
    let mut paths = ScenarioPaths::beside(file.clone());
    if let Some(scripts) = scripts {
        paths.scripts = scripts.clone();
    }
    let outcome = LoadedScenario::open(paths).and_then(|loaded| {
        let failure = test_seeds(&loaded)?;
        Ok((loaded, failure))
    });
    ScenarioTestResult { file, outcome }
}

/// Plays each of the scenario's seeds, until one fails.
fn test_seeds(loaded: &LoadedScenario) -> Result<Option<TestFailure>, Vec<Diagnostic>> {
    let mut sandbox = loaded.new_sandbox().map_err(|error| runtime_error(loaded, &error))?;
    for seed_index in 0..loaded.scenario.seeds {
        let seed = loaded.scenario.seed.wrapping_add(seed_index);
        if let Some(failure) = test_seed(loaded, &mut sandbox, seed)? {
            return Ok(Some(failure));
        }
    }
    Ok(None)
}

/// Plays one seed, until something fails or the run ends. The error is a mistake in the test itself.
fn test_seed(
    loaded: &LoadedScenario,
    sandbox: &mut Sandbox,
    seed: u64,
) -> Result<Option<TestFailure>, Vec<Diagnostic>> {
    let run =
        RunSpec { seed, settings: Vec::new(), ticks: seconds_to_ticks(loaded.scenario.seconds) };
    loaded.start(sandbox, &run);
    let mut checker = ExpectationChecker::new(loaded, &run, sandbox)?;

    for tick in 0..run.ticks {
        sandbox.decide(Controls::default()).map_err(|error| runtime_error(loaded, &error))?;
        sandbox.advance();

        let problem = match take_first_fault(&mut sandbox.runtime) {
            Some(fault) => Some(fault),
            None => checker.check_tick(sandbox, tick)?,
        };
        if let Some(problem) = problem {
            return Ok(Some(TestFailure {
                run: RunSpec { ticks: tick + 1, ..run.clone() },
                problem,
            }));
        }
    }

    checker.check_all_were_exercised()?;
    Ok(None)
}

/// Checks the expectations of one run, tick by tick.
struct ExpectationChecker<'a> {
    loaded: &'a LoadedScenario,
    run: &'a RunSpec,
    /// The expectations that can still fail.
    pending: Vec<PendingExpectation<'a>>,
    /// The indices of the expectations about a state that no body in play could have been in so far.
    unexercised: Vec<usize>,
}

struct PendingExpectation<'a> {
    /// The position in the scenario's `expect` list.
    index: usize,
    expectation: &'a Expectation,
    /// The compiled expression, if the expectation is written in Lua.
    predicate: Option<LuaPredicate>,
}

impl<'a> ExpectationChecker<'a> {
    /// Compiles the expectations, for a sandbox that is at the start of `run`.
    fn new(
        loaded: &'a LoadedScenario,
        run: &'a RunSpec,
        sandbox: &Sandbox,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut pending = Vec::new();
        for (index, expectation) in loaded.scenario.expect.iter().enumerate() {
            let predicate = expectation.lua().map(|lua| LuaPredicate::new(lua, sandbox));
            let predicate = predicate.transpose().map_err(|why| lua_error(loaded, index, &why))?;
            pending.push(PendingExpectation { index, expectation, predicate });
        }
        let unexercised = (0..pending.len()).collect();
        Ok(Self { loaded, run, pending, unexercised })
    }

    /// Checks the sandbox after `tick`, and returns the problem of the first expectation that fails.
    fn check_tick(
        &mut self,
        sandbox: &Sandbox,
        tick: u64,
    ) -> Result<Option<Diagnostic>, Vec<Diagnostic>> {
        let loaded = self.loaded;
        self.unexercised.retain(|index| !is_exercised(sandbox, &loaded.scenario.expect[*index]));

        let mut met = Vec::new();
        for PendingExpectation { index, expectation, predicate } in &mut self.pending {
            let must_hold_now = match expectation.deadline() {
                None => true,
                Some(None) => tick + 1 >= self.run.ticks,
                Some(Some(seconds)) => tick + 1 >= seconds_to_ticks(seconds),
            };
            let Evaluation { holds, values } = match predicate {
                Some(predicate) => predicate
                    .evaluate(sandbox, must_hold_now)
                    .map_err(|why| lua_error(loaded, *index, &why))?,
                None => evaluate(sandbox, expectation, must_hold_now),
            };

            if must_hold_now && !holds {
                let message = format!(
                    "expected that {expectation}; it fails at tick {tick}, with seed {}",
                    self.run.seed
                );
                let help = if values.is_empty() { None } else { Some(values) };
                return Ok(Some(error_at_expectation(loaded, *index, message, help).remove(0)));
            }
            if holds && expectation.deadline().is_some() {
                met.push(*index);
            }
        }
        self.pending.retain(|pending| !met.contains(&pending.index));
        Ok(None)
    }

    /// Fails at the end of a run if some expectation passed only because it never applied to any body.
    fn check_all_were_exercised(&self) -> Result<(), Vec<Diagnostic>> {
        let Some(&index) = self.unexercised.first() else { return Ok(()) };
        let message = "this cannot fail: no one with that state is ever in play".to_owned();
        Err(error_at_expectation(self.loaded, index, message, None))
    }
}

/// Returns the entities in play that an expectation is about: those that its `who` names, or else all of them.
fn subjects<'a>(
    sandbox: &'a Sandbox,
    expectation: &'a Expectation,
) -> impl Iterator<Item = &'a Entity> {
    let is_named =
        move |entity: &Entity| expectation.who().is_none_or(|who| entity.matches_name(who));
    sandbox.entities().iter().filter(move |entity| is_named(entity) && is_in_play(entity))
}

/// Returns false if an expectation is about a state that the behavior of none of its subjects has.
fn is_exercised(sandbox: &Sandbox, expectation: &Expectation) -> bool {
    let Some(state) = expectation.state() else { return true };
    subjects(sandbox, expectation)
        .any(|entity| states_of(entity, sandbox).iter().any(|name| name == state))
}

/// Evaluates an expectation that is not written in Lua. If it is false and `should_explain`, the result also describes
/// the bodies that matter.
fn evaluate(sandbox: &Sandbox, expectation: &Expectation, should_explain: bool) -> Evaluation {
    let is_in_state = |entity: &&Entity| {
        let mind = sandbox.runtime.inspect(entity.body.id);
        mind.is_some_and(|mind| Some(mind.state()) == expectation.state())
    };
    let subjects_in_state = || subjects(sandbox, expectation).filter(is_in_state);

    let holds = match expectation {
        Expectation::Caught { .. } => sandbox.catches().count > 0,
        Expectation::NeverCaught => sandbox.catches().count == 0,
        Expectation::Enters { .. } => subjects_in_state().count() > 0,
        Expectation::NeverEnters { .. } => subjects_in_state().count() == 0,
        Expectation::AtMost { count, .. } => subjects_in_state().count() <= *count,
        Expectation::Reaches { node: name, .. } => {
            let node = sandbox.runtime.level().nodes.iter().find(|node| *node.name == **name);
            node.is_some_and(|node| {
                subjects(sandbox, expectation)
                    .any(|entity| entity.body.position.distance(node.at) <= REACH_DISTANCE)
            })
        }
        Expectation::Eventually { .. } | Expectation::Always { .. } => false,
    };
    if holds || !should_explain {
        return Evaluation::unexplained(holds);
    }

    let values = match expectation {
        Expectation::NeverEnters { .. } | Expectation::AtMost { .. } => {
            describe(sandbox, subjects_in_state())
        }
        _ => describe(sandbox, subjects(sandbox, expectation)),
    };
    Evaluation { holds, values }
}

/// Lists where the first few of `entities` are, and in which state.
fn describe<'a>(sandbox: &Sandbox, entities: impl Iterator<Item = &'a Entity>) -> String {
    let mut descriptions = Vec::new();
    for entity in entities.take(MAX_DESCRIBED_BODIES) {
        let position = entity.body.position;
        let mut text = format!("{} is at ({:.2}, {:.2})", entity.name(), position.x, position.y);
        if let Some(mind) = sandbox.runtime.inspect(entity.body.id) {
            text += &format!(" in {}", mind.state());
        }
        descriptions.push(text);
    }
    descriptions.join(", ")
}

/// Returns an error that points at the expectation with this `index` in the scenario's file.
fn error_at_expectation(
    loaded: &LoadedScenario,
    index: usize,
    message: String,
    help: Option<String>,
) -> Vec<Diagnostic> {
    let mut errors = ValidationErrors::default();
    errors.add(format_args!("expect/{index}"), message, help);
    loaded.document.locate_errors(errors)
}

fn lua_error(loaded: &LoadedScenario, index: usize, why: &str) -> Vec<Diagnostic> {
    error_at_expectation(loaded, index, format!("this expression has an error: {why}"), None)
}

fn runtime_error(loaded: &LoadedScenario, error: &Error) -> Vec<Diagnostic> {
    vec![Diagnostic::error(&loaded.document.location.label(), error.to_string())]
}
