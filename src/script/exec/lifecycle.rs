//! The order of one enemy's tick in Luau: a change of state, its event handlers, `always`, and then its state.

use super::bookkeeping::{self, SequencePlace};
use crate::{
    api::{Event, Scripts, Table, Value},
    luau::SourceLine,
    mind::{Schema, SequenceSpec, TransitionCause},
    script::{
        bind::{BODY_TAG, Host, Lua, Phase, caught_error, describe},
        context::{CallContext, Fault, LocatedFault},
        load::{StackLayout, find_identifier, unknown_state},
    },
};

/// The state that a script's function has asked to go to, if it has asked.
type NextState = Result<Option<u32>, LocatedFault>;

/// Runs the Lua functions of one tick of one enemy.
pub(super) struct StateRunner<'a, 'host> {
    pub lua: &'a mut Lua,
    pub host: &'a mut Host<'host>,
    pub schema: &'a Schema,
    pub scripts: &'a Scripts,
    pub stack: &'a StackLayout,
}

impl<'a, 'host> StateRunner<'a, 'host> {
    #[inline(always)]
    pub fn context(&mut self) -> &mut CallContext<'host> {
        match &mut self.host.phase {
            Phase::Thinking(call) => call,
            Phase::Loading(_) => unreachable!("a state runs only within a call"),
        }
    }

    /// Runs the whole tick, and returns the state to enter on the next tick.
    #[inline(never)]
    pub fn run_tick(&mut self, is_first_tick: bool) -> NextState {
        let mind = self.context().inputs.mind;
        if let Some(next) = mind.next_state {
            self.change_state(next, u32::MAX, TransitionCause::State)?;
        } else if is_first_tick {
            self.run_state_hook("enter")?;
        }
        self.handle_events(bookkeeping::inbox(mind))?;
        self.run_always()?;

        let state = self.context().inputs.state;
        let sequence = self.schema.sequences[state as usize];
        let next = match sequence {
            Some(sequence) => self.run_sequence(sequence, self.stack.state(state))?,
            None => self.call_function(self.stack.state(state), None)?,
        };

        bookkeeping::end_tick(self.context());
        Ok(next)
    }

    /// Calls the function at the position `function` with `me`, `p`, `mem` and perhaps an event.
    #[inline(always)]
    pub fn call_function(&mut self, function: i32, event: Option<&Value>) -> NextState {
        let me = self.context().inputs.me;
        let lua = &mut *self.lua;
        lua.push_copy(function);
        lua.push_light_userdata(BODY_TAG, me.0);
        lua.push_copy(self.stack.params);
        lua.push_copy(self.stack.memory);
        if let Some(event) = event {
            self.host.push_value(lua, event)?;
        }

        let argument_count = if event.is_some() { 4 } else { 3 };
        let has_succeeded = lua.call(self.host, argument_count, Some(1));
        // A call can use up its budget in its very last step, and still return.
        if !has_succeeded || lua.meter().exceeded().is_some() {
            return Err(caught_error(lua, self.scripts, self.host.limits));
        }

        if !lua.is_truthy(-1) {
            return Ok(None);
        }
        match lua.bytes(-1).and_then(|name| self.schema.layout.state_index(name)) {
            Some(state) => Ok(Some(state as u32)),
            None => Err(bad_result(lua, self.schema, self.scripts, function)),
        }
    }

    /// Calls `owner[part]`, or `owner[part][name]`, if that is a function. The owner is the behavior's `parent` of that
    /// name, or else the behavior itself.
    fn run_hook(
        &mut self,
        parent: Option<&str>,
        part: &str,
        name: Option<&str>,
        event: Option<&Value>,
    ) -> NextState {
        let top = self.lua.top();
        let is_function = self.stack.push_hook(self.lua, parent, part, name);
        let hook = self.lua.top();
        let next = if is_function { self.call_function(hook, event)? } else { None };
        if next.is_some() && matches!(part, "enter" | "exit") {
            let fault = Fault::new(format!("an `{part}` hook cannot change the state"))
                .help("return the name from the state itself");
            return Err(fault.at(start_of(self.lua, hook)));
        }
        self.lua.set_top(top);
        Ok(next)
    }

    /// Runs the current state's `enter` or `exit` hook.
    fn run_state_hook(&mut self, part: &str) -> Result<(), LocatedFault> {
        if !self.schema.is_plain {
            let state = &self.schema.layout.states[self.context().inputs.state as usize];
            self.run_hook(None, part, Some(state), None)?;
        }
        Ok(())
    }

    /// Returns the owners of the hooks that apply in the current state: the behavior, as `None`, and then each of the
    /// state's parents from the outermost in.
    fn hook_owners(&mut self) -> impl Iterator<Item = Option<&'a str>> + use<'a> {
        let parents = &self.schema.parents[self.context().inputs.state as usize];
        [None].into_iter().chain(parents.iter().map(|parent| Some(&**parent)))
    }

    /// Runs the handlers of each event. A handler may change the state at once, and is then that event's last.
    fn handle_events(&mut self, inbox: &[Event]) -> Result<(), LocatedFault> {
        for event in inbox {
            if !bookkeeping::is_handled(self.schema, event) {
                continue;
            }
            let argument = event_table(event, self.schema);
            for owner in self.hook_owners() {
                let last_serial = bookkeeping::last_action_serial(self.context());
                if let Some(next) =
                    self.run_hook(owner, "on", Some(&event.name), Some(&argument))?
                {
                    let cause = TransitionCause::Handler(event.name.clone());
                    self.change_state(next, last_serial, cause)?;
                    break;
                }
            }
        }
        Ok(())
    }

    /// Runs the `always` hooks, until one changes the state. Such a hook does not restart the current state.
    fn run_always(&mut self) -> Result<(), LocatedFault> {
        if self.schema.is_plain {
            return Ok(());
        }
        for owner in self.hook_owners() {
            let last_serial = bookkeeping::last_action_serial(self.context());
            if let Some(next) = self.run_hook(owner, "always", None, None)?
                && next != self.context().inputs.state
            {
                return self.change_state(next, last_serial, TransitionCause::Always);
            }
        }
        Ok(())
    }

    /// Leaves the current state, which cancels the actions up to `last_serial`, and enters `next`.
    fn change_state(
        &mut self,
        next: u32,
        last_serial: u32,
        cause: TransitionCause,
    ) -> Result<(), LocatedFault> {
        if bookkeeping::leave_state(self.context(), last_serial) {
            self.run_state_hook("exit")?;
            bookkeeping::record_transition(self.context(), next, cause);
        }

        let inputs = &mut self.context().inputs;
        inputs.state = next;
        inputs.state_time = 0.0;
        self.run_state_hook("enter")
    }

    /// Runs the steps of the sequence at the position `list`, until one waits or asks for a state.
    fn run_sequence(&mut self, sequence: SequenceSpec, list: i32) -> NextState {
        let top = self.lua.top();
        loop {
            let step = match bookkeeping::begin_step(self.context(), sequence) {
                SequencePlace::Step(step) => step,
                SequencePlace::End(next) => return Ok(Some(next)),
            };
            self.lua.set_top(top);
            self.lua.push_item(list, step as usize + 1);
            let next = self.call_function(top + 1, None)?;
            if next.is_some() || !bookkeeping::finish_step(self.context()) {
                return Ok(next);
            }
        }
    }
}

/// Returns the table that a handler gets: each value that the vocabulary declares for the event, and `from`.
fn event_table(event: &Event, schema: &Schema) -> Value {
    let declared = schema.vocabulary.event(&event.name).map_or(&[][..], |event| &event.data);
    let mut entries = Vec::new();
    for field in declared {
        let given = event.data.iter().rfind(|(name, _)| *name == field.name);
        let value = given.map_or(&field.default, |(_, value)| value);
        entries.push((Value::Text(field.name.clone()), value.clone()));
    }
    entries.push(("from".into(), event.from.into()));
    Value::Table(Table::new(entries))
}

/// Returns the fault for the value on top of the stack, which `function` returned, and which names no state.
#[cold]
fn bad_result(lua: &Lua, schema: &Schema, scripts: &Scripts, function: i32) -> LocatedFault {
    let start = start_of(lua, function);
    let Some(name) = lua.text(-1) else {
        let message =
            format!("a state returns a state's name or nothing, not {}", describe(lua, -1));
        return Fault::new(message).at(start);
    };
    let mention =
        start.as_ref().and_then(|start| find_identifier(scripts.text(&start.path)?, start, &name));
    unknown_state(&name, &schema.layout).at(mention.or(start))
}

fn start_of(lua: &Lua, function: i32) -> Option<SourceLine> {
    lua.function_origin(function).map(|origin| origin.start)
}
