//! Tests that play scenarios in the sandbox, with the helpers that they share.

mod avoid_walls;
mod crowd_solver;
mod crowds;
mod escape;
mod fights;
mod grid_levels;
mod hordes;
mod nodes;
mod platformer;
mod progress;
mod projectiles;
mod shipped_enemies;
mod threads;
mod tiles;
mod top_down;
mod walkers;

use std::sync::Arc;

use glam::Vec2;

use super::{Controls, Entity, Sandbox, SandboxChange, check_scenario};
use crate::tools::{
    scenario::{Project, Scenario},
    session::{Session, SessionOptions},
};
use lurcher::{BodyId, Config, MindView, ParamValue, Runtime, Scripts, project::parse};

/// Parses a scenario from its fields, written as RON with no parentheses around them.
fn scenario(fields: &str) -> Arc<Scenario> {
    Arc::new(parse(&format!("({fields})")).unwrap())
}

/// Starts a sandbox from the fields of a level and of a scenario. Beside the built-in scripts there is one named `test`,
/// whose only state runs `code`.
fn play(level: &str, fields: &str, code: &str) -> Sandbox {
    let script = format!(
        "return behavior {{ memory = {{ a = false, b = false }}, states = {{ run = function(me, p, mem) {code} end }} }}"
    );
    play_scripts(level, fields, &Scripts::built_in().with("test", &script))
}

/// Does the same as [`play`], with the fields of an `attacks.ron`. `parts` is code that defines the parts of the
/// behavior `e`, which is the script `test`. Its slot `log` starts as an empty string.
fn fight(level: &str, fields: &str, attacks: &str, parts: &str) -> Sandbox {
    let script = format!("local e = behavior {{ memory = {{ log = '' }} }} {parts} return e");
    let attacks = parse(&format!("({attacks})")).unwrap();
    play_scripts(level, fields, &Scripts::built_in().with("test", &script).with_attacks(attacks))
}

fn play_scripts(level: &str, fields: &str, scripts: &Scripts) -> Sandbox {
    let mut runtime = Runtime::new(Config::default()).unwrap();
    runtime.load(scripts).unwrap();
    runtime.set_level(parse(&format!("({level})")).unwrap()).unwrap();
    assert_eq!(check_scenario(&scenario(fields), &runtime, Some(runtime.level())).0, []);
    let mut sandbox = Sandbox::new(runtime);
    sandbox.start(scenario(fields), Vec::new());
    sandbox
}

/// Starts one of the shipped scenarios.
fn shipped(name: &str, seed: u64) -> Sandbox {
    shipped_on_threads(name, seed, 1)
}

fn shipped_on_threads(name: &str, seed: u64, threads: usize) -> Sandbox {
    let project = Project::built_in();
    let options = SessionOptions { seed, threads: Some(threads), ..SessionOptions::default() };
    Session::open(project.paths_for(project.scenario(name).unwrap()), options).unwrap().sandbox
}

impl Sandbox {
    /// Plays `ticks` ticks with no key pressed, and asserts that the runtime reports nothing.
    fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.step(Controls::default()).unwrap();
        }
        assert_eq!(self.runtime.take_diagnostics(), []);
        self
    }

    fn named(&self, name: &str) -> &Entity {
        self.entity(BodyId::from_name(name)).unwrap()
    }

    fn at(&self, name: &str) -> Vec2 {
        self.named(name).body.position
    }

    fn mind(&self, name: &str) -> MindView<'_> {
        self.runtime.inspect(BodyId::from_name(name)).unwrap()
    }

    /// Plays until `condition` is true, for at most `ticks` ticks. Returns whether it came true.
    fn until(&mut self, ticks: u32, mut condition: impl FnMut(&Self) -> bool) -> bool {
        (0..ticks).any(|_| condition(self.run(1)))
    }

    /// Teleports the entity `name`.
    fn put(&mut self, name: &str, position: impl Into<Vec2>) {
        let entity = self.world.entities.iter_mut().find(|entity| entity.name() == name).unwrap();
        entity.body.position = position.into();
    }

    fn health(&self, name: &str) -> f32 {
        self.named(name).health.unwrap()
    }

    /// Returns the slot `log` of a script from [`fight`].
    fn log(&self, name: &str) -> String {
        self.mind(name).memory_slot("log").unwrap().to_string().replace('"', "")
    }

    fn param(&self, name: &str, param: &str) -> ParamValue {
        self.mind(name).param(param).unwrap().clone()
    }
}
