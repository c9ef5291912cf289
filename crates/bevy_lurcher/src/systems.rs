//! The systems that make up one fixed step: attach minds, run the scripts, and move the bodies.

use bevy_ecs::{entity::EntityHashMap, entity_disabling::Disabled, prelude::*, query::Allow};
use bevy_time::Time;
use bevy_transform::components::Transform;
use lurcher::{BodyId, Diagnostic, Error, ParamValue, Runtime, Severity};

use crate::{Behavior, Body, Intent, Lurcher, Mover, Said};

/// Logs a diagnostic, and wraps it in a message.
pub(crate) fn said(line: Diagnostic) -> Said {
    log::log!(
        if line.severity == Severity::Error { log::Level::Error } else { log::Level::Info },
        "{line}"
    );
    Said(line)
}

/// The id and the params that were last given to the runtime for one entity.
#[derive(Default)]
pub(crate) struct Applied {
    id: Option<BodyId>,
    params: Vec<String>,
    /// The errors from the last attempt. While there are any, the attempt is repeated in each step,
    /// since a reload may fix them.
    refusals: Vec<Error>,
}

impl Applied {
    /// Attaches the entity's behavior if it has no mind, and sets its params. Returns only the
    /// errors that the last attempt did not also have.
    fn renew(
        &mut self,
        runtime: &mut Runtime,
        id: BodyId,
        behavior: &Behavior,
        has_mind: bool,
    ) -> Vec<Error> {
        let attached = if has_mind {
            Ok(())
        } else {
            runtime.attach(id, &behavior.name).inspect_err(|_| _ = runtime.detach(id))
        };
        let names: Vec<_> = behavior.params.iter().map(|(name, _)| name.clone()).collect();
        self.params
            .iter()
            .filter(|name| !names.contains(name))
            .for_each(|name| _ = runtime.reset_param(id, name));
        let set =
            |(name, value): &(String, ParamValue)| runtime.set_param(id, name, value.clone()).err();
        let refusals = attached.map_or_else(
            |refusal| vec![refusal],
            |()| behavior.params.iter().filter_map(set).collect(),
        );
        let old = std::mem::replace(self, Self { id: Some(id), params: names, refusals });
        self.refusals.iter().filter(|refusal| !old.refusals.contains(refusal)).cloned().collect()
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
    mut known: Local<EntityHashMap<Applied>>,
    mut out: MessageWriter<Said>,
) {
    let (runtime, mut claimed) = (&mut ai.runtime, Vec::new());
    known.retain(|entity, _| behaviors.contains(*entity));
    for (entity, behavior, body) in &behaviors {
        let (id, applied) =
            (Body::id_of(body, Some(&behavior), entity), known.entry(entity).or_default());
        let has_mind = runtime.inspect(id).is_some_and(|mind| mind.behavior() == behavior.name);
        if !has_mind
            || behavior.is_changed()
            || applied.id != Some(id)
            || !applied.refusals.is_empty()
        {
            out.write_batch(
                applied
                    .renew(runtime, id, &behavior, has_mind)
                    .into_iter()
                    .map(|refusal| said(refusal.into())),
            );
        }
        claimed.push(id);
    }
    claimed.sort_unstable();
    let strays: Vec<_> =
        runtime.minds().map(|(id, _)| id).filter(|id| claimed.binary_search(id).is_err()).collect();
    strays.into_iter().for_each(|id| _ = runtime.detach(id));
}

/// Builds the frame from every [`Body`], runs one tick, and writes each entity's [`Intent`].
pub(crate) fn think(
    mut ai: ResMut<Lurcher>,
    time: Res<Time>,
    mut bodies: Query<(Entity, &mut Body, &Transform)>,
    mut intents: Query<(Entity, Option<&Behavior>, &mut Intent)>,
    mut out: MessageWriter<Said>,
) {
    let Lurcher { runtime, news, game } = &mut *ai;
    news.dt = time.delta_secs();
    news.bodies.clear();
    for (entity, mut body, transform) in &mut bodies {
        let body = body.bypass_change_detection();
        (body.id, body.position) =
            (Body::id_of(Some(body), None, entity), transform.translation.truncate());
        news.bodies.push((**body).clone());
    }
    let decisions = runtime.tick_with(news, &mut **game);
    for (entity, behavior, mut intent) in &mut intents {
        let id = Body::id_of(bodies.get(entity).ok().map(|(_, body, _)| body), behavior, entity);
        intent.0 = decisions
            .as_ref()
            .ok()
            .and_then(|decisions| decisions.intent(id))
            .cloned()
            .unwrap_or_default();
    }
    let refusal = decisions.err().map(Diagnostic::from);
    if refusal.is_some() {
        // The reports are kept for the next step, or their actions would never end. The events and
        // noises are dropped, because one of them may be why the frame was refused.
        news.events.clear();
        news.noises.clear();
    } else {
        news.clear_news();
    }
    out.write_batch(runtime.take_diagnostics().into_iter().chain(refusal).map(said));
}

/// Moves and turns each entity that has a [`Mover`], according to its intent.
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
