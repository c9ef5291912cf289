//! What natives can reach while Lua runs.

use rand_pcg::Pcg32;

use super::{fault::Fault, load::Loader, memory::Changes, vm::Place};
use crate::{
    model::{Incumbents, Intent, Limits, Mark, Mind, Notes, Schema, Travel},
    nav::Navigator,
    space::{Handle, Scene},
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
    pub dt: f32,
    pub me: Handle,
    pub mind: &'a Mind,
    pub schema: &'a Schema,
    pub intent: Intent,
    pub random: Pcg32,
    pub nearest: Incumbents,
    pub changes: &'a mut Changes,
    /// Present only for a watched enemy.
    pub notes: Option<&'a mut Notes>,
    pub navigator: &'a mut Navigator,
    /// The mind's own, once the call has touched it.
    pub travel: Option<Travel>,
}

impl Turn<'_> {
    pub fn travel(&mut self) -> &mut Travel {
        self.travel.get_or_insert_with(|| self.mind.travel.as_deref().cloned().unwrap_or_default())
    }

    #[inline]
    pub fn mark(&mut self, mark: impl FnOnce() -> Mark) {
        const MAX_MARKS: usize = 64;
        if let Some(Notes { marks, .. }) = &mut self.notes
            && marks.len() < MAX_MARKS
        {
            marks.push(mark());
        }
    }
}

impl<'a> Host<'a> {
    #[inline]
    pub fn turn(&mut self, name: &str) -> Result<&mut Turn<'a>, Fault> {
        match &mut self.phase {
            Phase::Thinking(turn) => Ok(turn),
            Phase::Loading(_) => Err(Fault::new(format!("`{name}` works only inside a state"))),
        }
    }

    pub fn loader(&mut self, name: &str) -> Result<&mut Loader, Fault> {
        match &mut self.phase {
            Phase::Loading(loader) => Ok(loader),
            Phase::Thinking(_) => Err(Fault::new(format!("`{name}` does not work inside a state"))
                .help("move it to the top of the file")),
        }
    }

    #[inline]
    pub fn scene(&self) -> Option<Scene<'a>> {
        match &self.phase {
            Phase::Thinking(turn) => Some(turn.scene),
            Phase::Loading(_) => None,
        }
    }
}
