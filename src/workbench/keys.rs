//! The keyboard, when no text field or dialog has it.

use egui::{Context, Key, Modifiers};
use glam::Vec2;

use super::{Command, rewind::Rewind};
use crate::sandbox::Controls;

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

pub(super) fn shortcuts(context: &Context) -> Vec<Command> {
    let is_free = is_free(context);
    let plain = [
        (Key::P, Command::TogglePause),
        (Key::N, Command::Step),
        (Key::B, Command::Rewind(Rewind::Back)),
        (Key::T, Command::Rewind(Rewind::TakeOver)),
        (Key::L, Command::Rewind(Rewind::ToggleLoop)),
        (Key::R, Command::Restart),
        (Key::F, Command::FitView),
    ];
    context.input_mut(|input| {
        let save = input.consume_key(Modifiers::COMMAND, Key::S).then_some(Command::Save);
        let pressed = plain.into_iter().filter(|(key, _)| is_free && input.key_pressed(*key));
        pressed.map(|(_, command)| command).chain(save).collect()
    })
}
