//! What can be picked up in the view, and the text that moving it comes to.

use glam::Vec2;

use crate::tools::scenario::Scenario;
use lurcher::{Level, project::Patch};

/// Meters that a rectangle keeps between its sides.
const THINNEST: f32 = 0.05;

/// One item of a level or a scenario.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::tools::workbench) struct Thing {
    pub is_in_level: bool,
    /// Such as `walls/3`.
    pub path: String,
    /// Its fields that are places. Of two, `min` and `max` make a rectangle.
    pub points: Vec<(&'static str, Vec2)>,
    /// A field that is a length from its first point, along a direction.
    pub reach: Option<(&'static str, Vec2, f32)>,
}

/// Where a thing is held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::tools::workbench) enum Grip {
    Point(usize),
    Reach,
    Whole,
}

pub(super) fn number(number: f32) -> String {
    ((number * 1e3).round() / 1e3 + 0.0).to_string()
}

pub(super) fn pair(point: Vec2) -> String {
    format!("({}, {})", number(point.x), number(point.y))
}

pub(super) fn all(level: &Level, scenario: &Scenario) -> Vec<Thing> {
    let mut things = Vec::new();
    let mut list = |name: &str, items: &mut dyn Iterator<Item = (Vec<_>, Option<_>)>| {
        things.extend(items.skip(level.imported.get(name).copied().unwrap_or(0)).enumerate().map(
            |(at, (points, reach))| Thing {
                is_in_level: true,
                path: format!("{name}/{at}"),
                points,
                reach,
            },
        ));
    };
    list(
        "walls",
        &mut level.walls.iter().map(|one| (vec![("min", one.min), ("max", one.max)], None)),
    );
    list(
        "hazards",
        &mut level.hazards.iter().map(|one| match one.points.is_empty() {
            true => (vec![("min", one.min), ("max", one.max)], None),
            false => (Vec::new(), None),
        }),
    );
    list(
        "areas",
        &mut level.areas.iter().map(|one| (vec![("min", one.min), ("max", one.max)], None)),
    );
    list(
        "slopes",
        &mut level.slopes.iter().map(|one| (vec![("from", one.from), ("to", one.to)], None)),
    );
    list(
        "platforms",
        &mut level
            .platforms
            .iter()
            .map(|one| (vec![("at", one.at)], Some(("width", Vec2::X, one.width)))),
    );
    list(
        "ladders",
        &mut level
            .ladders
            .iter()
            .map(|one| (vec![("at", one.at)], Some(("height", Vec2::Y, one.height)))),
    );
    list(
        "portals",
        &mut level.portals.iter().map(|one| (vec![("from", one.from), ("to", one.to)], None)),
    );
    list("spawns", &mut level.spawns.iter().map(|one| (vec![("at", one.at)], None)));
    list(
        "nodes",
        &mut level
            .nodes
            .iter()
            .map(|one| (vec![("at", one.at)], Some(("radius", Vec2::X, one.radius)))),
    );
    // A hazard with a shape is edited as text, as a polygon is.
    things.retain(|thing| !thing.points.is_empty());
    let placed = scenario
        .entries()
        .into_iter()
        .filter(|entry| entry.actor.spawns.is_empty() && entry.actor.on.is_none());
    things.extend(placed.map(|entry| Thing {
        is_in_level: false,
        path: entry.path,
        points: vec![("at", entry.actor.at)],
        reach: None,
    }));
    things
}

impl Thing {
    pub fn rectangle(&self) -> Option<(Vec2, Vec2)> {
        if let [("min", min), (_, max)] = self.points[..] { Some((min, max)) } else { None }
    }

    pub fn grips(&self) -> impl Iterator<Item = (Grip, Vec2)> {
        let reach =
            self.reach.map(|(_, way, length)| (Grip::Reach, self.points[0].1 + way * length));
        self.points
            .iter()
            .enumerate()
            .map(|(at, (_, point))| (Grip::Point(at), *point))
            .chain(reach)
    }

    /// For a drag by `shift` meters. Places end on multiples of `snap`.
    pub fn moved(&self, grip: Grip, shift: Vec2, snap: f32) -> Vec<Patch> {
        let snapped = |point: Vec2| (point / snap).round() * snap;
        let set = |field: &str, value: String| Patch::Set(format!("{}/{field}", self.path), value);
        match (grip, self.reach) {
            (Grip::Reach, Some((field, way, length))) => vec![set(
                field,
                number(snapped(Vec2::X * (length + shift.dot(way))).x.max(snap.max(0.1))),
            )],
            (Grip::Point(at), _) => {
                let (field, point) = self.points[at];
                let to = snapped(point + shift);
                let to = self.rectangle().map_or(to, |(min, max)| {
                    if at == 0 {
                        to.min(max - snap.max(THINNEST))
                    } else {
                        to.max(min + snap.max(THINNEST))
                    }
                });
                vec![set(field, pair(to))]
            }
            _ => {
                let shift = snapped(self.points[0].1 + shift) - self.points[0].1;
                self.points.iter().map(|(field, point)| set(field, pair(*point + shift))).collect()
            }
        }
    }
}
