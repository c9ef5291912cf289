//! What a table in memory costs, by its size.

use lurcher::{Scripts, Value};

use crate::{
    Outcome,
    crowd::Crowd,
    hunter::{frame, runtime},
    interleave,
};

const COUNT: u64 = 100;

fn nanoseconds_per_enemy(code: &str, items: i32) -> Outcome<f64> {
    let script = format!(
        "return behavior {{ memory = {{ list = {{}}, n = 0 }}, states = {{ run = function(me, p, mem) {code} end }} }}"
    );
    let mut ai = runtime(&Scripts::new().with("hunter", &script), COUNT)?;
    (0..COUNT).try_for_each(|id| ai.set_memory(id, "list", (1..=items).collect::<Value>()))?;
    let mut crowd = Crowd::still(ai, frame(COUNT));
    let figures = crowd.play(200)?;
    assert_eq!(crowd.ai.take_diagnostics(), []);
    Ok(figures.median)
}

pub fn touch() -> Outcome {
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
