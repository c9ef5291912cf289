//! What one tick gives back to the game.

use std::ptr;

use lurcher::{Action, BodyId, Intent, LinkKind, Runtime, Shot, SpawnRequest};

use crate::{
    body::LurcherField,
    fights::LurcherAttack,
    frame::LurcherActionId,
    names::{LurcherName, intern, intern_optional, read_name, read_optional_name},
    pointers::{Arena, LurcherBool, read_list},
    status::Result,
    telegraph::LurcherTelegraph,
    value::{LurcherNamedValue, LurcherValue, LurcherVec2},
};

/// How a walker is crossing a gap: one of the `LURCHER_LINK_` constants.
pub type LurcherLinkKind = u32;

/// The enemy is on no link.
pub const LURCHER_LINK_NONE: LurcherLinkKind = 0;
/// It walks along the ground.
pub const LURCHER_LINK_WALK: LurcherLinkKind = 1;
/// It falls off an edge, or through a one-way platform.
pub const LURCHER_LINK_DROP: LurcherLinkKind = 2;
/// It jumps.
pub const LURCHER_LINK_JUMP: LurcherLinkKind = 3;
/// It climbs.
pub const LURCHER_LINK_LADDER: LurcherLinkKind = 4;
/// It enters a portal.
pub const LURCHER_LINK_PORTAL: LurcherLinkKind = 5;
/// It jumps again in the air.
pub const LURCHER_LINK_AIR_JUMP: LurcherLinkKind = 6;
/// It dashes through the air.
pub const LURCHER_LINK_DASH: LurcherLinkKind = 7;
/// It jumps off a wall.
pub const LURCHER_LINK_WALL_JUMP: LurcherLinkKind = 8;
/// It rides a moving platform.
pub const LURCHER_LINK_RIDE: LurcherLinkKind = 9;
/// The game moves it, by the action of a hand-made link.
pub const LURCHER_LINK_ACTION: LurcherLinkKind = 10;

/// How one enemy wants to move in this tick. Apply the parts that your game has a use for. A part whose `has_` flag is false
/// was not asked for, and is zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherIntent {
    pub(crate) id: u64,
    /// Apply it for the length of the physics step.
    force: LurcherVec2,
    /// Apply it once.
    impulse: LurcherVec2,
    /// The velocity to move at, for a body that is moved and not pushed.
    velocity: LurcherVec2,
    /// The direction to look in.
    facing: LurcherVec2,
    /// The last point that the script pushed toward or followed. It is only for display.
    aim: LurcherVec2,
    /// The position to put the enemy at.
    teleport: LurcherVec2,
    /// The horizontal speed to hold. Positive is to the right.
    run: f32,
    /// The height to jump, in the tick in which the button is pressed.
    jump: f32,
    /// The speed to climb a ladder at. Positive is up, and a negative speed also drops through a one-way platform.
    climb: f32,
    /// The upward speed to have in this tick, whatever gravity does.
    rise: f32,
    has_velocity: LurcherBool,
    has_facing: LurcherBool,
    has_aim: LurcherBool,
    has_teleport: LurcherBool,
    has_run: LurcherBool,
    has_jump: LurcherBool,
    has_climb: LurcherBool,
    has_rise: LurcherBool,
    /// Whether the jump button is down.
    hold_jump: LurcherBool,
    /// Whether to start a dash, in the direction of `run`.
    dash: LurcherBool,
    /// Whether to remove the enemy, with no death, and detach its mind.
    despawns: LurcherBool,
    /// The link that a walker is taking, from which a game can choose an animation.
    link: LurcherLinkKind,
    /// Where its feet should land on that link.
    landing: LurcherVec2,
    /// What the enemy shows to the player, or NULL.
    telegraph: *const LurcherTelegraph,
}

/// Something that a script asks the game to start, such as an attack. It runs until a frame reports its end.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherAction {
    id: LurcherActionId,
    /// The action's name in the vocabulary.
    name: LurcherName,
    arguments: *const LurcherValue,
    argument_count: usize,
    /// The attack that it starts, with any numbers that the script has changed, or NULL if it is no attack.
    attack: *const LurcherAttack,
}

/// A script's request for one projectile.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherShot {
    /// The enemy that fires.
    by: u64,
    /// The name of the kind of projectile.
    kind: LurcherName,
    from: LurcherVec2,
    velocity: LurcherVec2,
}

/// A script's request for a new enemy. Ignore it, or grant it with `lurcher_spawn`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherSpawnRequest {
    /// The enemy that asks.
    by: u64,
    behavior: LurcherName,
    /// The preset to start with, or 0.
    preset: LurcherName,
    at: LurcherVec2,
    velocity: LurcherVec2,
    params: *const LurcherNamedValue,
    param_count: usize,
}

/// What the enemies decided in one tick. Each list is in order of the enemies' ids.
#[repr(C)]
pub struct LurcherDecisions {
    /// One for each enemy that ran without a fault.
    pub(crate) intents: *const LurcherIntent,
    pub(crate) intent_count: usize,
    /// The actions to stop. Stop these before you start the new `actions`.
    canceled: *const LurcherActionId,
    canceled_count: usize,
    actions: *const LurcherAction,
    action_count: usize,
    shots: *const LurcherShot,
    shot_count: usize,
    /// The fields that scripts ask the game to set. Nil asks for the value that the body started with.
    field_changes: *const LurcherField,
    field_change_count: usize,
    spawn_requests: *const LurcherSpawnRequest,
    spawn_request_count: usize,
}

fn link_constant(kind: LinkKind) -> LurcherLinkKind {
    match kind {
        LinkKind::Walk => LURCHER_LINK_WALK,
        LinkKind::Drop => LURCHER_LINK_DROP,
        LinkKind::Jump => LURCHER_LINK_JUMP,
        LinkKind::Ladder => LURCHER_LINK_LADDER,
        LinkKind::Portal => LURCHER_LINK_PORTAL,
        LinkKind::AirJump => LURCHER_LINK_AIR_JUMP,
        LinkKind::Dash => LURCHER_LINK_DASH,
        LinkKind::WallJump => LURCHER_LINK_WALL_JUMP,
        LinkKind::Ride => LURCHER_LINK_RIDE,
        LinkKind::Action => LURCHER_LINK_ACTION,
        _ => LURCHER_LINK_NONE,
    }
}

impl LurcherIntent {
    #[inline]
    fn new(id: BodyId, intent: &Intent, arena: &Arena) -> Self {
        let telegraph =
            intent.telegraph.as_ref().map(|telegraph| LurcherTelegraph::new(telegraph, arena));
        Self {
            id: id.0,
            force: intent.force.into(),
            impulse: intent.impulse.into(),
            velocity: intent.velocity.unwrap_or_default().into(),
            facing: intent.facing.unwrap_or_default().into(),
            aim: intent.aim.unwrap_or_default().into(),
            teleport: intent.teleport().unwrap_or_default().into(),
            run: intent.run.unwrap_or_default(),
            jump: intent.jump.unwrap_or_default(),
            climb: intent.climb.unwrap_or_default(),
            rise: intent.rise.unwrap_or_default(),
            has_velocity: intent.velocity.is_some().into(),
            has_facing: intent.facing.is_some().into(),
            has_aim: intent.aim.is_some().into(),
            has_teleport: intent.teleport().is_some().into(),
            has_run: intent.run.is_some().into(),
            has_jump: intent.jump.is_some().into(),
            has_climb: intent.climb.is_some().into(),
            has_rise: intent.rise.is_some().into(),
            hold_jump: intent.hold_jump.into(),
            dash: intent.dash.into(),
            despawns: intent.despawns().into(),
            link: intent.link.map_or(LURCHER_LINK_NONE, |link| link_constant(link.kind)),
            landing: intent.link.map(|link| link.landing.into()).unwrap_or_default(),
            telegraph: telegraph.map_or(ptr::null(), |telegraph| arena.one(telegraph)),
        }
    }
}

impl LurcherAction {
    fn new(action: &Action, runtime: &Runtime, arena: &Arena) -> Self {
        let attack = runtime.attack_for(action);
        Self {
            id: action.id.into(),
            name: intern(&action.name),
            arguments: arena
                .list(action.arguments.iter().map(|value| LurcherValue::new(value, arena))),
            argument_count: action.arguments.len(),
            attack: attack.map_or(ptr::null(), |attack| arena.one(LurcherAttack::new(&attack))),
        }
    }
}

impl LurcherShot {
    fn new(by: BodyId, shot: &Shot) -> Self {
        Self {
            by: by.0,
            kind: intern(&shot.kind),
            from: shot.from.into(),
            velocity: shot.velocity.into(),
        }
    }
}

impl LurcherSpawnRequest {
    fn new(request: &SpawnRequest, arena: &Arena) -> Self {
        let params = request
            .params
            .iter()
            .map(|(name, value)| LurcherNamedValue::of_param(name, value, arena));
        Self {
            by: request.by.0,
            behavior: intern(&request.behavior),
            preset: intern_optional(request.preset.as_deref()),
            at: request.at.into(),
            velocity: request.velocity.into(),
            param_count: params.len(),
            params: arena.list(params),
        }
    }

    pub(crate) fn read(&self) -> Result<SpawnRequest> {
        let mut request =
            SpawnRequest::new(self.by, read_name(self.behavior, "behavior")?, self.at);
        request.preset = read_optional_name(self.preset, "preset")?;
        request.velocity = self.velocity.into();
        // SAFETY: the game says that the count is that of the list.
        request.params = unsafe {
            read_list(self.params, self.param_count, "params", LurcherNamedValue::read_param)
        }?;
        Ok(request)
    }
}

impl LurcherDecisions {
    pub(crate) const NONE: Self = Self {
        intents: ptr::null(),
        intent_count: 0,
        canceled: ptr::null(),
        canceled_count: 0,
        actions: ptr::null(),
        action_count: 0,
        shots: ptr::null(),
        shot_count: 0,
        field_changes: ptr::null(),
        field_change_count: 0,
        spawn_requests: ptr::null(),
        spawn_request_count: 0,
    };

    /// Converts the decisions of the runtime's last tick.
    pub(crate) fn new(runtime: &Runtime, arena: &Arena) -> Self {
        let decisions = runtime.decisions();
        let (mut actions, mut shots, mut field_changes) = (Vec::new(), Vec::new(), Vec::new());
        let intents = arena.list(decisions.intents().map(|(id, intent)| {
            for action in intent.actions() {
                actions.push(LurcherAction::new(action, runtime, arena));
            }
            for shot in intent.shots() {
                shots.push(LurcherShot::new(id, shot));
            }
            for (name, value) in intent.field_changes() {
                field_changes.push(LurcherField::new(id, name, value, arena));
            }
            LurcherIntent::new(id, intent, arena)
        }));

        let spawn_requests = decisions.spawn_requests().iter();
        Self {
            intents,
            intent_count: decisions.intents().len(),
            canceled_count: decisions.canceled().len(),
            canceled: arena.list(decisions.canceled().iter().map(|id| (*id).into())),
            action_count: actions.len(),
            actions: arena.list(actions),
            shot_count: shots.len(),
            shots: arena.list(shots),
            field_change_count: field_changes.len(),
            field_changes: arena.list(field_changes),
            spawn_request_count: spawn_requests.len(),
            spawn_requests: arena
                .list(spawn_requests.map(|request| LurcherSpawnRequest::new(request, arena))),
        }
    }
}
