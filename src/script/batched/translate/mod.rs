//! Translates the functions of a loaded behavior from Luau's bytecode into routines.
//!
//! The translator steps through a function as Luau would, with a *symbol* in each register: a value that is known
//! already, or the column that will hold it. All that a function can reach from file level is frozen, so helpers, modules
//! and their constants are known. A call of a helper is written out in place, and so is each round of a loop.
//! What cannot be translated ends its block with a fallback, which costs only the lanes that come that way.
//!
//! - `symbol` is what a register holds, and `heap` makes symbols of the values in the VM.
//! - `builder` collects a routine's blocks, and `allocate` then has its results share columns.
//! - `members` finds what a name after a dot or a colon may mean.
//! - `expressions` translates the operations that make values, `lists` those that make tables, and `loops` the loops.
//!   `function` follows the ways through a function.

mod allocate;
mod builder;
mod expressions;
mod function;
mod heap;
mod lists;
mod loops;
mod members;
mod symbol;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use self::{builder::RoutineBuilder, heap::HeapReader};
use super::{columns::ColumnStore, params::ParamLoader, pool::Pool, routine::Routine};
use crate::{
    luau::{FunctionSummary, Stack},
    mind::Schema,
    script::load::StackLayout,
};

/// The most instructions that are translated for one routine.
const MAX_ROUTINE_INSTRUCTIONS: usize = 2000;
/// The same for a whole behavior, which bounds the time that translating adds to a load.
const MAX_BEHAVIOR_INSTRUCTIONS: usize = 50_000;

/// The functions that may run in one state, each as an index into the behavior's routines.
pub(in crate::script) struct StateRoutines {
    pub enter: Option<usize>,
    pub exit: Option<usize>,
    /// The behavior's hook, and then those of the state's parents from the outermost in.
    pub always: Vec<usize>,
    /// The state's function, or the steps of its sequence.
    pub steps: Vec<usize>,
}

/// A behavior as the batch executor runs it.
pub(in crate::script) struct Translation {
    pub routines: Vec<Routine>,
    pub states: Vec<StateRoutines>,
    pub pool: Pool,
    pub columns: ColumnStore,
    pub params: ParamLoader,
}

/// Translates every state and hook. `functions` has what the bytecode says of each function, by its file.
pub(in crate::script) fn translate(
    lua: &Stack,
    stack: &StackLayout,
    schema: &Schema,
    functions: &BTreeMap<String, Vec<FunctionSummary>>,
) -> Translation {
    let top = lua.top();
    let mut translator = BehaviorTranslator {
        heap: HeapReader::new(lua, schema, functions),
        stack,
        routines: Vec::new(),
        routine_indexes: FxHashMap::default(),
        column_count: 0,
        instructions_left: MAX_BEHAVIOR_INSTRUCTIONS,
    };
    let mut states = Vec::new();
    for state in 0..schema.layout.states.len() {
        states.push(translator.translate_state(state));
    }
    lua.set_top(top);

    let BehaviorTranslator { heap, routines, column_count, .. } = translator;
    let HeapReader { mut pool, constants, used_params, .. } = heap;
    pool.end_translation();
    let columns = ColumnStore::new(constants, used_params.len(), column_count);
    Translation { routines, states, pool, columns, params: ParamLoader::new(used_params) }
}

struct BehaviorTranslator<'a> {
    heap: HeapReader<'a>,
    stack: &'a StackLayout,
    routines: Vec<Routine>,
    /// The index of each function's routine, by the function's identity.
    routine_indexes: FxHashMap<usize, usize>,
    /// The most columns that any routine needs.
    column_count: usize,
    instructions_left: usize,
}

impl BehaviorTranslator<'_> {
    fn translate_state(&mut self, state: usize) -> StateRoutines {
        let HeapReader { lua, schema, .. } = self.heap;
        let position = self.stack.state(state as u32);
        let mut steps = Vec::new();
        match schema.sequences[state] {
            None => steps.push(self.routine_for(position)),
            Some(sequence) => {
                for number in 1..=sequence.steps as usize {
                    lua.push_item(position, number);
                    steps.push(self.routine_for(lua.top()));
                    lua.pop();
                }
            }
        }

        let name = &schema.layout.states[state];
        let owners =
            [None].into_iter().chain(schema.parents[state].iter().map(|parent| Some(&**parent)));
        StateRoutines {
            enter: self.translate_hook(None, "enter", Some(name)),
            exit: self.translate_hook(None, "exit", Some(name)),
            always: owners.filter_map(|owner| self.translate_hook(owner, "always", None)).collect(),
            steps,
        }
    }

    fn translate_hook(
        &mut self,
        parent: Option<&str>,
        part: &str,
        name: Option<&str>,
    ) -> Option<usize> {
        let lua = self.heap.lua;
        let top = lua.top();
        let routine =
            self.stack.push_hook(lua, parent, part, name).then(|| self.routine_for(lua.top()));
        lua.set_top(top);
        routine
    }

    /// Returns the index of the routine for the function at this position, which is translated only once.
    fn routine_for(&mut self, function: i32) -> usize {
        let lua = self.heap.lua;
        let identity = lua.identity(function);
        if let Some(index) = self.routine_indexes.get(&identity) {
            return *index;
        }

        let top = lua.top();
        let allowed = self.instructions_left.min(MAX_ROUTINE_INSTRUCTIONS);
        let mut builder = RoutineBuilder::new(&mut self.heap, allowed);
        builder.translate_routine(function);
        self.instructions_left -= allowed - builder.instructions_left;
        let mut routine = builder.routine;
        lua.set_top(top);
        #[cfg(test)]
        super::sabotage::apply(&mut routine);

        self.column_count = self.column_count.max(allocate::share_columns(&mut routine));
        self.routine_indexes.insert(identity, self.routines.len());
        self.routines.push(routine);
        self.routines.len() - 1
    }
}
