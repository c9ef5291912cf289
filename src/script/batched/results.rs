//! Turns the result of a primitive into a lane's values.

use std::sync::Arc;

use glam::Vec2;

use super::{
    gang::LaneScript,
    pool::Pool,
    value::LaneValue::{self, Nil},
};
use crate::{
    api::Value,
    level::Link,
    math,
    script::{
        context::{CallContext, Fault, MindContext},
        primitives::results::{
            FirstAccepted, FollowStatus, NodeIndex, RouteResult, ScoredNode, ScoredPlace,
            SeenProjectile, StateName,
        },
    },
    space::BodyIndex,
};

/// The first and the second result of a call. One that the call does not give is nil.
pub(super) type LaneResults = [LaneValue; 2];

/// A type that a primitive can return. Converting it gives `None` for a fault, and for a value that no lane can hold.
pub(super) trait IntoLane: Sized {
    fn into_lane(
        self,
        _call: &mut CallContext,
        _script: &LaneScript,
        _pool: &mut Pool,
    ) -> Option<LaneResults> {
        None
    }
}

/// Implements [`IntoLane`] for a type that is one Lua value, from a closure that converts it.
macro_rules! one_lane_value {
    ($type:ty, |$value:pat_param, $call:pat_param, $pool:pat_param| $convert:expr) => {
        impl IntoLane for $type {
            #[inline(always)]
            fn into_lane(
                self,
                $call: &mut CallContext,
                _: &LaneScript,
                $pool: &mut Pool,
            ) -> Option<LaneResults> {
                let $value = self;
                let first: Option<LaneValue> = $convert;
                Some([first?, Nil])
            }
        }
    };
}

one_lane_value!((), |(), _, _| Some(Nil));
one_lane_value!(bool, |flag, _, _| Some(LaneValue::Bool(flag)));
one_lane_value!(f64, |number, _, _| Some(LaneValue::Number(number)));
one_lane_value!(f32, |number, _, _| number.is_finite().then(|| LaneValue::Number(number.into())));
one_lane_value!(Vec2, |vector, _, _| math::is_finite(vector).then(|| LaneValue::vector(vector)));
one_lane_value!(BodyIndex, |body, _, _| Some(LaneValue::Body(body)));
one_lane_value!(NodeIndex, |node, _, _| Some(LaneValue::Node(node.0 as u32)));
one_lane_value!(&str, |text, _, pool| pool.text_value(text));
one_lane_value!(String, |text, _, pool| pool.text_value(&text));
one_lane_value!(Arc<str>, |text, _, pool| pool.text_value(&text));
one_lane_value!(StateName, |state, call, pool| pool.text_value(state.text(call)));
one_lane_value!(Value, |value, call, pool| pool.lane_value(&value, call.scene()));

impl<T: IntoLane> IntoLane for Option<T> {
    #[inline(always)]
    fn into_lane(
        self,
        call: &mut CallContext,
        script: &LaneScript,
        pool: &mut Pool,
    ) -> Option<LaneResults> {
        match self {
            Some(value) => value.into_lane(call, script, pool),
            None => Some([Nil, Nil]),
        }
    }
}

impl<T: IntoLane> IntoLane for Result<T, Fault> {
    #[inline(always)]
    fn into_lane(
        self,
        call: &mut CallContext,
        script: &LaneScript,
        pool: &mut Pool,
    ) -> Option<LaneResults> {
        self.ok()?.into_lane(call, script, pool)
    }
}

impl IntoLane for RouteResult<FollowStatus> {
    #[inline]
    fn into_lane(
        self,
        _: &mut CallContext,
        _: &LaneScript,
        pool: &mut Pool,
    ) -> Option<LaneResults> {
        Some(match self {
            Ok(status) => [pool.text_value(status.text())?, Nil],
            Err(reason) => {
                [pool.text_value(FollowStatus::NO_ROUTE)?, pool.text_value(reason.text())?]
            }
        })
    }
}

impl IntoLane for RouteResult<f32> {
    fn into_lane(
        self,
        _: &mut CallContext,
        _: &LaneScript,
        pool: &mut Pool,
    ) -> Option<LaneResults> {
        Some(match self {
            Ok(seconds) => [LaneValue::Number(seconds.into()), Nil],
            Err(reason) => [Nil, pool.text_value(reason.text())?],
        })
    }
}

impl IntoLane for FirstAccepted {
    /// A lane holds no function, so there is no filter.
    fn into_lane(
        self,
        call: &mut CallContext,
        script: &LaneScript,
        pool: &mut Pool,
    ) -> Option<LaneResults> {
        let accepted = self.candidates.first().copied();
        (self.finish)(&mut MindContext::new(call, script), accepted);
        accepted.into_lane(call, script, pool)
    }
}

// These are tables, or come of calls that take one.
impl<T> IntoLane for Vec<T> {}
impl IntoLane for SeenProjectile {}
impl IntoLane for RouteResult<Option<Link>> {}
impl IntoLane for RouteResult<Vec<Link>> {}
impl IntoLane for ScoredNode {}
impl IntoLane for ScoredPlace {}
