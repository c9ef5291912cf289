//! The window's own time for a frame, without the game's and the graphics card's.

use std::fs;

use lurcher::internal::WindowRig;

use crate::{Outcome, interleave, median, time};

/// Milliseconds a frame, with `count` hunters in view and `lines` more lines in their script.
fn milliseconds(count: usize, lines: usize, typed: &str) -> Outcome<f64> {
    let folder = tempfile::tempdir()?;
    let helper = |at: usize| {
        format!(
            "helpers[{at}] = function(me: Me) return me:distance_to(vec({at}, 2)) < 3 end -- \"near\"\n"
        )
    };
    let script = format!(
        "local helpers = {{}}\n{}{}-- ",
        (0..lines).map(helper).collect::<String>(),
        include_str!("../../scripts/hunter.lua")
    );
    let scenario =
        format!(r#"(level: "levels/a.ron", enemies: [(script: "hunter", count: {count})])"#);
    let level = "(walls: [(min: (-70, -70), max: (70, -69)), (min: (-70, 69), max: (70, 70))])";
    for (path, text) in [
        ("scripts/hunter.lua", &*script),
        ("content/a.ron", &scenario),
        ("content/levels/a.ron", level),
    ] {
        fs::create_dir_all(folder.path().join(path).parent().ok_or("no folder")?)?;
        fs::write(folder.path().join(path), text)?;
    }
    let mut window = WindowRig::open(folder.path()).ok_or("it did not open")?;
    let frames = (0..60).map(|_| time(|| Ok(window.frame(typed)))).collect::<Outcome<_>>()?;
    let (length, vertices) = window.frame(typed);
    assert!(
        length >= script.len() + 50 * typed.len() && vertices > 6 * count,
        "{length} {vertices}"
    );
    Ok(median(frames) * 1e3)
}

pub fn frames() -> Outcome {
    let (crowd, few) = interleave(|| milliseconds(10_000, 0, ""), || milliseconds(3, 0, ""))?;
    let (long, short) = interleave(|| milliseconds(3, 2000, "x"), || milliseconds(3, 0, "x"))?;
    println!(
        "{crowd:.2} ms with 10,000 enemies, {few:.2} with 3; typing {long:.2} ms in 2,000 lines, {short:.2} in 35"
    );
    Ok(())
}
