//! Answers "why not?" for one state: for each place that could have chosen it, says what stood in the way.

use egui::{Button, Frame, Ui};

use super::lines;
use crate::tools::{
    analysis::lint::WayIn,
    workbench::{
        commands::AppCommand,
        state::{AppState, Obstacle, find_obstacle},
        widgets::named,
    },
};
use lurcher::{MindView, introspect::Explanation};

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
        } else if !explanation.ran {
            ui.label("Its script did not run in this tick.");
        } else if let Some(facts) = &state.selection.script.facts {
            let mut ways: Vec<_> =
                facts.ways_in.iter().filter(|(_, way)| way.leads_to(wanted)).collect();
            if ways.is_empty() {
                ui.label(format!(
                    "No line of the script returns \"{wanted}\", unless it works the name out."
                ));
            }
            // What was decided in this tick tells more than what did not run.
            ways.sort_by_key(|(file, way)| !find_obstacle(explanation, file, way).has_lines());
            for (file, way) in ways {
                ui.push_id((file, way.line), |ui| {
                    Answer { state, mind, explanation, commands }.show(ui, file, way)
                });
            }
        }
    });
}

struct Answer<'a> {
    state: &'a AppState,
    mind: MindView<'a>,
    explanation: &'a Explanation,
    commands: &'a mut Vec<AppCommand>,
}

impl Answer<'_> {
    fn show(&mut self, ui: &mut Ui, file: &str, way: &WayIn) {
        let obstacle = find_obstacle(self.explanation, file, way);
        let reason = match &obstacle {
            Obstacle::Condition(_) => "this stood in the way:".to_owned(),
            Obstacle::EarlierReturn(_) => "its function returned before that:".to_owned(),
            Obstacle::NoEvent(event) => format!("it handled no {event} in this tick."),
            Obstacle::OtherState(name) => {
                match self.mind.step().filter(|_| name == self.mind.state()) {
                    Some((step, steps)) => format!("the sequence is at step {step} of {steps}."),
                    None => format!("it is not in {name}."),
                }
            }
            Obstacle::NotCalled => "that did not run in this tick.".to_owned(),
        };
        let owner =
            if way.owner.is_empty() { String::new() } else { format!(", in {}", way.owner) };

        ui.add_space(3.0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if ui.link(format!("Line {}", way.line)).on_hover_text(file).clicked() {
                self.commands.extend(lines::open(self.state, file, way.line));
            }
            ui.label(format!("{owner}, chooses it, but {reason}"));
        });

        match obstacle {
            Obstacle::Condition(indexes) | Obstacle::EarlierReturn(indexes) => {
                let has_choice = self.explanation.lines[indexes.clone()]
                    .iter()
                    .any(|line| line.line == way.line);
                lines::show(ui, self.state, self.explanation, indexes, self.commands);
                self.show_scores(ui, has_choice);
            }
            Obstacle::NoEvent(event) => self.show_last_event(ui, &event),
            Obstacle::OtherState(name) if name != self.mind.state() => {
                let link = ui.link(format!("Ask why not {name}"));
                self.commands.extend(link.clicked().then_some(AppCommand::AskWhyNot(Some(name))));
            }
            _ => {}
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
