use std::{fs, path::PathBuf};

use egui::{Key, Modifiers, Role};
use egui_kittest::{Harness, kittest::Queryable};
use glam::Vec2;
use tempfile::TempDir;

use super::{Workbench, camera::Camera};
use crate::{
    BodyId, MindView,
    lab::{Options, Session},
    project::Project,
};

/// The window, on a copy of the built-in project.
struct Window {
    ui: Harness<'static, Workbench>,
    folder: TempDir,
}

impl Window {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self::on(Project::copy_built_in(folder.path()).unwrap(), folder)
    }

    fn on(project: Project, folder: TempDir) -> Self {
        let session =
            Session::open(project.setup(project.default_scenario()), Options::default()).unwrap();
        let builder = Harness::builder().with_size([1400.0, 860.0]).with_step_dt(1.0 / 60.0);
        let ui =
            builder.build_eframe(|creation| Workbench::new(&creation.egui_ctx, project, session));
        Self { ui, folder }
    }

    fn click(&mut self, label: &str) {
        self.ui.get_by_label(label).click();
        self.ui.run_steps(3);
    }

    fn choose(&mut self, list: &str, item: &str) {
        self.ui.get_by_role_and_label(Role::ComboBox, list).click();
        self.ui.run_steps(3);
        self.ui.get_by_role_and_label(Role::Button, item).click();
        self.ui.run_steps(3);
    }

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

    fn script(&self) -> PathBuf {
        self.folder.path().join("scripts/hunter.lua")
    }

    fn session(&self) -> &Session {
        &self.ui.state().desk.session
    }

    fn mind(&self, name: &str) -> MindView<'_> {
        self.session().sandbox.runtime.inspect(BodyId::from_name(name)).unwrap()
    }

    fn stick(&self) -> Vec2 {
        self.session().sandbox.members()[0].body.stick
    }
}

#[test]
fn an_enemy_is_selected_from_the_list_or_in_the_arena() {
    let mut window = Window::new();
    window.click("Pause");
    window.click("velocity");
    assert_eq!(window.ui.state().desk.selected, Some(BodyId::from_name("velocity")));
    assert!(!window.mind("velocity").marks().is_empty());

    let sandbox = &window.session().sandbox;
    let target = sandbox.member(BodyId::from_name("position")).unwrap().previous;
    let lens = Camera::default().lens(
        window.ui.get_by_label("Arena").rect(),
        sandbox.runtime.terrain(),
        Vec2::ZERO,
    );
    window.ui.hover_at(lens.to_screen(target));
    window.ui.drag_at(lens.to_screen(target));
    window.ui.drop_at(lens.to_screen(target));
    window.ui.run_steps(3);
    assert_eq!(window.ui.state().desk.selected, Some(BodyId::from_name("position")));
}

#[test]
fn a_slider_changes_the_selected_enemy_alone_and_resets() {
    let mut window = Window::new();
    window.ui.get_by_role_and_label(Role::Slider, "force").set_value_accesskit(50.0);
    window.ui.get_by_role_and_label(Role::Slider, "mass").set_value_accesskit(4.0);
    window.ui.run_steps(4);
    let force = |window: &Window, name| window.mind(name).intent().unwrap().force.length().round();
    assert_eq!((force(&window, "intent"), force(&window, "velocity")), (50.0, 14.0));
    assert_eq!(window.session().sandbox.members()[1].body.mass, 4.0);
    window.click("Reset force to 14");
    assert_eq!(force(&window, "intent"), 14.0);
}

#[test]
fn a_save_in_the_editor_changes_the_enemies_in_mid_chase() {
    let mut window = Window::new();
    window.edit("p.force)", "3)");
    let before = window.mind("intent").time();
    window.ui.key_press_modifiers(Modifiers::COMMAND, Key::S);
    window.ui.run_steps(3);
    assert!(fs::read_to_string(window.script()).unwrap().contains("p.blend_cap), 3)"));
    assert_eq!(window.mind("intent").intent().unwrap().force.length().round(), 3.0);
    assert!(window.mind("intent").time() > before);
    assert_eq!(window.session().reloads, 1);
}

#[test]
fn an_error_shows_at_its_line_until_it_is_mended() {
    let mut window = Window::new();
    window.edit("punches += 1", "punches +== 1");
    window.click("Save");
    window.ui.get_by_label_contains("Line 22: ");
    assert!(window.mind("intent").intent().is_some());
    window.edit("punches +== 1", "punches += 1 end if p.forse then");
    window.edit("    return \"recover\"\n", "");
    window.click("Save");
    window.ui.get_by_label("Line 22: `forse` is not a parameter of hunter");
    window.ui.get_by_label_contains("Parked: ");
    window.edit("p.forse", "p.force");
    window.click("Save");
    assert!(window.ui.query_by_label_contains("Line 22").is_none());
    assert!(window.mind("intent").fault().is_none());
}

#[test]
fn keys_steer_the_player_unless_the_editor_has_them() {
    let mut window = Window::new();
    window.ui.key_down(Key::D);
    window.ui.run_steps(3);
    assert_eq!(window.stick(), Vec2::X);
    window.click("Text of the file");
    window.ui.key_down(Key::P);
    window.ui.run_steps(3);
    assert_eq!((window.stick(), window.ui.state().desk.clock.is_paused), (Vec2::ZERO, false));
}

#[test]
fn pause_step_restart_and_the_picker_drive_the_sandbox() {
    let mut window = Window::new();
    window.click("Pause");
    let ticks = window.session().sandbox.ticks();
    window.click("Step");
    assert_eq!(window.session().sandbox.ticks(), ticks + 1);
    window.click("Restart");
    assert_eq!(window.session().sandbox.ticks(), 0);
    window.choose("Scenario", "momentum");
    assert_eq!(window.mind("heavy").state(), "hunt");
}

#[test]
fn a_clean_buffer_follows_the_disk_and_a_dirty_one_loses_neither_text() {
    let mut window = Window::new();
    let theirs = |window: &Window, note: &str| {
        let text = format!("-- {note}\n{}", fs::read_to_string(window.script()).unwrap());
        fs::write(window.script(), text.replace("\r\n", "\n").replace('\n', "\r\n")).unwrap();
    };
    theirs(&window, "first");
    window.wait_until(|window| window.text().starts_with("-- first\n"));
    window.edit("first", "mine");
    theirs(&window, "second");
    window.click("Save");
    assert!(fs::read_to_string(window.script()).unwrap().starts_with("-- second"));
    assert!(window.text().starts_with("-- mine"));
    window.click("Keep mine");
    window.click("Save");
    assert!(fs::read_to_string(window.script()).unwrap().starts_with("-- mine\r\n-- Heads"));
}

#[test]
fn a_failed_save_keeps_the_text_and_says_why() {
    let mut window = Window::new();
    let mut permissions = fs::metadata(window.script()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(window.script(), permissions).unwrap();
    window.edit("Heads", "Aims");
    window.click("Save");
    window.ui.get_by_label("Not saved: the file is read-only");
    assert!(window.text().contains("Aims"));
}

#[test]
fn the_first_save_of_a_built_in_file_copies_the_project_and_plays_on() {
    let mut window = Window::on(Project::built_in(), TempDir::new().unwrap());
    window.edit("p.force)", "3)");
    window.click("Save");
    let folder = window.ui.get_by_role_and_label(Role::TextInput, "Folder");
    folder.set_text_value_accesskit(window.folder.path().to_str().unwrap());
    window.ui.run_steps(2);
    let ticks = window.session().sandbox.ticks();
    window.click("Copy and save");
    assert!(window.folder.path().join("content/levels/field.ron").exists());
    assert!(fs::read_to_string(window.script()).unwrap().contains("p.blend_cap), 3)"));
    assert_eq!(window.mind("intent").intent().unwrap().force.length().round(), 3.0);
    assert!(window.session().sandbox.ticks() > ticks);
    assert!(Project::copy_built_in(window.folder.path()).is_err());
}

#[test]
fn closing_with_unsaved_text_asks_first() {
    let mut window = Window::new();
    window.edit("Heads", "Aims");
    let viewport = window.ui.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
    viewport.events.push(egui::ViewportEvent::Close);
    window.ui.run_steps(3);
    assert!(!window.ui.state().may_close);
    window.click("Save all");
    assert!(
        window.ui.state().may_close
            && fs::read_to_string(window.script()).unwrap().contains("Aims")
    );
}

#[test]
fn a_platformer_shows_scores_takes_the_jump_key_and_rebuilds_its_graph_on_a_save() {
    let mut window = Window::new();
    window.choose("Scenario", "portal");
    window.ui.get_by_label("top (goal)");
    window.ui.key_down(Key::Space);
    window.ui.run_steps(10);
    assert!(window.session().sandbox.members()[0].body.position.y > 15.0);
    let has_portal = |window: &Window| {
        let graph = window.ui.state().desk.graph.clone().unwrap();
        graph.links().iter().any(|link| link.kind == crate::nav::LinkKind::Portal)
    };
    assert!(has_portal(&window));
    let level = window.folder.path().join("content/levels/tower.ron");
    fs::write(&level, fs::read_to_string(&level).unwrap().replace("portals:", "//")).unwrap();
    window.wait_until(|window| !has_portal(window));
}

impl Window {
    /// Clicks the timeline at a tick. It spans 600 while the history is shorter.
    fn scrub(&mut self, tick: f32) {
        let bar = self.ui.get_by_label("Timeline").rect().shrink(4.0);
        let at = bar.left_center() + egui::vec2(bar.width() * tick / 600.0, 0.0);
        self.ui.hover_at(at);
        self.ui.drag_at(at);
        self.ui.drop_at(at);
        self.ui.run_steps(4);
        self.settle();
    }

    fn settle(&mut self) {
        self.wait_until(|window| window.ui.state().desk.timeline.progress().is_none());
        self.ui.run_steps(2);
    }

    fn ticks(&self) -> u64 {
        self.session().sandbox.ticks()
    }
}

#[test]
fn scrubbing_shows_the_past_and_an_edit_there_plays_again_beside_a_ghost() {
    let mut window = Window::new();
    window.ui.run_steps(40);
    let (then, hash) = (window.ticks(), window.session().sandbox.hash());
    window.ui.run_steps(40);
    window.scrub(then as f32 + 1.0);
    window.click("Back");
    assert_eq!((window.ticks(), window.session().sandbox.hash()), (then, hash));
    window.edit("p.force)", "3)");
    window.click("Save");
    window.settle();
    window.ui.get_by_label_contains(&format!("First differs from the old run at tick {then},"));
    let history = &window.ui.state().desk.timeline.history;
    let (old, new) = (
        &history.ghost(then + 30).unwrap().places,
        &history.entry(then + 30).unwrap().summary.places,
    );
    assert!(old[0] == new[0] && old[1].1.length() < new[1].1.length() - 0.5);
    window.click("Take over");
    assert!(
        window.ui.state().desk.timeline.history.ticks().end < then + 5 && window.ticks() > then
    );
}

#[test]
fn a_loop_repeats_and_slow_motion_is_slow() {
    let mut window = Window::new();
    window.ui.run_steps(30);
    window.scrub(20.0);
    window.click("Loop");
    let end = window.ui.state().desk.timeline.history.ticks().end;
    assert!((0..60).all(|_| {
        window.ui.step();
        (20..=end).contains(&window.ticks())
    }));
    window.click("Restart");
    window.choose("Speed", "0.25×");
    let before = window.ticks();
    window.ui.run_steps(40);
    assert_eq!(window.ticks() - before, 10);
}

#[test]
fn it_pauses_when_asked_and_says_why() {
    use super::watchman::Watchman;
    let mut window = Window::new();
    let file = window.session().script("hunter.lua").label();
    window.ui.state_mut().desk.watchman =
        Watchman { line: Some((file, 22)), ..Watchman::default() };
    window.click("Why");
    window.wait_until(|window| window.ui.state().desk.clock.is_paused);
    window.ui.run_steps(2);
    window.ui.get_by_label_contains(": hunt, then recover");
    window.ui.get_by_label("mem.punches went from 0 to 1");
    window.click("Pause when (on)");
    window.click("it enters hunt");
    window.ui.key_press(Key::Escape);
    window.click("Resume");
    window.wait_until(|window| window.ui.state().desk.clock.is_paused);
    assert_eq!((window.mind("intent").state(), window.mind("intent").state_time()), ("hunt", 0.0));
}

#[test]
fn a_saved_recording_opens_and_editing_it_writes_to_no_file() {
    let mut window = Window::new();
    window.ui.run_steps(30);
    window.click("Pause");
    let (path, hash) = (window.folder.path().join("a.rec"), window.session().sandbox.hash());
    for (ask, answer) in [("Save recording", "Write it"), ("Open recording", "Open it")] {
        window.click(ask);
        window
            .ui
            .get_by_role_and_label(Role::TextInput, "Path")
            .set_text_value_accesskit(path.to_str().unwrap());
        window.ui.run_steps(2);
        window.click(answer);
    }
    window.click("To the end");
    window.settle();
    assert!(window.session().is_recording() && window.session().sandbox.hash() == hash);
    window.scrub(10.0);
    window.edit("p.force)", "3)");
    window.click("Save");
    window.settle();
    window.ui.get_by_label_contains("First differs from the old run at tick 10,");
    assert!(fs::read_to_string(window.script()).unwrap().contains("p.force)"));
}
