mod cast;
mod nodes;
mod platformer;
mod threads;
mod top_down;

use std::sync::Arc;

use super::{Controls, Entity, Sandbox, check_scenario};
use crate::tools::{
    scenario::{Project, Scenario},
    session::{Options, Session},
};
use lurcher::{BodyId, Config, ParamValue, Runtime, Scripts, project::parse};

fn scenario(fields: &str) -> Arc<Scenario> {
    Arc::new(parse(&format!("({fields})")).unwrap())
}

/// The script `test` runs `code`.
fn play(level: &str, fields: &str, code: &str) -> Sandbox {
    let script = format!(
        "return behavior {{ memory = {{ a = false, b = false }}, states = {{ run = function(me, p, mem) {code} end }} }}"
    );
    let mut runtime = Runtime::new(Config::default()).unwrap();
    runtime.load(&Scripts::built_in().with("test", &script)).unwrap();
    runtime.set_level(parse(&format!("({level})")).unwrap()).unwrap();
    assert_eq!(check_scenario(&scenario(fields), &runtime, Some(runtime.level())).0, []);
    let mut sandbox = Sandbox::new(runtime);
    sandbox.start(scenario(fields), Vec::new());
    sandbox
}

/// A shipped scenario.
fn shipped(name: &str, seed: u64) -> Sandbox {
    shipped_on_threads(name, seed, 1)
}

fn shipped_on_threads(name: &str, seed: u64, threads: usize) -> Sandbox {
    let project = Project::built_in();
    let options = Options { seed, threads: Some(threads), ..Options::default() };
    Session::open(project.setup(project.scenario(name).unwrap()), options).unwrap().sandbox
}

impl Sandbox {
    fn run(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.step(Controls::default()).unwrap());
        assert_eq!(self.runtime.take_diagnostics(), []);
        self
    }

    fn named(&self, name: &str) -> &Entity {
        self.entity(BodyId::from_name(name)).unwrap()
    }

    fn at(&self, name: &str) -> glam::Vec2 {
        self.named(name).body.position
    }

    fn mind(&self, name: &str) -> lurcher::MindView<'_> {
        self.runtime.inspect(BodyId::from_name(name)).unwrap()
    }

    /// Whether `wanted` comes true within `ticks`.
    fn until(&mut self, ticks: u32, mut wanted: impl FnMut(&Self) -> bool) -> bool {
        (0..ticks).any(|_| wanted(self.run(1)))
    }

    fn put(&mut self, name: &str, at: impl Into<glam::Vec2>) {
        self.world
            .entities
            .iter_mut()
            .find(|entity| entity.name() == name)
            .unwrap()
            .body
            .position = at.into();
    }

    fn param(&self, name: &str, param: &str) -> ParamValue {
        self.runtime.inspect(BodyId::from_name(name)).unwrap().param(param).unwrap().clone()
    }
}
