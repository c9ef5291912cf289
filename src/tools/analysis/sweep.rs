//! A sweep plays a scenario with every combination of some param values, each over several seeds.
//!
//! Each param that varies is an axis. Each combination is a row of the result, which sums up the runs of all its seeds.

use std::{
    collections::BTreeMap,
    str::FromStr,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use super::loaded_scenario::{LoadedScenario, RunSpec, take_first_fault};
use crate::tools::sandbox::{CommandLineSetting, Controls, Entity, Sandbox, check_setting};
use lurcher::{BodyId, Diagnostic, Limits, diagnostic::Problem};

const MAX_ROWS: u64 = 10_000;
const MAX_RUNS: u64 = 1_000_000;
/// The limit on the ticks of all runs together.
const MAX_TICKS: u64 = 2_000_000_000;
/// How many names given to `me:measure` a row keeps.
const MAX_MEASURES: usize = 16;
/// For how many seeds a row keeps the result of the single run, which the workbench plots.
const MAX_PLOTTED_SEEDS: u64 = 50;

/// The values to try for one param, written `NAME=A,B,C`.
#[derive(Clone, Debug)]
pub(crate) struct SweepAxis {
    /// There is at least one setting, and all have the same key.
    settings: Vec<CommandLineSetting>,
}

impl SweepAxis {
    fn key(&self) -> &str {
        &self.settings[0].key
    }

    /// Returns whether setting `key` would replace this axis's value, as `force` replaces `red.force`.
    fn is_overridden_by(&self, key: &str) -> bool {
        self.key() == key || self.key().strip_suffix(key).is_some_and(|rest| rest.ends_with('.'))
    }
}

impl FromStr for SweepAxis {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, values) = text
            .split_once('=')
            .filter(|(_, values)| !values.trim().is_empty())
            .ok_or("write NAME=A,B,C, such as lead=0,0.5,1")?;
        let settings = values.split(',').map(|value| format!("{key}={value}").parse());
        Ok(Self { settings: settings.collect::<Result<_, _>>()? })
    }
}

/// The values that a figure had in many runs. Equal values share one entry, so the size does not grow with the runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Distribution {
    /// How often each value came up, by its [`sortable_bits`].
    counts: BTreeMap<i64, u64>,
}

/// Turns the bits of a float into an integer that sorts as the float does. A second call turns them back.
fn sortable_bits(bits: i64) -> i64 {
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

impl Distribution {
    fn add(&mut self, value: f64) {
        *self.counts.entry(sortable_bits(value.to_bits() as i64)).or_default() += 1;
    }

    /// Returns how many values have been added.
    pub fn count(&self) -> u64 {
        self.counts.values().sum()
    }

    /// Returns the lower quartile, the median and the upper quartile, or `None` if there are no values. Each is
    /// interpolated between the two nearest values.
    pub fn quartiles(&self) -> Option<[f64; 3]> {
        let last_rank = self.count().checked_sub(1)? as f64;
        Some([0.25, 0.5, 0.75].map(|quantile| {
            let rank = quantile * last_rank;
            let below = self.value_at(rank.floor());
            let above = self.value_at(rank.ceil());
            below * (1.0 - rank.fract()) + above * rank.fract()
        }))
    }

    /// Returns the value that would be at index `rank` if all the values were listed in order.
    fn value_at(&self, rank: f64) -> f64 {
        let mut seen = 0;
        for (bits, count) in &self.counts {
            seen += count;
            if seen as f64 > rank {
                return f64::from_bits(sortable_bits(*bits) as u64);
            }
        }
        0.0
    }
}

/// The results of one combination of values, over all its seeds. A catch is an enemy starting to touch a player.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SweepRow {
    /// The combination, with one setting from each axis.
    pub settings: Vec<CommandLineSetting>,
    pub runs: u64,
    /// How many of the runs had a script fault.
    pub faulted: u64,
    /// The fault of the earliest seed that had one.
    pub fault: Option<SweepFault>,
    /// The seconds until the first catch, of the runs that had a catch.
    pub first_catch: Distribution,
    /// The number of catches in each run.
    pub catches: Distribution,
    /// The damage that all the players together took in each run.
    pub damage_taken: Distribution,
    /// The seconds until every enemy that the scenario lists had been killed, of the runs in which that happened.
    pub time_to_kill: Distribution,
    /// How often enemies started each attack, or fired a volley of each projectile, in all the runs together.
    pub attack_counts: BTreeMap<String, u64>,
    /// For each name given to `me:measure`, each run's mean over the enemies that report it, to five digits.
    pub measures: BTreeMap<String, Distribution>,
    /// The seconds until the first catch, if there was one, by seed index. Only the first seeds are kept.
    pub first_catch_by_seed: BTreeMap<u64, Option<f64>>,
}

/// A script fault in one of a row's runs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SweepFault {
    /// How far the run's seed is after the sweep's first seed.
    pub seed_index: u64,
    pub diagnostic: Diagnostic,
}

impl SweepRow {
    /// Adds a run that has just ended in `sandbox`. Runs end in any order, which must not change the row.
    fn add(&mut self, seed_index: u64, sandbox: &Sandbox, result: SweepRunResult) {
        self.runs += 1;
        if let Some(diagnostic) = result.fault {
            self.faulted += 1;
            if self.fault.as_ref().is_none_or(|earliest| seed_index < earliest.seed_index) {
                self.fault = Some(SweepFault { seed_index, diagnostic });
            }
        }

        let catches = sandbox.catches();
        self.catches.add(catches.count as f64);
        if let Some(first) = catches.first {
            self.first_catch.add(first);
        }
        if seed_index < MAX_PLOTTED_SEEDS {
            self.first_catch_by_seed.insert(seed_index, catches.first);
        }

        let players = sandbox.entities().iter().filter(|entity| entity.is_player());
        self.damage_taken.add(players.fold(0.0, |sum, player| sum + player.life.damage_taken));
        if let Some(seconds) = result.time_to_kill {
            self.time_to_kill.add(seconds);
        }
        for (name, count) in sandbox.attack_counts() {
            *self.attack_counts.entry(name.to_string()).or_default() += count;
        }
        self.add_measures(result.measures.values().flatten());
    }

    /// Adds one run's mean for each name in `measures`, which has the values of all the run's enemies.
    fn add_measures<'a>(&mut self, measures: impl Iterator<Item = &'a (String, f32)>) {
        let mut totals = BTreeMap::<&str, (f64, f64)>::new();
        for (name, value) in measures {
            let (sum, count) = totals.entry(name).or_default();
            *sum += f64::from(*value);
            *count += 1.0;
        }
        for (name, (sum, count)) in totals {
            let rounded_mean = format!("{:.4e}", sum / count).parse().unwrap_or_default();
            self.measures.entry(name.to_owned()).or_default().add(rounded_mean);
        }

        // The names that sort first are kept, whichever run ended first.
        while self.measures.len() > MAX_MEASURES {
            self.measures.pop_last();
        }
    }

    /// Returns whether an enemy attacked or was killed in any of the row's runs.
    pub fn has_fight(&self) -> bool {
        !self.attack_counts.is_empty() || self.time_to_kill.count() > 0
    }

    /// Returns the share of all the enemies' attacks that the one called `name` had, from 0 to 1.
    pub fn attack_share(&self, name: &str) -> f64 {
        let total: u64 = self.attack_counts.values().sum();
        self.attack_counts.get(name).map_or(0.0, |count| *count as f64 / total as f64)
    }

    /// Returns the combination as text, such as `lead=1, mode="intent"`.
    pub fn label(&self) -> String {
        self.settings
            .iter()
            .map(|CommandLineSetting { key, value }| format!("{key}={value}"))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// A sweep that has been checked, and is ready to play.
pub(crate) struct Sweep {
    pub loaded: LoadedScenario,
    /// The first seed, the settings that do not vary, and the length of each run.
    base: RunSpec,
    axes: Vec<SweepAxis>,
    row_count: u64,
    /// How many seeds each row plays.
    pub seeds: u64,
    /// How many runs have been started. Another thread stops the sweep by setting this to the total or more.
    pub runs_started: AtomicU64,
}

impl Sweep {
    /// Plans a sweep. Fails if the sweep is too large, or if an axis has a wrong name or value or would have no effect.
    pub fn new(
        scenario: LoadedScenario,
        base: RunSpec,
        axes: Vec<SweepAxis>,
        seeds: u64,
    ) -> Result<Self, Diagnostic> {
        let row_count =
            axes.iter().fold(1_u64, |rows, axis| rows.saturating_mul(axis.settings.len() as u64));
        check_size(row_count, seeds, base.ticks)?;
        check_axes(&scenario, &axes)?;
        Ok(Self { loaded: scenario, base, axes, row_count, seeds, runs_started: AtomicU64::new(0) })
    }

    /// Returns the number of runs in the whole sweep.
    pub fn run_count(&self) -> u64 {
        self.row_count * self.seeds
    }

    /// Returns the settings of one row. From row to row, the last axis changes fastest.
    fn combination(&self, row_index: u64) -> Vec<CommandLineSetting> {
        let mut combination = Vec::new();
        let mut rest = row_index;
        for SweepAxis { settings } in self.axes.iter().rev() {
            let count = settings.len() as u64;
            combination.push(settings[(rest % count) as usize].clone());
            rest /= count;
        }
        combination.reverse();
        combination
    }

    /// Returns the run of one row whose seed is `seed_index` after the first seed.
    pub fn run_spec(&self, row_index: u64, seed_index: u64) -> RunSpec {
        RunSpec {
            seed: self.base.seed.wrapping_add(seed_index),
            settings: [self.base.settings.clone(), self.combination(row_index)].concat(),
            ticks: self.base.ticks,
        }
    }

    /// Plays every run, and calls `progress` after each. The result does not depend on the number of `threads`.
    pub fn play(&self, threads: usize, progress: impl Fn() + Sync) -> Vec<SweepRow> {
        let empty_row =
            |index| SweepRow { settings: self.combination(index), ..SweepRow::default() };
        let rows = Mutex::new((0..self.row_count).map(empty_row).collect());
        std::thread::scope(|scope| {
            for _ in 0..threads.clamp(1, self.run_count().max(1) as usize) {
                scope.spawn(|| self.play_on_this_thread(&rows, &progress));
            }
        });
        rows.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the next run that no thread has started and plays it, until none is left.
    fn play_on_this_thread(&self, rows: &Mutex<Vec<SweepRow>>, progress: impl Fn()) {
        // `new` has made such a sandbox already, and has reported any error.
        let Ok(mut sandbox) = self.loaded.new_sandbox() else { return };
        loop {
            let run_index = self.runs_started.fetch_add(1, Ordering::Relaxed);
            if run_index >= self.run_count() {
                return;
            }
            let row_index = run_index / self.seeds;
            let seed_index = run_index % self.seeds;

            self.loaded.start(&mut sandbox, &self.run_spec(row_index, seed_index));
            let result = play_to_end(&mut sandbox, self.base.ticks);

            let mut rows = rows.lock().unwrap_or_else(PoisonError::into_inner);
            rows[row_index as usize].add(seed_index, &sandbox, result);
            drop(rows);
            progress();
        }
    }
}

fn check_size(row_count: u64, seeds: u64, ticks_per_run: u64) -> Result<(), Diagnostic> {
    let runs = row_count.saturating_mul(seeds);
    for (count, limit, unit) in [
        (row_count, MAX_ROWS, "combinations"),
        (runs, MAX_RUNS, "runs"),
        (runs.saturating_mul(ticks_per_run), MAX_TICKS, "ticks"),
    ] {
        if count > limit {
            let limit = Limits::count_text(limit as usize);
            let message = format!("this sweep is past the limit of {limit} {unit}");
            return Err(Diagnostic::error("--vary", message)
                .with_help("take fewer values, seeds or seconds".to_owned()));
        }
    }
    Ok(())
}

/// Checks that each axis has values that the scenario can take, and that nothing else sets the same param over them.
fn check_axes(loaded: &LoadedScenario, axes: &[SweepAxis]) -> Result<(), Diagnostic> {
    let sandbox =
        loaded.new_sandbox().map_err(|error| Diagnostic::error("--vary", error.to_string()))?;
    for (index, axis) in axes.iter().enumerate() {
        let place = format!("--vary {}", axis.key());
        if axes[index + 1..].iter().any(|later| axis.is_overridden_by(later.key())) {
            return Err(Diagnostic::error(&place, "a later --vary sets this too"));
        }

        let cues_at_start = loaded.scenario.schedule.iter().filter(|cue| cue.time == 0.0);
        if cues_at_start.flat_map(|cue| &cue.set.0).any(|(key, _)| axis.is_overridden_by(key)) {
            let message = "the scenario's `schedule` sets this from the start";
            return Err(Diagnostic::error(&place, message));
        }

        for setting in &axis.settings {
            check_setting(&loaded.scenario, &sandbox.runtime, setting).map_err(
                |Problem { message, help }| Diagnostic::error(&place, message).with_help(help),
            )?;
        }
    }
    Ok(())
}

/// What a run gives besides what the sandbox counts.
#[derive(Default)]
struct SweepRunResult {
    fault: Option<Diagnostic>,
    time_to_kill: Option<f64>,
    /// The last values that each enemy gave to `me:measure`, including enemies that have left play since.
    measures: BTreeMap<BodyId, Vec<(String, f32)>>,
}

fn play_to_end(sandbox: &mut Sandbox, tick_count: u64) -> SweepRunResult {
    let mut result = SweepRunResult::default();
    for tick in 1..=tick_count {
        if let Err(error) = sandbox.decide(Controls::default()) {
            result.fault = Some(Diagnostic::error("lurcher", error.to_string()));
            break;
        }
        for entity in sandbox.entities() {
            // An enemy that a script has spawned may be gone by the last tick, so it is read on every tick.
            if entity.template.is_spawned || tick == tick_count {
                result.measures.insert(entity.body.id, measures_of(sandbox, entity.body.id));
            }
        }
        sandbox.advance();
        if result.time_to_kill.is_none() && are_all_enemies_killed(sandbox) {
            result.time_to_kill = Some(sandbox.seconds());
        }
    }

    if let Some(fault) = take_first_fault(&mut sandbox.runtime) {
        result.fault = Some(fault);
    }
    result
}

/// Returns whether each enemy that the scenario lists has died or despawned, and at least one has died.
fn are_all_enemies_killed(sandbox: &Sandbox) -> bool {
    let is_listed = |entity: &&Entity| {
        entity.is_enemy() && !entity.template.is_spawned && entity.template.has_body()
    };
    let mut enemies = sandbox.entities().iter().filter(is_listed);
    enemies.clone().all(Entity::is_defeated) && enemies.any(|enemy| enemy.life.deaths > 0)
}

fn measures_of(sandbox: &Sandbox, id: BodyId) -> Vec<(String, f32)> {
    let Some(mind) = sandbox.runtime.inspect(id) else { return Vec::new() };
    mind.measures().map(|(name, value)| (name.to_owned(), value)).collect()
}
