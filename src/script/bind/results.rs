//! Pushes the result of a primitive on the Lua stack.

use std::sync::Arc;

use glam::Vec2;

use super::{
    host::{Host, Lua, NativeResult},
    stack::{PARAM_TAG, charge, push_body, push_node},
};
use crate::{
    api::Value,
    level::Link,
    luau::{NativeReturn, Stack},
    script::{
        context::{Fault, MindContext},
        primitives::results::{
            FirstAccepted, FollowStatus, NodeIndex, PROBE_STEPS, ParamIndex, RouteResult,
            ScoredNode, ScoredPlace, SeenProjectile, StateName, finite, too_large,
        },
    },
    space::BodyIndex,
};

/// A type that a primitive can return.
pub(super) trait ReturnValue {
    /// Pushes the results of the primitive called `function`.
    fn push(self, lua: &mut Lua, host: &mut Host, function: &str) -> NativeResult;
}

/// Implements [`ReturnValue`] for a type that is one Lua value, from a closure that pushes it.
macro_rules! one_value {
    ($type:ty, |$lua:ident, $value:ident $(, $host:pat_param, $function:pat_param)?| $push:expr) => {
        impl ReturnValue for $type {
            #[inline(always)]
            fn push(self, $lua: &mut Lua, _host: &mut Host, _function: &str) -> NativeResult {
                let $value = self;
                $(
                    let $host = _host;
                    let $function = _function;
                )?
                $push;
                Ok(NativeReturn::values(1))
            }
        }
    };
}

one_value!(bool, |lua, flag| lua.push_bool(flag));
one_value!(f64, |lua, number| lua.push_number(number));
one_value!(f32, |lua, number, _, function| {
    if !number.is_finite() {
        return Err(too_large(function));
    }
    lua.push_number(number.into());
});
one_value!(Option<f32>, |lua, number| push_optional_number(lua, number));
one_value!(Vec2, |lua, vector, _, function| lua.push_vector(finite(vector, function)?));
one_value!(Option<Vec2>, |lua, vector, _, function| match vector {
    Some(vector) => lua.push_vector(finite(vector, function)?),
    None => lua.push_nil(),
});

one_value!(String, |lua, text| lua.push_text(&text));
one_value!(Option<&str>, |lua, text| push_optional_text(lua, text));
one_value!(Option<Arc<str>>, |lua, text| push_optional_text(lua, text.as_deref()));
one_value!(Option<StateName>, |lua, state, host, function| {
    let call = host.phase.call(function)?;
    push_optional_text(lua, state.map(|state| state.text(call)));
});
one_value!(Option<BodyIndex>, |lua, body| push_body(lua, body));
one_value!(Vec<BodyIndex>, |lua, bodies| push_list(lua, bodies, |body| push_body(lua, Some(body))));
one_value!(Vec<NodeIndex>, |lua, nodes| push_list(lua, nodes, |node| push_node(lua, Some(node.0))));
one_value!(Vec<Vec2>, |lua, points| push_list(lua, points, |point| lua.push_vector(point)));
one_value!(Option<SeenProjectile>, |lua, seen, host, _| {
    host.push_value(lua, &seen.map_or(Value::Nil, |seen| seen.0))?;
});
one_value!(Vec<SeenProjectile>, |lua, seen, host, _| {
    host.push_value(lua, &seen.into_iter().map(|seen| seen.0).collect())?;
});
one_value!(Option<NodeIndex>, |lua, node| push_node(lua, node.map(|node| node.0)));
one_value!(ParamIndex, |lua, param| lua.push_light_userdata(PARAM_TAG, param.0));
one_value!(Value, |lua, value, host, _| host.push_value(lua, &value)?);

/// Pushes a list of `items`. `push_item` must push one value.
#[inline(always)]
fn push_list<T>(lua: &Stack, items: Vec<T>, push_item: impl Fn(T)) {
    let list = lua.push_table(items.len(), 0);
    for (item, index) in items.into_iter().zip(1..) {
        push_item(item);
        lua.set_item(list, index);
    }
}

#[inline(always)]
fn push_optional_number(lua: &Stack, number: Option<f32>) {
    match number {
        Some(number) => lua.push_number(number.into()),
        None => lua.push_nil(),
    }
}

fn push_optional_text(lua: &Stack, text: Option<&str>) {
    match text {
        Some(text) => lua.push_text(text),
        None => lua.push_nil(),
    }
}

impl ReturnValue for () {
    #[inline(always)]
    fn push(self, _: &mut Lua, _: &mut Host, _: &str) -> NativeResult {
        Ok(NativeReturn::values(0))
    }
}

impl<T: ReturnValue> ReturnValue for Result<T, Fault> {
    #[inline(always)]
    fn push(self, lua: &mut Lua, host: &mut Host, function: &str) -> NativeResult {
        self?.push(lua, host, function)
    }
}

impl ReturnValue for ScoredNode {
    fn push(self, lua: &mut Lua, _: &mut Host, _: &str) -> NativeResult {
        push_node(lua, self.node.map(|node| node.0));
        push_optional_number(lua, self.score);
        Ok(NativeReturn::values(2))
    }
}

impl ReturnValue for ScoredPlace {
    fn push(self, lua: &mut Lua, host: &mut Host, function: &str) -> NativeResult {
        self.0.map(|place| place.at).push(lua, host, function)?;
        push_optional_number(lua, self.0.map(|place| place.score));
        Ok(NativeReturn::values(2))
    }
}

impl ReturnValue for FirstAccepted {
    fn push(self, lua: &mut Lua, host: &mut Host, function: &str) -> NativeResult {
        let mut accepted = None;
        for candidate in self.candidates {
            if let Some(filter) = self.filter {
                lua.set_top(filter.handle);
                lua.push_copy(filter.handle);
                push_body(lua, Some(candidate));
                if !lua.call(host, 1, Some(1)) {
                    return Ok(NativeReturn::RAISE);
                }
                if !lua.is_truthy(-1) {
                    continue;
                }
            }
            accepted = Some(candidate);
            break;
        }

        let script: &Stack = lua;
        (self.finish)(&mut MindContext::new(host.phase.call(function)?, script), accepted);
        accepted.push(lua, host, function)
    }
}

/// What a search for a route can find.
trait RouteValue {
    /// The first result when there is no route. The second result is the reason.
    const WITH_NO_ROUTE: Option<&'static str> = None;

    /// Pushes one value.
    fn push_found(self, lua: &Stack) -> Result<(), Fault>;
}

impl<T: RouteValue> ReturnValue for RouteResult<T> {
    fn push(self, lua: &mut Lua, _: &mut Host, _: &str) -> NativeResult {
        match self {
            Ok(found) => {
                found.push_found(lua)?;
                Ok(NativeReturn::values(1))
            }
            Err(reason) => {
                push_optional_text(lua, T::WITH_NO_ROUTE);
                lua.push_text(reason.text());
                Ok(NativeReturn::values(2))
            }
        }
    }
}

impl RouteValue for FollowStatus {
    const WITH_NO_ROUTE: Option<&'static str> = Some(Self::NO_ROUTE);

    fn push_found(self, lua: &Stack) -> Result<(), Fault> {
        lua.push_text(self.text());
        Ok(())
    }
}

impl RouteValue for f32 {
    fn push_found(self, lua: &Stack) -> Result<(), Fault> {
        lua.push_number(self.into());
        Ok(())
    }
}

impl RouteValue for Option<Link> {
    fn push_found(self, lua: &Stack) -> Result<(), Fault> {
        let Some(link) = self else {
            lua.push_nil();
            return Ok(());
        };
        push_link(lua, &link)
    }
}

impl RouteValue for Vec<Link> {
    fn push_found(self, lua: &Stack) -> Result<(), Fault> {
        let list = lua.push_table(self.len(), 0);
        for (link, index) in self.iter().zip(1..) {
            push_link(lua, link)?;
            lua.set_item(list, index);
        }
        Ok(())
    }
}

/// Pushes a link as the table that scripts call a step.
fn push_link(lua: &Stack, link: &Link) -> Result<(), Fault> {
    let table = lua.push_table(0, 7);
    lua.push_text(&link.kind.to_string());
    lua.set_field(table, "kind");
    for (name, point) in [("takeoff", link.takeoff), ("landing", link.landing)] {
        lua.push_vector(point);
        lua.set_field(table, name);
    }
    for (name, number) in
        [("speed", link.speed), ("jump", link.jump), ("climb", link.climb), ("cost", link.cost)]
    {
        lua.push_number(number.into());
        lua.set_field(table, name);
    }
    charge(lua, PROBE_STEPS)
}
