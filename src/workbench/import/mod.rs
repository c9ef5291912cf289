//! The import dialog: a map with each role in its color, and a role to choose for each name. Nothing is written
//! until the designer agrees.

mod names;
mod preview;

use std::path::{Path, PathBuf};

use egui::{Button, ComboBox, Context, DragValue, Id, Modal, TextEdit, Ui, vec2};

use super::{
    Command,
    art::{Backdrop, MapArt},
};
use crate::{
    View,
    lab::import_setup::{ImportOutcome, ImportPlan, ImportRequest},
    model::LevelSource,
    project::{Location, import::Roles},
};
use names::NameList;
use preview::Preview;

const LIST_WIDTH: f32 = 385.0;

pub(super) struct ImportDialog {
    request: ImportRequest,
    /// The level file to write, as it is typed.
    to: String,
    /// The one that the dialog first offered.
    first_offer: PathBuf,
    has_typed_a_path: bool,
    /// The roles that the designer has chosen here. They outlast a change of view or of level.
    chosen: Roles,
    /// The file's levels, which stay on offer when one of them cannot be read.
    levels: Vec<String>,
    /// Absent while the map cannot be read.
    plan: Option<ImportPlan>,
    names: NameList,
    preview: Preview,
    backdrop: Backdrop,
    refusal: Option<String>,
}

impl ImportDialog {
    pub fn new(context: &Context, file: &Path, to: PathBuf) -> Self {
        let source = LevelSource::new(Location::disk(file).label());
        let mut request = ImportRequest { source, view: View::Platformer, to, may_replace: true };
        request.view = request.earlier_view().unwrap_or(request.view);
        let mut dialog = Self {
            to: Location::disk(&request.to).label(),
            first_offer: request.to.clone(),
            request,
            has_typed_a_path: false,
            chosen: Roles::default(),
            levels: Vec::new(),
            plan: None,
            names: NameList::default(),
            preview: Preview::default(),
            backdrop: Backdrop::default(),
            refusal: None,
        };
        dialog.read(context);
        dialog
    }

    /// Reads the map, and proposes roles for it.
    fn read(&mut self, context: &Context) {
        let mut request =
            ImportRequest { to: self.to.trim().into(), may_replace: true, ..self.request.clone() };
        // A file that links to another map, or to none, is not this dialog's to change.
        let is_taken = request.to.exists() && request.earlier_view().is_none();
        if is_taken {
            request.to = PathBuf::new();
        }
        (self.plan, self.refusal) = match request.plan(true) {
            Ok(plan) => (Some(plan), None),
            Err(problem) => (None, Some(problem.told())),
        };
        self.request.to = self.to.trim().into();
        self.backdrop = Backdrop::default();
        let Some(plan) = &mut self.plan else { return };
        self.levels = plan.raw.choices.clone();
        self.names = NameList::new(plan);
        for (name, role) in self.chosen.iter() {
            plan.roles.set(name, role);
        }
        let art = MapArt::take_from(&mut plan.raw);
        self.backdrop.paint(context, || art);
        self.convert();
        if is_taken {
            self.refusal = Some(self.taken_message());
        }
    }

    fn taken_message(&self) -> String {
        format!("{} is there already: choose another name", self.to.trim())
    }

    fn convert(&mut self) {
        if let Some(plan) = &self.plan {
            self.refusal = self.preview.update(plan).err();
        }
    }

    /// Writes the level. If it cannot, the dialog says why.
    pub fn write(&mut self, context: &Context) -> Option<ImportOutcome> {
        let to = PathBuf::from(self.to.trim());
        if to != self.request.to {
            self.read(context);
            // The designer has not yet seen what that level's own roles come to.
            if to.exists() {
                return None;
            }
        }
        let plan = self.plan.as_ref()?;
        if plan.request.to != to {
            self.refusal = Some(self.taken_message());
            return None;
        }
        plan.write().map_err(|problem| self.refusal = Some(problem.told())).ok()
    }

    pub fn show(&mut self, context: &Context, commands: &mut Vec<Command>) {
        self.backdrop.poll(context);
        let size = (context.content_rect().size() - vec2(80.0, 60.0)).min(vec2(1240.0, 760.0));
        let modal = Modal::new(Id::unique("import")).show(context, |ui| {
            ui.set_width(size.x);
            ui.heading(format!("Import {}", self.request.source.file));
            ui.add_space(4.0);
            ui.horizontal(|ui| self.settings(ui));
            ui.add_space(4.0);
            ui.horizontal_top(|ui| self.map_and_names(ui, size - vec2(0.0, 170.0)));
            ui.add_space(4.0);
            self.footer(ui, commands);
        });
        // A click beside the dialog would lose the designer's choices.
        let is_dismissed = !modal.backdrop_response.clicked() && modal.should_close();
        commands.extend(is_dismissed.then_some(Command::CloseDialog));
    }

    fn settings(&mut self, ui: &mut Ui) {
        let before = self.request.clone();
        ui.radio_value(&mut self.request.view, View::Platformer, "From the side");
        ui.radio_value(&mut self.request.view, View::TopDown, "From above");
        if self.levels.len() > 1 {
            ui.separator();
            self.level_picker(ui);
        }
        if self.request != before {
            self.read(ui.ctx());
        }
        let Some(plan) = &mut self.plan else { return };
        ui.separator();
        let label = ui.label("Meters to a tile");
        let tile = DragValue::new(&mut plan.tile).range(0.01..=100.0).speed(0.01);
        if ui.add(tile).labelled_by(label.id).changed() {
            self.request.source.tile = Some(plan.tile);
            self.convert();
        }
        ui.weak(&self.preview.scale_text);
    }

    fn level_picker(&mut self, ui: &mut Ui) {
        const WHOLE_WORLD: &str = "All maps";
        let shown =
            self.plan.as_ref().map_or(&self.request.source.level, |plan| &plan.raw.name).clone();
        let is_world = self.request.source.file.to_lowercase().ends_with(".world");
        let mut picked = shown.clone();
        let label = ui.label("Level");
        let list =
            ComboBox::from_id_salt("level").selected_text(shown.as_deref().unwrap_or(WHOLE_WORLD));
        let list = list.height(400.0).show_ui(ui, |ui| {
            if is_world {
                ui.selectable_value(&mut picked, None, WHOLE_WORLD);
            }
            for name in &self.levels {
                ui.selectable_value(&mut picked, Some(name.clone()), name);
            }
        });
        list.response.labelled_by(label.id);
        if picked == shown {
            return;
        }
        // Each level gets a file of its own, so that choosing one does not relink another's.
        if !self.has_typed_a_path {
            let first = Location::disk(&self.first_offer);
            let suffix = picked.iter().map(|name| format!("_{}", Location::disk(name).stem()));
            let name = format!("{}{}.ron", first.stem(), suffix.collect::<String>());
            self.to = first.parent().join(&name.to_lowercase()).label();
        }
        self.request.source.level = picked;
    }

    fn map_and_names(&mut self, ui: &mut Ui, size: egui::Vec2) {
        let Some(plan) = &mut self.plan else {
            ui.allocate_space(size);
            return;
        };
        let map_size = size - vec2(LIST_WIDTH + ui.spacing().item_spacing.x, 0.0);
        self.preview.show(ui, map_size, plan, &self.backdrop, self.names.hovered.as_deref());
        let list = ui.allocate_ui_with_layout(
            vec2(LIST_WIDTH, size.y),
            egui::Layout::top_down(egui::Align::Min),
            |ui| self.names.show(ui, &plan.roles),
        );
        if let Some((name, role)) = list.inner {
            self.chosen.set(&name, role);
            plan.roles.set(&name, role);
            self.convert();
        }
    }

    fn footer(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let warning = ui.visuals().warn_fg_color;
        if let Some(why) = &self.refusal {
            ui.colored_label(ui.visuals().error_fg_color, why);
        } else {
            ui.label(&self.preview.summary);
        }
        if self.plan.is_some() && !self.preview.hidden.is_empty() {
            ui.colored_label(warning, format!("Taken although hidden: {}", self.preview.hidden));
        }
        if let Some(why) = self.backdrop.notes.first() {
            ui.weak(format!("Art not drawn: {why}")).on_hover_text(self.backdrop.notes.join("\n"));
        }
        let is_update = self.plan.as_ref().is_some_and(ImportPlan::is_update);
        ui.horizontal(|ui| {
            let label = ui.label("Level file to write");
            let field = ui
                .add(TextEdit::singleline(&mut self.to).desired_width(380.0))
                .labelled_by(label.id);
            self.has_typed_a_path |= field.changed();
            if field.lost_focus() && Path::new(self.to.trim()) != self.request.to {
                self.read(ui.ctx());
            }
            let agree = Button::new(if is_update { "Update and play" } else { "Link and play" });
            commands.extend(
                ui.add_enabled(self.plan.is_some(), agree).clicked().then_some(Command::Import),
            );
            commands.extend(ui.button("Cancel").clicked().then_some(Command::CloseDialog));
            if is_update {
                ui.weak("It is there already, and keeps what you have added.");
            }
        });
    }
}
