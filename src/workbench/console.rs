//! What scripts have printed, and what has gone wrong.

use std::collections::VecDeque;

use egui::{Align, Label, Layout, RichText, ScrollArea, Sense, Ui};

use super::{Command, Desk};
use crate::{BodyId, Diagnostic, Severity, lab::Session};

/// Older lines are dropped.
const MAX_LINES: usize = 2000;
const MAX_PROBLEMS_SHOWN: usize = 4;

struct Line {
    seconds: f64,
    speaker: Option<String>,
    diagnostic: Diagnostic,
    /// How many alike came in a row.
    count: usize,
}

#[derive(Default)]
pub(super) struct Console {
    lines: VecDeque<Line>,
}

impl Console {
    pub fn take_in(&mut self, session: &mut Session) {
        let log = session.take_log();
        let sandbox = &session.sandbox;
        self.add(sandbox.seconds(), log, |id| Some(sandbox.member(id)?.name().to_owned()));
    }

    pub fn add(
        &mut self,
        seconds: f64,
        log: Vec<Diagnostic>,
        name: impl Fn(BodyId) -> Option<String>,
    ) {
        for diagnostic in log {
            let repeats = |last: &&mut Line| {
                let is_error = diagnostic.severity == Severity::Error;
                last.diagnostic.is_like(&diagnostic)
                    && (is_error || last.diagnostic.enemy == diagnostic.enemy)
            };
            if let Some(last) = self.lines.back_mut().filter(repeats) {
                (last.seconds, last.count) = (seconds, last.count + 1);
                continue;
            }
            let speaker = diagnostic.enemy.and_then(&name);
            self.lines.push_back(Line { seconds, speaker, diagnostic, count: 1 });
        }
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    pub fn clear(&mut self) {
        self.lines.clear();
    }
}

pub(super) fn show(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        for (title, is_why) in [("Console", false), ("Why", true)] {
            commands.extend(
                ui.selectable_label(desk.shows_why == is_why, title)
                    .clicked()
                    .then_some(Command::ShowWhy(is_why)),
            );
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands.extend(ui.small_button("Clear").clicked().then_some(Command::ClearConsole));
        });
    });
    if desk.shows_why {
        return super::why::show(ui, desk, commands);
    }
    let mut link = |ui: &mut Ui, text: RichText, diagnostic: &Diagnostic| {
        let label = Label::new(text.monospace()).truncate().selectable(false).sense(Sense::CLICK);
        if ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            let source = desk.session.source_of(diagnostic);
            commands.extend(source.map(|(file, line)| Command::Open(file, line)));
        }
    };
    let red = ui.visuals().error_fg_color;
    for problem in desk.session.problems().take(MAX_PROBLEMS_SHOWN) {
        let is_error = problem.severity == Severity::Error;
        let (prefix, red) =
            if is_error { ("Not loaded: ", red) } else { ("", ui.visuals().warn_fg_color) };
        let text = format!("{prefix}{}: {}", problem.place(), problem.message);
        link(ui, RichText::new(text).color(red), problem);
    }
    let lines = &desk.console.lines;
    let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(
        ui,
        ui.text_style_height(&egui::TextStyle::Monospace),
        lines.len(),
        |ui, rows| {
            for Line { seconds, speaker, diagnostic, count } in lines.range(rows) {
                let source = match (speaker, diagnostic.severity) {
                    (Some(name), Severity::Print) => name.clone(),
                    (Some(name), _) => format!("{name} at {}", diagnostic.place()),
                    (None, _) => diagnostic.place(),
                };
                let repeats = if *count > 1 { format!(" (×{count})") } else { String::new() };
                let message = diagnostic.message.replace('\n', " ");
                let text = RichText::new(format!("{seconds:6.2}  {source}: {message}{repeats}"));
                let text = match diagnostic.severity {
                    Severity::Error => text.color(red.gamma_multiply(0.8)),
                    Severity::Note => text.weak(),
                    Severity::Print => text,
                };
                link(ui, text, diagnostic);
            }
        },
    );
}
