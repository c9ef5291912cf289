//! The geometry that enemies move in.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{HandLink, LevelSource, Node};
use crate::diagnostic::{Diagnostic, ValidationErrors, did_you_mean};

/// Of one polygon.
pub(crate) const MAX_POINTS: usize = 512;
/// Rectangles in a level's `bounds`.
pub(crate) const MAX_BOUNDS: usize = 1024;

/// How a level is seen, which decides how bodies move in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum View {
    /// From above, with no gravity.
    #[default]
    TopDown,
    /// From the side. A body's position is its feet.
    Platformer,
}

/// Declares a part of a level, and its `new`. Fields after `..` start with their defaults.
macro_rules! part {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* $(.. $(#[$also:meta])* $extra:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$about])* pub $field: $type,)*
            $($(#[$also])* #[serde(default)] pub $extra: $kind,)*
        }

        impl $name {
            /// Makes one from its fields.
            pub fn new($($field: impl Into<$type>),*) -> Self {
                Self { $($field: $field.into(),)* $($extra: Default::default(),)* }
            }
        }
    };
}

part! {
    /// A solid rectangle.
    Wall {
        /// The lower left corner.
        min: Vec2,
        /// The upper right corner.
        max: Vec2,
        ..
        /// What a game [sets or removes](crate::Runtime::set_wall) it by.
        id: Option<WallId>,
    }
}

/// Names a wall that can come and go, such as a door. The game chooses the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WallId(pub u64);

impl From<u64> for WallId {
    fn from(id: u64) -> Self {
        Self(id)
    }
}

part! {
    /// A solid of any outline. With two points it is a line, which stops bodies and not sight.
    Polygon {
        /// Its corners, in order.
        points: Vec<Vec2>,
    }
}

part! {
    /// A rectangle that routes from above and in flight would rather go around. It slows no one.
    Area {
        /// The lower left corner.
        min: Vec2,
        /// The upper right corner.
        max: Vec2,
        /// How many meters elsewhere one meter here is worth, from 1 to 100.
        cost: f32,
    }
}

part! {
    /// A one-way platform. A body jumps up through it, stands on it, and can drop through it.
    Platform {
        /// The left end.
        at: Vec2,
        /// Meters to the right end.
        width: f32,
        ..
        /// Meters by which the right end is higher, which makes it a ramp. Bodies walk on up to 50 degrees.
        rise: f32,
    }
}

part! {
    /// The solid triangle under a line. Bodies walk on slopes of up to 50 degrees.
    Slope {
        /// One end of the line.
        from: Vec2,
        /// The other end.
        to: Vec2,
    }
}

part! {
    /// A ladder, one meter wide. Its top can be stood on.
    Ladder {
        /// The middle of its foot.
        at: Vec2,
        /// Meters to its top.
        height: f32,
    }
}

part! {
    /// A rectangle, or a shape within one, that kills what touches it.
    Hazard {
        /// The lower left corner.
        min: Vec2,
        /// The upper right corner.
        max: Vec2,
        ..
        /// The corners of its shape, in order. With none it fills the rectangle.
        points: Vec<Vec2>,
    }
}

part! {
    /// A rectangle of a level that is seen from above. Where a level has any, all outside them is solid.
    Bounds {
        /// The lower left corner.
        min: Vec2,
        /// The upper right corner.
        max: Vec2,
    }
}

part! {
    /// A one-way door. A body that enters it comes out with the same velocity.
    Portal {
        /// Where the door stands.
        from: Vec2,
        /// Where a body's feet come out.
        to: Vec2,
    }
}

part! {
    /// A place where bodies enter. Spawns are numbered from 1, in the level's order.
    Spawn {
        /// Where a body starts.
        at: Vec2,
        ..
        /// What belongs here, such as `player`.
        tags: Vec<String>,
    }
}

impl Portal {
    /// The width and height of its door in a platformer. From above it is a square of that width, around `from`.
    pub(crate) const SIZE: Vec2 = Vec2::new(0.6, 1.4);
}

impl Platform {
    /// Meters that the steepest ramp rises for each meter of its width.
    pub(crate) const MAX_GRADE: f32 = 1.2;

    /// Its left end and its right.
    pub fn ends(&self) -> [Vec2; 2] {
        [self.at, self.at + Vec2::new(self.width, self.rise)]
    }
}

impl Slope {
    /// Its three corners, counterclockwise.
    pub fn corners(&self) -> [Vec2; 3] {
        let (left, right) =
            if self.from.x < self.to.x { (self.from, self.to) } else { (self.to, self.from) };
        [
            right,
            left,
            Vec2::new(if left.y < right.y { right.x } else { left.x }, left.y.min(right.y)),
        ]
    }
}

/// A place to play in. The default is an endless plain, seen from above.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Level {
    #[serde(default = "first_version")]
    pub version: u32,
    /// How it is seen.
    pub view: View,
    /// Meters a second squared, downward, in a platformer.
    pub gravity: f32,
    /// Solid rectangles.
    pub walls: Vec<Wall>,
    /// Solid triangles.
    pub slopes: Vec<Slope>,
    /// Solids of other shapes.
    pub polygons: Vec<Polygon>,
    /// What costs more to cross.
    pub areas: Vec<Area>,
    /// One-way platforms.
    pub platforms: Vec<Platform>,
    /// What can be climbed.
    pub ladders: Vec<Ladder>,
    /// What kills.
    pub hazards: Vec<Hazard>,
    /// One-way doors.
    pub portals: Vec<Portal>,
    /// The places that the designer cares about.
    pub nodes: Vec<Node>,
    /// Links that the designer adds or forbids.
    pub links: Vec<HandLink>,
    /// Where bodies enter.
    pub spawns: Vec<Spawn>,
    /// From above, where the level ends. With none it goes on for ever.
    pub bounds: Vec<Bounds>,
    /// Present until the file that it names has been read.
    pub source: Option<LevelSource>,
    /// How many at the start of each list came from that file.
    #[serde(skip)]
    pub imported: BTreeMap<&'static str, usize>,
    /// What [`Level::read`] found to tell about that file. A runtime passes them on as it takes the level.
    #[serde(skip)]
    pub(crate) notes: Vec<Diagnostic>,
}

/// The version of a file that states none.
fn first_version() -> u32 {
    1
}

impl Default for Level {
    fn default() -> Self {
        Self::new(View::TopDown)
    }
}

impl Level {
    /// In version 2, `source` states the scale and every role.
    pub const VERSION: u32 = 2;

    /// An empty level. Push its parts onto its lists.
    pub fn new(view: View) -> Self {
        Self {
            version: Self::VERSION,
            view,
            gravity: 30.0,
            walls: Vec::new(),
            slopes: Vec::new(),
            platforms: Vec::new(),
            ladders: Vec::new(),
            hazards: Vec::new(),
            portals: Vec::new(),
            nodes: Vec::new(),
            links: Vec::new(),
            spawns: Vec::new(),
            polygons: Vec::new(),
            areas: Vec::new(),
            bounds: Vec::new(),
            source: None,
            imported: BTreeMap::new(),
            notes: Vec::new(),
        }
    }

    pub(crate) fn is_within_bounds(&self, point: Vec2) -> bool {
        let holds = |bounds: &Bounds| (point.cmpge(bounds.min) & point.cmple(bounds.max)).all();
        self.bounds.is_empty() || self.bounds.iter().any(holds)
    }

    /// What makes it unusable.
    pub(crate) fn validate(&self) -> ValidationErrors {
        let mut errors = ValidationErrors::default();
        errors.version(self.version, Self::VERSION);
        errors.at_least("", "gravity", self.gravity, 0.1);
        self.check_shapes(&mut errors);
        self.check_nodes(&mut errors);
        if self.source.is_some() {
            errors.add("source", "this level links to another file, which only `Level::read` with the feature `import` reads", None);
        }
        let side_only = [
            ("platforms", self.platforms.len()),
            ("ladders", self.ladders.len()),
            ("links", self.links.len()),
        ];
        for (list, _) in
            side_only.iter().filter(|(_, count)| *count > 0 && self.view == View::TopDown)
        {
            let help = "add `view: Platformer`".to_owned();
            errors.add(list, format!("a top-down level has no `{list}`"), Some(help));
        }
        if self.view == View::Platformer && !self.bounds.is_empty() {
            errors.add("bounds", "a platformer has no `bounds`", Some("use walls".to_owned()));
        } else if self.bounds.len() > MAX_BOUNDS {
            errors.add("bounds", "a level has at most 1,024 `bounds`", None);
        }
        errors
    }

    fn check_shapes(&self, errors: &mut ValidationErrors) {
        let mut pair = |path: String, fields: [(&str, Vec2); 2], wrong: Option<&str>| {
            fields.iter().for_each(|(field, point)| errors.point(&path, field, *point));
            wrong.inspect(|message| errors.add(&path, *message, None));
        };
        let walls =
            self.walls.iter().enumerate().map(|(at, wall)| ("walls", at, wall.min, wall.max));
        let hazards =
            self.hazards.iter().enumerate().map(|(at, one)| ("hazards", at, one.min, one.max));
        let areas = self.areas.iter().enumerate().map(|(at, one)| ("areas", at, one.min, one.max));
        let bounds =
            self.bounds.iter().enumerate().map(|(at, one)| ("bounds", at, one.min, one.max));
        for (list, index, min, max) in walls.chain(hazards).chain(areas).chain(bounds) {
            let wrong = min.cmpge(max).any().then_some("`min` must be left of and below `max`");
            pair(format!("{list}/{index}"), [("min", min), ("max", max)], wrong);
        }
        for (index, &Slope { from, to }) in self.slopes.iter().enumerate() {
            let wrong =
                from.cmpeq(to).any().then_some("a slope's ends must differ in both x and y");
            pair(format!("slopes/{index}"), [("from", from), ("to", to)], wrong);
        }
        for (index, &Portal { from, to }) in self.portals.iter().enumerate() {
            pair(format!("portals/{index}"), [("from", from), ("to", to)], None);
        }
        for (index, Polygon { points }) in self.polygons.iter().enumerate() {
            points
                .iter()
                .for_each(|point| errors.point(format_args!("polygons/{index}"), "points", *point));
            if !(2..=MAX_POINTS).contains(&points.len()) {
                errors.add(
                    format_args!("polygons/{index}"),
                    format!("a polygon has from 2 to {MAX_POINTS} points"),
                    None,
                );
            }
        }
        for (index, Hazard { min, max, points }) in self.hazards.iter().enumerate() {
            let path = format!("hazards/{index}/points");
            if points.len() == 1 || points.len() > MAX_POINTS {
                errors.add(
                    path,
                    format!("a hazard's shape has from 2 to {MAX_POINTS} points"),
                    None,
                );
            } else if !points.iter().all(|point| (point.cmpge(*min) & point.cmple(*max)).all()) {
                errors.add(path, "a hazard's `points` must lie within its `min` and `max`", None);
            }
        }
        for (index, _) in
            self.areas.iter().enumerate().filter(|(_, area)| !(1.0..=100.0).contains(&area.cost))
        {
            errors.add(
                format_args!("areas/{index}/cost"),
                "`cost` must be a number from 1 to 100",
                None,
            );
        }
        let mut ids = BTreeSet::new();
        for (index, _) in self
            .walls
            .iter()
            .enumerate()
            .filter(|(_, wall)| wall.id.is_some_and(|id| !ids.insert(id)))
        {
            errors.add(format_args!("walls/{index}/id"), "another wall has this `id`", None);
        }
        for (index, platform) in self.platforms.iter().enumerate() {
            errors.point(format_args!("platforms/{index}"), "at", platform.at);
            errors.at_least(format_args!("platforms/{index}"), "width", platform.width, 0.01);
            let is_walkable = platform.rise.abs() <= platform.width.abs() * Platform::MAX_GRADE;
            if !is_walkable {
                let message =
                    "a ramp is at most 50 degrees steep: `rise` is up to 1.2 times `width`";
                errors.add(format_args!("platforms/{index}/rise"), message, None);
            }
        }
        for (index, ladder) in self.ladders.iter().enumerate() {
            errors.point(format_args!("ladders/{index}"), "at", ladder.at);
            errors.at_least(format_args!("ladders/{index}"), "height", ladder.height, 0.1);
        }
        for (index, spawn) in self.spawns.iter().enumerate() {
            errors.point(format_args!("spawns/{index}"), "at", spawn.at);
        }
    }

    fn check_nodes(&self, errors: &mut ValidationErrors) {
        let mut names = BTreeSet::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let path = format!("nodes/{index}");
            node.check(&path, errors);
            if !names.insert(&*node.name) {
                errors.duplicate(&path, "nodes", &node.name);
            }
        }
        for (index, link) in self.links.iter().enumerate() {
            let path = format!("links/{index}");
            link.check(&path, errors);
            for (field, name) in [("from", &*link.from), ("to", &*link.to)] {
                if !names.contains(name) {
                    let message = format!("there is no node `{name}`");
                    errors.add(format_args!("{path}/{field}"), message, did_you_mean(name, &names));
                }
            }
        }
    }
}
