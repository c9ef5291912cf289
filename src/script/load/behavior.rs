//! Loads one behavior, from its name to a VM that is ready to be called.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    environment::new_vm, files::run_file, marks::is_behavior, reader::BehaviorReader,
    schema::read_schema, sequences::push_steps,
};
use crate::{
    api::{Limits, Scripts},
    diagnostic::Diagnostic,
    luau::{Budget, FunctionSummary, LuaType, Stack, Vm},
    mind::Schema,
    script::{
        bind::{BindingState, Bindings, Host, Lua, ParamTable, Phase, PrintedLine, push_mem},
        context::{LoadInputs, Loader, call_budget},
    },
};

/// A file loads only once, so it may take this many times longer over long strings than a call may.
const LOAD_WORK_FACTOR: u64 = 20;

/// All that a load has produced, whether or not it succeeded.
pub(in crate::script) struct LoadOutput {
    pub inputs: LoadInputs,
    /// `None` for a file that runs well and returns no behavior, as a module does.
    pub behavior: Result<Option<LoadedBehavior>, Diagnostic>,
    pub prints: Vec<PrintedLine>,
}

pub(in crate::script) struct LoadedBehavior {
    pub schema: Schema,
    /// The path of the file that returned the behavior.
    pub path: String,
    pub code: BehaviorVm,
    /// What the bytecode says of each function, by its file's path and then by its index.
    pub functions: BTreeMap<String, Vec<FunctionSummary>>,
}

/// A VM that holds one behavior's code.
pub(in crate::script) struct BehaviorVm {
    pub vm: Vm<Bindings>,
    pub bindings: BindingState,
    pub params: ParamTable,
    pub stack: StackLayout,
}

/// The positions of a behavior's parts, which stay on its VM's stack between calls.
#[derive(Clone, Copy)]
pub(in crate::script) struct StackLayout {
    /// The table that the file returned.
    pub behavior: i32,
    /// The value `p`.
    pub params: i32,
    /// The value `mem`. The states follow it, in the order of the behavior's layout.
    pub memory: i32,
    /// The height of the stack between calls.
    pub top: i32,
}

impl StackLayout {
    /// Returns the position of a state, which is a function or a flat list of steps.
    #[inline(always)]
    pub fn state(&self, state: u32) -> i32 {
        self.memory + 1 + state as i32
    }

    /// Pushes `owner[part]`, or `owner[part][name]`, and returns whether that is a function. The owner is the behavior's
    /// `parent` of that name, or else the behavior itself. Other values may be left under the result.
    pub fn push_hook(
        &self,
        lua: &Stack,
        parent: Option<&str>,
        part: &str,
        name: Option<&str>,
    ) -> bool {
        let mut owner = self.behavior;
        if let Some(parent) = parent {
            lua.push_field(owner, "parents");
            lua.push_field(-1, parent);
            owner = lua.top();
        }
        let mut hook_type = lua.push_field(owner, part);
        if let Some(name) = name
            && hook_type == LuaType::Table
        {
            hook_type = lua.push_field(-1, name);
        }
        hook_type == LuaType::Function
    }
}

/// Loads the file called `name`, with the modules that it requires.
pub(in crate::script) fn load_behavior(
    name: &str,
    scripts: &Arc<Scripts>,
    limits: &Limits,
) -> LoadOutput {
    let mut loader = Loader::new(scripts);
    let mut prints = Vec::new();
    let (vm, bindings) = match new_vm(&mut loader, limits) {
        Ok(ready) => ready,
        Err(unknown_luau) => {
            let error = Diagnostic::error(&scripts.label(name), unknown_luau.to_string());
            return LoadOutput { inputs: LoadInputs::default(), behavior: Err(error), prints };
        }
    };
    let behavior = run_and_read(name, &mut loader, vm, bindings, limits, &mut prints);
    LoadOutput { inputs: loader.inputs, behavior, prints }
}

fn run_and_read(
    name: &str,
    loader: &mut Loader,
    mut vm: Vm<Bindings>,
    mut bindings: BindingState,
    limits: &Limits,
    prints: &mut Vec<PrintedLine>,
) -> Result<Option<LoadedBehavior>, Diagnostic> {
    let scripts = loader.scripts.clone();
    let default_path = format!("{name}.lua");
    let path = match loader.find_file(name) {
        Ok(found) => found.unwrap_or(default_path),
        Err(fault) => return Err(fault.at(None).into_diagnostic(&scripts, &default_path)),
    };

    let lua = vm.lua();
    let budget = call_budget(limits, 1);
    lua.meter().start(Budget { nanoseconds: budget.nanoseconds * LOAD_WORK_FACTOR, ..budget });
    let mut host = Host { limits, state: &mut bindings, phase: Phase::Loading(loader) };
    let outcome = run_file(lua, &mut host, &path);
    prints.append(&mut bindings.prints);
    if let Err(fault) = outcome {
        let failure = loader.failure.take();
        return Err(failure.unwrap_or_else(|| fault.at(None).into_diagnostic(&scripts, &path)));
    }

    let table = lua.top();
    if !is_behavior(lua, table) {
        return Ok(None);
    }
    let schema = read_schema(&BehaviorReader { lua, loader, limits, table }, name)
        .map_err(|fault| fault.into_diagnostic(&scripts, &path))?;

    let (params, stack) = lay_out_stack(lua, table, &schema);
    lua.end_load();
    let code = BehaviorVm { vm, bindings, params, stack };
    Ok(Some(LoadedBehavior {
        schema,
        path,
        code,
        functions: std::mem::take(&mut loader.functions),
    }))
}

/// Pushes `p`, `mem` and each state, so that a call need look nothing up.
fn lay_out_stack(lua: &Lua, behavior: i32, schema: &Schema) -> (ParamTable, StackLayout) {
    lua.push_field(behavior, "states");
    let states = lua.top();
    let params = ParamTable::push(lua, &schema.params);
    let memory = push_mem(lua);
    for (state, sequence) in schema.layout.states.iter().zip(&schema.sequences) {
        lua.push_field(states, state);
        if sequence.is_some() {
            let list = lua.top();
            push_steps(lua, list);
            lua.replace(list);
        }
    }
    let stack = StackLayout { behavior, params: params.position, memory, top: lua.top() };
    (params, stack)
}
