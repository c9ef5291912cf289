//! Two delays that a designer feels: how long a saved script takes to show,
//! and how long a runaway script holds up a tick.

use std::{fs, thread, time::Duration};

use lurcher::{ScriptWatcher, Scripts};

use crate::{
    Outcome,
    hunter::{SCRIPT as HUNTER, frame, runtime},
    interleave, time,
};

/// Measures from writing a script to the first intent of the new code, in a game that ticks 60 times a second.
pub fn save_to_effect() -> Outcome {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("hunter.lua");
    fs::write(&file, HUNTER)?;
    let mut watcher = ScriptWatcher::new(folder.path())?;
    let mut ai = runtime(&watcher.changed().ok_or("no scripts")?, 1000)?;
    let frame = frame(1000);

    // Each save gives the hunter a new force, by which its intent shows that the new code runs.
    let mut force = 20.0;
    let save_and_wait = || {
        force += 1.0;
        time(|| {
            fs::write(&file, HUNTER.replace("p.force)", &format!("{force})")))?;
            while ai
                .tick(&frame)?
                .intent(999)
                .is_none_or(|intent| (intent.force.length() - force).abs() > 0.1)
            {
                thread::sleep(Duration::from_secs_f32(frame.dt));
                if let Some(scripts) = watcher.changed() {
                    ai.load(&scripts)?;
                }
            }
            Ok(())
        })
    };
    let (saved, loaded) =
        interleave(save_and_wait, || time(|| runtime(&Scripts::read(folder.path())?, 1000)))?;
    println!(
        "{:.0} ms from save to effect; a fresh load with no watcher {:.1} ms",
        saved * 1e3,
        loaded * 1e3
    );
    Ok(())
}

/// Puts 1,000 hunters in an endless loop, and measures the slowest of the ticks that it takes to park them all.
pub fn endless_loops() -> Outcome {
    let start = |script: &str| runtime(&Scripts::new().with("hunter", script), 1000);
    let frame = frame(1000);
    let mut ticks = 0;
    let stuck = || {
        let mut ai =
            start(&HUNTER.replace("  local player =", "  while true do end\n  local player ="))?;
        let mut slowest = 0.0_f64;
        let mut parked = 0;
        ticks = 0;
        while parked < 1000 {
            slowest = slowest.max(time(|| Ok(ai.tick(&frame)?.intents().len()))?);
            parked += ai.take_diagnostics().len();
            ticks += 1;
        }
        Ok(slowest * 1e3)
    };
    let usual = || {
        let mut ai = start(HUNTER)?;
        Ok(time(|| Ok(ai.tick(&frame)?.intents().len()))? * 1e3)
    };
    let (stuck, usual) = interleave(stuck, usual)?;
    println!(
        "{stuck:.0} ms in the slowest of {ticks} ticks that park 1,000 endless loops; a usual tick {usual:.2} ms; ratio {:.0}",
        stuck / usual
    );
    Ok(())
}
