//! Answers scripts' questions in the middle of a tick, with systems that read the world.

use std::{
    collections::{BTreeMap, HashMap},
    error::Error,
};

use bevy_ecs::{prelude::*, system::BoxedReadOnlySystem};
use lurcher::{BodyId, Call, Game, Value, Vec2};

use crate::{Behavior, Body};

/// A script's call of one of the game's functions, as a system gets it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Question {
    /// The entity that the function was called on, which is the one before the colon.
    pub entity: Entity,
    /// The entity whose script is running.
    pub caller: Entity,
    /// The function's name and its arguments.
    pub call: Call,
}

/// A line along which a script looks, in the game's units.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sightline {
    /// Where the line starts.
    pub from: Vec2,
    /// Where the line ends.
    pub to: Vec2,
}

type FunctionSystem = BoxedReadOnlySystem<In<Question>, Result<Value, String>>;
type RaySystem = BoxedReadOnlySystem<In<Sightline>, Option<Vec2>>;

/// All that the game has given to answer with.
pub(crate) struct Answers {
    pub game: Box<dyn Game + Send + Sync>,
    functions: BTreeMap<String, FunctionSystem>,
    ray: Option<RaySystem>,
    /// The systems that have been set since the last tick. Each needs the world once before it can run.
    new_functions: Vec<(String, FunctionSystem)>,
    new_ray: Option<RaySystem>,
    /// The entity of each id in this tick. It is filled only if a system may need it.
    entities: HashMap<BodyId, Entity>,
}

impl Default for Answers {
    fn default() -> Self {
        Self {
            game: Box::new(()),
            functions: BTreeMap::new(),
            ray: None,
            new_functions: Vec::new(),
            new_ray: None,
            entities: HashMap::new(),
        }
    }
}

impl Answers {
    pub fn set_function(&mut self, name: &str, system: FunctionSystem) {
        self.new_functions.push((name.to_owned(), system));
    }

    pub fn set_ray(&mut self, system: RaySystem) {
        self.new_ray = Some(system);
    }

    /// Carries out the `Commands` that the systems have queued during a tick.
    pub fn apply_commands(&mut self, world: &mut World) {
        for system in self.functions.values_mut() {
            system.apply_deferred(world);
        }
        if let Some(system) = &mut self.ray {
            system.apply_deferred(world);
        }
    }

    /// Returns the game for one tick, whose systems read `world`.
    pub fn reading<'a>(&'a mut self, world: &'a mut World) -> impl Game {
        for (name, mut system) in self.new_functions.drain(..) {
            system.initialize(world);
            self.functions.insert(name, system);
        }
        if let Some(mut system) = self.new_ray.take() {
            system.initialize(world);
            self.ray = Some(system);
        }

        self.entities.clear();
        if !self.functions.is_empty() {
            let mut known = world.query::<(Entity, AnyOf<(&Body, &Behavior)>)>();
            for (entity, (body, behavior)) in known.iter(world) {
                self.entities.insert(Body::id_of(body, behavior, entity), entity);
            }
        }
        WorldGame { answers: self, world }
    }
}

struct WorldGame<'a> {
    answers: &'a mut Answers,
    world: &'a World,
}

impl Game for WorldGame<'_> {
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn Error>> {
        let Answers { game, functions, entities, .. } = &mut *self.answers;
        let Some(system) = functions.get_mut(&*call.name) else { return game.call(call) };

        let entity_of =
            |id: BodyId| entities.get(&id).copied().ok_or_else(|| format!("{id} has no entity"));
        let question = Question {
            entity: entity_of(call.body)?,
            caller: entity_of(call.caller)?,
            call: call.clone(),
        };
        Ok(system.run_readonly(question, self.world).map_err(|error| error.to_string())??)
    }

    /// # Panics
    /// If the system cannot run, as when a resource is missing. The runtime makes a fault of that.
    fn ray(&mut self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let Some(system) = &mut self.answers.ray else { return self.answers.game.ray(from, to) };
        let hit = system.run_readonly(Sightline { from, to }, self.world);
        hit.unwrap_or_else(|error| panic!("the system for rays cannot run: {error}"))
    }

    fn has_obstacles(&self) -> bool {
        self.answers.ray.is_some() || self.answers.game.has_obstacles()
    }
}
