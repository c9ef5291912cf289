//! Playing a scenario while selecting enemies, moving sliders and saving scripts.

use super::*;

#[test]
fn an_enemy_is_selected_from_the_list_or_in_the_viewport() {
    let mut window = Window::new();
    window.click("Pause");
    window.show(Pane::Bodies);
    window.click("velocity");
    assert_eq!(window.state().selection.body, Some(BodyId::from_name("velocity")));
    assert!(!window.mind("velocity").marks().is_empty());

    let sandbox = &window.session().sandbox;
    let target = sandbox.entity(BodyId::from_name("position")).unwrap().previous_position;
    window.click_at(window.on_screen(target));
    assert_eq!(window.state().selection.body, Some(BodyId::from_name("position")));
}

#[test]
fn a_slider_changes_the_selected_enemy_alone_and_resets() {
    let mut window = Window::new();
    window.ui.get_by_role_and_label(Role::Slider, "force").set_value_accesskit(50.0);
    window.ui.get_by_role_and_label(Role::Slider, "mass").set_value_accesskit(4.0);
    window.ui.run_steps(4);
    let force = |window: &Window, name| window.mind(name).intent().unwrap().force.length().round();
    assert_eq!((force(&window, "intent"), force(&window, "velocity")), (50.0, 14.0));
    assert_eq!(window.session().sandbox.entities()[1].body.mass, 4.0);
    window.click("force differs from the file");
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
    // The text is also checked on another thread, whose last report stays until its next.
    window.wait_until(|window| window.ui.query_by_label_contains("Line 22").is_none());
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
    assert_eq!((window.stick(), window.state().playback.clock.is_paused), (Vec2::ZERO, false));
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
    assert!(!window.app().may_close);
    window.click("Save all");
    assert!(
        window.app().may_close && fs::read_to_string(window.script()).unwrap().contains("Aims")
    );
}

#[test]
fn a_platformer_shows_scores_takes_the_jump_key_and_rebuilds_its_graph_on_a_save() {
    let mut window = Window::new();
    window.choose("Scenario", "portal");
    window.ui.get_by_label("top (goal)");
    window.ui.key_down(Key::Space);
    window.ui.run_steps(10);
    assert!(window.session().sandbox.entities()[0].body.position.y > 15.0);
    let has_portal = |window: &Window| {
        let graph = window.state().selection.graph.clone().unwrap();
        graph.links().iter().any(|link| link.kind == lurcher::nav::LinkKind::Portal)
    };
    assert!(has_portal(&window));
    let level = window.folder.path().join("content/levels/tower.ron");
    fs::write(&level, fs::read_to_string(&level).unwrap().replace("portals:", "//")).unwrap();
    window.wait_until(|window| !has_portal(window));
}
