//! The list of a map's names, with a role to choose for each.

use std::collections::BTreeMap;

use egui::{Color32, ComboBox, Label, RichText, ScrollArea, Sense, TextEdit, Ui, vec2};

use super::widgets::{RoleStyle, drop_down, role_style};
use crate::tools::import_setup::ImportPlan;
use lurcher::project::import::{ImportRole, LayerKind, Listing, MapName, NameKind, Roles};

const ROW_HEIGHT: f32 = 20.0;

/// One name in the map.
struct NameRow {
    name: String,
    /// What the name belongs to, such as `layer`. It is `None` if this level does not use the name.
    kind: Option<&'static str>,
}

/// The map's names, and the filter on them.
#[derive(Default)]
pub(super) struct NameList {
    /// The names, with those that have roles first. The order stays while the designer chooses.
    rows: Vec<NameRow>,
    /// Only the names that contain this text are listed.
    filter: String,
    shows_unused: bool,
    /// The name under the pointer, which the preview outlines.
    pub hovered: Option<String>,
}

/// Returns a row for each name that has a role or could be given one, in alphabetical order.
fn collect_rows(plan: &ImportPlan) -> Vec<NameRow> {
    let raw = &plan.raw;
    // The keys are in lower case, since names match in any case.
    let mut rows = BTreeMap::new();
    for (name, _) in plan.roles.iter() {
        rows.insert(name.to_lowercase(), NameRow { name: name.to_owned(), kind: None });
    }

    let mut mark_used = |parent: &str, name: &MapName, kind: &'static str| {
        let kind = if name.kind == NameKind::Property { "property" } else { kind };
        let key = name.text.to_lowercase();
        if name.listing == Listing::WithRole && !key.ends_with("=false") {
            rows.entry(key.clone())
                .or_insert_with(|| NameRow { name: name.text.clone(), kind: None });
        }
        // A role may be given to the name alone, or to the name within its parent.
        for key in [format!("{}/{key}", parent.to_lowercase()), key] {
            if let Some(row) = rows.get_mut(&key) {
                row.kind.get_or_insert(kind);
            }
        }
    };

    for group in raw.groups.iter().filter(|group| group.is_used()) {
        for layer in raw.layer_and_parents(group.layer) {
            let kind = if layer.kind == LayerKind::Group { "group" } else { "layer" };
            for name in &layer.names {
                mark_used(raw.parent_name(layer), name, kind);
            }
        }

        let layer = &raw.layers[group.layer];
        let kind = match layer.kind {
            LayerKind::Objects => "object",
            LayerKind::IntGrid => "value",
            _ => "tile",
        };
        for name in group.all_names() {
            mark_used(&layer.name, name, kind);
        }
    }
    rows.into_values().collect()
}

impl NameList {
    pub fn new(plan: &ImportPlan) -> Self {
        // Used names come first, then by role, and within a role layers lead and properties trail.
        let mut rows = collect_rows(plan);
        rows.sort_by_cached_key(|row| {
            let role = plan.roles.get(&row.name).unwrap_or(ImportRole::Neutral);
            let rank = ImportRole::ALL.iter().position(|other| *other == role);
            (row.kind.is_none(), rank, row.kind != Some("layer"), row.kind == Some("property"))
        });
        Self { rows, ..Self::default() }
    }

    /// Shows the list. If the designer has just chosen a role, returns the name and that role.
    pub fn show(&mut self, ui: &mut Ui, roles: &Roles) -> Option<(String, ImportRole)> {
        let unused = self.rows.iter().filter(|row| row.kind.is_none()).count();
        ui.horizontal(|ui| {
            let label = ui.label("Find");
            ui.add(TextEdit::singleline(&mut self.filter).desired_width(150.0))
                .labelled_by(label.id);
            if unused > 0 {
                ui.checkbox(&mut self.shows_unused, format!("{unused} unused"))
                    .on_hover_text("Names that the file declares, and this level does not use");
            }
        });

        let filter = self.filter.trim().to_lowercase();
        let is_listed = |row: &&NameRow| {
            (self.shows_unused || row.kind.is_some()) && row.name.to_lowercase().contains(&filter)
        };
        let listed: Vec<_> = self.rows.iter().filter(is_listed).collect();

        let mut chosen = None;
        let mut hovered = None;
        let area = ScrollArea::vertical().auto_shrink(false).max_height(ui.available_height());
        area.show_rows(ui, ROW_HEIGHT, listed.len(), |ui, range| {
            for row in &listed[range] {
                let role = roles.get(&row.name).unwrap_or(ImportRole::Neutral);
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

fn show_swatch(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::empty());
    ui.painter().rect(rect, 2.0, color, (1.0, Color32::GRAY), egui::StrokeKind::Inside);
}

/// Shows a name with a list of roles, and returns the role that is chosen there.
fn show_row(ui: &mut Ui, row: &NameRow, mut role: ImportRole) -> ImportRole {
    ui.set_height(ROW_HEIGHT);
    let RoleStyle { title, color, .. } = role_style(role);
    show_swatch(ui, color);

    let column = |ui: &mut Ui, width: f32, text: RichText| {
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let cell = ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), layout, |ui| {
            ui.set_min_width(width);
            ui.add(Label::new(text).truncate())
        });
        cell.inner
    };
    let label = column(ui, 132.0, RichText::new(&row.name).strong());
    column(ui, 52.0, RichText::new(row.kind.unwrap_or("unused")).weak());

    let list = ComboBox::from_id_salt(&row.name).selected_text(title).width(142.0);
    let list = drop_down(ui, list, |ui| {
        for choice in ImportRole::ALL {
            let RoleStyle { title, color, help } = role_style(choice);
            ui.horizontal(|ui| {
                show_swatch(ui, color);
                let button = egui::Button::selectable(role == choice, (title, egui::Atom::grow()))
                    .min_size(vec2(120.0, 0.0));
                if ui.add(button).on_hover_text(help).clicked() {
                    role = choice;
                }
            });
        }
    });
    list.labelled_by(label.id);
    role
}
