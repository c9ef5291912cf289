//! Gamepads. On Linux they need libudev, so there they are read only with the feature `gamepad`.

#[cfg(any(not(target_os = "linux"), feature = "gamepad"))]
use gilrs::{Axis, Button, Gilrs};
#[cfg(not(target_os = "linux"))]
use gilrs_native as gilrs;

use crate::tools::sandbox::Controls;

/// Every gamepad that is plugged in, read as one.
pub(crate) struct Gamepad {
    /// The gamepad library, if it could start.
    #[cfg(any(not(target_os = "linux"), feature = "gamepad"))]
    gilrs: Option<Gilrs>,
}

#[cfg(any(not(target_os = "linux"), feature = "gamepad"))]
impl Gamepad {
    pub fn new() -> Self {
        Self { gilrs: Gilrs::new().ok() }
    }

    /// Adds the left stick and the buttons of every gamepad to `controls`.
    pub fn add_to(&mut self, controls: &mut Controls) {
        let Some(gilrs) = &mut self.gilrs else { return };
        // gilrs updates its gamepads only as their events are taken.
        while gilrs.next_event().is_some() {}

        for (_, pad) in gilrs.gamepads() {
            controls.stick +=
                glam::Vec2::new(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY));
            controls.jump |= pad.is_pressed(Button::South);
            controls.dash |= pad.is_pressed(Button::East);
            controls.attack |=
                pad.is_pressed(Button::North) || pad.is_pressed(Button::RightTrigger);
            controls.parry |= pad.is_pressed(Button::LeftTrigger);
            controls.fire |= pad.is_pressed(Button::West) || pad.is_pressed(Button::RightTrigger2);
        }
    }
}

#[cfg(all(target_os = "linux", not(feature = "gamepad")))]
impl Gamepad {
    pub fn new() -> Self {
        Self {}
    }

    /// Does nothing, since this build reads no gamepads.
    pub fn add_to(&mut self, _: &mut Controls) {}
}
