//! The order of one enemy's tick: a change of state, its events, `always`, and then its state.

use super::{
    Request, declare,
    fault::{Fault, describe},
    freeze::Refusal,
    host::{Host, Phase, Turn},
    request::Step,
    vm::{Kind, Lua, Tag},
};
use crate::{
    api::{ActionId, ActionStatus, Event, Scripts, Table, Value},
    mind::{ActiveAction, Schema, Sequence},
};

/// Where a behavior's parts are on the stack.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub behavior: i32,
    pub params: i32,
    /// The states follow it in order.
    pub memory: i32,
}

/// One tick of one enemy.
pub(super) struct Course<'a, 'h> {
    pub lua: &'a mut Lua,
    pub host: &'a mut Host<'h>,
    pub schema: &'a Schema,
    pub scripts: &'a Scripts,
    pub parts: Parts,
}

/// The state that a function asked for.
type Asked = Result<Option<u32>, Refusal>;

impl<'h> Course<'_, 'h> {
    #[inline]
    fn turn(&mut self) -> &mut Turn<'h> {
        let Phase::Thinking(turn) = &mut self.host.phase else {
            unreachable!("a course is part of a tick")
        };
        turn
    }

    /// Calls the function at `function` with `me`, `p`, `mem` and perhaps an event.
    #[inline(always)]
    pub fn call(&mut self, function: i32, event: Option<&Value>) -> Asked {
        let me = self.turn().me;
        let lua = &mut *self.lua;
        lua.push_copy(function);
        lua.push_token(Tag::Body, me.0);
        lua.push_copy(self.parts.params);
        lua.push_copy(self.parts.memory);
        if let Some(event) = event {
            self.host.push(lua, event).map_err(|fault| (fault, None))?;
        }
        if !lua.call(self.host, 3 + i32::from(event.is_some()), Some(1))
            || lua.meter().stop().is_some()
        {
            return Err(Fault::caught(lua, self.scripts, self.host.limits));
        }
        if lua.is_nil(-1) || !lua.is_true(-1) {
            return Ok(None);
        }
        let state = lua.bytes(-1).and_then(|name| self.schema.layout.state(name));
        state.map(|state| Some(state as u32)).ok_or_else(|| self.bad_return(function))
    }

    /// The value on top of the stack, which the function at `function` returned, names no state.
    #[cold]
    fn bad_return(&self, function: i32) -> Refusal {
        let (lua, start) = (&*self.lua, self.lua.origin(function).map(|(start, _)| start));
        if lua.kind(-1) != Kind::Text {
            return (
                Fault::new(format!(
                    "a state returns a state's name or nothing, not {}",
                    describe(lua, -1)
                )),
                start,
            );
        }
        let place = start.as_ref().and_then(|start| {
            declare::find_word(self.scripts.text(&start.path)?, start, &lua.text(-1)?)
        });
        (declare::no_state(lua, &self.schema.layout), place.or(start))
    }

    /// Calls `behavior.part`, or its entry `name`, if there is one.
    fn hook(&mut self, part: &str, name: Option<&str>, event: Option<&Value>) -> Asked {
        let top = self.lua.top();
        let mut kind = self.lua.field(self.parts.behavior, part);
        if let (Some(name), Kind::Table) = (name, kind) {
            kind = self.lua.field(top + 1, name);
        }
        let function = self.lua.top();
        let asked = if kind == Kind::Function { self.call(function, event)? } else { None };
        if asked.is_some() && matches!(part, "enter" | "exit") {
            let fault = Fault::new(format!("an `{part}` hook cannot change the state"))
                .help("return the name from the state itself");
            return Err((fault, self.lua.origin(function).map(|(start, _)| start)));
        }
        self.lua.set_top(top);
        Ok(asked)
    }

    fn state_hook(&mut self, part: &str) -> Result<(), Refusal> {
        let name = &self.schema.layout.states[self.turn().state as usize];
        if self.schema.is_plain { Ok(()) } else { self.hook(part, Some(name), None).map(drop) }
    }

    /// How many actions it has started.
    fn serial(&mut self) -> u32 {
        self.turn().extras_so_far().map_or(0, |extras| extras.actions.last_serial)
    }

    /// Leaves the state, and enters `next`. That cancels its actions up to `serial`; later ones are
    /// those of the handler that asked for the change.
    fn change_to(&mut self, next: u32, serial: u32) -> Result<(), Refusal> {
        let turn = self.turn();
        let (body, extras) = (turn.id, turn.extras());
        let is_orphan = std::mem::take(&mut extras.is_orphan);
        extras.sequence.begin_step(0, 0.0);
        let old: Vec<_> =
            extras.actions.active.extract_if(.., |doing| doing.serial <= serial).collect();
        for id in old
            .iter()
            .filter(|doing| doing.status == ActionStatus::Running)
            .map(|doing| ActionId { body, serial: doing.serial })
        {
            // The game need not hear of one that began in this very tick.
            let unsent =
                turn.intent.started.as_mut().map_or(0, |started| {
                    started.0.extract_if(.., |action| action.id == id).count()
                });
            turn.requests.extend((unsent == 0).then_some((body, Request::Cancel(id))));
        }
        if !is_orphan {
            self.state_hook("exit")?;
        }
        (self.turn().state, self.turn().state_time) = (next, 0.0);
        self.state_hook("enter")
    }

    /// The whole of it. Gives the state to enter on the next tick.
    #[inline(never)]
    pub fn run(&mut self, is_first: bool) -> Asked {
        match self.turn().mind.next {
            Some(next) => self.change_to(next, u32::MAX)?,
            None if is_first => self.state_hook("enter")?,
            None => {}
        }
        let inbox = self.turn().mind.extras.as_ref().map_or(&[][..], |extras| &extras.inbox.events);
        for event in inbox
            .iter()
            .filter(|event| self.schema.handles.iter().any(|name| **name == *event.name))
        {
            let (table, serial) = (self.table_of(event), self.serial());
            if let Some(next) = self.hook("on", Some(&event.name), Some(&table))? {
                self.change_to(next, serial)?;
            }
        }
        let serial = self.serial();
        if !self.schema.is_plain
            && let Some(next) =
                self.hook("always", None, None)?.filter(|next| *next != self.turn().state)
        {
            self.change_to(next, serial)?;
        }
        let state = self.turn().state as usize;
        let function = self.parts.memory + 1 + state as i32;
        let sequence = self.schema.sequences[state];
        let asked = match sequence {
            Some(sequence) => self.sequence(sequence, function, inbox),
            None => self.call(function, None),
        };
        let turn = self.turn();
        turn.scratch.step = None;
        // A step remembers the actions that have ended in it, so that it does not start them again.
        let stays = |doing: &ActiveAction| {
            doing.status == ActionStatus::Running || (doing.is_of_step && sequence.is_some())
        };
        if turn.extras_so_far().is_some_and(|extras| !extras.actions.active.iter().all(stays)) {
            turn.extras().actions.active.retain(stays);
        }
        if !inbox.is_empty() {
            turn.extras().inbox.events.clear();
        }
        asked
    }

    /// Runs steps until one waits.
    fn sequence(&mut self, sequence: Sequence, list: i32, inbox: &[Event]) -> Asked {
        let top = self.lua.top();
        loop {
            let turn = self.turn();
            let (now, extras) = (turn.state_time, turn.extras());
            let (step, age) = (extras.sequence.step, now - extras.sequence.step_start);
            if step >= sequence.steps {
                // One that repeats starts again on the next tick, as a state that restarts does.
                return Ok(sequence.then.or(Some(turn.state)));
            }
            for event in inbox.iter().filter(|_| age > 0.0) {
                if !extras.sequence.heard.contains(&event.name) {
                    extras.sequence.heard.push(event.name.clone());
                }
            }
            turn.scratch.step = Some(Step { age, holds: false, waits: 0 });
            self.lua.set_top(top);
            self.lua.item(list, step as usize + 1);
            let asked = self.call(top + 1, None)?;
            let turn = self.turn();
            let is_acting = turn
                .extras()
                .actions
                .active
                .iter()
                .any(|doing| doing.is_of_step && doing.status == ActionStatus::Running);
            if asked.is_some()
                || is_acting
                || turn.scratch.step.as_ref().is_some_and(|step| step.holds)
            {
                return Ok(asked);
            }
            let extras = turn.extras();
            extras.sequence.begin_step(step + 1, now);
            extras.actions.active.retain(|doing| doing.status == ActionStatus::Running);
        }
    }

    fn table_of(&self, event: &Event) -> Value {
        let declared = self.schema.vocabulary.event(&event.name).map_or(&[][..], |word| &word.data);
        let given = |name| event.data.iter().rfind(|(own, _)| own == name).map(|(_, value)| value);
        let parts = declared.iter().map(|part| {
            (Value::Text(part.name.clone()), given(&part.name).unwrap_or(&part.default).clone())
        });
        Value::Table(Table::new(parts.chain([("from".into(), event.from.into())]).collect()))
    }
}
