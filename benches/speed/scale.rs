//! How the runtime scales: to a hundred thousand hunters, to two threads, and to an hour of play.

use lurcher::Scripts;

use crate::{
    HEAP, Outcome,
    hunter::{SCRIPT, crowd, nanoseconds_per_enemy},
    interleave, time,
};

const MANY: u64 = 100_000;

/// Converts the nanoseconds that one of `MANY` enemies takes into the milliseconds of the whole tick.
fn tick_ms(nanoseconds_per_enemy: f64) -> f64 {
    nanoseconds_per_enemy / 10.0
}

/// Compares a hunter's time in a crowd of 100,000 with its time in a crowd of 10,000.
pub fn size() -> Outcome {
    let (large, small) =
        interleave(|| nanoseconds_per_enemy(MANY, 1), || nanoseconds_per_enemy(MANY / 10, 1))?;
    println!(
        "{large:.0} ns per enemy at 100,000; {small:.0} ns at 10,000; ratio {:.2}",
        large / small
    );
    Ok(())
}

/// Compares two threads with one, for a large crowd and for a crowd that is too small to share out.
pub fn threads() -> Outcome {
    let (one, two) =
        interleave(|| nanoseconds_per_enemy(MANY, 1), || nanoseconds_per_enemy(MANY, 2))?;
    let (few_on_two, few_on_one) =
        interleave(|| nanoseconds_per_enemy(100, 2), || nanoseconds_per_enemy(100, 1))?;
    println!(
        "100,000 take {:.1} ms on two threads and {:.1} ms on one; ratio {:.2}; 100 on two against one {:.2}",
        tick_ms(two),
        tick_ms(one),
        one / two,
        few_on_two / few_on_one
    );
    Ok(())
}

/// Compares scripts that run 6 times a second with scripts that run on every tick.
pub fn think_rate() -> Outcome {
    let slow = || {
        let mut crowd = crowd(MANY, 2)?;
        for id in 0..MANY {
            crowd.ai.set_think_rate(id, Some(6.0))?;
        }
        Ok(crowd.play(20)?.median_ns)
    };
    let (slow, usual) = interleave(slow, || nanoseconds_per_enemy(MANY, 2))?;
    println!(
        "100,000 on two threads take {:.1} ms at 6 thoughts a second, and {:.1} ms at 60; ratio {:.2}",
        tick_ms(slow),
        tick_ms(usual),
        slow / usual
    );
    Ok(())
}

/// Returns the hunter with one more memory slot, named after `number`. Loading it makes every mind migrate its memory.
fn edited_hunter(number: u64) -> Scripts {
    Scripts::new()
        .with("hunter", &SCRIPT.replace("punches = 0", &format!("punches = 0, edit{number} = 0")))
}

/// Compares reloading the script of 100,000 hunters with starting them all afresh.
pub fn reload() -> Outcome {
    let mut crowd = crowd(MANY, 1)?;
    let mut edits = 0..;
    crowd.play(1)?;
    let reload = || {
        let scripts = edited_hunter(edits.next().unwrap_or_default());
        time(|| Ok(crowd.ai.load(&scripts)?))
    };
    let (reloaded, fresh) =
        interleave(reload, || time(|| crate::hunter::runtime(&edited_hunter(0), MANY)))?;
    println!(
        "{:.1} ms to reload 100,000; {:.1} ms to start them afresh; ratio {:.2}",
        reloaded * 1e3,
        fresh * 1e3,
        reloaded / fresh
    );
    Ok(())
}

/// Checks that the heap does not grow in an hour of play. In each of the 216,000 ticks, one of 100 hunters dies and
/// another spawns. 1,000 of the ticks also reload the script.
pub fn hour() -> Outcome {
    let mut crowd = crowd(100, 1)?;
    // The room is reserved now, so that taking a sample does not change the heap.
    let mut heap_samples = Vec::with_capacity(60);
    for tick in 1..=216_000_u64 {
        let body = &mut crowd.frame.bodies[1 + tick as usize % 100];
        crowd.ai.detach(body.id);
        body.id = (1000 + tick).into();
        crowd.ai.attach(body.id, "hunter")?;
        if tick % 216 == 0 {
            crowd.ai.load(&edited_hunter(tick))?;
        }
        crowd.ai.tick(&crowd.frame)?;
        crowd.ai.take_diagnostics();
        if tick % 21_600 == 0 {
            heap_samples.push(HEAP.current_usage() as f64);
        }
    }
    println!(
        "{:.0} bytes in use after an hour; {:.0} after six minutes; ratio {:.3}",
        heap_samples[9],
        heap_samples[0],
        heap_samples[9] / heap_samples[0]
    );
    Ok(())
}
