//! The list of bodies, the inspector, and the tabs that show an enemy's values.

use super::*;

#[test]
fn a_slider_reaches_all_and_saves_only_its_own_text() {
    let mut window = Window::new();
    let script = window.file("scripts/hunter.lua");
    let scenario = window.file("content/hunt.ron");
    window.set(Role::Slider, "punch", 30.0);
    window.click("punch differs from the file");
    window.click("Save to the scenario");
    assert_eq!(
        window.file("content/hunt.ron"),
        scenario.replace(r#""mode": "intent""#, r#""mode": "intent", "punch": 30"#)
    );
    window.click("Every hunter");
    window.set(Role::Slider, "force", 50.0);
    assert_eq!(window.mind("position").param("force"), Some(&50.into()));
    window.click("force differs from the file");
    window.click("Save as the script's default");
    assert_eq!(window.file("scripts/hunter.lua"), script.replace("slider(14,", "slider(50,"));
    assert!(
        window.ui.query_by_label_contains("differs from the file").is_none()
            && !window.mind("position").is_set("force")
    );
}

#[test]
fn the_list_is_searched_and_memory_is_edited_in_a_pause() {
    let mut window = Window::new();
    window.fill("Bodies", "vel");
    assert!(
        window.ui.query_by_label("position").is_none()
            && window.ui.query_by_label("velocity").is_some()
    );
    assert!(window.ui.query_by_role_and_label(Role::SpinButton, "punches").is_none());
    window.click("Pause");
    window.set(Role::SpinButton, "punches", 7.0);
    assert_eq!(window.mind("intent").memory_slot("punches"), Some(&7.into()));
}

#[test]
fn the_diagram_has_the_live_state_and_the_last_change() {
    let mut window = Window::new();
    window.ui.get_by_label("States: in hunt");
    window.wait_until(|window| window.ui.query_by_label("States: in recover, from hunt").is_some());
}

#[test]
fn watched_values_are_shown_and_plotted_scripts_are_timed_and_the_console_filters() {
    let mut window = Window::new();
    window.edit(
        "local ahead",
        "me:watch('answer', 42) me:draw_circle(me, 1) print('hello') local ahead",
    );
    window.click("Save");
    window.ui.get_by_label("answer = 42");
    assert!(matches!(window.mind("intent").marks()[0], lurcher::Mark::Circle { radius: 1.0, .. }));
    assert_eq!(window.ui.query_all_by_label_contains(": hello (×").count(), 3);
    window.fill("Filter", "velo");
    assert_eq!(window.ui.query_all_by_label_contains(": hello (×").count(), 1);
    window.click("Plot");
    window.click("answer");
    assert!(window.state().plots.plotted.contains("answer"));
    window.click("Time");
    window.ui.get_by_label_contains(" µs");
}
