//! The dialog that imports an LDtk or Tiled map. Nothing is written until the designer agrees.
//!
//! On the left, `preview.rs` draws the map with each role in its color. On the right, `names.rs`
//! lists the map's names with a role to choose for each. `widgets.rs` has what the two share.

mod names;
mod preview;
mod widgets;

use std::path::{Path, PathBuf};

use egui::{Button, ComboBox, Context, DragValue, Id, Label, Modal, RichText, TextEdit, Ui, vec2};

use crate::tools::{
    import_setup::{ImportOutcome, ImportPlan, ImportRequest},
    workbench::{
        commands::AppCommand,
        viewport::art::{Backdrop, MapArt},
    },
};
use lurcher::{
    View,
    project::{
        Location,
        import::{LevelSource, Roles},
    },
};
use names::NameList;
use preview::ImportPreview;
use widgets::drop_down;

/// The width of the list of names, in pixels.
const LIST_WIDTH: f32 = 385.0;

/// The import dialog's choices, and the map as they would import it.
pub(crate) struct ImportDialog {
    request: ImportRequest,
    /// The level file to write, as it is typed.
    level_path: String,
    /// Whether `level_path` is a file that does not link to this map, and so must not be changed.
    is_path_taken: bool,
    has_typed_a_path: bool,
    /// The folder in which a new level file is suggested.
    folder: PathBuf,
    /// The level files that link to this map already, each with the name of the level that it
    /// takes.
    linked_files: Vec<(PathBuf, Option<String>)>,
    /// The roles that the designer has chosen here. They outlast a change of view or of level.
    chosen_roles: Roles,
    /// The names of the map's levels, which stay on offer when one of them cannot be read.
    levels: Vec<String>,
    /// The map as it was read, with its roles. It is `None` while the map cannot be read.
    plan: Option<ImportPlan>,
    names: NameList,
    preview: ImportPreview,
    backdrop: Backdrop,
    /// Why the map cannot be read, converted or written.
    error: Option<String>,
}

impl ImportDialog {
    /// Reads the map in `file`. `folder` is where a new level file would go.
    ///
    /// `known` are the project's level files. The first that links to this map is offered for an
    /// update.
    pub fn new(context: &Context, file: &Path, folder: PathBuf, known: Vec<PathBuf>) -> Self {
        let source = LevelSource::new(Location::disk(file).label());
        let request = ImportRequest {
            source,
            view: View::Platformer,
            level_file: PathBuf::new(),
            may_replace: true,
        };

        let link = |to: PathBuf| {
            let (_, old) =
                ImportRequest { level_file: to.clone(), ..request.clone() }.earlier_link()?;
            let is_still_there = Location::disk(&to).parent().join(&old.file).path().exists();
            is_still_there.then_some((to, old.level))
        };
        let linked_files: Vec<_> = known.into_iter().filter_map(link).collect();
        let unlinked = || folder.join(format!("{}.ron", Location::disk(file).stem()));
        let level_path = linked_files.first().map_or_else(unlinked, |(to, _)| to.clone());

        let mut dialog = Self {
            request,
            level_path: Location::disk(level_path).label(),
            is_path_taken: false,
            has_typed_a_path: false,
            folder,
            linked_files,
            chosen_roles: Roles::default(),
            levels: Vec::new(),
            plan: None,
            names: NameList::default(),
            preview: ImportPreview::default(),
            backdrop: Backdrop::default(),
            error: None,
        };
        dialog.apply_level_path();
        dialog.read_map(context);
        dialog
    }

    /// Puts the typed path in the request. If a level there links to this map, its view is taken
    /// too.
    fn apply_level_path(&mut self) {
        self.request.level_file = self.level_path.trim().into();
        let earlier = self.request.earlier_link();
        self.is_path_taken = self.request.level_file.is_file() && earlier.is_none();
        if let Some((view, _)) = earlier {
            self.request.view = view;
        }
    }

    /// Reads the map, and proposes roles for it.
    fn read_map(&mut self, context: &Context) {
        let mut request = self.request.clone();
        if request.earlier_link().is_none() {
            // The level is planned as a new file, which gets its path when it is written.
            request.level_file.clear();
        }
        let plan = request.plan(true);
        self.error = plan.as_ref().err().map(|problem| problem.message_with_help());
        self.plan = plan.ok();
        self.backdrop = Backdrop::default();

        let Some(plan) = &mut self.plan else { return };
        self.levels = plan.raw.level_names.clone();
        self.names = NameList::new(plan);
        for (name, role) in self.chosen_roles.iter() {
            plan.roles.set(name, role);
        }

        let art = MapArt::take_from(&mut plan.raw);
        self.backdrop.paint(context, || art);
        self.update_preview();
    }

    /// Returns whether the import would update a level file that exists.
    fn is_update(&self) -> bool {
        self.plan.as_ref().is_some_and(ImportPlan::is_update)
    }

    fn update_preview(&mut self) {
        if let Some(plan) = &self.plan {
            self.error = self.preview.update(plan).err();
        }
    }

    /// Writes the level. If that fails, it returns `None`, and the dialog says why.
    pub fn write(&mut self) -> Option<ImportOutcome> {
        let plan = self.plan.as_mut()?;
        plan.request.level_file = self.request.level_file.clone();
        match plan.write() {
            Ok(outcome) => Some(outcome),
            Err(problem) => {
                self.error = Some(problem.message_with_help());
                None
            }
        }
    }

    pub fn show(&mut self, context: &Context, commands: &mut Vec<AppCommand>) {
        self.backdrop.poll(context);
        let size = (context.content_rect().size() - vec2(80.0, 60.0)).min(vec2(1240.0, 760.0));

        let modal = Modal::new(Id::unique("import")).show(context, |ui| {
            ui.set_width(size.x);
            ui.heading(format!("Import {}", self.request.source.file));
            ui.add_space(4.0);
            ui.horizontal(|ui| self.show_settings(ui));
            ui.add_space(4.0);
            let other_rows_height = 130.0 + 19.0 * self.preview.warnings.len() as f32;
            ui.horizontal_top(|ui| {
                self.show_map_and_names(ui, size - vec2(0.0, other_rows_height))
            });
            ui.add_space(4.0);
            self.show_messages(ui);
            ui.horizontal(|ui| self.show_path_and_buttons(ui, commands));
        });

        // A click beside the dialog does not close it, which would lose the designer's choices.
        if !modal.backdrop_response.clicked() && modal.should_close() {
            commands.push(AppCommand::CloseDialog);
        }
    }

    /// Shows the choices of view, level and scale.
    fn show_settings(&mut self, ui: &mut Ui) {
        let before = self.request.clone();
        ui.radio_value(&mut self.request.view, View::Platformer, "From the side");
        ui.radio_value(&mut self.request.view, View::TopDown, "From above");
        if self.levels.len() > 1 {
            ui.separator();
            self.show_level_picker(ui);
        }
        if self.request != before {
            self.read_map(ui.ctx());
        }

        let Some(plan) = &mut self.plan else { return };
        ui.separator();
        let label = ui.label("Meters to a tile");
        let tile = DragValue::new(&mut plan.tile).range(0.01..=100.0).speed(0.01);
        if ui.add(tile).labelled_by(label.id).changed() {
            self.request.source.tile = Some(plan.tile);
            self.update_preview();
        }
        ui.weak(&self.preview.scale_text);
    }

    fn show_level_picker(&mut self, ui: &mut Ui) {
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
            self.level_path = Location::disk(self.suggested_path(picked.as_deref())).label();
            self.apply_level_path();
        }
        self.request.source.level = picked;
    }

    /// Returns the file that links to a level of the map already, or else a new one named after it.
    fn suggested_path(&self, level: Option<&str>) -> PathBuf {
        if let Some((path, _)) = self.linked_files.iter().find(|(_, name)| name.as_deref() == level)
        {
            return path.clone();
        }

        let map = Location::disk(&self.request.source.file);
        let name = match level {
            Some(level) => format!("{}_{}.ron", map.stem(), Location::disk(level).stem()),
            None => format!("{}.ron", map.stem()),
        };
        self.folder.join(name.to_lowercase())
    }

    fn show_map_and_names(&mut self, ui: &mut Ui, size: egui::Vec2) {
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
            self.chosen_roles.set(&name, role);
            plan.roles.set(&name, role);
            self.update_preview();
        }
    }

    /// Shows the error or the summary, and any warnings.
    fn show_messages(&self, ui: &mut Ui) {
        if let Some(reason) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, reason);
        } else {
            ui.label(&self.preview.summary);
        }
        if self.plan.is_some() {
            for warning in &self.preview.warnings {
                let text = RichText::new(warning).color(ui.visuals().warn_fg_color);
                ui.add(Label::new(text).truncate());
            }
        }
        if let Some(reason) = self.backdrop.notes.first() {
            ui.weak(format!("Art not drawn: {reason}"))
                .on_hover_text(self.backdrop.notes.join("\n"));
        }
    }

    fn show_path_and_buttons(&mut self, ui: &mut Ui, commands: &mut Vec<AppCommand>) {
        let label = ui.label("Level file to write");
        let field = ui.add(TextEdit::singleline(&mut self.level_path).desired_width(380.0));
        if field.labelled_by(label.id).changed() {
            self.has_typed_a_path = true;
            self.apply_level_path();
            // What is shown must be what would be written.
            if self.is_update() || self.request.earlier_link().is_some() {
                self.read_map(ui.ctx());
            }
        }

        let confirm =
            Button::new(if self.is_update() { "Update and play" } else { "Link and play" });
        let confirm = ui.add_enabled(self.plan.is_some() && !self.is_path_taken, confirm);
        if confirm.clicked() {
            commands.push(AppCommand::Import);
        }
        if ui.button("Cancel").clicked() {
            commands.push(AppCommand::CloseDialog);
        }

        if self.is_path_taken {
            ui.colored_label(
                ui.visuals().error_fg_color,
                "Another file is there already: choose another name.",
            );
        } else if self.is_update() {
            ui.weak("This level keeps what you have added.");
        }
    }
}
