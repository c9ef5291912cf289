//! What scripts have printed, and what has gone wrong.

use std::collections::VecDeque;

use egui::{Align, Label, Layout, RichText, ScrollArea, Sense, Ui};

use super::{
    Command, Desk,
    trials::{Sweeps, Tests},
};
use crate::tools::session::Session;
use lurcher::{BodyId, Diagnostic, Severity};

/// Older lines are dropped.
const MAX_LINES: usize = 2000;
/// A line is folded into a like one among so many of the last, so that enemies who print by turns fold too.
const FOLDED: usize = 8;
const MAX_PROBLEMS_SHOWN: usize = 4;

struct Line {
    seconds: f64,
    speaker: Option<String>,
    diagnostic: Diagnostic,
    /// How many alike have come.
    count: usize,
}

#[derive(Default)]
pub(super) struct Console {
    lines: VecDeque<Line>,
    pub filter: Filter,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Filter {
    hidden: Vec<Severity>,
    /// What a line's message, file or speaker must have.
    text: String,
}

/// What shows under the arena.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tab {
    Console,
    Why,
    Plot,
    Time,
    Tests,
    Sweep,
}

impl Console {
    pub fn take_in(&mut self, session: &mut Session) {
        let log = session.take_log();
        let sandbox = &session.sandbox;
        self.add(sandbox.seconds(), log, |id| Some(sandbox.entity(id)?.name().to_owned()));
    }

    pub fn add(
        &mut self,
        seconds: f64,
        log: Vec<Diagnostic>,
        name: impl Fn(BodyId) -> Option<String>,
    ) {
        for diagnostic in log {
            let repeats = |last: &Line| {
                let is_error = diagnostic.severity == Severity::Error;
                last.diagnostic.is_like(&diagnostic)
                    && (is_error || last.diagnostic.enemy == diagnostic.enemy)
            };
            let recent = self.lines.len().saturating_sub(FOLDED)..self.lines.len();
            // A print is not moved, so that a few in each tick stand still. Anything else is news.
            if let Some(at) = recent.rev().find(|at| repeats(&self.lines[*at])) {
                (self.lines[at].seconds, self.lines[at].count) =
                    (seconds, self.lines[at].count + 1);
                let moved = (diagnostic.severity != Severity::Print).then(|| self.lines.remove(at));
                self.lines.extend(moved.flatten());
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

pub(super) fn show(
    ui: &mut Ui,
    desk: &Desk,
    tests: &mut Tests,
    sweeps: &mut Sweeps,
    commands: &mut Vec<Command>,
) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        for tab in [Tab::Console, Tab::Why, Tab::Plot, Tab::Time, Tab::Tests, Tab::Sweep] {
            commands.extend(
                ui.selectable_label(desk.tab == tab, format!("{tab:?}"))
                    .clicked()
                    .then_some(Command::ShowTab(tab)),
            );
        }
        if desk.tab == Tab::Console {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| filters(ui, desk, commands));
        }
    });
    match desk.tab {
        Tab::Console => lines(ui, desk, commands),
        Tab::Why => super::why::show(ui, desk, commands),
        Tab::Plot => super::plot::show(ui, desk, commands),
        Tab::Time => super::plot::times(ui, desk),
        Tab::Tests => tests.show(ui, desk, commands),
        Tab::Sweep => sweeps.show(ui, desk, commands),
    }
}

fn filters(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    let mut filter = desk.console.filter.clone();
    ui.menu_button("Show", |ui| {
        commands.extend(ui.button("Clear").clicked().then_some(Command::ClearConsole));
        for (severity, name) in
            [(Severity::Error, "Errors"), (Severity::Note, "Notes"), (Severity::Print, "Prints")]
        {
            let mut is_shown = !filter.hidden.contains(&severity);
            if ui.checkbox(&mut is_shown, name).changed() {
                filter.hidden.retain(|hidden| *hidden != severity);
                filter.hidden.extend((!is_shown).then_some(severity));
            }
        }
    });
    let field = ui.add(
        egui::TextEdit::singleline(&mut filter.text)
            .hint_text("Filter")
            .desired_width(ui.available_width().clamp(20.0, 120.0) - 10.0),
    );
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Filter"));
    commands.extend((filter != desk.console.filter).then_some(Command::Filter(filter)));
}

fn lines(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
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
        let text = format!("{prefix}{}: {}", problem.place(), problem.told());
        link(ui, RichText::new(text).color(red), problem);
    }
    let Filter { hidden, text } = &desk.console.filter;
    let has_text = |line: &Line| {
        [Some(&line.diagnostic.message), Some(&line.diagnostic.file), line.speaker.as_ref()]
            .into_iter()
            .flatten()
            .any(|own| own.contains(text))
    };
    let lines: Vec<_> = desk
        .console
        .lines
        .iter()
        .filter(|line| !hidden.contains(&line.diagnostic.severity) && has_text(line))
        .collect();
    let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(
        ui,
        ui.text_style_height(&egui::TextStyle::Monospace),
        lines.len(),
        |ui, rows| {
            for Line { seconds, speaker, diagnostic, count } in &lines[rows] {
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
                    _ => text,
                };
                link(ui, text, diagnostic);
            }
        },
    );
}
