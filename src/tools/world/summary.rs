//! What the history keeps of each tick, so that the workbench can show and search the past without seeking.

use glam::Vec2;

use super::{TickInput, World};
use crate::tools::sandbox::SandboxChange;
use lurcher::{
    BodyId, Event, Noise,
    introspect::{SignalKind, Transition},
    record::RuntimeCommand,
};

/// The most bodies whose poses are kept.
const MAX_POSES: usize = 32;
/// The most markers of one kind that are kept for one tick.
const MAX_MARKERS_OF_A_KIND: usize = 32;

/// Something that has happened in a tick.
#[derive(Clone, Debug)]
pub(crate) enum TickMarker {
    /// Of the enemies that make the same change in one tick, only the first has a marker.
    Transition(Transition),
    Hit {
        victim: BodyId,
        damage: f32,
    },
    Noise(Noise),
    Catch,
    /// The scripts or the level were loaded again.
    Reload,
    /// The designer has set a value, as with a slider.
    Setting,
    Fault(BodyId),
    /// An enemy's intent is not the one that it had in the game. Only the first such enemy has a marker.
    Differs(BodyId),
    /// The game has started anew or loaded a saved game, or some of its ticks are missing.
    Break,
}

/// Where a body was when the scripts saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub id: BodyId,
    pub position: Vec2,
    pub facing: Vec2,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TickSummary {
    /// The time at the end of the tick.
    pub seconds: f64,
    /// The poses of the first bodies in the frame.
    pub poses: Box<[Pose]>,
    pub markers: Box<[TickMarker]>,
}

impl TickSummary {
    /// Summarizes the tick that `world` has just played with `input`.
    pub(super) fn new(world: &(impl World + ?Sized), input: &TickInput) -> Self {
        let bodies = world.frame().bodies.iter().take(MAX_POSES);
        Self {
            seconds: world.seconds(),
            poses: bodies
                .map(|body| Pose { id: body.id, position: body.position, facing: body.facing })
                .collect(),
            markers: find_markers(world, input).into(),
        }
    }

    pub fn pose_of(&self, id: BodyId) -> Option<&Pose> {
        self.poses.iter().find(|pose| pose.id == id)
    }

    /// Returns roughly how many bytes the summary takes on the heap.
    pub(super) fn estimate_heap_bytes(&self) -> usize {
        size_of_val(&*self.poses) + size_of_val(&*self.markers)
    }
}

/// Returns the damage of an event that is a hit. A hit that does not say counts as 0.
pub(crate) fn damage_of(event: &Event) -> Option<f32> {
    let damage = || event.data.iter().rfind(|(name, _)| &**name == "damage")?.1.as_number();
    (&*event.name == "hit").then(|| damage().unwrap_or(0.0) as f32)
}

fn find_markers(world: &(impl World + ?Sized), input: &TickInput) -> Vec<TickMarker> {
    let runtime = world.runtime();
    let has_reload = input
        .commands()
        .any(|command| matches!(command, RuntimeCommand::Load(_) | RuntimeCommand::Level(_)));
    let has_catch =
        world.physics().is_some_and(|sandbox| sandbox.catches().last == Some(world.seconds()));
    let hits =
        world.frame().events.iter().filter_map(|event| {
            Some(TickMarker::Hit { victim: event.to, damage: damage_of(event)? })
        });
    let noises = runtime.signals().iter().filter_map(|signal| match signal.kind {
        SignalKind::Noise(noise) => Some(TickMarker::Noise(noise)),
        _ => None,
    });

    let mut markers = Vec::new();
    markers.extend(has_reload.then_some(TickMarker::Reload));
    markers
        .extend(input.changes.iter().any(SandboxChange::is_setting).then_some(TickMarker::Setting));
    markers.extend(has_catch.then_some(TickMarker::Catch));
    markers.extend(input.is_break().then_some(TickMarker::Break));
    markers.extend(input.enemies_differing_in(runtime).next().map(TickMarker::Differs));
    markers.extend(runtime.faulted().map(TickMarker::Fault).take(MAX_MARKERS_OF_A_KIND));
    markers.extend(hits.take(MAX_MARKERS_OF_A_KIND));
    markers.extend(noises.take(MAX_MARKERS_OF_A_KIND));
    markers
        .extend(distinct(runtime.transitions()).into_iter().cloned().map(TickMarker::Transition));
    markers
}

/// Returns the first of each set of transitions that differ only in their enemies.
fn distinct(transitions: &[Transition]) -> Vec<&Transition> {
    let mut firsts: Vec<&Transition> = Vec::new();
    for transition in transitions {
        let is_alike = |first: &&Transition| {
            first.new_state() == transition.new_state()
                && first.old_state() == transition.old_state()
                && first.behavior() == transition.behavior()
                && first.cause == transition.cause
        };
        if !firsts.iter().any(is_alike) {
            firsts.push(transition);
        }
    }
    firsts
}
