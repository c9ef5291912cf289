//! The types that primitives return.
//!
//! Besides the types here, a primitive can return nothing, a `bool`, a number, a vector, text, bodies
//! or a `Value`. It is a fault if an `f32` or a vector is not finite.

use std::sync::Arc;

use glam::Vec2;

use super::{arguments::FilterFunction, declare::script_types};
use crate::{
    api::Value,
    level::Link,
    math,
    mind::PlaceScore,
    nav::NoRoute,
    script::context::{CallContext, Fault, MindContext},
    space::BodyIndex,
};

script_types! {
    () => "()",
    String => "string",
    Option<&str> => "string?",
    Option<Arc<str>> => "string?",
    Option<StateName> => "string?",
    Vec<Vec2> => "{ Vector }",
    Vec<NodeIndex> => "{ Node }",
    ScoredPlace => "(Vector?, number?)",
    Option<SeenProjectile> => "Projectile?",
    Vec<SeenProjectile> => "{ Projectile }",
    Option<Vec2> => "Vector?",
    Option<BodyIndex> => "Body?",
    Vec<BodyIndex> => "{ Body }",
    FirstAccepted => "Body?",
    Option<NodeIndex> => "Node?",
    ScoredNode => "(Node?, number?)",
    ParamIndex => "Param",
    Value => "any",
    RouteResult<FollowStatus> => "(string, string?)",
    RouteResult<f32> => "(number?, string?)",
    RouteResult<Option<Link>> => "(Step?, string?)",
    RouteResult<Vec<Link>> => "({ Step }?, string?)",
}

/// The steps that a ray or a trial move costs. Handing a [`Link`] to a script costs as much.
pub(in crate::script) const PROBE_STEPS: usize = 8;

/// The name of a state, by its index.
pub(in crate::script) enum StateName {
    /// A state of the behavior that is running.
    Own(u32),
    /// A state of the behavior with the first index.
    Observed(u32, u32),
}

impl StateName {
    pub fn text<'a>(self, call: &CallContext<'a>) -> &'a str {
        match self {
            Self::Own(state) => &call.inputs.schema.layout.states[state as usize],
            Self::Observed(behavior, state) => {
                &call.shared.observed.layouts[behavior as usize].states[state as usize]
            }
        }
    }
}

/// Two results: a place and its score.
pub(in crate::script) struct ScoredPlace(pub Option<PlaceScore>);

/// The table that describes a projectile to a script.
pub(in crate::script) struct SeenProjectile(pub Value);

/// The index of a node among the level's nodes.
pub(in crate::script) struct NodeIndex(pub usize);

/// The index of a param among those that the load has declared.
pub(in crate::script) struct ParamIndex(pub u32);

/// Two results: a node and its score.
pub(in crate::script) struct ScoredNode {
    pub node: Option<NodeIndex>,
    pub score: Option<f32>,
}

/// What a search for a route found. With no route, a script gets the reason as a second result.
pub(in crate::script) type RouteResult<T> = Result<T, NoRoute>;

/// How far along its route an enemy is.
pub(in crate::script) enum FollowStatus {
    Moving,
    Arrived,
}

impl FollowStatus {
    /// What a script gets in place of a status when there is no route.
    pub const NO_ROUTE: &str = "no_route";

    pub fn text(self) -> &'static str {
        match self {
            Self::Moving => "moving",
            Self::Arrived => "arrived",
        }
    }
}

/// The first of some bodies that a script's filter accepts. The executor calls the filter after the
/// primitive has returned, and then lets the primitive finish.
pub(in crate::script) struct FirstAccepted {
    pub candidates: Vec<BodyIndex>,
    /// With no filter, the first candidate is accepted.
    pub filter: Option<FilterFunction>,
    /// Is given the result before the script gets it.
    pub finish: fn(&mut MindContext, Option<BodyIndex>),
}

/// Returns `vector`, or if it is not finite, a fault that blames `function`.
#[inline(always)]
pub(in crate::script) fn finite(vector: Vec2, function: &str) -> Result<Vec2, Fault> {
    if math::is_finite(vector) { Ok(vector) } else { Err(too_large(function)) }
}

#[cold]
#[inline(never)]
pub(in crate::script) fn too_large(function: &str) -> Fault {
    Fault::new(format!("the result of `{function}` is too large to be a number"))
}
