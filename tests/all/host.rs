//! The smallest game: bodies that stand where they are put.

use lurcher::{Body, Config, Diagnostic, Error, Frame, Intent, Runtime, Scripts, Severity, Value};

pub const PLAYER: u64 = 100;
pub const ENEMY: u64 = 1;
pub const HUNTER: &str = include_str!("../../scripts/hunter.lua");

/// A behavior whose one state is `code`, which starts on line 3.
pub fn state(code: &str) -> String {
    format!(
        "local e = behavior {{ params = {{ force = 5 }}, memory = {{ n = 0, t = {{}}, x = false }} }}\n\
         function e.states.run(me, p, mem)\n{code}\nend\nreturn e"
    )
}

pub fn config() -> Config {
    Config::default()
}

pub struct Host {
    pub ai: Runtime,
    pub frame: Frame,
}

impl Host {
    /// An enemy at (0, 0) that runs `script`, and a player at (30, 40).
    pub fn new(script: &str) -> Self {
        Self::with(Scripts::new().with("enemy", script), config())
    }

    pub fn with(scripts: Scripts, config: Config) -> Self {
        let mut ai = Runtime::new(config).unwrap();
        ai.load(&scripts).unwrap();
        let player = Body::new(PLAYER, (30.0, 40.0)).with_tag("player").with_name("player");
        let mut host = Self { ai, frame: Frame::new(0.25).with_body(player) };
        host.add(ENEMY, "enemy");
        host
    }

    pub fn add(&mut self, id: u64, behavior: &str) {
        self.ai.attach(id, behavior).unwrap();
        self.frame.bodies.push(Body::new(id, (0.0, 0.0)).with_tag("enemy"));
    }

    pub fn reload(&mut self, script: &str) -> Result<(), Error> {
        self.ai.load(&Scripts::new().with("enemy", script))
    }

    /// Ticks, and gives the first enemy's intent unless it is parked.
    pub fn tick(&mut self) -> Option<Intent> {
        let intent = self.ai.tick(&self.frame).unwrap().intent(ENEMY).cloned();
        self.frame.clear_news();
        intent
    }

    pub fn ticks(&mut self, count: usize) -> &mut Self {
        (0..count).for_each(|_| _ = self.tick());
        self
    }

    pub fn slot(&self, name: &str) -> Value {
        self.ai.inspect(ENEMY).unwrap().memory_slot(name).unwrap().clone()
    }

    pub fn state(&self) -> &str {
        self.ai.inspect(ENEMY).unwrap().state()
    }

    /// The messages since the last call, none of which may be an error.
    pub fn said(&mut self) -> Vec<String> {
        let said = self.ai.take_diagnostics();
        assert!(said.iter().all(|line| line.severity != Severity::Error), "{said:#?}");
        said.into_iter().map(|line| line.message).collect()
    }
}

impl Host {
    /// With the sandbox's vocabulary. `parts` goes inside `behavior { }`, and `code` adds to `e`.
    pub fn of(parts: &str, code: &str) -> Self {
        Self::with(Scripts::built_in().with("enemy", &behavior(parts, code)), config())
    }

    /// The one error since the last call: its line, message and help.
    pub fn fault(&mut self) -> String {
        let said = self.ai.take_diagnostics();
        let errors: Vec<_> = said.iter().filter(|line| line.severity == Severity::Error).collect();
        assert_eq!(errors.len(), 1, "{said:#?}");
        format!("{}: {}", errors[0].line.unwrap(), words(errors[0]))
    }
}

/// `code` starts on line 2.
pub fn behavior(parts: &str, code: &str) -> String {
    format!("local e = behavior {{ {parts} }}\n{code}\nreturn e")
}

/// Why `script` does not load.
pub fn refusal(scripts: &Scripts) -> Diagnostic {
    match Runtime::new(config()).unwrap().load(scripts) {
        Err(Error::Scripts(mut problems)) => problems.remove(0),
        other => panic!("{other:?} for {scripts:?}"),
    }
}

/// The message and the help together.
pub fn words(diagnostic: &Diagnostic) -> String {
    format!("{} {}", diagnostic.message, diagnostic.help.as_deref().unwrap_or_default())
}
