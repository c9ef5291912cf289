//! The camera, and the transform between the level's meters (y up) and the screen's pixels (y
//! down).

use egui::{PointerButton, Pos2, Rect, Response, vec2};
use glam::Vec2;

use crate::tools::workbench::commands::CameraMode;

/// The least and the greatest zoom, in pixels to the meter.
const MIN_ZOOM: f32 = 0.2;
const MAX_ZOOM: f32 = 400.0;
/// The seconds in which a camera that frames the action covers about two thirds of the way to where it should be.
const EASING_SECONDS: f32 = 0.3;

/// Where the view looks. It goes where its mode has it, until the designer pans or zooms.
#[derive(Default)]
pub(crate) struct Camera {
    pub mode: CameraMode,
    /// The transform of the last frame.
    pub shown: Option<ViewTransform>,
}

/// Converts between meters and pixels for one frame.
#[derive(Clone, Copy)]
pub(crate) struct ViewTransform {
    /// The view's area on the screen.
    pub rect: Rect,
    /// The point of the level that is in the middle of `rect`.
    pub center: Vec2,
    /// The pixels to the meter.
    pub zoom: f32,
}

impl ViewTransform {
    /// Returns the transform that fits the box between these corners into `rect`.
    pub fn fitting(rect: Rect, (min, max): (Vec2, Vec2)) -> Self {
        let fit = Vec2::new(rect.width(), rect.height()) / (max - min).max(Vec2::ONE);
        let zoom = (fit.min_element() * 0.96).clamp(MIN_ZOOM, MAX_ZOOM);
        Self { rect, center: (min + max) / 2.0, zoom }
    }

    /// Returns the meters from the middle of the view to its corner.
    pub(super) fn half_extent(self) -> Vec2 {
        Vec2::new(self.rect.width(), self.rect.height()) / self.zoom / 2.0
    }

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
    /// Moves toward `wanted` as the mode allows, pans on a drag, and zooms about the pointer on a scroll or a pinch. Returns
    /// this frame's transform. The middle button always pans.
    pub fn update(
        &mut self,
        response: &Response,
        wanted: ViewTransform,
        left_button_pans: bool,
    ) -> ViewTransform {
        let last = self.shown.unwrap_or(wanted);
        let mut transform = match self.mode {
            CameraMode::Action if last.rect == wanted.rect => ease(response, last, wanted),
            CameraMode::Action | CameraMode::WholeLevel => wanted,
            CameraMode::Follow => ViewTransform { zoom: last.zoom, ..wanted },
            CameraMode::Free => ViewTransform { rect: wanted.rect, ..last },
        };

        if response.dragged_by(PointerButton::Middle)
            || (left_button_pans && response.dragged_by(PointerButton::Primary))
        {
            transform.center = transform.to_world(response.rect.center() - response.drag_delta());
            self.mode = CameraMode::Free;
        }

        let factor = response
            .ctx
            .input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
        if factor != 1.0
            && let Some(pointer) = response.hover_pos()
        {
            let anchor = transform.to_world(pointer);
            transform.zoom = (transform.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
            if self.mode != CameraMode::Follow {
                transform.center += anchor - transform.to_world(pointer);
                self.mode = CameraMode::Free;
            }
        }
        *self.shown.insert(transform)
    }
}

/// Returns a transform that is one frame's way from `last` toward `wanted`, and asks for frames until it has arrived.
fn ease(response: &Response, last: ViewTransform, wanted: ViewTransform) -> ViewTransform {
    let corner = response.rect.left_top();
    let pixels_off = last.to_screen(wanted.to_world(corner)).distance(corner)
        + last.center.distance(wanted.center) * last.zoom;
    if pixels_off < 1.0 || !pixels_off.is_finite() {
        return wanted;
    }
    response.ctx.request_repaint();
    let seconds = response.ctx.input(|input| input.stable_dt).min(0.1);
    let share = 1.0 - (-seconds / EASING_SECONDS).exp();
    ViewTransform {
        rect: wanted.rect,
        center: last.center.lerp(wanted.center, share),
        zoom: last.zoom * (wanted.zoom / last.zoom).powf(share),
    }
}
