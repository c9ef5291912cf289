//! The axis that the timeline and the plot share. A drag or a scroll on either one moves both.

use std::ops::Range;

use egui::{PointerButton, Rangef, Response, Vec2};

use crate::tools::workbench::{
    commands::AppCommand,
    state::{AppState, TimelineCommand},
};

/// Converts between moments and pixels. A moment is a number of ticks played, so tick 5 lasts from moment 5 to moment 6.
#[derive(Clone)]
pub(super) struct TimeAxis {
    pub pixels: Rangef,
    pub moments: Range<f64>,
}

impl TimeAxis {
    /// Returns the axis on which the timeline's view fills `pixels`.
    pub fn new(state: &AppState, pixels: Rangef) -> Self {
        // In a panel that is too narrow for it, the axis still has a length.
        let pixels = Rangef::new(pixels.min, pixels.max.max(pixels.min + 1.0));
        Self { pixels, moments: state.timeline_view.moments(state.history()) }
    }

    pub fn ticks_per_pixel(&self) -> f64 {
        (self.moments.end - self.moments.start) / f64::from(self.pixels.span())
    }

    pub fn x_at(&self, moment: f64) -> f32 {
        self.pixels.min + ((moment - self.moments.start) / self.ticks_per_pixel()) as f32
    }

    /// Returns where `tick` ends, which is where the cursor is while that tick is shown.
    pub fn x_after(&self, tick: u64) -> f32 {
        self.x_at((tick + 1) as f64)
    }

    /// Returns the pixels in view that these ticks cover.
    pub fn span_of(&self, ticks: &Range<u64>) -> Rangef {
        let [start, end] =
            [ticks.start, ticks.end].map(|moment| self.pixels.clamp(self.x_at(moment as f64)));
        Rangef::new(start, end)
    }

    pub fn moment_at(&self, x: f32) -> f64 {
        self.moments.start + f64::from(x - self.pixels.min) * self.ticks_per_pixel()
    }

    /// Returns the ticks that end within `pixels` of `x`.
    pub fn ticks_near(&self, x: f32, pixels: f32) -> Range<u64> {
        (self.moment_at(x - pixels) - 1.0).ceil() as u64..self.moment_at(x + pixels) as u64
    }

    /// Returns the ticks of which any part is in view.
    pub fn ticks(&self) -> Range<u64> {
        self.moments.start as u64..self.moments.end.ceil() as u64
    }

    /// Returns the view that is so many times closer, and has `anchor` in the same place.
    pub fn zoomed(&self, factor: f64, anchor: f64) -> Range<f64> {
        let Range { start, end } = self.moments;
        anchor - (anchor - start) / factor..anchor + (end - anchor) / factor
    }

    /// Reads the pointer on `response`. The wheel zooms, and the middle or right button pans. The left button seeks, or with
    /// Shift sets the loop.
    pub fn read_pointer(
        &self,
        response: &Response,
        state: &AppState,
        commands: &mut Vec<AppCommand>,
    ) {
        self.zoom_and_pan(response, commands);

        let (is_primary, has_shift, origin) = response.ctx.input(|input| {
            let pointer = &input.pointer;
            (
                pointer.primary_down() || pointer.primary_released(),
                input.modifiers.shift,
                pointer.press_origin(),
            )
        });
        let Some(pointer) = response.interact_pointer_pos().filter(|_| is_primary) else { return };
        let history = state.history().ticks();
        let nearest = |x: f32| {
            (self.moment_at(self.pixels.clamp(x)).round() as u64).clamp(history.start, history.end)
        };
        let moment = nearest(pointer.x);
        if !has_shift {
            commands.push(AppCommand::Timeline(TimelineCommand::Seek(moment)));
        } else if let Some(anchor) = origin.map(|origin| nearest(origin.x)) {
            commands.push(AppCommand::Timeline(TimelineCommand::Loop(
                moment.min(anchor)..moment.max(anchor),
            )));
        }
    }

    fn zoom_and_pan(&self, response: &Response, commands: &mut Vec<AppCommand>) {
        let is_panning = response.dragged_by(PointerButton::Middle)
            || response.dragged_by(PointerButton::Secondary);
        let mut shift = if is_panning { response.drag_delta().x } else { 0.0 };
        let mut moments = self.moments.clone();

        if let Some(pointer) = response.hover_pos() {
            // The scroll is used up, so that the lanes do not scroll as well.
            let (scroll, pinch) = response.ctx.input_mut(|input| {
                (std::mem::replace(&mut input.smooth_scroll_delta, Vec2::ZERO), input.zoom_delta())
            });
            let factor = pinch * (scroll.y / 200.0).exp();
            if factor != 1.0 {
                moments = self.zoomed(factor.into(), self.moment_at(pointer.x));
            }
            shift += scroll.x;
        }

        let ticks = f64::from(shift) * self.ticks_per_pixel();
        let moments = moments.start - ticks..moments.end - ticks;
        if moments != self.moments {
            commands.push(AppCommand::ViewMoments(moments));
        }
    }
}

/// Returns the least step of 1, 2 or 5 times a power of ten that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| *step >= least)
        .unwrap_or(10.0 * power)
}
