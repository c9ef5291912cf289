//! The light and dark themes, and the colors that stand for bodies and for states.
//!
//! Every color comes from a palette that the color-blind can tell apart, and none is the only sign of what it stands for:
//! a state also has its name, and a mark its shape.

use egui::{Color32, Context, Theme, Visuals};

use crate::tools::world::BodyView;
use lurcher::inspector::palette::{BLUE, GREEN, ORANGE, PINK, SKY, VERMILION, YELLOW};

/// The color of text and outlines on one of the palette's colors, in either theme.
pub(super) const ON_PALETTE: Color32 = Color32::from_rgb(14, 16, 20);
/// The colors that a behavior's states take in turn.
pub(super) const STATE_COLORS: [Color32; 7] = [SKY, ORANGE, GREEN, YELLOW, PINK, VERMILION, BLUE];
/// The color of a body that has no state, or that is parked.
pub(super) const NO_STATE: Color32 = Color32::from_gray(165);

/// Adjusts both of egui's themes for the workbench.
pub(super) fn set_up(context: &Context) {
    context.all_styles_mut(|style| {
        // A cursor that blinks would keep an idle window drawing.
        style.visuals.text_cursor.blink = false;
        style.visuals.weak_text_alpha = 0.72;
        style.spacing.item_spacing.x = 6.0;
    });
    context.style_mut_of(Theme::Dark, |style| {
        style.visuals.panel_fill = Color32::from_rgb(28, 30, 35);
        style.visuals.window_fill = Color32::from_rgb(33, 36, 42);
        style.visuals.extreme_bg_color = Color32::from_rgb(17, 18, 22);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(195);
        style.visuals.error_fg_color = Color32::from_rgb(255, 115, 105);
    });
    context.style_mut_of(Theme::Light, |style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(45);
        style.visuals.warn_fg_color = Color32::from_rgb(165, 80, 0);
        style.visuals.error_fg_color = Color32::from_rgb(195, 20, 20);
    });
}

/// Returns the color between panels, and behind their tabs.
pub(super) fn frame_color(visuals: &Visuals) -> Color32 {
    if visuals.dark_mode { Color32::from_rgb(13, 14, 17) } else { Color32::from_rgb(216, 219, 224) }
}

/// Returns a color that suits a dark background, changed in the light theme so that a line or a word in it shows.
pub(super) fn readable(visuals: &Visuals, color: Color32) -> Color32 {
    if visuals.dark_mode { color } else { for_light_background(color) }
}

/// Darkens a color, or inverts it if it is a gray. Its opacity stays.
pub(super) fn for_light_background(color: Color32) -> Color32 {
    // The parts are premultiplied, so none is greater than the opacity.
    let [red, green, blue, opacity] = color.to_array();
    let is_gray = red == green && green == blue;
    let change = |part: u8| {
        if is_gray { opacity.saturating_sub(part) } else { (f32::from(part) * 0.6) as u8 }
    };
    Color32::from_rgba_premultiplied(change(red), change(green), change(blue), opacity)
}

/// Returns the color of the state that has this index among its behavior's. A second round of colors is paler.
pub(super) fn state_color(index: usize) -> Color32 {
    let color = STATE_COLORS[index % STATE_COLORS.len()];
    let is_second_round = (index / STATE_COLORS.len()) % 2 == 1;
    if is_second_round { color.lerp_to_gamma(Color32::WHITE, 0.55) } else { color }
}

/// Returns the color that stands for a body, in the arena, the list and the timeline.
pub(super) fn body_color(view: BodyView) -> Color32 {
    if view.is_pickup() {
        return GREEN;
    }
    let colors: &[Color32] = if view.is_player() {
        &[Color32::WHITE, Color32::from_rgb(200, 210, 160)]
    } else {
        &[ORANGE, SKY, PINK, GREEN, VERMILION, BLUE]
    };
    colors[view.color_index % colors.len()]
}
