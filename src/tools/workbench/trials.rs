//! The project's tests, and sweeps. Both play on threads of their own.

use std::{
    fs,
    io::Write,
    sync::{
        Arc,
        atomic::Ordering,
        mpsc::{self, Receiver},
    },
    time::Duration,
};

use egui::{Button, Context, DragValue, ProgressBar, ScrollArea, TextEdit, Ui};
use egui_plot::{Line, Plot, Points};

use super::{Command, Desk, Dialog, Workbench, rewind, theme};
use crate::tools::{
    analysis::{
        capture, expect,
        expect::Tested,
        loaded_scenario::{LoadedScenario, Run, ticks},
        sweep::{Axis, Row, Sweep},
    },
    sandbox::Recording,
};
use lurcher::{Diagnostic, inspector::palette};

fn in_background<T: Send + 'static>(
    context: &Context,
    work: impl FnOnce() -> T + Send + 'static,
) -> Receiver<T> {
    let (context, (sender, receiver)) = (context.clone(), mpsc::channel());
    std::thread::spawn(move || sender.send(work()).map(|()| context.request_repaint()).is_ok());
    receiver
}

#[derive(Default)]
pub(super) struct Tests {
    /// How many saves there had been when they last began.
    pub begun_at: Option<u64>,
    running: Option<Receiver<Result<Vec<Tested>, Diagnostic>>>,
    results: Option<Result<Vec<Tested>, Diagnostic>>,
}

impl Tests {
    /// Runs them again if there has been a save.
    pub fn follow(&mut self, context: &Context, desk: &Desk) {
        match self.running.as_ref().map(Receiver::try_recv) {
            Some(Err(mpsc::TryRecvError::Empty)) => return,
            Some(results) => (self.running, self.results) = (None, results.ok()),
            None => {}
        }
        if self.begun_at.replace(desk.session.reloads) != Some(desk.session.reloads) {
            let content = desk.project.root.join("content");
            self.running = Some(in_background(context, move || expect::test(&content, None)));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
        self.follow(ui.ctx(), desk);
        let (results, red) = (self.results.iter().flatten().flatten(), ui.visuals().error_fg_color);
        let has_passed = |tested: &&Tested| matches!(tested.outcome, Ok((_, None)));
        ui.horizontal(|ui| {
            let make = ui
                .button("Make a test of this play")
                .on_hover_text("Up to the tick that is shown, or of the loop");
            commands.extend(
                make.clicked()
                    .then(|| Command::Ask(Dialog::NewTest { name: String::new(), refusal: None })),
            );
            let passed = results.clone().filter(has_passed).count();
            match &self.results {
                _ if self.running.is_some() => ui.weak("Running the tests"),
                Some(Err(problem)) => ui.colored_label(red, &problem.message),
                _ => ui.strong(format!(
                    "{passed} passed, {} failed",
                    results.clone().count() - passed
                )),
            }
        });
        ScrollArea::vertical().id_salt("tests").auto_shrink(false).show(ui, |ui| {
            for Tested { file, outcome } in results
                .clone()
                .filter(|tested| !has_passed(tested))
                .chain(results.clone().filter(has_passed))
            {
                ui.horizontal_wrapped(|ui| match outcome {
                    Ok((_, None)) => _ = ui.label(format!("{}: passed", file.stem())),
                    Ok((trial, Some(failure))) => {
                        commands.extend(
                            ui.button(format!("Replay {}", file.stem())).clicked().then(|| {
                                Command::Replay(
                                    Box::new((trial.clone(), failure.run.clone())),
                                    true,
                                )
                            }),
                        );
                        ui.colored_label(red, &failure.problem.message).on_hover_text(
                            failure.problem.help.as_deref().unwrap_or(&failure.problem.file),
                        );
                    }
                    Err(problems) => problems.iter().take(1).for_each(|problem| {
                        _ = ui
                            .colored_label(red, format!("{}: {}", problem.place(), problem.message))
                    }),
                });
            }
        });
    }
}

pub(super) struct Sweeps {
    /// As `--vary` takes them, with spaces between.
    vary: String,
    seeds: u64,
    sweep: Option<Arc<Sweep>>,
    running: Option<Receiver<Vec<Row>>>,
    rows: Vec<Row>,
    refusal: Option<String>,
    /// The row and the seed to replay.
    chosen: [u64; 2],
}

impl Default for Sweeps {
    fn default() -> Self {
        Self {
            vary: String::new(),
            seeds: 20,
            sweep: None,
            running: None,
            rows: Vec::new(),
            refusal: None,
            chosen: [0; 2],
        }
    }
}

impl Sweeps {
    fn begin(&mut self, context: &Context, desk: &Desk) -> Result<(), String> {
        let told = Diagnostic::told;
        let vary = self.vary.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let axes = vary.split_whitespace().map(str::parse).collect::<Result<Vec<Axis>, _>>()?;
        axes.first().ok_or("say what to vary, such as lead=0,0.5,1")?;
        let trial = LoadedScenario::of(&desk.session).map_err(|problems| told(&problems[0]))?;
        let base = Run { ticks: ticks(trial.scenario.seconds), ..Run::default() };
        let sweep =
            Arc::new(Sweep::new(trial, base, axes, self.seeds).map_err(|problem| told(&problem))?);
        (self.sweep, self.rows, self.chosen) = (Some(sweep.clone()), Vec::new(), [0; 2]);
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get() - 1);
        self.running = Some(in_background(context, move || sweep.play(threads, || {})));
        Ok(())
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
        if let Some(rows) = self.running.as_ref().and_then(|running| running.try_recv().ok()) {
            (self.rows, self.running) = (rows, None);
        }
        ui.horizontal_wrapped(|ui| {
            let label = ui.label("Vary");
            ui.add(
                TextEdit::singleline(&mut self.vary)
                    .hint_text("NAME=A,B NAME=C,D")
                    .desired_width(150.0),
            )
            .labelled_by(label.id);
            let label = ui.label("Seeds");
            ui.add(DragValue::new(&mut self.seeds).range(1..=1000)).labelled_by(label.id);
            if let Some(sweep) = self.sweep.as_ref().filter(|_| self.running.is_some()) {
                if ui.button("Stop").clicked() {
                    sweep.begun.store(sweep.total(), Ordering::Relaxed);
                }
                ui.add(
                    ProgressBar::new(
                        sweep.begun.load(Ordering::Relaxed) as f32 / sweep.total() as f32,
                    )
                    .desired_width(90.0),
                );
                ui.ctx().request_repaint_after(Duration::from_millis(100));
            } else if ui
                .add_enabled(!desk.session.is_recording(), Button::new("Run the sweep"))
                .clicked()
            {
                self.refusal = self.begin(ui.ctx(), desk).err();
            }
            self.refusal
                .iter()
                .for_each(|why| _ = ui.colored_label(ui.visuals().error_fg_color, why));
        });
        let Some(sweep) = self.sweep.clone().filter(|_| !self.rows.is_empty()) else {
            ui.allocate_space(ui.available_size());
            return;
        };
        ui.horizontal_wrapped(|ui| {
            let (row, last) = (
                &self.rows[self.chosen[0] as usize],
                [self.rows.len() as u64 - 1, sweep.seeds - 1],
            );
            let median = row.first_catch.quartiles().map(|[low, median, high]| {
                format!(", first at {median:.2} s ({low:.2} to {high:.2})")
            });
            ui.label(format!(
                "{}, {}: {} of {} caught{}, {} faulted",
                sweep.trial.document.location.stem(),
                row.label(),
                row.first_catch.count(),
                row.runs,
                median.unwrap_or_default(),
                row.faulted
            ));
            ui.end_row();
            for ((name, value), last) in ["row", "seed"].into_iter().zip(&mut self.chosen).zip(last)
            {
                let label = ui.label(name);
                ui.add(DragValue::new(value).range(0..=last).speed(0.1)).labelled_by(label.id);
            }
            let replay = || {
                Command::Replay(
                    Box::new((sweep.trial.clone(), sweep.run(self.chosen[0], self.chosen[1]))),
                    false,
                )
            };
            commands.extend(ui.button("Replay this run").clicked().then(replay));
        });
        self.clearance(ui, &sweep);
    }

    /// A dot for each run, which a click chooses. A run with no catch is a cross at the top.
    fn clearance(&mut self, ui: &mut Ui, sweep: &Sweep) {
        let [sky, orange] =
            [palette::SKY, palette::ORANGE].map(|color| theme::ink(ui.visuals(), color));
        let (rows, never, kept) =
            (&self.rows, sweep.trial.scenario.seconds, sweep.seeds.min(50) as f64);
        let dots = || {
            rows.iter().zip(0_u64..).flat_map(|(row, at)| {
                row.firsts.iter().map(move |(seed, first)| {
                    (
                        [at, *seed],
                        [
                            at as f64 + ((*seed as f64 + 0.5) / kept - 0.5) * 0.6,
                            first.unwrap_or(never),
                        ],
                        first.is_some(),
                    )
                })
            })
        };
        let label = |mark: egui_plot::GridMark, _: &_| {
            rows.get(mark.value as usize)
                .filter(|_| mark.value.fract() == 0.0 && mark.value >= 0.0)
                .map(|row| {
                    row.settings
                        .iter()
                        .map(|setting| setting.value.to_string().replace('"', ""))
                        .collect::<Vec<_>>()
                        .join("\n")
                })
                .unwrap_or_default()
        };
        let clearance = Plot::new("sweep")
            .y_axis_label("first catch, s")
            .x_axis_formatter(label)
            .x_grid_spacer(egui_plot::uniform_grid_spacer(|_| [1.0, 1.0, 1.0]))
            .allow_scroll(false)
            .show(ui, |plot| {
                for (is_caught, name, shape) in [
                    (true, "caught", egui_plot::MarkerShape::Circle),
                    (false, "never caught", egui_plot::MarkerShape::Cross),
                ] {
                    plot.points(
                        Points::new(
                            name,
                            dots()
                                .filter(|dot| dot.2 == is_caught)
                                .map(|dot| dot.1)
                                .collect::<Vec<_>>(),
                        )
                        .radius(2.5)
                        .shape(shape)
                        .color(sky),
                    );
                }
                for (at, [low, median, high]) in rows
                    .iter()
                    .enumerate()
                    .filter_map(|(at, row)| Some((at as f64, row.first_catch.quartiles()?)))
                {
                    plot.line(
                        Line::new("median", vec![[at - 0.35, median], [at + 0.35, median]])
                            .width(2.0)
                            .color(orange),
                    );
                    plot.line(Line::new("quartiles", vec![[at, low], [at, high]]).color(orange));
                }
                plot.points(
                    Points::new(
                        "chosen",
                        dots()
                            .filter(|dot| dot.0 == self.chosen)
                            .map(|dot| dot.1)
                            .collect::<Vec<_>>(),
                    )
                    .radius(6.0)
                    .filled(false)
                    .color(orange),
                );
            });
        if let Some(pointer) =
            clearance.response.interact_pointer_pos().filter(|_| clearance.response.clicked())
        {
            let gap = |[x, y]: [f64; 2]| {
                clearance
                    .transform
                    .position_from_point(&egui_plot::PlotPoint::new(x, y))
                    .distance(pointer)
            };
            self.chosen = dots()
                .min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)))
                .map_or(self.chosen, |dot| dot.0);
        }
    }
}

impl Workbench {
    pub(super) fn replay(
        &mut self,
        context: &Context,
        (trial, run): &(LoadedScenario, Run),
        opens_at_the_end: bool,
    ) -> Result<(), String> {
        let mut file = Vec::new();
        trial.record(run, opens_at_the_end, &mut file).map_err(|error| error.to_string())?;
        let label = format!("{}, seed {}", trial.document.location.stem(), run.seed);
        self.show_recording(
            context,
            rewind::open(Recording::unpack(&file[..])?, &label, None)
                .map_err(|problem| problem.message)?,
        );
        Ok(())
    }

    pub(super) fn new_test(&mut self, name: &str) -> Result<(), String> {
        let Desk { session, timeline, .. } = &self.desk;
        let text = capture(
            session,
            timeline,
            timeline.looped.clone().unwrap_or(0..session.sandbox.ticks()),
        )?;
        let file = session
            .setup()
            .scenario
            .parent()
            .join(&format!("{}.ron", super::files::plain_name(name.trim_end_matches(".ron"))?));
        let path = file.on_disk().ok_or(
            "this scenario is built in: change it and save first, which copies the project",
        )?;
        fs::File::create_new(path)
            .and_then(|mut new| new.write_all(text.as_bytes()))
            .map_err(|error| error.to_string())?;
        self.buffers.open(file, None);
        (self.tests.begun_at, self.desk.scenarios) = (None, self.desk.project.scenarios());
        Ok(())
    }
}
