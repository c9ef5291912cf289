//! Tests that drive the whole window with no screen. They find widgets by their labels, and assert
//! on the state and on the files. [`Window`] is the harness that all of them use.

mod attached;
mod code_editor;
mod fights;
mod import;
mod inspector;
mod level_editor;
mod play;
mod tests_and_sweeps;
mod timeline;
mod window;

use std::{fs, path::PathBuf};

use egui::{Key, Modifiers, Role};
use egui_kittest::{Harness, kittest::Queryable};
use glam::Vec2;
use tempfile::TempDir;

use super::{Workbench, state::AppState, viewport::Camera};
use crate::tools::{
    scenario::Project,
    session::{Session, SessionOptions},
};
use lurcher::{BodyId, MindView};

/// A workbench under test, with a temporary folder for its files.
struct Window {
    ui: Harness<'static, Workbench>,
    folder: TempDir,
}

impl Window {
    /// Opens the window on a copy of the built-in project.
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self::on(Project::copy_built_in(folder.path()).unwrap(), folder)
    }

    fn on(project: Project, folder: TempDir) -> Self {
        let session =
            Session::open(project.paths_for(project.default_scenario()), SessionOptions::default())
                .unwrap();
        let builder = Harness::builder().with_size([1400.0, 860.0]).with_step_dt(1.0 / 60.0);
        let ui =
            builder.build_eframe(|creation| Workbench::new(&creation.egui_ctx, project, session));
        Self { ui, folder }
    }

    fn click(&mut self, label: &str) {
        self.ui.get_by_label(label).click();
        self.ui.run_steps(3);
    }

    /// Opens a drop-down list, and clicks one of its items.
    fn choose(&mut self, list: &str, item: &str) {
        self.ui.get_by_role_and_label(Role::ComboBox, list).click();
        self.ui.run_steps(3);
        self.ui.get_by_role_and_label(Role::Button, item).scroll_to_me();
        self.ui.run_steps(3);
        self.ui.get_by_role_and_label(Role::Button, item).click();
        self.ui.run_steps(3);
    }

    /// Returns the text in the code editor.
    fn text(&self) -> String {
        self.ui.get_by_label("Text of the file").value().unwrap()
    }

    /// Types the open file anew, with one change.
    fn edit(&mut self, from: &str, to: &str) {
        let text = self.text().replace(from, to);
        self.ui.get_by_label("Text of the file").focus();
        self.ui.step();
        self.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.ui.get_by_label("Text of the file").type_text(&text);
        self.ui.run_steps(3);
    }

    /// Runs frames until `wanted` is true. Panics after about ten seconds.
    fn wait_until(&mut self, wanted: impl Fn(&Self) -> bool) {
        for _ in 0..2000 {
            if wanted(self) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.ui.step();
        }
        panic!("it never happened");
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.ui.key_press_modifiers(modifiers, key);
        self.ui.run_steps(2);
    }

    /// Sets the text of the field that has this label.
    fn fill(&mut self, field: &str, text: &str) {
        self.ui.get_by_role_and_label(Role::TextInput, field).set_text_value_accesskit(text);
        self.ui.run_steps(2);
    }

    /// Sets the number of a slider or a spin button.
    fn set(&mut self, role: Role, label: &str, value: f64) {
        self.ui.get_by_role_and_label(role, label).set_value_accesskit(value);
        self.ui.run_steps(3);
    }

    /// Reads a file of the project.
    fn file(&self, path: &str) -> String {
        fs::read_to_string(self.folder.path().join(path)).unwrap()
    }

    /// Drags in the viewport, from one point in the level to another.
    fn drag(&mut self, from: (f32, f32), to: (f32, f32)) {
        let sandbox = &self.session().sandbox;
        let transform = self.app().viewport.camera.transform_for(
            self.ui.get_by_label("Arena").rect(),
            sandbox.runtime.terrain(),
            sandbox.entities()[0].previous_position,
        );
        let [from, to] = [from, to].map(|at| transform.to_screen(at.into()));

        self.ui.hover_at(from);
        self.ui.drag_at(from);
        self.ui.run_steps(2);
        self.ui.hover_at(from.lerp(to, 0.5));
        self.ui.hover_at(to);
        self.ui.run_steps(2);
        self.ui.drop_at(to);
        self.ui.run_steps(3);
    }

    /// Returns the path of the hunter's script.
    fn script(&self) -> PathBuf {
        self.folder.path().join("scripts/hunter.lua")
    }

    fn app(&self) -> &Workbench {
        self.ui.state()
    }

    fn state(&self) -> &AppState {
        &self.app().state
    }

    fn session(&self) -> &Session {
        self.state().source.scenario().unwrap()
    }

    fn mind(&self, name: &str) -> MindView<'_> {
        self.state().runtime().inspect(BodyId::from_name(name)).unwrap()
    }

    /// Returns the tilt of the player's stick.
    fn stick(&self) -> Vec2 {
        self.session().sandbox.entities()[0].body.stick
    }
}
