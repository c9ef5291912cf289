//! Why: what the selected enemy did in the tick that is shown. `lines.rs` shows the lines of script that ran, and
//! `why_not.rs` what kept the enemy from a state.

mod lines;
mod why_not;

use egui::{ScrollArea, Ui};

use crate::tools::workbench::{
    commands::AppCommand,
    state::AppState,
    story::{HappeningKind, cause_name},
};
use lurcher::introspect::{Explanation, TransitionCause};

pub(crate) fn show_tools(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let Some(mind) = state.selected_mind() else { return };
    let asked = state.selection.why_not.as_deref();
    ui.menu_button("Why not?", |ui| {
        for name in mind.states().filter(|name| *name != mind.state()) {
            if ui.selectable_label(asked == Some(name), format!("Why not {name}?")).clicked() {
                commands.push(AppCommand::AskWhyNot(Some(name.to_owned())));
            }
        }
    });
}

pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let selection = &state.selection;
    let explained = selection.explanation().zip(selection.explained_tick()).zip(selection.body);
    let Some(((explanation, tick), enemy)) = explained.filter(|_| state.selected_mind().is_some())
    else {
        ui.weak(match state.selected_mind() {
            None => "Select an enemy to see why it did what it did.",
            Some(_) if state.playback.clock.is_paused => "Go to a tick on the timeline.",
            Some(_) => "Press P to pause, or click the timeline, to see why the enemy did what it did in that tick.",
        });
        return;
    };

    ScrollArea::vertical().id_salt("why").auto_shrink(false).show(ui, |ui| {
        ui.strong(format!(
            "{} in tick {tick}: {}",
            state.name_of(enemy),
            explanation.state_summary()
        ));
        show_origin_of_state(ui, state, tick, commands);
        show_news(ui, state, explanation, tick);
        if let Some(wanted) = &selection.why_not {
            why_not::show(ui, state, explanation, wanted, commands);
        }

        if !explanation.lines.is_empty() {
            ui.separator();
            lines::show(ui, state, explanation, 0..=explanation.lines.len() - 1, commands);
        }
        if explanation.is_truncated {
            ui.weak("More lines ran than are shown.");
        }
    });
}

/// Says when the enemy came to be in its state, with a link to the tick that decided on it.
fn show_origin_of_state(ui: &mut Ui, state: &AppState, tick: u64, commands: &mut Vec<AppCommand>) {
    let Some((track, mind)) = state.selected_track().zip(state.selected_mind()) else { return };
    let mut earlier = track.happenings_in(0..tick + 1).rev();
    let entry = earlier.find_map(|happening| match &happening.kind {
        HappeningKind::Enters(transition) => Some((happening.tick, transition)),
        _ => None,
    });
    let Some((entered_at, transition)) =
        entry.filter(|(_, transition)| transition.new_state() == mind.state())
    else {
        return;
    };

    let (chooser, chosen_at) = match &transition.cause {
        TransitionCause::State => {
            let choice =
                earlier.find(|happening| matches!(happening.kind, HappeningKind::ChoosesState));
            (transition.old_state().to_owned(), choice.map_or(entered_at, |choice| choice.tick))
        }
        hook => (cause_name(hook), entered_at),
    };
    let text = format!(
        "{chooser} chose {} at {}",
        transition.new_state(),
        state.game_time().text_after(chosen_at)
    );
    if chosen_at != tick && ui.link(text).on_hover_text("Go to that tick").clicked() {
        commands.push(AppCommand::GoTo { tick: chosen_at, body: None });
    }
}

/// Lists what happened to the enemy in the tick, and what it changed.
fn show_news(ui: &mut Ui, state: &AppState, explanation: &Explanation, tick: u64) {
    if !explanation.ran {
        ui.label(Explanation::DID_NOT_RUN);
    }
    if let Some(fault) = &explanation.fault {
        ui.colored_label(ui.visuals().error_fg_color, fault);
    }
    for happening in
        state.selected_track().iter().flat_map(|track| track.happenings_in(tick..tick + 1))
    {
        if !matches!(happening.kind, HappeningKind::ChoosesState | HappeningKind::Faults(_)) {
            ui.label(format!("It {}.", happening.kind.describe(&|id| state.name_of(id))));
        }
    }
    for slot in &explanation.memory {
        ui.label(format!("mem.{} went from {} to {}", slot.name, slot.before, slot.after));
    }
}
