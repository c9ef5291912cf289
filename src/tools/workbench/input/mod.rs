//! Turns the keyboard, the mouse and gamepads into the player's controls and into commands.
//!
//! `keyboard.rs` has the keys that steer, the shortcuts, and the list of both that F1 shows.
//! `mouse.rs` makes a drag into an analog stick. `gamepad.rs` adds any gamepads to the controls.

mod gamepad;
mod keyboard;
mod mouse;

pub(crate) use gamepad::Gamepad;
pub(crate) use keyboard::{KEY_HELP, keyboard_controls, read_shortcuts};
pub(crate) use mouse::{MouseControls, show_mouse_stick};
