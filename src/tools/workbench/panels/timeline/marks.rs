//! The small shapes that mark what has happened. Each kind has a shape of its own, so that color is not all that tells two
//! kinds apart. A timeline may have thousands, so they go into one mesh.

use egui::{Color32, Mesh, Pos2, Vec2, vec2};

use crate::tools::workbench::story::HappeningKind;
use lurcher::inspector::palette;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MarkShape {
    Tick,
    Diamond,
    Square,
    Disk,
    Ring,
    Cross,
    Up,
    Down,
    Right,
    Warning,
}

/// One kind of mark in a lane.
#[derive(Clone, Copy)]
pub(super) struct MarkStyle {
    pub shape: MarkShape,
    pub color: Color32,
    /// What the key calls it.
    pub meaning: &'static str,
}

const fn style(shape: MarkShape, color: Color32, meaning: &'static str) -> MarkStyle {
    MarkStyle { shape, color, meaning }
}

const GRAY: Color32 = Color32::from_gray(150);
const PUNCH: MarkStyle = style(MarkShape::Diamond, palette::ORANGE, "punches");
const FIRE: MarkStyle = style(MarkShape::Right, palette::YELLOW, "starts to fire");
const HIT: MarkStyle = style(MarkShape::Cross, palette::VERMILION, "is hit");
const EVENT: MarkStyle = style(MarkShape::Tick, GRAY, "gets another event");
const NOISE: MarkStyle = style(MarkShape::Disk, palette::SKY, "makes a noise");
const HEARD: MarkStyle = style(MarkShape::Up, palette::SKY, "hears a noise");
const MISSED: MarkStyle = style(MarkShape::Ring, GRAY, "is too far from a noise");
const SENT: MarkStyle = style(MarkShape::Square, palette::GREEN, "sends a message");
const RECEIVED: MarkStyle = style(MarkShape::Down, palette::GREEN, "receives a message");
const FAULT: MarkStyle = style(MarkShape::Warning, palette::VERMILION, "faults");

pub(super) const LANE_MARKS: [MarkStyle; 10] =
    [PUNCH, FIRE, HIT, EVENT, NOISE, HEARD, MISSED, SENT, RECEIVED, FAULT];

/// Returns the mark for a happening. A change of state has none, since the bars show it.
pub(super) fn style_of(kind: &HappeningKind) -> Option<&'static MarkStyle> {
    Some(match kind {
        HappeningKind::Enters(_) | HappeningKind::ChoosesState => return None,
        HappeningKind::Punches => &PUNCH,
        HappeningKind::Fires(_) => &FIRE,
        HappeningKind::IsHit { .. } => &HIT,
        HappeningKind::GetsEvent { .. } => &EVENT,
        HappeningKind::MakesNoise { .. } => &NOISE,
        HappeningKind::HearsNoise { .. } => &HEARD,
        HappeningKind::MissesNoise { .. } => &MISSED,
        HappeningKind::Sends { .. } => &SENT,
        HappeningKind::Receives { .. } => &RECEIVED,
        HappeningKind::Faults(_) => &FAULT,
    })
}

/// Leaves out each mark that would lie on the last one of its shape.
pub(super) struct Spacing([f32; 10]);

impl Spacing {
    pub const PIXELS: f32 = 8.0;

    pub fn new() -> Self {
        Self([f32::MIN; 10])
    }

    /// Returns whether a mark has room at `x`, and if so takes that room. Marks must come from left to right.
    pub fn take(&mut self, shape: MarkShape, x: f32) -> bool {
        let last_x = &mut self.0[shape as usize];
        let has_room = x >= *last_x + Self::PIXELS;
        if has_room {
            *last_x = x;
        }
        has_room
    }
}

const OCTAGON: [[f32; 2]; 8] = [
    [4.0, -1.7],
    [4.0, 1.7],
    [1.7, 4.0],
    [-1.7, 4.0],
    [-4.0, 1.7],
    [-4.0, -1.7],
    [-1.7, -4.0],
    [1.7, -4.0],
];

impl MarkShape {
    pub fn add_to(self, mesh: &mut Mesh, center: Pos2, color: Color32) {
        let center = center.round();
        let mut fill = |corners: &[[f32; 2]]| {
            let first = mesh.vertices.len() as u32;
            corners.iter().for_each(|[x, y]| mesh.colored_vertex(center + vec2(*x, *y), color));
            (2..corners.len() as u32)
                .for_each(|corner| mesh.add_triangle(first, first + corner - 1, first + corner));
        };
        match self {
            Self::Tick => fill(&[[-1.0, -3.0], [1.0, -3.0], [1.0, 3.0], [-1.0, 3.0]]),
            Self::Diamond => fill(&[[0.0, -5.0], [4.5, 0.0], [0.0, 5.0], [-4.5, 0.0]]),
            Self::Square => fill(&[[-3.5, -3.5], [3.5, -3.5], [3.5, 3.5], [-3.5, 3.5]]),
            Self::Disk => fill(&OCTAGON),
            Self::Up => fill(&[[0.0, -4.5], [5.0, 4.0], [-5.0, 4.0]]),
            Self::Down => fill(&[[-5.0, -4.0], [5.0, -4.0], [0.0, 4.5]]),
            Self::Right => fill(&[[-3.0, -4.0], [4.5, 0.0], [-3.0, 4.0]]),
            Self::Cross => {
                fill(&[[-5.0, -3.2], [-3.2, -5.0], [5.0, 3.2], [3.2, 5.0]]);
                fill(&[[5.0, -3.2], [3.2, -5.0], [-5.0, 3.2], [-3.2, 5.0]]);
            }
            Self::Warning => {
                fill(&[[-2.5, -6.0], [2.5, -6.0], [1.5, 1.5], [-1.5, 1.5]]);
                fill(&[[-2.0, 3.0], [2.0, 3.0], [2.0, 6.0], [-2.0, 6.0]]);
            }
            Self::Ring => {
                for (index, corner) in OCTAGON.into_iter().enumerate() {
                    let next = OCTAGON[(index + 1) % OCTAGON.len()];
                    let inner = |outer: [f32; 2]| (Vec2::from(outer) * 0.62).into();
                    fill(&[corner, next, inner(next), inner(corner)]);
                }
            }
        }
    }
}
