//! Compares the built-in hunter with its peers: the same decision written in GDScript, Lua and Rust.
//!
//! Other benchmarks use this file's crowd of hunters too.

use std::{path::Path, process::Command};

use lurcher::{
    Body, Config, Executor, Frame, Runtime, Scripts,
    steer::{self, Aim},
};

use crate::{Outcome, crowd::Crowd, interleave, median, time};

/// How many hunters are compared with the peers.
const COUNT: u64 = 10_000;
const GODOT_PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/peers/hunter.gd");
const LUA_PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/peers/hunter.lua");

pub const SCRIPT: &str = include_str!("../../scripts/hunter.lua");

/// Returns the scene that the peers have too: a grid of `count` enemies, and a player near one corner.
pub fn frame(count: u64) -> Frame {
    let player = Body::new(count, (5.0, 5.0)).with_velocity((1.0, 0.0)).with_stick((0.0, 1.0));
    let mut frame = Frame::new(1.0 / 60.0).with_body(player.with_tag("player"));
    let enemy =
        |id: u64| Body::new(id, ((id % 100) as f32, (id / 100) as f32 + 0.1)).with_tag("enemy");
    frame.bodies.extend((0..count).map(enemy));
    frame
}

/// Returns a runtime on one thread, in which `count` enemies run the script `hunter` of `scripts`.
pub fn runtime(scripts: &Scripts, count: u64) -> Outcome<Runtime> {
    runtime_with(Config::default(), scripts, count)
}

fn runtime_with(config: Config, scripts: &Scripts, count: u64) -> Outcome<Runtime> {
    let mut ai = Runtime::new(config)?;
    ai.load(scripts)?;
    for id in 0..count {
        ai.attach(id, "hunter")?;
    }
    Ok(ai)
}

pub fn crowd(count: u64, threads: usize) -> Outcome<Crowd> {
    crowd_with(Config::default().threads(threads), count)
}

fn crowd_with(config: Config, count: u64) -> Outcome<Crowd> {
    Ok(Crowd::still(
        runtime_with(config, &Scripts::new().with("hunter", SCRIPT), count)?,
        frame(count),
    ))
}

/// Returns a hunter's median time. Panics unless nearly all are hunting, or if a tick on one thread allocates.
pub fn nanoseconds_per_enemy(count: u64, threads: usize) -> Outcome<f64> {
    let mut crowd = crowd(count, threads)?;
    let figures = crowd.play(if count > COUNT { 20 } else { 60 })?;
    let hunting = crowd
        .ai
        .minds()
        .filter(|(_, mind)| mind.intent().is_some_and(|intent| intent.aim.is_some()));
    assert!(hunting.count() as u64 + 25 >= count);
    assert!(threads > 1 || figures.allocated_bytes == 0.0, "a steady tick allocates");
    Ok(figures.median_ns)
}

/// Returns a hunter's median time over so many `ticks`, on one thread.
fn nanoseconds_with(executor: Executor, count: u64, ticks: usize) -> Outcome<f64> {
    Ok(crowd_with(Config::default().executor(executor), count)?.play(ticks)?.median_ns)
}

/// Compares the two executors on crowds that are too small to fill a gang.
pub fn few() -> Outcome {
    println!("ns per enemy: batched, in Luau, and their ratio");
    for count in [1, 3, 10, 30] {
        let measure = |executor| nanoseconds_with(executor, count, 5000);
        let (batched, luau) = interleave(|| measure(Executor::Batch), || measure(Executor::Luau))?;
        println!("  {count:2} hunters{batched:6.0}{luau:7.0}{:7.2}", batched / luau);
    }
    Ok(())
}

/// Returns the nanoseconds per enemy of the hunter in GDScript.
fn gdscript() -> Outcome<f64> {
    run_peer("godot3-server", &["-s", GODOT_PEER])
}

/// Prints one line that compares the nanoseconds of some enemy with those of the hunter in GDScript.
pub fn print_against_gdscript(name: &str, mut measure: impl FnMut() -> Outcome<f64>) -> Outcome {
    if let Err(why) = gdscript() {
        println!("  {name:26}{:6.0} ns; skipped the GDScript peer: {why}", measure()?);
        return Ok(());
    }
    let (ours, theirs) = interleave(measure, gdscript)?;
    println!(
        "  {name:26}{ours:6.0} ns; GDScript's hunter {theirs:.0} ns; {:.2} times as fast",
        theirs / ours
    );
    Ok(())
}

/// Runs a peer's program, and returns the last number that it prints.
fn run_peer(program: &str, arguments: &[&str]) -> Outcome<f64> {
    // Godot leaves logs where it runs.
    let folder = tempfile::tempdir()?;
    let output = Command::new(program).args(arguments).current_dir(&folder).output()?;
    let printed = String::from_utf8(output.stdout)?;
    let last_number = printed.lines().rev().find_map(|line| line.trim().parse().ok());
    Ok(last_number.ok_or("it printed no number")?)
}

/// Returns the nanoseconds per enemy of the same decision on the same frame, with no script. No script can be faster.
fn plain_rust() -> Outcome<f64> {
    let frame = frame(COUNT);
    let mut pushes = Vec::new();
    let tick = |_| {
        let (player, enemies) =
            std::hint::black_box(&frame).bodies.split_first().ok_or("no player")?;
        let decide = |me: &Body| {
            if me.position.distance(player.position) < 2.5 {
                steer::toward(me.position, player.position, 12.0)
            } else {
                let ahead = steer::predict(player, Aim::Intent, 0.6, 2.0);
                let aim = steer::lerp_to_player(me.position, player.position, ahead, 10.0);
                steer::toward(me.position, aim, 14.0)
            }
        };
        pushes.clear();
        time(|| {
            pushes.extend(enemies.iter().map(decide));
            Ok(std::hint::black_box(&pushes).len())
        })
    };
    Ok(median((0..60).map(tick).collect::<Outcome<_>>()?) * 1e9 / COUNT as f64)
}

/// Compares the hunter's time with that of each peer that can be run on this machine.
pub fn against_peers() -> Outcome {
    println!("ns per enemy: Lurcher, the peer, and how many times as fast Lurcher is");
    let peers: [(&str, &dyn Fn() -> Outcome<f64>); 6] = [
        ("GDScript", &gdscript),
        ("Lurcher, all in Luau", &|| nanoseconds_with(Executor::Luau, COUNT, 60)),
        ("Lua 5.4, vector class", &|| run_peer("lua5.4", &[LUA_PEER])),
        ("LuaJIT, vector class", &|| run_peer("luajit", &[LUA_PEER])),
        ("LuaJIT, unrolled by hand", &|| run_peer("luajit", &[LUA_PEER, "scalar"])),
        ("Rust", &plain_rust),
    ];
    for (name, run) in peers {
        if let Err(why) = run() {
            println!("  {name:26}skipped: {why}");
            continue;
        }
        let (ours, theirs) = interleave(|| nanoseconds_per_enemy(COUNT, 1), run)?;
        println!("  {name:26}{ours:6.0}{theirs:7.0}{:7.2}", theirs / ours);
    }
    Ok(())
}

/// Compares the bytes that a hunter takes with those of an object in GDScript.
pub fn memory() -> Outcome {
    let mut crowd = crowd(COUNT, 1)?;
    crowd.play(60)?;
    let ours = crowd.bytes_per_enemy();

    let folder = tempfile::tempdir()?;
    let script = folder.path().join("memory.gd");
    let text = format!(
        "extends SceneTree\nfunc _init():\n\tvar hunter = load({GODOT_PEER:?}).Hunter\n\tvar all = []\n\
         \tvar before = OS.get_static_memory_usage()\n\tfor _i in {COUNT}: all.append(hunter.new())\n\
         \tprint((OS.get_static_memory_usage() - before) / {COUNT})\n\tquit()\n"
    );
    std::fs::write(&script, text)?;
    let godot_bytes = if Path::new(GODOT_PEER).exists() {
        run_peer("godot3-server", &["-s", &script.to_string_lossy()])
    } else {
        Err("it is not there".into())
    };

    match godot_bytes {
        Ok(theirs) => {
            println!("{ours:.0} bytes per hunter; GDScript {theirs:.0}; ratio {:.2}", ours / theirs)
        }
        Err(why) => println!("{ours:.0} bytes per hunter; skipped the GDScript peer: {why}"),
    }
    Ok(())
}
