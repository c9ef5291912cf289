//! The inspector's sliders, with the menus that reset a param or save it into a file.

use egui::{Role, Ui, WidgetInfo};

use crate::tools::workbench::{
    commands::{AppCommand, SaveTarget},
    state::{AppState, value_in_files},
};
use lurcher::{
    BodyId, MindView, Param,
    inspector::{self, Edit},
};

/// Shows an enemy's params. Changes to their values go in `edits`, as the library's inspector has
/// it.
pub(super) fn show(
    ui: &mut Ui,
    state: &AppState,
    enemy: BodyId,
    mind: MindView,
    edits: &mut Vec<Edit>,
    commands: &mut Vec<AppCommand>,
) {
    ui.horizontal(|ui| {
        let applies_to_all = state.tuning.applies_to_all;
        if ui.radio(!applies_to_all, "This enemy").clicked() {
            commands.push(AppCommand::SetTuneAll(false));
        }
        if ui.radio(applies_to_all, format!("Every {}", mind.behavior())).clicked() {
            commands.push(AppCommand::SetTuneAll(true));
        }
    });

    inspector::params::show(ui, mind, edits, &mut |ui, mind, param, edits| {
        show_unsaved_menu(ui, state, enemy, mind, param, edits, commands);
    });
}

/// Shows a `*` beside a param that differs from the files, with a menu to reset or to save it.
fn show_unsaved_menu(
    ui: &mut Ui,
    state: &AppState,
    enemy: BodyId,
    mind: MindView,
    param: &Param,
    edits: &mut Vec<Edit>,
    commands: &mut Vec<AppCommand>,
) {
    let name = &param.name;
    let in_files = value_in_files(state.world(), enemy, mind, param);
    if mind.param(name) == Some(&in_files) {
        ui.allocate_space(egui::vec2(18.0, 0.0));
        return;
    }

    let menu = ui.menu_button("*", |ui| {
        if ui.button(format!("Reset {name} to {in_files}")).clicked() {
            edits.push(Edit::ResetParam(name.clone()));
        }
        for (is_possible, target, text) in [
            (state.source.can_save_scripts(), SaveTarget::Script, "Save as the script's default"),
            (state.source.can_edit_scenario(), SaveTarget::Scenario, "Save to the scenario"),
        ] {
            if is_possible && ui.button(text).clicked() {
                commands.push(AppCommand::SaveParam { enemy, name: name.clone(), target });
            }
        }
    });
    menu.response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("{name} differs from the file"))
    });
    menu.response.on_hover_text(format!("The file has {in_files}. Click to reset or to save."));
}
