//! The shipped flock, at two sizes and one density.

use lurcher::{Config, Frame, Runtime, Scripts, Vec2};

use crate::{Outcome, interleave, median, time};

/// Birds about 1.5 m apart, so that each has some twelve in view.
pub fn nanoseconds_per_bird(count: u64) -> Outcome<f64> {
    let mut ai = Runtime::new(Config::default())?;
    ai.load(&Scripts::built_in())?;
    let (mut frame, side) = (Frame::new(1.0 / 60.0), count.isqrt());
    for id in 0..count {
        let heading = Vec2::from_angle(id as f32);
        let at = Vec2::new((id % side) as f32, (id / side) as f32) * 1.5 + heading * 0.5;
        frame
            .bodies
            .extend(ai.body_for("bird", id, at)?.map(|bird| bird.with_velocity(heading * 5.0)));
        ai.attach(id, "bird")?;
    }
    let ticks =
        (0..30).map(|_| time(|| Ok(ai.tick(&frame)?.intents().len()))).collect::<Outcome<_>>()?;
    assert_eq!(ai.decisions().intents().len() as u64, count);
    Ok(median(ticks) * 1e9 / count as f64)
}

pub fn scaling() -> Outcome {
    let (large, small) =
        interleave(|| nanoseconds_per_bird(10_000), || nanoseconds_per_bird(1000))?;
    println!(
        "{large:.0} ns per enemy at 10,000; {small:.0} ns at 1,000; ratio {:.2}",
        large / small
    );
    Ok(())
}
