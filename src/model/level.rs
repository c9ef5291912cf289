//! The geometry that enemies move in.

use std::collections::BTreeSet;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Flaws, HandLink, Node, did_you_mean};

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

/// Declares a part of a level, and its `new`.
macro_rules! part {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$about])* pub $field: $type,)*
        }

        impl $name {
            /// Makes one from its fields.
            pub fn new($($field: impl Into<$type>),*) -> Self {
                Self { $($field: $field.into()),* }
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
    }
}

part! {
    /// A one-way platform. A body jumps up through it, stands on it, and can drop through it.
    Platform {
        /// The left end.
        at: Vec2,
        /// Meters to the right end.
        width: f32,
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
    /// A rectangle that kills what touches it.
    Hazard {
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
    }
}

impl Portal {
    /// The width and height of its door.
    pub const SIZE: Vec2 = Vec2::new(0.6, 1.4);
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
    version: u32,
    /// How it is seen.
    pub view: View,
    /// Meters a second squared, downward, in a platformer.
    pub gravity: f32,
    /// Solid rectangles.
    pub walls: Vec<Wall>,
    /// Solid triangles.
    pub slopes: Vec<Slope>,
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
}

impl Default for Level {
    fn default() -> Self {
        Self::new(View::TopDown)
    }
}

impl Level {
    pub(crate) const VERSION: u32 = 1;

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
        }
    }

    /// What makes it unusable.
    pub(crate) fn flaws(&self) -> Flaws {
        let mut flaws = Flaws::default();
        flaws.version(self.version, Self::VERSION);
        flaws.at_least("", "gravity", self.gravity, 0.1);
        self.check_shapes(&mut flaws);
        self.check_nodes(&mut flaws);
        let side_only = [
            ("slopes", self.slopes.len()),
            ("platforms", self.platforms.len()),
            ("ladders", self.ladders.len()),
            ("hazards", self.hazards.len()),
            ("portals", self.portals.len()),
            ("links", self.links.len()),
        ];
        for (list, _) in
            side_only.iter().filter(|(_, count)| *count > 0 && self.view == View::TopDown)
        {
            let help = "add `view: Platformer`".to_owned();
            flaws.add(list, format!("a top-down level has no `{list}`"), Some(help));
        }
        flaws
    }

    fn check_shapes(&self, flaws: &mut Flaws) {
        let mut pair = |path: String, fields: [(&str, Vec2); 2], wrong: Option<&str>| {
            fields.iter().for_each(|(field, point)| flaws.point(&path, field, *point));
            wrong.inspect(|message| flaws.add(&path, *message, None));
        };
        let walls =
            self.walls.iter().enumerate().map(|(at, wall)| ("walls", at, wall.min, wall.max));
        let hazards =
            self.hazards.iter().enumerate().map(|(at, one)| ("hazards", at, one.min, one.max));
        for (list, index, min, max) in walls.chain(hazards) {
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
        for (index, platform) in self.platforms.iter().enumerate() {
            flaws.point(format_args!("platforms/{index}"), "at", platform.at);
            flaws.at_least(format_args!("platforms/{index}"), "width", platform.width, 0.01);
        }
        for (index, ladder) in self.ladders.iter().enumerate() {
            flaws.point(format_args!("ladders/{index}"), "at", ladder.at);
            flaws.at_least(format_args!("ladders/{index}"), "height", ladder.height, 0.1);
        }
        for (index, spawn) in self.spawns.iter().enumerate() {
            flaws.point(format_args!("spawns/{index}"), "at", spawn.at);
        }
    }

    fn check_nodes(&self, flaws: &mut Flaws) {
        let mut names = BTreeSet::new();
        for (index, node) in self.nodes.iter().enumerate() {
            let path = format!("nodes/{index}");
            node.check(&path, flaws);
            if !names.insert(&*node.name) {
                flaws.duplicate(&path, "nodes", &node.name);
            }
        }
        for (index, link) in self.links.iter().enumerate() {
            let path = format!("links/{index}");
            link.check(&path, flaws);
            for (field, name) in [("from", &*link.from), ("to", &*link.to)] {
                if !names.contains(name) {
                    let message = format!("there is no node `{name}`");
                    flaws.add(format_args!("{path}/{field}"), message, did_you_mean(name, &names));
                }
            }
        }
    }
}
