//! What a tick of the sandbox costs with 5,000 projectiles in flight, against one with 1,000 hunters.

use lurcher::project::Location;

use crate::{
    Outcome, interleave, time,
    tools::{
        sandbox::{Controls, Sandbox},
        scenario::Project,
        session::{Session, SessionOptions},
    },
};

const PROJECTILES: usize = 5000;
const WARM_UP_TICKS: u32 = 300;
const TICKS: u32 = 600;

/// Fires 20 projectiles in each tick, in a turning ring.
const FOUNTAIN: &str = "return behavior { states = { fire = function(me)
  for shot = 1, 20 do me:fire('pellet', vec(6, 0):rotate(me.time + shot * math.pi / 10)) end
end } }";

/// A pellet lasts 250 ticks, in which it bounces off the walls and passes through the player.
const ATTACKS: &str =
    r#"(projectiles: [(name: "pellet", lifetime: 4.18, bounces: true, pierces: true)])"#;

/// Opens a scenario with a player and these `fields`. The level `field.ron` has walls and four posts.
fn open(fields: &str) -> Outcome<Sandbox> {
    let folder = tempfile::tempdir()?;
    for (path, text) in [
        ("scripts/hunter.lua", crate::hunter::SCRIPT),
        ("scripts/fountain.lua", FOUNTAIN),
        ("content/attacks.ron", ATTACKS),
        ("content/field.ron", include_str!("../../content/levels/field.ron")),
        ("content/play.ron", &format!(r#"(player: (at: (-15, 0)), {fields})"#)),
    ] {
        let file = folder.path().join(path);
        std::fs::create_dir_all(file.parent().ok_or("a file is in a folder")?)?;
        std::fs::write(file, text)?;
    }
    let paths = Project::at(folder.path())
        .paths_for(Location::disk(folder.path().join("content/play.ron")));
    let options = SessionOptions { threads: Some(1), ..SessionOptions::default() };
    let session = Session::open(paths, options).map_err(|_| "the scenario did not load")?;
    assert_eq!(session.blocking_problems(), []);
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

pub fn against_hunters() -> Outcome {
    let mut fountain = open(r#"level: "field.ron", enemies: [(script: "fountain")]"#)?;
    // The hunters cross an empty plain and never arrive, which is their cheapest case.
    let mut hunters =
        open(r#"enemies: [(script: "hunter", at: (2000, 0), count: 1000, overlaps: true)]"#)?;
    mean_tick(&mut fountain, WARM_UP_TICKS)?;
    mean_tick(&mut hunters, WARM_UP_TICKS)?;

    let (flying, hunting) =
        interleave(|| mean_tick(&mut fountain, TICKS), || mean_tick(&mut hunters, TICKS))?;
    let count = fountain.projectiles().count();
    assert!(count >= PROJECTILES, "only {count} are in flight");
    println!(
        "{:.0} µs a tick with {count} projectiles; {:.0} µs with 1,000 hunters; ratio {:.2}",
        flying * 1e6,
        hunting * 1e6,
        flying / hunting
    );
    Ok(())
}
