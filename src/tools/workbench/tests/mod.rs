//! Tests that drive the whole window with no screen. They find widgets by their labels, and assert
//! on the state and on the files. [`Window`] is the harness that all of them use.

mod appearance;
mod arena;
mod attached;
mod code_editor;
mod fights;
mod first_minute;
mod import;
mod inspector;
mod lanes;
mod layout;
mod level_editor;
mod play;
mod plots;
mod sentries;
mod state_graph;
mod tests_and_sweeps;
mod timeline;
mod why;
mod window;

use std::{fs, path::PathBuf};

use egui::{Key, Modifiers, Pos2, Rect, Role};
use egui_kittest::{Harness, kittest::Queryable};
use glam::Vec2;
use tempfile::TempDir;

use super::{Workbench, layout::Pane, state::AppState};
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

    /// Brings a panel's tab to the front.
    fn show(&mut self, pane: Pane) {
        self.click(&format!("{} tab", pane.title()));
    }

    fn has(&self, label: &str) -> bool {
        self.ui.query_all_by_label(label).next().is_some()
    }

    /// Runs frames until there is a widget with this label.
    fn wait_for(&mut self, label: &str) {
        println!("waiting for: {label}");
        self.wait_until(|window| window.has(label));
    }

    fn rect(&self, label: &str) -> Rect {
        self.ui.get_by_label(label).rect()
    }

    fn click_at(&mut self, at: Pos2) {
        self.ui.hover_at(at);
        self.ui.drag_at(at);
        self.ui.drop_at(at);
        self.ui.run_steps(4);
    }

    /// Opens a menu of check boxes, clicks some, and closes it.
    fn check(&mut self, menu: &str, items: &[&str]) {
        self.click(menu);
        for item in items {
            self.ui.get_by_role_and_label(Role::CheckBox, item).click_accesskit();
            self.ui.run_steps(2);
        }
        self.key(Modifiers::NONE, Key::Escape);
    }

    /// Runs the first command that the palette finds for these words.
    fn command(&mut self, words: &str) {
        self.key(Modifiers::COMMAND, Key::P);
        self.fill("Command", words);
        self.key(Modifiers::NONE, Key::Enter);
        self.ui.run_steps(2);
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
        self.drag_on_screen(self.on_screen(from), self.on_screen(to));
    }

    /// Returns the pixel at which the arena shows a point of the level.
    fn on_screen(&self, point: impl Into<Vec2>) -> Pos2 {
        self.app().viewport.camera.shown.unwrap().to_screen(point.into())
    }

    fn drag_on_screen(&mut self, from: Pos2, to: Pos2) {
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
