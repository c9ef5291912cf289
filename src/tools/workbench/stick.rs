//! An analog stick, from the mouse or a gamepad.

use egui::{Color32, Painter, PointerButton, Response};
use glam::Vec2;

/// Pixels of drag that are a full tilt.
const THROW: f32 = 60.0;

/// The tilt while the left button is dragged in `view`, which it also draws.
pub(super) fn dragged(view: &Response, painter: &Painter) -> Option<Vec2> {
    let origin = view
        .ctx
        .input(|input| input.pointer.press_origin())
        .filter(|_| view.dragged_by(PointerButton::Primary))?;
    let offset = (view.interact_pointer_pos()? - origin) / THROW;
    let tilt = Vec2::new(offset.x, -offset.y).clamp_length_max(1.0);
    painter.circle_stroke(origin, THROW, (1.0, Color32::from_white_alpha(60)));
    painter.circle_filled(
        origin + egui::vec2(tilt.x, -tilt.y) * THROW,
        9.0,
        Color32::from_white_alpha(90),
    );
    Some(tilt)
}

pub(super) use pad::Gamepad;

#[cfg(any(not(target_os = "linux"), feature = "gamepad"))]
mod pad {
    use gilrs::{Axis, Button, Gilrs};
    #[cfg(not(target_os = "linux"))]
    use gilrs_native as gilrs;

    use crate::tools::sandbox::Controls;

    pub(in crate::tools::workbench) struct Gamepad(Option<Gilrs>);

    impl Gamepad {
        pub fn new() -> Self {
            Self(Gilrs::new().ok())
        }

        /// Adds what every gamepad holds.
        pub fn add_to(&mut self, controls: &mut Controls) {
            let Some(all) = &mut self.0 else { return };
            while all.next_event().is_some() {}
            for (_, pad) in all.gamepads() {
                controls.stick +=
                    glam::Vec2::new(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY));
                controls.jump |= pad.is_pressed(Button::South);
                controls.fire |=
                    pad.is_pressed(Button::West) || pad.is_pressed(Button::RightTrigger2);
            }
        }
    }
}

/// On Linux a gamepad needs libudev, and so the feature `gamepad`.
#[cfg(all(target_os = "linux", not(feature = "gamepad")))]
mod pad {
    pub(in crate::tools::workbench) struct Gamepad;

    impl Gamepad {
        pub fn new() -> Self {
            Self
        }

        pub fn add_to(&mut self, _: &mut crate::tools::sandbox::Controls) {}
    }
}
