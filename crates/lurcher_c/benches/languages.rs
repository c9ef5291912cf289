//! Times a tick of 1,000 hunters from Rust, C and C#, by turns. `cargo bench -p lurcher_c` runs it, and needs `cc` and
//! `dotnet`.
//!
//! The other two programs are `bindings/c/tests/bench.c` and `bindings/csharp/Tests`. All three play the same game, and
//! must give the same sum of forces.

use std::{env, error::Error, fs, path::Path, process::Command, time::Instant};

use lurcher::{Config, Frame, Runtime, Scripts, Vec2};

const ENEMIES: u64 = 1000;
/// Each run plays this many ticks to warm up, and then times as many more.
const TICKS: u32 = 300;
const ROUNDS: usize = 15;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Plays the game, and returns the line that the other programs print: the median nanoseconds of a tick, and the sum.
fn play_in_rust() -> Outcome<String> {
    let mut ai = Runtime::new(Config::default())?;
    ai.load(&Scripts::read("scripts")?)?;
    let mut frame = Frame::new(1.0 / 60.0)
        .with_body(ai.body(0, Vec2::ZERO).with_tag("player").with_stick(Vec2::X));
    for id in 1..=ENEMIES {
        ai.attach(id, "hunter")?;
        frame.bodies.push(ai.body(id, Vec2::new((id % 40) as f32, (id / 40) as f32) * 1.5 + 5.0));
    }

    let mut sum = 0.0;
    let mut times = Vec::new();
    for tick in 0..2 * TICKS {
        let velocity = Vec2::new(1.0, 0.5) * if (tick / 60).is_multiple_of(2) { 1.0 } else { -1.0 };
        for body in &mut frame.bodies {
            body.velocity = velocity;
            body.position += velocity * frame.dt;
        }
        let started = Instant::now();
        for (_, intent) in ai.tick(&frame)?.intents() {
            sum += f64::from(intent.force.x);
        }
        times.push(started.elapsed().as_nanos() as f64);
    }
    Ok(format!("{} {sum:.3}", median(times.split_off(TICKS as usize))))
}

fn run(command: &mut Command) -> Outcome<String> {
    let output = command.output().map_err(|error| format!("{command:?} cannot start: {error}"))?;
    let printed = String::from_utf8(output.stdout)?;
    if !output.status.success() {
        return Err(format!(
            "{command:?} failed: {printed}{}",
            String::from_utf8_lossy(&output.stderr)
        )
        .into());
    }
    Ok(printed)
}

/// Builds the programs in C and C#, and returns the commands that run them.
fn build_other_programs() -> Outcome<[Command; 2]> {
    let library_name = format!("{}lurcher_c{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
    let library = env::current_exe()?.with_file_name(library_name);
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("languages");
    fs::create_dir_all(built.join("no packages"))?;

    run(Command::new("cc")
        .args(["-O2", "-ffp-contract=off", "-Ibindings/c", "bindings/c/tests/bench.c"])
        .arg(&library)
        .arg("-o")
        .arg(built.join("bench")))?;
    run(Command::new("dotnet")
        .args([
            "build",
            "bindings/csharp/Tests",
            "-c",
            "Release",
            "--disable-build-servers",
            "--source",
        ])
        .arg(built.join("no packages"))
        .arg("--artifacts-path")
        .arg(&built))?;

    let mut c = Command::new(built.join("bench"));
    c.env("LD_LIBRARY_PATH", library.with_file_name(""));
    let mut csharp = Command::new("dotnet");
    csharp.arg(built.join("bin/Tests/release/Tests.dll")).arg("bench").env("LURCHER_LIB", library);
    let mut commands = [c, csharp];
    for command in &mut commands {
        command.args(["scripts", &ENEMIES.to_string(), &TICKS.to_string()]);
    }
    Ok(commands)
}

fn main() -> Outcome {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;
    let [mut c, mut csharp] = build_other_programs()?;

    // Each round has the nanoseconds of a tick in each language.
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let lines = [play_in_rust()?, run(&mut c)?, run(&mut csharp)?];
        let words: Vec<(&str, &str)> =
            lines.iter().filter_map(|line| line.trim().split_once(' ')).collect();
        if words.len() != lines.len() || words.iter().any(|(_, sum)| *sum != words[0].1) {
            return Err(format!("the programs do not play the same game: {lines:?}").into());
        }
        rounds.push(words.iter().map(|(time, _)| time.parse()).collect::<Result<Vec<f64>, _>>()?);
    }

    for (index, language) in ["Rust", "C", "C#"].into_iter().enumerate() {
        let microseconds = median(rounds.iter().map(|round| round[index] / 1000.0).collect());
        let ratio = median(rounds.iter().map(|round| round[index] / round[0]).collect());
        println!("{language:5}{microseconds:6.0} µs a tick, {ratio:.2} times Rust's");
    }
    Ok(())
}
