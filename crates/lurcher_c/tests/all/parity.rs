//! The same frames must give the same intents in every language.
//!
//! A small game plays through the Rust API, and writes down its calls. Each binding has a program that makes those calls
//! from the file, and prints what it gets back. The file has one call to a line, as words:
//!
//! | Line | Does |
//! |---|---|
//! | `new SEED UNITS_PER_METER Y_DOWN` | Makes a runtime in place of the last. `Y_DOWN` is 0 or 1 |
//! | `load FOLDER`, `level FILE` | Loads the scripts, or the level |
//! | `attach ID BEHAVIOR`, `param ID NAME NUMBER` | Attaches a mind, or sets its param |
//! | `wall ID MIN_X MIN_Y MAX_X MAX_Y` | Sets a wall |
//! | `rollback` | Takes a snapshot as bytes, and restores it |
//! | `body ID X Y VX VY FACING_X FACING_Y FOOTING TAG` | Adds a default body to the frame. `FOOTING` is `air` or `ground` |
//! | `movement ACCELERATION FALL_GRAVITY AIR_JUMPS`, `field NAME NUMBER` | Sets that on the last body |
//! | `event TO NAME FROM PART NUMBER`, `noise X Y RADIUS` | Adds an event with one part, or a noise |
//! | `done ID SERIAL` | Reports that an action is done |
//! | `tick DT` | Runs the frame, prints, and starts an empty frame |
//!
//! The game's one callback answers every function with whether the caller's id is even. A tick prints the lines that
//! [`Run::print_decisions`] does. A float is printed as its 32 bits, in decimal, and a part that is not set as `-`.

use std::{fmt::Write, fs, process::Command};

use lurcher::{
    ActionId, ActionStatus, Body, Call, Config, Event, Footing, Frame, Game, Level, Movement,
    Noise, Runtime, Scripts, Snapshot, Value, Vec2, Wall,
};

use crate::toolchains::{root, run, scratch};

const DT: f32 = 1.0 / 60.0;
const TICKS: u32 = 300;
const PLAYER: u64 = 1;

struct EvenCallers;

impl Game for EvenCallers {
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        Ok(call.caller.0.is_multiple_of(2).into())
    }

    fn has_obstacles(&self) -> bool {
        false
    }
}

/// The text of the file, and what a program should print for it.
#[derive(Default)]
struct Transcript {
    calls: String,
    printed: String,
}

/// One game, from its `new` on.
struct Run<'a> {
    transcript: &'a mut Transcript,
    ai: Runtime,
    units_per_meter: f32,
    bodies: Vec<Body>,
    /// Each action that is running, with the tick in which it ends.
    running: Vec<(ActionId, u32)>,
}

macro_rules! note {
    ($text:expr, $($format:tt)*) => { writeln!($text, $($format)*).unwrap() };
}

fn bits(number: Option<f32>) -> String {
    number.map_or("-".to_owned(), |number| number.to_bits().to_string())
}

fn vector_bits(vector: Option<Vec2>) -> String {
    format!("{} {}", bits(vector.map(|vector| vector.x)), bits(vector.map(|vector| vector.y)))
}

impl<'a> Run<'a> {
    /// Starts with the player and then each enemy at one of the level's spawns.
    fn new(
        transcript: &'a mut Transcript,
        units_per_meter: f32,
        y_down: bool,
        level: &str,
        enemies: &[&str],
    ) -> Self {
        let level = format!("content/levels/{level}.ron");
        note!(
            transcript.calls,
            "new 7 {units_per_meter} {}\nload scripts\nlevel {level}",
            u8::from(y_down)
        );
        let mut ai =
            Runtime::new(Config::default().seed(7).units_per_meter(units_per_meter).y_down(y_down))
                .unwrap();
        ai.load(&Scripts::read(root().join("scripts")).unwrap()).unwrap();
        ai.set_level_in_meters(Level::read(root().join(level)).unwrap()).unwrap();

        let level = ai.level_in_units();
        let places: Vec<Vec2> = level
            .spawns
            .iter()
            .map(|spawn| spawn.at)
            .chain(level.nodes.iter().map(|node| node.at))
            .collect();
        let place = |id: u64| {
            let in_a_row = Vec2::new(2.5, 1.0) * units_per_meter * id as f32;
            places.get(id as usize - 1).copied().unwrap_or(in_a_row)
        };
        let mut bodies = vec![ai.body(PLAYER, place(PLAYER)).with_tag("player")];
        for (id, behavior) in (PLAYER + 1..).zip(enemies) {
            note!(transcript.calls, "attach {id} {behavior}");
            ai.attach(id, behavior).unwrap();
            bodies.push(ai.body(id, place(id)).with_tag("enemy"));
        }
        Self { transcript, ai, units_per_meter, bodies, running: Vec::new() }
    }

    fn play(&mut self) {
        for tick in 0..TICKS {
            if tick % 50 == 25 {
                note!(self.transcript.calls, "rollback");
                self.ai
                    .restore(&Snapshot::from_bytes(&self.ai.snapshot().to_bytes()).unwrap())
                    .unwrap();
            }
            if tick == 100 {
                let [min, max] = [3.0, 4.0].map(|meters| meters * self.units_per_meter);
                note!(self.transcript.calls, "wall 9 {min} {min} {max} {max}");
                self.ai.set_wall(9, Wall::new((min, min), (max, max))).unwrap();
            }
            let mut frame = Frame::new(DT);
            self.add_bodies(&mut frame, tick);
            self.add_news(&mut frame, tick);
            note!(self.transcript.calls, "tick {DT:.9}");
            self.ai.tick_with(&frame, &mut EvenCallers).unwrap();
            self.print_decisions();
            self.apply_decisions(tick);
        }
        assert_eq!(self.ai.minds().filter_map(|(_, mind)| mind.fault()).next(), None);
    }

    fn add_bodies(&mut self, frame: &mut Frame, tick: u32) {
        let calls = &mut self.transcript.calls;
        for body in &self.bodies {
            let mut body = body.clone();
            // Each number is written in full, since some languages read it as a double first.
            let numbers = [body.position, body.velocity, body.facing]
                .map(|v| format!("{} {}", f64::from(v.x), f64::from(v.y)));
            let footing = if body.footing == Footing::Ground { "ground" } else { "air" };
            note!(calls, "body {} {} {footing} {}", body.id.0, numbers.join(" "), body.tags()[0]);

            if body.is_standing() && body.id.0 == 3 {
                let mut movement = Movement::default();
                movement.acceleration = Some(60.0 * self.units_per_meter);
                movement.fall_gravity = 1.5;
                movement.air_jumps = 1;
                note!(calls, "movement {} 1.5 1", 60.0 * self.units_per_meter);
                body.set_movement(movement);
            }
            // The field comes and goes, so that one which is left over from an earlier frame would show.
            if !(tick / 40 + body.id.0 as u32).is_multiple_of(3) {
                note!(calls, "field health {}", 30 - tick / 10);
                body.set_field("health", f64::from(30 - tick / 10));
            }
            frame.bodies.push(body);
        }
    }

    fn add_news(&mut self, frame: &mut Frame, tick: u32) {
        let calls = &mut self.transcript.calls;
        if tick % 30 == 29 {
            let victim = self.bodies[1 + (tick as usize / 30) % (self.bodies.len() - 1)].id.0;
            note!(
                calls,
                "event {victim} hit {PLAYER} damage 2\nnoise 0 0 {}",
                50.0 * self.units_per_meter
            );
            frame.events.push(Event::new(victim, "hit").caused_by(PLAYER).with("damage", 2));
            frame.noises.push(Noise::new((0.0, 0.0), 50.0 * self.units_per_meter));
        }
        for (action, _) in self.running.extract_if(.., |(_, end)| *end == tick) {
            note!(calls, "done {} {}", action.body.0, action.serial);
            frame.report(action, ActionStatus::Done);
        }
    }

    fn print_decisions(&mut self) {
        let (printed, decisions) = (&mut self.transcript.printed, self.ai.decisions());
        for (id, intent) in decisions.intents() {
            let vectors =
                [Some(intent.force), Some(intent.impulse), intent.velocity, intent.facing]
                    .map(vector_bits);
            let numbers = [intent.run, intent.jump, intent.climb].map(bits);
            note!(
                printed,
                "intent {} {} {} {}",
                id.0,
                vectors.join(" "),
                numbers.join(" "),
                u8::from(intent.hold_jump)
            );
        }
        for action in decisions.intents().flat_map(|(_, intent)| intent.actions()) {
            note!(printed, "action {} {} {}", action.id.body.0, action.id.serial, action.name);
        }
        for (id, intent) in decisions.intents() {
            for shot in intent.shots() {
                note!(printed, "shot {} {} {}", id.0, shot.kind, vector_bits(Some(shot.velocity)));
            }
        }
        note!(printed, "hash {:016x}", self.ai.hash());
    }

    /// Moves the bodies with no regard for walls. Walkers stay at their heights, and are in the air now and then.
    fn apply_decisions(&mut self, tick: u32) {
        for body in &mut self.bodies {
            if let Some(intent) = self.ai.decisions().intent(body.id) {
                let pushed = body.velocity * 0.98 + intent.impulse + intent.force * DT;
                body.velocity =
                    intent.run.map(|run| Vec2::X * run).or(intent.velocity).unwrap_or(pushed);
                body.facing = intent.facing.unwrap_or(body.facing);
                self.running.extend(intent.actions().iter().map(|action| (action.id, tick + 20)));
            } else {
                body.velocity =
                    Vec2::X * self.units_per_meter * if tick % 120 < 60 { 2.0 } else { -2.0 };
            }
            if body.is_standing() {
                body.footing = if tick % 45 < 40 { Footing::Ground } else { Footing::Air };
            }
            body.position += body.velocity * DT;
        }
    }
}

fn transcript() -> Transcript {
    let mut transcript = Transcript::default();
    let from_above =
        ["hunter", "wolf", "wolf", "sniper", "sniper", "sunflower", "boss", "guard", "bird"];
    let mut run = Run::new(&mut transcript, 1.0, false, "arena", &from_above);
    note!(run.transcript.calls, "param 2 force 22");
    run.ai.set_param(2, "force", 22).unwrap();
    run.play();
    Run::new(&mut transcript, 32.0, true, "arena", &from_above).play();
    Run::new(
        &mut transcript,
        16.0,
        true,
        "tower",
        &["stalker", "stalker", "gunner", "node_runner"],
    )
    .play();
    transcript
}

/// Asserts that `player`, given the path of the file, prints what Rust does. `language` names its copy of the file.
pub fn assert_plays_as_rust_does(language: &str, player: &mut Command) {
    let Transcript { calls, printed: expected } = transcript();
    let path = scratch(&format!("calls_for_{language}.txt"));
    fs::write(&path, calls).unwrap();
    let printed = run(player.arg(path));
    for (number, (found, expected)) in (1..).zip(printed.lines().zip(expected.lines())) {
        assert_eq!(found, expected, "on line {number} of what {language} has printed");
    }
    assert_eq!(printed.lines().count(), expected.lines().count());
}

/// `.ci/platforms` plays the files that this leaves, in C on other platforms.
#[test]
fn the_runs_have_every_kind_of_decision() {
    let Transcript { calls, printed } = transcript();
    fs::write(scratch("calls.txt"), &calls).unwrap();
    fs::write(scratch("printed.txt"), &printed).unwrap();

    assert!(
        calls.contains("\ndone ") && printed.contains("\naction ") && printed.contains("\nshot ")
    );
    let intents: Vec<Vec<&str>> = printed
        .lines()
        .filter(|line| line.starts_with("intent "))
        .map(|line| line.split(' ').collect())
        .collect();
    // The columns of force, impulse, velocity, facing, run, jump and hold_jump.
    for column in [2, 4, 6, 8, 10, 11, 13] {
        assert!(
            intents.iter().any(|words| !["0", "-"].contains(&words[column])),
            "column {column}"
        );
    }
}
