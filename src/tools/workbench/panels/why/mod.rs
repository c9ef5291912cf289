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
use lurcher::{
    BodyId,
    introspect::{Explanation, TransitionCause},
};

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
    let explained = explained.filter(|(_, enemy)| selection.explained_enemy() == Some(*enemy));
    let Some(((explanation, tick), enemy)) = explained.filter(|_| state.selected_mind().is_some())
    else {
        ui.weak(match state.selected_mind() {
            None => "Select an enemy to see why it did what it did.",
            Some(_) if state.playback.timeline.progress().is_some() => "Going there.",
            Some(_) if state.playback.clock.is_paused => "Go to a tick on the timeline.",
            Some(_) => "Press P to pause, or click the timeline, to see why the enemy did what it did in that tick.",
        });
        return;
    };

    // After a jump or a new question the panel shows its top. It stays where it is as the designer steps from tick to tick.
    let mut area = ScrollArea::vertical().id_salt("why").auto_shrink(false);
    let key = ui.scope_id().with("explained");
    let subject = (enemy, selection.why_not.clone());
    let last = ui.data(|data| data.get_temp::<(u64, (BodyId, Option<String>))>(key));
    if last.is_some_and(|(last_tick, last_subject)| {
        last_tick.abs_diff(tick) > 1 || last_subject != subject
    }) {
        area = area.vertical_scroll_offset(0.0);
    }
    ui.data_mut(|data| data.insert_temp(key, (tick, subject)));

    area.show(ui, |ui| {
        ui.strong(format!(
            "{} in tick {tick}: {}",
            state.name_of(enemy),
            explanation.state_summary()
        ));
        show_origin_of_state(ui, state, tick, commands);
        if !explanation.ran && explanation.fault.is_none() {
            show_why_it_did_not_run(ui, state, tick, commands);
        }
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

/// Gives the reason that the script did not run, with a link to the last tick in which it did.
fn show_why_it_did_not_run(
    ui: &mut Ui,
    state: &AppState,
    tick: u64,
    commands: &mut Vec<AppCommand>,
) {
    let Some(mind) = state.selected_mind() else { return };
    let body =
        state.world().frame().bodies.iter().find(|body| Some(body.id) == state.selection.body);
    let reason = match (body, mind.think_rate()) {
        _ if mind.intent().is_some() && mind.is_asleep() => "it is asleep".to_owned(),
        (_, Some(rate)) if mind.intent().is_some() => {
            format!("it thinks only {rate} times a second")
        }
        (None, _) => "it is not in play".to_owned(),
        (Some(body), _) if body.time_scale == 0.0 || state.world().frame().dt == 0.0 => {
            "time stands still for it".to_owned()
        }
        _ => "it waits while other enemies overrun their limits".to_owned(),
    };
    ui.label(format!("Its script did not run in this tick, since {reason}."));
    if let Some(last) = state.selected_track().and_then(|track| track.last_thought_before(tick))
        && ui.link(format!("It last ran in tick {last}")).clicked()
    {
        commands.push(AppCommand::GoTo { tick: last, body: None });
    }
}

/// Lists what happened to the enemy in the tick, and what it changed.
fn show_news(ui: &mut Ui, state: &AppState, explanation: &Explanation, tick: u64) {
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
