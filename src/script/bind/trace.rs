//! Records each use of a primitive, with its arguments and results, while an enemy is being
//! explained. A call that is not traced pays nothing for this.

use glam::Vec2;

use super::{
    host::{Host, Lua, NativeResult},
    stack::describe,
};
use crate::{
    api::{Limits, Value},
    luau::{LuaType, Stack},
    mind::PrimitiveUse,
    script::context::truncate,
    space::Scene,
};

/// The most uses that are recorded for one line, which may be a whole loop.
const MAX_USES_PER_LINE: usize = 32;
const MAX_TRACED_ARGUMENTS: i32 = 16;
/// A table with more values than this, at any depth, is not written out.
const MAX_SHOWN_VALUES: usize = 64;

/// How a script has used a native.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::script) enum UseForm {
    Function,
    Method,
    Field,
}

/// Runs `native`, and records its use under `name` if a trace is on and has room.
pub(in crate::script) fn run_traced(
    lua: &mut Lua,
    host: &mut Host,
    name: &str,
    form: UseForm,
    native: impl FnOnce(&mut Lua, &mut Host) -> NativeResult,
) -> NativeResult {
    let Some(line) = line_with_room(host) else { return native(lua, host) };

    let argument_count =
        if form == UseForm::Field { 1 } else { lua.top().min(MAX_TRACED_ARGUMENTS) };
    let mut arguments: Vec<_> = (1..=argument_count).map(|at| text_at(lua, host, at)).collect();
    let has_subject = form != UseForm::Function && !arguments.is_empty();
    let subject = has_subject.then(|| arguments.remove(0));

    let outcome = native(lua, host);

    let result_count = outcome.as_ref().map_or(0, |ending| ending.value_count());
    let top = lua.top();
    let results = (top - result_count + 1..=top).map(|at| text_at(lua, host, at)).collect();
    let is_field = form == UseForm::Field;
    let name = name.to_owned();
    let call = host.phase.call(&name).ok();
    let reason = call.and_then(|call| call.debug.as_mut()?.reason.take());
    if let Some(trace) = &mut host.state.trace {
        let used = PrimitiveUse { name, is_field, subject, arguments, results, reason };
        trace.lines[line].uses.push(used);
    }
    outcome
}

/// Returns the index in the trace of the line that is running, if it can take another use.
fn line_with_room(host: &Host) -> Option<usize> {
    let trace = host.state.trace.as_ref().filter(|trace| !trace.is_truncated)?;
    (trace.lines.last()?.uses.len() < MAX_USES_PER_LINE).then(|| trace.lines.len() - 1)
}

/// Returns the value at `at` as an explanation shows it.
pub(super) fn text_at(lua: &Stack, host: &Host, at: i32) -> String {
    match (read_small_value(lua, host, at), host.phase.scene()) {
        (Some(value), Some(scene)) => value_text(&value, scene),
        _ => describe(lua, at),
    }
}

/// Returns the value at `at`, unless memory could not hold it, or it is a table that is too large to show.
pub(super) fn read_small_value(lua: &Stack, host: &Host, at: i32) -> Option<Value> {
    if lua.type_of(at) != LuaType::Table {
        return host.try_read_value(lua, at, host.limits);
    }
    // The reader gives up as soon as a table is well past the limit, so a large one costs no more than a small one.
    host.try_read_value(lua, at, &Limits { memory_values: MAX_SHOWN_VALUES, ..host.limits.clone() })
}

/// Returns a value as an explanation shows it, with a number or a vector rounded to three decimals.
pub(in crate::script) fn value_text(value: &Value, scene: Scene) -> String {
    // Adding 0 turns -0 into 0.
    let round = |number: f64| (number * 1e3).round() / 1e3 + 0.0;
    let body_name = |id| scene.find(id).map_or("nil".to_owned(), |body| scene.body(body).label());
    match value {
        Value::Number(number) if number.abs() < 1e12 => round(*number).to_string(),
        Value::Vector(Vec2 { x, y }) => {
            format!("vec({}, {})", round((*x).into()), round((*y).into()))
        }
        Value::Table(table) if value.size() > MAX_SHOWN_VALUES => {
            format!("a table of {}", table.iter().len())
        }
        _ => truncate(value.to_full_text(&body_name)),
    }
}
