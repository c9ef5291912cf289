//! A world is anything with bodies and minds that can be shown, stepped and rewound: the sandbox, or the mirror of a
//! real game. The tools read both through the trait in this file.
//!
//! - `of_sandbox` and `of_mirror` implement the trait, and `body_view` is one body of either.
//! - `input` is what one tick is given, and `summary` is what the history keeps of its result.
//! - `replayable` joins a world to the history, and `timeline` is that history with a cursor and edits.
//! - `recording` reads either kind of recording, and `saving` writes them.
//! - `breakpoints` has the conditions on which play pauses, and `log` stamps what scripts report.

mod body_view;
mod breakpoints;
mod input;
mod log;
mod of_mirror;
mod of_sandbox;
mod recording;
mod replayable;
mod saving;
mod summary;
mod timeline;

use std::sync::Arc;

pub(crate) use body_view::BodyView;
pub(crate) use breakpoints::{Breakpoints, LineBreakpoint};
pub(crate) use input::TickInput;
pub(crate) use log::LogEntry;
pub(crate) use recording::Recording;
pub(crate) use saving::SandboxRecordingWriter;
pub(crate) use summary::{TickMarker, damage_of};
pub(crate) use timeline::{SuspendedTimeline, Timeline};

use super::{
    mirror::{GameMirror, MirrorKeyframe},
    sandbox::{Sandbox, SandboxChange, SandboxKeyframe},
};
use lurcher::{
    ActionId, Attack, BodyId, Config, Error, Frame, ParamValue, PlatformState, Projectile, Runtime,
    Units,
};

/// Everything in a world is in meters with y up.
pub(crate) trait World: 'static {
    fn runtime(&self) -> &Runtime;

    fn runtime_mut(&mut self) -> &mut Runtime;

    /// Returns the simulation that moves the bodies, if the world has one. Only then can a player be steered, a body be
    /// changed, or play go on past the end of the history.
    fn physics(&self) -> Option<&Sandbox> {
        None
    }

    fn physics_mut(&mut self) -> Option<&mut Sandbox> {
        None
    }

    /// Returns the units in which to show the world's numbers.
    fn units(&self) -> Units {
        Units::default()
    }

    /// Returns the number of ticks played.
    fn ticks(&self) -> u64;

    /// Returns the time played.
    fn seconds(&self) -> f64;

    /// Returns how many times the world has started over, each time with a new history.
    fn restarts(&self) -> u64 {
        0
    }

    /// Returns the frame that the scripts saw when they last ran.
    fn frame(&self) -> &Frame;

    /// Returns every body, in play or not. The players come first.
    fn bodies(&self) -> Box<dyn ExactSizeIterator<Item = BodyView<'_>> + '_>;

    fn body(&self, id: BodyId) -> Option<BodyView<'_>>;

    /// Returns the value that the scenario or the command line has given to a param of the enemy `id` by now, if any.
    fn configured_value(&self, id: BodyId, name: &str) -> Option<ParamValue> {
        let sandbox = self.physics()?;
        sandbox.configured_value(sandbox.entity(id)?, name)
    }

    /// Returns every projectile in flight.
    fn projectiles(&self) -> Box<dyn Iterator<Item = &Projectile> + '_>;

    /// Returns the state of each of the level's moving platforms.
    fn platforms(&self) -> Vec<PlatformState>;

    /// Returns the attacks that are under way.
    fn attacks(&self) -> Box<dyn Iterator<Item = AttackView<'_>> + '_>;

    /// Makes a change, and keeps it for the timeline to record. A change to bodies needs [`physics`](Self::physics).
    fn change(&mut self, change: SandboxChange);

    /// Returns the changes that have been made since the last call.
    fn take_unrecorded_changes(&mut self) -> Vec<SandboxChange>;

    /// Runs the first half of a step, in which the scripts decide.
    fn decide_from(&mut self, input: &TickInput) -> Result<(), Error>;

    /// Runs the second half of a step.
    fn advance(&mut self);

    /// Counts a tick whose first half has failed.
    fn skip_tick(&mut self);

    fn keyframe(&self) -> WorldKeyframe;

    /// Goes to a keyframe, which must come from the same kind of world.
    fn go_to_keyframe(&mut self, keyframe: &WorldKeyframe);

    /// Returns a short hash of how the last tick came out. Recordings store it.
    fn outcome(&self) -> u32;

    /// Returns a hash of the bodies, the projectiles and the minds.
    fn hash(&self) -> u64 {
        let bodies = self.bodies().map(|view| (view.body, view.is_alive, view.health()));
        Sandbox::hash_of(bodies, self.projectiles(), self.runtime())
    }
}

/// The state of a world between two ticks.
#[derive(Clone)]
pub(crate) enum WorldKeyframe {
    Sandbox(Arc<SandboxKeyframe>),
    Game(Arc<MirrorKeyframe>),
}

impl WorldKeyframe {
    /// Makes a world of the kind that this keyframe comes from, for it to be restored in.
    pub fn new_world(&self) -> Result<Box<dyn World>, Error> {
        Ok(match self {
            Self::Sandbox(keyframe) => {
                let config = Config::default().limits(keyframe.limits.clone());
                Box::new(Sandbox::new(Runtime::new(config)?))
            }
            Self::Game(_) => Box::new(GameMirror::default()),
        })
    }
}

/// An attack that is under way.
pub(crate) struct AttackView<'a> {
    pub attacker: BodyId,
    /// The action that started it, unless a player's button did.
    pub action: Option<ActionId>,
    pub attack: &'a Attack,
    /// The attack's age in seconds, before and after the last tick.
    pub ages: [f32; 2],
}
