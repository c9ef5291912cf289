//! The keys that steer the player, and the shortcuts.

use egui::{Context, Key, Modifiers};
use glam::Vec2;

use crate::tools::{
    sandbox::Controls,
    workbench::{
        commands::{AppCommand, CameraMode, DialogKind},
        layout::Preset,
        state::TimelineCommand,
    },
};

/// Returns whether plain keys are the game's: no text field or dialog has the keyboard, and neither
/// Ctrl nor Alt is held.
fn are_plain_keys_free(context: &Context) -> bool {
    !context.egui_wants_keyboard_input()
        && context.memory(|memory| memory.top_modal_layer().is_none())
        && context.input(|input| !input.modifiers.command && !input.modifiers.alt)
}

/// Returns the player's controls from the keys that are held. With `aim`, the player also fires at
/// that point.
pub(crate) fn keyboard_controls(context: &Context, aim: Option<Vec2>) -> Controls {
    if !are_plain_keys_free(context) {
        return Controls::default();
    }

    context.input(|input| {
        let held = |keys: [Key; 2]| f32::from(keys.iter().any(|key| input.key_down(*key)));
        let x = held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]);
        let y = held([Key::W, Key::ArrowUp]) - held([Key::S, Key::ArrowDown]);
        // A tap may be over within one frame.
        let is_held_or_tapped = |key| input.key_down(key) || input.key_pressed(key);
        Controls {
            stick: Vec2::new(x, y),
            jump: is_held_or_tapped(Key::Space),
            fire: is_held_or_tapped(Key::J) || aim.is_some(),
            aim,
            dash: is_held_or_tapped(Key::K),
            attack: is_held_or_tapped(Key::U),
            parry: is_held_or_tapped(Key::I),
        }
    })
}

/// Pushes the command of each shortcut that was pressed in this frame.
pub(crate) fn read_shortcuts(context: &Context, commands: &mut Vec<AppCommand>) {
    let mut shortcut = |modifiers, key, command| {
        if context.input_mut(|input| input.consume_key(modifiers, key)) {
            commands.push(command);
        }
    };
    shortcut(Modifiers::COMMAND, Key::S, AppCommand::Save);
    shortcut(Modifiers::COMMAND, Key::O, AppCommand::OpenDialog(DialogKind::Open));
    shortcut(Modifiers::COMMAND, Key::P, AppCommand::OpenDialog(DialogKind::Palette));
    shortcut(Modifiers::SHIFT, Key::F3, AppCommand::FindPrevious);
    shortcut(Modifiers::NONE, Key::F3, AppCommand::FindNext);
    // A text field has an undo of its own.
    if !context.egui_wants_keyboard_input() {
        shortcut(Modifiers::COMMAND, Key::Y, AppCommand::Redo);
        shortcut(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z, AppCommand::Redo);
        shortcut(Modifiers::COMMAND, Key::Z, AppCommand::Undo);
    }
    shortcut(Modifiers::NONE, Key::F1, AppCommand::OpenDialog(DialogKind::Keys));

    if !are_plain_keys_free(context) {
        return;
    }
    for (key, command) in [
        (Key::P, AppCommand::TogglePause),
        (Key::N, AppCommand::Step),
        (Key::B, AppCommand::Timeline(TimelineCommand::StepBack)),
        (Key::T, AppCommand::Timeline(TimelineCommand::TakeOver)),
        (Key::L, AppCommand::Timeline(TimelineCommand::ToggleLoop)),
        (Key::R, AppCommand::Restart),
        (Key::F, AppCommand::ToggleCamera(CameraMode::WholeLevel)),
        (Key::C, AppCommand::ToggleCamera(CameraMode::Follow)),
        (Key::Num1, AppCommand::ChoosePreset(Preset::Play)),
        (Key::Num2, AppCommand::ChoosePreset(Preset::Script)),
        (Key::Num3, AppCommand::ChoosePreset(Preset::Debug)),
        (Key::Num4, AppCommand::ChoosePreset(Preset::Level)),
        (Key::E, AppCommand::ToggleLevelEditor),
    ] {
        if context.input(|input| input.key_pressed(key)) {
            commands.push(command);
        }
    }
}

/// The list that F1 shows: each row has some keys, and what they do.
pub(crate) const KEY_HELP: [(&str, &str); 23] = [
    ("Ctrl+P", "Find any command, scenario, file or body by name"),
    ("WASD, arrows", "Steer. In a platformer W and S climb"),
    ("Drag with the left button", "Steer, as an analog stick. In a pause, pan"),
    ("Space, K", "Jump, and dash or roll if the player can"),
    ("U, I", "Strike, and parry, if the player can"),
    ("J, or the right button", "Fire ahead, or at the pointer"),
    ("P, R", "Pause or resume, and restart"),
    ("N, B", "Step forward, and back"),
    ("T, L", "Take over from here, and loop"),
    ("Middle button, wheel", "Pan, and zoom, in the arena or the timeline"),
    ("F, C", "Show the whole level, and follow the selected body"),
    ("Shift and drag", "Loop over a part of the timeline"),
    ("F3, Shift+F3", "The next and the previous result in the timeline"),
    ("1, 2, 3, 4", "The layouts Play, Script, Debug and Level"),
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
