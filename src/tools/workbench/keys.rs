//! The keyboard, when no text field or dialog has it.

use egui::{Context, Key, Modifiers};
use glam::Vec2;

use super::{Command, Dialog, rewind::Rewind};
use crate::tools::sandbox::Controls;

fn is_free(context: &Context) -> bool {
    !context.egui_wants_keyboard_input()
        && context.memory(|memory| memory.top_modal_layer().is_none())
        && context.input(|input| !input.modifiers.command && !input.modifiers.alt)
}

pub(super) fn controls(context: &Context, aim: Option<Vec2>) -> Controls {
    if !is_free(context) {
        return Controls::default();
    }
    context.input(|input| {
        let held = |keys: [Key; 2]| f32::from(keys.iter().any(|key| input.key_down(*key)));
        let x = held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]);
        let y = held([Key::W, Key::ArrowUp]) - held([Key::S, Key::ArrowDown]);
        // A tap may be over within one frame.
        let used = |key| input.key_down(key) || input.key_pressed(key);
        Controls {
            stick: Vec2::new(x, y),
            jump: used(Key::Space),
            fire: used(Key::J) || aim.is_some(),
            aim,
        }
    })
}

/// An open dialog has the keys, since a shortcut could replace it when it is half filled in.
pub(super) fn shortcuts(context: &Context, dialog: Option<&Dialog>) -> Vec<Command> {
    if let Some(dialog) = dialog {
        let closes = matches!(dialog, Dialog::Keys)
            && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F1));
        return Vec::from_iter(closes.then_some(Command::CloseDialog));
    }
    let (is_free, is_typing) = (is_free(context), context.egui_wants_keyboard_input());
    let plain = [
        (Key::P, Command::TogglePause),
        (Key::N, Command::Step),
        (Key::B, Command::Rewind(Rewind::Back)),
        (Key::T, Command::Rewind(Rewind::TakeOver)),
        (Key::L, Command::Rewind(Rewind::ToggleLoop)),
        (Key::R, Command::Restart),
        (Key::F, Command::FitView),
        (Key::C, Command::ToggleFollow),
        (Key::E, Command::ToggleSketch),
    ];
    context.input_mut(|input| {
        let mut commands = Vec::new();
        for (modifiers, key, is_on, command) in [
            (Modifiers::COMMAND, Key::S, true, Command::Save),
            (Modifiers::COMMAND, Key::O, true, Command::Ask(Dialog::open())),
            (Modifiers::COMMAND, Key::Y, !is_typing, Command::Undo(false)),
            (Modifiers::COMMAND | Modifiers::SHIFT, Key::Z, !is_typing, Command::Undo(false)),
            (Modifiers::COMMAND, Key::Z, !is_typing, Command::Undo(true)),
            (Modifiers::NONE, Key::F1, true, Command::Ask(Dialog::Keys)),
        ] {
            commands.extend((is_on && input.consume_key(modifiers, key)).then_some(command));
        }
        commands.extend(
            plain
                .into_iter()
                .filter(|(key, _)| is_free && input.key_pressed(*key))
                .map(|(_, command)| command),
        );
        commands
    })
}

/// The sheet that F1 shows.
pub(super) const SHEET: [(&str, &str); 18] = [
    ("WASD, arrows", "Steer. In a platformer W and S climb"),
    ("Drag with the left button", "Steer, as an analog stick. In a pause, pan"),
    ("Space", "Jump"),
    ("J, or the right button", "Fire ahead, or at the pointer"),
    ("P, R", "Pause or resume, and restart"),
    ("N, B", "Step forward, and back"),
    ("T, L", "Take over from here, and loop"),
    ("Middle button, wheel", "Pan, and zoom"),
    ("F, C", "Fit the view, and follow the selected body"),
    ("E", "Edit the level, or stop"),
    ("Delete", "Remove what is chosen in the level"),
    ("Ctrl+Z, Ctrl+Y", "Undo and redo, in the text or in the level"),
    ("Ctrl+S, Ctrl+O", "Save, and open"),
    ("Ctrl+F", "Find and replace"),
    ("Tab, Shift+Tab", "Indent, and back. Tab also takes a completion"),
    ("Ctrl+/", "Comment lines out, or back in"),
    ("Esc", "Leave the editor, which keeps the keys while it has the cursor"),
    ("Ctrl with plus or minus", "Make everything larger or smaller"),
];
