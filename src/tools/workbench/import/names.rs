//! The list of a map's names, with a role to choose for each.

use std::collections::BTreeMap;

use egui::{Color32, ComboBox, Label, RichText, ScrollArea, Sense, TextEdit, Ui, vec2};

use crate::tools::import_setup::ImportPlan;
use lurcher::{
    inspector::palette,
    project::import::{LayerKind, Listing, NameKind, Role, Roles},
};

const ROW_HEIGHT: f32 = 20.0;

/// What the dialog calls a role, its color, and what it does.
pub(super) fn look_of(role: Role) -> (&'static str, Color32, &'static str) {
    match role {
        Role::Solid => ("Solid", palette::BLUE, "Stops bodies and sight"),
        Role::Floor => {
            ("Floor", Color32::from_rgb(190, 170, 130), "Open ground. Everything but this is solid")
        }
        Role::Platform => ("One-way platform", palette::ORANGE, "Holds a body from above only"),
        Role::Ladder => ("Ladder", palette::YELLOW, "Can be climbed"),
        Role::Hazard => ("Hazard", palette::VERMILION, "Kills what touches it"),
        Role::Costly => ("Costly", palette::GREEN, "Routes from above would rather go around"),
        Role::Player => ("Player's start", Color32::WHITE, "A spawn tagged `player`"),
        Role::Enemy => ("Enemy", Color32::from_rgb(255, 70, 100), "A spawn tagged `enemy`"),
        Role::Node => ("Node", palette::SKY, "A place that scripts can score and go to"),
        Role::Portal => (
            "Portal",
            Color32::from_rgb(170, 130, 255),
            "Leads to the portal or node that it refers to",
        ),
        Role::Tagged => ("Tagged", palette::PINK, "A spawn with its name as its tag"),
        Role::Ignore => ("Ignored", Color32::from_gray(90), "Left out, with all that is in it"),
        Role::Neutral => {
            ("No role", Color32::TRANSPARENT, "Other names decide. An object with none is tagged")
        }
    }
}

struct Row {
    name: String,
    /// Such as `layer`. Absent for a name that this level does not use.
    what: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct NameList {
    /// Those with roles first. The order stays while the designer chooses.
    rows: Vec<Row>,
    sought: String,
    shows_unused: bool,
    pub hovered: Option<String>,
}

impl NameList {
    pub fn new(plan: &ImportPlan) -> Self {
        let raw = &plan.raw;
        let mut rows: BTreeMap<String, Row> = (plan.roles.iter())
            .map(|(name, _)| (name.to_lowercase(), Row { name: name.to_owned(), what: None }))
            .collect();
        for group in raw.groups.iter().filter(|group| group.is_used()) {
            let layer = &raw.layers[group.layer];
            let of_layers = raw.nesting(group.layer).flat_map(|own| {
                let what = if own.kind == LayerKind::Group { "group" } else { "layer" };
                own.names.iter().map(move |name| (raw.group_name(own), name, what))
            });
            let what = match layer.kind {
                LayerKind::Objects => "object",
                LayerKind::IntGrid => "value",
                _ => "tile",
            };
            for (place, name, what) in
                of_layers.chain(group.all_names().map(|name| (&*layer.name, name, what)))
            {
                let what = if name.kind == NameKind::Property { "property" } else { what };
                let key = name.text.to_lowercase();
                if name.listing == Listing::WithRole && !key.ends_with("=false") {
                    rows.entry(key.clone())
                        .or_insert_with(|| Row { name: name.text.clone(), what: None });
                }
                for key in [format!("{}/{key}", place.to_lowercase()), key] {
                    rows.entry(key).and_modify(|row| row.what = row.what.or(Some(what)));
                }
            }
        }
        let mut rows: Vec<_> = rows.into_values().collect();
        rows.sort_by_cached_key(|row| {
            let role = plan.roles.of_plain(&row.name).unwrap_or(Role::Neutral);
            let rank = Role::ALL.iter().position(|own| *own == role);
            (row.what.is_none(), rank, row.what != Some("layer"), row.what == Some("property"))
        });
        Self { rows, ..Self::default() }
    }

    /// Gives the role that the designer has just chosen for a name.
    pub fn show(&mut self, ui: &mut Ui, roles: &Roles) -> Option<(String, Role)> {
        let unused = self.rows.iter().filter(|row| row.what.is_none()).count();
        ui.horizontal(|ui| {
            let label = ui.label("Find");
            ui.add(TextEdit::singleline(&mut self.sought).desired_width(150.0))
                .labelled_by(label.id);
            if unused > 0 {
                ui.checkbox(&mut self.shows_unused, format!("{unused} unused"))
                    .on_hover_text("Names that the file declares, and this level does not use");
            }
        });
        let sought = self.sought.trim().to_lowercase();
        let is_listed = |row: &&Row| {
            (self.shows_unused || row.what.is_some()) && row.name.to_lowercase().contains(&sought)
        };
        let listed: Vec<_> = self.rows.iter().filter(is_listed).collect();
        let (mut chosen, mut hovered) = (None, None);
        let area = ScrollArea::vertical().auto_shrink(false).max_height(ui.available_height());
        area.show_rows(ui, ROW_HEIGHT, listed.len(), |ui, range| {
            for row in &listed[range] {
                let role = roles.of_plain(&row.name).unwrap_or(Role::Neutral);
                let shown = ui.horizontal(|ui| show_row(ui, row, role));
                if shown.inner != role {
                    chosen = Some((row.name.clone(), shown.inner));
                }
                if shown.response.contains_pointer() {
                    hovered = Some(row.name.clone());
                }
            }
        });
        if hovered != self.hovered {
            self.hovered = hovered;
            ui.ctx().request_repaint();
        }
        chosen
    }
}

fn swatch(ui: &mut Ui, color: Color32) {
    let (place, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::empty());
    ui.painter().rect(place, 2.0, color, (1.0, Color32::GRAY), egui::StrokeKind::Inside);
}

/// Gives the row's role, as the designer leaves it.
fn show_row(ui: &mut Ui, row: &Row, mut role: Role) -> Role {
    ui.set_height(ROW_HEIGHT);
    let (title, color, _) = look_of(role);
    swatch(ui, color);
    let column = |ui: &mut Ui, width: f32, text: RichText| {
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let cell = ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), layout, |ui| {
            ui.set_min_width(width);
            ui.add(Label::new(text).truncate())
        });
        cell.inner
    };
    let label = column(ui, 132.0, RichText::new(&row.name).strong());
    column(ui, 52.0, RichText::new(row.what.unwrap_or("unused")).weak());
    let list = ComboBox::from_id_salt(&row.name).selected_text(title).width(142.0);
    let list = super::drop_down(ui, list, |ui| {
        for choice in Role::ALL {
            let (title, color, about) = look_of(choice);
            ui.horizontal(|ui| {
                swatch(ui, color);
                let button = egui::Button::selectable(role == choice, (title, egui::Atom::grow()))
                    .min_size(vec2(120.0, 0.0));
                if ui.add(button).on_hover_text(about).clicked() {
                    role = choice;
                }
            });
        }
    });
    list.labelled_by(label.id);
    role
}
