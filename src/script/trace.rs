//! Notes what one call does. A call that is not traced pays nothing for this.

use glam::Vec2;

use super::{
    fault::{describe, shorten},
    host::Host,
    vm::{Lua, MAX_TRACED, Outcome, Place},
};
use crate::{
    api::{Scripts, Value},
    mind::{ExecutedLine, Explanation, Layout, MemoryChange, Mind, PrimitiveUse},
    space::Scene,
};

/// Of one line, which may be a whole loop.
const MAX_USES: usize = 32;

fn spelled(value: &Value, scene: Scene) -> String {
    let short = |number: f64| (number * 1e3).round() / 1e3 + 0.0;
    match value {
        Value::Number(number) if number.abs() < 1e12 => short(*number).to_string(),
        Value::Vector(Vec2 { x, y }) => {
            format!("vec({}, {})", short((*x).into()), short((*y).into()))
        }
        _ => shorten(value.spelled_out(&|id| {
            scene.find(id).map_or("nil".to_owned(), |body| scene.body(body).label())
        })),
    }
}

fn spell(lua: &mut Lua, host: &Host, at: i32) -> String {
    let top = lua.top();
    let value = host.read(lua, at, "", host.limits).ok().zip(host.scene());
    lua.set_top(top);
    value.map_or_else(|| describe(lua, at), |(value, scene)| spelled(&value, scene))
}

/// What a native is to a script.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Function,
    Method,
    Field,
}

/// Runs a native, and notes it if a trace is on and has room.
pub(super) fn noting(
    lua: &mut Lua,
    host: &mut Host,
    name: &str,
    role: Role,
    run: impl FnOnce(&mut Lua, &mut Host) -> Outcome,
) -> Outcome {
    let has_room = |lines: &&Vec<(Place, Vec<PrimitiveUse>)>| {
        lines.len() < MAX_TRACED && lines.last().is_some_and(|(_, uses)| uses.len() < MAX_USES)
    };
    let Some(line) =
        lua.meter().trace.borrow().as_ref().filter(has_room).map(|lines| lines.len() - 1)
    else {
        return run(lua, host);
    };
    let given = if role == Role::Field { 1 } else { lua.top().min(16) };
    let mut arguments: Vec<_> = (1..=given).map(|at| spell(lua, host, at)).collect();
    let subject = (role != Role::Function && given > 0).then(|| arguments.remove(0));
    let outcome = run(lua, host);
    let (top, count) = (lua.top(), outcome.as_ref().map_or(0, |reply| reply.count()));
    let results = (top - count + 1..=top).map(|at| spell(lua, host, at)).collect();
    let used = PrimitiveUse {
        name: name.to_owned(),
        is_field: role == Role::Field,
        subject,
        arguments,
        results,
    };
    lua.meter().trace.borrow_mut().iter_mut().for_each(|lines| lines[line].1.push(used.clone()));
    outcome
}

/// What took a mind from `before` to `after`.
pub(super) fn explain(
    lines: Vec<(Place, Vec<PrimitiveUse>)>,
    scripts: &Scripts,
    layout: &Layout,
    scene: Scene,
    before: &Mind,
    after: &Mind,
) -> Explanation {
    let state = |state: u32| layout.states[state as usize].clone();
    let ran = |(Place { path, line }, uses): (Place, Vec<PrimitiveUse>)| {
        let text = scripts
            .text(&path)
            .and_then(|text| text.lines().nth(line as usize - 1))
            .unwrap_or_default();
        ExecutedLine {
            file: scripts.label(&path),
            line,
            text: shorten(text.trim().to_owned()),
            uses,
        }
    };
    let slots = layout
        .slots
        .iter()
        .zip(before.memory.iter().zip(&after.memory))
        .filter(|(_, (old, new))| old != new);
    Explanation {
        ran: true,
        came_from: (before.state != after.state).then(|| state(before.state)),
        state: state(after.state),
        next: after.next.map(state),
        is_cut_short: lines.len() >= MAX_TRACED,
        lines: lines.into_iter().map(ran).collect(),
        memory: slots
            .map(|((name, _), (old, new))| MemoryChange {
                name: name.clone(),
                before: spelled(old, scene),
                after: spelled(new, scene),
            })
            .collect(),
        fault: None,
    }
}
