//! Plays every combination of some values, over seeds.

use std::{
    collections::BTreeMap,
    str::FromStr,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use super::loaded_scenario::{LoadedScenario, Run};
use crate::tools::sandbox::{Controls, Sandbox, Setting, check_setting};
use lurcher::{BodyId, Diagnostic, Limits, Severity, diagnostic::Problem};

const MAX_ROWS: u64 = 10_000;
const MAX_RUNS: u64 = 1_000_000;
const MAX_TICKS: u64 = 2_000_000_000;
const MAX_MEASURES: usize = 16;
/// So many of a row's first seeds are kept singly, for a chart.
const KEPT: u64 = 50;

/// `NAME=A,B,C`.
#[derive(Clone, Debug)]
pub(crate) struct Axis(pub Vec<Setting>);

impl FromStr for Axis {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, values) = text
            .split_once('=')
            .filter(|(_, values)| !values.trim().is_empty())
            .ok_or("write NAME=A,B,C, such as lead=0,0.5,1")?;
        values
            .split(',')
            .map(|value| format!("{key}={value}").parse())
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// How often each value came, so that it does not grow with the runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spread(BTreeMap<i64, u64>);

/// Bits of a float that sort as it does, and back again.
fn ordered(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

impl Spread {
    fn add(&mut self, value: f64) {
        *self.0.entry(ordered(value.to_bits() as i64)).or_default() += 1;
    }

    pub fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// The lower quartile, the median and the upper quartile, between the two nearest values.
    pub fn quartiles(&self) -> Option<[f64; 3]> {
        let last = self.count().checked_sub(1)? as f64;
        let nth = |rank: f64| {
            let mut seen = 0;
            let found = self.0.iter().find(|(_, count)| {
                seen += **count;
                seen as f64 > rank
            });
            found.map_or(0.0, |(bits, _)| f64::from_bits(ordered(*bits) as u64))
        };
        Some(
            [0.25, 0.5, 0.75].map(|share| share * last).map(|rank| {
                nth(rank.floor()) * (1.0 - rank.fract()) + nth(rank.ceil()) * rank.fract()
            }),
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Row {
    pub settings: Vec<Setting>,
    pub runs: u64,
    pub faulted: u64,
    /// Of the first of its seeds that had one.
    pub fault: Option<(u64, Diagnostic)>,
    /// Of the runs with a catch.
    pub first_catch: Spread,
    pub catches: Spread,
    /// Of each run's mean over the enemies that report it, to five digits.
    pub measures: BTreeMap<String, Spread>,
    /// The first catch of its first seeds.
    pub firsts: BTreeMap<u64, Option<f64>>,
}

pub(crate) struct Sweep {
    pub trial: LoadedScenario,
    /// The first seed, the settings that do not vary, and the length.
    base: Run,
    axes: Vec<Axis>,
    rows: u64,
    pub seeds: u64,
    /// How many runs have been begun. Setting it past the total stops the sweep.
    pub begun: AtomicU64,
}

impl Sweep {
    /// Refuses a name, a value or a size that will not do.
    pub fn new(
        trial: LoadedScenario,
        base: Run,
        axes: Vec<Axis>,
        seeds: u64,
    ) -> Result<Self, Diagnostic> {
        let rows = axes.iter().fold(1_u64, |rows, axis| rows.saturating_mul(axis.0.len() as u64));
        let runs = rows.saturating_mul(seeds);
        for (count, most, what) in [
            (rows, MAX_ROWS, "combinations"),
            (runs, MAX_RUNS, "runs"),
            (runs.saturating_mul(base.ticks), MAX_TICKS, "ticks"),
        ] {
            if count > most {
                let message = format!(
                    "this sweep is past the limit of {} {what}",
                    Limits::count_text(most as usize)
                );
                return Err(Diagnostic::error("--vary", message)
                    .with_help("take fewer values, seeds or seconds".to_owned()));
            }
        }
        let sandbox =
            trial.sandbox().map_err(|error| Diagnostic::error("--vary", error.to_string()))?;
        for (index, Axis(settings)) in axes.iter().enumerate() {
            let place = format!("--vary {}", settings[0].key);
            let key = &settings[0].key;
            let covers = |other: &String| {
                other == key || key.strip_suffix(other).is_some_and(|rest| rest.ends_with('.'))
            };
            if axes[index + 1..].iter().any(|later| covers(&later.0[0].key)) {
                return Err(Diagnostic::error(&place, "a later --vary sets this too"));
            } else if trial
                .scenario
                .schedule
                .iter()
                .any(|cue| cue.time == 0.0 && cue.set.0.iter().any(|(other, _)| covers(other)))
            {
                return Err(Diagnostic::error(
                    &place,
                    "the scenario's `schedule` sets this from the start",
                ));
            }
            let check = |setting| check_setting(&trial.scenario, &sandbox.runtime, setting);
            settings.iter().try_for_each(check).map_err(|Problem { message: cause, help }| {
                Diagnostic::error(&place, cause).with_help(help)
            })?;
        }
        Ok(Self { trial, base, axes, rows, seeds, begun: AtomicU64::new(0) })
    }

    pub fn total(&self) -> u64 {
        self.rows * self.seeds
    }

    /// The last axis changes fastest.
    fn varied(&self, mut row: u64) -> Vec<Setting> {
        let pick = |Axis(settings): &Axis| {
            let count = settings.len() as u64;
            let rest = row / count;
            settings[(std::mem::replace(&mut row, rest) % count) as usize].clone()
        };
        let mut varied: Vec<_> = self.axes.iter().rev().map(pick).collect();
        varied.reverse();
        varied
    }

    /// One row's run with the seed that is `turn` after the first.
    pub fn run(&self, row: u64, turn: u64) -> Run {
        Run {
            seed: self.base.seed.wrapping_add(turn),
            settings: [self.base.settings.clone(), self.varied(row)].concat(),
            ticks: self.base.ticks,
        }
    }

    /// The result does not depend on `threads`. `progress` is called after each run.
    pub fn play(&self, threads: usize, progress: impl Fn() + Sync) -> Vec<Row> {
        let rows = Mutex::new(
            (0..self.rows)
                .map(|row| Row { settings: self.varied(row), ..Row::default() })
                .collect::<Vec<_>>(),
        );
        let work = || {
            // It was made once before, in `new`.
            let Ok(mut sandbox) = self.trial.sandbox() else { return };
            while let Some(number) = Some(self.begun.fetch_add(1, Ordering::Relaxed))
                .filter(|number| *number < self.total())
            {
                let (row, turn) = (number / self.seeds, number % self.seeds);
                self.trial.start(&mut sandbox, &self.run(row, turn));
                let played = play_out(&mut sandbox, self.base.ticks);
                rows.lock().unwrap_or_else(PoisonError::into_inner)[row as usize]
                    .add(turn, &sandbox, played);
                progress();
            }
        };
        std::thread::scope(|scope| {
            (0..threads.clamp(1, self.total().max(1) as usize)).for_each(|_| _ = scope.spawn(work))
        });
        rows.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
struct Played {
    fault: Option<Diagnostic>,
    /// The last that each enemy gave, also one that has gone since.
    measures: BTreeMap<BodyId, Vec<(String, f32)>>,
}

fn play_out(sandbox: &mut Sandbox, ticks: u64) -> Played {
    let mut played = Played::default();
    for tick in 1..=ticks {
        if let Err(error) = sandbox.decide(Controls::default()) {
            played.fault = Some(Diagnostic::error("lurcher", error.to_string()));
            break;
        }
        for id in sandbox
            .entities()
            .iter()
            .filter(|entity| entity.role.is_summoned || tick == ticks)
            .map(|entity| entity.body.id)
        {
            let own = sandbox.runtime.inspect(id).into_iter().flat_map(|mind| mind.measures());
            played.measures.insert(id, own.map(|(name, value)| (name.to_owned(), value)).collect());
        }
        sandbox.advance();
    }
    played.fault = sandbox
        .runtime
        .take_diagnostics()
        .into_iter()
        .find(|said| said.severity == Severity::Error)
        .or(played.fault);
    played
}

impl Row {
    fn add(&mut self, turn: u64, sandbox: &Sandbox, Played { fault, measures }: Played) {
        (self.runs, self.faulted) = (self.runs + 1, self.faulted + u64::from(fault.is_some()));
        self.fault = self
            .fault
            .take()
            .into_iter()
            .chain(fault.map(|fault| (turn, fault)))
            .min_by_key(|(turn, _)| *turn);
        self.catches.add(sandbox.catches().count as f64);
        sandbox.catches().first.inspect(|first| self.first_catch.add(*first));
        self.firsts.extend((turn < KEPT).then_some((turn, sandbox.catches().first)));
        let mut sums = BTreeMap::<&str, (f64, f64)>::new();
        for (name, value) in measures.values().flatten() {
            let (sum, count) = sums.entry(name).or_default();
            (*sum, *count) = (*sum + f64::from(*value), *count + 1.0);
        }
        for (name, (sum, count)) in sums {
            self.measures
                .entry(name.to_owned())
                .or_default()
                .add(format!("{:.4e}", sum / count).parse().unwrap_or_default());
        }
        // The first by name stay, whichever run came first.
        while self.measures.len() > MAX_MEASURES {
            self.measures.pop_last();
        }
    }

    /// Such as `lead=1, mode="intent"`.
    pub fn label(&self) -> String {
        self.settings
            .iter()
            .map(|Setting { key, value }| format!("{key}={value}"))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
