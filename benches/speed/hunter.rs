//! The shipped hunter beside the same decision in GDScript.

use std::{path::Path, process::Command};

use lurcher::{Body, Config, Frame, Runtime, Scripts};

use crate::{HEAP, Outcome, interleave, median, time};

const COUNT: u64 = 10_000;
const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/peers/hunter.gd");

/// The peer's scene: a grid of enemies, and a player near one corner.
pub fn frame(count: u64) -> Frame {
    let player = Body::new(count, (5.0, 5.0)).with_velocity((1.0, 0.0)).with_stick((0.0, 1.0));
    let mut frame = Frame::new(1.0 / 60.0).with_body(player.with_tag("player"));
    let enemy =
        |id: u64| Body::new(id, ((id % 100) as f32, (id / 100) as f32 + 0.1)).with_tag("enemy");
    frame.bodies.extend((0..count).map(enemy));
    frame
}

fn scripts() -> Scripts {
    Scripts::new().with("hunter", include_str!("../../scripts/hunter.lua"))
}

pub fn runtime(scripts: &Scripts, count: u64) -> Outcome<Runtime> {
    let mut ai = Runtime::new(Config::default())?;
    ai.load(scripts)?;
    (0..count).try_for_each(|id| ai.attach(id, "hunter"))?;
    Ok(ai)
}

pub fn nanoseconds_per_enemy(count: u64) -> Outcome<f64> {
    let (mut ai, frame) = (runtime(&scripts(), count)?, frame(count));
    let ticks =
        (0..60).map(|_| time(|| Ok(ai.tick(&frame)?.intents().len()))).collect::<Outcome<_>>()?;
    let hunting =
        ai.minds().filter(|(_, mind)| mind.intent().is_some_and(|intent| intent.aim.is_some()));
    assert!(hunting.count() as u64 + 25 >= count);
    Ok(median(ticks) * 1e9 / count as f64)
}

/// The number that a GDScript prints last.
fn godot(script: &Path) -> Outcome<f64> {
    // It leaves logs where it runs.
    let folder = tempfile::tempdir()?;
    let output =
        Command::new("godot3-server").arg("-s").arg(script).current_dir(&folder).output()?;
    let printed = String::from_utf8(output.stdout)?;
    Ok(printed
        .lines()
        .rev()
        .find_map(|line| line.trim().parse().ok())
        .ok_or("it printed no number")?)
}

pub fn speed() -> Outcome {
    if let Err(why) = godot(Path::new(PEER)) {
        println!(
            "{:.0} ns per enemy; skipped the GDScript peer: {why}",
            nanoseconds_per_enemy(COUNT)?
        );
        return Ok(());
    }
    let (ours, theirs) = interleave(|| nanoseconds_per_enemy(COUNT), || godot(Path::new(PEER)))?;
    println!("{ours:.0} ns per enemy; GDScript {theirs:.0} ns; ratio {:.2}", ours / theirs);
    Ok(())
}

pub fn memory() -> Outcome {
    let (scripts, frame) = (scripts(), frame(COUNT));
    let before = HEAP.current_usage();
    let mut ai = runtime(&scripts, COUNT)?;
    (0..60).try_for_each(|_| ai.tick(&frame).map(drop))?;
    let ours = (HEAP.current_usage() - before) as f64 / COUNT as f64;

    let folder = tempfile::tempdir()?;
    let script = folder.path().join("memory.gd");
    let weigh = format!(
        "extends SceneTree\nfunc _init():\n\tvar hunter = load({PEER:?}).Hunter\n\tvar all = []\n\
         \tvar before = OS.get_static_memory_usage()\n\tfor _i in {COUNT}: all.append(hunter.new())\n\
         \tprint((OS.get_static_memory_usage() - before) / {COUNT})\n\tquit()\n"
    );
    std::fs::write(&script, weigh)?;
    match if Path::new(PEER).exists() { godot(&script) } else { Err("it is not there".into()) } {
        Ok(theirs) => {
            println!("{ours:.0} bytes per hunter; GDScript {theirs:.0}; ratio {:.2}", ours / theirs)
        }
        Err(why) => println!("{ours:.0} bytes per hunter; skipped the GDScript peer: {why}"),
    }
    Ok(())
}
