//! Generating links, and following them.

use lurcher::{
    Body, Config, Footing, Frame, Level, Node, Platform, Runtime, Scripts, Vec2, View, Wall,
    nav::{Drive, Gait, Graph, Motion},
};

use crate::{Outcome, crowd::Crowd, hunter, interleave, time};

const SIZE: Vec2 = Vec2::new(0.8, 0.9);

/// `sections` arenas side by side, each 100 m by 60 m with 60 platforms, a node on every fifth.
fn arena(sections: u32) -> Outcome<Runtime> {
    let mut level = Level::new(View::Platformer);
    level.walls.push(Wall::new((0.0, -1.0), (100.0 * sections as f32, 0.0)));
    for index in 0..60 * sections {
        // Three stairs that zigzag to the top.
        let (stair, step) = (index / 20, index % 20);
        let jitter = (index * 37 % 11) as f32 / 10.0;
        let at = Vec2::new(
            4.0 + stair as f32 * 33.3 + (step % 6).abs_diff(3) as f32 * 7.0 + jitter,
            2.8 * (step + 1) as f32,
        );
        match index % 3 {
            0 => level.platforms.push(Platform::new(at, 5.0_f32)),
            _ => level.walls.push(Wall::new(at - Vec2::Y * 0.5, at + Vec2::X * 5.0)),
        }
        level
            .nodes
            .extend((index % 5 == 0).then(|| Node::new(&format!("n{index}"), at + Vec2::X * 2.5)));
    }
    let mut ai = Runtime::new(Config::default())?;
    ai.set_level(level)?;
    Ok(ai)
}

pub fn graph() -> Outcome {
    let (small, large) = (arena(1)?, arena(10)?);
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

/// Stalkers on the floor, after a player who follows a route up and down the stairs.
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
        frame.bodies.push(body.standing(SIZE, Footing::Ground).with_tag(tag));
        ai.attach(id, script)?;
    }
    Ok(Crowd { ai, frame, advance: walk })
}

fn walk(ai: &Runtime, frame: &mut Frame) {
    for (body, (_, intent)) in frame.bodies.iter_mut().zip(ai.decisions().intents()) {
        let (mut motion, mut drive) = (Motion::from(&*body), Drive::default());
        [drive.run, drive.jump, drive.climb] =
            [intent.run, intent.jump, intent.climb].map(Option::unwrap_or_default);
        ai.terrain().walk(&mut motion, drive, frame.dt);
        (body.position, body.velocity, body.footing) =
            (motion.position, motion.velocity, motion.footing);
    }
}

pub fn stalker() -> Outcome {
    let stalkers = || {
        let mut crowd = crowd(1000)?;
        let figures = crowd.play(900)?;
        assert!(crowd.frame.bodies.iter().filter(|body| body.position.y > 1.0).count() > 500);
        Ok(figures.median)
    };
    let (stalker, hunter) = interleave(stalkers, || hunter::nanoseconds_per_enemy(1000, 1))?;
    println!("{stalker:.0} ns per enemy; the hunter {hunter:.0} ns; ratio {:.2}", stalker / hunter);
    Ok(())
}
