//! Light and dark. The arena is dark in both, so that its colors mean the same.

use egui::{Color32, Context, Visuals};

pub(super) fn set_up(context: &Context) {
    // A cursor that blinks would keep an idle window drawing.
    context.all_styles_mut(|style| {
        (style.visuals.text_cursor.blink, style.visuals.weak_text_alpha) = (false, 0.75)
    });
}

/// One of the palette's colors, dark enough to read on a light panel.
pub(super) fn ink(visuals: &Visuals, color: Color32) -> Color32 {
    if visuals.dark_mode { color } else { color.lerp_to_gamma(Color32::BLACK, 0.42) }
}
