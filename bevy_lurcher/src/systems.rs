//! One fixed step.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::components::Transform;
use lurcher::{BodyId, Diagnostic, Severity};

use crate::{Behavior, Body, Intent, Lurcher, Mover, Said};

pub(crate) fn said(line: Diagnostic) -> Said {
    log::log!(
        if line.severity == Severity::Error { log::Level::Error } else { log::Level::Info },
        "{line}"
    );
    Said(line)
}

/// Keeps the minds in line with the behaviors. `known` has each entity's id, and whether it was refused.
pub(crate) fn attach(
    mut ai: ResMut<Lurcher>,
    behaviors: Query<(Entity, Ref<Behavior>, Option<&Body>)>,
    mut known: Local<BTreeMap<Entity, (BodyId, bool)>>,
    mut out: MessageWriter<Said>,
) {
    let runtime = &mut ai.runtime;
    let wanted = |entity| behaviors.get(entity).ok().map(|(_, _, body)| Body::id_of(body, entity));
    let gone: Vec<_> =
        known.extract_if(.., |entity, (id, _)| wanted(*entity) != Some(*id)).collect();
    // An id that has passed to a new entity keeps its mind, as after loading a saved game.
    let mut gone: std::collections::BTreeSet<_> = gone.into_iter().map(|(_, (id, _))| id).collect();
    for (entity, behavior, body) in &behaviors {
        let id = Body::id_of(body, entity);
        gone.remove(&id);
        let has_mind = runtime.inspect(id).is_some_and(|mind| mind.behavior() == behavior.name);
        let was_refused = known.get(&entity).map(|(_, was_refused)| *was_refused);
        if has_mind && was_refused.is_some() && !behavior.is_changed() {
            continue;
        }
        let attached = if has_mind {
            Ok(())
        } else {
            runtime.attach(id, &behavior.name).inspect_err(|_| _ = runtime.detach(id))
        };
        let set = |(name, value): &(String, lurcher::ParamValue)| {
            runtime.set_param(id, name, value.clone()).err()
        };
        let refusals: Vec<_> = attached.map_or_else(
            |refusal| vec![refusal],
            |()| behavior.params.iter().filter_map(set).collect(),
        );
        known.insert(entity, (id, !refusals.is_empty()));
        // It is tried again in each step, since its script may yet load, and reported once.
        if was_refused != Some(true) || behavior.is_changed() || runtime.inspect(id).is_some() {
            out.write_batch(refusals.into_iter().map(|refusal| said(refusal.into())));
        }
    }
    gone.into_iter().for_each(|id| _ = runtime.detach(id));
}

pub(crate) fn think(
    mut ai: ResMut<Lurcher>,
    time: Res<Time>,
    mut bodies: Query<(Entity, &mut Body, &Transform)>,
    mut intents: Query<(Entity, &mut Intent)>,
    mut out: MessageWriter<Said>,
) {
    let Lurcher { runtime, news, game } = &mut *ai;
    news.dt = time.delta_secs();
    news.bodies.clear();
    for (entity, mut body, transform) in &mut bodies {
        let body = body.bypass_change_detection();
        (body.id, body.position) =
            (Body::id_of(Some(body), entity), transform.translation.truncate());
        news.bodies.push((**body).clone());
    }
    let decisions = runtime.tick_with(news, &mut **game);
    for (entity, mut intent) in &mut intents {
        let id = Body::id_of(bodies.get(entity).ok().map(|(_, body, _)| body), entity);
        intent.0 = decisions
            .as_ref()
            .ok()
            .and_then(|decisions| decisions.intent(id))
            .cloned()
            .unwrap_or_default();
    }
    let refusal = decisions.err().map(Diagnostic::from);
    news.clear_news();
    out.write_batch(runtime.take_diagnostics().into_iter().chain(refusal).map(said));
}

pub(crate) fn apply(
    time: Res<Time>,
    mut movers: Query<(&Mover, &Intent, &mut Body, &mut Transform)>,
) {
    for (mover, Intent(intent), mut body, mut transform) in &mut movers {
        let dt = time.delta_secs() * body.time_scale;
        let gain = (intent.impulse + intent.force * dt) / body.mass;
        // Drag is implicit, so that it is stable at any mass.
        let pushed = (body.velocity + gain) / (1.0 + dt * mover.drag / body.mass);
        body.velocity = intent.velocity.map_or(pushed, |velocity| velocity + gain);
        let heading = intent.velocity.unwrap_or(intent.force).try_normalize();
        body.facing = intent.facing.or(heading).unwrap_or(body.facing);
        transform.translation += (body.velocity * dt).extend(0.0);
    }
}
