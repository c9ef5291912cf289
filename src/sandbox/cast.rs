//! Turns a scenario's entries into bodies.

use std::sync::Arc;

use glam::Vec2;

use crate::{
    Body, BodyId,
    model::scenario::{Actor, Scenario, Side},
};

const RADIUS: f32 = 0.5;
const MASS: f32 = 1.0;
/// The members of a group start this many widths apart.
const SPACING: f32 = 1.25;

/// What the members of one entry share.
#[derive(Debug, PartialEq)]
pub(crate) struct Role {
    /// The entry's name.
    pub name: String,
    pub side: Side,
    /// Its position among those of its side.
    pub number: usize,
    pub actor: Actor,
}

/// One body in play.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub body: Body,
    pub role: Arc<Role>,
    /// Where it was when it last decided.
    pub previous: Vec2,
    /// The names of settings that its script did not take, to offer again after a reload.
    pub(super) refused: Vec<String>,
}

impl Member {
    pub fn name(&self) -> &str {
        self.body.name().unwrap_or_default()
    }

    pub fn is_player(&self) -> bool {
        self.role.side == Side::Player
    }

    pub fn radius(&self) -> f32 {
        self.body.size.x / 2.0
    }
}

/// Every body of a scenario, as it starts.
pub(super) fn members(scenario: &Scenario) -> Vec<Member> {
    let mut members = Vec::new();
    let players = scenario.player.iter().count() + scenario.players.len();
    for (index, entry) in scenario.entries().into_iter().enumerate() {
        let number = if index < players { index } else { index - players };
        let role = Role { name: entry.name, side: entry.side, number, actor: entry.actor.clone() };
        let role = Arc::new(role);
        let model = body(&role);
        for index in 0..role.actor.count.unwrap_or(1) {
            let name = match role.actor.count {
                Some(_) => format!("{}.{}", role.name, index + 1),
                None => role.name.clone(),
            };
            let mut body = model.clone();
            body.id = BodyId::from_name(&name);
            body.position += grid_cell(index, role.actor.count.unwrap_or(1)) * body.size * SPACING;
            members.push(Member {
                previous: body.position,
                body: body.with_name(name),
                role: role.clone(),
                refused: Vec::new(),
            });
        }
    }
    members
}

fn body(Role { actor, side, .. }: &Role) -> Body {
    let body = Body::new(0, actor.at)
        .with_velocity(actor.velocity)
        .with_size(Vec2::splat(2.0 * actor.radius.unwrap_or(RADIUS)))
        .with_mass(actor.mass.unwrap_or(MASS))
        .with_tag(if *side == Side::Player { "player" } else { "enemy" });
    actor.tags.iter().fold(body, |body, tag| body.with_tag(tag.as_str()))
}

/// A place in a square of `count` cells around zero.
fn grid_cell(index: u64, count: u64) -> Vec2 {
    let columns = (count as f64).sqrt().ceil() as u64;
    let last = Vec2::new((columns - 1) as f32, (count.div_ceil(columns) - 1) as f32);
    Vec2::new((index % columns) as f32, (index / columns) as f32) - last / 2.0
}
