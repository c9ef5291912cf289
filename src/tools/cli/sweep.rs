//! `lurcher sweep`: plays a scenario with every combination of some values, and prints a row for each combination.

use std::{fs::File, num::NonZero, path::PathBuf, thread};

use clap::Args;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::{
    output::{CommandError, OutputArgs, Verdict, print_stderr},
    output_files::{self, OutputKind},
    parsers,
    scenario_args::ScenarioArgs,
    sweep_table,
};
use crate::tools::{
    analysis::{
        loaded_scenario::{LoadedScenario, RunSpec, seconds_to_ticks},
        sweep::{Sweep, SweepAxis, SweepRow},
    },
    session::Session,
};
use lurcher::Diagnostic;

#[derive(Args)]
#[command(after_help = "Example:\n  lurcher sweep juke --vary lead=0,0.5,1 --seeds 50")]
pub(super) struct SweepArgs {
    #[command(flatten)]
    play: ScenarioArgs,
    /// Values to try for anything that --set takes. Repeat --vary to try every combination
    #[arg(long, value_name = "[ENEMY.]NAME=A,B,C", required = true)]
    vary: Vec<SweepAxis>,
    /// How many seeds to play, from --seed on [default: the scenario's `seeds`, or 1]
    #[arg(long, value_name = "N")]
    seeds: Option<NonZero<u64>>,
    /// How long each run is [default: the scenario's `seconds`, or 10]
    #[arg(long, value_name = "S", value_parser = parsers::seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Writes the rows to this file too
    #[arg(long, value_name = "FILE", value_parser = parsers::output_path())]
    csv: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl SweepArgs {
    pub fn execute(&self) -> Result<Verdict, CommandError> {
        let session = Session::open(self.play.paths()?, self.play.options())?;
        let sweep = self.plan(&session)?;
        let outputs = [(self.csv.as_deref(), OutputKind::SweepTable)];
        let [csv_file] = output_files::create(outputs, &session.paths_on_disk())?;

        let progress = ProgressBar::new(sweep.run_count());
        let rows = sweep.play(self.thread_count(), || progress.inc(1));
        progress.finish_and_clear();

        self.print_first_fault(&rows);
        if let Some(file) = csv_file {
            write_csv(file, &rows).map_err(|error| {
                Diagnostic::error("--csv", format!("the table cannot be written: {error}"))
            })?;
        }
        let json = json!({ "rows": rows.iter().map(sweep_table::row_json).collect::<Value>() });
        self.output.print(&json, || sweep_table::text(&rows));
        Ok(Verdict::passed_if(rows.iter().all(|row| row.faulted == 0)))
    }

    fn plan(&self, session: &Session) -> Result<Sweep, CommandError> {
        let loaded = LoadedScenario::from_session(session)?;
        let base = RunSpec {
            seed: self.play.seed,
            settings: self.play.settings.clone(),
            ticks: seconds_to_ticks(self.seconds.unwrap_or(loaded.scenario.seconds)),
        };
        let seeds = self.seeds.map_or(loaded.scenario.seeds, NonZero::get);
        Ok(Sweep::new(loaded, base, self.vary.clone(), seeds)?)
    }

    fn thread_count(&self) -> usize {
        match self.play.threads {
            Some(count) => count.get().into(),
            None => thread::available_parallelism().map_or(1, NonZero::get),
        }
    }

    fn print_first_fault(&self, rows: &[SweepRow]) {
        if let Some((row, fault)) = rows.iter().find_map(|row| Some((row, row.fault.as_ref()?))) {
            print_stderr(&format!(
                "{}\nThe first fault: {}, with seed {}.\n",
                fault.diagnostic,
                row.label(),
                self.play.seed.wrapping_add(fault.seed_index)
            ));
        }
    }
}

fn write_csv(file: File, rows: &[SweepRow]) -> csv::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    for record in sweep_table::csv_records(rows) {
        writer.write_record(record)?;
    }
    Ok(writer.flush()?)
}
