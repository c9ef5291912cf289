//! The inspector's sliders for the selected body's speed and fields, and for the numbers of attacks.

use std::ops::RangeInclusive;

use egui::{
    CollapsingHeader, ComboBox, Grid, RichText, Role, Slider, SliderClamping, Ui, WidgetInfo,
};

use crate::tools::{
    sandbox::{Armory, Entity, Sandbox, body_params},
    workbench::{
        commands::AppCommand,
        state::{AppState, FightValue},
    },
};
use lurcher::{Attacks, ParamKind, ParamValue, View};

/// Shows a section for the entity's body, if it has one, and a section for attacks, if it may make any. Both start collapsed.
pub(super) fn show(
    ui: &mut Ui,
    state: &AppState,
    sandbox: &Sandbox,
    entity: &Entity,
    commands: &mut Vec<AppCommand>,
) {
    let header = |title| CollapsingHeader::new(RichText::new(title).strong());
    if entity.template.has_body() && !entity.is_projectile() {
        header("Body").show_unindented(ui, |ui| show_body(ui, state, sandbox, entity, commands));
    }
    let script = script_text(state, entity);
    let may_attack =
        [":act", ":fire", ":shoot", "require", "extends"].iter().any(|word| script.contains(word));
    if may_attack || entity.is_player() || entity.is_projectile() {
        header("Attacks")
            .show_unindented(ui, |ui| show_attacks(ui, state, sandbox, entity, commands));
    }
}

/// Returns the text of the entity's script, or nothing if it has none.
fn script_text<'a>(state: &'a AppState, entity: &Entity) -> &'a str {
    let mind = state.runtime().inspect(entity.body.id);
    mind.and_then(|mind| state.source.scripts()?.text(mind.script())).unwrap_or_default()
}

fn show_body(
    ui: &mut Ui,
    state: &AppState,
    sandbox: &Sandbox,
    entity: &Entity,
    commands: &mut Vec<AppCommand>,
) {
    let vocabulary = state.runtime().vocabulary();
    Grid::new("body values").num_columns(3).min_col_width(0.0).show(ui, |ui| {
        // The mass has a slider of its own. Nothing falls when seen from above, and only there do bolts fly.
        let is_from_above = state.runtime().level().view == View::TopDown;
        let unused = ["mass", if is_from_above { "gravity_scale" } else { "bolt_speed" }];
        for param in body_params(&vocabulary).filter(|param| !unused.contains(&&*param.name)) {
            if param.kind != ParamKind::Text {
                let about = vocabulary.field(&param.name).map_or("", |field| &field.about);
                let which = FightValue::Body { id: entity.body.id, name: param.name.to_string() };
                show_row(ui, state, sandbox, which, about, commands);
            }
        }
    });
}

/// Shows a list of all attacks and projectiles, and the numbers of the one that is chosen. egui remembers the choice.
fn show_attacks(
    ui: &mut Ui,
    state: &AppState,
    sandbox: &Sandbox,
    entity: &Entity,
    commands: &mut Vec<AppCommand>,
) {
    let vocabulary = sandbox.runtime.vocabulary();
    let Attacks { attacks, projectiles, .. } = vocabulary.attacks();
    let names = attacks
        .iter()
        .map(|attack| &*attack.name)
        .chain(projectiles.iter().map(|kind| &*kind.name));
    let names: Vec<&str> = names.collect();

    let key = ui.scope_id().with(("attack", &entity.template.name));
    let previous = ui.data(|data| data.get_temp::<String>(key));
    let previous = names.iter().copied().find(|name| Some(*name) == previous.as_deref());
    let Some(mut chosen) = previous.or_else(|| likeliest_attack(state, entity, &names)) else {
        ui.weak("This game has none. Add some to content/attacks.ron.");
        return;
    };
    ComboBox::from_label("Attack").selected_text(chosen).show_ui(ui, |ui| {
        for name in &names {
            ui.selectable_value(&mut chosen, *name, *name);
        }
    });
    ui.data_mut(|data| data.insert_temp(key, chosen.to_owned()));

    Grid::new("attack values").num_columns(3).min_col_width(0.0).show(ui, |ui| {
        for (name, _) in Armory::new(&vocabulary, sandbox.attack_tuning()).numbers(chosen) {
            show_row(
                ui,
                state,
                sandbox,
                FightValue::Attack { entry: chosen.to_owned(), name },
                "",
                commands,
            );
        }
    });
}

/// Returns the one of `names` that is a player's melee attack, or that the entity's script mentions, or else the first.
fn likeliest_attack<'a>(state: &AppState, entity: &Entity, names: &[&'a str]) -> Option<&'a str> {
    let script = script_text(state, entity);
    let is_used = |name: &&str| {
        entity.template.actor.melee.as_deref() == Some(*name)
            || script.contains(&format!("{name:?}"))
    };
    names.iter().copied().find(is_used).or(names.first().copied())
}

/// Shows a value's name and its slider or check box, with a menu if it differs from the files.
fn show_row(
    ui: &mut Ui,
    state: &AppState,
    sandbox: &Sandbox,
    which: FightValue,
    about: &str,
    commands: &mut Vec<AppCommand>,
) {
    let mut label = ui.label(which.name());
    if !about.is_empty() {
        label = label.on_hover_text(about);
    }

    let in_files = which.in_files(sandbox);
    let edited = match which.in_play(sandbox) {
        Some(ParamValue::Number(mut number)) => {
            let slider = Slider::new(&mut number, slider_range(which.name(), in_files.as_ref()));
            let response = ui.add(slider.clamping(SliderClamping::Never)).labelled_by(label.id);
            response.changed().then_some(number.into())
        }
        Some(ParamValue::Bool(mut flag)) => {
            ui.checkbox(&mut flag, "").labelled_by(label.id).changed().then_some(flag.into())
        }
        _ => ui
            .button("nil")
            .on_hover_text("Click to give it a value")
            .clicked()
            .then(|| first_value(state, &which)),
    };
    if edited.is_some() {
        commands.push(AppCommand::SetValue(which.clone(), edited));
    }

    if which.differs_from_files(sandbox) {
        show_unsaved_menu(ui, state, which, in_files, commands);
    } else {
        ui.allocate_space(egui::vec2(18.0, 0.0));
    }
    ui.end_row();
}

/// Returns the value that a field takes when it stops being nil.
fn first_value(state: &AppState, which: &FightValue) -> ParamValue {
    let vocabulary = state.runtime().vocabulary();
    let is_toggle = body_params(&vocabulary)
        .any(|param| *param.name == *which.name() && param.kind == ParamKind::Toggle);
    if is_toggle { true.into() } else { 10.into() }
}

/// Returns a range that suits the value called `name`, and holds twice what the files give. A typed value may
/// be outside it.
fn slider_range(name: &str, in_files: Option<&ParamValue>) -> RangeInclusive<f64> {
    let (least, most): (f64, f64) = match name {
        "block" => return 0.0..=360.0,
        "startup" | "active" | "recovery" | "radius" | "speed_scale" => (0.0, 2.0),
        "gravity_scale" => (-2.0, 2.0),
        "speed" | "health" => (0.1, 20.0),
        _ => (0.0, 10.0),
    };
    let twice = if let Some(ParamValue::Number(number)) = in_files { 2.0 * number } else { least };
    least.min(twice)..=most.max(twice)
}

/// Shows a `*` with a menu to reset the value or to save it.
fn show_unsaved_menu(
    ui: &mut Ui,
    state: &AppState,
    which: FightValue,
    in_files: Option<ParamValue>,
    commands: &mut Vec<AppCommand>,
) {
    let name = which.name();
    let in_files = in_files.map_or("nil".to_owned(), |value| value.to_string());
    let save_text = match which {
        FightValue::Body { .. } => "Save to the scenario",
        FightValue::Attack { .. } => "Save to attacks.ron",
    };

    let menu = ui.menu_button("*", |ui| {
        if ui.button(format!("Reset {name} to {in_files}")).clicked() {
            commands.push(AppCommand::SetValue(which.clone(), None));
        }
        if state.source.can_edit_scenario() && ui.button(save_text).clicked() {
            commands.push(AppCommand::SaveValue(which.clone()));
        }
    });
    menu.response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("{name} differs from the file"))
    });
    menu.response.on_hover_text(format!("The file has {in_files}. Click to reset or to save."));
}
