//! A loaded behavior, which runs one tick of a mind at a time, and leaves no trace of a call that fails.

use std::sync::Arc;

use super::{
    bookkeeping::is_plain_call,
    call::run_call,
    explain::explain,
    gang_call::GangCaller,
    shard::{Halt, ShardContext},
};
use crate::{
    api::{BodyId, Limits, Scripts},
    diagnostic::{Diagnostic, Problem, Severity},
    luau::{Budget, BudgetLimit},
    mind::{Clocks, Schema},
    script::{
        batched::{BYTES_PER_STEP, Fallback, LaneSet, MAX_TEXT_BYTES, translate},
        bind::{PrintedLine, Trace, observe_instruction},
        context::{CallSite, EnemyRef, Fault, LoadInputs, LocatedFault, call_budget},
        load::{BehaviorVm, LoadedBehavior, load_behavior},
    },
};

/// After this many calls of one state in one shard have been stopped at a limit, the shard's other
/// enemies in that state get a rationed budget. So a crowd in an endless loop cannot stall the game.
const OVERRUNS_BEFORE_RATIONING: u32 = 16;
/// A rationed budget is this many times smaller.
const RATION_DIVISOR: u32 = 100;

/// The result of loading one file.
pub(crate) struct Loaded {
    pub inputs: LoadInputs,
    /// `None` for a file that runs well and returns no behavior, as a module does.
    pub program: Result<Option<Program>, Diagnostic>,
    /// What the files printed as they loaded.
    pub prints: Vec<Diagnostic>,
}

/// A behavior's code, in a VM of its own.
pub(crate) struct Program {
    pub schema: Schema,
    /// The path of the file that returned the behavior.
    path: String,
    scripts: Arc<Scripts>,
    code: BehaviorVm,
    gang_caller: GangCaller,
}

/// What it takes to undo a call.
struct UndoPoint {
    clocks: Clocks,
    request_count: usize,
    remark_count: usize,
    /// The state that the call starts in.
    state: u32,
    is_rationed: bool,
}

impl Program {
    /// Loads the file called `name`, with the modules that it requires.
    pub fn load(name: &str, scripts: &Arc<Scripts>, limits: &Limits) -> Loaded {
        let output = load_behavior(name, scripts, limits);
        let into_program = |behavior| Self::new(behavior, scripts, limits);
        let prints = output.prints.into_iter().map(|print| print_diagnostic(scripts, name, print));
        Loaded {
            inputs: output.inputs,
            program: output.behavior.map(|behavior| behavior.map(into_program)),
            prints: prints.collect(),
        }
    }

    fn new(behavior: LoadedBehavior, scripts: &Arc<Scripts>, limits: &Limits) -> Self {
        let LoadedBehavior { schema, path, mut code, functions } = behavior;
        let lua = code.vm.lua();
        let translation = translate(lua, &code.stack, &schema, &functions);
        lua.end_call();

        // A lane keeps within a rationed budget, so whether other enemies have overrun makes no difference to it.
        let ration = call_budget(limits, RATION_DIVISOR);
        let max_steps = lua.meter().safe_steps(ration, 2 * MAX_TEXT_BYTES, BYTES_PER_STEP);
        let gang_caller = GangCaller::new(translation, max_steps);
        Self { schema, path, scripts: scripts.clone(), code, gang_caller }
    }

    /// Returns what diagnostics call the behavior's file.
    pub fn file(&self) -> String {
        self.scripts.label(&self.path)
    }

    /// Returns the path of the behavior's file within the scripts folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Returns the scripts that the behavior was loaded from.
    pub fn scripts(&self) -> &Arc<Scripts> {
        &self.scripts
    }

    /// Has diagnostics name the folder of `scripts`, in which every file that the behavior has read is the same.
    pub fn move_to(&mut self, scripts: &Arc<Scripts>) {
        self.scripts = scripts.clone();
    }

    /// Loads the same code into another VM, for another thread.
    pub fn worker_copy(&self, limits: &Limits) -> Option<Self> {
        Self::load(&self.schema.layout.behavior, &self.scripts, limits).program.ok()?
    }

    /// Returns whether the two programs were loaded from the same file of the very same scripts.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scripts, &other.scripts) && self.path == other.path
    }

    /// Returns the diagnostic for a request that this behavior made at `site`, and that cannot be granted.
    pub fn blame(&self, site: CallSite, problem: Problem) -> Box<Diagnostic> {
        Box::new(Fault::from(problem).at(site.0).into_diagnostic(&self.scripts, &self.path))
    }

    /// Returns the file, as diagnostics call it, and the line of one of this behavior's call sites.
    pub fn locate(&self, site: &CallSite) -> (String, u32) {
        match &site.0 {
            Some(line) => (self.scripts.label(&line.path), line.line),
            None => (self.file(), 1),
        }
    }

    /// Runs one tick of the enemies in `lanes` together, in the batch executor. Returns the lanes that it has finished,
    /// and leaves the others as they were, for [`think`](Self::think). `fallbacks` receives the reasons for most of those.
    #[inline]
    pub fn think_together(
        &mut self,
        shard: &mut ShardContext,
        enemies: &mut [EnemyRef],
        lanes: LaneSet,
        fallbacks: Option<&mut Vec<(LaneSet, Fallback)>>,
    ) -> LaneSet {
        self.gang_caller.run(&self.schema, shard, enemies, lanes, fallbacks)
    }

    /// Runs one tick of an enemy's mind, in Luau.
    #[inline(always)]
    pub fn think(&mut self, shard: &mut ShardContext, enemy: &mut EnemyRef) -> Result<(), Halt> {
        let state = enemy.starting_state();
        let undo = UndoPoint {
            clocks: enemy.mind.clocks(),
            request_count: shard.output.requests.len(),
            remark_count: shard.output.remarks.len(),
            state,
            is_rationed: is_rationed(shard, enemy.mind.behavior, state),
        };
        let budget = if undo.is_rationed {
            call_budget(shard.limits, RATION_DIVISOR)
        } else {
            call_budget(shard.limits, 1)
        };

        let result = if enemy.is_explained() {
            self.run_explained(shard, enemy, budget)
        } else {
            run_call(&mut self.code, &self.schema, &self.scripts, shard, enemy, budget)
        };

        let lua = self.code.vm.lua();
        lua.set_top(self.code.stack.top);
        lua.end_call();
        shard.scratch.call.requested_actions.clear();

        if let Err(fault) = result {
            return Err(self.undo_call(shard, enemy, undo, fault));
        }
        if !self.code.bindings.prints.is_empty() {
            self.report_prints(shard, enemy.id);
        }
        Ok(())
    }

    /// Runs the call with a trace on, and leaves its explanation in the enemy's debug capture.
    #[cold]
    #[inline(never)]
    fn run_explained(
        &mut self,
        shard: &mut ShardContext,
        enemy: &mut EnemyRef,
        budget: Budget,
    ) -> Result<(), LocatedFault> {
        let before = enemy.mind.clone();
        self.code.bindings.trace = Some(Box::new(Trace::new(self.scripts.clone(), &before.memory)));
        self.code.vm.lua().start_stepping(observe_instruction);
        self.code.bindings.uses_slow_dispatch = true;

        let result = run_call(&mut self.code, &self.schema, &self.scripts, shard, enemy, budget);

        self.code.bindings.uses_slow_dispatch = self.code.bindings.has_overrides;
        self.code.vm.lua().stop_stepping();
        if let (Some(trace), Some(debug)) = (self.code.bindings.trace.take(), &mut enemy.debug) {
            let why = explain(*trace, &self.schema.layout, shard.scene, &before, enemy.mind);
            debug.explanation = Some(Box::new(why));
        }
        result
    }

    /// Discards the effects of a call that has failed, and returns what is to become of the enemy.
    #[inline(always)]
    fn undo_call(
        &mut self,
        shard: &mut ShardContext,
        enemy: &mut EnemyRef,
        undo: UndoPoint,
        fault: LocatedFault,
    ) -> Halt {
        let lua = self.code.vm.lua();
        shard.output.requests.truncate(undo.request_count);
        shard.output.remarks.truncate(undo.remark_count);
        shard.scratch.call.step = None;
        self.code.bindings.memory.clear(lua);

        // A call that is not to blame for its failure is undone completely, as if it had not been made.
        let exceeded = lua.meter().exceeded();
        let ran_out_of_ration =
            undo.is_rationed && exceeded.is_some_and(|limit| limit != BudgetLimit::Heap);
        let is_blameless = shard.is_deferred() || ran_out_of_ration;
        // A plain call enters its state before the script runs, and a fault leaves the enemy in that state.
        if is_blameless || !is_plain_call(&self.schema, enemy.mind) {
            while shard.output.transitions.pop_if(|last| last.enemy == enemy.id).is_some() {}
        }
        if is_blameless {
            self.code.bindings.prints.clear();
            lua.take_error_line();
            enemy.mind.set_clocks(undo.clocks);
            if let Some(why) = enemy.debug.as_mut().and_then(|debug| debug.explanation.as_mut()) {
                **why = Default::default();
            }
            return if shard.is_deferred() { Halt::Deferred } else { Halt::Waits };
        }

        if exceeded.is_some() {
            *shard.output.overruns.entry((enemy.mind.behavior, undo.state)).or_default() += 1;
        }
        self.report_prints(shard, enemy.id);
        Halt::Fault(self.diagnose(fault, undo.state))
    }

    #[cold]
    fn report_prints(&mut self, shard: &mut ShardContext, enemy: BodyId) {
        for print in self.code.bindings.prints.drain(..) {
            let mut diagnostic = print_diagnostic(&self.scripts, &self.path, print);
            diagnostic.enemy = Some(enemy);
            shard.output.lines.push(diagnostic);
        }
    }

    /// Returns the diagnostic for a fault in `state`. A fault with no line is put where the state begins.
    #[cold]
    fn diagnose(&mut self, mut fault: LocatedFault, state: u32) -> Box<Diagnostic> {
        if fault.line.is_none() {
            let origin = self.code.vm.lua().function_origin(self.code.stack.state(state));
            fault.line = origin.map(|origin| origin.start);
        }
        Box::new(fault.into_diagnostic(&self.scripts, &self.path))
    }
}

/// Returns whether so many calls of this state have overrun in this shard that the rest get a small budget.
#[inline(always)]
fn is_rationed(shard: &ShardContext, behavior: u32, state: u32) -> bool {
    let overruns = &shard.output.overruns;
    !overruns.is_empty()
        && overruns.get(&(behavior, state)).is_some_and(|count| *count >= OVERRUNS_BEFORE_RATIONING)
}

/// Returns the diagnostic for a printed line. One with no line of its own is put in the file `path`.
fn print_diagnostic(scripts: &Scripts, path: &str, print: PrintedLine) -> Diagnostic {
    let file = scripts.label(print.line.as_ref().map_or(path, |line| &line.path));
    let mut diagnostic = Diagnostic::new(Severity::Print, &file, print.text);
    diagnostic.line = print.line.map(|line| line.line);
    diagnostic
}
