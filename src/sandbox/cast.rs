//! Turns a scenario's entries into bodies.

use std::sync::Arc;

use glam::Vec2;

use super::{Controls, life::Life};
use crate::{
    Body, BodyId, Footing, View,
    model::scenario::{Actor, Scenario, Side},
    nav::{Gait, Terrain},
};

const RADIUS: f32 = 0.5;
const PICKUP_WIDTH: f32 = 0.6;
const MASS: f32 = 1.0;
const ENEMY_HEALTH: f32 = 3.0;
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
    /// Where it was when it last decided, unless it has since been put somewhere else.
    pub previous: Vec2,
    pub life: Life,
    /// Its position in its group.
    pub(super) rank: u64,
    /// Where it enters, if it names no spawn.
    pub(super) home: Vec2,
    /// A player's, for this tick.
    pub(super) controls: Controls,
    /// Newton-seconds that it has been dealt since it last moved.
    pub(super) knock: Vec2,
    /// Whether its last step was at a set velocity, which leaves no momentum.
    pub(super) was_moved: bool,
    /// The platformer's [`Motion::drift`](crate::nav::Motion::drift).
    pub(super) drift: f32,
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

    pub fn is_enemy(&self) -> bool {
        self.role.side == Side::Enemy
    }

    pub fn is_pickup(&self) -> bool {
        self.role.side == Side::Pickup
    }

    pub fn radius(&self) -> f32 {
        self.body.size.x / 2.0
    }
}

impl Role {
    /// What its bodies start with, if they can be hurt.
    pub fn health(&self) -> Option<f32> {
        self.actor.health.or((self.side == Side::Enemy).then_some(ENEMY_HEALTH))
    }

    fn body(&self, view: View) -> Body {
        let Self { actor, side, .. } = self;
        let body =
            Body::new(0, actor.at).with_mass(actor.mass.unwrap_or(MASS)).with_tag(side.tag());
        let own = (*side == Side::Pickup).then_some(Vec2::splat(PICKUP_WIDTH));
        let across = actor.radius.map(|radius| Vec2::splat(2.0 * radius));
        let mut body = match view {
            View::TopDown => body.with_size(across.or(own).unwrap_or(Vec2::splat(2.0 * RADIUS))),
            View::Platformer => {
                body.standing(actor.size.or(own).unwrap_or(Gait::default().size), Footing::Air)
            }
        };
        (body.speed, body.jump) =
            (actor.speed.unwrap_or(body.speed), actor.jump.unwrap_or(body.jump));
        (body.flies, body.takes_boosts, body.health) =
            (actor.flies, *side != Side::Player, self.health());
        actor.tags.iter().fold(body, |body, tag| body.with_tag(tag.as_str()))
    }
}

/// Every body of a scenario, each waiting to enter.
pub(super) fn members(scenario: &Scenario, terrain: &Terrain) -> Vec<Member> {
    let mut members = Vec::new();
    let entries = scenario.entries();
    for (number, entry) in
        entries.chunk_by(|a, b| a.side == b.side).flat_map(|side| side.iter().enumerate())
    {
        let role = Arc::new(Role {
            name: entry.name.clone(),
            side: entry.side,
            number,
            actor: entry.actor.clone(),
        });
        let model = role.body(terrain.level().view);
        for (home, rank) in
            homes(&model, role.actor.count.unwrap_or(1), terrain).into_iter().zip(0..)
        {
            let name = match role.actor.count {
                Some(_) => format!("{}.{}", role.name, rank + 1),
                None => role.name.clone(),
            };
            let mut body = model.clone();
            (body.id, body.position) = (BodyId::from_name(&name), home);
            members.push(Member {
                body: body.with_name(name),
                role: role.clone(),
                previous: home,
                life: Life::default(),
                rank,
                home,
                controls: Controls::default(),
                knock: Vec2::ZERO,
                was_moved: false,
                drift: 0.0,
                refused: Vec::new(),
            });
        }
    }
    members
}

/// Places for `count` bodies around `model`: a square from above, or rows over its floor.
fn homes(model: &Body, count: u64, terrain: &Terrain) -> Vec<Vec2> {
    let (at, cell) = (model.position, model.size * SPACING);
    if terrain.level().view == View::TopDown || model.flies {
        let columns = ((count as f64).sqrt().ceil() as u64).max(1);
        let last = Vec2::new((columns - 1) as f32, count.div_ceil(columns) as f32 - 1.0);
        let place = |index| Vec2::new((index % columns) as f32, (index / columns) as f32);
        return (0..count).map(|index| at + (place(index) - last / 2.0) * cell).collect();
    }
    let is_free = |feet: &Vec2| terrain.place(model.size, *feet).position.distance(*feet) < 0.01;
    let floor = |feet: Vec2| {
        terrain.floor_below(model.size, feet, 1e3).map(|floor| (floor.y * 10.0).round())
    };
    let side = |sign: f32| {
        let places = (1..count).map(move |step| at + Vec2::X * sign * step as f32 * cell.x);
        places
            .take_while(|feet| is_free(feet) && floor(*feet).is_some() && floor(*feet) == floor(at))
    };
    let mut row: Vec<Vec2> = [at].into_iter().chain(side(1.0)).chain(side(-1.0)).collect();
    row.sort_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
    let above =
        (1..count).flat_map(|up| row.iter().map(move |feet| *feet + Vec2::Y * up as f32 * cell.y));
    // A group that its room cannot hold overlaps.
    let places = row.iter().copied().chain(above.take(4 * count as usize).filter(is_free));
    places.chain(row.iter().copied().cycle()).take(count as usize).collect()
}
