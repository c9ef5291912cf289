//! The places that a designer marks in a level, each with its conversion in both directions.

use lurcher::{HandLink, Node, PatrolPath, Spawn, Vec2};

use super::part::{LevelPart, read_points, read_tags, write_points, write_tags};
use crate::{
    pointers::{Arena, LurcherBool, Text, read_optional, write_optional},
    status::Result,
    value::LurcherVec2,
};

/// A named place that scripts can score and travel to.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherNode {
    name: Text,
    at: LurcherVec2,
    /// In a level file, the default is 3 meters.
    radius: f32,
    /// In a level file, the default is 100.
    desirability: f32,
    /// The speed for an enemy that touches it while going left, or `LURCHER_UNSET`.
    left_speed: f32,
    /// The same for going right.
    right_speed: f32,
    /// The height for an enemy to jump from it, or 0.
    jump: f32,
    tags: *const Text,
    tag_count: usize,
}

impl LevelPart for LurcherNode {
    type Native = Node;

    fn new(node: &Node, arena: &Arena) -> Self {
        Self {
            name: arena.text(&node.name),
            at: node.at.into(),
            radius: node.radius,
            desirability: node.desirability,
            left_speed: write_optional(node.left_speed),
            right_speed: write_optional(node.right_speed),
            jump: node.jump,
            tags: write_tags(&node.tags, arena),
            tag_count: node.tags.len(),
        }
    }

    fn read(&self) -> Result<Node> {
        let mut node = Node::new(self.name.read("name")?, self.at);
        node.radius = self.radius;
        node.desirability = self.desirability;
        node.left_speed = read_optional(self.left_speed);
        node.right_speed = read_optional(self.right_speed);
        node.jump = self.jump;
        // SAFETY: the game says that the count is that of the list.
        node.tags = unsafe { read_tags(self.tags, self.tag_count) }?;
        Ok(node)
    }
}

/// A link between two nodes of a platformer, which the designer adds or forbids.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherHandLink {
    /// The names of the two nodes.
    from: Text,
    to: Text,
    /// The height of its jump, or `LURCHER_UNSET`.
    jump: f32,
    /// The speed of its jump, or `LURCHER_UNSET`.
    speed: f32,
    /// The action by which the game moves the body, or NULL.
    action: Text,
    /// How long that action takes, or `LURCHER_UNSET`.
    seconds: f32,
    forbid: LurcherBool,
}

impl LevelPart for LurcherHandLink {
    type Native = HandLink;

    fn new(link: &HandLink, arena: &Arena) -> Self {
        Self {
            from: arena.text(&link.from),
            to: arena.text(&link.to),
            jump: write_optional(link.jump),
            speed: write_optional(link.speed),
            action: arena.optional_text(link.action.as_deref()),
            seconds: write_optional(link.seconds),
            forbid: link.forbid.into(),
        }
    }

    fn read(&self) -> Result<HandLink> {
        let mut link = HandLink::new(self.from.read("from")?, self.to.read("to")?);
        link.jump = read_optional(self.jump);
        link.speed = read_optional(self.speed);
        link.action = self.action.read_optional("action")?.map(Into::into);
        link.seconds = read_optional(self.seconds);
        link.forbid = self.forbid != 0;
        Ok(link)
    }
}

/// A place where bodies enter.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherSpawnPoint {
    at: LurcherVec2,
    /// The direction that a body faces as it enters, or zero for any.
    facing: LurcherVec2,
    /// What belongs here, such as "player".
    tags: *const Text,
    tag_count: usize,
}

impl LevelPart for LurcherSpawnPoint {
    type Native = Spawn;

    fn new(spawn: &Spawn, arena: &Arena) -> Self {
        Self {
            at: spawn.at.into(),
            facing: spawn.facing.unwrap_or_default().into(),
            tags: write_tags(&spawn.tags, arena),
            tag_count: spawn.tags.len(),
        }
    }

    fn read(&self) -> Result<Spawn> {
        let mut spawn = Spawn::new(self.at);
        spawn.facing = Some(self.facing.into()).filter(|facing| *facing != Vec2::ZERO);
        // SAFETY: the game says that the count is that of the list.
        spawn.tags = unsafe { read_tags(self.tags, self.tag_count) }?;
        Ok(spawn)
    }
}

/// A named line for enemies to patrol.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherPatrolPath {
    name: Text,
    points: *const LurcherVec2,
    point_count: usize,
    loops: LurcherBool,
}

impl LevelPart for LurcherPatrolPath {
    type Native = PatrolPath;

    fn new(path: &PatrolPath, arena: &Arena) -> Self {
        let (points, point_count) = (write_points(&path.points, arena), path.points.len());
        Self { name: arena.text(&path.name), points, point_count, loops: path.loops.into() }
    }

    fn read(&self) -> Result<PatrolPath> {
        // SAFETY: the game says that the count is that of the list.
        let points = unsafe { read_points(self.points, self.point_count) }?;
        let mut path = PatrolPath::new(self.name.read("name")?, points);
        path.loops = self.loops != 0;
        Ok(path)
    }
}
