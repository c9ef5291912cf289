//! An expectation's Lua expression. It runs as a script with no body, in a runtime of its own.

use crate::{
    BodyId, Config, Error, Frame, Kind, Runtime, Scripts, Severity, Vec2, sandbox::Sandbox,
};

const ID: BodyId = BodyId(0);
/// The field that carries each body's state.
const STATE: &str = "state_of_its_mind";
const MAX_NAMES: usize = 5000;

pub(super) struct Predicate {
    runtime: Runtime,
    frame: Frame,
}

impl Predicate {
    /// For a sandbox at its start.
    pub fn new(lua: &str, sandbox: &Sandbox) -> Result<Self, String> {
        let names = sandbox
            .members()
            .iter()
            .flat_map(|member| [member.name(), &member.role.name])
            .take(MAX_NAMES);
        let known: String = names.map(|name| format!("[{name:?}] = true, ")).collect();
        let script = format!(
            "local KNOWN = {{ {known} }}
             return behavior {{ body = false, states = {{ judge = function(me)
               local function body(name)
                 assert(KNOWN[name], `no body is named {{name}}`)
                 return me:nearest('named ' .. name)
               end
               local function state(name) local it = body(name) return it and it.{STATE} end
               local time = me.time
               if (\n{lua}\n) then me:push(vec(1, 0)) end
             end }} }}"
        );
        let vocabulary = crate::Vocabulary::clone(&sandbox.runtime.vocabulary()).with_field(
            STATE,
            Kind::Text,
            None::<bool>,
        );
        let load = || {
            let mut runtime = Runtime::new(Config::default())?;
            runtime
                .load(&Scripts::new().with("expectation", &script).with_vocabulary(vocabulary))?;
            runtime.set_level(sandbox.runtime.level().clone())?;
            runtime.attach(ID, "expectation").map(|()| runtime)
        };
        let explain = |error| {
            if let Error::Scripts(problems) = &error {
                problems[0].message.clone()
            } else {
                error.to_string()
            }
        };
        Ok(Self { runtime: load().map_err(explain)?, frame: Frame::new(crate::sandbox::DT) })
    }

    /// Whether it is true now. If not and it `explains`, also what it read.
    pub fn holds(&mut self, sandbox: &Sandbox, explains: bool) -> Result<(bool, String), String> {
        let alive = sandbox.members().iter().filter(|member| member.life.is_alive);
        self.frame.bodies = alive
            .map(|member| {
                let body = member
                    .body
                    .clone()
                    .with_tag(format!("named {}", member.name()))
                    .with_tag(format!("named {}", member.role.name));
                body.with_field(
                    STATE,
                    sandbox.runtime.inspect(member.body.id).map(|mind| mind.state()),
                )
            })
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
