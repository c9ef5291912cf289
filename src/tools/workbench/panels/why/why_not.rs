//! Answers "why not?" for one state: for each place that could have chosen it, says what stood in the way.

use egui::{Button, Frame, Ui};

use super::lines;
use crate::tools::{
    analysis::lint::WayIn,
    workbench::{
        commands::AppCommand,
        layout::Pane,
        state::{AppState, Hindrance, find_hindrance},
        story::{HappeningKind, Quantity},
        widgets::named,
    },
};
use lurcher::{
    MindView,
    introspect::{ExecutedLine, Explanation},
};

pub(super) fn show(
    ui: &mut Ui,
    state: &AppState,
    explanation: &Explanation,
    wanted: &str,
    commands: &mut Vec<AppCommand>,
) {
    let Some(mind) = state.selected_mind() else { return };
    Frame::group(ui.style()).fill(ui.visuals().faint_bg_color).show(ui, |ui| {
        let show_close = |ui: &mut Ui| named(ui.add(Button::new("×").frame(false)), "Stop asking");
        let (_, close) =
            egui::Sides::new().show(ui, |ui| ui.strong(format!("Why not {wanted}?")), show_close);
        if close.clicked() {
            commands.push(AppCommand::AskWhyNot(None));
        }

        if mind.state() == wanted {
            ui.label(format!("It is in {wanted}."));
        } else if mind.next_state() == Some(wanted) {
            ui.label(format!("It has chosen {wanted}, and enters it when it next thinks."));
        } else if let Some(left) = leaving_in_this_tick(state, wanted) {
            ui.label(format!("It was in {wanted}, but in this tick it {left}."));
        } else if explanation.fault.is_some() {
            ui.label("A fault has stopped its script.");
        } else if explanation.is_truncated {
            ui.label("Too many lines ran to tell.");
        } else if !explanation.ran {
            ui.label("Its script did not run in this tick.");
        } else if let Some(facts) = &state.selection.script.facts {
            let mut ways: Vec<_> =
                facts.ways_in.iter().filter(|(_, way)| way.leads_to(wanted)).collect();
            // A name that is worked out may be any, so such a line is of interest only if no line names the state.
            let is_named = ways.iter().any(|(_, way)| !way.is_computed());
            ways.retain(|(_, way)| !way.is_computed() || (!is_named && way.is_in_state_or_hook()));
            if ways.is_empty() {
                ui.label(format!("No line of the script returns \"{wanted}\"."));
            }
            // What was decided in this tick tells more than what did not run.
            ways.sort_by_key(|(file, way)| !find_hindrance(explanation, file, way).has_lines());
            for (file, way) in ways {
                ui.push_id((file, way.line), |ui| {
                    Answer { state, mind, explanation, commands }.show(ui, file, way)
                });
            }
        }
    });
}

/// Tells how the enemy left the state `wanted` in the tick that is explained, if it did. It may have entered it only just before.
fn leaving_in_this_tick(state: &AppState, wanted: &str) -> Option<String> {
    let tick = state.selection.explained_tick()?;
    let leaves = |kind: &&HappeningKind| matches!(kind, HappeningKind::Enters(transition) if transition.old_state() == wanted);
    let left = state
        .selected_track()?
        .happenings_in(tick..tick + 1)
        .map(|happening| &happening.kind)
        .rfind(leaves)?;
    Some(left.describe(&|id| state.name_of(id)))
}

struct Answer<'a> {
    state: &'a AppState,
    mind: MindView<'a>,
    explanation: &'a Explanation,
    commands: &'a mut Vec<AppCommand>,
}

impl Answer<'_> {
    fn show(&mut self, ui: &mut Ui, file: &str, way: &WayIn) {
        let hindrance = find_hindrance(self.explanation, file, way);
        let reason = match &hindrance {
            Hindrance::Condition(_) => "this stood in the way:".to_owned(),
            Hindrance::EarlierReturn(_) => "its function returned before that:".to_owned(),
            Hindrance::NoEvent(event) => format!("it handled no {event} in this tick."),
            Hindrance::OtherState(name) => {
                match self.mind.step().filter(|_| name == self.mind.state()) {
                    Some((step, steps)) => format!("the sequence is at step {step} of {steps}."),
                    None => format!("it is not in {name}."),
                }
            }
            Hindrance::NotCalled => "that did not run in this tick.".to_owned(),
        };
        let owner =
            if way.owner.is_empty() { String::new() } else { format!(", in {}", way.owner) };

        ui.add_space(3.0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if ui.link(format!("Line {}", way.line)).on_hover_text(file).clicked() {
                self.commands.extend(lines::open(self.state, file, way.line));
            }
            let verb = if way.is_computed() { "works out a state" } else { "chooses it" };
            ui.label(format!("{owner}, {verb}, but {reason}"));
        });

        match hindrance {
            Hindrance::Condition(indexes) | Hindrance::EarlierReturn(indexes) => {
                let has_choice = self.explanation.lines[indexes.clone()]
                    .iter()
                    .any(|line| line.line == way.line);
                lines::show(ui, self.state, self.explanation, indexes.clone(), self.commands);
                self.show_memory_links(ui, &self.explanation.lines[indexes]);
                self.show_scores(ui, has_choice);
            }
            Hindrance::NoEvent(event) => self.show_last_event(ui, &event),
            Hindrance::OtherState(name) if name != self.mind.state() => {
                let link = ui.link(format!("Ask why not {name}"));
                self.commands.extend(link.clicked().then_some(AppCommand::AskWhyNot(Some(name))));
            }
            _ => {}
        }
    }

    /// For each slot of memory that the lines read, shows a link to where it was last set, and one that plots it.
    fn show_memory_links(&mut self, ui: &mut Ui, lines: &[ExecutedLine]) {
        let names = || lines.iter().flat_map(|line| &line.values).map(|value| &value.name);
        for (slot, value) in self.mind.memory() {
            if !names().any(|name| name.split('.').take(2).eq(["mem", slot])) {
                continue;
            }
            ui.horizontal_wrapped(|ui| {
                if let Some(tick) = self.state.last_change(slot) {
                    let text = format!(
                        "mem.{slot} was last set at {}",
                        self.state.game_time().text_after(tick)
                    );
                    self.commands.extend(
                        ui.link(text)
                            .clicked()
                            .then(|| AppCommand::GoToLastChange(slot.to_owned())),
                    );
                }
                let quantity = Quantity::memory(slot);
                let can_plot = value.as_number().is_some()
                    && !self.state.view.plot.quantities.contains(&quantity);
                if can_plot && ui.link(format!("Plot mem.{slot}")).clicked() {
                    self.commands.extend([
                        AppCommand::TogglePlottedQuantity(quantity),
                        AppCommand::reveal(Pane::Plot),
                    ]);
                }
            });
        }
    }

    /// Shows how each option scored, if the state was among those of a `choose` that has just run.
    fn show_scores(&self, ui: &mut Ui, has_choice: bool) {
        let has_chosen = self
            .explanation
            .lines
            .iter()
            .flat_map(|line| &line.uses)
            .any(|used| used.name == "choose");
        if has_choice && has_chosen {
            let scores: Vec<_> =
                self.mind.options().map(|(name, score, _)| format!("{name} {score:.2}")).collect();
            ui.label(format!("The scores were: {}.", scores.join(", ")));
        }
    }

    /// Tells of the last time that the event came to the enemy, or nearly did.
    fn show_last_event(&mut self, ui: &mut Ui, event: &str) {
        let state = self.state;
        let Some(track) = state.selected_track() else { return };
        let mut earlier = track.happenings_in(0..state.world().ticks()).rev();
        match earlier.find(|happening| happening.kind.event_name() == Some(event)) {
            Some(last) => {
                let what = last.kind.describe(&|id| state.name_of(id));
                if ui
                    .link(format!("At {} it {what}.", state.game_time().text_after(last.tick)))
                    .clicked()
                {
                    self.commands.push(AppCommand::GoTo { tick: last.tick, body: None });
                }
            }
            None if state.tracker.is_working() => {}
            None => _ = ui.weak(format!("No {event} has come to it so far.")),
        }
    }
}
