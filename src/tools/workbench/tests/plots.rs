//! The plot, on the story of `sentries.rs`.

use super::*;

#[test]
fn an_enemy_that_is_selected_now_has_its_whole_past() {
    let mut window = Window::sentries();
    assert!(window.state().timeline_view.lane(BodyId::from_name("extra.6")).is_none());
    window.command("select extra.6");
    window.settle_lanes();
    window.check("Values", &["speed", "waited"]);
    window.ui.get_by_label("extra.6: waited = 2.48");

    // A click on the chart moves the timeline's cursor, and the legend has the value there.
    let chart = window.rect("Chart");
    window.click_at(chart.left_center() + egui::vec2(chart.width() * 61.0 / 600.0, 0.0));
    window.settle();
    assert_eq!(window.ticks(), 61);
    window.ui.get_by_label("extra.6: waited = 1.00");
}

#[test]
fn several_enemies_and_values_share_a_chart() {
    let mut window = Window::sentries();
    window.check("Values", &["speed", "mem.alarms", "position.x"]);
    window.check("Compare", &["far"]);
    for label in [
        "first: mem.alarms = 1.00",
        "first: position.x = 0.00",
        "far: mem.alarms = 0.00",
        "far: position.x = 30.00",
    ] {
        assert!(window.has(label), "{label}");
    }
}

#[test]
fn after_an_edit_in_the_past_both_runs_are_plotted_and_labeled() {
    let mut window = Window::sentries();
    window.check("Values", &["speed", "mem.alarms"]);
    window.change_delay_in_the_past(1.01);
    window.scrub(45.0);
    assert!(
        window.has("first: mem.alarms, new run = 0.00")
            && window.has("first: mem.alarms, old run = 1.00")
    );
    window.scrub(70.0);
    assert!(window.has("first: mem.alarms, new run = 1.00"));
}

#[test]
fn the_axis_has_as_many_decimals_as_its_steps_need() {
    let mut window = Window::sentries();
    window.check("Values", &["speed", "mem.alarms"]);
    let chart = window.rect("Chart");
    let beside_the_chart = |(_, shape)| match shape {
        egui::Shape::Text(text)
            if chart.y_range().contains(text.pos.y)
                && (chart.left() - 40.0..chart.left()).contains(&text.pos.x) =>
        {
            Some(text.galley.text().to_owned())
        }
        _ => None,
    };
    let numbers: Vec<String> = window.shapes().into_iter().filter_map(beside_the_chart).collect();
    assert!(
        ["0.1", "0.5", "0.9"].iter().all(|number| numbers.iter().any(|shown| shown == number)),
        "{numbers:?}"
    );
}
