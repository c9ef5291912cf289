//! What an enemy does with others: tokens, slots, messages, the blackboard, params and spawns.
//!
//! Each of these leaves a request, and reads the shared state as it was when the tick began.

use glam::Vec2;

use super::{
    arguments::{Count, MessageValue, NonNegative, Point, Recipient, SpawnOptions, StorableValue},
    declare::primitives,
};
use crate::{
    api::{Body, Event, Param, ParamValue, SpawnRequest, Value},
    diagnostic::did_you_mean,
    mind::{GroupState, Mark},
    script::context::{Audience, Fault, PureContext, Request, SharedContext},
    space::BodyIndex,
};

/// The most names of tokens that one group has.
const MAX_TOKEN_NAMES: usize = 256;

primitives!(
    /// Returns true if this enemy holds one of its group's `count` tokens called `name`. Otherwise
    /// the enemy joins the queue for one, and keeps its place in the queue for as long as it asks
    /// on every tick.
    #[declare(Me, Function)]
    #[example = "local may_strike = me:take_token(\"attack\", 2)"]
    fn take_token(
        context: &mut SharedContext,
        _this: BodyIndex,
        name: &str,
        count: Count,
    ) -> Result<bool, Fault> {
        let group = context.group();
        let tokens = group.and_then(|group| group.tokens.get(name));
        if tokens.is_none() && group.is_some_and(|group| group.tokens.len() >= MAX_TOKEN_NAMES) {
            return Err(Fault::new(format!(
                "`{name}` is past the limit of {MAX_TOKEN_NAMES} names of tokens in one group"
            )));
        }
        context.request(Request::Token(name.into(), count.0))?;

        let is_holder =
            tokens.is_some_and(|tokens| tokens.holders.iter().any(|(id, _)| *id == context.id));
        let has_dropped_it = context
            .own_requests()
            .any(|request| matches!(request, Request::DropToken(dropped) if **dropped == *name));
        Ok(is_holder && !has_dropped_it)
    }

    /// Gives back the token called `name`. An enemy also gives back its tokens when it dies, has a
    /// fault or restarts.
    #[declare(Me, Function)]
    #[example = "me:drop_token(\"attack\")"]
    fn drop_token(context: &mut SharedContext, _this: BodyIndex, name: &str) -> Result<(), Fault> {
        context.request(Request::DropToken(name.into()))
    }

    /// Returns this enemy's own place among `count` places that are evenly spaced `radius` meters
    /// around `target`, or nil until a place is free. The enemy gets the nearest free place, and
    /// keeps it for as long as it asks on every tick.
    #[declare(Me, Function)]
    #[example = "me:steer(me:arrive(me:slot(player, 6, 4) or me))"]
    fn slot(
        context: &mut SharedContext,
        this: &Body,
        target: &Body,
        count: Count,
        radius: NonNegative,
    ) -> Result<Option<Vec2>, Fault> {
        context.request(Request::Slot(target.id, count.0, this.position - target.position))?;

        let ring = context.group().and_then(|group| group.slot_rings.get(&(target.id, count.0)));
        let slot = ring.and_then(|ring| ring.iter().position(|holder| *holder == Some(context.id)));
        let Some(slot) = slot else { return Ok(None) };
        let at = target.position + GroupState::slot_direction(slot, count.0 as usize) * radius.0;
        context.mark(|| Mark::Place { at, name: "slot" });
        Ok(Some(at))
    }

    /// Sends a message to the rest of this enemy's group. With `to`, it goes to that body, or to
    /// all the enemies with that tag or in that group. On the next tick they get the event
    /// `message`, which has `name`, `value` and `from`.
    #[declare(Me, LenientFunction)]
    #[example = "me:send(\"alarm\", player.position)"]
    fn send(
        context: &mut SharedContext,
        _this: BodyIndex,
        name: &str,
        value: MessageValue,
        to: Option<Recipient>,
    ) -> Result<(), Fault> {
        let audience = to.map_or(Audience::Group, |to| audience(context, to));
        let event = Event::new(context.id, "message")
            .caused_by(context.id)
            .with("name", Value::Text(name.into()))
            .with("value", value.0);
        let site = context.call_site();
        context.request(Request::Send(site, audience, event))
    }

    /// Writes a value on the blackboard of this enemy's group, where the whole group can read it
    /// from the next tick on. Writing nil erases the value.
    #[declare(Me, LenientFunction)]
    #[example = "me:share(\"prey\", player)"]
    fn share(
        context: &mut SharedContext,
        _this: BodyIndex,
        name: &str,
        value: StorableValue,
    ) -> Result<(), Fault> {
        let site = context.call_site();
        context.request(Request::Share(site, name.into(), value.0))
    }

    /// Returns a copy of the value called `name` on the blackboard of this enemy's group, or nil.
    #[declare(Me, LenientFunction)]
    #[example = "local prey = me:shared(\"prey\")"]
    fn shared(context: &mut SharedContext, _this: BodyIndex, name: &str) -> Value {
        context.group().and_then(|group| group.blackboard.get(name)).cloned().unwrap_or_default()
    }

    /// Sets a param from the next tick on. `whom` is one enemy, or a tag or a group's name, which
    /// stands for all of its enemies that have the param.
    #[declare(Me, LenientFunction)]
    #[example = "me:set_param(\"enemy\", \"force\", 20)"]
    fn set_param(
        context: &mut SharedContext,
        _this: BodyIndex,
        whom: Recipient,
        name: &str,
        value: ParamValue,
    ) -> Result<(), Fault> {
        check_param(context.shared().params.values().flatten(), name, &value, "any script")?;
        let site = context.call_site();
        let audience = audience(context, whom);
        context.request(Request::SetParam(site, audience, name.into(), value))
    }

    /// Asks the game for a new enemy with this behavior, whose `owner` is this enemy. `options` is the
    /// name of a preset, or a table with any of `params`, `velocity` and `preset`.
    #[declare(Me, Function)]
    #[example = "me:spawn(\"hunter\", player.position + vec(15, 0), { params = { force = 20 } })"]
    fn spawn(
        context: &mut SharedContext,
        _this: BodyIndex,
        behavior: &str,
        at: Point,
        options: SpawnOptions,
    ) -> Result<(), Fault> {
        let SpawnOptions { preset, params: values, velocity } = options;
        let behaviors = &context.shared().params;
        let Some(params) = behaviors.get(behavior) else {
            return Err(Fault::new(format!("no behavior `{behavior}` has loaded"))
                .suggest(did_you_mean(behavior, behaviors.keys())));
        };
        if let Some(preset) = &preset {
            check_param(params.iter(), Param::PRESET_NAME, &preset.as_str().into(), behavior)?;
        }
        for (name, value) in &values {
            check_param(params.iter(), name, value, behavior)?;
        }

        let spawn = SpawnRequest {
            by: context.id,
            behavior: behavior.into(),
            at: at.0,
            preset: preset.map(Into::into),
            params: values,
            velocity,
        };
        let site = context.call_site();
        context.request(Request::Spawn(site, spawn))
    }
);

fn audience(context: &PureContext, recipient: Recipient) -> Audience {
    match recipient {
        Recipient::Body(body) => Audience::One(context.id_of(body)),
        Recipient::Tagged(tag) => Audience::Tagged(tag.into()),
    }
}

/// Fails unless one of `params` is called `name` and accepts `value`. The message calls their script `owner`.
fn check_param<'a>(
    params: impl Iterator<Item = &'a Param> + Clone,
    name: &str,
    value: &ParamValue,
    owner: &str,
) -> Result<(), Fault> {
    let mut last_fault = None;
    for param in params.clone().filter(|param| *param.name == *name) {
        let Some(reason) = param.validation_error(value) else { return Ok(()) };
        last_fault = Some(Fault::new(reason).suggest(param.suggestion(value)));
    }
    Err(last_fault.unwrap_or_else(|| {
        Fault::new(format!("`{name}` is not a parameter of {owner}"))
            .suggest(did_you_mean(name, params.map(|param| &param.name)))
    }))
}
