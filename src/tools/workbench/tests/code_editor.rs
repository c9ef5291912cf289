//! The code editor: its keys, completion, help, problems, search and undo.

use super::*;

impl Window {
    fn type_in(&mut self, text: &str) {
        self.ui.get_by_label("Text of the file").type_text(text);
        self.ui.run_steps(2);
    }

    /// Puts the cursor just after `text`.
    fn put_cursor(&mut self, text: &str) {
        self.ui.get_by_label("Text of the file").focus();
        let (_, buffer) = self.ui.state_mut().buffers.current_mut().unwrap();
        let at = buffer.text.find(text).unwrap() + text.len();
        buffer.select(at..at);
        self.ui.run_steps(2);
    }

    /// Waits until the editor knows the names that the open script declares.
    fn wait_for_analysis(&mut self) {
        self.wait_until(|window| {
            let buffers = &window.app().buffers;
            let buffer = buffers.get(buffers.current().unwrap()).unwrap();
            buffer.analysis.latest.schema.is_some()
        });
    }
}

#[test]
fn the_keys_indent_comment_and_complete() {
    let mut window = Window::new();
    window.wait_for_analysis();
    window.put_cursor("p.attack_radius then");
    window.key(Modifiers::NONE, Key::Enter);
    window.type_in("me:lerp");
    window.ui.get_by_label_contains("Slides an aim onto the player");
    window.key(Modifiers::NONE, Key::Tab);
    window.type_in("(p.stick");
    window.ui.get_by_role_and_label(Role::Button, "stick_lead").click();
    window.ui.run_steps(3);
    window.key(Modifiers::COMMAND, Key::Slash);
    window.key(Modifiers::SHIFT, Key::Tab);
    assert!(
        window.text().contains("then\n  -- me:lerp_to_player(p.stick_lead\n"),
        "{}",
        window.text()
    );
}

#[test]
fn completion_knows_the_scripts_own_names() {
    let mut window = Window::new();
    window.wait_for_analysis();
    window.put_cursor("punches += 1");
    for (typed, wanted) in [
        (" mem.pu", "mem.punches"),
        (" return \"rec", "return \"recover"),
        ("\" me:act(\"wi", "act(\"wind_up"),
    ] {
        window.type_in(typed);
        window.key(Modifiers::NONE, Key::Enter);
        assert!(window.text().contains(&format!("{wanted}\n")), "{}", window.text());
    }
}

#[test]
fn hovering_a_name_gives_its_help() {
    let mut window = Window::new();
    window.edit(&window.text(), "print(1)");
    window.ui.hover_at(
        window.ui.get_by_label("Text of the file").rect().left_top() + egui::vec2(54.0, 11.0),
    );
    window.wait_until(|window| {
        window.ui.query_by_label_contains("Writes a line to the console").is_some()
    });
}

#[test]
fn a_problem_shows_as_it_is_typed_in_the_words_of_check() {
    let mut window = Window::new();
    window.edit("p.punch)", "p.pnuch)");
    window.wait_until(|window| {
        window.ui.query_by_label("Line 21: `pnuch` is not a parameter of hunter").is_some()
    });
    assert!(window.file("scripts/hunter.lua").contains("p.punch)"));
}

#[test]
fn find_and_replace() {
    let mut window = Window::new();
    window.key(Modifiers::COMMAND, Key::F);
    window.fill("Find", "ahead");
    window.ui.get_by_label("2 found");
    window.fill("With", "goal");
    window.click("Replace");
    assert!(window.text().contains("local goal") && window.text().contains("player, ahead"));
    window.click("Replace all");
    assert!(!window.text().contains("ahead"));
    window.put_cursor("goal");
    window.key(Modifiers::COMMAND, Key::Z);
    assert!(window.text().contains("player, ahead"));
}

#[test]
fn each_tab_has_its_own_undo() {
    let mut window = Window::new();
    let tab = |window: &mut Window, name: &str| {
        window.ui.get_by_role_and_label(Role::Tab, name).click();
        window.ui.run_steps(3);
    };
    window.edit("Heads", "Aims");
    tab(&mut window, "hunt.ron");
    window.edit("Three", "Four");
    tab(&mut window, "hunter.lua");
    window.ui.get_by_label("Text of the file").focus();
    window.ui.run_steps(2);
    window.key(Modifiers::COMMAND, Key::Z);
    assert!(window.text().starts_with("-- Heads"));
    window.click("Close the tab");
    assert!(window.text().contains("Four hunters"));
}

#[test]
fn typing_in_the_middle_of_a_long_text_lands_on_its_line() {
    let mut window = Window::new();
    let text: String = (1..400).map(|line| format!("-- é {line}.\n")).collect();
    window.edit(&window.text(), &text);
    window.put_cursor("200.");
    for _ in 0..100 {
        window.key(Modifiers::NONE, Key::ArrowDown);
    }
    window.type_in("!");
    assert_eq!(window.text(), text.replace("300.", "300.!"));
}
