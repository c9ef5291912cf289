//! The arena's menus: what the camera looks at, and which overlays are drawn.

use egui::Ui;

use crate::tools::workbench::{
    commands::{AppCommand, CameraMode},
    state::{AppState, Overlay},
    viewport::Viewport,
    widgets::checklist_menu,
};

pub(crate) fn show(
    ui: &mut Ui,
    state: &AppState,
    viewport: &Viewport,
    commands: &mut Vec<AppCommand>,
) {
    for (mode, text, hint) in [
        (
            CameraMode::Action,
            "Action",
            "Frame the players, the selected body and the enemies near them",
        ),
        (CameraMode::WholeLevel, "Whole level", "F"),
        (CameraMode::Follow, "Follow", "C: keep the selected body in the middle"),
    ] {
        let applies = mode != CameraMode::Action || !state.view.is_editing_level;
        if applies
            && ui.selectable_label(viewport.camera.mode == mode, text).on_hover_text(hint).clicked()
        {
            commands.push(AppCommand::SetCamera(mode));
        }
    }

    checklist_menu(ui, "Overlays", |ui| {
        for (overlay, about) in
            Overlay::ALL.into_iter().filter(|(overlay, _)| applies(*overlay, state, viewport))
        {
            if ui
                .checkbox(&mut state.shows(overlay), format!("{overlay:?}"))
                .on_hover_text(about)
                .changed()
            {
                commands.push(AppCommand::ToggleOverlay(overlay));
            }
        }
    });
}

/// Returns whether what is open can have anything of this kind to draw.
fn applies(overlay: Overlay, state: &AppState, viewport: &Viewport) -> bool {
    let level = state.runtime().level();
    match overlay {
        Overlay::Art => viewport.art.backdrop.has_picture(),
        Overlay::Sprites => !viewport.sprites.is_empty(),
        Overlay::Links | Overlay::Misses => state.selection.graph.is_some(),
        Overlay::Nodes => {
            !(level.nodes.is_empty() && level.paths.is_empty() && level.spawns.is_empty())
        }
        _ => true,
    }
}
