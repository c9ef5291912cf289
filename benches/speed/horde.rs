//! What a whole tick of the sandbox costs with a horde of hunters, with the crowd solver and with rapier.

use lurcher::project::Location;

use crate::{
    Outcome, interleave, time,
    tools::{
        sandbox::{Controls, Sandbox},
        scenario::Project,
        session::{Session, SessionOptions},
    },
};

const SCENARIO: &str = include_str!("../../content/horde.ron");
/// The size of each of the scenario's two groups, as its file gives it.
const GROUP_COUNT: &str = "count: 1000,";

/// After these ticks the horde is packed around the player, which is its costliest case.
const WARM_UP_TICKS: u32 = 420;
/// Rapier is made afresh once in so many ticks, so each measurement includes that once.
const TICKS: u32 = 120;

/// Opens the scenario `horde` with this many `hunters`, on one thread.
fn open(hunters: usize) -> Outcome<Sandbox> {
    let folder = tempfile::tempdir()?;
    let scenario = SCENARIO.replace(GROUP_COUNT, &format!("count: {},", hunters / 2));
    for (path, text) in
        [("scripts/hunter.lua", crate::hunter::SCRIPT), ("content/horde.ron", &scenario)]
    {
        let file = folder.path().join(path);
        std::fs::create_dir_all(file.parent().ok_or("a file is in a folder")?)?;
        std::fs::write(file, text)?;
    }
    let paths = Project::at(folder.path())
        .paths_for(Location::disk(folder.path().join("content/horde.ron")));
    let options = SessionOptions { threads: Some(1), ..SessionOptions::default() };
    let session = Session::open(paths, options).map_err(|_| "the scenario did not load")?;
    assert_eq!(session.blocking_problems(), []);
    assert_eq!(session.sandbox.runtime.mind_count(), hunters);
    Ok(session.sandbox)
}

/// Returns the mean seconds of a whole tick: the frame, the scripts, the fight and the physics.
fn mean_tick(sandbox: &mut Sandbox, ticks: u32) -> Outcome<f64> {
    let seconds = time(|| {
        for _ in 0..ticks {
            sandbox.decide(Controls::default())?;
            sandbox.advance();
        }
        Ok(())
    })?;
    assert_eq!(sandbox.runtime.take_diagnostics(), []);
    Ok(seconds / f64::from(ticks))
}

pub fn against_rapier() -> Outcome {
    println!("hunters  ms a tick  ms with rapier  ratio");
    for hunters in [2000, 20_000] {
        let mut with_crowd_solver = open(hunters)?;
        let mut with_rapier = open(hunters)?;
        with_rapier.set_min_crowd(None);
        mean_tick(&mut with_crowd_solver, WARM_UP_TICKS)?;
        mean_tick(&mut with_rapier, WARM_UP_TICKS)?;

        let (ours, rapiers) = interleave(
            || mean_tick(&mut with_crowd_solver, TICKS),
            || mean_tick(&mut with_rapier, TICKS),
        )?;
        println!("{hunters:17}{:11.2}{:16.2}{:7.1}", ours * 1e3, rapiers * 1e3, rapiers / ours);
    }
    Ok(())
}
