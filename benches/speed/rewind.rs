//! History, with 20 hunters.

use lurcher::internal::Rig;

use crate::{HEAP, Outcome, interleave, time};

const TEN_MINUTES: u64 = 36_000;

fn rig() -> Outcome<Rig> {
    let folder = tempfile::tempdir()?;
    let scenario = folder.path().join("twenty.ron");
    std::fs::write(&scenario, r#"(enemies: [(script: "hunter", at: (20, 0), count: 20)])"#)?;
    Ok(Rig::open(&scenario).ok_or("the scenario did not load")?)
}

pub fn history() -> Outcome {
    let mut long = rig()?;
    let before = HEAP.current_usage();
    long.play(TEN_MINUTES, true)?;
    let megabytes = (HEAP.current_usage() - before) as f64 / 1e6;
    // Each of these is one tick short of a keyframe, which is the most that a seek plays.
    let seeks = (1..=50).map(|turn| time(|| Ok(long.seek(turn * 7919 % 299 * 120 + 119))));
    let slowest = seeks.collect::<Outcome<Vec<_>>>()?.into_iter().fold(0.0, f64::max);
    long.seek(TEN_MINUTES - 600);
    let mut force = 14.0;
    let edit = || {
        force += 1.0;
        time(|| Ok(long.edit("hunter.1", "force", force).ok_or("the edit changed nothing")?))
    };
    let (again, first) = interleave(edit, || {
        let mut rig = rig()?;
        time(|| Ok(rig.play(600, false)?))
    })?;
    println!(
        "ten minutes in {megabytes:.0} MB; slowest seek {:.1} ms; ten seconds again {:.0} ms, and at first {:.0} ms",
        slowest * 1e3,
        again * 1e3,
        first * 1e3
    );
    Ok(())
}

/// Two equal runs take turns a second at a time, so that both see the same machine.
pub fn overhead() -> Outcome {
    let (mut rigs, mut seconds) = ([rig()?, rig()?], [0.0; 2]);
    for turn in 0..1200 {
        seconds[turn % 2] += time(|| Ok(rigs[turn % 2].play(60, turn % 2 == 0)?))?;
    }
    let [recorded, plain] = seconds.map(|seconds| seconds * 1e6 / TEN_MINUTES as f64);
    println!("{recorded:.1} us a tick; unrecorded {plain:.1} us; ratio {:.2}", recorded / plain);
    Ok(())
}
