//! How long a save takes to show, and how long a runaway script holds up a tick.

use std::{fs, thread, time::Duration};

use lurcher::{ScriptWatcher, Scripts};

use crate::{
    Outcome,
    hunter::{SCRIPT as HUNTER, frame, runtime},
    interleave, time,
};

/// From the write to the first intent of the new code, in a game that ticks 60 times a second.
pub fn reload() -> Outcome {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("hunter.lua");
    fs::write(&file, HUNTER)?;
    let mut watcher = ScriptWatcher::new(folder.path())?;
    let (mut ai, frame) = (runtime(&watcher.changed().ok_or("no scripts")?, 1000)?, frame(1000));
    let mut force = 20.0;
    let watched = || {
        force += 1.0;
        time(|| {
            fs::write(&file, HUNTER.replace("p.force)", &format!("{force})")))?;
            while ai
                .tick(&frame)?
                .intent(999)
                .is_none_or(|intent| (intent.force.length() - force).abs() > 0.1)
            {
                thread::sleep(Duration::from_secs_f32(frame.dt));
                watcher.changed().map(|scripts| ai.load(&scripts)).transpose()?;
            }
            Ok(())
        })
    };
    let (saved, loaded) =
        interleave(watched, || time(|| runtime(&Scripts::read(folder.path())?, 1000)))?;
    println!(
        "{:.0} ms from save to effect; a fresh load with no watcher {:.1} ms",
        saved * 1e3,
        loaded * 1e3
    );
    Ok(())
}

/// The slowest of the ticks that it takes to park them all.
pub fn endless() -> Outcome {
    let start = |script: &str| runtime(&Scripts::new().with("hunter", script), 1000);
    let (frame, mut ticks) = (frame(1000), 0);
    let stuck = || {
        let mut ai =
            start(&HUNTER.replace("  local player =", "  while true do end\n  local player ="))?;
        let (mut slowest, mut parked) = (0.0_f64, 0);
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
