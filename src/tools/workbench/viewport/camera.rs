//! The camera, and the transform between the level's meters (y up) and the screen's pixels (y
//! down).

use egui::{PointerButton, Pos2, Rect, Response, vec2};
use glam::Vec2;

use lurcher::{View, nav::Terrain};

/// The least and the greatest zoom, in pixels to the meter.
const MIN_ZOOM: f32 = 0.2;
const MAX_ZOOM: f32 = 400.0;
/// The meters across the shorter side of the view, when there are no bounds to frame.
const DEFAULT_SPAN: f32 = 36.0;

/// Where the view looks. Until the designer moves it, the camera frames the whole level, or follows
/// the player in a level with no walls.
#[derive(Default)]
pub(crate) struct Camera {
    /// The point in the middle of the view, once the designer has panned or zoomed.
    center: Option<Vec2>,
    /// The pixels to the meter, once the designer has panned or zoomed.
    zoom: Option<f32>,
    /// Whether the camera keeps the selected body in the middle.
    pub follows_selection: bool,
}

/// Converts between meters and pixels for one frame.
#[derive(Clone, Copy)]
pub(crate) struct ViewTransform {
    /// The view's area on the screen.
    pub rect: Rect,
    /// The point of the level that is in the middle of `rect`.
    center: Vec2,
    /// The pixels to the meter.
    pub zoom: f32,
}

impl ViewTransform {
    pub fn to_screen(self, point: Vec2) -> Pos2 {
        self.rect.center() + to_screen_axes((point - self.center) * self.zoom)
    }

    pub fn to_world(self, pixel: Pos2) -> Vec2 {
        let offset = (pixel - self.rect.center()) / self.zoom;
        self.center + Vec2::new(offset.x, -offset.y)
    }

    /// Returns the rectangle on the screen between two opposite corners in the level.
    pub fn to_screen_rect(self, corner: Vec2, opposite: Vec2) -> Rect {
        Rect::from_two_pos(self.to_screen(corner), self.to_screen(opposite))
    }
}

/// Turns a direction in the level into one on the screen, without scaling it.
pub(super) fn to_screen_axes(direction: Vec2) -> egui::Vec2 {
    vec2(direction.x, -direction.y)
}

impl Camera {
    /// Returns the transform that the viewport would use for this level and this player's position.
    #[cfg(test)]
    pub fn transform_for(&self, rect: Rect, terrain: &Terrain, player: Vec2) -> ViewTransform {
        self.transform(rect, level_bounds(terrain, player), player)
    }

    fn transform(&self, rect: Rect, bounds: Option<(Vec2, Vec2)>, focus: Vec2) -> ViewTransform {
        let (default_center, default_zoom) = match bounds {
            Some((min, max)) if !self.follows_selection => {
                let fit = Vec2::new(rect.width(), rect.height()) / (max - min);
                ((min + max) / 2.0, fit.min_element() * 0.96)
            }
            _ => (focus, rect.size().min_elem() / DEFAULT_SPAN),
        };

        let center = match self.center {
            Some(center) if !self.follows_selection => center,
            _ => default_center,
        };
        let zoom = self.zoom.unwrap_or(default_zoom).clamp(MIN_ZOOM, MAX_ZOOM);
        ViewTransform { rect, center, zoom }
    }

    /// Pans on a drag and zooms about the pointer on a scroll or a pinch. Returns this frame's
    /// transform.
    ///
    /// Until it is moved, the camera frames `bounds`, or centers on `focus` if there are none. The
    /// middle button always pans.
    pub fn update(
        &mut self,
        response: &Response,
        bounds: Option<(Vec2, Vec2)>,
        focus: Vec2,
        left_button_pans: bool,
    ) -> ViewTransform {
        let mut transform = self.transform(response.rect, bounds, focus);

        if response.dragged_by(PointerButton::Middle)
            || (left_button_pans && response.dragged_by(PointerButton::Primary))
        {
            transform.center = transform.to_world(response.rect.center() - response.drag_delta());
            self.center = Some(transform.center);
            self.zoom = Some(transform.zoom);
            self.follows_selection = false;
        }

        let factor = response
            .ctx
            .input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
        if factor != 1.0
            && let Some(pointer) = response.hover_pos()
        {
            let anchor = transform.to_world(pointer);
            transform.zoom = (transform.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
            self.zoom = Some(transform.zoom);
            // A camera that follows the player goes on following.
            if bounds.is_some() || self.center.is_some() {
                transform.center += anchor - transform.to_world(pointer);
                self.center = Some(transform.center);
            }
        }
        transform
    }
}

/// Returns the least and greatest corners of the box around the walls, while `focus` is inside it.
pub(super) fn level_bounds(terrain: &Terrain, focus: Vec2) -> Option<(Vec2, Vec2)> {
    // A jump may go over the top of a level that has no ceiling.
    let headroom = if terrain.level().view == View::Platformer { 4.0 } else { 0.0 };
    let (min, max) = terrain.bounds()?;
    let max = max + Vec2::Y * headroom;
    (focus.clamp(min, max) == focus).then_some((min, max))
}
