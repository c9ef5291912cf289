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
use crate::tools::sandbox::{DT, Entity, Sandbox};
use lurcher::{
    Body, BodyId, Config, Error, Frame, Kind, Runtime, Scripts, Vec2, Vocabulary,
    diagnostic::did_you_mean,
};

/// The id of the one mind, which runs the expression.
const MIND: BodyId = BodyId(0);
/// The field of each copied body that holds the state of the body's mind.
const STATE_FIELD: &str = "state_of_its_mind";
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
}

impl LuaPredicate {
    /// Checks and compiles the expression `lua`, for a sandbox that is at the start of a run.
    pub fn new(lua: &str, sandbox: &Sandbox) -> Result<Self, String> {
        let vocabulary = Vocabulary::clone(&sandbox.runtime.vocabulary()).with_field(
            STATE_FIELD,
            Kind::Text,
            None::<bool>,
        );
        let script = wrap_in_script(lua, sandbox);
        let scripts =
            Arc::new(Scripts::new().with("expectation", &script).with_vocabulary(vocabulary));

        if let Some(problem) = lint::lint_script(&scripts, "expectation.lua").problems.first() {
            return Err(problem.message_with_help());
        }
        check_names(lua, sandbox)?;

        let runtime = start_runtime(&scripts, sandbox).map_err(|error| error.to_string())?;
        Ok(Self { runtime, frame: Frame::new(DT) })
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
            .map(|entity| tagged_copy(entity, sandbox))
            .collect();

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
            .map(|used| used.to_string().replace(STATE_FIELD, "state"))
            .collect();
        Ok(values.join(", "))
    }
}

/// Returns whether expectations see an entity: it is alive, or it is a script with no body.
pub(super) fn is_in_play(entity: &Entity) -> bool {
    entity.life.is_alive || !entity.template.has_body()
}

/// Returns a script that gives the expression `body`, `bodies`, `state` and `time`, and pushes if it is true.
fn wrap_in_script(lua: &str, sandbox: &Sandbox) -> String {
    let known: String =
        single_body_names(sandbox).iter().map(|name| format!("[{name:?}] = true, ")).collect();
    format!(
        "local KNOWN = {{ {known} }} return behavior {{ body = false, states = {{ judge = function(me)
            local function find(how, name) assert(KNOWN[name], `no body is named {{name}}`) return me:nearest(how .. name) end
            local function body(name) return find('named ', name) end
            local function bodies(name) return me:nearby('named ' .. name, 1e9) end
            local function state(of) local it = if type(of) == 'string' then find('minded ', of) else of return it and it.{STATE_FIELD} end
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
fn tagged_copy(entity: &Entity, sandbox: &Sandbox) -> Body {
    let prefixes: &[&str] = if entity.life.is_alive { &["minded", "named"] } else { &["minded"] };
    let mut body = entity.body.clone();
    for prefix in prefixes {
        for name in [entity.name(), &entity.template.name] {
            body = body.with_tag(format!("{prefix} {name}"));
        }
    }
    body.with_field(STATE_FIELD, sandbox.runtime.inspect(entity.body.id).map(|mind| mind.state()))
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

/// Checks that each body and state that the expression spells out exists, even in a part that would never run.
fn check_names(lua: &str, sandbox: &Sandbox) -> Result<(), String> {
    let mentions = lint::mentions(&format!("return {lua}"), &["body", "state", "bodies"]);
    for NameMention { function, name, compared_with } in mentions {
        let entity = sandbox
            .entities()
            .iter()
            .find(|entity| entity.name() == name || entity.template.name == name);
        let Some(entity) = entity else {
            let help = did_you_mean(&name, single_body_names(sandbox));
            return Err(join_help(format!("no body is named {name}"), help));
        };
        if function != "bodies" && !single_body_names(sandbox).contains(&*name) {
            return Err(format!("{name} is a group: name one, such as {name}.1, or use `bodies`"));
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
