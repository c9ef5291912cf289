//! Docking, the presets, what is remembered, long lines, the palette and the file dialogs.

use std::{collections::BTreeMap, sync::mpsc};

use super::*;
use crate::tools::workbench::{
    dialogs::Dialog,
    layout::Preset,
    state::{Overlay, Preferences},
};

#[derive(Default)]
struct Storage(BTreeMap<String, String>);

impl eframe::Storage for Storage {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

impl Window {
    /// Returns a window on another project, which has started after this one has closed.
    fn start_again(&mut self) -> Self {
        let mut storage = Storage::default();
        eframe::App::save(self.ui.state_mut(), &mut storage);
        let mut next = Self::new();
        self.ui.ctx.memory(|memory| eframe::set_value(&mut storage, "egui", memory));
        let context = next.ui.ctx.clone();
        next.ui.state_mut().restore_preferences(&context, &storage);
        next.ui.run_steps(3);
        next
    }
}

#[test]
fn a_tab_is_dragged_to_split_a_panel_so_that_why_and_a_plot_show_together_and_that_is_remembered() {
    let mut window = Window::new();
    window.show(Pane::Why);
    let arena = window.rect("Arena");
    window.drag_on_screen(
        window.rect("Plot tab").center(),
        arena.right_center() - egui::vec2(20.0, 0.0),
    );
    window.click("Pause");

    for window in [&window.start_again(), &window] {
        assert!(window.state().layout().shows(Pane::Why) && window.has("Why not?"));
        let chart = window.rect("Chart");
        assert!(chart.left() > window.rect("Arena").right() && chart.right() <= arena.right());
    }

    // Dropped in the middle of a panel, a tab joins that panel's tabs.
    window.drag_on_screen(window.rect("Plot tab").center(), window.rect("Arena").center());
    assert!(
        !window.has("Arena") && window.rect("Plot tab").top() == window.rect("Arena tab").top()
    );
    window.command("reset this layout");
    assert_eq!(*window.state().layout(), Preset::Script.default_layout());
}

#[test]
fn panels_are_resized_closed_and_brought_back() {
    let mut window = Window::new();
    let divider = window.rect("Divider []").center();
    let width = window.rect("Text of the file").width();
    window.drag_on_screen(divider, divider + egui::vec2(100.0, 0.0));
    assert!((window.rect("Text of the file").width() - width - 100.0).abs() <= 2.0);

    window.click("Close Code");
    assert!(!window.has("Text of the file"));
    window.check("Panels", &["Code"]);
    assert!(window.has("Text of the file"));
}

#[test]
fn each_preset_has_its_own_panels_and_play_fills_the_window() {
    let mut window = Window::new();
    window.click("Got it");
    window.click("Play layout");
    assert!(window.rect("Arena").area() > 0.85 * 1400.0 * 860.0);
    window.click("Debug layout");
    assert!(window.has("Chart") && window.has("Why not?") && window.has("Timeline"));

    window.click("Level layout");
    assert!(window.has("Wall") && window.ticks() == 0);
    window.key(Modifiers::NONE, Key::E);
    assert!(window.state().preset() == Preset::Debug && !window.has("Wall") && window.ticks() > 0);
    assert_eq!(window.start_again().state().preset(), Preset::Debug);
}

#[test]
fn preferences_of_version_1_are_read_and_a_layout_that_cannot_be_shown_is_replaced() {
    let text = include_str!("../../../../tests/frozen/preferences-1.txt");
    let read = Preferences::from_text(text).unwrap();
    assert_eq!(read.layout(Preset::Play).panes(), [Pane::Arena, Pane::Why, Pane::Plot]);
    assert!(
        read.layout(Preset::Play).shows(Pane::Plot)
            && read.preset == Preset::Debug
            && read.has_dismissed_tips
    );
    assert_eq!(
        (read.hidden_overlays, read.recent),
        ([Overlay::Grid].into(), vec!["my-enemies".to_owned()])
    );

    for (from, to) in [("[Why, Plot]", "[]"), ("[Why, Plot]", "[Arena, Plot]"), ("0.7", "NaN")] {
        let read = Preferences::from_text(&text.replace(from, to)).unwrap();
        assert_eq!(*read.layout(Preset::Play), Preset::Play.default_layout());
    }
    assert!(Preferences::from_text(&text.replace("version: 1", "version: 2")).is_err());
}

#[test]
fn a_long_line_wraps_and_keeps_its_number() {
    let mut window = Window::new();
    window.edit("-- Heads", &format!("-- {}\n-- Heads", "long ".repeat(40)));
    window.click("Save");
    let field = window.rect("Text of the file");
    assert!(field.right() < window.rect("Arena").left());

    // The 203 characters take at least three rows, so a click beside the third is still on the first line.
    window.click_at(field.left_top() + egui::vec2(20.0, 4.0 + 2.5 * 14.0));
    assert_eq!(window.state().playback.breakpoints.line.as_ref().unwrap().line, 1);
}

#[test]
fn the_palette_finds_commands_scenarios_files_and_bodies() {
    let mut window = Window::new();
    window.command("pause");
    assert!(window.state().playback.clock.is_paused && window.app().dialog.is_none());
    window.command("GUARD play");
    window.command("sel south");
    assert_eq!(window.selected_name(), "south");
    window.command("edit bat.lua");
    assert_eq!(window.text(), window.file("scripts/bat.lua"));

    window.key(Modifiers::COMMAND, Key::P);
    window.fill("Command", "layout:");
    for key in [Key::ArrowDown, Key::ArrowDown, Key::Enter] {
        window.key(Modifiers::NONE, key);
    }
    assert_eq!(window.state().preset(), Preset::Debug);
}

#[test]
fn a_project_is_offered_again_among_the_recent_ones() {
    let mut first = Window::sentries();
    let mut second = first.start_again();
    second.click("Open");
    second.click(first.folder.path().file_name().unwrap().to_str().unwrap());
    assert_eq!(second.mind("far").behavior(), "sentry");
}

#[test]
fn the_answer_of_the_systems_file_dialog_is_used_and_only_it_may_replace_a_file() {
    let mut window = Window::new();
    window.ui.run_steps(10);
    let path = window.folder.path().join("taken.rec");
    fs::write(&path, "precious").unwrap();
    window.click("Save recording");
    window.fill("Path", path.to_str().unwrap());
    window.click("Write it");
    assert!(
        window.has("that file is there already; choose another name")
            && window.has("Choose where…")
    );
    assert_eq!(window.file("taken.rec"), "precious");

    let (sender, receiver) = mpsc::channel();
    let Some(Dialog::SaveRecording(prompt)) = &mut window.ui.state_mut().dialog else {
        panic!("it has closed")
    };
    prompt.browsing = Some(receiver);
    sender.send(Ok(Some(path.clone()))).unwrap();
    window.ui.run_steps(3);
    assert!(window.app().dialog.is_none() && crate::tools::world::Recording::read(&path).is_ok());
    assert!(window.has("Saved taken.rec"));
}

#[test]
fn every_layout_survives_a_window_of_any_size() {
    let mut window = Window::sentries();
    window.change_delay_in_the_past(1.01);
    for key in [Key::Num1, Key::Num2, Key::Num3, Key::Num4] {
        window.key(Modifiers::NONE, key);
        for width in [20.0, 100.0, 200.0, 330.0, 500.0] {
            for height in [20.0, 150.0, 300.0, 900.0] {
                window.ui.set_size([width, height].into());
                window.ui.run_steps(2);
            }
        }
        window.ui.set_size([1280.0, 720.0].into());
        window.ui.run_steps(2);
        assert!(window.rect("Arena").width() > 500.0);
    }
}

#[test]
fn the_theme_and_the_scale_are_remembered() {
    let mut window = Window::new();
    window.command("light theme");
    window.click("Look");
    window.click("125%");
    let next = window.start_again();
    assert_eq!((next.ui.ctx.theme(), next.ui.ctx.zoom_factor()), (egui::Theme::Light, 1.25));
}
