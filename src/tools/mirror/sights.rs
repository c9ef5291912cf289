//! What there is to draw of a game: its bodies, and the attacks that its enemies have started.

use std::collections::BTreeSet;

use glam::Vec2;

use super::GameMirror;
use crate::tools::scenario::Side;
use lurcher::{ActionId, Attack, Body, BodyId, Frame, Runtime};

/// The order in which bodies are listed.
const SIDES: [Side; 4] = [Side::Player, Side::Enemy, Side::Projectile, Side::Pickup];

/// A body of the game's frame, or a stand-in for a mind that has none there.
pub(crate) struct MirroredBody {
    pub body: Body,
    /// A body that is no player and has no mind counts as a pickup.
    pub side: Side,
    /// What the workbench calls the body: its name, or else its behavior or side and its id.
    pub title: String,
    /// A number that is the same for all enemies with one behavior.
    pub color_index: usize,
    pub is_in_frame: bool,
}

/// An attack that a script has started. The game performs it in its own way, and this is what the files say of it.
#[derive(Clone)]
pub(crate) struct MirroredAttack {
    pub action: ActionId,
    pub attack: Attack,
    /// The attack's age in seconds, before and after the last tick.
    pub ages: [f32; 2],
}

#[derive(Clone, Default)]
pub(super) struct Sights {
    attacks: Vec<MirroredAttack>,
}

impl Sights {
    /// Takes in the tick that `runtime` has just run on `frame`.
    pub fn update(&mut self, runtime: &Runtime, frame: &Frame) {
        self.attacks.retain_mut(|MirroredAttack { action, attack, ages }| {
            *ages = [ages[1], ages[1] + frame.dt];
            let mind = runtime.inspect(action.body);
            ages[0] < attack.seconds()
                && mind.is_some_and(|mind| mind.actions().any(|running| running.id == *action))
        });
        for action in runtime.decisions().intents().flat_map(|(_, intent)| intent.actions()) {
            if let Some(attack) = runtime.attack_for(action) {
                self.attacks.push(MirroredAttack {
                    action: action.id,
                    attack,
                    ages: [0.0, frame.dt],
                });
            }
        }
    }
}

impl GameMirror {
    /// Returns the bodies of the last tick: the players, then the enemies, and then the rest.
    pub fn bodies(&self) -> &[MirroredBody] {
        self.bodies.get_or_init(|| {
            let mut absent: BTreeSet<BodyId> = self.runtime.minds().map(|(id, _)| id).collect();
            let mut bodies = Vec::new();
            for body in &self.state.frame.bodies {
                absent.remove(&body.id);
                bodies.push(self.describe(body.clone(), true));
            }
            bodies.extend(
                absent.into_iter().map(|id| self.describe(Body::new(id, Vec2::ZERO), false)),
            );
            bodies.sort_by_key(|listed| SIDES.iter().position(|side| *side == listed.side));
            bodies
        })
    }

    fn describe(&self, body: Body, is_in_frame: bool) -> MirroredBody {
        let behavior = self.runtime.inspect(body.id).map(|mind| mind.behavior());
        let side = match behavior {
            _ if body.has_tag("player") => Side::Player,
            Some(_) if body.has_tag("projectile") => Side::Projectile,
            Some(_) => Side::Enemy,
            None => Side::Pickup,
        };
        let color_index = behavior.map_or(0, |behavior| BodyId::from_name(behavior).0 as usize);
        let title = match (body.name(), behavior) {
            (Some(name), _) => name.to_owned(),
            (None, Some(behavior)) => format!("{behavior} {}", body.id),
            (None, None) if side == Side::Player => format!("player {}", body.id),
            (None, None) => body.label(),
        };
        MirroredBody { body, title, side, color_index, is_in_frame }
    }

    pub fn attacks(&self) -> &[MirroredAttack] {
        &self.state.sights.attacks
    }
}
