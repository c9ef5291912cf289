//! Derives from each primitive a loop that calls it for some lanes of a gang.

use super::{
    arguments::{FromLane, LaneArgument, PlainArgument, SharedValue},
    columns::Operand,
    gang::{Gang, LaneScript},
    lanes::LaneSet,
    results::IntoLane,
    value::LaneValue,
};
use crate::{
    luau::SourceLine,
    script::{
        context::{Effect, GameContext, MindContext, NoContext, PureContext, SharedContext},
        primitives::{
            self,
            declare::{Owner, PrimitiveDef},
            map_primitive_files,
        },
    },
};

/// One use of a primitive in a routine.
pub(super) struct PrimitiveCall<'a> {
    pub owner: Owner,
    /// The arguments, starting with the value before the colon if there is one.
    pub arguments: &'a [Operand],
    /// The columns for as many of the results as are kept.
    pub results: &'a [u32],
    pub line: &'a SourceLine,
}

/// The lanes in which a primitive has given no result.
#[derive(Default)]
pub(super) struct FailedLanes {
    /// Those in which it has needed the game.
    pub deferred: LaneSet,
    pub others: LaneSet,
}

pub(super) type LaneAdapter = fn(&mut Gang, &PrimitiveCall, LaneSet) -> FailedLanes;

/// Expands to the definitions of one file's primitives, and an adapter for each.
macro_rules! lane_adapters {
    ($file:ident: $($form:ident $class:ident $name:ident($($argument:ident),*))*) => {
        (primitives::$file::DEFS, &[$(lane_adapter!($file, $class, $name, $($argument),*)),*])
    };
}

macro_rules! lane_adapter {
    // A param can be declared only while a file loads.
    ($file:ident, LoadContext, $($rest:tt)*) => {
        |_, _, lanes| FailedLanes { others: lanes, ..FailedLanes::default() }
    };
    ($file:ident, $class:ident, $name:ident, $($argument:ident),*) => {{
        fn $name(gang: &mut Gang, primitive: &PrimitiveCall, lanes: LaneSet) -> FailedLanes {
            let Gang { inputs, columns, .. } = *gang;
            let (enemies, states) = (&mut *gang.enemies, &mut *gang.lanes);
            let (worker, pool) = (&mut *gang.worker, &mut *gang.pool);

            let mut count = 0_usize;
            $(
                let cells = columns.read_nth(primitive.arguments, count);
                let shared = cells.shared().map(|value| SharedValue::new(value, pool));
                let shared = shared.as_ref().map(SharedValue::argument);
                let shared = shared.as_ref().and_then(|shared| FromLane::from_shared(shared, inputs.scene));
                let previous = columns.read_nth(primitive.arguments, count.saturating_sub(1));
                let $argument = (cells, shared, previous, primitive.arguments.len().saturating_sub(count));
                count += 1;
            )*
            _ = count;
            let first_column = primitive.results.first().map(|column| columns.result(*column));
            let second_column = primitive.results.get(1).map(|column| columns.result(*column));

            let mut failed = FailedLanes::default();
            // The members of `me` are not those of another body.
            if primitive.owner == Owner::Me && primitive.arguments[0] != Operand::Me {
                let this = columns.read(primitive.arguments[0]);
                failed.others = lanes.those(|lane| this.get(lane) != LaneValue::Body(enemies[lane].me));
            }

            for lane in lanes - failed.others {
                let values = 'call: {
                    let enemy = &mut enemies[lane];
                    $(
                        let (cells, shared, previous, given_from_here) = &$argument;
                        let in_lane;
                        let $argument = match FromLane::copy_of(shared) {
                            Some(argument) => argument,
                            None => {
                                in_lane = LaneArgument {
                                    plain: PlainArgument { value: cells.get(lane), texts: pool.texts() },
                                    is_given: *given_from_here > 0,
                                    is_last: *given_from_here <= 1,
                                    previous: previous.get(lane),
                                    is_inspected: enemy.debug.is_some(),
                                    pool,
                                    scene: inputs.scene,
                                    vocabulary: &inputs.schema.vocabulary,
                                };
                                let Some(argument) = FromLane::from_lane(&in_lane) else { break 'call None };
                                argument
                            }
                        };
                    )*
                    let (mut call, steps_left) = inputs.call(enemy, &mut states[lane], worker);
                    let script = LaneScript { steps_left, line: primitive.line };
                    let result = primitives::$file::$name(&mut lane_context!($class, call, script), $($argument),*);
                    result.into_lane(&mut call, &script, pool)
                };

                if matches!($class::EFFECT, Effect::Shared | Effect::Game) && inputs.stand_in.must_defer.take() {
                    failed.deferred.insert(lane);
                } else if let Some([first, second]) = values {
                    if let Some(column) = first_column {
                        column[lane].set(first);
                    }
                    if let Some(column) = second_column {
                        column[lane].set(second);
                    }
                } else {
                    failed.others.insert(lane);
                }
            }
            failed
        }
        $name
    }};
}

macro_rules! lane_context {
    (NoContext, $call:ident, $script:ident) => {
        NoContext
    };
    ($class:ident, $call:ident, $script:ident) => {
        $class::new(&mut $call, &$script)
    };
}

const FILES: &[(&[PrimitiveDef], &[LaneAdapter])] = &map_primitive_files!(lane_adapters);

/// Returns every primitive with its adapter.
pub(super) fn all_adapters() -> impl Iterator<Item = (&'static PrimitiveDef, LaneAdapter)> {
    FILES.iter().flat_map(|(defs, adapters)| defs.iter().zip(adapters.iter().copied()))
}
