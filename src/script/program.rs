//! A loaded behavior, and one call of one of its states.

use std::{cell::Cell, sync::Arc};

use super::{
    BatchOutput, CallSite, Remark, RemarkAt, SharedState, WorkerScratch,
    course::{Course, Parts},
    declare::{self, Declaration},
    fault::Fault,
    freeze::Refusal,
    host::{Host, Phase, Turn},
    load::{self, Inputs, Loader},
    memory::{self, Changes, Forgot},
    params::ParamTable,
    vm::{Budget, Kind, Place, Shelf, Stop, Vm},
};
use crate::{
    api::{BodyId, Intent, Limits, Scripts},
    diagnostic::{Diagnostic, Problem, Severity},
    mind::{DebugCapture, Mind, Schema},
    space::{BodyIndex, Scene},
};

/// Calls stopped at a limit in one state in one batch, after which its other enemies there get a small budget.
/// One that needs more than that waits for the next tick.
const OVERRUNS_ALLOWED: u32 = 16;
/// How much smaller that budget is.
const RATION: u32 = 100;

/// A file loads once, so it may take longer over its long strings than a call.
const LOAD_WORK_FACTOR: u64 = 20;

/// What came of loading one file.
pub(crate) struct Loaded {
    pub inputs: Inputs,
    /// `None` for a file that runs well and returns no behavior, as a module does.
    pub program: Result<Option<Program>, Diagnostic>,
    pub prints: Vec<Diagnostic>,
}

/// What the calls of one batch of enemies share.
pub(crate) struct BatchContext<'a> {
    pub scene: Scene<'a>,
    pub limits: &'a Limits,
    pub shared: &'a SharedState,
    pub scratch: &'a mut WorkerScratch,
    pub output: &'a mut BatchOutput,
    /// Present while batches run side by side. It is set by a call that needs what only a batch in its turn can have.
    pub deferred: Option<&'a Cell<bool>>,
}

/// Whose turn it is.
pub(crate) struct EnemyRef<'a> {
    pub id: BodyId,
    pub me: BodyIndex,
    /// Seconds of its own time since the last tick.
    pub dt: f32,
    pub mind: &'a mut Mind,
    /// Present only for a watched enemy.
    pub notes: Option<&'a mut DebugCapture>,
    /// Takes what it decides.
    pub intent: &'a mut Intent,
}

/// Why a call gave no intent.
pub(crate) enum Halt {
    /// It has changed nothing but its clocks.
    Fault(Box<Diagnostic>),
    /// It has changed nothing at all, and is to be made again in its turn.
    Deferred,
    /// It needed more than the small budget that others' overruns left it, and has changed nothing at all.
    Waits,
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
    /// The height of the stack between calls.
    top: i32,
}

#[inline(always)]
fn budget(limits: &Limits, ration: u32) -> Budget {
    Budget {
        steps: limits.call_steps / ration,
        bytes: limits.call_bytes / ration as usize,
        nanoseconds: u64::from(limits.call_millis) * 1_000_000 / u64::from(ration),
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
        let (mut loader, vm) = match Loader::new(scripts, limits) {
            Ok(ready) => ready,
            Err(unknown) => {
                let problem = Diagnostic::error(&scripts.label(name), unknown.to_string());
                return Loaded {
                    inputs: Inputs::default(),
                    program: Err(problem),
                    prints: Vec::new(),
                };
            }
        };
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
        let of_a_call = budget(limits, 1);
        lua.meter()
            .start(Budget { nanoseconds: of_a_call.nanoseconds * LOAD_WORK_FACTOR, ..of_a_call });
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
        memory::push_mem(lua);
        let memory = lua.top();
        for state in &schema.layout.states {
            lua.field(table + 1, state);
        }
        lua.end_load();
        Ok(Some(Self {
            top: memory + schema.layout.states.len() as i32,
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

    /// The same code in another VM, for another thread.
    pub fn worker_copy(&self, limits: &Limits) -> Option<Self> {
        Self::load(&self.schema.layout.behavior, &self.scripts, limits).program.ok()?
    }

    pub fn is_twin_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scripts, &other.scripts) && self.path == other.path
    }

    /// A request of its own could not be granted.
    pub fn blame(&self, site: CallSite, why: Problem) -> Box<Diagnostic> {
        Box::new(
            Fault::from(why)
                .at(&self.scripts, &site.0.unwrap_or(Place { path: self.path.clone(), line: 1 })),
        )
    }

    /// The file and the line of one of its requests.
    pub fn locate(&self, site: &CallSite) -> (String, u32) {
        site.0
            .as_ref()
            .map_or((self.file(), 1), |place| (self.scripts.label(&place.path), place.line))
    }

    /// The scripts that it was loaded from.
    pub fn scripts(&self) -> &Arc<Scripts> {
        &self.scripts
    }

    /// Runs one tick of a mind.
    #[inline(always)]
    pub fn think(&mut self, tick: &mut BatchContext, who: &mut EnemyRef) -> Result<(), Halt> {
        let (clocks, requests) = (who.mind.clocks(), tick.output.requests.len());
        let remarks = tick.output.remarks.len();
        let state = (who.mind.behavior, who.mind.next.unwrap_or(who.mind.state));
        let overruns = &tick.output.overruns;
        let is_rationed = !overruns.is_empty()
            && overruns.get(&state).is_some_and(|count| *count >= OVERRUNS_ALLOWED);
        let budget = if is_rationed { budget(tick.limits, RATION) } else { budget(tick.limits, 1) };
        let result = match who.notes.as_ref().is_some_and(|notes| notes.why.is_some()) {
            true => self.traced(tick, who, budget),
            false => self.call(tick, who, budget),
        };
        let lua = self.vm.lua();
        lua.set_top(self.top);
        lua.end_call();
        tick.scratch.acts.clear();
        if let Err(refusal) = result {
            tick.output.requests.truncate(requests);
            tick.output.remarks.truncate(remarks);
            tick.scratch.step = None;
            self.changes.clear(lua);
            let stop = lua.meter().stop();
            let is_put_off = tick.deferred.is_some_and(Cell::get);
            if is_put_off || (is_rationed && stop.is_some_and(|stop| stop != Stop::Heap)) {
                self.prints.clear();
                lua.take_error_place();
                who.mind.set_clocks(clocks);
                if let Some(why) = who.notes.as_mut().and_then(|notes| notes.why.as_mut()) {
                    **why = Default::default();
                }
                return Err(if is_put_off { Halt::Deferred } else { Halt::Waits });
            }
            if stop.is_some() {
                *tick.output.overruns.entry(state).or_default() += 1;
            }
            self.report_prints(tick, who.id);
            return Err(Halt::Fault(self.diagnose(refusal, state.1)));
        } else if !self.prints.is_empty() {
            self.report_prints(tick, who.id);
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn traced(
        &mut self,
        tick: &mut BatchContext,
        who: &mut EnemyRef,
        budget: Budget,
    ) -> Result<(), Refusal> {
        let before = who.mind.clone();
        self.vm.lua().set_tracing(true);
        let result = self.call(tick, who, budget);
        let lines = self.vm.lua().set_tracing(false);
        let why = super::trace::explain(
            lines,
            &self.scripts,
            &self.schema.layout,
            tick.scene,
            &before,
            who.mind,
        );
        if let Some(notes) = &mut who.notes {
            notes.why = Some(Box::new(why));
        }
        result
    }

    #[cold]
    fn report_prints(&mut self, tick: &mut BatchContext, id: BodyId) {
        for print in self.prints.drain(..) {
            let mut line = print_line(&self.scripts, &self.path, print);
            line.enemy = Some(id);
            tick.output.lines.push(line);
        }
    }

    #[inline(always)]
    fn call(
        &mut self,
        tick: &mut BatchContext,
        who: &mut EnemyRef,
        budget: Budget,
    ) -> Result<(), Refusal> {
        let (lua, schema, mind) = (self.vm.lua(), &self.schema, &mut *who.mind);
        let (is_first, is_plain) = (mind.advance(who.dt), schema.is_plain && mind.extras.is_none());
        if let Some(next) = mind.next.take_if(|_| is_plain) {
            (mind.state, mind.state_time) = (next, 0.0);
        }
        lua.meter().start(budget);
        self.params.prepare(lua, &schema.params, mind);
        *who.intent = Intent::default();
        let (dt, elapsed) = mind.spans(schema, who.dt);
        // They are large and seldom set, so they stay out of what is copied.
        let (mut nearest, mut nav_state) = (None, None);
        let turn = Turn {
            scene: tick.scene,
            dt,
            elapsed,
            id: who.id,
            me: who.me,
            state: mind.state,
            state_time: mind.state_time,
            mind,
            schema,
            intent: who.intent,
            random: mind.random.clone(),
            nearest: &mut nearest,
            sleep: None,
            changes: &mut self.changes,
            notes: who.notes.as_deref_mut(),
            shared: tick.shared,
            scratch: tick.scratch,
            requests: &mut tick.output.requests,
            remarks: &mut tick.output.remarks,
            deferred: tick.deferred,
            nav_state: &mut nav_state,
            extras: None,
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
        let Phase::Thinking(Turn { state, state_time, random, sleep, extras, .. }) = host.phase
        else {
            unreachable!("a native cannot change the phase")
        };
        if tick.deferred.is_some_and(Cell::get) {
            return Err((Fault::spent(), None));
        }
        // Its first state has not been entered until a tick ends well.
        let next = next.inspect_err(|_| mind.started = is_plain || !is_first)?;
        if !self.changes.is_empty()
            && let Some(Forgot(place)) = self.changes.commit(
                lua,
                tick.scene,
                &schema.layout,
                tick.limits,
                &mut mind.memory,
            )?
        {
            RemarkAt {
                enemy: who.id,
                behavior: mind.behavior,
                site: CallSite(place),
                remark: Remark::Forgot,
            }
            .add_to(&mut tick.output.remarks);
        }
        (mind.state, mind.state_time, mind.next, mind.random) = (state, state_time, next, random);
        if let Some(nearest) = nearest {
            mind.nearest = nearest;
        }
        if let Some(nav_state) = nav_state {
            **mind.nav_state.get_or_insert_default() = nav_state;
        }
        if let Some(extras) = extras {
            tick.scratch.spare = mind.extras.replace(extras);
        }
        if sleep.is_some() || mind.schedule.is_some() || schema.think_rate.is_some() {
            mind.rest(schema, who.intent, sleep);
        }
        Ok(())
    }

    #[cold]
    fn diagnose(&mut self, (fault, place): Refusal, state: u32) -> Box<Diagnostic> {
        let lua = self.vm.lua();
        let function =
            Some(self.parts.memory + 1 + state as i32).filter(|at| lua.kind(*at) == Kind::Function);
        let place = place.or_else(|| Some(lua.origin(function?)?.0));
        let place = place.unwrap_or(Place { path: self.path.clone(), line: 1 });
        Box::new(fault.at(&self.scripts, &place))
    }
}
