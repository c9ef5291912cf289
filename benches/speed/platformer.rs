//! Platformer navigation: how long a level's links take to generate, and what it costs stalkers to follow them.

use lurcher::{
    Body, Config, Footing, Frame, Level, Node, Platform, Runtime, Scripts, Vec2, View, Wall,
    nav::{Drive, Gait, Graph, Motion},
};

use crate::{Outcome, crowd::Crowd, hunter, interleave, time};

const BODY_SIZE: Vec2 = Vec2::new(0.8, 0.9);

/// Returns a runtime whose level is `sections` arenas side by side. Each arena is 100 m by 60 m, and has 60 platforms
/// with a node on every fifth.
fn arena(sections: u32) -> Outcome<Runtime> {
    let mut level = Level::new(View::Platformer);
    level.walls.push(Wall::new((0.0, -1.0), (100.0 * sections as f32, 0.0)));
    for index in 0..60 * sections {
        // An arena's platforms form three stairs that zigzag to the top.
        let stair = index / 20;
        let step = index % 20;
        let jitter = (index * 37 % 11) as f32 / 10.0;
        let at = Vec2::new(
            4.0 + stair as f32 * 33.3 + (step % 6).abs_diff(3) as f32 * 7.0 + jitter,
            2.8 * (step + 1) as f32,
        );
        if index % 3 == 0 {
            level.platforms.push(Platform::new(at, 5.0_f32));
        } else {
            level.walls.push(Wall::new(at - Vec2::Y * 0.5, at + Vec2::X * 5.0));
        }
        if index % 5 == 0 {
            level.nodes.push(Node::new(&format!("n{index}"), at + Vec2::X * 2.5));
        }
    }

    let mut ai = Runtime::new(Config::default())?;
    ai.set_level(level)?;
    Ok(ai)
}

/// Times generating the links of one arena, and of ten.
pub fn graph() -> Outcome {
    let small = arena(1)?;
    let large = arena(10)?;
    let build = |ai: &Runtime| time(|| Ok(Graph::new(ai.terrain(), Gait::default())));
    let (one, ten) = interleave(|| build(&small), || build(&large))?;
    let links = Graph::new(small.terrain(), Gait::default()).links().len();
    println!(
        "{:.1} ms for {links} links; ten times the arena {:.1} ms; ratio {:.1}",
        one * 1e3,
        ten * 1e3,
        ten / one
    );
    Ok(())
}

/// Returns stalkers that start on the floor, and chase a player who follows a route up and down the stairs.
pub fn crowd(count: u64) -> Outcome<Crowd> {
    let mut ai = arena(1)?;
    let runner = "return behavior { states = { run = function(me) me:follow(me:node(if me.time % 20 < 10 then 'n30' else 'n5')) end } }";
    ai.load(
        &Scripts::new()
            .with("stalker", include_str!("../../scripts/stalker.lua"))
            .with("runner", runner),
    )?;
    let mut frame = Frame::new(1.0 / 60.0);
    for id in 0..=count {
        let (tag, script) = if id == count { ("player", "runner") } else { ("enemy", "stalker") };
        let body = Body::new(id, (1.0 + 98.0 * id as f32 / count as f32, 0.0));
        frame.bodies.push(body.standing(BODY_SIZE, Footing::Ground).with_tag(tag));
        ai.attach(id, script)?;
    }
    Ok(Crowd { ai, frame, advance: move_bodies })
}

/// Moves each body as its intent asks, as a game's physics would.
pub fn move_bodies(ai: &Runtime, frame: &mut Frame) {
    for (body, (_, intent)) in frame.bodies.iter_mut().zip(ai.decisions().intents()) {
        let mut drive = Drive::default();
        drive.run = intent.run.unwrap_or_default();
        drive.jump = intent.jump.unwrap_or_default();
        drive.climb = intent.climb.unwrap_or_default();

        let mut motion = Motion::from(&*body);
        ai.terrain().walk_among(&frame.platforms, &mut motion, drive, frame.dt);
        body.position = motion.position;
        body.velocity = motion.velocity;
        body.footing = motion.footing;
    }
}

/// Compares a stalker's time with a hunter's.
pub fn stalker() -> Outcome {
    let stalkers = || {
        let mut crowd = crowd(1000)?;
        let figures = crowd.play(900)?;
        let climbed = crowd.frame.bodies.iter().filter(|body| body.position.y > 1.0).count();
        assert!(climbed > 500);
        Ok(figures.median_ns)
    };
    let (stalker, hunter) = interleave(stalkers, || hunter::nanoseconds_per_enemy(1000, 1))?;
    println!("{stalker:.0} ns per enemy; the hunter {hunter:.0} ns; ratio {:.2}", stalker / hunter);
    Ok(())
}
