//! The gallery, and the tips of the first scenario.

use super::*;
use crate::tools::workbench::{FirstView, state::Tip};

fn start(mut window: Window) -> Window {
    let context = window.ui.ctx.clone();
    window.ui.state_mut().start_with(&context, FirstView::GalleryIfNoProject);
    window.ui.run_steps(2);
    window
}

#[test]
fn with_no_project_the_gallery_has_each_shipped_scenario_with_a_picture_and_a_line() {
    assert!(start(Window::new()).has("Arena"));
    let mut window = start(Window::on(Project::built_in(), TempDir::new().unwrap()));
    assert!(!window.has("Arena"));
    let files =
        fs::read_dir("content").unwrap().filter(|entry| entry.as_ref().unwrap().path().is_file());
    // Two of the files are the vocabulary and the attacks.
    assert_eq!(window.ui.query_all_by_label_contains("Play ").count(), files.count() - 2);

    let bats = "Play bats. They hang until they see or hear you, circle, and swoop.";
    window.wait_for(bats);
    let card = window.rect(bats);
    let bodies = window
        .shapes()
        .into_iter()
        .filter(|(clip, shape)| card.contains_rect(*clip) && is_body(shape));
    assert!(bodies.count() >= 3);

    window.click(bats);
    assert!(
        window.has("Arena")
            && window.state().source.title() == "bats"
            && !window.state().playback.clock.is_paused
    );
}

fn is_body(shape: &egui::Shape) -> bool {
    matches!(shape, egui::Shape::Path(path) if path.closed && path.fill.is_opaque())
}

#[test]
fn the_first_scenario_tells_three_things_to_try_and_marks_each_that_is_done() {
    let mut window = Window::new();
    assert!(["1. Play", "2. Change", "3. Rewind"].iter().all(|tip| window.has(tip)));
    window.ui.key_down(Key::D);
    window.ui.run_steps(30);
    assert!(window.has("1. Done") && window.has("2. Change"));
    window.set(Role::Slider, "force", 30.0);
    window.scrub(10.0);
    assert_eq!(window.state().view.tried, [Tip::Steer, Tip::Tune, Tip::Rewind].into());

    window.choose("Scenario", "blend");
    assert!(!window.has("Three things to try"));
    window.choose("Scenario", "hunt");
    window.click("Got it");
    assert!(!window.has("Three things to try"));
}
