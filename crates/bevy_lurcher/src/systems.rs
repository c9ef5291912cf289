//! The systems that make up one fixed step: attach minds, run the scripts, move the bodies, and despawn.

use bevy_ecs::{entity::EntityHashMap, entity_disabling::Disabled, prelude::*, query::Allow};
use bevy_time::Time;
use bevy_transform::components::Transform;
use lurcher::{BodyId, Diagnostic, Error, Runtime, Severity, Vec2};

use crate::{Behavior, Body, Intent, Lurcher, Mover, Projectile, Said};

/// Logs a diagnostic, and wraps it in a message.
pub(crate) fn log_diagnostic(diagnostic: Diagnostic) -> Said {
    let level = match diagnostic.severity {
        Severity::Error => log::Level::Error,
        _ => log::Level::Info,
    };
    log::log!(level, "{diagnostic}");
    Said(diagnostic)
}

/// What was last given to the runtime for one entity.
#[derive(Default)]
pub(crate) struct AppliedBehavior {
    id: Option<BodyId>,
    param_names: Vec<String>,
    /// The errors from the last attempt. While there are any, the attempt is repeated in each step,
    /// since a reload may fix them.
    errors: Vec<Error>,
}

impl AppliedBehavior {
    /// Attaches the entity's behavior if it has no mind, and sets its params. Returns only the
    /// errors that the last attempt did not also have.
    fn update(
        &mut self,
        runtime: &mut Runtime,
        id: BodyId,
        behavior: &Behavior,
        has_mind: bool,
    ) -> Vec<Error> {
        let param_names: Vec<_> = behavior.params.iter().map(|(name, _)| name.clone()).collect();
        let mut errors = Vec::new();

        if !has_mind && let Err(error) = runtime.attach(id, &behavior.name) {
            // The entity must not go on running its previous behavior.
            runtime.detach(id);
            errors.push(error);
        } else {
            if behavior.owner.is_some() {
                errors.extend(runtime.set_owner(id, behavior.owner).err());
            }
            for name in &self.param_names {
                if !param_names.contains(name) {
                    // This fails only for a param that the behavior lacks, which needs no reset.
                    _ = runtime.reset_param(id, name);
                }
            }
            for (name, value) in &behavior.params {
                if let Err(error) = runtime.set_param(id, name, value.clone()) {
                    errors.push(error);
                }
            }
        }

        let new_errors =
            errors.iter().filter(|error| !self.errors.contains(error)).cloned().collect();
        *self = Self { id: Some(id), param_names, errors };
        new_errors
    }
}

/// The query for an entity that runs a behavior. A director has no body.
type Scripted = (Entity, Ref<'static, Behavior>, Option<&'static Body>);

/// Gives each entity with a [`Behavior`] a mind, and drops every other mind.
///
/// An id that passes to a new entity keeps its mind, as happens after loading a saved game. A
/// disabled entity also keeps its mind, which does not run until the entity is enabled.
pub(crate) fn attach(
    mut ai: ResMut<Lurcher>,
    behaviors: Query<Scripted, Allow<Disabled>>,
    mut applied_by_entity: Local<EntityHashMap<AppliedBehavior>>,
    mut messages: MessageWriter<Said>,
) {
    let runtime = &mut ai.runtime;
    applied_by_entity.retain(|entity, _| behaviors.contains(*entity));

    let mut ids_in_use = Vec::new();
    for (entity, behavior, body) in &behaviors {
        let id = Body::id_of(body, Some(&behavior), entity);
        let applied = applied_by_entity.entry(entity).or_default();
        let has_mind = runtime.inspect(id).is_some_and(|mind| mind.behavior() == behavior.name);
        let has_changed = behavior.is_changed() || applied.id != Some(id);
        if !has_mind || has_changed || !applied.errors.is_empty() {
            for error in applied.update(runtime, id, &behavior, has_mind) {
                messages.write(log_diagnostic(error.into()));
            }
        }
        ids_in_use.push(id);
    }

    ids_in_use.sort_unstable();
    let is_unused = |id: &BodyId| ids_in_use.binary_search(id).is_err();
    let unused_ids: Vec<BodyId> = runtime.minds().map(|(id, _)| id).filter(is_unused).collect();
    for id in unused_ids {
        runtime.detach(id);
    }
}

/// Builds the frame from every [`Body`] and [`Projectile`].
pub(crate) fn gather(
    mut ai: ResMut<Lurcher>,
    time: Res<Time>,
    mut bodies: Query<(Entity, &mut Body, &Transform)>,
    mut projectiles: Query<(&mut Projectile, &Transform)>,
) {
    let frame = &mut ai.news;
    frame.dt = time.delta_secs();
    frame.bodies.clear();
    for (entity, mut body, transform) in &mut bodies {
        let body = body.bypass_change_detection();
        body.id = Body::id_of(Some(body), None, entity);
        body.position = transform.translation.truncate();
        frame.bodies.push((**body).clone());
    }
    frame.projectiles.clear();
    for (mut projectile, transform) in &mut projectiles {
        projectile.bypass_change_detection().0.position = transform.translation.truncate();
        frame.projectiles.push(projectile.0.clone());
    }
}

/// Runs one tick. It takes the whole world, since the game's functions may read any of it.
pub(crate) fn think(world: &mut World) -> Result<(), Error> {
    world.resource_scope(|world, mut ai: Mut<Lurcher>| {
        let Lurcher { runtime, news: frame, answers } = &mut *ai;
        let outcome = runtime.tick_with(frame, &mut answers.reading(world)).map(drop);
        answers.apply_commands(world);
        outcome
    })
}

/// Writes each entity's [`Intent`] after a tick, and sets the fields that scripts have asked to set.
pub(crate) fn deliver(
    In(outcome): In<Result<(), Error>>,
    mut ai: ResMut<Lurcher>,
    mut intents: Query<(Entity, Option<&Behavior>, Option<&mut Body>, &mut Intent)>,
    mut messages: MessageWriter<Said>,
) {
    let Lurcher { runtime, news: frame, .. } = &mut *ai;
    for (entity, behavior, body, mut intent) in &mut intents {
        let id = Body::id_of(body.as_deref(), behavior, entity);
        let decided = runtime.decisions().intent(id).filter(|_| outcome.is_ok());
        intent.0 = decided.cloned().unwrap_or_default();
        if let Some(mut body) = body {
            for (name, value) in intent.0.field_changes() {
                body.change_field(name, value);
            }
        }
    }

    let frame_error = outcome.err().map(Diagnostic::from);
    if frame_error.is_some() {
        // The reports are kept for the next step, or their actions would never end. The events and
        // noises are dropped, because one of them may be why the frame was refused.
        frame.events.clear();
        frame.noises.clear();
    } else {
        frame.clear_news();
    }
    for diagnostic in runtime.take_diagnostics().into_iter().chain(frame_error) {
        messages.write(log_diagnostic(diagnostic));
    }
}

/// Moves and turns each entity that has a [`Mover`], according to its intent.
pub(crate) fn apply(
    time: Res<Time>,
    mut movers: Query<(&Mover, &Intent, &mut Body, &mut Transform)>,
) {
    for (mover, Intent(intent), mut body, mut transform) in &mut movers {
        let dt = time.delta_secs() * body.time_scale;
        let velocity_change = (intent.impulse + intent.force * dt) / body.mass;
        // Drag is implicit, so that it is stable at any mass.
        let pushed = (body.velocity + velocity_change) / (1.0 + dt * mover.drag / body.mass);
        body.velocity = intent.velocity.map_or(pushed, |velocity| velocity + velocity_change);
        let heading = intent.velocity.unwrap_or(intent.force).try_normalize();
        body.facing = intent.facing.or(heading).unwrap_or(body.facing);
        transform.translation += (body.velocity * dt).extend(0.0);
        if let Some(position) = intent.teleport() {
            transform.translation = position.extend(transform.translation.z);
            body.velocity = Vec2::ZERO;
        }
    }
}

/// Despawns each entity whose script has asked for that.
pub(crate) fn despawn(mut commands: Commands, intents: Query<(Entity, &Intent)>) {
    for (entity, Intent(intent)) in &intents {
        if intent.despawns() {
            commands.entity(entity).try_despawn();
        }
    }
}
