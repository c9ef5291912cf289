//! Evaluates the Lua expression of an `Eventually` or `Always` expectation.
//!
//! The expression is wrapped in a script with no body, which runs in a runtime of its own so that it cannot change the
//! run under test. On each tick that runtime gets a copy of the sandbox's bodies, with tags by which the script finds
//! a body by name. The script answers with its intent: it pushes if the expression is true.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    lint::{self, NameMention},
    loaded_scenario::take_first_fault,
};
use crate::tools::sandbox::{DT, Entity, Sandbox, spawned_script};
use lurcher::{
    Body, BodyId, Config, Error, Frame, Kind, Runtime, Scripts, Value, Vec2, Vocabulary,
    diagnostic::did_you_mean,
};

/// The id of the one mind, which runs the expression.
const MIND: BodyId = BodyId(0);
/// The field of each copied body that holds the state of the body's mind.
const STATE_FIELD: &str = "state_of_its_mind";
/// The field that holds the memory of that mind, as a table.
const MEMORY_FIELD: &str = "memory_of_its_mind";
/// What a script can read of another enemy's mind. The copied bodies have no minds, so fields stand in for these.
const MIND_FIELDS: [&str; 2] = ["state", "step"];
/// The most names of bodies that an expression can choose from.
const MAX_NAMES: usize = 5000;

/// Whether an expectation is true on one tick.
pub(super) struct Evaluation {
    pub holds: bool,
    /// The values that made it false, for a message. It is empty unless an explanation was asked for.
    pub values: String,
}

impl Evaluation {
    pub fn unexplained(holds: bool) -> Self {
        Self { holds, values: String::new() }
    }
}

/// A compiled expression. Each error of its methods is a message for the user.
pub(super) struct LuaPredicate {
    runtime: Runtime,
    frame: Frame,
    /// Whether the expression mentions `memory`, and so needs a copy of each mind's.
    reads_memory: bool,
    /// Those of [`MIND_FIELDS`] whose names the project's vocabulary has not taken for itself.
    stand_ins: Vec<&'static str>,
}

impl LuaPredicate {
    /// Checks and compiles the expression `lua`, for a sandbox that is at the start of a run.
    pub fn new(lua: &str, sandbox: &Sandbox) -> Result<Self, String> {
        let vocabulary = sandbox.runtime.vocabulary();
        let mut with_minds = Vocabulary::clone(&vocabulary)
            .with_field(STATE_FIELD, Kind::Text, Value::Nil)
            .with_field(MEMORY_FIELD, Kind::Any, Value::Nil);
        let stand_ins: Vec<_> = MIND_FIELDS
            .into_iter()
            .filter(|name| vocabulary.body_member_names().all(|own| own != *name))
            .collect();
        for name in &stand_ins {
            with_minds = with_minds.with_field(name, Kind::Text, Value::Nil);
        }
        let scripts = Scripts::new().with("expectation", &wrap_in_script(lua, sandbox));
        let scripts = Arc::new(
            scripts.with_vocabulary(with_minds).with_attacks(vocabulary.attacks().clone()),
        );
        if let Some(problem) = lint::lint_script(&scripts, "expectation.lua").problems.first() {
            return Err(problem.message_with_help());
        }
        check_names(lua, sandbox)?;

        let runtime = start_runtime(&scripts, sandbox).map_err(|error| error.to_string())?;
        Ok(Self { runtime, frame: Frame::new(DT), reads_memory: lua.contains("memory"), stand_ins })
    }

    /// Evaluates the expression on the sandbox as it is now. If it is false and `should_explain`, the result also lists
    /// the values that the expression read.
    pub fn evaluate(
        &mut self,
        sandbox: &Sandbox,
        should_explain: bool,
    ) -> Result<Evaluation, String> {
        self.frame.bodies = sandbox
            .entities()
            .iter()
            .filter(|entity| is_in_play(entity))
            .map(|entity| tagged_copy(entity, sandbox, self.reads_memory, &self.stand_ins))
            .collect();
        self.frame.projectiles = sandbox.projectiles().cloned().collect();

        let before = should_explain.then(|| self.runtime.snapshot());
        let holds = self.run_script()?;
        match before {
            Some(before) if !holds => {
                self.runtime.restore(&before).map_err(|error| error.to_string())?;
                Ok(Evaluation { holds, values: self.trace_values()? })
            }
            _ => Ok(Evaluation::unexplained(holds)),
        }
    }

    /// Runs one tick, and returns whether the expression was true.
    fn run_script(&mut self) -> Result<bool, String> {
        let decisions = self.runtime.tick(&self.frame).map_err(|error| error.to_string())?;
        let holds = decisions.intent(MIND).is_some_and(|intent| intent.force != Vec2::ZERO);
        match take_first_fault(&mut self.runtime) {
            Some(fault) => Err(fault.message),
            None => Ok(holds),
        }
    }

    /// Runs one tick with tracing on, and lists what the expression read of bodies.
    fn trace_values(&mut self) -> Result<String, String> {
        self.runtime.trace(MIND);
        self.run_script()?;
        let Some(explanation) = self.runtime.take_explanation(MIND) else {
            return Ok(String::new());
        };

        let values: Vec<_> = explanation
            .lines
            .iter()
            .flat_map(|line| &line.uses)
            .filter(|used| used.subject.as_deref().is_some_and(|subject| subject != "nil"))
            .map(|used| {
                used.to_string().replace(STATE_FIELD, "state").replace(MEMORY_FIELD, "memory")
            })
            .collect();
        Ok(values.join(", "))
    }
}

/// Returns whether expectations see an entity: it is alive, or it is a script with no body.
pub(super) fn is_in_play(entity: &Entity) -> bool {
    entity.life.is_alive || (!entity.template.has_body() && !entity.life.is_despawned)
}

/// Returns a script that gives the expression `body`, `bodies`, `state`, `memory`, `projectiles` and `time`, and pushes
/// if it is true.
fn wrap_in_script(lua: &str, sandbox: &Sandbox) -> String {
    let known: String =
        single_body_names(sandbox).iter().map(|name| format!("[{name:?}] = true, ")).collect();
    format!(
        "local KNOWN = {{ {known} }} return behavior {{ body = false, states = {{ judge = function(me)
            local function find(how, name) assert(KNOWN[name], `no body is named {{name}}`) return me:nearest(how .. name) end
            local function body(name) return find('named ', name) end
            local function bodies(name) return me:nearby('named ' .. name, 1e9) end
            local function minded(of) return if type(of) == 'string' then find('minded ', of) else of end
            local function state(of) local it = minded(of) return it and it.{STATE_FIELD} end
            local function memory(of) local it = minded(of) return it and it.{MEMORY_FIELD} or {{}} end
            local function projectiles(kind) return me:projectiles(1e9, kind) end
            local time = me.time
            local result = (\n{lua}\n)
            assert(type(result or false) == 'boolean', `it gives {{result}}, not true or false`)
            if result then me:push(vec(1, 0)) end
            end }} }}"
    )
}

fn start_runtime(scripts: &Scripts, sandbox: &Sandbox) -> Result<Runtime, Error> {
    let mut runtime = Runtime::new(Config::default())?;
    runtime.load(scripts)?;
    runtime.set_level(sandbox.runtime.level().clone())?;
    runtime.attach(MIND, "expectation")?;
    Ok(runtime)
}

/// Copies an entity's body for the expression's frame. `state` finds the copy by the tag `minded NAME`. `body` and
/// `bodies` find it by `named NAME`, which only a living body has. NAME is the body's name, or that of its group.
fn tagged_copy(entity: &Entity, sandbox: &Sandbox, with_memory: bool, stand_ins: &[&str]) -> Body {
    let prefixes: &[&str] = if entity.life.is_alive { &["minded", "named"] } else { &["minded"] };
    let mut body = entity.body.clone();
    for prefix in prefixes {
        for name in [entity.name(), &entity.template.name] {
            body = body.with_tag(format!("{prefix} {name}"));
        }
    }
    if let Some(script) = entity.template.actor.behavior().filter(|_| entity.template.is_spawned) {
        body = body.with_tag(format!("named {script}#"));
    }
    let mind = sandbox.runtime.inspect(entity.body.id);
    if let Some(mind) = mind.filter(|_| with_memory) {
        body.set_field(
            MEMORY_FIELD,
            Value::record(mind.memory().map(|(slot, value)| (slot, value.clone()))),
        );
    }
    let values = [mind.map(|mind| mind.state()), mind.and_then(|mind| mind.step_name())];
    for (name, value) in MIND_FIELDS.into_iter().zip(values) {
        if stand_ins.contains(&name) {
            body.set_field(name, value);
        }
    }
    body.with_field(STATE_FIELD, mind.map(|mind| mind.state()))
}

/// Returns each name that stands for exactly one body. A group's name does while the group has one member.
fn single_body_names(sandbox: &Sandbox) -> BTreeSet<&str> {
    let groups_of_one = sandbox
        .entities()
        .chunk_by(|a, b| a.template.name == b.template.name)
        .filter(|group| group.len() == 1);
    groups_of_one
        .map(|group| &*group[0].template.name)
        .chain(sandbox.entities().iter().map(Entity::name))
        .take(MAX_NAMES)
        .collect()
}

/// Checks that each body, state, slot and projectile that the expression spells out exists, even in a part that
/// would never run.
fn check_names(lua: &str, sandbox: &Sandbox) -> Result<(), String> {
    let mentions = lint::mentions(
        &format!("return {lua}"),
        &["body", "state", "bodies", "memory", "projectiles"],
    );
    for NameMention { function, name, compared_with, field } in mentions {
        if function == "projectiles" {
            let vocabulary = sandbox.runtime.vocabulary();
            vocabulary
                .attacks()
                .find_projectile(&name)
                .map_err(|problem| join_help(problem.message, problem.help))?;
            continue;
        }

        let is_script = |name: &str| sandbox.runtime.behaviors().any(|behavior| behavior == name);
        if function == "bodies" && spawned_script(&name).is_some_and(is_script) {
            continue;
        }
        let entity = sandbox.entities().iter().find(|entity| entity.matches_name(&name));
        let Some(entity) = entity else {
            let script = spawned_script(&name).unwrap_or(&name);
            let help = if is_script(script) {
                Some(format!(
                    "for the bodies that are spawned with that script, write `bodies('{script}#')`"
                ))
            } else {
                did_you_mean(&name, single_body_names(sandbox))
            };
            return Err(join_help(format!("no body is named {name}"), help));
        };
        if function != "bodies" && !single_body_names(sandbox).contains(&*name) {
            return Err(format!("{name} is a group: name one, such as {name}.1, or use `bodies`"));
        }

        if function == "memory" {
            check_slot(entity, field.as_deref(), sandbox)?;
        }
        let states = states_of(entity, sandbox);
        if function == "state"
            && let Some(state) = compared_with
            && !states.contains(&state)
        {
            let help = did_you_mean(&state, states);
            return Err(join_help(format!("`{state}` is not a state of {name}"), help));
        }
    }
    Ok(())
}

/// Checks that an entity has a memory, and that `slot` is in it.
fn check_slot(entity: &Entity, slot: Option<&str>, sandbox: &Sandbox) -> Result<(), String> {
    let name = entity.name();
    let mind = sandbox
        .runtime
        .inspect(entity.body.id)
        .ok_or(format!("{name} has no script, and so no memory"))?;
    match slot.filter(|slot| mind.memory_slot(slot).is_none()) {
        Some(slot) => {
            let help = did_you_mean(slot, mind.memory().map(|(known, _)| known));
            Err(join_help(format!("`{slot}` is not in the memory of {name}"), help))
        }
        None => Ok(()),
    }
}

/// Returns the names of the states of an entity's behavior. An entity with no script has none.
pub(super) fn states_of<'a>(entity: &Entity, sandbox: &'a Sandbox) -> &'a [String] {
    let behavior = entity.template.actor.behavior();
    behavior.and_then(|behavior| sandbox.runtime.states(behavior)).unwrap_or_default()
}

fn join_help(message: String, help: Option<String>) -> String {
    match help {
        Some(help) => format!("{message}; {help}"),
        None => message,
    }
}
