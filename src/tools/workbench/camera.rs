//! From meters to pixels and back.

use std::ops::RangeInclusive;

use egui::{Pos2, Rect, Response, vec2};
use glam::Vec2;

use lurcher::nav::Terrain;

/// Pixels to the meter.
const ZOOMS: RangeInclusive<f32> = 0.2..=400.0;
/// Meters across the shorter side of the view, in a level with no walls.
const OPEN_SPAN: f32 = 36.0;

/// Until it is moved, it frames the whole level, or follows the player where there are no walls.
#[derive(Default)]
pub(super) struct Camera {
    center: Option<Vec2>,
    zoom: Option<f32>,
    /// The point under the pointer, while the button that fires is down.
    pub aim: Option<Vec2>,
    /// The tilt, while the mouse is a stick.
    pub stick: Option<Vec2>,
    /// Whether it keeps the selected body in the middle.
    pub follows: bool,
}

/// The camera in one frame.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub rect: Rect,
    center: Vec2,
    /// Pixels to the meter.
    pub zoom: f32,
}

impl Lens {
    pub fn to_screen(self, point: Vec2) -> Pos2 {
        let offset = (point - self.center) * self.zoom;
        self.rect.center() + vec2(offset.x, -offset.y)
    }

    pub fn to_world(self, pixel: Pos2) -> Vec2 {
        let offset = (pixel - self.rect.center()) / self.zoom;
        self.center + Vec2::new(offset.x, -offset.y)
    }

    pub fn area(self, min: Vec2, max: Vec2) -> Rect {
        Rect::from_two_pos(self.to_screen(min), self.to_screen(max))
    }
}

impl Camera {
    #[cfg(test)]
    pub fn lens(&self, rect: Rect, terrain: &Terrain, player: Vec2) -> Lens {
        self.lens_on(rect, framed(terrain, player), player)
    }

    /// `frame` is the box that it shows until it is moved.
    fn lens_on(&self, rect: Rect, frame: Option<(Vec2, Vec2)>, player: Vec2) -> Lens {
        let (center, zoom) = match frame.filter(|_| !self.follows) {
            Some((min, max)) => {
                let fit = Vec2::new(rect.width(), rect.height()) / (max - min);
                ((min + max) / 2.0, fit.min_element() * 0.96)
            }
            None => (player, rect.size().min_elem() / OPEN_SPAN),
        };
        let zoom = self.zoom.unwrap_or(zoom).clamp(*ZOOMS.start(), *ZOOMS.end());
        Lens { rect, center: self.center.filter(|_| !self.follows).unwrap_or(center), zoom }
    }

    /// Pans on a drag of the middle button or perhaps the left, and zooms about the pointer on a scroll or a pinch.
    pub fn look(
        &mut self,
        view: &Response,
        frame: Option<(Vec2, Vec2)>,
        player: Vec2,
        left_pans: bool,
    ) -> Lens {
        let mut lens = self.lens_on(view.rect, frame, player);
        if view.dragged_by(egui::PointerButton::Middle)
            || (left_pans && view.dragged_by(egui::PointerButton::Primary))
        {
            (self.zoom, self.follows) = (Some(lens.zoom), false);
            lens.center = lens.to_world(view.rect.center() - view.drag_delta());
            self.center = Some(lens.center);
        }
        let factor = view.ctx.input(|i| i.zoom_delta() * (i.smooth_scroll_delta().y / 300.0).exp());
        if let Some(pointer) = view.hover_pos().filter(|_| factor != 1.0) {
            let anchor = lens.to_world(pointer);
            lens.zoom = (lens.zoom * factor).clamp(*ZOOMS.start(), *ZOOMS.end());
            self.zoom = Some(lens.zoom);
            // A camera that follows the player goes on following.
            if frame.is_some() || self.center.is_some() {
                lens.center += anchor - lens.to_world(pointer);
                self.center = Some(lens.center);
            }
        }
        lens
    }
}

/// The box around the walls, while the player is in it.
pub(super) fn framed(terrain: &Terrain, player: Vec2) -> Option<(Vec2, Vec2)> {
    // A jump may go over the top of a level that has no ceiling.
    let headroom = if terrain.level().view == lurcher::View::Platformer { 4.0 } else { 0.0 };
    terrain
        .bounds()
        .map(|(min, max)| (min, max + Vec2::Y * headroom))
        .filter(|(min, max)| player.clamp(*min, *max) == player)
}
