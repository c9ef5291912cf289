//! The effect classes, and the view of a call that each gives to a primitive.
//!
//! A primitive's class is that of the context in its signature, so a primitive that does more than its
//! class allows does not compile. Each context derefs to the one before it:
//!
//! | Context | Class | Adds |
//! |---|---|---|
//! | [`PureContext`] | `Pure` | Reading the call's inputs, charging steps, and debug output |
//! | [`MindContext`] | `OwnMind` | The enemy's intent, and pending changes to its mind |
//! | [`SharedContext`] | `Shared` | Groups, requests, and the thread's navigation cache |
//! | [`GameContext`] | `Game` | Rays and other calls into the game |
//!
//! [`NoContext`] and [`LoadContext`] are for the primitives that work while a file loads.

use std::{
    cell::Cell,
    ops::{Deref, DerefMut},
};

use super::{
    call::{CallContext, CallInputs},
    fault::Fault,
    observed::Observed,
    pending::PendingMind,
    remark::Remark,
    request::{CallSite, Request},
    shard::{CallScratch, RemarkAt, SharedState},
};
use crate::{
    api::{Body, BodyId, Intent, Param},
    mind::{DebugCapture, GroupState, Mark, MindExtras, NavState, RecentNearest},
    nav::{Gait, NavCache, Scorer},
    space::Scene,
};

/// The most marks that one enemy draws in one tick.
const MAX_MARKS: usize = 64;
/// The most requests that one enemy makes in one tick.
const MAX_REQUESTS: usize = 256;

/// What a primitive can touch, from least to most. An executor may run many enemies side by side
/// through a primitive that is `Pure` or `OwnMind`, since no enemy can then affect another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::script) enum Effect {
    /// The primitive only reads. It may leave a debug mark or a remark, which no decision depends on.
    Pure,
    /// The primitive reads or changes the pending mind or the intent of the enemy that is running.
    OwnMind,
    /// The primitive uses something that enemies share, or leaves a request to change such a thing.
    Shared,
    /// The primitive may call into the game.
    Game,
}

/// What a primitive needs from the executor that is running the script.
pub(in crate::script) trait CallingScript {
    /// Counts `steps` against the call's budget, and fails if that is spent.
    fn charge(&self, steps: usize) -> Result<(), Fault>;

    /// Returns the line that called the primitive.
    fn call_site(&self) -> CallSite;
}

/// The context of a pure primitive that needs nothing but its arguments.
pub(in crate::script) struct NoContext;

/// The context of a primitive that declares a param. All of a behavior's enemies share its params.
pub(in crate::script) struct LoadContext<'a> {
    /// The params that have been declared so far, or `None` inside a state.
    pub params: Option<&'a mut Vec<Param>>,
}

/// The context of a primitive that only reads. It derefs to the call's [`CallInputs`].
pub(in crate::script) struct PureContext<'a> {
    inputs: &'a CallInputs<'a>,
    /// Present only for an enemy that is being inspected.
    pub debug: Option<&'a mut DebugCapture>,
    script: &'a dyn CallingScript,
    shared: &'a SharedState,
    remarks: &'a mut Vec<RemarkAt>,
}

/// The context of a primitive that uses the enemy's own mind or intent.
pub(in crate::script) struct MindContext<'a> {
    pure: PureContext<'a>,
    pub intent: &'a mut Intent,
    pub pending: &'a mut PendingMind,
    pub scratch: &'a mut CallScratch,
}

/// The context of a primitive that uses what enemies share.
pub(in crate::script) struct SharedContext<'a> {
    own_mind: MindContext<'a>,
    requests: &'a mut Vec<(BodyId, Request)>,
    nav_cache: &'a mut NavCache,
    has_run_follower: &'a mut bool,
    deferred: Option<&'a Cell<bool>>,
}

/// The context of a primitive that may call into the game.
pub(in crate::script) struct GameContext<'a> {
    shared: SharedContext<'a>,
}

impl NoContext {
    pub const EFFECT: Effect = Effect::Pure;
}

impl LoadContext<'_> {
    pub const EFFECT: Effect = Effect::Shared;
}

impl<'a> PureContext<'a> {
    pub const EFFECT: Effect = Effect::Pure;

    #[inline(always)]
    pub fn new(call: &'a mut CallContext, script: &'a dyn CallingScript) -> Self {
        MindContext::new(call, script).pure
    }

    /// Counts `steps` against the call's budget, and fails if that is spent. A primitive charges for
    /// any work that can take much longer than a loop iteration.
    #[inline(always)]
    pub fn charge(&self, steps: usize) -> Result<(), Fault> {
        self.script.charge(steps)
    }

    /// Returns the line that called the primitive.
    #[inline(always)]
    pub fn call_site(&self) -> CallSite {
        self.script.call_site()
    }

    /// Draws a mark, if the enemy is being inspected.
    #[inline(always)]
    pub fn mark(&mut self, make_mark: impl FnOnce() -> Mark) {
        if let Some(debug) = &mut self.debug
            && debug.marks.len() < MAX_MARKS
        {
            debug.marks.push(make_mark());
        }
    }

    /// Says why the primitive gives its result, if the enemy is being traced.
    #[inline(always)]
    pub fn give_reason(&mut self, find_reason: impl FnOnce(&CallInputs) -> Option<String>) {
        if let Some(debug) = &mut self.debug
            && debug.explanation.is_some()
        {
            debug.reason = find_reason(self.inputs);
        }
    }

    /// Warns the designer about the line that called the primitive, if there is a remark.
    #[inline(always)]
    pub fn remark(&mut self, remark: Option<Remark>) {
        if let Some(remark) = remark {
            let site = self.call_site();
            RemarkAt { enemy: self.id, behavior: self.mind.behavior, site, remark }
                .add_to(self.remarks);
        }
    }

    /// Returns the remark for a script that relies on this body's footing, if the game reports it wrongly.
    #[inline]
    pub fn footing_remark(&self, body: &Body) -> Option<Remark> {
        self.shared
            .footing_mistakes
            .get(&body.id)
            .map(|mistake| Remark::Footing(body.label(), *mistake))
    }

    /// Returns the other minds and the projectiles, as they were when the tick began.
    pub fn observed(&self) -> &'a Observed {
        &self.shared.observed
    }

    /// Returns whether `body` gets about by running and jumping, and not by flying or from above.
    #[inline]
    pub fn walks(&self, body: &Body) -> bool {
        self.frame.terrain().has_gravity() && !body.flies
    }
}

impl<'a> MindContext<'a> {
    pub const EFFECT: Effect = Effect::OwnMind;

    #[inline(always)]
    pub fn new(call: &'a mut CallContext, script: &'a dyn CallingScript) -> Self {
        SharedContext::new(call, script).own_mind
    }

    /// Returns the mind's extras as the call has left them so far, if the mind has any.
    pub fn extras(&self) -> Option<&MindExtras> {
        self.pending.extras(self.mind)
    }

    /// Returns the call's copy of the mind's extras, which the first use makes.
    pub fn extras_mut(&mut self) -> &mut MindExtras {
        self.pending.extras_mut(self.pure.mind, self.scratch)
    }

    /// Returns the call's copy of the mind's route state, which the first use makes.
    pub fn nav_state_mut(&mut self) -> &mut NavState {
        let nav_state = self.take_nav_state();
        self.pending.changes_mut().nav_state.insert(nav_state)
    }

    /// Takes the call's copy of the route state out, to be changed and put back in `pending`.
    pub fn take_nav_state(&mut self) -> Box<NavState> {
        self.pending.changes_mut().nav_state.take().unwrap_or_else(|| {
            let mut copy = self.scratch.spare_nav_state.take().unwrap_or_default();
            match &self.pure.mind.nav_state {
                Some(committed) => copy.clone_from(committed),
                None => *copy = NavState::default(),
            }
            copy
        })
    }

    #[inline(always)]
    pub fn recent_nearest(&self) -> &RecentNearest {
        self.pending.changes().recent_nearest.as_ref().unwrap_or(&self.mind.nearest)
    }

    /// Records the body that `nearest` has just returned.
    #[inline(always)]
    pub fn record_nearest(&mut self, id: BodyId) {
        if self.recent_nearest().latest() != Some(id) {
            self.pending
                .changes_mut()
                .recent_nearest
                .get_or_insert(self.pure.mind.nearest)
                .record(id);
        }
    }

    /// Takes the serial number for a new action. It is higher than any that a mind which is gone has used.
    pub fn next_action_serial(&mut self) -> u32 {
        let retired = self.pure.shared.last_retired_serial;
        let actions = &mut self.extras_mut().actions;
        actions.last_serial = actions.last_serial.max(retired).saturating_add(1);
        actions.last_serial
    }
}

impl<'a> SharedContext<'a> {
    pub const EFFECT: Effect = Effect::Shared;

    #[inline(always)]
    pub fn new(call: &'a mut CallContext, script: &'a dyn CallingScript) -> Self {
        let pure = PureContext {
            inputs: &call.inputs,
            debug: call.debug.as_deref_mut(),
            script,
            shared: call.shared,
            remarks: &mut call.output.remarks,
        };
        Self {
            own_mind: MindContext {
                pure,
                intent: call.intent,
                pending: call.pending,
                scratch: call.scratch,
            },
            requests: &mut call.output.requests,
            nav_cache: &mut call.worker.nav_cache,
            has_run_follower: &mut call.worker.has_run_follower,
            deferred: call.deferred,
        }
    }

    /// Returns what all enemies share, as it was when the tick began.
    pub fn shared(&self) -> &'a SharedState {
        self.own_mind.pure.shared
    }

    /// Returns what the enemy's group shares, as it was when the tick began.
    pub fn group(&self) -> Option<&'a GroupState> {
        self.shared().groups.get(self.mind.group(self.schema))
    }

    /// Leaves a request for the runtime to grant after the tick.
    pub fn request(&mut self, request: Request) -> Result<(), Fault> {
        // One enemy's requests are contiguous, so it is enough to look at one of them.
        let id = self.id;
        let earlier = self.requests.iter().rev().nth(MAX_REQUESTS - 1);
        if earlier.is_some_and(|(enemy, _)| *enemy == id) {
            let message = format!(
                "this is past the limit of {MAX_REQUESTS} messages, spawns and other requests in one tick"
            );
            return Err(
                Fault::new(message).help("spread them over several ticks, with `me:cooldown`")
            );
        }
        self.requests.push((id, request));
        Ok(())
    }

    /// Returns the requests that the enemy has made in this tick, latest first.
    pub fn own_requests(&self) -> impl Iterator<Item = &Request> {
        let id = self.id;
        let latest_first = self.requests.iter().rev();
        latest_first.take_while(move |(enemy, _)| *enemy == id).map(|(_, request)| request)
    }

    /// Returns the cache of graphs and grids, which holds only so many kinds of body.
    ///
    /// Which enemy is past that limit depends on which asks first. So for a call that runs out of order,
    /// while the limit is within reach, this defers the call to the thread that runs enemies in order.
    #[inline]
    pub fn nav_cache(&mut self) -> Result<&mut NavCache, Fault> {
        if let Some(deferred) = self.deferred
            && self.frame.scene.has_more_gaits_than(
                NavCache::MAX_GAITS - 1,
                |body| Gait::from(body),
                NavCache::gait_key,
            )
        {
            deferred.set(true);
            return Err(Fault::interrupted());
        }
        Ok(self.nav_cache)
    }

    /// Tells the runtime that the next tick has a crowd to gather.
    pub fn note_follower(&mut self) {
        *self.has_run_follower = true;
    }

    pub fn node_scorer(&mut self) -> &mut Scorer {
        &mut self.nav_cache.scorer
    }
}

impl<'a> GameContext<'a> {
    pub const EFFECT: Effect = Effect::Game;

    #[inline(always)]
    pub fn new(call: &'a mut CallContext, script: &'a dyn CallingScript) -> Self {
        Self { shared: SharedContext::new(call, script) }
    }

    /// Returns the frame together with the game, which its rays ask about obstacles.
    #[inline(always)]
    pub fn scene(&self) -> Scene<'a> {
        self.frame.scene
    }
}

impl<'a> Deref for PureContext<'a> {
    type Target = CallInputs<'a>;

    #[inline(always)]
    fn deref(&self) -> &CallInputs<'a> {
        self.inputs
    }
}

/// Lets `$outer` be used wherever the context in its field is wanted.
macro_rules! extends {
    ($outer:ident, $field:ident: $inner:ident) => {
        impl<'a> Deref for $outer<'a> {
            type Target = $inner<'a>;

            #[inline(always)]
            fn deref(&self) -> &$inner<'a> {
                &self.$field
            }
        }

        impl<'a> DerefMut for $outer<'a> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut $inner<'a> {
                &mut self.$field
            }
        }
    };
}

extends!(MindContext, pure: PureContext);
extends!(SharedContext, own_mind: MindContext);
extends!(GameContext, shared: SharedContext);
