//! The order of one enemy's tick: a change of state, its event handlers, `always`, and then its state.

use crate::{
    api::{ActionId, ActionStatus, Event, Scripts, Table, Value},
    luau::{LuaType, SourceLine},
    mind::{ActiveAction, Schema, SequenceSpec, TransitionCause},
    script::{
        bind::{BODY_TAG, Host, Lua, Phase, caught_error, describe},
        context::{CallContext, CallInputs, Fault, LocatedFault, Request, RunningStep},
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
        let inbox = mind.extras.as_ref().map_or(&[][..], |extras| &extras.inbox.events);

        if let Some(next) = mind.next_state {
            self.change_state(next, u32::MAX, TransitionCause::State)?;
        } else if is_first_tick {
            self.run_state_hook("enter")?;
        }
        self.handle_events(inbox)?;
        self.run_always()?;

        let state = self.context().inputs.state;
        let sequence = self.schema.sequences[state as usize];
        let next = match sequence {
            Some(sequence) => self.run_sequence(sequence, self.stack.state(state), inbox)?,
            None => self.call_function(self.stack.state(state), None)?,
        };

        self.context().scratch.call.step = None;
        self.forget_ended_actions(sequence.is_some());
        if !inbox.is_empty() {
            self.context().extras_mut().inbox.events.clear();
        }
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
        let mut owner = self.stack.behavior;
        if let Some(parent) = parent {
            self.lua.push_field(owner, "parents");
            self.lua.push_field(-1, parent);
            owner = self.lua.top();
        }
        let mut hook_type = self.lua.push_field(owner, part);
        if let Some(name) = name
            && hook_type == LuaType::Table
        {
            hook_type = self.lua.push_field(-1, name);
        }

        let hook = self.lua.top();
        let next =
            if hook_type == LuaType::Function { self.call_function(hook, event)? } else { None };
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
            if !self.schema.handled_events.iter().any(|name| **name == *event.name) {
                continue;
            }
            let argument = event_table(event, self.schema);
            for owner in self.hook_owners() {
                let last_serial = self.last_action_serial();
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
            let last_serial = self.last_action_serial();
            if let Some(next) = self.run_hook(owner, "always", None, None)?
                && next != self.context().inputs.state
            {
                return self.change_state(next, last_serial, TransitionCause::Always);
            }
        }
        Ok(())
    }

    /// Returns the serial number of the last action that the enemy has started.
    fn last_action_serial(&mut self) -> u32 {
        self.context().extras().map_or(0, |extras| extras.actions.last_serial)
    }

    /// Leaves the current state and enters `next`. That cancels the actions up to `last_serial`. Any
    /// later actions were started by the hook that asked for the change, and go on.
    fn change_state(
        &mut self,
        next: u32,
        last_serial: u32,
        cause: TransitionCause,
    ) -> Result<(), LocatedFault> {
        let extras = self.context().extras_mut();
        let was_removed_by_reload = std::mem::take(&mut extras.is_state_removed);
        extras.sequence.begin_step(0, 0.0);
        self.cancel_actions(last_serial);
        if !was_removed_by_reload {
            self.run_state_hook("exit")?;
            let call = self.context();
            let CallInputs { id, schema, state, .. } = call.inputs;
            call.output.add_transition(id, schema, [state, next], cause);
        }

        let inputs = &mut self.context().inputs;
        inputs.state = next;
        inputs.state_time = 0.0;
        self.run_state_hook("enter")
    }

    fn cancel_actions(&mut self, last_serial: u32) {
        let call = self.context();
        let active = &mut call.extras_mut().actions.active;
        let removed: Vec<_> =
            active.extract_if(.., |action| action.serial <= last_serial).collect();

        for action in removed.iter().filter(|action| action.status == ActionStatus::Running) {
            let id = ActionId { body: call.inputs.id, serial: action.serial };
            // The game need not hear at all of an action that began in this very tick.
            if let Some(started) = &mut call.intent.started_actions
                && let Some(index) = started.0.iter().position(|started| started.id == id)
            {
                started.0.remove(index);
            } else {
                call.output.requests.push((id.body, Request::Cancel(id)));
            }
        }
    }

    /// Drops the actions that have ended. A step of a sequence keeps those that it started, so that it
    /// does not start them again.
    fn forget_ended_actions(&mut self, is_in_sequence: bool) {
        let stays = |action: &ActiveAction| {
            action.status == ActionStatus::Running || (action.is_from_step && is_in_sequence)
        };
        let call = self.context();
        if call.extras().is_some_and(|extras| !extras.actions.active.iter().all(stays)) {
            call.extras_mut().actions.active.retain(stays);
        }
    }

    /// Runs the steps of the sequence at the position `list`, until one waits or asks for a state.
    fn run_sequence(&mut self, sequence: SequenceSpec, list: i32, inbox: &[Event]) -> NextState {
        let top = self.lua.top();
        loop {
            let step = self.context().extras_mut().sequence.step;
            if step >= sequence.steps {
                // A sequence that repeats starts again on the next tick, as a state that restarts does.
                return Ok(sequence.then.or(Some(self.context().inputs.state)));
            }

            self.begin_step_call(inbox);
            self.lua.set_top(top);
            self.lua.push_item(list, step as usize + 1);
            let next = self.call_function(top + 1, None)?;
            if next.is_some() || self.is_step_waiting() {
                return Ok(next);
            }

            let call = self.context();
            let now = call.inputs.state_time;
            let extras = call.extras_mut();
            extras.sequence.begin_step(step + 1, now);
            extras.actions.active.retain(|action| action.status == ActionStatus::Running);
        }
    }

    /// Tells the waiting primitives how old the current step is, and which events it has heard.
    fn begin_step_call(&mut self, inbox: &[Event]) {
        let call = self.context();
        let now = call.inputs.state_time;
        let progress = &mut call.extras_mut().sequence;
        let age = now - progress.step_start;

        // This tick's events came before a step that has only just begun.
        if age > 0.0 {
            for event in inbox {
                if !progress.heard.contains(&event.name) {
                    progress.heard.push(event.name.clone());
                }
            }
        }
        call.scratch.call.step = Some(RunningStep { age, is_waiting: false, timed_waits: 0 });
    }

    /// Returns whether the step that has just run waits for time, for an event or for one of its actions.
    fn is_step_waiting(&mut self) -> bool {
        let call = self.context();
        let is_running =
            |action: &ActiveAction| action.is_from_step && action.status == ActionStatus::Running;
        call.scratch.call.step.is_some_and(|step| step.is_waiting)
            || call.extras().is_some_and(|extras| extras.actions.active.iter().any(is_running))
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
