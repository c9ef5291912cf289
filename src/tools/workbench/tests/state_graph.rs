//! The graph of states, on the story of `sentries.rs`.

use super::*;

const SEEN: [&str; 3] = [
    "watch to phase1: seen, by return",
    "phase1 to rest: seen, by always",
    "watch to look: seen, by on.noise",
];

#[test]
fn the_graph_has_the_edges_of_always_of_handlers_and_of_computed_returns() {
    let window = Window::sentries();
    assert!(SEEN.iter().all(|edge| window.has(edge)) && window.has("States: in rest, from phase1"));
    assert_eq!(window.ui.query_all_by_label_contains(": seen, by").count(), 3);
}

#[test]
fn after_an_edit_in_the_past_the_graph_has_no_transition_that_did_not_happen() {
    let mut window = Window::sentries();
    window.change_delay_in_the_past(50.0);
    window.click("To the end");
    window.settle_lanes();
    assert!(window.has("States: in watch"));
    assert_eq!(window.ui.query_all_by_label_contains(": seen, by").count(), 0);
}

#[test]
fn an_edge_that_is_only_written_in_the_script_is_not_called_seen() {
    let mut window = Window::new();
    window.click("Pause");
    window.wait_for("hunt to recover: in the script, and not seen");
    window.play_to(300);
    assert!(window.has("hunt to recover: seen, by return"));
}
