//! The selected enemy's numbers over time, and the time that each script takes.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use egui::{Grid, ScrollArea, Ui};
use egui_plot::{Line, Plot, VLine};

use super::{Command, Desk, theme};
use crate::tools::sandbox::Sandbox;
use lurcher::{BodyId, Value, inspector::palette};

/// Ticks that are kept: half a minute.
const MAX_SAMPLES: usize = 1800;

struct Sample {
    seconds: f64,
    state: String,
    numbers: BTreeMap<String, f64>,
}

/// Of the ticks that have been shown while one enemy was selected.
#[derive(Default)]
pub(super) struct Series {
    of: Option<(BodyId, u64)>,
    samples: BTreeMap<u64, Sample>,
    pub plotted: BTreeSet<String>,
    /// For each behavior, its calls and their time, over this many ticks.
    times: BTreeMap<String, (u64, Duration)>,
    timed_ticks: u64,
}

impl Series {
    pub fn sample(&mut self, sandbox: &Sandbox, selected: Option<BodyId>) -> Option<()> {
        let of = selected.map(|id| (id, sandbox.restarts));
        if std::mem::replace(&mut self.of, of) != of {
            self.samples.clear();
        }
        let (entity, mind) = (sandbox.entity(selected?)?, sandbox.runtime.inspect(selected?)?);
        let (body, force) =
            (&entity.body, mind.intent().map_or(0.0, |intent| intent.force.length()));
        let gap = sandbox
            .entities()
            .first()
            .filter(|first| first.is_player())
            .map(|player| player.body.position.distance(body.position));
        let own = [
            ("speed", Some(body.velocity.length())),
            ("x", Some(body.position.x)),
            ("y", Some(body.position.y)),
            ("push", Some(force)),
            ("health", entity.health),
            ("distance to the player", gap),
        ];
        let mut numbers: BTreeMap<_, _> = own
            .into_iter()
            .filter_map(|(name, number)| Some((name.to_owned(), number?.into())))
            .collect();
        let named = mind
            .memory()
            .map(|(name, value)| (format!("mem.{name}"), value))
            .chain(mind.watch_values().map(|(name, value)| (name.to_owned(), value)));
        numbers.extend(named.filter_map(|(name, value)| Some((name, Value::as_number(value)?))));
        numbers.extend(mind.params().filter_map(|(param, value)| {
            if let lurcher::ParamValue::Number(number) = value {
                Some((format!("p.{}", param.name), *number))
            } else {
                None
            }
        }));
        self.samples.insert(
            sandbox.ticks(),
            Sample { seconds: sandbox.seconds(), state: mind.state().to_owned(), numbers },
        );
        if self.samples.len() > MAX_SAMPLES {
            let is_early = self.samples.range(..sandbox.ticks()).count() < MAX_SAMPLES / 2;
            if is_early {
                self.samples.pop_last()
            } else {
                self.samples.pop_first()
            };
        }
        Some(())
    }

    /// The last change of state up to `tick`.
    pub fn last_change(&self, tick: u64) -> Option<(String, String)> {
        let mut states = self.samples.range(..=tick).rev().map(|(_, sample)| &sample.state);
        let now = states.next()?;
        Some((states.find(|state| *state != now)?.clone(), now.clone()))
    }

    /// Adds one tick's. Each second, what came before counts for half.
    pub fn add_times(&mut self, times: Vec<(String, u64, Duration)>) {
        self.timed_ticks += u64::from(!times.is_empty());
        for (behavior, calls, spent) in times {
            let total = self.times.entry(behavior).or_default();
            *total = (total.0 + calls, total.1 + spent);
        }
        if self.timed_ticks >= 120 {
            self.timed_ticks /= 2;
            self.times.retain(|_, total| {
                *total = (total.0 / 2, total.1 / 2);
                total.0 > 0
            });
        }
    }
}

pub(super) fn show(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    let Series { samples, plotted, .. } = &desk.series;
    let colors = [palette::SKY, palette::ORANGE, palette::GREEN, palette::PINK]
        .map(|color| theme::ink(ui.visuals(), color));
    let color =
        |name: &String| Some(colors[plotted.iter().position(|own| own == name)? % colors.len()]);
    ui.horizontal_top(|ui| {
        ScrollArea::vertical().id_salt("numbers").show(ui, |ui| {
            ui.vertical(|ui| {
                if samples.is_empty() {
                    ui.weak("Select an enemy.");
                }
                for name in samples
                    .values()
                    .next_back()
                    .into_iter()
                    .flat_map(|sample| sample.numbers.keys())
                {
                    let text = egui::RichText::new(name)
                        .color(color(name).unwrap_or(ui.visuals().text_color()));
                    commands.extend(
                        ui.checkbox(&mut plotted.contains(name), text)
                            .changed()
                            .then(|| Command::Plot(name.clone())),
                    );
                }
            });
        });
        let now =
            VLine::new("now", desk.session.sandbox.seconds()).color(ui.visuals().weak_text_color());
        Plot::new("plot").x_axis_label("seconds").allow_scroll(false).show(ui, |plot| {
            for (name, color) in plotted.iter().filter_map(|name| Some((name, color(name)?))) {
                let points: Vec<[f64; 2]> = samples
                    .values()
                    .filter_map(|sample| Some([sample.seconds, *sample.numbers.get(name)?]))
                    .collect();
                plot.line(Line::new(name, points).color(color));
            }
            plot.vline(now);
        });
    });
}

pub(super) fn times(ui: &mut Ui, desk: &Desk) {
    let ticks = desk.series.timed_ticks.max(1) as f64;
    ScrollArea::vertical().id_salt("times").auto_shrink(false).show(ui, |ui| {
        Grid::new("times").striped(true).spacing([24.0, 3.0]).show(ui, |ui| {
            ["Script", "Enemies", "In a tick", "For each"]
                .into_iter()
                .for_each(|title| _ = ui.strong(title));
            ui.end_row();
            for (behavior, (calls, spent)) in &desk.series.times {
                ui.label(format!("{behavior}.lua"));
                ui.monospace(format!("{:.0}", *calls as f64 / ticks));
                ui.monospace(format!("{:.3} ms", spent.as_secs_f64() * 1e3 / ticks));
                ui.monospace(format!("{:.2} µs", spent.as_secs_f64() * 1e6 / *calls as f64));
                ui.end_row();
            }
        });
        ui.weak("Scripts are timed while this is open and the game plays.");
    });
}
