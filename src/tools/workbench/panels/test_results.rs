//! The Tests tab: runs the project's tests on another thread after each save, and lists the
//! results.

use std::sync::mpsc::{Receiver, TryRecvError};

use egui::{Button, Context, ScrollArea, Ui};

use crate::tools::{
    analysis::expect::{self, ScenarioTestResult},
    workbench::{
        background,
        commands::{AppCommand, DialogKind, RunToReplay},
        state::AppState,
    },
};
use lurcher::Diagnostic;

/// The latest results of the project's tests, and any run that is under way.
#[derive(Default)]
pub(crate) struct TestsPanel {
    /// How many times the session had reloaded its files when the tests last started.
    started_at_reload: Option<u64>,
    running: Option<Receiver<Result<Vec<ScenarioTestResult>, Diagnostic>>>,
    results: Option<Result<Vec<ScenarioTestResult>, Diagnostic>>,
}

impl TestsPanel {
    /// Has the tests run again when the tab is next shown.
    pub fn mark_stale(&mut self) {
        self.started_at_reload = None;
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
        self.update(ui.ctx(), state);
        let results = match &self.results {
            Some(Ok(results)) => results.as_slice(),
            _ => &[],
        };
        let (passed, failed): (Vec<_>, Vec<_>) =
            results.iter().partition(|tested| matches!(tested.outcome, Ok((_, None))));

        ui.horizontal_wrapped(|ui| {
            let button = ui.add_enabled(
                state.source.can_edit_scenario(),
                Button::new("Make a test of this play"),
            );
            if button.on_hover_text("Up to the tick that is shown, or of the loop").clicked() {
                commands.push(AppCommand::OpenDialog(DialogKind::NewTest));
            }

            if self.running.is_some() {
                ui.weak("Running the tests");
            } else if let Some(Err(problem)) = &self.results {
                ui.colored_label(ui.visuals().error_fg_color, &problem.message);
            } else {
                ui.strong(format!("{} passed, {} failed", passed.len(), failed.len()));
            }
        });

        ScrollArea::vertical().id_salt("tests").auto_shrink(false).show(ui, |ui| {
            for tested in failed.into_iter().chain(passed) {
                ui.horizontal_wrapped(|ui| show_result(ui, tested, commands));
            }
        });
    }

    /// Collects the results of a finished run, and starts another if a file has been saved since.
    fn update(&mut self, context: &Context, state: &AppState) {
        if let Some(running) = &self.running {
            match running.try_recv() {
                Err(TryRecvError::Empty) => return,
                finished => self.results = finished.ok(),
            }
            self.running = None;
        }

        let reloads = state.source.scenario().map_or(0, |session| session.reloads);
        if self.started_at_reload != Some(reloads) {
            self.started_at_reload = Some(reloads);
            let content = state.workspace.project.root.join("content");
            self.running =
                Some(background::spawn(context, move || expect::test_scenarios(&content, None)));
        }
    }
}

/// Shows one test's result. A failure gets a button that replays the run that failed.
fn show_result(ui: &mut Ui, tested: &ScenarioTestResult, commands: &mut Vec<AppCommand>) {
    let error_color = ui.visuals().error_fg_color;
    let name = tested.file.stem();

    match &tested.outcome {
        Ok((_, None)) => {
            ui.label(format!("{name}: passed"));
        }
        Ok((scenario, Some(failure))) => {
            if ui.button(format!("Replay {name}")).clicked() {
                commands.push(AppCommand::ReplayRun(Box::new(RunToReplay {
                    scenario: scenario.clone(),
                    run: failure.run.clone(),
                    opens_at_end: true,
                })));
            }
            let problem = &failure.problem;
            ui.colored_label(error_color, &problem.message)
                .on_hover_text(problem.help.as_deref().unwrap_or(&problem.file));
        }
        Err(problems) => {
            if let Some(problem) = problems.first() {
                ui.colored_label(error_color, format!("{}: {}", problem.place(), problem.message));
            }
        }
    }
}
