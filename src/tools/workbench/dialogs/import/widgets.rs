//! What the parts of the import dialog share: each role's name and color, and a drop-down list.

use egui::{Color32, ComboBox, Response, Ui};

use lurcher::{inspector::palette, project::import::ImportRole};

/// How the dialog presents a role.
pub(super) struct RoleStyle {
    pub title: &'static str,
    pub color: Color32,
    /// What the role does, for a tooltip.
    pub help: &'static str,
}

pub(super) fn role_style(role: ImportRole) -> RoleStyle {
    let (title, color, help) = match role {
        ImportRole::Solid => ("Solid", palette::BLUE, "Stops bodies and sight"),
        ImportRole::Floor => {
            ("Floor", Color32::from_rgb(190, 170, 130), "Open ground. Everything but this is solid")
        }
        ImportRole::Platform => {
            ("One-way platform", palette::ORANGE, "Holds a body from above only")
        }
        ImportRole::Ladder => ("Ladder", palette::YELLOW, "Can be climbed"),
        ImportRole::Hazard => ("Hazard", palette::VERMILION, "Kills what touches it"),
        ImportRole::Costly => {
            ("Costly", palette::GREEN, "Routes from above would rather go around")
        }
        ImportRole::Player => ("Player's start", Color32::WHITE, "A spawn tagged `player`"),
        ImportRole::Enemy => ("Enemy", Color32::from_rgb(255, 70, 100), "A spawn tagged `enemy`"),
        ImportRole::Node => ("Node", palette::SKY, "A place that scripts can score and go to"),
        ImportRole::Portal => (
            "Portal",
            Color32::from_rgb(170, 130, 255),
            "Leads to the portal or node that it refers to",
        ),
        ImportRole::Tagged => ("Tagged", palette::PINK, "A spawn with its name as its tag"),
        ImportRole::Ignore => {
            ("Ignored", Color32::from_gray(90), "Left out, with all that is in it")
        }
        ImportRole::Neutral => {
            ("No role", Color32::TRANSPARENT, "Other names decide. An object with none is tagged")
        }
    };
    RoleStyle { title, color, help }
}

/// Shows a drop-down list that stays in front of the dialog.
///
/// A quick click raises the dialog as it opens the list, which could otherwise end up behind it.
pub(super) fn drop_down(ui: &mut Ui, list: ComboBox, choices: impl FnOnce(&mut Ui)) -> Response {
    let dialog_layer = ui.layer_id();
    let shown = list.height(400.0).show_ui(ui, |ui| {
        ui.ctx().set_sublayer(dialog_layer, ui.layer_id());
        choices(ui);
    });
    shown.response
}
