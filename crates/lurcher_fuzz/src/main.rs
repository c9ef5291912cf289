//! The readers, the Lua bindings and the batch executor under libFuzzer. The script `run` starts it.
#![no_main]

#[expect(unused, reason = "the fuzzer does not look at the tally")]
#[path = "../../../tests/fixtures/executors/mod.rs"]
mod executors;
mod live;
mod lua;
#[expect(unused, reason = "only the program's readers are fuzzed")]
#[path = "../../../src/tools/mod.rs"]
mod tools;

use std::{env, fs, io::Write, path::PathBuf, sync::LazyLock};

use lurcher::{Body, Config, Footing, Frame, Level, Runtime, Scripts, Snapshot};
use tools::{
    analysis::MovingAiMap,
    world::{Recording, Timeline},
};

static TARGET: LazyLock<String> =
    LazyLock::new(|| env::var("FUZZ_TARGET").expect("use crates/lurcher_fuzz/run"));

libfuzzer_sys::fuzz_target!(init: {
    if *TARGET == "live" {
        live::write_seeds(&work_file("").with_file_name("corpus")).expect("the seeds are written");
    }
}, |bytes: &[u8]| {
    _ = match TARGET.as_str() {
        "recording" => recording(bytes),
        "snapshot" => snapshot(bytes),
        "level" => level(bytes),
        "import" => import(bytes),
        "map" => map(bytes),
        "live" => live::messages(bytes),
        "lua" => lua::calls(bytes),
        "executors" => compare_executors(bytes),
        other => panic!("there is no target {other}"),
    };
});

fn compare_executors(bytes: &[u8]) -> Option<()> {
    executors::compare(bytes, 1).unwrap_or_else(|difference| panic!("{difference}"));
    Some(())
}

fn work_file(extension: &str) -> PathBuf {
    PathBuf::from(env::var_os("FUZZ_FILE").expect("use crates/lurcher_fuzz/run"))
        .with_extension(extension)
}

fn on_disk(extension: &str, bytes: &[u8]) -> PathBuf {
    let path = work_file(extension);
    fs::write(&path, bytes).expect("the work folder is writable");
    path
}

fn frame() -> Frame {
    let body = |id: u64, x| Body::new(id, (x, 0.0)).standing((0.8, 0.9), Footing::Ground);
    Frame::new(0.25)
        .with_body(body(1, 0.0).with_tag("enemy"))
        .with_body(body(100, 5.0).with_tag("player"))
}

/// Reads a recording, and plays up to `max_ticks` of it.
fn replay(file: &[u8], max_ticks: usize) -> Option<()> {
    let Recording { mut world, ticks, .. } = Recording::from_reader(file).ok()?;
    let count = ticks.len().min(max_ticks);
    let mut timeline = Timeline::new(&mut *world, ticks);
    timeline.go_to(world.ticks() + count as u64);
    timeline.catch_up(&mut *world, None);
    Some(())
}

/// The input is a recording's records, unpacked. Their checksums are put right, so that changes get past those.
fn recording(mut bytes: &[u8]) -> Option<()> {
    _ = replay(&[b"LURCHREC\x01\0\0\0", bytes].concat(), 0);
    let mut file = flate2::write::DeflateEncoder::new(
        b"LURCHREC\x01\0\0\0".to_vec(),
        flate2::Compression::none(),
    );
    while let Some(head) = bytes.split_off(..8) {
        let length = u32::from_le_bytes(*head.first_chunk()?) as usize;
        let record = bytes.split_off(..length.min(bytes.len()))?;
        let checksum = (xxhash_rust::xxh3::xxh3_64(record) as u32).to_le_bytes();
        file.write_all(&[&head[..4], &checksum, record].concat()).ok()?;
    }
    replay(&file.finish().ok()?, 3)
}

fn snapshot(bytes: &[u8]) -> Option<()> {
    let snapshot: Snapshot = serde_json::from_slice(bytes).ok()?;
    let scripts = lurcher::include_scripts!("$CARGO_MANIFEST_DIR/../../tests/frozen/scripts");
    let mut ai = Runtime::new(Config::default()).ok()?;
    ai.load(&scripts.clone().with("enemy", scripts.text("v1.lua")?))
        .expect("the frozen scripts load");
    ai.set_level(
        Level::parse(include_str!("../../../tests/frozen/content/levels/v1_platformer.ron"))
            .ok()?,
    )
    .ok()?;
    ai.restore(&snapshot).ok()?;
    for _ in 0..3 {
        ai.tick(&frame()).expect("the frame is good");
        ai.minds().for_each(|(_, mind)| {
            _ = (mind.step(), mind.actions().count(), mind.params().count(), mind.goal())
        });
    }
    ai.hash();
    Some(())
}

/// Has an enemy find its way in a level that was accepted.
fn explore(level: Level) -> Option<()> {
    let script = "return behavior { states = { go = function(me) me:follow(me:best_node() or me:nearest('player')) end } }";
    let mut ai = Runtime::new(Config::default()).ok()?;
    ai.load(&Scripts::new().with("enemy", script)).expect("the script loads");
    ai.set_level(level).expect("a level that was read is good");
    ai.attach(1, "enemy").ok()?;
    (0..2).try_for_each(|_| ai.tick(&frame()).ok().map(drop))
}

fn level(bytes: &[u8]) -> Option<()> {
    explore(Level::parse(str::from_utf8(bytes).ok()?).ok()?)
}

fn import(bytes: &[u8]) -> Option<()> {
    on_disk("tmx", bytes);
    let view = ["TopDown", "Platformer"][bytes.len() % 2];
    Level::read(on_disk("ron", format!("(view: {view}, source: (file: \"input.tmx\"))").as_bytes()))
        .ok()
        .map(drop)
}

/// A map, a `|`, and its queries.
fn map(bytes: &[u8]) -> Option<()> {
    let mut parts = bytes.splitn(2, |byte| *byte == b'|');
    let map = MovingAiMap::read(&on_disk("map", parts.next()?)).ok()?;
    let mut prepared = map.prepare();
    for [from, to] in map.read_queries(&on_disk("scen", parts.next()?)).ok()? {
        let (there, back) = (prepared.path_length([from, to]), prepared.path_length([to, from]));
        assert!((there.unwrap_or(-1.0) - back.unwrap_or(-1.0)).abs() < 1e-3);
    }
    Some(())
}
