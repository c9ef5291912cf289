//! Whether a bird of the built-in flock gets slower as the flock grows, at the same density.

use lurcher::{Config, Frame, Kind, Runtime, Scripts, Vec2, Vocabulary};

use crate::{Outcome, crowd::Crowd, interleave};

/// Returns a square of birds about 1.5 m apart, so that each bird sees about twelve others.
pub fn crowd(count: u64) -> Outcome<Crowd> {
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
        let at = Vec2::new((id % side) as f32, (id / side) as f32) * 1.5 + heading * 0.5;
        if let Some(bird) = ai.body_for("bird", id, at)? {
            frame.bodies.push(bird.with_velocity(heading * 5.0));
        }
        ai.attach(id, "bird")?;
    }
    Ok(Crowd::still(ai, frame))
}

pub fn scaling() -> Outcome {
    let median_ns = |count| Ok(crowd(count)?.play(30)?.median_ns);
    let (large, small) = interleave(|| median_ns(10_000), || median_ns(1000))?;
    println!(
        "{large:.0} ns per enemy at 10,000; {small:.0} ns at 1,000; ratio {:.2}",
        large / small
    );
    Ok(())
}
