//! The window as a whole: dialogs, the theme, the camera, the mouse stick and repainting.

use super::*;
use crate::tools::workbench::dialogs::Dialog;

#[test]
fn a_project_opens_and_a_wrong_path_says_why() {
    let mut window = Window::new();
    let other = TempDir::new().unwrap();
    fs::create_dir(other.path().join("content")).unwrap();
    window.click("Open");
    window.fill("Path", other.path().to_str().unwrap());
    window.click("Open it");
    window.ui.get_by_label_contains("has no scenario");
    fs::write(other.path().join("content/a.ron"), r#"(enemies: [(name: "new", script: "guard")])"#)
        .unwrap();
    window.click("Open it");
    assert_eq!(window.mind("new").behavior(), "guard");
}

#[test]
fn the_theme_the_scale_the_camera_and_the_list_of_keys() {
    let mut window = Window::new();
    window.click("Follow");
    window.click("Pause");
    let followed = window.state().selected_body().unwrap().previous_position();
    assert!(window.on_screen(followed).distance(window.rect("Arena").center()) < 0.01);
    window.key(Modifiers::NONE, Key::F1);
    window.ui.get_by_label("Find and replace");
    window.click("Close");
    for choice in ["Light", "125%"] {
        window.click("Look");
        window.click(choice);
    }
    assert_eq!((window.ui.ctx.theme(), window.ui.ctx.zoom_factor()), (egui::Theme::Light, 1.25));
}

#[test]
fn f1_closes_the_list_of_keys_and_no_key_replaces_a_dialog() {
    // Saving a built-in file asks for a folder.
    let mut window = Window::on(Project::built_in(), TempDir::new().unwrap());
    window.key(Modifiers::NONE, Key::F1);
    window.ui.get_by_label("Find and replace");
    window.key(Modifiers::NONE, Key::F1);
    assert!(window.ui.query_by_label("Find and replace").is_none());

    window.click("Open");
    window.fill("Path", "half/typed");
    window.key(Modifiers::NONE, Key::F1);
    window.key(Modifiers::COMMAND, Key::O);
    window.key(Modifiers::COMMAND, Key::S);
    let dialog = &window.app().dialog;
    assert!(matches!(dialog, Some(Dialog::Open(path, _)) if path.text == "half/typed"));
}

#[test]
fn dragging_is_an_analog_stick() {
    let mut window = Window::new();
    let origin = window.ui.get_by_label("Arena").rect().center() + egui::vec2(90.0, 0.0);
    window.ui.hover_at(origin);
    window.ui.drag_at(origin);
    window.ui.hover_at(origin + egui::vec2(18.0, -24.0));
    window.ui.run_steps(5);
    assert!(window.stick().distance(Vec2::new(0.3, 0.4)) < 1e-5, "{}", window.stick());
}

#[test]
fn a_paused_window_asks_for_no_more_frames() {
    let mut window = Window::new();
    window.click("Pause");
    window.click("Text of the file");
    window.ui.remove_cursor();
    window.wait_until(|window| !window.ui.ctx.has_requested_repaint());
}
