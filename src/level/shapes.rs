//! The shapes that a level is made of.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The most points in one polygon.
pub(crate) const MAX_POLYGON_POINTS: usize = 512;
/// The most rectangles in a level's `bounds`.
pub(crate) const MAX_BOUNDS: usize = 1024;

/// Declares the struct for one kind of shape, and its `new`. The fields after `..` are optional: a
/// file may leave them out, and `new` gives them their defaults.
macro_rules! shape {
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
            /// Makes the shape from the given fields. Any other field has its default.
            pub fn new($($field: impl Into<$type>),*) -> Self {
                Self { $($field: $field.into(),)* $($extra: Default::default(),)* }
            }
        }
    };
}

shape! {
    /// A solid rectangle.
    Wall {
        /// The corner with the lesser x and y. With y up, that is the lower left one.
        min: Vec2,
        /// The opposite corner.
        max: Vec2,
        ..
        /// The id by which a game [replaces or removes](crate::Runtime::set_wall) the wall, if it
        /// has one.
        id: Option<WallId>,
    }
}

/// Identifies a wall that can come and go, such as a door. The game chooses the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WallId(pub u64);

impl From<u64> for WallId {
    fn from(id: u64) -> Self {
        Self(id)
    }
}

shape! {
    /// A solid with any outline. With only two points it is a line, which stops bodies but does not
    /// block sight.
    Polygon {
        /// The corners, in order around the outline. There must be from 2 to 512.
        points: Vec<Vec2>,
    }
}

shape! {
    /// A rectangle that top-down and flying routes prefer to go around. It does not slow the bodies
    /// that cross it.
    Area {
        /// The corner with the lesser x and y. With y up, that is the lower left one.
        min: Vec2,
        /// The opposite corner.
        max: Vec2,
        /// How many meters of ordinary route one meter in the area counts as, from 1 to 100.
        cost: f32,
    }
}

shape! {
    /// A one-way platform. A body can jump up through it, stand on it, and drop through it.
    Platform {
        /// The left end.
        at: Vec2,
        /// The horizontal distance to the right end, in meters.
        width: f32,
        ..
        /// How much higher the right end is than the left, in meters. Anything but 0 makes a ramp,
        /// which may be up to 50 degrees steep.
        rise: f32,
    }
}

shape! {
    /// The solid triangle under a line. Bodies walk on slopes of up to 50 degrees.
    Slope {
        /// One end of the line.
        from: Vec2,
        /// The other end.
        to: Vec2,
    }
}

shape! {
    /// A ladder, one meter wide. Its top can be stood on.
    Ladder {
        /// The middle of the ladder's foot.
        at: Vec2,
        /// The distance from the foot to the top, in meters.
        height: f32,
    }
}

shape! {
    /// A rectangle, or a shape within a rectangle, that kills whatever touches it.
    Hazard {
        /// The corner with the lesser x and y. With y up, that is the lower left one.
        min: Vec2,
        /// The opposite corner.
        max: Vec2,
        ..
        /// The corners of the hazard's shape, in order. With none, the hazard fills the rectangle.
        points: Vec<Vec2>,
    }
}

shape! {
    /// A rectangle of the playable part of a top-down level. If a level has any bounds, everything
    /// outside all of them is solid.
    Bounds {
        /// The corner with the lesser x and y. With y up, that is the lower left one.
        min: Vec2,
        /// The opposite corner.
        max: Vec2,
    }
}

shape! {
    /// A one-way door. A body that enters it comes out with the same velocity.
    Portal {
        /// Where the door stands.
        from: Vec2,
        /// Where a body's feet come out.
        to: Vec2,
    }
}

shape! {
    /// A place where bodies enter. Spawns are numbered from 1, in the level's order.
    Spawn {
        /// Where a body starts.
        at: Vec2,
        ..
        /// What belongs at this spawn, such as `player`.
        tags: Vec<String>,
        ..
        /// The direction that a body faces as it enters here.
        facing: Option<Vec2>,
    }
}

impl Portal {
    /// The width and height of the door in a platformer, in meters. In a top-down level, the door
    /// is a square of this width, centered on `from`.
    pub(crate) const SIZE: Vec2 = Vec2::new(0.6, 1.4);
}

impl Platform {
    /// How many meters the steepest ramp rises for each meter of its width.
    pub(crate) const MAX_GRADE: f32 = 1.2;

    /// Returns the left end and the right end.
    pub fn ends(&self) -> [Vec2; 2] {
        [self.at, self.at + Vec2::new(self.width, self.rise)]
    }
}

impl Slope {
    /// Returns the triangle's three corners, counterclockwise.
    pub fn corners(&self) -> [Vec2; 3] {
        let (left, right) =
            if self.from.x < self.to.x { (self.from, self.to) } else { (self.to, self.from) };
        let foot_x = if left.y < right.y { right.x } else { left.x };
        [right, left, Vec2::new(foot_x, left.y.min(right.y))]
    }
}
