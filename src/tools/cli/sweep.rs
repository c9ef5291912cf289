//! `lurcher sweep`.

use std::{collections::BTreeSet, num::NonZero, path::PathBuf};

use clap::Args;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::{
    Play,
    destination::{self, Kind},
    output::{Failure, JsonDiagnostic, Output, Verdict, warn},
    paths,
    run::seconds,
};
use crate::tools::{
    analysis::{
        loaded_scenario::{LoadedScenario, Run, ticks},
        sweep,
        sweep::{Axis, Row, Spread},
    },
    session::Session,
};
use lurcher::{Diagnostic, ParamValue};

#[derive(Args)]
#[command(after_help = "Example:\n  lurcher sweep juke --vary lead=0,0.5,1 --seeds 50")]
pub(super) struct Sweep {
    #[command(flatten)]
    play: Play,
    /// Values to try for a param or `mass`. Give it again for every combination
    #[arg(long, value_name = "[ENEMY.]NAME=A,B,C", required = true)]
    vary: Vec<Axis>,
    /// How many seeds to play, from --seed on [default: the scenario's, or 1]
    #[arg(long, value_name = "N")]
    seeds: Option<NonZero<u64>>,
    /// How long each run is [default: the scenario's, or 10]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Writes the rows to this file too
    #[arg(long, value_name = "FILE", value_parser = paths::output())]
    csv: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

/// The spreads of a row, by name. Every row has the same.
fn spreads<'a>(row: &'a Row, measures: &BTreeSet<&'a String>) -> Vec<(&'a str, Option<[f64; 3]>)> {
    let own = [("first_catch", row.first_catch.quartiles()), ("catches", row.catches.quartiles())];
    own.into_iter()
        .chain(
            measures
                .iter()
                .map(|name| (name.as_str(), row.measures.get(*name).and_then(Spread::quartiles))),
        )
        .collect()
}

/// Keeps a spreadsheet from taking it for a formula.
fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// The heading, and then each row. For a spreadsheet each spread is three cells.
fn cells(rows: &[Row], is_csv: bool) -> Vec<Vec<String>> {
    let measures = rows.iter().flat_map(|row| row.measures.keys()).collect();
    let text = |text: &str| if is_csv { inert(text) } else { text.to_owned() };
    let line = |row: &Row| {
        let value = |value: &ParamValue| {
            if let ParamValue::Text(own) = value { text(own) } else { value.to_string() }
        };
        let mut line: Vec<_> = row
            .settings
            .iter()
            .map(|setting| (text(&setting.key), value(&setting.value)))
            .collect();
        line.extend(
            [("runs", row.runs), ("caught", row.first_catch.count()), ("faulted", row.faulted)]
                .map(|(name, count)| (name.to_owned(), count.to_string())),
        );
        for (name, spread) in spreads(row, &measures) {
            match is_csv {
                true => line.extend(["q1", "median", "q3"].iter().enumerate().map(|(at, part)| {
                    (
                        format!("{part}_{name}"),
                        spread.map(|own| own[at].to_string()).unwrap_or_default(),
                    )
                })),
                false => line.push((
                    name.to_owned(),
                    spread.map_or("-".to_owned(), |[low, median, high]| {
                        format!("{median:.2} ({low:.2} to {high:.2})")
                    }),
                )),
            }
        }
        line.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
    };
    rows.iter().take(1).map(|row| line(row).0).chain(rows.iter().map(|row| line(row).1)).collect()
}

/// Whether it is the first line of a sweep's CSV, with no column added.
pub(super) fn is_heading(line: &str) -> bool {
    let Some((_, spreads)) = line.split_once("runs,caught,faulted,q1_") else { return false };
    let spreads = format!("q1_{spreads}");
    let columns =
        csv::Reader::from_reader(spreads.as_bytes()).headers().cloned().unwrap_or_default();
    columns
        .iter()
        .all(|column| ["q1_", "median_", "q3_"].iter().any(|part| column.starts_with(part)))
}

fn table(rows: &[Row]) -> String {
    let cells = cells(rows, false);
    let widths: Vec<_> = (0..cells[0].len())
        .map(|column| cells.iter().map(|line| line[column].chars().count()).max().unwrap_or(0))
        .collect();
    let lines = cells.iter().map(|line| {
        line.iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect::<String>()
            .trim_end()
            .to_owned()
    });
    lines
        .chain(["Medians, with quartiles. first_catch is in seconds, over the runs that had one."
            .to_owned()])
        .collect::<Vec<_>>()
        .join("\n")
}

fn row_json(row: &Row) -> Value {
    let plain = |value: &ParamValue| match value {
        ParamValue::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            json!(*number as i64)
        }
        ParamValue::Number(number) => json!(number),
        ParamValue::Bool(flag) => json!(flag),
        ParamValue::Text(text) => json!(text),
        other => json!(other.to_string()),
    };
    let spread = |spread: &Spread| {
        json!(
            spread
                .quartiles()
                .map(|[q1, median, q3]| json!({ "q1": q1, "median": median, "q3": q3 }))
        )
    };
    json!({
        "params": row.settings.iter().map(|setting| (setting.key.clone(), plain(&setting.value))).collect::<Value>(),
        "runs": row.runs,
        "caught": row.first_catch.count(),
        "faulted": row.faulted,
        "fault": row.fault.as_ref().map(|(_, fault)| JsonDiagnostic::from(fault)),
        "median_first_catch": row.first_catch.quartiles().map(|[_, median, _]| median),
        "first_catch": spread(&row.first_catch),
        "catches": spread(&row.catches),
        "measures": row.measures.iter().map(|(name, own)| (name.clone(), spread(own))).collect::<Value>(),
    })
}

impl Sweep {
    pub fn execute(&self) -> Result<Verdict, Failure> {
        let session = Session::open(self.play.setup()?, self.play.options())?;
        let trial = LoadedScenario::of(&session)?;
        let base = Run {
            seed: self.play.seed,
            settings: self.play.settings.clone(),
            ticks: ticks(self.seconds.unwrap_or(trial.scenario.seconds)),
        };
        let seeds = self.seeds.map_or(trial.scenario.seeds, NonZero::get);
        let sweep = sweep::Sweep::new(trial, base, self.vary.clone(), seeds)?;
        let [file] = destination::create([(self.csv.as_deref(), Kind::Table)], &session.inputs())?;
        let threads = self
            .play
            .threads
            .map(Into::into)
            .or(std::thread::available_parallelism().ok())
            .map_or(1, NonZero::get);
        let progress = ProgressBar::new(sweep.total());
        let rows = sweep.play(threads, || progress.inc(1));
        progress.finish_and_clear();
        if let Some((row, (turn, fault))) =
            rows.iter().find_map(|row| Some((row, row.fault.as_ref()?)))
        {
            warn(&format!(
                "{fault}\nThe first fault: {}, with seed {}.\n",
                row.label(),
                self.play.seed.wrapping_add(*turn)
            ));
        }
        if let Some(mut writer) = file.map(csv::Writer::from_writer) {
            let written = cells(&rows, true)
                .iter()
                .try_for_each(|line| writer.write_record(line))
                .and_then(|()| Ok(writer.flush()?));
            written.map_err(|error| {
                Diagnostic::error("--csv", format!("the table cannot be written: {error}"))
            })?;
        }
        self.output.print(&json!({ "rows": rows.iter().map(row_json).collect::<Value>() }), || {
            table(&rows)
        });
        Ok(Verdict::of(rows.iter().all(|row| row.faulted == 0)))
    }
}
