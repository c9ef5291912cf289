//! The smallest game that can host a runtime: it has no physics, so its bodies stay where a test
//! puts them.

use lurcher::{Body, Config, Diagnostic, Error, Frame, Intent, Runtime, Scripts, Severity, Value};

use super::scripts::{behavior_script, example_scripts};

/// The id of the player, whose body is `frame.bodies[0]`.
pub const PLAYER: u64 = 100;
/// The id of the first enemy, whose body is `frame.bodies[1]`. It runs the script called `enemy`.
pub const ENEMY: u64 = 1;

/// A runtime, and the frame that it is given on each tick.
///
/// A new game has an enemy at (0, 0) and a player at (30, 40), and its tick lasts 0.25 s.
pub struct TestGame {
    pub ai: Runtime,
    pub frame: Frame,
}

impl TestGame {
    /// Makes a game whose enemy runs `script`, with no other scripts and an empty vocabulary.
    pub fn new(script: &str) -> Self {
        Self::with_scripts(Scripts::new().with("enemy", script), Config::default())
    }

    /// Makes a game whose enemy runs a [`behavior_script`], among the [`example_scripts`].
    pub fn from_parts(parts: &str, code: &str) -> Self {
        let scripts = example_scripts().with("enemy", &behavior_script(parts, code));
        Self::with_scripts(scripts, Config::default())
    }

    /// Makes a game from `scripts`, one of which must be called `enemy`.
    pub fn with_scripts(scripts: Scripts, config: Config) -> Self {
        let mut ai = Runtime::new(config).unwrap();
        ai.load(&scripts).unwrap();

        let player = Body::new(PLAYER, (30.0, 40.0)).with_tag("player").with_name("player");
        let mut game = Self { ai, frame: Frame::new(0.25).with_body(player) };
        game.add(ENEMY, "enemy");
        game
    }

    /// Adds an enemy at (0, 0), with the tag `enemy`.
    pub fn add(&mut self, id: u64, behavior: &str) {
        self.ai.attach(id, behavior).unwrap();
        self.frame.bodies.push(Body::new(id, (0.0, 0.0)).with_tag("enemy"));
    }

    /// Replaces all scripts with `script`, which is called `enemy`.
    pub fn reload(&mut self, script: &str) -> Result<(), Error> {
        self.ai.load(&Scripts::new().with("enemy", script))
    }

    /// Runs one tick, and returns the first enemy's intent, or `None` if that enemy did not run or
    /// is parked.
    pub fn tick(&mut self) -> Option<Intent> {
        let intent = self.ai.tick(&self.frame).unwrap().intent(ENEMY).cloned();
        self.frame.clear_news();
        intent
    }

    /// Runs `count` ticks, and returns the game so that calls can be chained.
    pub fn ticks(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.tick();
        }
        self
    }

    /// Returns the value in one of the first enemy's memory slots.
    pub fn memory(&self, slot: &str) -> Value {
        self.ai.inspect(ENEMY).unwrap().memory_slot(slot).unwrap().clone()
    }

    /// Returns the name of the first enemy's state.
    pub fn state(&self) -> &str {
        self.ai.inspect(ENEMY).unwrap().state()
    }

    /// Takes the runtime's diagnostics, which include what scripts print, and returns their
    /// messages. An error among them fails the test.
    pub fn take_messages(&mut self) -> Vec<String> {
        let diagnostics = self.ai.take_diagnostics();
        assert!(
            diagnostics.iter().all(|line| line.severity != Severity::Error),
            "{diagnostics:#?}"
        );
        diagnostics.into_iter().map(|line| line.message).collect()
    }

    /// Takes the runtime's diagnostics, which must hold exactly one error, and returns that error
    /// as `line: message help`.
    pub fn take_fault(&mut self) -> String {
        let diagnostics = self.ai.take_diagnostics();
        let errors: Vec<_> =
            diagnostics.iter().filter(|line| line.severity == Severity::Error).collect();
        assert_eq!(errors.len(), 1, "{diagnostics:#?}");
        format!("{}: {}", errors[0].line.unwrap(), message_with_help(errors[0]))
    }
}

/// Returns the first reason why `scripts` do not load. If they do load, the test fails.
pub fn load_error(scripts: &Scripts) -> Diagnostic {
    match Runtime::new(Config::default()).unwrap().load(scripts) {
        Err(Error::Scripts(mut problems)) => problems.remove(0),
        other => panic!("{other:?} for {scripts:?}"),
    }
}

/// Returns a diagnostic's message, a space, and its help if it has any.
pub fn message_with_help(diagnostic: &Diagnostic) -> String {
    format!("{} {}", diagnostic.message, diagnostic.help.as_deref().unwrap_or_default())
}
