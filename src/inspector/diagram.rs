//! Draws what an enemy is thinking over the game's own picture.

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, vec2};
use glam::Vec2;

use super::palette::{GREEN, PINK, SKY, VERMILION, YELLOW};
use crate::{
    api::LinkKind,
    api::ParamValue,
    level::Link,
    mind::{Mark, PlaceScore},
    runtime::MindView,
};

/// How far from the middle of the view a point may be drawn, in pixels. A point that is farther is
/// pulled in, since the cost of a dashed line grows with its length.
const MAX_OFFSET: f32 = 20_000.0;

/// Draws an enemy's aim, and a circle for each of its params whose name ends in `radius`. If the
/// enemy is [watched](crate::Runtime::watch), it also draws the [`Mark`]s that led to that aim,
/// and the places of its last search for one.
///
/// `position` is the enemy's center, in the game's units. `to_screen` must convert a point in the
/// game's units to a position on the screen.
pub fn diagram(
    painter: &Painter,
    to_screen: &dyn Fn(Vec2) -> Pos2,
    position: Vec2,
    mind: MindView,
) {
    diagram_with(painter, to_screen, position, mind, &PlainStyle);
}

/// Lets the caller of [`diagram_with`] fit a diagram to its own picture.
pub trait DiagramStyle {
    /// Returns whether a mark is to be drawn.
    fn shows(&self, _mark: &Mark) -> bool {
        true
    }

    /// Returns the color to draw in place of `color`, which suits a dark background.
    fn adapt(&self, color: Color32) -> Color32 {
        color
    }

    /// Draws a label, with its `anchor` at the position `at`. The color has been adapted already.
    fn label(&self, painter: &Painter, at: Pos2, anchor: Align2, text: &str, color: Color32) {
        painter.text(at, anchor, text, FontId::proportional(11.0), color);
    }
}

struct PlainStyle;

impl DiagramStyle for PlainStyle {}

/// Draws the same as [`diagram`], in the caller's style.
pub fn diagram_with(
    painter: &Painter,
    to_screen: &dyn Fn(Vec2) -> Pos2,
    position: Vec2,
    mind: MindView,
    style: &dyn DiagramStyle,
) {
    // The caller works in the game's units, but marks and params are in meters.
    let to_meters = mind.to_game_units.inverse();
    let pen =
        Pen { painter, style, to_screen: &|meters| to_screen(mind.to_game_units.point(meters)) };
    let position = to_meters.point(position);

    if let Some(at) = mind.last_known() {
        pen.cross(at, "last known", PINK);
    }
    for (param, value) in mind.params().filter(|(param, _)| param.name.ends_with("radius")) {
        if let ParamValue::Number(meters) = value {
            pen.circle(position, *meters as f32, VERMILION, &param.name);
        }
    }
    pen.places(mind.places());
    for mark in mind.marks().iter().filter(|mark| style.shows(mark)) {
        pen.mark(position, mark);
    }

    // A route already shows where the enemy is going.
    let has_route = mind.marks().iter().any(|mark| matches!(mark, Mark::Route { .. }));
    if !has_route && let Some(aim) = mind.intent().and_then(|intent| intent.aim) {
        pen.aim(position, to_meters.point(aim));
    }
}

/// Draws a route through a platformer level, as [`diagram`] does. `to_screen` must convert a point
/// in meters, with y up, to a position on the screen.
pub fn route(painter: &Painter, to_screen: &dyn Fn(Vec2) -> Pos2, steps: &[Link]) {
    Pen { painter, style: &PlainStyle, to_screen }.route(steps);
}

/// Draws shapes whose points are given in meters.
struct Pen<'a> {
    painter: &'a Painter,
    style: &'a dyn DiagramStyle,
    to_screen: &'a dyn Fn(Vec2) -> Pos2,
}

impl Pen<'_> {
    /// Draws one mark of the enemy whose center is at `enemy`.
    fn mark(&self, enemy: Vec2, mark: &Mark) {
        match *mark {
            Mark::Prediction { position, velocity_point, intended_point } => {
                self.prediction(position, velocity_point, intended_point)
            }
            Mark::Cone { facing, range, radians } => self.cone(enemy, facing, range, radians),
            Mark::Sighting { at, noticed } => {
                self.line(enemy, at, 1.0, YELLOW.gamma_multiply(0.5));
                self.line(enemy, enemy.lerp(at, noticed), 2.5, VERMILION);
            }
            Mark::Line { from, to } => self.line(from, to, 1.5, Color32::WHITE),
            Mark::Circle { at, radius } => self.circle(at, radius, Color32::WHITE, ""),
            Mark::Label { at, ref text } => {
                self.label(self.screen(at), Align2::LEFT_BOTTOM, text, Color32::WHITE)
            }
            Mark::Place { at, name } => self.cross(at, name, GREEN),
            Mark::Steering { velocity } => self.painter.arrow(
                self.screen(enemy),
                self.screen(enemy + velocity * 0.4) - self.screen(enemy),
                self.stroke(1.5, SKY),
            ),
            Mark::Route { ref steps } => self.route(steps),
            Mark::Blend { player, ahead, cap } => {
                self.circle(enemy, cap, YELLOW.gamma_multiply(0.6), "blend cap");
                let stroke = self.stroke(1.0, YELLOW.gamma_multiply(0.7));
                let ends = [self.screen(player), self.screen(ahead)];
                self.painter.extend(Shape::dashed_line(&ends, stroke, 4.0, 4.0));
            }
        }
    }

    /// Draws the places of a search. Those that will do are brighter the more they score, and the best is labeled.
    fn places(&self, places: &[PlaceScore]) {
        let usable = || places.iter().filter(|place| place.ruled_out.is_none());
        let best = usable().next();
        let least_score = usable().next_back().map_or(0.0, |worst| worst.score);
        let score_range = best.map_or(0.0, |best| best.score - least_score).max(1e-3);

        for place in places {
            if place.ruled_out.is_some() {
                self.dot(self.screen(place.at), 1.0, Color32::from_gray(90));
            } else {
                let merit = (place.score - least_score) / score_range;
                let color = GREEN.gamma_multiply(0.3 + 0.6 * merit);
                self.dot(self.screen(place.at), 1.5 + 2.0 * merit, color);
            }
        }
        if let Some(best) = best {
            self.cross(best.at, &format!("place {:.1}", best.score), GREEN);
        }
    }

    fn aim(&self, enemy: Vec2, aim: Vec2) {
        self.line(enemy, aim, 1.5, YELLOW);
        self.painter.circle_stroke(self.screen(aim), 6.0, self.stroke(2.0, YELLOW));
        self.label(self.screen(aim) + vec2(-10.0, 0.0), Align2::RIGHT_CENTER, "aim", YELLOW);
    }

    fn prediction(&self, position: Vec2, velocity_point: Vec2, intended_point: Vec2) {
        // The two labels lean away from each other, so that they do not overlap.
        let mut anchors = [Align2::LEFT_TOP, Align2::LEFT_BOTTOM];
        if intended_point.y < velocity_point.y {
            anchors.reverse();
        }
        self.labeled_line(position, velocity_point, SKY, "velocity point", anchors[0]);
        self.labeled_line(velocity_point, intended_point, GREEN, "intended point", anchors[1]);
    }

    fn cone(&self, tip: Vec2, facing: Vec2, range: f32, radians: f32) {
        const SEGMENTS: u8 = 32;

        let mut outline = Vec::new();
        for step in 0..=SEGMENTS {
            let angle = radians * (f32::from(step) / f32::from(SEGMENTS) - 0.5);
            outline.push(self.screen(tip + crate::math::direction(angle).rotate(facing) * range));
        }
        // A cone that goes all the way around is a circle, which has no tip.
        if radians < std::f32::consts::TAU - 0.01 {
            outline.push(self.screen(tip));
        }
        self.painter.add(Shape::closed_line(outline, self.stroke(1.0, YELLOW.gamma_multiply(0.7))));
    }

    fn route(&self, steps: &[Link]) {
        for step in steps {
            let ends = [step.takeoff, step.landing];
            let path = if step.path().is_empty() { &ends } else { step.path() };
            // The last point of a portal's path is on the far side, so the line to it is dashed.
            let solid = match path {
                [before @ .., _] if step.kind == LinkKind::Portal => before,
                _ => path,
            };
            let points = solid.iter().map(|point| self.screen(*point)).collect();
            self.painter.add(Shape::line(points, self.stroke(2.5, SKY)));
            if let Some(last) = solid.last() {
                let gap = [self.screen(*last), self.screen(step.landing)];
                self.painter.extend(Shape::dashed_line(&gap, self.stroke(1.5, SKY), 4.0, 6.0));
            }
        }
    }

    fn line(&self, from: Vec2, to: Vec2, width: f32, color: Color32) {
        self.painter.line_segment([self.screen(from), self.screen(to)], self.stroke(width, color));
    }

    /// Converts a point in meters to a position on the screen.
    fn screen(&self, point: Vec2) -> Pos2 {
        let middle = self.painter.clip_rect().center();
        let offset = (self.to_screen)(point.clamp_length_max(1e9)) - middle;
        middle + offset * (MAX_OFFSET / offset.length()).min(1.0)
    }

    /// Draws a line to a labeled point. A line of no length is skipped, since its label would only
    /// cover the previous one.
    fn labeled_line(&self, from: Vec2, to: Vec2, color: Color32, name: &str, anchor: Align2) {
        let from = self.screen(from);
        let to = self.screen(to);
        if from.distance(to) > 2.0 {
            self.painter.line_segment([from, to], self.stroke(1.5, color));
            self.dot(to, 3.5, color);
            self.label(to - anchor.to_sign() * vec2(8.0, 2.0), anchor, name, color);
        }
    }

    fn cross(&self, at: Vec2, name: &str, color: Color32) {
        let at = self.screen(at);
        for arm in [vec2(5.0, 5.0), vec2(5.0, -5.0)] {
            self.painter.line_segment([at - arm, at + arm], self.stroke(1.5, color));
        }
        self.label(at + vec2(8.0, -4.0), Align2::LEFT_BOTTOM, name, color);
    }

    fn circle(&self, center: Vec2, meters: f32, color: Color32, name: &str) {
        if meters > 0.0 {
            let top = self.screen(center + Vec2::Y * meters);
            let center = self.screen(center);
            self.painter.circle_stroke(center, center.distance(top), self.stroke(1.0, color));
            self.label(top, Align2::CENTER_BOTTOM, name, color);
        }
    }

    fn label(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) {
        if !text.is_empty() {
            self.style.label(self.painter, at, anchor, text, self.style.adapt(color));
        }
    }

    fn dot(&self, center: Pos2, radius: f32, color: Color32) {
        self.painter.circle_filled(center, radius, self.style.adapt(color));
    }

    fn stroke(&self, width: f32, color: Color32) -> Stroke {
        Stroke::new(width, self.style.adapt(color))
    }
}
