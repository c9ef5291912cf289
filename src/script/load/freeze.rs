//! Makes sure that a loaded file can keep no state between calls. Each table that the file's result
//! reaches is frozen, and what cannot be frozen is refused.

use rustc_hash::FxHashSet;

use crate::{
    luau::{FunctionOrigin, LuaType, SourceLine, Stack},
    script::{
        bind::weak_table,
        context::{Fault, Loader, LocatedFault, USE_MEMORY},
    },
};

/// Adds a table of the library to `frozen`, with the tables and functions in it, so that they are
/// taken as they are.
pub(super) fn trust(lua: &Stack, table: i32, frozen: &mut FxHashSet<usize>) {
    frozen.insert(lua.identity(table));
    lua.for_each_entry(table, |_, value| match lua.type_of(value) {
        LuaType::Function => _ = frozen.insert(lua.identity(value)),
        LuaType::Table => trust(lua, value, frozen),
        _ => {}
    });
}

/// Freezes all that the value on top of the stack reaches.
pub(super) fn freeze(lua: &Stack, loader: &mut Loader) -> Result<(), LocatedFault> {
    let root = lua.top();
    let mut walk = FreezeWalk {
        lua,
        loader,
        queue: lua.push_table(0, 0),
        reached_from: Vec::new(),
        queued: FxHashSet::default(),
    };
    walk.enqueue(root, None);

    let mut visited = 0;
    while let Some(reached_from) = walk.reached_from.get(visited).cloned() {
        visited += 1;
        if lua.push_item(walk.queue, visited) == LuaType::Table {
            walk.visit_table(lua.top(), reached_from)?;
        } else {
            walk.visit_function(lua.top(), reached_from)?;
        }
        lua.set_top(walk.queue);
    }

    lua.set_top(root);
    let newly_frozen = walk.queued;
    loader.frozen.extend(newly_frozen);
    Ok(())
}

/// A breadth-first walk over tables and functions.
struct FreezeWalk<'a> {
    lua: &'a Stack,
    loader: &'a Loader,
    /// The position of a Lua list of all the objects found, so that depth takes no room on the stack.
    queue: i32,
    /// For each object in the queue, the start of the function through which it was reached.
    reached_from: Vec<Option<SourceLine>>,
    /// The identities of the objects in the queue.
    queued: FxHashSet<usize>,
}

impl FreezeWalk<'_> {
    fn enqueue(&mut self, at: i32, reached_from: Option<&SourceLine>) {
        let identity = self.lua.identity(at);
        if matches!(self.lua.type_of(at), LuaType::Table | LuaType::Function)
            && !self.loader.frozen.contains(&identity)
            && self.queued.insert(identity)
        {
            self.reached_from.push(reached_from.cloned());
            self.lua.push_copy(at);
            self.lua.set_item(self.queue, self.reached_from.len());
        }
    }

    fn visit_table(
        &mut self,
        table: i32,
        reached_from: Option<SourceLine>,
    ) -> Result<(), LocatedFault> {
        let lua = self.lua;
        lua.set_frozen(table, true);
        if lua.push_metatable(table) {
            let metatable = lua.top();
            if lua.push_field(metatable, "__mode") != LuaType::Nil {
                return Err(weak_table().at(reached_from));
            }
            self.enqueue(metatable, reached_from.as_ref());
        }
        lua.for_each_entry(table, |key, value| {
            self.enqueue(key, reached_from.as_ref());
            self.enqueue(value, reached_from.as_ref());
        });
        Ok(())
    }

    fn visit_function(
        &mut self,
        function: i32,
        reached_from: Option<SourceLine>,
    ) -> Result<(), LocatedFault> {
        let lua = self.lua;
        let Some(origin) = lua.function_origin(function) else {
            // A native that a file has made, such as the iterator of `gmatch`, keeps state in its upvalues.
            if lua.push_upvalue(function, 1).is_some() {
                let fault = Fault::new("an iterator made at file level would remember its place");
                return Err(fault.help("call `gmatch` inside the state").at(reached_from));
            }
            return Ok(());
        };

        self.refuse_upvalue_assignment(function, &origin)?;
        let mut number = 1;
        while lua.push_upvalue(function, number).is_some() {
            self.enqueue(lua.top(), Some(&origin.start));
            lua.pop();
            number += 1;
        }
        Ok(())
    }

    /// A function that outlives the load, and assigns one of its upvalues, keeps state in it.
    fn refuse_upvalue_assignment(
        &self,
        function: i32,
        origin: &FunctionOrigin,
    ) -> Result<(), LocatedFault> {
        let summary = self.loader.function_summary(origin);
        let Some(assignment) = summary.and_then(|summary| summary.assignments.first()) else {
            return Ok(());
        };
        let name =
            self.lua.push_upvalue(function, i32::from(assignment.upvalue) + 1).unwrap_or_default();
        let fault =
            Fault::new(format!("`{name}` is a file-level local, and cannot change in play"));
        Err(fault.help(USE_MEMORY).at(Some(SourceLine::new(&origin.start.path, assignment.line))))
    }
}
