//! A loaded behavior, and one call of one of its states.

use std::sync::Arc;

use super::{
    Shared, Site,
    course::{Course, Parts},
    declare::{self, Declaration},
    fault::Fault,
    freeze::Refusal,
    host::{Host, Phase, Turn},
    load::{self, Inputs, Loader},
    memory::{self, Changes},
    params::ParamTable,
    vm::{Budget, Kind, Place, Shelf, Stop, Vm},
};
use crate::{
    model::{BodyId, Diagnostic, Intent, Limits, Mind, Notes, Schema, Scripts, Severity, Unknown},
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
    pub limits: &'a Limits,
    pub shared: &'a mut Shared,
    /// Takes each line that a script prints.
    pub report: &'a mut dyn FnMut(Diagnostic),
}

/// Whose turn it is.
#[derive(Clone, Copy)]
pub(crate) struct Thinker {
    pub id: BodyId,
    pub me: Handle,
    /// Seconds of its own time since it last ran.
    pub dt: f32,
}

/// A behavior's code, in a VM of its own.
pub(crate) struct Program {
    pub schema: Schema,
    /// The file that returned it.
    path: String,
    vm: Vm,
    scripts: Arc<Scripts>,
    params: ParamTable,
    parts: Parts,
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
        if !declare::is_marked(lua, table, Shelf::BehaviorMark) {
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
            parts: Parts { behavior: table, params: params.at, memory },
            params,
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

    /// A request of its own could not be granted.
    pub fn blame(&self, site: Site, why: Unknown) -> Box<Diagnostic> {
        Box::new(
            Fault::from(why)
                .at(&self.scripts, &site.0.unwrap_or(Place { path: self.path.clone(), line: 1 })),
        )
    }

    /// Runs one tick of `mind`. One that faults changes nothing but its clocks.
    #[inline]
    pub fn think(
        &mut self,
        tick: &mut Tick,
        who: Thinker,
        mind: &mut Mind,
        notes: Option<&mut Notes>,
    ) -> Result<Intent, Box<Diagnostic>> {
        let (state, requests) =
            (mind.next.unwrap_or(mind.state) as usize, tick.shared.requests.len());
        let ration = if self.overruns[state] < OVERRUNS_ALLOWED { 1 } else { RATION };
        let result = match notes {
            Some(notes) if notes.why.is_some() => {
                self.traced(tick, who, mind, notes, budget(tick.limits, ration))
            }
            _ => self.call(tick, who, mind, notes, budget(tick.limits, ration)),
        };
        self.vm.lua().set_top(self.parts.memory + self.overruns.len() as i32);
        if !self.prints.is_empty() {
            self.report_prints(tick, who.id);
        }
        result.map_err(|refusal| {
            tick.shared.requests.truncate(requests);
            tick.shared.step = None;
            self.diagnose(refusal, state, ration)
        })
    }

    #[cold]
    #[inline(never)]
    fn traced(
        &mut self,
        tick: &mut Tick,
        who: Thinker,
        mind: &mut Mind,
        notes: &mut Notes,
        budget: Budget,
    ) -> Result<Intent, Refusal> {
        let before = mind.clone();
        self.vm.lua().set_tracing(true);
        let result = self.call(
            tick,
            who,
            mind,
            Some(notes),
            Budget { millis: budget.millis.max(LOAD_MILLIS), ..budget },
        );
        let lines = self.vm.lua().set_tracing(false);
        notes.why = Some(Box::new(super::trace::explain(
            lines,
            &self.scripts,
            &self.schema.layout,
            tick.scene,
            &before,
            mind,
        )));
        result
    }

    /// The scripts that it was loaded from.
    pub fn scripts(&self) -> &Arc<Scripts> {
        &self.scripts
    }

    #[cold]
    fn report_prints(&mut self, tick: &mut Tick, id: BodyId) {
        for print in self.prints.drain(..) {
            let mut line = print_line(&self.scripts, &self.path, print);
            line.enemy = Some(id);
            (tick.report)(line);
        }
    }

    #[inline(always)]
    fn call(
        &mut self,
        tick: &mut Tick,
        Thinker { id, me, dt }: Thinker,
        mind: &mut Mind,
        notes: Option<&mut Notes>,
        budget: Budget,
    ) -> Result<Intent, Refusal> {
        let (lua, schema) = (self.vm.lua(), &self.schema);
        let (is_first, is_plain) = (mind.advance(dt), schema.is_plain && mind.agenda.is_none());
        if let Some(next) = mind.next.take_if(|_| is_plain) {
            (mind.state, mind.state_time) = (next, 0.0);
        }
        lua.meter().start(budget);
        self.params.prepare(lua, &schema.params, mind);
        let turn = Turn {
            scene: tick.scene,
            dt,
            id,
            me,
            state: mind.state,
            state_time: mind.state_time,
            mind,
            schema,
            intent: Intent::default(),
            random: mind.random.clone(),
            nearest: mind.nearest,
            changes: &mut self.changes,
            notes,
            shared: tick.shared,
            travel: None,
            agenda: None,
        };
        let mut host =
            Host { limits: tick.limits, prints: &mut self.prints, phase: Phase::Thinking(turn) };
        let mut course =
            Course { lua, host: &mut host, schema, scripts: &self.scripts, parts: self.parts };
        let next = if is_plain {
            course.call(self.parts.memory + 1 + mind.state as i32, None)
        } else {
            course.run(is_first)
        };
        let Phase::Thinking(Turn {
            state,
            state_time,
            intent,
            random,
            nearest,
            travel,
            agenda,
            ..
        }) = host.phase
        else {
            unreachable!("a native cannot change the phase")
        };
        // Its first state has not been entered until a tick ends well.
        let next = next.inspect_err(|_| mind.started = is_plain || !is_first)?;
        if !self.changes.is_empty() {
            self.changes.commit(lua, tick.scene, &schema.layout, tick.limits, &mut mind.memory)?;
        }
        (mind.state, mind.state_time, mind.next) = (state, state_time, next);
        (mind.random, mind.nearest) = (random, nearest);
        if let Some(travel) = travel {
            **mind.travel.get_or_insert_default() = travel;
        }
        if agenda.is_some() {
            mind.agenda = agenda;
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
        let function =
            Some(self.parts.memory + 1 + state as i32).filter(|at| lua.kind(*at) == Kind::Function);
        let place = place.or_else(|| Some(lua.origin(function?)?.0));
        let place = place.unwrap_or(Place { path: self.path.clone(), line: 1 });
        Box::new(fault.at(&self.scripts, &place))
    }
}
