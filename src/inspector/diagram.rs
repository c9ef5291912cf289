//! What an enemy is thinking, drawn over the game.

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, vec2};
use glam::Vec2;

use super::palette::{GREEN, PINK, SKY, VERMILION, YELLOW};
use crate::{
    Mark, MindView, ParamValue,
    nav::{Link, LinkKind},
};

/// Pixels. A point further out than this is pulled in, since dashes take time by the pixel.
const FAR: f32 = 20_000.0;

/// Draws the aim of the enemy whose center is `position`, a circle for each param whose name ends in `radius`,
/// and, if the enemy is [watched](crate::Runtime::watch), how it came by that aim.
pub fn diagram(
    painter: &Painter,
    to_screen: &dyn Fn(Vec2) -> Pos2,
    position: Vec2,
    mind: MindView,
) {
    let inward = mind.outward.inverse();
    let (pen, position) = (
        Pen { painter, to_screen: &|meters| to_screen(mind.outward.point(meters)) },
        inward.point(position),
    );
    if let Some(at) = mind.last_known() {
        pen.cross(at, "last known", PINK);
    }
    for (param, value) in mind.params().filter(|(param, _)| param.name.ends_with("radius")) {
        if let ParamValue::Number(meters) = value {
            pen.circle(position, *meters as f32, VERMILION, &param.name);
        }
    }
    mind.marks().iter().for_each(|mark| pen.mark(position, mark));
    let has_route = mind.marks().iter().any(|mark| matches!(mark, Mark::Route { .. }));
    if let Some(aim) =
        mind.intent().and_then(|intent| Some(inward.point(intent.aim?))).filter(|_| !has_route)
    {
        painter.line_segment([pen.at(position), pen.at(aim)], Stroke::new(1.5, YELLOW));
        painter.circle_stroke(pen.at(aim), 6.0, Stroke::new(2.0, YELLOW));
        pen.label(pen.at(aim) + vec2(-10.0, 0.0), Align2::RIGHT_CENTER, "aim", YELLOW);
    }
}

pub fn route(painter: &Painter, to_screen: &dyn Fn(Vec2) -> Pos2, steps: &[Link]) {
    Pen { painter, to_screen }.route(steps);
}

struct Pen<'a> {
    painter: &'a Painter,
    to_screen: &'a dyn Fn(Vec2) -> Pos2,
}

impl Pen<'_> {
    fn mark(&self, enemy: Vec2, mark: &Mark) {
        match *mark {
            Mark::Prediction { position, velocity_point, intended_point } => {
                // The two names lean away from each other.
                let mut anchors = [Align2::LEFT_TOP, Align2::LEFT_BOTTOM];
                if intended_point.y < velocity_point.y {
                    anchors.reverse();
                }
                self.leg(position, velocity_point, SKY, "velocity point", anchors[0]);
                self.leg(velocity_point, intended_point, GREEN, "intended point", anchors[1]);
            }
            Mark::Cone { facing, range, radians } => {
                let edge = |step: u8| {
                    self.at(enemy
                        + Vec2::from_angle(radians * (f32::from(step) / 32.0 - 0.5)).rotate(facing)
                            * range)
                };
                let apex = (radians < std::f32::consts::TAU - 0.01).then(|| self.at(enemy));
                self.painter.add(Shape::closed_line(
                    (0..=32).map(edge).chain(apex).collect(),
                    (1.0, YELLOW.gamma_multiply(0.7)),
                ));
            }
            Mark::Sighting { at, noticed } => {
                self.painter
                    .line_segment([self.at(enemy), self.at(at)], (1.0, YELLOW.gamma_multiply(0.5)));
                self.painter.line_segment(
                    [self.at(enemy), self.at(enemy.lerp(at, noticed))],
                    (2.5, VERMILION),
                );
            }
            Mark::Line { from, to } => {
                _ = self.painter.line_segment([self.at(from), self.at(to)], (1.5, Color32::WHITE))
            }
            Mark::Circle { at, radius } => self.circle(at, radius, Color32::WHITE, ""),
            Mark::Label { at, ref text } => {
                self.label(self.at(at), Align2::LEFT_BOTTOM, text, Color32::WHITE)
            }
            Mark::Place { at, name } => self.cross(at, name, GREEN),
            Mark::Steering { velocity } => self.painter.arrow(
                self.at(enemy),
                self.at(enemy + velocity * 0.4) - self.at(enemy),
                (1.5, SKY),
            ),
            Mark::Route { ref steps } => self.route(steps),
            Mark::Blend { player, ahead, cap } => {
                self.circle(enemy, cap, YELLOW.gamma_multiply(0.6), "blend cap");
                let stroke = Stroke::new(1.0, YELLOW.gamma_multiply(0.7));
                let ends = [self.at(player), self.at(ahead)];
                self.painter.extend(Shape::dashed_line(&ends, stroke, 4.0, 4.0));
            }
        }
    }

    fn route(&self, steps: &[Link]) {
        let stroke = Stroke::new(2.5, SKY);
        for step in steps {
            let ends = [step.takeoff, step.landing];
            let path = if step.path().is_empty() { &ends } else { step.path() };
            // The last point of a portal's path is beyond it.
            let flown = path.len() - usize::from(step.kind == LinkKind::Portal);
            self.painter.add(Shape::line(
                path[..flown].iter().map(|point| self.at(*point)).collect(),
                stroke,
            ));
            let leap = [self.at(path[flown - 1]), self.at(step.landing)];
            self.painter.extend(Shape::dashed_line(&leap, Stroke::new(1.5, SKY), 4.0, 6.0));
        }
    }

    fn at(&self, point: Vec2) -> Pos2 {
        let middle = self.painter.clip_rect().center();
        let offset = (self.to_screen)(point.clamp_length_max(1e9)) - middle;
        middle + offset * (FAR / offset.length()).min(1.0)
    }

    /// A line to a named point. One of no length would only put its name over the last.
    fn leg(&self, from: Vec2, to: Vec2, color: Color32, name: &str, anchor: Align2) {
        let (from, to) = (self.at(from), self.at(to));
        if from.distance(to) > 2.0 {
            self.painter.line_segment([from, to], Stroke::new(1.5, color));
            self.painter.circle_filled(to, 3.5, color);
            self.label(to - anchor.to_sign() * vec2(8.0, 2.0), anchor, name, color);
        }
    }

    fn cross(&self, at: Vec2, name: &str, color: Color32) {
        let at = self.at(at);
        for arm in [vec2(5.0, 5.0), vec2(5.0, -5.0)] {
            self.painter.line_segment([at - arm, at + arm], (1.5, color));
        }
        self.label(at + vec2(8.0, -4.0), Align2::LEFT_BOTTOM, name, color);
    }

    fn circle(&self, center: Vec2, meters: f32, color: Color32, name: &str) {
        if meters > 0.0 {
            let (center, top) = (self.at(center), self.at(center + Vec2::Y * meters));
            self.painter.circle_stroke(center, center.distance(top), Stroke::new(1.0, color));
            self.label(top, Align2::CENTER_BOTTOM, name, color);
        }
    }

    fn label(&self, at: Pos2, anchor: Align2, text: &str, color: Color32) {
        self.painter.text(at, anchor, text, FontId::proportional(11.0), color);
    }
}
