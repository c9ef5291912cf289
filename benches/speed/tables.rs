//! Whether reading or writing one item of a table in a script's memory gets slower as the table grows.

use lurcher::{Scripts, Value};

use crate::{
    Outcome,
    crowd::Crowd,
    hunter::{frame, runtime},
    interleave,
};

const ENEMY_COUNT: u64 = 100;

/// Times a state that runs `code`, where `mem.list` has this many `items`.
fn nanoseconds_per_enemy(code: &str, items: i32) -> Outcome<f64> {
    let script = format!(
        "return behavior {{ memory = {{ list = {{}}, n = 0 }}, states = {{ run = function(me, p, mem) {code} end }} }}"
    );
    let mut ai = runtime(&Scripts::new().with("hunter", &script), ENEMY_COUNT)?;
    for id in 0..ENEMY_COUNT {
        ai.set_memory(id, "list", (1..=items).collect::<Value>())?;
    }

    let mut crowd = Crowd::still(ai, frame(ENEMY_COUNT));
    let figures = crowd.play(200)?;
    assert_eq!(crowd.ai.take_diagnostics(), []);
    Ok(figures.median_ns)
}

pub fn read_and_write() -> Outcome {
    for (name, code) in [("read", "mem.n = mem.list[5]"), ("write", "mem.list[5] += 1")] {
        let (large, small) =
            interleave(|| nanoseconds_per_enemy(code, 1000), || nanoseconds_per_enemy(code, 10))?;
        print!(
            "{name} one of 1,000 items {large:.0} ns, of 10 {small:.0} ns, ratio {:.2}; ",
            large / small
        );
    }
    println!();
    Ok(())
}
