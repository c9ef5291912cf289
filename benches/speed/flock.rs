//! What a bird of the built-in flock costs, in a loose flock and in a packed one.

use lurcher::{Config, Frame, Kind, Runtime, Scripts, Vec2, Vocabulary};

use crate::{Outcome, crowd::Crowd, hunter::print_against_gdscript, interleave};

/// Birds that are this many meters apart each see about 12 others.
const LOOSE_METERS: f32 = 1.5;
/// Birds that are this far apart nearly touch, and each sees about 110 others.
const PACKED_METERS: f32 = 0.5;

/// Returns a loose flock.
pub fn crowd(count: u64) -> Outcome<Crowd> {
    square(count, LOOSE_METERS)
}

/// Returns a square of birds that are about `spacing` meters apart.
fn square(count: u64, spacing: f32) -> Outcome<Crowd> {
    let mut ai = Runtime::new(Config::default())?;
    let vocabulary = Vocabulary::new().with_field("health", Kind::Number, 1).with_field(
        "damage",
        Kind::Number,
        1,
    );
    ai.load(
        &Scripts::new()
            .with("bird", include_str!("../../scripts/bird.lua"))
            .with_vocabulary(vocabulary),
    )?;

    let mut frame = Frame::new(1.0 / 60.0);
    let side = count.isqrt();
    for id in 0..count {
        let heading = Vec2::from_angle(id as f32);
        let at = (Vec2::new((id % side) as f32, (id / side) as f32) + heading / 3.0) * spacing;
        if let Some(bird) = ai.body_for("bird", id, at)? {
            frame.bodies.push(bird.with_velocity(heading * 5.0));
        }
        ai.attach(id, "bird")?;
    }
    Ok(Crowd::still(ai, frame))
}

pub fn against_gdscript() -> Outcome {
    println!();
    for (name, spacing) in
        [("10,000 in a loose flock", LOOSE_METERS), ("10,000 in a packed flock", PACKED_METERS)]
    {
        print_against_gdscript(name, || Ok(square(10_000, spacing)?.play(30)?.median_ns))?;
    }
    Ok(())
}

/// Whether a bird gets slower as the flock grows, at the same density.
pub fn scaling() -> Outcome {
    let median_ns = |count| Ok(crowd(count)?.play(30)?.median_ns);
    let (large, small) = interleave(|| median_ns(10_000), || median_ns(1000))?;
    println!(
        "{large:.0} ns per enemy at 10,000; {small:.0} ns at 1,000; ratio {:.2}",
        large / small
    );
    Ok(())
}
