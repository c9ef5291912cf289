//! The mouse as the player's controls: a drag is an analog stick, and the right button aims.

use egui::{Color32, Painter, PointerButton, Response};
use glam::Vec2;

/// The length of drag, in pixels, that tilts the stick all the way.
const FULL_TILT: f32 = 60.0;

/// What the mouse did in the viewport in the last frame.
#[derive(Default)]
pub(crate) struct MouseControls {
    /// The point of the level under the pointer, while the button that fires is down.
    pub aim: Option<Vec2>,
    /// The stick's tilt, while the left button is dragged.
    pub stick: Option<Vec2>,
}

/// Draws the stick while the left button is dragged in `response`, and returns its tilt with y up.
pub(crate) fn show_mouse_stick(
    response: &Response,
    painter: &Painter,
    color: Color32,
) -> Option<Vec2> {
    if !response.dragged_by(PointerButton::Primary) {
        return None;
    }
    let origin = response.ctx.input(|input| input.pointer.press_origin())?;
    let offset = (response.interact_pointer_pos()? - origin) / FULL_TILT;
    let tilt = Vec2::new(offset.x, -offset.y).clamp_length_max(1.0);

    let knob = origin + egui::vec2(tilt.x, -tilt.y) * FULL_TILT;
    painter.circle_stroke(origin, FULL_TILT, (1.0, color.gamma_multiply(0.3)));
    painter.circle_filled(knob, 9.0, color.gamma_multiply(0.4));
    Some(tilt)
}
