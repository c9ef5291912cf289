//! Measurements for the Plot and Time tabs: the selected enemy's numbers, and the scripts' times.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use crate::tools::world::{BodyView, World};
use lurcher::{BehaviorTime, BodyId, MindView, ParamValue};

/// The number of ticks whose samples are kept, which is half a minute.
const MAX_SAMPLES: usize = 1800;
/// When so many ticks have been timed, all the totals are halved.
const MAX_TIMED_TICKS: u64 = 120;

/// The selected enemy's numbers in each tick that has been shown since it was selected.
#[derive(Default)]
pub(crate) struct Plots {
    /// The enemy that the samples are of, and how often the world had restarted by then.
    subject: Option<(BodyId, u64)>,
    /// The samples, by tick.
    pub samples: BTreeMap<u64, PlotSample>,
    /// The names of the numbers that are drawn.
    pub plotted: BTreeSet<String>,
    pub script_times: ScriptTimes,
}

/// One enemy's numbers in one tick.
pub(crate) struct PlotSample {
    /// The game's time.
    pub seconds: f64,
    state: String,
    pub numbers: BTreeMap<String, f64>,
}

/// A change from one state of a behavior to another.
pub(crate) struct StateTransition<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

impl Plots {
    /// Samples the selected enemy in the tick that is shown. A new selection or a restart drops
    /// the earlier samples.
    pub(super) fn sample(&mut self, world: &dyn World, selected: Option<BodyId>) {
        let subject = selected.map(|id| (id, world.restarts()));
        if self.subject != subject {
            self.subject = subject;
            self.samples.clear();
        }

        let Some(id) = selected else { return };
        let Some(view) = world.body(id) else { return };
        let Some(mind) = world.runtime().inspect(id) else { return };
        let sample = PlotSample {
            seconds: world.seconds(),
            state: mind.state().to_owned(),
            numbers: plottable_numbers(world, view, mind),
        };
        self.samples.insert(world.ticks(), sample);

        // The sample that goes is at the end that is farther from the tick that is shown.
        if self.samples.len() > MAX_SAMPLES {
            let is_near_start = self.samples.range(..world.ticks()).count() < MAX_SAMPLES / 2;
            if is_near_start {
                self.samples.pop_last();
            } else {
                self.samples.pop_first();
            }
        }
    }

    /// Starts or stops drawing the number that has this name.
    pub fn toggle(&mut self, name: String) {
        if !self.plotted.remove(&name) {
            self.plotted.insert(name);
        }
    }

    /// Returns the enemy's last change of state, up to and including `tick`.
    pub fn last_transition(&self, tick: u64) -> Option<StateTransition<'_>> {
        let mut states = self.samples.range(..=tick).rev().map(|(_, sample)| &sample.state);
        let to = states.next()?;
        let from = states.find(|state| *state != to)?;
        Some(StateTransition { from, to })
    }
}

/// Returns an enemy's numbers by name: its body's in the world's units, its memory, its watched values and its params.
fn plottable_numbers(world: &dyn World, view: BodyView, mind: MindView) -> BTreeMap<String, f64> {
    let body = view.body;
    let in_units = |meters| world.units().point(meters);
    let player = world.bodies().next().filter(BodyView::is_player);
    let player_distance =
        player.map(|player| in_units(player.body.position - body.position).length());
    let of_body = [
        ("speed", Some(in_units(body.velocity).length())),
        ("x", Some(in_units(body.position).x)),
        ("y", Some(in_units(body.position).y)),
        ("push", Some(mind.intent().map_or(0.0, |intent| in_units(intent.force).length()))),
        ("health", view.health()),
        ("distance to the player", player_distance),
    ];

    let mut numbers = BTreeMap::new();
    for (name, number) in of_body {
        if let Some(number) = number {
            numbers.insert(name.to_owned(), number.into());
        }
    }
    for (name, value) in mind.memory() {
        if let Some(number) = value.as_number() {
            numbers.insert(format!("mem.{name}"), number);
        }
    }
    for (name, value) in mind.watch_values() {
        if let Some(number) = value.as_number() {
            numbers.insert(name.to_owned(), number);
        }
    }
    for (param, value) in mind.params() {
        if let ParamValue::Number(number) = value {
            numbers.insert(format!("p.{}", param.name), *number);
        }
    }
    numbers
}

/// The time that each behavior has taken in recent ticks.
#[derive(Default)]
pub(crate) struct ScriptTimes {
    pub by_behavior: BTreeMap<String, BehaviorTotals>,
    /// The number of ticks that the totals cover.
    pub ticks: u64,
}

/// How often one behavior was called, and how long those calls took together.
#[derive(Default)]
pub(crate) struct BehaviorTotals {
    pub calls: u64,
    pub spent: Duration,
}

impl ScriptTimes {
    /// Adds each behavior's calls and time in one tick. Each second, what came before counts for
    /// half.
    pub(super) fn add_tick(&mut self, times: Vec<BehaviorTime>) {
        if !times.is_empty() {
            self.ticks += 1;
        }
        for time in times {
            let totals = self.by_behavior.entry(time.behavior).or_default();
            totals.calls += time.calls;
            totals.spent += time.total;
        }

        if self.ticks >= MAX_TIMED_TICKS {
            self.ticks /= 2;
            self.by_behavior.retain(|_, totals| {
                totals.calls /= 2;
                totals.spent /= 2;
                totals.calls > 0
            });
        }
    }
}
