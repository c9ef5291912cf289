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
    window.show(Pane::Bodies);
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
    window.show(Pane::Plot);
    window.check("Values", &["answer"]);
    window.ui.get_by_label("intent: answer = 42.00");
    window.show(Pane::Time);
    window.ui.get_by_label_contains(" µs");
}

#[test]
fn a_slider_stays_where_it_is_as_rows_come_and_go_and_bodies_are_spawned() {
    let script = "local busy = behavior { start = 'calm', params = { knob = slider(1, 0, 9) }, memory = { n = 0 } }
        function busy.states.calm(me) if me.state_time > 0.2 then return 'hectic' end end
        busy.states.hectic = sequence {
          function(me) me:set_timer('egg', 9) me:take_token('turn', 1) me:spawn('sentry', vec(5, 5)) me:act('wind_up') end,
          function() error('enough') end,
        }
        return busy";
    let mut window = Window::with_files(&[
        ("scripts/busy.lua", script),
        ("scripts/sentry.lua", super::sentries::SENTRY),
        ("content/hunt.ron", r#"(enemies: [(script: "busy", at: (0, 0))])"#),
    ]);
    window.show(Pane::Bodies);
    let slider = |window: &Window| window.ui.get_by_role_and_label(Role::Slider, "knob").rect();
    let first_place = slider(&window);

    let mut has_had_rows = false;
    while window.mind("busy").fault().is_none() {
        window.ui.step();
        has_had_rows |= ["timer", "action", "step"].iter().all(|row| window.has(row));
        assert_eq!(slider(&window), first_place);
    }
    window.ui.run_steps(3);
    assert!(
        has_had_rows
            && window.state().world().bodies().len() > 1
            && window.has("Restart this mind")
    );
    assert_eq!(slider(&window), first_place);
}

#[test]
fn a_walker_has_no_mass_and_only_a_body_with_health_shows_any() {
    let mut window = Window::new();
    let has_mass =
        |window: &Window| window.ui.query_by_role_and_label(Role::Slider, "mass").is_some();
    window.command("select player");
    assert!(has_mass(&window) && !window.has("health"));

    window.command("play guard");
    assert!(has_mass(&window) && window.has("4 of 4") && !window.has("Attacks"));
    window.command("play duelist");
    assert!(!has_mass(&window) && window.has("health") && window.has("Attacks"));
}

#[test]
fn the_time_panel_shows_which_states_are_batched_and_opens_the_line_that_prevents_it() {
    let script = "local slow = behavior { start = 'quick' }
        function slow.states.quick(me) if me.state_time > 0.1 then return 'wordy' end end
        function slow.states.wordy(me)
          me:push(vec(1, 0))
          me:icon(tostring(me.time // 1))
        end
        return slow";
    let mut window = Window::with_files(&[
        ("scripts/slow.lua", script),
        ("content/hunt.ron", r#"(enemies: [(script: "slow", at: (9, 0), count: 4)])"#),
    ]);
    window.show(Pane::Time);
    window.command("restart");
    let reason = "slow.lua:5: this use of `tostring` is not batched";
    window.wait_until(|window| window.ui.query_by_label_contains(reason).is_some());
    window.ui.get_by_label("100%");
    window.ui.get_by_label("0%");
    assert!(window.ui.query_by_label_contains("slow.quick needs").is_none());

    window.ui.get_by_label_contains("slow.wordy needs Luau at").click();
    window.wait_until(|window| window.text().starts_with("local slow"));
}
