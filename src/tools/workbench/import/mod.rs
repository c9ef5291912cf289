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
use crate::tools::import_setup::{ImportOutcome, ImportPlan, ImportRequest};
use lurcher::{
    View,
    project::{
        Location,
        import::{LevelSource, Roles},
    },
};
use names::NameList;
use preview::Preview;

const LIST_WIDTH: f32 = 385.0;

/// Shows a drop-down list. A quick click raises the dialog as it opens the list, which could end up behind it.
fn drop_down(ui: &mut Ui, list: ComboBox, choices: impl FnOnce(&mut Ui)) -> egui::Response {
    let dialog = ui.layer_id();
    let shown = list.height(400.0).show_ui(ui, |ui| {
        ui.ctx().set_sublayer(dialog, ui.layer_id());
        choices(ui);
    });
    shown.response
}

pub(super) struct ImportDialog {
    request: ImportRequest,
    /// The level file to write, as it is typed.
    to: String,
    /// Whether that is a file that does not link to this map, and so is not this dialog's to change.
    is_taken: bool,
    has_typed_a_path: bool,
    /// Where a level that has no file yet gets one.
    folder: PathBuf,
    /// The level files that link to this map already, each with the level of it that they take.
    linked: Vec<(PathBuf, Option<String>)>,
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
    /// `known` are the project's level files. The first that links to this map is offered for an update.
    pub fn new(context: &Context, file: &Path, folder: PathBuf, known: Vec<PathBuf>) -> Self {
        let source = LevelSource::new(Location::disk(file).label());
        let request =
            ImportRequest { source, view: View::Platformer, to: PathBuf::new(), may_replace: true };
        let link = |to: PathBuf| {
            let (_, old) = ImportRequest { to: to.clone(), ..request.clone() }.earlier_link()?;
            let is_still_there = Location::disk(&to).parent().join(&old.file).path().exists();
            is_still_there.then_some((to, old.level))
        };
        let linked: Vec<_> = known.into_iter().filter_map(link).collect();
        let unlinked = || folder.join(format!("{}.ron", Location::disk(file).stem()));
        let to = linked.first().map_or_else(unlinked, |(to, _)| to.clone());
        let mut dialog = Self {
            request,
            to: Location::disk(to).label(),
            is_taken: false,
            has_typed_a_path: false,
            folder,
            linked,
            chosen: Roles::default(),
            levels: Vec::new(),
            plan: None,
            names: NameList::default(),
            preview: Preview::default(),
            backdrop: Backdrop::default(),
            refusal: None,
        };
        dialog.take_path();
        dialog.read(context);
        dialog
    }

    /// Takes the path as it is typed. A level that is there and links to this map brings its view.
    fn take_path(&mut self) {
        self.request.to = self.to.trim().into();
        let earlier = self.request.earlier_link();
        self.is_taken = self.request.to.is_file() && earlier.is_none();
        self.request.view = earlier.map_or(self.request.view, |(view, _)| view);
    }

    /// Reads the map, and proposes roles for it.
    fn read(&mut self, context: &Context) {
        let mut request = self.request.clone();
        if request.earlier_link().is_none() {
            // It is planned as a new file, which gets its path when it is written.
            request.to.clear();
        }
        (self.plan, self.refusal) = match request.plan(true) {
            Ok(plan) => (Some(plan), None),
            Err(problem) => (None, Some(problem.told())),
        };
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
    }

    fn is_update(&self) -> bool {
        self.plan.as_ref().is_some_and(ImportPlan::is_update)
    }

    fn convert(&mut self) {
        if let Some(plan) = &self.plan {
            self.refusal = self.preview.update(plan).err();
        }
    }

    /// Writes the level. If it cannot, the dialog says why.
    pub fn write(&mut self) -> Option<ImportOutcome> {
        let plan = self.plan.as_mut()?;
        plan.request.to = self.request.to.clone();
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
            ui.horizontal_top(|ui| {
                self.map_and_names(
                    ui,
                    size - vec2(0.0, 130.0 + 19.0 * self.preview.warnings.len() as f32),
                )
            });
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
        let list = drop_down(ui, list, |ui| {
            if is_world {
                ui.selectable_value(&mut picked, None, WHOLE_WORLD);
            }
            for name in &self.levels {
                ui.selectable_value(&mut picked, Some(name.clone()), name);
            }
        });
        list.labelled_by(label.id);
        if picked == shown {
            return;
        }
        // Each level gets a file of its own, so that choosing one does not relink another's.
        if !self.has_typed_a_path {
            let known =
                self.linked.iter().find(|(_, level)| *level == picked).map(|(to, _)| to.clone());
            let suffix: String =
                picked.iter().map(|name| format!("_{}", Location::disk(name).stem())).collect();
            let name = format!("{}{suffix}.ron", Location::disk(&self.request.source.file).stem());
            self.to =
                Location::disk(known.unwrap_or(self.folder.join(name.to_lowercase()))).label();
            self.take_path();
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
        for line in self.preview.warnings.iter().filter(|_| self.plan.is_some()) {
            ui.add(egui::Label::new(egui::RichText::new(line).color(warning)).truncate());
        }
        if let Some(why) = self.backdrop.notes.first() {
            ui.weak(format!("Art not drawn: {why}")).on_hover_text(self.backdrop.notes.join("\n"));
        }
        ui.horizontal(|ui| {
            let label = ui.label("Level file to write");
            let field = ui.add(TextEdit::singleline(&mut self.to).desired_width(380.0));
            if field.labelled_by(label.id).changed() {
                self.has_typed_a_path = true;
                self.take_path();
                // What is shown must be what would be written.
                if self.is_update() || self.request.earlier_link().is_some() {
                    self.read(ui.ctx());
                }
            }
            let agree =
                Button::new(if self.is_update() { "Update and play" } else { "Link and play" });
            let agree = ui.add_enabled(self.plan.is_some() && !self.is_taken, agree);
            commands.extend(agree.clicked().then_some(Command::Import));
            commands.extend(ui.button("Cancel").clicked().then_some(Command::CloseDialog));
            if self.is_taken {
                ui.colored_label(
                    ui.visuals().error_fg_color,
                    "Another file is there already: choose another name.",
                );
            } else if self.is_update() {
                ui.weak("This level keeps what you have added.");
            }
        });
    }
}
