//! All that the game's thread shares with the threads that serve its connections.
//!
//! No thread holds the lock while it uses a socket, encodes or decodes, and the game's thread never waits for a change.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
};

use serde::{Deserialize, Serialize};

use super::{
    backlog::{Backlog, BacklogCursor, BacklogTick},
    framing::MAX_REQUEST_BYTES,
    request::{LiveEdit, LiveRequest},
    update::{EditReply, GameInfo, TickStart},
};
use crate::record::Checkpoint;

/// The most workbenches that can be attached at once.
const MAX_VIEWERS: usize = 8;

/// With this many edits waiting for the game, no more are read.
const MAX_WAITING_EDITS: usize = 256;

/// A workbench that leaves this many messages unread, apart from ticks, is dropped.
const MAX_UNREAD: usize = 1024;

/// One message from a game, as it is sent.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum WireUpdate {
    /// This is the first message, and comes only once.
    Hello(GameInfo),
    Tick(Arc<BacklogTick>, Option<(TickStart, Arc<Checkpoint>)>),
    Reply(EditReply),
    Paused(bool),
    FrameRefused(String),
}

/// Identifies one connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ViewerId(u64);

/// One attached workbench.
struct Viewer {
    cursor: BacklogCursor,
    /// The messages that go out ahead of any ticks.
    unread: VecDeque<WireUpdate>,
    /// While the workbench asks for a pause, this is how many more ticks it allows.
    steps_left: Option<u32>,
}

/// An edit that the game has yet to make.
pub(crate) struct WaitingEdit {
    pub viewer: ViewerId,
    pub number: u64,
    pub edit: LiveEdit,
}

#[derive(Default)]
pub(super) struct HubState {
    pub backlog: Backlog,
    viewers: BTreeMap<ViewerId, Viewer>,
    last_viewer: ViewerId,
    edits: Vec<WaitingEdit>,
    /// The size that those edits had as messages.
    edit_bytes: usize,
    /// What the game was last told by [`Hub::should_pause`].
    is_paused: bool,
    /// Why the game's frames are being refused, if they are.
    frame_refusal: Option<String>,
    is_closed: bool,
}

impl HubState {
    pub fn has_viewers(&self) -> bool {
        !self.viewers.is_empty()
    }

    /// Has every connection go back to `tick`.
    pub fn roll_back_viewers(&mut self, tick: u64) {
        for viewer in self.viewers.values_mut() {
            viewer.cursor.roll_back(tick);
        }
    }

    /// Notes that a tick has run, which uses up a step if the tick `took_time`.
    pub fn count_tick(&mut self, took_time: bool) {
        self.frame_refusal = None;
        for steps in self.viewers.values_mut().filter_map(|viewer| viewer.steps_left.as_mut()) {
            *steps = steps.saturating_sub(took_time.into());
        }
    }

    /// Queues a message for each viewer that `message_for` has one for.
    fn send(&mut self, mut message_for: impl FnMut(ViewerId) -> Option<WireUpdate>) {
        self.viewers.retain(|id, viewer| {
            viewer.unread.extend(message_for(*id));
            viewer.unread.len() <= MAX_UNREAD
        });
    }
}

#[derive(Default)]
pub(crate) struct Hub {
    state: Mutex<HubState>,
    /// Wakes the threads that write, when there is something to send.
    has_updates: Condvar,
    /// Wakes the threads that read, when the game has taken the edits.
    has_room: Condvar,
}

/// The game's side.
impl Hub {
    pub(super) fn lock(&self) -> MutexGuard<'_, HubState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Unlocks the state, and has what is new in it sent.
    pub(super) fn publish(&self, state: MutexGuard<'_, HubState>) {
        // Waking costs a system call, which a game with no one attached is spared.
        let has_viewers = state.has_viewers();
        drop(state);
        if has_viewers {
            self.has_updates.notify_all();
        }
    }

    pub fn take_edits(&self) -> Vec<WaitingEdit> {
        let mut state = self.lock();
        if !state.edits.is_empty() {
            state.edit_bytes = 0;
            self.has_room.notify_all();
        }
        std::mem::take(&mut state.edits)
    }

    pub fn reply(&self, viewer: ViewerId, reply: EditReply) {
        let mut reply = Some(WireUpdate::Reply(reply));
        self.lock().send(|id| reply.take_if(|_| id == viewer));
        self.has_updates.notify_all();
    }

    /// Returns whether some workbench wants the game to stand still now, and tells them all when that changes.
    pub fn should_pause(&self) -> bool {
        let mut state = self.lock();
        let should_pause = state.viewers.values().any(|viewer| viewer.steps_left == Some(0));
        if state.is_paused != should_pause {
            state.is_paused = should_pause;
            state.send(|_| Some(WireUpdate::Paused(should_pause)));
            self.has_updates.notify_all();
        }
        should_pause
    }

    pub fn report_refused_frame(&self, reason: String) {
        let mut state = self.lock();
        if state.frame_refusal.is_none() {
            state.send(|_| Some(WireUpdate::FrameRefused(reason.clone())));
            state.frame_refusal = Some(reason);
            self.has_updates.notify_all();
        }
    }

    /// Has each connection send what is left, and end.
    pub(super) fn close(&self) {
        self.lock().is_closed = true;
        self.has_updates.notify_all();
        self.has_room.notify_all();
    }
}

/// The connections' side.
impl Hub {
    pub(super) fn is_closed(&self) -> bool {
        self.lock().is_closed
    }

    pub(super) fn is_attached(&self, id: ViewerId) -> bool {
        self.lock().viewers.contains_key(&id)
    }

    /// Adds a workbench, unless there are too many.
    pub(super) fn attach(&self, info: &GameInfo) -> Option<ViewerId> {
        let mut state = self.lock();
        if state.viewers.len() >= MAX_VIEWERS {
            return None;
        }
        let info = GameInfo { next_tick: state.backlog.next_number(), ..info.clone() };
        let mut unread = VecDeque::from([WireUpdate::Hello(info)]);
        unread.extend(state.is_paused.then_some(WireUpdate::Paused(true)));
        unread.extend(state.frame_refusal.clone().map(WireUpdate::FrameRefused));

        state.last_viewer.0 += 1;
        let id = state.last_viewer;
        let cursor = BacklogCursor::Starting(TickStart::First);
        state.viewers.insert(id, Viewer { cursor, unread, steps_left: None });
        Some(id)
    }

    /// Removes a workbench, and with it its request to pause.
    pub(super) fn detach(&self, id: ViewerId) {
        self.lock().viewers.remove(&id);
        self.has_updates.notify_all();
        self.has_room.notify_all();
    }

    /// Waits for the next message to a workbench. Returns `None` when there will be no more.
    pub(super) fn next_update(&self, id: ViewerId) -> Option<WireUpdate> {
        let mut state = self.lock();
        loop {
            let HubState { backlog, viewers, is_closed, .. } = &mut *state;
            let viewer = viewers.get_mut(&id)?;
            if let Some(update) = viewer.unread.pop_front() {
                return Some(update);
            }
            if let Some((tick, start)) = backlog.read(&mut viewer.cursor) {
                let checkpoint = start.zip(tick.checkpoint.clone());
                return Some(WireUpdate::Tick(tick, checkpoint));
            }
            if *is_closed {
                return None;
            }
            state = self.has_updates.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Takes in a request, which was `bytes` long. This waits while too many edits are waiting.
    pub(super) fn receive(&self, id: ViewerId, request: LiveRequest, bytes: usize) {
        let is_full = |state: &mut HubState| {
            (state.edits.len() >= MAX_WAITING_EDITS || state.edit_bytes > MAX_REQUEST_BYTES)
                && !state.is_closed
                && state.viewers.contains_key(&id)
        };
        let mut state =
            self.has_room.wait_while(self.lock(), is_full).unwrap_or_else(PoisonError::into_inner);
        let Some(viewer) = state.viewers.get_mut(&id) else { return };
        match request {
            LiveRequest::Pause => viewer.steps_left = Some(0),
            LiveRequest::Step => {
                viewer.steps_left = Some(viewer.steps_left.unwrap_or(0).saturating_add(1))
            }
            LiveRequest::Resume => viewer.steps_left = None,
            LiveRequest::Edit(number, edit) => {
                state.edit_bytes += bytes;
                state.edits.push(WaitingEdit { viewer: id, number, edit });
            }
        }
    }
}
