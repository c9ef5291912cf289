//! The Sweep tab: plays the scenario with many settings and seeds on other threads, and plots when
//! the player was first caught in each run.

use std::{
    sync::{Arc, atomic::Ordering, mpsc::Receiver},
    time::Duration,
};

use egui::{Button, Context, DragValue, ProgressBar, TextEdit, Ui};
use egui_plot::{GridMark, Line, MarkerShape, Plot, PlotPoint, Points};

use crate::tools::{
    analysis::{
        loaded_scenario::{LoadedScenario, RunSpec, seconds_to_ticks},
        sweep::{Sweep, SweepAxis, SweepRow},
    },
    workbench::{
        background,
        commands::{AppCommand, RunToReplay},
        state::AppState,
        theme,
    },
};
use lurcher::inspector::palette;

/// The settings of the next sweep, and the results of the last one.
pub(crate) struct SweepPanel {
    /// The params to vary, each as `--vary` takes it, with spaces between them.
    vary: String,
    /// How many seeds each combination of settings is played with.
    seeds: u64,
    sweep: Option<Arc<Sweep>>,
    running: Option<Receiver<Vec<SweepRow>>>,
    /// The results, with a row for each combination of settings.
    rows: Vec<SweepRow>,
    /// Why the last sweep could not start.
    error: Option<String>,
    /// The run that "Replay this run" opens.
    selected: SweepRunId,
}

/// Names one run of a sweep.
#[derive(Clone, Copy, Default, PartialEq)]
struct SweepRunId {
    row: u64,
    seed: u64,
}

/// One run in the plot.
struct RunDot {
    run: SweepRunId,
    /// The row's place along x, and the seconds to the first catch.
    position: [f64; 2],
    is_caught: bool,
}

impl Default for SweepPanel {
    fn default() -> Self {
        Self {
            vary: String::new(),
            seeds: 20,
            sweep: None,
            running: None,
            rows: Vec::new(),
            error: None,
            selected: SweepRunId::default(),
        }
    }
}

impl SweepPanel {
    pub fn show(&mut self, ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
        if let Some(rows) = self.running.as_ref().and_then(|running| running.try_recv().ok()) {
            self.rows = rows;
            self.running = None;
        }

        ui.horizontal_wrapped(|ui| self.show_settings(ui, state));
        match self.sweep.clone() {
            Some(sweep) if !self.rows.is_empty() => {
                ui.horizontal_wrapped(|ui| self.show_selected_run(ui, &sweep, commands));
                self.show_plot(ui, &sweep);
            }
            _ => {
                ui.allocate_space(ui.available_size());
            }
        }
    }

    /// Starts a sweep of the scenario in play, or returns why it cannot.
    fn start(&mut self, context: &Context, state: &AppState) -> Result<(), String> {
        // A space after a comma does not start another param.
        let vary = self.vary.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let axes =
            vary.split_whitespace().map(str::parse).collect::<Result<Vec<SweepAxis>, _>>()?;
        if axes.is_empty() {
            return Err("say what to vary, such as lead=0,0.5,1".to_owned());
        }

        let session = state.source.scenario().ok_or("a sweep needs a scenario")?;
        let loaded = LoadedScenario::from_session(session)
            .map_err(|problems| problems[0].message_with_help())?;
        let base =
            RunSpec { ticks: seconds_to_ticks(loaded.scenario.seconds), ..RunSpec::default() };
        let sweep = Sweep::new(loaded, base, axes, self.seeds)
            .map_err(|problem| problem.message_with_help())?;
        let sweep = Arc::new(sweep);
        self.sweep = Some(sweep.clone());
        self.rows = Vec::new();
        self.selected = SweepRunId::default();

        // One core is left for the window.
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
        self.running = Some(background::spawn(context, move || sweep.play(threads, || {})));
        Ok(())
    }

    /// Shows the fields that set up a sweep, and the button that starts or stops it.
    fn show_settings(&mut self, ui: &mut Ui, state: &AppState) {
        let label = ui.label("Vary");
        let field = TextEdit::singleline(&mut self.vary).hint_text("NAME=A,B NAME=C,D");
        ui.add(field.desired_width(150.0)).labelled_by(label.id);
        let label = ui.label("Seeds");
        ui.add(DragValue::new(&mut self.seeds).range(1..=1000)).labelled_by(label.id);

        if self.running.is_some()
            && let Some(sweep) = &self.sweep
        {
            if ui.button("Stop").clicked() {
                // The threads stop when they find that every run has been begun.
                sweep.runs_started.store(sweep.run_count(), Ordering::Relaxed);
            }
            let progress =
                sweep.runs_started.load(Ordering::Relaxed) as f32 / sweep.run_count() as f32;
            ui.add(ProgressBar::new(progress).desired_width(90.0));
            ui.ctx().request_repaint_after(Duration::from_millis(100));
        } else {
            let button = Button::new("Run the sweep");
            if ui.add_enabled(state.source.can_edit_scenario(), button).clicked() {
                self.error = self.start(ui.ctx(), state).err();
            }
        }

        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
    }

    /// Shows a summary of the selected run's row, and the controls that select and replay a run.
    fn show_selected_run(&mut self, ui: &mut Ui, sweep: &Sweep, commands: &mut Vec<AppCommand>) {
        let row = &self.rows[self.selected.row as usize];
        let first_catch = match row.first_catch.quartiles() {
            Some([low, median, high]) => {
                format!(", first at {median:.2} s ({low:.2} to {high:.2})")
            }
            None => String::new(),
        };
        ui.label(format!(
            "{}, {}: {} of {} caught{first_catch}, {} faulted",
            sweep.loaded.document.location.stem(),
            row.label(),
            row.first_catch.count(),
            row.runs,
            row.faulted
        ));
        ui.end_row();
        if row.has_fight() {
            ui.label(fight_summary(row));
            ui.end_row();
        }

        for (name, value, count) in [
            ("row", &mut self.selected.row, self.rows.len() as u64),
            ("seed", &mut self.selected.seed, sweep.seeds),
        ] {
            let label = ui.label(name);
            ui.add(DragValue::new(value).range(0..=count - 1).speed(0.1)).labelled_by(label.id);
        }

        if ui.button("Replay this run").clicked() {
            commands.push(AppCommand::ReplayRun(Box::new(RunToReplay {
                scenario: sweep.loaded.clone(),
                run: sweep.run_spec(self.selected.row, self.selected.seed),
                opens_at_end: false,
            })));
        }
    }

    /// Plots a dot for each run, which a click selects. A run with no catch is a cross at the top.
    fn show_plot(&mut self, ui: &mut Ui, sweep: &Sweep) {
        let dot_color = theme::readable(ui.visuals(), palette::SKY);
        let accent = theme::readable(ui.visuals(), palette::ORANGE);
        let rows = &self.rows;
        let dots = run_dots(rows, sweep);
        let positions = |is_wanted: &dyn Fn(&RunDot) -> bool| -> Vec<_> {
            dots.iter().filter(|dot| is_wanted(dot)).map(|dot| dot.position).collect()
        };

        let plot = Plot::new("sweep")
            .y_axis_label("first catch, s")
            .x_axis_formatter(|mark, _| axis_label(rows, mark))
            .x_grid_spacer(egui_plot::uniform_grid_spacer(|_| [1.0, 1.0, 1.0]))
            .allow_scroll(false);
        let shown = plot.show(ui, |plot| {
            for (is_caught, name, shape) in
                [(true, "caught", MarkerShape::Circle), (false, "never caught", MarkerShape::Cross)]
            {
                let points = Points::new(name, positions(&|dot| dot.is_caught == is_caught));
                plot.points(points.radius(2.5).shape(shape).color(dot_color));
            }

            for (index, row) in rows.iter().enumerate() {
                let Some([low, median, high]) = row.first_catch.quartiles() else { continue };
                let x = index as f64;
                let bar = vec![[x - 0.35, median], [x + 0.35, median]];
                plot.line(Line::new("median", bar).width(2.0).color(accent));
                plot.line(Line::new("quartiles", vec![[x, low], [x, high]]).color(accent));
            }

            let ring = Points::new("chosen", positions(&|dot| dot.run == self.selected));
            plot.points(ring.radius(6.0).filled(false).color(accent));
        });

        if shown.response.clicked()
            && let Some(pointer) = shown.response.interact_pointer_pos()
        {
            let distance = |dot: &RunDot| {
                let [x, y] = dot.position;
                shown.transform.position_from_point(&PlotPoint::new(x, y)).distance(pointer)
            };
            if let Some(nearest) = dots.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                self.selected = nearest.run;
            }
        }
    }
}

/// Returns a row's median damage and time to kill, and its mix of attacks.
fn fight_summary(row: &SweepRow) -> String {
    let mut parts = Vec::new();
    if let Some([low, median, high]) = row.damage_taken.quartiles() {
        parts.push(format!("{median:.1} damage taken ({low:.1} to {high:.1})"));
    }
    if let Some([_, median, _]) = row.time_to_kill.quartiles() {
        parts.push(format!(
            "{} of {} killed, at {median:.2} s",
            row.time_to_kill.count(),
            row.runs
        ));
    }
    for name in row.attack_counts.keys() {
        parts.push(format!("{name} {:.0}%", 100.0 * row.attack_share(name)));
    }
    parts.join(", ")
}

/// Returns a dot for each run that the rows have kept. A row's dots are spread sideways by seed.
fn run_dots(rows: &[SweepRow], sweep: &Sweep) -> Vec<RunDot> {
    let run_seconds = sweep.loaded.scenario.seconds;
    let kept_seeds = sweep.seeds.min(50) as f64;

    let mut dots = Vec::new();
    for (row, index) in rows.iter().zip(0_u64..) {
        for (seed, first_catch) in &row.first_catch_by_seed {
            let x = index as f64 + ((*seed as f64 + 0.5) / kept_seeds - 0.5) * 0.6;
            dots.push(RunDot {
                run: SweepRunId { row: index, seed: *seed },
                position: [x, first_catch.unwrap_or(run_seconds)],
                is_caught: first_catch.is_some(),
            });
        }
    }
    dots
}

/// Returns the label for a mark on the x axis: the settings of the row there, one to a line.
fn axis_label(rows: &[SweepRow], mark: GridMark) -> String {
    let is_at_row = mark.value.fract() == 0.0 && mark.value >= 0.0;
    match rows.get(mark.value as usize) {
        Some(row) if is_at_row => {
            let values = row.settings.iter().map(|setting| setting.value.to_string());
            values.collect::<Vec<_>>().join("\n").replace('"', "")
        }
        _ => String::new(),
    }
}
