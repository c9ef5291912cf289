//! What the history keeps of each tick, so that the workbench can draw trails and timeline markers without seeking.

use glam::Vec2;

use super::{TickInput, World};
use lurcher::{BodyId, record::RuntimeCommand};

/// The greatest number of positions, and of markers, that are kept for one tick.
const MAX_SUMMARIZED: usize = 256;

/// A kind of occurrence that the workbench marks on its timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimelineMarker {
    StateChange,
    /// A script gave its body an impulse.
    Punch,
    Catch,
    /// The scripts or the level were loaded again.
    Reload,
    Fault,
    /// An enemy's intent is not the one that it had in the game.
    Differs,
    /// The game has started anew or loaded a saved game, or some of its ticks are missing.
    Break,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TickSummary {
    /// The time at the end of the tick.
    pub seconds: f64,
    /// Where each body was when the scripts saw it.
    pub positions: Box<[(BodyId, Vec2)]>,
    /// The tick's markers, each with the body that it is about, if any.
    pub markers: Vec<(TimelineMarker, Option<BodyId>)>,
}

impl TickSummary {
    /// Summarizes the tick that `world` has just played with `input`.
    pub(super) fn new(world: &(impl World + ?Sized), input: &TickInput) -> Self {
        let bodies = world.frame().bodies.iter().take(MAX_SUMMARIZED);
        Self {
            seconds: world.seconds(),
            positions: bodies.map(|body| (body.id, body.position)).collect(),
            markers: find_markers(world, input),
        }
    }

    /// Returns roughly how many bytes the summary takes on the heap.
    pub(super) fn estimate_heap_bytes(&self) -> usize {
        size_of_val(&*self.positions) + 24 * self.markers.capacity()
    }
}

/// Returns the markers of the last tick. The rarer kinds come first, so that a crowd does not push them past the limit.
fn find_markers(
    world: &(impl World + ?Sized),
    input: &TickInput,
) -> Vec<(TimelineMarker, Option<BodyId>)> {
    let runtime = world.runtime();
    let decisions = runtime.decisions();
    let has_reload = input
        .commands()
        .any(|command| matches!(command, RuntimeCommand::Load(_) | RuntimeCommand::Level(_)));
    let mut markers = if has_reload { vec![(TimelineMarker::Reload, None)] } else { Vec::new() };
    if world.physics().is_some_and(|sandbox| sandbox.catches().last == Some(world.seconds())) {
        markers.push((TimelineMarker::Catch, None));
    }
    markers.extend(input.is_break().then_some((TimelineMarker::Break, None)));
    markers.extend(runtime.faulted().map(|id| (TimelineMarker::Fault, Some(id))));
    markers
        .extend(input.enemies_differing_in(runtime).map(|id| (TimelineMarker::Differs, Some(id))));

    let punching = decisions.intents().filter(|(_, intent)| intent.impulse != Vec2::ZERO);
    markers.extend(punching.map(|(id, _)| (TimelineMarker::Punch, Some(id))));

    let in_new_state = runtime.minds().filter(|(id, mind)| {
        mind.state_time() == 0.0 && mind.time() > 0.0 && decisions.intent(*id).is_some()
    });
    markers.extend(in_new_state.map(|(id, _)| (TimelineMarker::StateChange, Some(id))));

    markers.truncate(MAX_SUMMARIZED);
    markers
}
