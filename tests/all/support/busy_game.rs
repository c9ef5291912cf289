//! A game in pixels that uses all that a mirror must follow: reloads, spawns and deaths, a door, raised limits, events,
//! fields, and functions and rays of its own.

use lurcher::{
    Body, Call, Config, Event, Frame, Game, Kind, Level, Limits, Runtime, Scripts, Value, Vec2,
    View, Vocabulary, Wall,
};

const DT: f32 = 1.0 / 60.0;
const PIXELS: f32 = 32.0;
const PLAYER: u64 = 1;
const NEST: u64 = 2;
const DOOR: u64 = 7;

/// Its loop is past the default limit on steps, and its memory depends on the game's answers.
const NEST_SCRIPT: &str = "
local nest = behavior { start = 'breed', params = { rate = slider(1, 0, 9) }, memory = { sum = 0, seen = 0 } }
function nest.states.breed(me, p, mem)
  mem.sum += me:luck() * p.rate
  if me:can_see(me:nearest('player')) then mem.seen += 1 end
  if me.state_time > 2 then return 'hatch' end
end
function nest.states.hatch(me)
  for step = 1, 300000 do end
  me:spawn('ant', me.position + vec(0, 2))
  return 'breed'
end
return nest";

const ANT_SCRIPT: &str = "
local ant = behavior { params = { haste = slider(1, 0, 9) }, memory = { hits = 0, edition = 0 } }
function ant.states.chase(me, p, mem)
  mem.edition = EDITION + me.hunger * p.haste
  me:follow(me:nearest('player'))
end
function ant.on.hit(me, p, mem) mem.hits += 1 end
return ant";

pub struct BusyGame {
    pub ai: Runtime,
    pub ticks: u64,
    /// The hash as the last tick left it, before the game spawned anything.
    pub hash: u64,
    bodies: Vec<Body>,
}

/// Answers that follow from nothing that the runtime can see.
struct Answers(u64);

impl Game for Answers {
    fn call(&mut self, _: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        Ok(((self.0 * 7919 % 101) as f64).into())
    }

    fn ray(&mut self, from: Vec2, to: Vec2) -> Option<Vec2> {
        (self.0 / 50).is_multiple_of(3).then(|| from.lerp(to, 0.5))
    }
}

fn scripts(edition: u64) -> Scripts {
    let vocabulary = Vocabulary::new().with_field("hunger", Kind::Number, 0).with_event("hit", &[]);
    Scripts::new()
        .with("nest", NEST_SCRIPT)
        .with("ant", &ANT_SCRIPT.replace("EDITION", &edition.to_string()))
        .with_vocabulary(vocabulary.with_function("luck", &[], Kind::Number, 0))
}

impl BusyGame {
    pub fn new() -> Self {
        let mut limits = Limits::default();
        limits.call_steps *= 20;
        let mut ai =
            Runtime::new(Config::default().units_per_meter(PIXELS).y_down(true).limits(limits))
                .unwrap();
        ai.load(&scripts(0)).unwrap();
        let mut level = Level::new(View::TopDown);
        level.walls =
            vec![Wall::new((-1.0, -12.0), (0.0, -2.0)), Wall::new((-1.0, 2.0), (0.0, 12.0))];
        ai.set_level_in_meters(level).unwrap();
        ai.attach(NEST, "nest").unwrap();
        let bodies = vec![
            ai.body(PLAYER, (200.0, 0.0)).with_tag("player"),
            ai.body(NEST, (-200.0, 0.0)).with_name("nest"),
        ];
        Self { ai, ticks: 0, hash: 0, bodies }
    }

    pub fn tick(&mut self) {
        self.ticks += 1;
        let Self { ai, ticks, hash, bodies } = self;
        if ticks.is_multiple_of(700) {
            ai.load(&scripts(*ticks)).unwrap();
        }
        match *ticks % 500 {
            100 => {
                ai.set_wall(DOOR, Wall::new((-PIXELS, -2.0 * PIXELS), (0.0, 2.0 * PIXELS))).unwrap()
            }
            350 => assert!(ai.remove_wall(DOOR)),
            _ => {}
        }
        if bodies.len() > 8 {
            assert!(ai.detach(bodies.swap_remove(2).id));
        }

        bodies[0].position =
            Vec2::new(200.0, 0.0) + lurcher::math::direction(*ticks as f32 / 90.0) * 150.0;
        let mut frame = Frame::new(DT);
        for body in &mut bodies[2..] {
            body.set_field("hunger", (*ticks / 40 % 5) as f64);
            frame.events.extend(ticks.is_multiple_of(97).then(|| Event::new(body.id, "hit")));
        }
        frame.bodies.clone_from(bodies);

        let decisions = ai.tick_with(&frame, &mut Answers(*ticks)).unwrap().clone();
        *hash = ai.hash();
        for body in bodies.iter_mut() {
            let intent = decisions.intent(body.id).cloned().unwrap_or_default();
            body.velocity = intent.velocity.unwrap_or(body.velocity + intent.force * DT);
            body.position += body.velocity * DT;
        }
        for request in decisions.spawn_requests() {
            bodies.extend(ai.spawn(1000 + *ticks, request).unwrap());
        }
        assert_eq!(ai.faulted().count(), 0, "{:?}", ai.take_diagnostics());
    }
}
