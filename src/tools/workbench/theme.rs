//! The light and dark themes. The viewport is dark in both, so that its colors mean the same.

use egui::{Color32, Context, Visuals};

/// Adjusts both of egui's themes for the workbench.
pub(super) fn set_up(context: &Context) {
    context.all_styles_mut(|style| {
        // A cursor that blinks would keep an idle window drawing.
        style.visuals.text_cursor.blink = false;
        style.visuals.weak_text_alpha = 0.75;
    });
}

/// Returns one of the palette's colors, darkened in the light theme so that it shows on a panel.
pub(super) fn readable(visuals: &Visuals, color: Color32) -> Color32 {
    if visuals.dark_mode { color } else { color.lerp_to_gamma(Color32::BLACK, 0.42) }
}
