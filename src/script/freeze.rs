//! Makes sure that a loaded file can keep no state: freezes each table that it reaches, and refuses
//! what cannot be frozen.

use std::convert::Infallible;

use rustc_hash::FxHashSet;

use super::{
    bytecode::{Assignment, Functions, Summary},
    fault::{Fault, USE_MEMORY},
    vm::{Kind, Lua, Place},
};

/// Why a file is refused, and where if that is known.
pub(super) type Refusal = (Fault, Option<Place>);

#[derive(Default)]
pub(super) struct Freezer {
    /// What was walked before. All of it stays alive for as long as the VM does.
    seen: FxHashSet<usize>,
}

impl Freezer {
    /// Takes the globals and the libraries as they are.
    pub fn trust(&mut self, lua: &mut Lua, table: i32) {
        self.seen.insert(lua.identity(table));
        let Ok(()) = lua.each_entry(table, |lua, _, value| {
            match lua.kind(value) {
                Kind::Function => _ = self.seen.insert(lua.identity(value)),
                Kind::Table => self.trust(lua, value),
                _ => {}
            }
            Ok::<_, Infallible>(())
        });
    }

    /// Freezes all that the value on top of the stack reaches.
    pub fn freeze(&mut self, lua: &mut Lua, functions: &Functions) -> Result<(), Refusal> {
        let root = lua.top();
        let mut walk = Walk { queue: lua.push_table(0, 0), found: Vec::new(), seen: &self.seen };
        let mut fresh = FxHashSet::default();
        walk.add(lua, &mut fresh, root, None);
        let mut next = 0;
        while let Some(holder) = walk.found.get(next).cloned() {
            next += 1;
            let kind = lua.item(walk.queue, next);
            let at = lua.top();
            if kind == Kind::Table {
                lua.set_frozen(at, true);
                if lua.metatable(at) {
                    if lua.field(at + 1, "__mode") != Kind::Nil {
                        return Err((weak_table(), holder));
                    }
                    walk.add(lua, &mut fresh, at + 1, holder.as_ref());
                }
                let Ok(()) = lua.each_entry(at, |lua, key, value| {
                    walk.add(lua, &mut fresh, key, holder.as_ref());
                    walk.add(lua, &mut fresh, value, holder.as_ref());
                    Ok::<_, Infallible>(())
                });
            } else if let Some((place, number)) = lua.origin(at) {
                refuse_assignment(
                    lua,
                    at,
                    &place,
                    functions.get(&place.path).and_then(|file| file.get(number)),
                )?;
                for n in (1..).take_while(|n| lua.upvalue(at, *n).is_some()).collect::<Vec<i32>>() {
                    walk.add(lua, &mut fresh, at + n, Some(&place));
                }
            } else if lua.upvalue(at, 1).is_some() {
                let fault = Fault::new("an iterator made at file level would remember its place");
                return Err((fault.help("call `gmatch` inside the state"), holder));
            }
            lua.set_top(walk.queue);
        }
        lua.set_top(root);
        self.seen.extend(fresh);
        Ok(())
    }
}

fn refuse_assignment(
    lua: &Lua,
    function: i32,
    place: &Place,
    summary: Option<&Summary>,
) -> Result<(), Refusal> {
    let first = summary.and_then(|summary| summary.assignments.first());
    let Some(Assignment { upvalue, line }) = first else { return Ok(()) };
    let name = lua.upvalue(function, i32::from(*upvalue) + 1).unwrap_or_default();
    let fault = Fault::new(format!("`{name}` is a file-level local, and cannot change in play"));
    Err((fault.help(USE_MEMORY), Some(Place { path: place.path.clone(), line: *line })))
}

pub(super) fn weak_table() -> Fault {
    Fault::new("`__mode` is not available: a weak table empties differently in each run")
        .help(USE_MEMORY)
}

/// The tables and functions still to look at, in a Lua list so that depth costs no stack.
struct Walk<'a> {
    queue: i32,
    /// For each, the function through which it was reached.
    found: Vec<Option<Place>>,
    seen: &'a FxHashSet<usize>,
}

impl Walk<'_> {
    fn add(&mut self, lua: &mut Lua, fresh: &mut FxHashSet<usize>, at: i32, by: Option<&Place>) {
        let identity = lua.identity(at);
        if matches!(lua.kind(at), Kind::Table | Kind::Function)
            && !self.seen.contains(&identity)
            && fresh.insert(identity)
        {
            self.found.push(by.cloned());
            lua.push_copy(at);
            lua.set_item(self.queue, self.found.len());
        }
    }
}
