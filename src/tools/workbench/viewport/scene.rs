//! What every part of the arena's picture is painted with.

use std::collections::BTreeSet;

use egui::{Align2, Color32, Painter, Pos2, Rect};
use glam::Vec2;

use super::camera::ViewTransform;
use crate::tools::{
    workbench::{
        labels::{Labels, PictureLabel, Priority},
        state::Overlay,
        theme,
    },
    world::{BodyView, World},
};
use lurcher::{
    Mark,
    inspector::{DiagramStyle, palette},
};

/// The arena's own colors in one theme.
#[derive(Clone, Copy)]
pub(crate) struct ArenaColors {
    /// The color of empty space.
    pub background: Color32,
    pub grid: Color32,
    pub wall: Color32,
    /// The color that stands out most from the background.
    pub ink: Color32,
    is_dark: bool,
}

impl ArenaColors {
    pub const DARK: Self = Self {
        background: Color32::from_rgb(18, 21, 26),
        grid: Color32::from_rgb(30, 35, 43),
        wall: Color32::from_rgb(72, 80, 94),
        ink: Color32::WHITE,
        is_dark: true,
    };
    const LIGHT: Self = Self {
        background: Color32::from_rgb(243, 242, 237),
        grid: Color32::from_rgb(226, 225, 218),
        wall: Color32::from_rgb(150, 158, 172),
        ink: Color32::BLACK,
        is_dark: false,
    };

    pub fn of_theme(is_dark: bool) -> Self {
        if is_dark { Self::DARK } else { Self::LIGHT }
    }

    /// Returns a color that suits a dark background, changed if need be so that a line or a word in it shows.
    pub fn adapt(self, color: Color32) -> Color32 {
        match color {
            _ if self.is_dark => color,
            // Yellow is so light that it must be darkened more than the others.
            palette::YELLOW => Color32::from_rgb(112, 98, 0),
            _ => theme::for_light_background(color),
        }
    }
}

/// One frame of the arena.
pub(super) struct ArenaScene<'a> {
    pub painter: &'a Painter,
    pub transform: ViewTransform,
    pub colors: ArenaColors,
    pub world: &'a dyn World,
    /// How far along their last step bodies are drawn, from 0 to 1.
    pub interpolation: f32,
    pub hidden: &'a BTreeSet<Overlay>,
    /// The labels so far. They are painted last, when it is known what room there is.
    pub labels: Labels,
}

impl ArenaScene<'_> {
    pub fn shows(&self, overlay: Overlay) -> bool {
        !self.hidden.contains(&overlay)
    }

    /// Returns the pixel at which the middle of a body is drawn.
    pub fn center_of(&self, view: BodyView) -> Pos2 {
        self.transform.to_screen(drawn_center(view, self.interpolation))
    }

    /// Returns the pixels that a body covers. A body is never drawn too small to be seen.
    pub fn rect_of(&self, view: BodyView) -> Rect {
        const MIN_PIXELS: f32 = 9.0;
        let size = egui::vec2(view.body.size.x, view.body.size.y) * self.transform.zoom;
        Rect::from_center_size(
            self.center_of(view),
            size * (MIN_PIXELS / size.max_elem().max(1e-3)).max(1.0),
        )
    }

    /// Adds a label of the level's, whose color suits a dark background.
    pub fn label_level(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) {
        self.labels.add(PictureLabel::at(
            at,
            anchor,
            text,
            self.colors.adapt(color),
            Priority::Level,
        ));
    }
}

/// Returns where the middle of a body is drawn, in meters: part of the way along its last step.
pub(super) fn drawn_center(view: BodyView, interpolation: f32) -> Vec2 {
    view.previous_position().lerp(view.body.position, interpolation) + view.body.center_offset
}

impl DiagramStyle for ArenaScene<'_> {
    /// A cone is already drawn, and cut by the walls.
    fn shows(&self, mark: &Mark) -> bool {
        !matches!(mark, Mark::Cone { .. })
    }

    fn adapt(&self, color: Color32) -> Color32 {
        self.colors.adapt(color)
    }

    fn label(&self, _: &Painter, at: Pos2, anchor: Align2, text: &str, color: Color32) {
        self.labels.add(PictureLabel::at(at, anchor, text, color.to_opaque(), Priority::Thought));
    }
}
