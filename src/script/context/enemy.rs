//! One enemy, as the runtime hands it to an executor.

use super::{call::CallInputs, frame_view::FrameView};
use crate::{
    api::{BodyId, Intent, Limits},
    mind::{DebugCapture, Mind, Schema},
    space::{BodyIndex, Scene},
};

/// The enemy that is to be run.
pub(crate) struct EnemyRef<'a> {
    pub id: BodyId,
    /// The enemy's body in the frame.
    pub me: BodyIndex,
    /// The seconds of the enemy's own time since the last tick.
    pub dt: f32,
    pub mind: &'a mut Mind,
    /// Present only for an enemy that is being inspected.
    pub debug: Option<&'a mut DebugCapture>,
    /// Receives what the enemy decides.
    pub intent: &'a mut Intent,
}

impl EnemyRef<'_> {
    /// Returns what the enemy's call reads, its intent, and its debug capture. The mind's clocks must have advanced.
    #[inline(always)]
    pub(in crate::script) fn split<'a>(
        &'a mut self,
        scene: Scene<'a>,
        limits: &'a Limits,
        schema: &'a Schema,
    ) -> (CallInputs<'a>, &'a mut Intent, Option<&'a mut DebugCapture>) {
        let mind = &*self.mind;
        let (dt, elapsed) = mind.think_intervals(schema, self.dt);
        let inputs = CallInputs {
            frame: FrameView::new(scene),
            limits,
            dt,
            tick_dt: self.dt,
            elapsed,
            id: self.id,
            me: self.me,
            state: mind.state,
            state_time: mind.state_time,
            mind,
            schema,
        };
        (inputs, self.intent, self.debug.as_deref_mut())
    }

    /// Returns whether the call must be traced, line by line.
    #[inline(always)]
    pub(in crate::script) fn is_explained(&self) -> bool {
        self.debug.as_ref().is_some_and(|debug| debug.explanation.is_some())
    }

    /// Returns the state that the call will begin in.
    #[inline(always)]
    pub fn starting_state(&self) -> u32 {
        self.mind.next_state.unwrap_or(self.mind.state)
    }
}
