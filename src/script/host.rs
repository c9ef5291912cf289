//! What natives can reach while Lua runs.

use std::cell::Cell;

use rand_pcg::Pcg32;

use super::{
    CallSite, Remark, RemarkAt, Request, SharedState, WorkerScratch,
    fault::Fault,
    load::Loader,
    memory::{self, Changes, Proxies},
    vm::{Lua, Place},
};
use crate::{
    api::{Body, BodyId, Intent, Limits, Value},
    mind::{DebugCapture, GroupState, Mark, Mind, MindExtras, NavState, RecentNearest, Schema},
    space::{BodyIndex, Scene},
};

/// Lent to each native.
pub(super) struct Host<'a> {
    pub limits: &'a Limits,
    pub prints: &'a mut Vec<(Option<Place>, String)>,
    pub phase: Phase<'a>,
}

pub(super) enum Phase<'a> {
    Loading(&'a mut Loader),
    Thinking(Turn<'a>),
}

/// One call of one enemy's state. The mind is read-only: what the call changes is kept here, and
/// is carried over only if the call ends well.
pub(super) struct Turn<'a> {
    pub scene: Scene<'a>,
    /// Seconds for which what it asks will hold.
    pub dt: f32,
    /// Seconds since it last thought.
    pub elapsed: f32,
    pub id: BodyId,
    pub me: BodyIndex,
    pub state: u32,
    pub state_time: f64,
    pub mind: &'a Mind,
    pub schema: &'a Schema,
    pub intent: &'a mut Intent,
    pub random: Pcg32,
    /// The mind's own, once the call has changed them.
    pub nearest: &'a mut Option<RecentNearest>,
    /// Seconds, if it has asked to.
    pub sleep: Option<f32>,
    pub changes: &'a mut Changes,
    /// Present only for a watched enemy.
    pub notes: Option<&'a mut DebugCapture>,
    pub shared: &'a SharedState,
    pub scratch: &'a mut WorkerScratch,
    pub requests: &'a mut Vec<(BodyId, Request)>,
    pub remarks: &'a mut Vec<RemarkAt>,
    /// As in [`BatchContext`](super::Tick).
    pub deferred: Option<&'a Cell<bool>>,
    /// The mind's own, once the call has touched it.
    pub nav_state: &'a mut Option<NavState>,
    /// Likewise.
    pub extras: Option<Box<MindExtras>>,
}

impl Turn<'_> {
    pub fn extras(&mut self) -> &mut MindExtras {
        self.extras.get_or_insert_with(|| {
            let mut copy = self.scratch.spare.take().unwrap_or_default();
            *copy = self.mind.extras.as_deref().cloned().unwrap_or_default();
            copy
        })
    }

    #[inline]
    pub fn incumbents(&self) -> &RecentNearest {
        self.nearest.as_ref().unwrap_or(&self.mind.nearest)
    }

    #[inline]
    pub fn note_nearest(&mut self, id: BodyId) {
        if self.incumbents().latest() != Some(id) {
            self.nearest.get_or_insert(self.mind.nearest).note(id);
        }
    }

    /// Its agenda, to read.
    pub fn extras_so_far(&self) -> Option<&MindExtras> {
        self.extras.as_deref().or(self.mind.extras.as_deref())
    }

    /// What its group shares.
    pub fn pack(&self) -> Option<&GroupState> {
        self.shared.groups.get(self.mind.group(self.schema))
    }

    pub fn ask(&mut self, request: Request) -> Result<(), Fault> {
        const MAX_REQUESTS: usize = 64;
        let earlier = self.requests.iter().rev().nth(MAX_REQUESTS - 1);
        if earlier.is_some_and(|(id, _)| *id == self.id) {
            let message = format!(
                "this is past the limit of {MAX_REQUESTS} messages, spawns and other requests in one tick"
            );
            return Err(
                Fault::new(message).help("spread them over several ticks, with `me:cooldown`")
            );
        }
        self.requests.push((self.id, request));
        Ok(())
    }

    /// Notes something of the line that is running.
    #[cold]
    pub fn remark(&mut self, lua: &Lua, remark: Remark) {
        let (enemy, behavior) = (self.id, self.mind.behavior);
        RemarkAt { enemy, behavior, site: CallSite(lua.place()), remark }.add_to(self.remarks);
    }

    /// What to say to a script that relies on this body's footing.
    #[inline]
    pub fn footing_remark(&self, body: &Body) -> Option<Remark> {
        self.shared.misfooted.get(&body.id).map(|flaw| Remark::Footing(body.label(), *flaw))
    }

    pub fn nav_state(&mut self) -> &mut NavState {
        self.nav_state
            .get_or_insert_with(|| self.mind.nav_state.as_deref().cloned().unwrap_or_default())
    }

    #[inline]
    pub fn mark(&mut self, mark: impl FnOnce() -> Mark) {
        const MAX_MARKS: usize = 64;
        if let Some(DebugCapture { marks, .. }) = &mut self.notes
            && marks.len() < MAX_MARKS
        {
            marks.push(mark());
        }
    }
}

impl<'a> Host<'a> {
    #[inline(always)]
    pub fn turn(&mut self, name: &str) -> Result<&mut Turn<'a>, Fault> {
        match &mut self.phase {
            Phase::Thinking(turn) => Ok(turn),
            Phase::Loading(_) => Err(outside_a_state(name)),
        }
    }

    /// The proxies of this call, and the frame that they show bodies from.
    #[inline(always)]
    pub fn proxies(&mut self) -> Result<(&mut Proxies, Scene<'a>), Fault> {
        self.turn("mem").map(|turn| (&mut turn.changes.proxies, turn.scene))
    }

    /// Pushes a value, and for a table its proxy.
    pub fn push(&mut self, lua: &mut Lua, value: &Value) -> Result<(), Fault> {
        let (proxies, scene) = self.proxies()?;
        proxies.push(lua, scene, value)
    }

    /// The value at `at` as memory would hold it, within `limits`. A refusal calls it `name`.
    pub fn read(
        &self,
        lua: &mut Lua,
        at: i32,
        name: &str,
        limits: &Limits,
    ) -> Result<Value, Fault> {
        let call = match &self.phase {
            Phase::Thinking(turn) => Some((&turn.changes.proxies, turn.scene)),
            Phase::Loading(_) => None,
        };
        memory::read(lua, at, call, name, limits)
    }

    pub fn loader(&mut self, name: &str) -> Result<&mut Loader, Fault> {
        match &mut self.phase {
            Phase::Loading(loader) => Ok(loader),
            Phase::Thinking(_) => Err(Fault::new(format!("`{name}` does not work inside a state"))
                .help("move it to the top of the file")),
        }
    }

    #[inline(always)]
    pub fn scene(&self) -> Option<Scene<'a>> {
        match &self.phase {
            Phase::Thinking(turn) => Some(turn.scene),
            Phase::Loading(_) => None,
        }
    }
}

#[cold]
#[inline(never)]
fn outside_a_state(name: &str) -> Fault {
    Fault::new(format!("`{name}` works only inside a state"))
}
