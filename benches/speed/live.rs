//! What listening costs a game of 1,000 hunters: with no one attached, with `lurcher attach` following it, and with that
//! program stopped. Hunters are the cheapest enemies, so the ratios are at their worst.

use std::{
    path::Path,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use lurcher::{Frame, Runtime, Scripts, Vec2};

use crate::{HEAP, Outcome, hunter, interleave, time};

const COUNT: u64 = 1000;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const TICKS_PER_MINUTE: u32 = 3600;
const TIMED_TICKS: u32 = 1800;

/// A game in which every body has a new position and velocity in each tick.
struct MovingCrowd {
    ai: Runtime,
    frame: Frame,
    ticks: u32,
    /// The seconds that each timed tick took.
    times: Vec<f64>,
}

impl MovingCrowd {
    /// Returns a game that has played for a minute, so that what it keeps of its past is at its full size.
    fn new(listens: Option<(&Path, &str)>) -> Outcome<Self> {
        let mut ai = hunter::runtime(&Scripts::new().with("hunter", hunter::SCRIPT), COUNT)?;
        if let Some((folder, name)) = listens {
            ai.listen_in(folder, name)?;
        }
        let mut crowd = Self { ai, frame: hunter::frame(COUNT), ticks: 0, times: Vec::new() };
        crowd.play(TICKS_PER_MINUTE)?;
        Ok(crowd)
    }

    /// Plays one tick, and returns the seconds that the runtime took.
    fn tick(&mut self) -> Outcome<f64> {
        self.ticks += 1;
        let velocity = Vec2::from_angle(self.ticks as f32 / 20.0);
        for body in &mut self.frame.bodies {
            body.velocity = velocity;
            body.position += velocity * self.frame.dt;
        }
        time(|| Ok(self.ai.should_pause() || self.ai.tick(&self.frame)?.intents().len() > 0))
    }

    fn play(&mut self, ticks: u32) -> Outcome {
        (0..ticks).try_for_each(|_| self.tick().map(drop))
    }

    fn mean(&self) -> f64 {
        self.times.iter().sum::<f64>() / self.times.len() as f64
    }

    fn percentile_99(&mut self) -> f64 {
        self.times.sort_by(f64::total_cmp);
        self.times[self.times.len() * 99 / 100]
    }
}

fn attach(folder: &Path, seconds: u32) -> Outcome<Child> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lurcher"));
    command.args(["attach", "attached", "--json", "--seconds", &seconds.to_string()]);
    Ok(command.env("LURCHER_RUNTIME_DIR", folder).stdout(Stdio::piped()).spawn()?)
}

/// Three equal games tick in real time, each in its own third of a frame.
pub fn cost_of_a_tick() -> Outcome {
    let folder = tempfile::tempdir()?;
    let mut games = [
        MovingCrowd::new(None)?,
        MovingCrowd::new(Some((folder.path(), "alone")))?,
        MovingCrowd::new(Some((folder.path(), "attached")))?,
    ];
    // The program takes in the last half minute during the first seconds, which are not timed.
    let untimed_ticks = 300;
    let mut viewer = attach(folder.path(), (untimed_ticks + TIMED_TICKS) / 60)?;
    let mut due = Instant::now();
    let mut tick = 0;
    while viewer.try_wait()?.is_none() {
        for game in &mut games {
            due += FRAME / 3;
            sleep(due.saturating_duration_since(Instant::now()));
            let seconds = game.tick()?;
            if (untimed_ticks..untimed_ticks + TIMED_TICKS).contains(&tick) {
                game.times.push(seconds);
            }
        }
        tick += 1;
    }
    let followed: serde_json::Value = serde_json::from_slice(&viewer.wait_with_output()?.stdout)?;
    assert!(followed["gaps"] == 0 && followed["diverged_at"].is_null(), "{followed}");

    println!("mean µs a tick, its ratio, and the 99th percentile");
    let plain = games[0].mean();
    for (name, game) in ["not listening", "listening", "attached"].into_iter().zip(&mut games) {
        println!(
            "  {name:15}{:6.0}{:7.2}{:7.0}",
            game.mean() * 1e6,
            game.mean() / plain,
            game.percentile_99() * 1e6
        );
    }
    Ok(())
}

/// Two equal games tick as fast as they can, in turns of 300 ticks. Their caches stay warm, which makes a tick cheaper.
pub fn cost_when_unpaced() -> Outcome {
    let folder = tempfile::tempdir()?;
    let mut plain = MovingCrowd::new(None)?;
    let mut listening = MovingCrowd::new(Some((folder.path(), "alone")))?;
    let mean_tick =
        |game: &mut MovingCrowd| Ok((0..300).map(|_| game.tick()).sum::<Outcome<f64>>()? / 300.0);
    let (with, without) = interleave(|| mean_tick(&mut listening), || mean_tick(&mut plain))?;
    println!(
        "{:.0} µs a tick; not listening {:.0} µs; ratio {:.2}",
        with * 1e6,
        without * 1e6,
        with / without
    );
    Ok(())
}

/// Measures the game's heap over ten minutes of play, while an attached program is stopped. It needs `kill`.
pub fn memory_with_a_stopped_viewer() -> Outcome {
    let folder = tempfile::tempdir()?;
    // The threads of an earlier benchmark may still be freeing their memory.
    sleep(Duration::from_secs(1));
    let heap_before = HEAP.current_usage();
    let megabytes = || (HEAP.current_usage() - heap_before) as f64 / 1e6;
    let mut game = MovingCrowd::new(Some((folder.path(), "attached")))?;
    let alone = megabytes();

    let mut viewer = attach(folder.path(), 600)?;
    sleep(Duration::from_secs(1));
    assert!(Command::new("kill").args(["-STOP", &viewer.id().to_string()]).status()?.success());
    game.play(TICKS_PER_MINUTE)?;
    let after_one = megabytes();
    game.play(9 * TICKS_PER_MINUTE)?;
    let after_ten = megabytes();
    viewer.kill()?;
    viewer.wait()?;
    println!(
        "{after_ten:.1} MB after ten minutes; {after_one:.1} MB after one; ratio {:.2}; with no one attached {alone:.1} MB",
        after_ten / after_one
    );
    Ok(())
}
