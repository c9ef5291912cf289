//! An expectation's Lua expression. It runs as a script with no body, in a runtime of its own.

use std::{collections::BTreeSet, sync::Arc};

use super::lint;
use crate::tools::sandbox::{Entity, Sandbox};
use lurcher::{
    Body, BodyId, Config, Error, Frame, Kind, Runtime, Scripts, Severity, Vec2,
    diagnostic::did_you_mean,
};

const ID: BodyId = BodyId(0);
/// The field that carries each body's state.
const STATE: &str = "state_of_its_mind";
const MAX_NAMES: usize = 5000;

pub(super) struct Predicate {
    runtime: Runtime,
    frame: Frame,
}

/// Each name that stands for one body. That of a group does while the group has one member.
fn singles(sandbox: &Sandbox) -> BTreeSet<&str> {
    let groups = sandbox
        .entities()
        .chunk_by(|a, b| a.role.name == b.role.name)
        .filter(|group| group.len() == 1);
    groups
        .map(|group| &*group[0].role.name)
        .chain(sandbox.entities().iter().map(Entity::name))
        .take(MAX_NAMES)
        .collect()
}

/// Refuses a body or a state that is spelled out and is not there, whether or not that part would run.
fn check_names(lua: &str, sandbox: &Sandbox) -> Result<(), String> {
    let told = |message: String, help: Option<String>| {
        Err(help.into_iter().fold(message, |message, help| format!("{message}; {help}")))
    };
    for lint::Mention { function, name, compared } in
        lint::mentions(&format!("return {lua}"), &["body", "state", "bodies"])
    {
        let entity = sandbox
            .entities()
            .iter()
            .find(|entity| entity.name() == name || entity.role.name == name);
        let Some(entity) = entity else {
            return told(format!("no body is named {name}"), did_you_mean(&name, singles(sandbox)));
        };
        if function != "bodies" && !singles(sandbox).contains(&*name) {
            return Err(format!("{name} is a group: name one, such as {name}.1, or use `bodies`"));
        }
        let states = entity
            .role
            .actor
            .behavior()
            .and_then(|behavior| sandbox.runtime.states(behavior))
            .unwrap_or_default();
        if let Some(state) = compared.filter(|state| function == "state" && !states.contains(state))
        {
            return told(
                format!("`{state}` is not a state of {name}"),
                did_you_mean(&state, states),
            );
        }
    }
    Ok(())
}

impl Predicate {
    /// For a sandbox at its start.
    pub fn new(lua: &str, sandbox: &Sandbox) -> Result<Self, String> {
        let known: String =
            singles(sandbox).iter().map(|name| format!("[{name:?}] = true, ")).collect();
        let script = format!(
            "local KNOWN = {{ {known} }} return behavior {{ body = false, states = {{ judge = function(me)
            local function find(how, name) assert(KNOWN[name], `no body is named {{name}}`) return me:nearest(how .. name) end
            local function body(name) return find('named ', name) end
            local function bodies(name) return me:nearby('named ' .. name, 1e9) end
            local function state(of) local it = if type(of) == 'string' then find('minded ', of) else of return it and it.{STATE} end
            local time = me.time
            local result = (\n{lua}\n)
            assert(type(result or false) == 'boolean', `it gives {{result}}, not true or false`)
            if result then me:push(vec(1, 0)) end
            end }} }}"
        );
        let vocabulary = lurcher::Vocabulary::clone(&sandbox.runtime.vocabulary()).with_field(
            STATE,
            Kind::Text,
            None::<bool>,
        );
        let scripts =
            Arc::new(Scripts::new().with("expectation", &script).with_vocabulary(vocabulary));
        if let Some(slip) = lint::read(&scripts, "expectation.lua").problems.first() {
            return Err(slip.told());
        }
        check_names(lua, sandbox)?;
        let load = || {
            let mut runtime = Runtime::new(Config::default())?;
            runtime.load(&scripts)?;
            runtime.set_level(sandbox.runtime.level().clone())?;
            runtime.attach(ID, "expectation").map(|()| runtime)
        };
        Ok(Self {
            runtime: load().map_err(|error: Error| error.to_string())?,
            frame: Frame::new(crate::tools::sandbox::DT),
        })
    }

    /// Whether it is true now. If not and it `explains`, also what it read.
    pub fn holds(&mut self, sandbox: &Sandbox, explains: bool) -> Result<(bool, String), String> {
        let stand_in = |entity: &Entity| {
            let names = [entity.name(), &entity.role.name];
            let hows = if entity.life.is_alive { &["minded", "named"][..] } else { &["minded"] };
            let tags = hows.iter().flat_map(|how| names.map(|name| format!("{how} {name}")));
            tags.fold(entity.body.clone(), Body::with_tag)
                .with_field(STATE, sandbox.runtime.inspect(entity.body.id).map(|mind| mind.state()))
        };
        self.frame.bodies = sandbox
            .entities()
            .iter()
            .filter(|entity| entity.life.is_alive || !entity.role.has_body())
            .map(stand_in)
            .collect();
        let before = explains.then(|| self.runtime.snapshot());
        let holds = self.tick()?;
        let Some(before) = before.filter(|_| !holds) else { return Ok((holds, String::new())) };
        self.runtime.restore(&before).map_err(|error| error.to_string())?;
        self.runtime.trace(ID);
        self.tick()?;
        let uses = self
            .runtime
            .take_explanation(ID)
            .into_iter()
            .flat_map(|why| why.lines)
            .flat_map(|line| line.uses);
        let told = uses
            .filter(|used| used.subject.as_deref().is_some_and(|subject| subject != "nil"))
            .map(|used| used.to_string().replace(STATE, "state"));
        Ok((holds, told.collect::<Vec<_>>().join(", ")))
    }

    fn tick(&mut self) -> Result<bool, String> {
        let holds = self
            .runtime
            .tick(&self.frame)
            .map_err(|error| error.to_string())?
            .intent(ID)
            .is_some_and(|intent| intent.force != Vec2::ZERO);
        let fault = self
            .runtime
            .take_diagnostics()
            .into_iter()
            .find(|said| said.severity == Severity::Error);
        fault.map_or(Ok(holds), |fault| Err(fault.message))
    }
}
