//! `lurcher replay`.

use std::{collections::BTreeMap, path::PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::{
    destination::{self, Kind},
    output::{Failure, Output, Verdict, counted, warn},
    paths,
    run::{Tally, seconds},
    trace::Trace,
};
use crate::tools::{
    replay::World,
    sandbox::{Change, DT, Input, Recording, Sandbox},
    session::Session,
};
use lurcher::{
    BodyId, Diagnostic, Limits, Runtime, Scripts, diagnostic::did_you_mean,
    introspect::Explanation, project::Location, record::RuntimeCommand,
};

#[derive(Args, Default)]
#[command(
    after_help = "Examples:\n  lurcher replay bug.rec --why red --at 2.5\n  lurcher replay bug.rec --from 2 --scripts scripts"
)]
pub(super) struct Replay {
    /// A file from `run --record`, from the window or from a game
    #[arg(value_parser = paths::input())]
    recording: PathBuf,
    /// Branches at this time, with the scripts of --scripts
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    from: Option<f64>,
    /// Takes the scripts from here, in place of the recorded ones
    #[arg(long, value_name = "DIR", value_parser = paths::input())]
    scripts: Option<PathBuf>,
    /// Explains what this enemy did in the tick at --at
    #[arg(long, value_name = "ENEMY", requires = "at")]
    why: Option<String>,
    /// The time for --why
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true, requires = "why")]
    at: Option<f64>,
    /// Writes every body to this file, as one JSON line a tick
    #[arg(long, value_name = "FILE", value_parser = paths::output())]
    trace: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

/// What came of playing it.
#[derive(Default)]
struct Outcome {
    diverged_at: Option<u64>,
    /// Why, unless other scripts had taken over by then.
    cause: Option<String>,
    /// For each enemy, the first tick at which its intent was not the recorded one, and how often.
    differences: BTreeMap<String, (u64, u64)>,
    why: Option<(u64, Explanation, Value)>,
}

impl Replay {
    pub fn new(recording: PathBuf, scripts: Option<PathBuf>) -> Self {
        Self { recording, scripts, ..Self::default() }
    }

    fn inputs(&self) -> Vec<PathBuf> {
        let folder = self.scripts.as_ref().map(Location::disk);
        let scripts = folder.iter().flat_map(|folder| {
            folder
                .list(|_| true)
                .unwrap_or_default()
                .into_iter()
                .map(|path| folder.path().join(path))
        });
        scripts.chain([self.recording.clone()]).collect()
    }

    fn refuse(&self, message: String) -> Diagnostic {
        Diagnostic::error(&self.recording.to_string_lossy(), message)
    }

    /// The position of the tick that starts nearest to `time`.
    fn position(&self, recording: &Recording, time: f64) -> Result<usize, Diagnostic> {
        let (first, mut now) = (recording.sandbox.seconds(), recording.sandbox.seconds());
        let found = recording.ticks.iter().position(|(input, _)| {
            let dt = f64::from(input.game_tick.as_ref().map_or(DT, |game_tick| game_tick.frame.dt));
            now += dt;
            time < now - dt / 2.0
        });
        let last = recording.ticks.len().checked_sub(1).filter(|_| time <= now + 1e-3);
        found.or(last).filter(|_| time > first - 1e-3).ok_or_else(|| {
            self.refuse(format!(
                "it runs from {first:.2} s to {now:.2} s, and has no tick at {time} s"
            ))
        })
    }

    /// Gives the position of the tick from which other scripts play, if any do.
    fn branch(&self, recording: &mut Recording) -> Result<Option<usize>, Failure> {
        let from = self.from.map_or(Ok(0), |time| self.position(recording, time))?;
        let Some(folder) = &self.scripts else { return Ok(None) };
        let scripts = Location::disk(folder).scripts(&Limits::default())?;
        check_scripts(&scripts, &recording.sandbox.runtime)?;
        let load = Change::Runtime(RuntimeCommand::Load(scripts.into()));
        let mut scenario = recording.sandbox.scenario().clone();
        for (position, (input, _)) in recording.ticks.iter_mut().enumerate() {
            let newest = input.changes.iter().rev().find_map(|change| {
                if let Change::Scenario(newest) = change { Some(newest) } else { None }
            });
            scenario = newest.cloned().unwrap_or(scenario);
            input.retain(|later| position < from || !load.is_undone_by(later));
            input.changes.extend(
                [load.clone(), Change::Scenario(scenario.clone())]
                    .into_iter()
                    .filter(|_| position == from),
            );
        }
        Ok(Some(from))
    }

    fn enemy(&self, sandbox: &Sandbox, input: &Input, name: &str) -> Result<BodyId, Diagnostic> {
        let game_tick = input
            .game_tick
            .iter()
            .flat_map(|game_tick| &game_tick.frame.bodies)
            .map(|body| (body.label(), body.id));
        let all: BTreeMap<_, _> = sandbox
            .entities()
            .iter()
            .map(|entity| (entity.name().to_owned(), entity.body.id))
            .chain(game_tick)
            .collect();
        let found = all.get(name).or_else(|| all.get(&format!("#{name}"))).copied();
        found.ok_or_else(|| {
            self.refuse(format!("no body is named `{name}` at that time"))
                .with_help(did_you_mean(name, all.keys()))
        })
    }

    pub fn execute(&self) -> Result<Verdict, Failure> {
        let mut recording = Recording::read(&self.recording)?;
        let branch = self.branch(&mut recording)?;
        let asked = self.at.map(|time| self.position(&recording, time)).transpose()?;
        let cause = recording.cause_of_divergence();
        let Recording { sandbox, ticks, is_truncated, .. } = recording;
        if is_truncated {
            warn(&format!(
                "This recording was cut short, by Ctrl+C or a crash. It plays up to its last whole tick: {}.",
                counted(ticks.len(), "tick", "ticks")
            ));
        }
        let mut session =
            Session::of_recording(&self.recording.to_string_lossy(), sandbox, Scripts::new());
        let [trace] = destination::create([(self.trace.as_deref(), Kind::Trace)], &self.inputs())?;
        let mut trace = self.trace.as_deref().zip(trace).map(|(path, file)| Trace::new(path, file));
        let (mut tally, mut outcome) = (Tally::new(0, false), Outcome::default());
        for (position, (input, fingerprint)) in ticks.iter().enumerate() {
            let (tick, sandbox) = (session.sandbox.ticks(), &mut session.sandbox);
            trace.iter().for_each(|_| Trace::watch(sandbox));
            let traced = self
                .why
                .as_ref()
                .filter(|_| asked == Some(position))
                .map(|name| self.enemy(sandbox, input, name))
                .transpose()?;
            traced.inspect(|id| sandbox.runtime.trace(*id));
            sandbox.decide_again(input)?;
            trace.as_mut().map(|trace| trace.write(sandbox, false)).transpose()?;
            if let Some(id) = traced {
                let why = sandbox
                    .runtime
                    .take_explanation(id)
                    .ok_or_else(|| self.refuse("that body has no script".to_owned()))?;
                outcome.why = Some((tick, why, scores(&sandbox.runtime, id)));
            }
            for entity in sandbox.differing(input).filter_map(|id| sandbox.entity(id)) {
                outcome.differences.entry(entity.name().to_owned()).or_insert((tick, 0)).1 += 1;
            }
            sandbox.advance();
            if outcome.diverged_at.is_none() && sandbox.fingerprint() != *fingerprint {
                outcome.diverged_at = Some(tick);
                outcome.cause =
                    branch.is_none_or(|branch| position < branch).then(|| cause.clone());
            }
            tally.report(&mut session);
        }
        trace.as_mut().map(Trace::flush).transpose()?;
        self.summarize(
            &session.sandbox,
            ticks.len(),
            &outcome,
            json!({ "truncated": is_truncated, "faults": tally.faults }),
        );
        Ok(Verdict::of(tally.faults.is_empty() && outcome.cause.is_none()))
    }

    fn summarize(&self, sandbox: &Sandbox, ticks: usize, outcome: &Outcome, mut json: Value) {
        let hash = format!("{:016x}", sandbox.hash());
        (json["hash"], json["ticks"], json["diverged_at"]) =
            (json!(hash), json!(ticks), json!(outcome.diverged_at));
        json["differences"] = outcome
            .differences
            .iter()
            .map(
                |(enemy, (first, count))| json!({ "enemy": enemy, "first": first, "ticks": count }),
            )
            .collect();
        let mut lines =
            vec![format!("Replayed {} to the hash {hash}.", counted(ticks, "tick", "ticks"))];
        json["cause"] = json!(outcome.cause);
        lines.push(match (outcome.diverged_at, &outcome.cause) {
            (None, _) => "Every tick came out as it was recorded.".to_owned(),
            (Some(tick), None) => format!("With these scripts it first differs at tick {tick}."),
            (Some(tick), Some(cause)) => format!("It diverged at tick {tick}. {cause}"),
        });
        lines.extend(sandbox.is_game_replay().then(|| "This is a game's own recording. Its physics is not run again: bodies go where they went.".to_owned()));
        lines.extend(outcome.differences.iter().map(|(enemy, (first, count))| {
            format!(
                "  {enemy} asks for something else in {}, from tick {first}",
                counted(*count as usize, "tick", "ticks")
            )
        }));
        if let Some((tick, why, scores)) = &outcome.why {
            let uses = |is_field: bool| -> Value {
                let all = why.lines.iter().flat_map(|line| {
                    line.uses
                        .iter()
                        .filter(move |used| used.is_field == is_field)
                        .map(move |used| (line, used))
                });
                all.map(|(line, used)| json!({ "name": used.name, "file": line.file, "line": line.line, "on": used.subject, "arguments": used.arguments, "results": used.results })).collect()
            };
            let own = json!({ "tick": tick, "calls": uses(false), "reads": uses(true), "scores": scores });
            for (name, value) in [json!(why), own].iter().filter_map(Value::as_object).flatten() {
                json[name] = value.clone();
            }
            lines.push(format!(
                "\nAt tick {tick}, {}: {}",
                self.why.as_deref().unwrap_or_default(),
                why.course()
            ));
            lines.extend((!why.ran).then(|| format!("  {}", Explanation::DID_NOT_RUN)));
            for line in &why.lines {
                lines.push(format!("  {}:{}  {}", line.file, line.line, line.text));
                lines.extend(line.uses.iter().map(|used| format!("      {used}")));
            }
            lines.extend(
                scores
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(name, score)| format!("  {name} scores {score}")),
            );
            lines.extend(why.memory.iter().map(|slot| {
                format!("  mem.{} went from {} to {}", slot.name, slot.before, slot.after)
            }));
            lines.extend(why.fault.iter().map(|fault| format!("  parked by {fault}")));
        }
        self.output.print(&json, || lines.join("\n"));
    }
}

/// Of nodes, and of the options of `choose`.
fn scores(runtime: &Runtime, id: BodyId) -> Value {
    let Some(mind) = runtime.inspect(id) else { return json!({}) };
    let nodes = mind.scores().iter().map(|score| (&*score.node, score.total));
    json!(
        nodes
            .chain(mind.options().map(|(name, score, _)| (name, Some(score))))
            .collect::<BTreeMap<_, _>>()
    )
}

/// A script that is in use and does not load would leave the recorded one running, unnoticed.
fn check_scripts(scripts: &Scripts, recorded: &Runtime) -> Result<(), Failure> {
    let mut trial = Runtime::new(lurcher::Config::default())?;
    _ = trial.load(scripts);
    scripts.vocabulary()?;
    let broken = recorded
        .behaviors()
        .filter_map(|name| trial.params(name).err())
        .find(|error| matches!(error, lurcher::Error::Scripts(_)));
    match broken
        .or_else(|| recorded.minds().find_map(|(_, mind)| trial.params(mind.behavior()).err()))
    {
        Some(lurcher::Error::Scripts(problems)) => Err(problems.into()),
        Some(error) => {
            Err(Diagnostic::error(scripts.label("").trim_end_matches('/'), error.to_string())
                .into())
        }
        None => Ok(()),
    }
}
