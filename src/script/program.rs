//! A loaded behavior, and one call of one of its states.

use std::sync::Arc;

use super::{
    declare::{self, Declaration},
    fault::{Fault, describe},
    freeze::Refusal,
    host::{Host, Phase, Turn},
    load::{self, Inputs, Loader},
    memory::{self, Changes},
    params::ParamTable,
    vm::{Budget, Kind, Lua, Place, Stop, Tag, Vm},
};
use crate::{
    model::{Diagnostic, Intent, Limits, Mind, Notes, Schema, Scripts, Severity},
    nav::Navigator,
    space::{Handle, Scene},
};

/// Calls stopped at a limit in one state in one tick, after which its other enemies get a small budget.
const OVERRUNS_ALLOWED: u32 = 4;
/// How much smaller that budget is.
const RATION: u32 = 100;

/// Loading compiles modules too, which takes longer than any call.
const LOAD_MILLIS: u32 = 5000;

/// What came of loading one file.
pub(crate) struct Loaded {
    pub inputs: Inputs,
    /// `None` for a file that runs well and returns no behavior, as a module does.
    pub program: Result<Option<Program>, Diagnostic>,
    pub prints: Vec<Diagnostic>,
}

/// What all the calls of one tick share.
pub(crate) struct Tick<'a> {
    pub scene: Scene<'a>,
    pub dt: f32,
    pub limits: &'a Limits,
    pub navigator: &'a mut Navigator,
    /// Takes each line that a script prints.
    pub report: &'a mut dyn FnMut(Diagnostic),
}

/// A behavior's code, in a VM of its own.
pub(crate) struct Program {
    pub schema: Schema,
    /// The file that returned it.
    path: String,
    vm: Vm,
    scripts: Arc<Scripts>,
    params: ParamTable,
    /// The position of `mem` on the stack. The states follow it in order.
    memory: i32,
    changes: Changes,
    prints: Vec<(Option<Place>, String)>,
    /// For each state, in this tick.
    overruns: Vec<u32>,
}

fn budget(limits: &Limits, ration: u32) -> Budget {
    Budget {
        steps: limits.call_steps / ration,
        bytes: limits.call_bytes / ration as usize,
        millis: limits.call_millis,
    }
}

fn print_line(scripts: &Scripts, path: &str, (place, text): (Option<Place>, String)) -> Diagnostic {
    let file = scripts.label(place.as_ref().map_or(path, |place| &place.path));
    let mut line = Diagnostic::new(Severity::Print, &file, text);
    line.line = place.map(|place| place.line);
    line
}

impl Program {
    /// Loads the file called `name`, with the modules that it requires.
    pub fn load(name: &str, scripts: &Arc<Scripts>, limits: &Limits) -> Loaded {
        let (mut loader, vm) = Loader::new(scripts, limits);
        let mut prints = Vec::new();
        let program = Self::run(name, &mut loader, vm, limits, &mut prints);
        let prints = prints.into_iter().map(|print| print_line(scripts, name, print)).collect();
        Loaded { inputs: loader.inputs, program, prints }
    }

    fn run(
        name: &str,
        loader: &mut Loader,
        mut vm: Vm,
        limits: &Limits,
        prints: &mut Vec<(Option<Place>, String)>,
    ) -> Result<Option<Self>, Diagnostic> {
        let usual = format!("{name}.lua");
        let found = loader.find(name).map_err(|fault| loader.diagnose((fault, None), &usual))?;
        let path = found.unwrap_or(usual);
        let lua = vm.lua();
        lua.meter()
            .start(Budget { millis: limits.call_millis.max(LOAD_MILLIS), ..budget(limits, 1) });
        let mut host = Host { limits, prints, phase: Phase::Loading(loader) };
        if let Err(fault) = load::run_file(lua, &mut host, &path) {
            let failure = loader.failure.take();
            return Err(failure.unwrap_or_else(|| loader.diagnose((fault, None), &path)));
        }
        let table = lua.top();
        if !declare::is_behavior(lua, table) {
            return Ok(None);
        }
        let schema = Declaration { loader, limits, table }.schema(lua, name);
        let schema = schema.map_err(|refusal| loader.diagnose(refusal, &path))?;
        lua.field(table, "states");
        let params = ParamTable::push(lua, &schema.params);
        memory::push_proxy(lua);
        let memory = lua.top();
        for state in &schema.layout.states {
            lua.field(table + 1, state);
        }
        Ok(Some(Self {
            overruns: vec![0; schema.layout.states.len()],
            schema,
            path,
            vm,
            scripts: loader.scripts.clone(),
            params,
            memory,
            changes: Changes::default(),
            prints: Vec::new(),
        }))
    }

    /// What diagnostics call its file.
    pub fn file(&self) -> String {
        self.scripts.label(&self.path)
    }

    /// Its file's path within the scripts folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn begin_tick(&mut self) {
        self.overruns.fill(0);
    }

    /// Runs the current state of `mind`. A call that faults leaves the mind as it was.
    #[inline]
    pub fn think(
        &mut self,
        tick: &mut Tick,
        me: Handle,
        mind: &mut Mind,
        notes: Option<&mut Notes>,
    ) -> Result<Intent, Box<Diagnostic>> {
        let state = mind.state as usize;
        let ration = if self.overruns[state] < OVERRUNS_ALLOWED { 1 } else { RATION };
        let result = self.call(tick, me, mind, notes, budget(tick.limits, ration));
        self.vm.lua().set_top(self.memory + self.overruns.len() as i32);
        if !self.prints.is_empty() {
            self.report_prints(tick, me);
        }
        result.map_err(|refusal| self.diagnose(refusal, state, ration))
    }

    #[cold]
    fn report_prints(&mut self, tick: &mut Tick, me: Handle) {
        for print in self.prints.drain(..) {
            let mut line = print_line(&self.scripts, &self.path, print);
            line.enemy = Some(tick.scene.body(me).id);
            (tick.report)(line);
        }
    }

    #[inline]
    fn call(
        &mut self,
        tick: &mut Tick,
        me: Handle,
        mind: &mut Mind,
        notes: Option<&mut Notes>,
        budget: Budget,
    ) -> Result<Intent, Refusal> {
        let (lua, schema) = (self.vm.lua(), &self.schema);
        lua.meter().start(budget);
        self.params.prepare(lua, &schema.params, mind);
        let function = self.memory + 1 + mind.state as i32;
        lua.push_copy(function);
        lua.push_token(Tag::Body, me.0);
        lua.push_copy(self.params.at);
        lua.push_copy(self.memory);
        let turn = Turn {
            scene: tick.scene,
            dt: tick.dt,
            me,
            mind,
            schema,
            intent: Intent::default(),
            random: mind.random.clone(),
            nearest: mind.nearest,
            changes: &mut self.changes,
            notes,
            navigator: tick.navigator,
            travel: None,
        };
        let mut host =
            Host { limits: tick.limits, prints: &mut self.prints, phase: Phase::Thinking(turn) };
        let fine = lua.call(&mut host, 3, Some(1)) && lua.meter().stop().is_none();
        let (true, Phase::Thinking(Turn { intent, random, nearest, travel, .. })) =
            (fine, host.phase)
        else {
            return Err(Fault::caught(lua, &self.scripts, tick.limits));
        };
        let next = if lua.is_true(-1) {
            let state = lua.bytes(-1).and_then(|name| schema.layout.state(name));
            Some(state.ok_or_else(|| bad_return(lua, schema, &self.scripts, function))? as u32)
        } else {
            None
        };
        if !self.changes.is_empty() {
            self.changes.commit(lua, tick.scene, &schema.layout, tick.limits, &mut mind.memory)?;
        }
        (mind.next, mind.random, mind.nearest) = (next, random, nearest);
        if let Some(travel) = travel {
            **mind.travel.get_or_insert_default() = travel;
        }
        Ok(intent)
    }

    #[cold]
    fn diagnose(
        &mut self,
        (mut fault, place): Refusal,
        state: usize,
        ration: u32,
    ) -> Box<Diagnostic> {
        let lua = self.vm.lua();
        self.overruns[state] += match lua.meter().stop() {
            Some(Stop::Time) => OVERRUNS_ALLOWED,
            stop => stop.is_some().into(),
        };
        if ration > 1 && matches!(lua.meter().stop(), Some(stop) if stop != Stop::Heap) {
            fault = fault.help(format!(
                "look for a loop that never ends; once {OVERRUNS_ALLOWED} enemies have overrun a \
                 state in one tick, the rest get 1/{RATION} of the limit"
            ));
        }
        self.changes.clear(lua);
        let place = place.or_else(|| Some(lua.origin(self.memory + 1 + state as i32)?.0));
        let place = place.unwrap_or(Place { path: self.path.clone(), line: 1 });
        Box::new(fault.at(&self.scripts, &place))
    }
}

/// The value on top of the stack, which the state at `function` returned, names no state.
#[cold]
fn bad_return(lua: &Lua, schema: &Schema, scripts: &Scripts, function: i32) -> Refusal {
    if lua.kind(-1) != Kind::Text {
        let message =
            format!("a state returns a state's name or nothing, not {}", describe(lua, -1));
        return (Fault::new(message), None);
    }
    let place = lua.origin(function).and_then(|(start, _)| {
        declare::find_word(scripts.text(&start.path)?, &start, &lua.text(-1)?)
    });
    (declare::no_state(lua, &schema.layout), place)
}
