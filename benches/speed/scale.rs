//! A hundred thousand hunters, and an hour of play.

use lurcher::Scripts;

use crate::{
    HEAP, Outcome,
    hunter::{SCRIPT, crowd, nanoseconds_per_enemy},
    interleave, time,
};

const MANY: u64 = 100_000;

pub fn size() -> Outcome {
    let (large, small) =
        interleave(|| nanoseconds_per_enemy(MANY, 1), || nanoseconds_per_enemy(MANY / 10, 1))?;
    println!(
        "{large:.0} ns per enemy at 100,000; {small:.0} ns at 10,000; ratio {:.2}",
        large / small
    );
    Ok(())
}

pub fn threads() -> Outcome {
    let (one, two) =
        interleave(|| nanoseconds_per_enemy(MANY, 1), || nanoseconds_per_enemy(MANY, 2))?;
    let (few_on_two, few) =
        interleave(|| nanoseconds_per_enemy(100, 2), || nanoseconds_per_enemy(100, 1))?;
    println!(
        "100,000 take {:.1} ms on two threads and {:.1} ms on one; ratio {:.2}; 100 on two against one {:.2}",
        two / 10.0,
        one / 10.0,
        one / two,
        few_on_two / few
    );
    Ok(())
}

pub fn rate() -> Outcome {
    let slow = || {
        let mut crowd = crowd(MANY, 2)?;
        (0..MANY).try_for_each(|id| crowd.ai.set_think_rate(id, Some(6.0)))?;
        Ok(crowd.play(20)?.median)
    };
    let (slow, usual) = interleave(slow, || nanoseconds_per_enemy(MANY, 2))?;
    println!(
        "100,000 on two threads take {:.1} ms at 6 thoughts a second, and {:.1} ms at 60; ratio {:.2}",
        slow / 10.0,
        usual / 10.0,
        slow / usual
    );
    Ok(())
}

/// Each edit declares another slot, so that every mind has to move.
fn edited(number: u64) -> Scripts {
    Scripts::new()
        .with("hunter", &SCRIPT.replace("punches = 0", &format!("punches = 0, edit{number} = 0")))
}

pub fn swap() -> Outcome {
    let (mut crowd, mut edits) = (crowd(MANY, 1)?, 0..);
    crowd.play(1)?;
    let reload = || {
        let scripts = edited(edits.next().unwrap_or_default());
        time(|| Ok(crowd.ai.load(&scripts)?))
    };
    let (reloaded, fresh) =
        interleave(reload, || time(|| crate::hunter::runtime(&edited(0), MANY)))?;
    println!(
        "{:.1} ms to reload 100,000; {:.1} ms to start them afresh; ratio {:.2}",
        reloaded * 1e3,
        fresh * 1e3,
        reloaded / fresh
    );
    Ok(())
}

/// In each of 216,000 ticks one of 100 hunters dies and another spawns. 1,000 of those ticks reload.
pub fn hour() -> Outcome {
    let (mut crowd, mut heaps) = (crowd(100, 1)?, Vec::with_capacity(60));
    for tick in 1..=216_000_u64 {
        let body = &mut crowd.frame.bodies[1 + tick as usize % 100];
        crowd.ai.detach(std::mem::replace(&mut body.id, (1000 + tick).into()));
        crowd.ai.attach(body.id, "hunter")?;
        if tick % 216 == 0 {
            crowd.ai.load(&edited(tick))?;
        }
        crowd.ai.tick(&crowd.frame)?;
        crowd.ai.take_diagnostics();
        heaps.extend((tick % 21_600 == 0).then(|| HEAP.current_usage() as f64));
    }
    println!(
        "{:.0} bytes in use after an hour; {:.0} after six minutes; ratio {:.3}",
        heaps[9],
        heaps[0],
        heaps[9] / heaps[0]
    );
    Ok(())
}
