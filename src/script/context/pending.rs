//! A call's changes to its mind, other than those to memory, which wait for the call to end well.

use glam::Vec2;
use rand_pcg::Pcg32;

use super::shard::CallScratch;
use crate::{
    mind::{GridPath, Mind, MindExtras, NavState, RecentNearest},
    steer::Neighborhood,
};

/// The fields stay in this order, in which those that every call uses come first.
#[repr(C)]
pub(in crate::script) struct PendingMind {
    pub random: Pcg32,
    /// The point that the script has last steered toward in this call. The mind does not keep it.
    pub sought: Option<Vec2>,
    /// Whether there may be anything in `changes`. Most calls of a simple enemy have none.
    has_changes: bool,
    /// The neighbors that the script has last asked about in this call. The mind does not keep these either.
    pub last_neighborhood: Option<KnownNeighborhood>,
    changes: MindChanges,
}

/// A part that is `None` is unchanged.
#[derive(Default)]
pub(in crate::script) struct MindChanges {
    /// The seconds for which the script has asked to sleep.
    pub sleep: Option<f32>,
    pub recent_nearest: Option<RecentNearest>,
    pub nav_state: Option<Box<NavState>>,
    pub extras: Option<Box<MindExtras>>,
    /// The new `wander` of the extras. A flock changes that in every call, so it is kept apart and the rest is not copied.
    pub wander: Option<f32>,
    /// This takes the place of the grid path in `nav_state`, for the same reason.
    pub grid_path: PathChange,
    /// The new `ignores_crowd` of the grid path.
    pub ignores_crowd: Option<bool>,
}

/// What a call has done to its top-down or flying route.
#[derive(Default)]
#[expect(
    clippy::large_enum_variant,
    reason = "a box would be an allocation for every step of a route"
)]
pub(in crate::script) enum PathChange {
    #[default]
    None,
    /// The follower has kept its velocity.
    Coasted,
    Replaced(GridPath),
}

#[derive(Clone, Copy)]
pub(in crate::script) struct KnownNeighborhood {
    /// The address of the grid that was searched, which stands for the tag, and the radius.
    pub question: (usize, f32),
    pub neighborhood: Neighborhood,
    /// The steps that the search costs, which are charged each time.
    pub steps: usize,
}

impl PendingMind {
    #[inline(always)]
    pub fn new(random: Pcg32) -> Self {
        Self {
            random,
            sought: None,
            has_changes: false,
            last_neighborhood: None,
            changes: MindChanges::default(),
        }
    }

    /// Begins another call, once the last one has been committed.
    #[inline(always)]
    pub fn restart(&mut self, mind: &Mind) {
        self.random.clone_from(&mind.random);
        self.sought = None;
        self.last_neighborhood = None;
    }

    #[inline(always)]
    pub fn changes(&self) -> &MindChanges {
        &self.changes
    }

    #[inline(always)]
    pub fn changes_mut(&mut self) -> &mut MindChanges {
        self.has_changes = true;
        &mut self.changes
    }

    /// Returns the extras as the call has left them so far, if the mind has any.
    pub(super) fn extras<'a>(&'a self, mind: &'a Mind) -> Option<&'a MindExtras> {
        self.changes.extras.as_deref().or(mind.extras.as_deref())
    }

    /// Returns the call's copy of the extras, which the first use makes.
    pub(super) fn extras_mut(&mut self, mind: &Mind, scratch: &mut CallScratch) -> &mut MindExtras {
        self.changes_mut().extras.get_or_insert_with(|| {
            let mut copy = scratch.spare_extras.take().unwrap_or_default();
            *copy = mind.extras.as_deref().cloned().unwrap_or_default();
            copy
        })
    }

    /// Moves the changes into `mind`, and returns the seconds for which the script has asked to sleep, if it has.
    #[inline(always)]
    pub fn commit(&mut self, mind: &mut Mind, scratch: &mut CallScratch) -> Option<f32> {
        mind.random.clone_from(&self.random);
        if !self.has_changes {
            return None;
        }
        self.has_changes = false;
        self.changes.commit(mind, scratch)
    }
}

impl MindChanges {
    /// Leaves every part `None`.
    #[inline(never)]
    fn commit(&mut self, mind: &mut Mind, scratch: &mut CallScratch) -> Option<f32> {
        let Self { sleep, recent_nearest, nav_state, extras, wander, grid_path, ignores_crowd } =
            self;
        if let Some(recent_nearest) = recent_nearest.take() {
            mind.nearest = recent_nearest;
        }
        if let Some(nav_state) = nav_state.take() {
            scratch.spare_nav_state = mind.nav_state.replace(nav_state);
        }
        if let Some(extras) = extras.take() {
            scratch.spare_extras = mind.extras.replace(extras);
            // Only a call that has changed its extras can have asked for an action.
            scratch.requested_actions.clear();
        }
        if let Some(wander) = wander.take() {
            mind.extras.get_or_insert_default().wander = wander;
        }

        let now = mind.time;
        match grid_path {
            PathChange::None => {}
            PathChange::Coasted => mind
                .grid_path_mut()
                .follower
                .iter_mut()
                .for_each(|follower| follower.coast_until(now)),
            PathChange::Replaced(path) => std::mem::swap(mind.grid_path_mut(), path),
        }
        *grid_path = PathChange::None;
        if let Some(ignores_crowd) = ignores_crowd.take() {
            mind.grid_path_mut().ignores_crowd = ignores_crowd;
        }
        sleep.take()
    }
}
