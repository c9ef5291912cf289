//! A tile platformer with a character controller of its own, which shares no code with Lurcher's
//! mover. It stands in for somebody else's game.
//!
//! `map` has the tiles, `controller` moves one character through them, and `brute_force` finds where
//! that controller can go by trying every input. This file plays enemies that follow routes.

mod brute_force;
mod controller;
mod map;

pub use brute_force::reachable_cells;
pub use controller::{Buttons, Character, Tuning};
use lurcher::{
    Body, Config, Diagnostic, Footing, Frame, LinkKind, PlatformState, Runtime, Scripts, Value,
    Vec2,
};
pub use map::{Cell, Lift, TileMap};

const FOLLOWER: &str = "return behavior {
  memory = { goal = vec(0, 0), status = '', why = false },
  states = { go = function(me, p, mem)
    local status, why = me:follow(mem.goal)
    mem.status = status
    mem.why = why or false
  end },
}";

/// How long each tick of a game is.
#[derive(Clone, Copy, Debug)]
pub enum Clock {
    /// This many ticks a second.
    Steady(f64),
    /// From 1/144 to 1/25 of a second, at random.
    Varying,
}

/// What a game tells Lurcher, which may be less than the truth.
#[derive(Clone, Copy, Debug)]
pub struct Reporting {
    pub declares_movement: bool,
    pub gives_velocity: bool,
    /// Positions are rounded to this many pixels to the meter.
    pub pixels_per_meter: Option<f64>,
    /// The meters that are added to the y of each position.
    pub foot_offset: f64,
}

impl Reporting {
    pub const EXACT: Self = Self {
        declares_movement: true,
        gives_velocity: true,
        pixels_per_meter: None,
        foot_offset: 0.0,
    };
    pub const UNDECLARED: Self = Self { declares_movement: false, ..Self::EXACT };
}

/// How one enemy's journey ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Arrived,
    /// `follow` gave `"no_route"`, with this reason.
    Reported(String),
    /// The time ran out while `follow` still said that it was moving.
    Unfinished,
}

/// One enemy on its way to a goal.
pub struct Journey {
    pub start: Cell,
    pub goal: Cell,
    pub character: Character,
    pub ending: Ending,
    /// Each link that the enemy has taken, with its landing and where the enemy was as it took off.
    pub links: Vec<(LinkKind, Vec2, Vec2)>,
    is_on_link: bool,
}

pub struct TileGame {
    pub ai: Runtime,
    pub map: TileMap,
    pub tuning: Tuning,
    pub reporting: Reporting,
    /// The jump that the game declares, if that is not the true one.
    pub declared_jump: Option<f32>,
    /// Called with each tick's journeys, for a test that looks at more than how they end.
    pub watch: Option<fn(f64, &Journey, &lurcher::Intent)>,
}

/// A small random number generator, so that every run makes the same choices.
pub struct Dice(pub u64);

impl Dice {
    /// Returns a number from 0 up to `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

/// Returns the middle of the floor of a cell.
pub fn floor_of((column, row): Cell) -> Vec2 {
    Vec2::new(column as f32 + 0.5, row as f32)
}

impl TileGame {
    pub fn new(map: TileMap, tuning: Tuning, reporting: Reporting) -> Self {
        let mut ai = Runtime::new(Config::default()).unwrap();
        ai.load(&Scripts::new().with("follower", FOLLOWER)).unwrap();
        ai.set_level(map.level()).unwrap();
        Self { ai, map, tuning, reporting, declared_jump: None, watch: None }
    }

    /// Returns the body that the game reports for a character.
    pub fn body(&self, id: u64, character: &Character) -> Body {
        let Reporting { declares_movement, gives_velocity, pixels_per_meter, foot_offset } =
            self.reporting;
        let round = |meters: f64| {
            pixels_per_meter.map_or(meters, |pixels| (meters * pixels).round() / pixels)
        };
        let position = (round(character.x) as f32, (round(character.y) + foot_offset) as f32);
        let footing = match character {
            Character { is_climbing: true, .. } => Footing::Ladder,
            Character { is_grounded: true, .. } => Footing::Ground,
            _ => Footing::Air,
        };
        let size = (self.tuning.width as f32, self.tuning.height as f32);
        let mut body =
            Body::new(id, position).standing(size, footing).with_speed(self.tuning.speed as f32);
        body.jump = self.declared_jump.unwrap_or(self.tuning.jump as f32);
        if gives_velocity {
            body.velocity = Vec2::new(character.vx as f32, character.vy as f32);
        }
        if declares_movement {
            body.set_movement(self.tuning.movement());
        }
        body
    }

    /// Returns a function that says whether Lurcher has a route between two cells.
    pub fn routes(&mut self) -> impl FnMut(Cell, Cell) -> bool + '_ {
        let graph = self.ai.graph(&self.body(0, &Character::standing_in((0, 0))));
        let mut router = lurcher::nav::PlatformRouter::new(graph);
        let terrain = self.ai.terrain();
        move |start, goal| {
            router.cost(terrain, &Body::new(0, floor_of(start)), floor_of(goal)).is_ok()
        }
    }

    /// Plays one enemy for each start and goal, all at once, for up to `seconds`.
    pub fn play(&mut self, trips: &[(Cell, Cell)], clock: Clock, seconds: f64) -> Vec<Journey> {
        let mut journeys = Vec::new();
        for (id, &(start, goal)) in trips.iter().enumerate() {
            self.ai.attach(id as u64, "follower").unwrap();
            self.ai.set_memory(id as u64, "goal", Value::Vector(floor_of(goal))).unwrap();
            let character = Character::standing_in(start);
            journeys.push(Journey {
                start,
                goal,
                character,
                ending: Ending::Unfinished,
                links: Vec::new(),
                is_on_link: false,
            });
        }

        let mut dice = Dice(7);
        let mut next_dt = || match clock {
            Clock::Steady(rate) => 1.0 / rate,
            Clock::Varying => {
                1.0 / 144.0 + (1.0 / 25.0 - 1.0 / 144.0) * dice.below(1000) as f64 / 1000.0
            }
        };
        let mut time = 0.0;
        let mut dt = next_dt();
        while time < seconds && journeys.iter().any(|journey| journey.ending == Ending::Unfinished)
        {
            self.think(&journeys, time, dt);
            // The game cannot know how long the coming frame will take, so Lurcher got the last one's time.
            dt = next_dt();
            for (id, journey) in journeys.iter_mut().enumerate() {
                if journey.ending == Ending::Unfinished {
                    self.advance(id as u64, journey, time, dt);
                }
            }
            time += dt;
        }
        for id in 0..trips.len() {
            self.ai.detach(id as u64);
        }
        journeys
    }

    fn think(&mut self, journeys: &[Journey], time: f64, dt: f64) {
        let mut frame = Frame::new(dt as f32);
        for (id, journey) in journeys.iter().enumerate() {
            if journey.ending == Ending::Unfinished {
                frame.bodies.push(self.body(id as u64, &journey.character));
            }
        }
        for lift in &self.map.lifts {
            let [before, now] = [time - dt, time]
                .map(|time| lift.left_end(time))
                .map(|(x, y)| Vec2::new(x as f32, y as f32));
            frame.platforms.push(PlatformState::new(now, (now - before) / dt as f32));
        }
        self.ai.tick(&frame).unwrap();
    }

    fn advance(&self, id: u64, journey: &mut Journey, time: f64, dt: f64) {
        let mind = self.ai.inspect(id).unwrap();
        assert_eq!(mind.fault(), None);
        let intent = mind.intent().unwrap();
        if let Some(watch) = self.watch {
            watch(time, journey, intent);
        }
        let character = &mut journey.character;
        let feet = Vec2::new(character.x as f32, character.y as f32);
        let text = |slot: &str| match mind.memory_slot(slot) {
            Some(Value::Text(text)) => text.to_string(),
            _ => String::new(),
        };
        match text("status").as_str() {
            // The game does not take Lurcher's word for it.
            "arrived" if feet.distance(floor_of(journey.goal)) < 0.25 => {
                journey.ending = Ending::Arrived
            }
            "no_route" => journey.ending = Ending::Reported(text("why")),
            _ => {}
        }

        if let Some(link) = intent.link
            && (!journey.is_on_link
                || journey.links.last().is_some_and(|(kind, ..)| *kind != link.kind)
                || (intent.jump.is_some() && character.is_grounded))
        {
            journey.links.push((link.kind, link.landing, feet));
        }
        journey.is_on_link = intent.link.is_some();

        let buttons = Buttons {
            run: intent.run.unwrap_or(0.0).into(),
            climb: intent.climb.unwrap_or(0.0).into(),
            jump: intent.jump.map(f64::from),
            hold_jump: intent.hold_jump,
            dash: intent.dash,
        };
        character.step(&self.map, &self.tuning, buttons, time, dt);
    }

    pub fn take_notes(&mut self) -> Vec<Diagnostic> {
        self.ai.take_diagnostics()
    }
}
