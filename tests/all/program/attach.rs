//! `lurcher attach`, against `lurcher run --listen` and against games in this process.

use std::{
    fs,
    io::{self, Write},
    process::{Child, Stdio},
    sync::{Arc, Mutex},
    thread::sleep,
    time::{Duration, Instant},
};

use lurcher::{
    Body, Config, Frame, Runtime, Scripts,
    record::{Record, RecordReader},
};
use serde_json::json;

use super::runner::RunOutput;
use crate::support::{BusyGame, TempFolder, wait_for};

const PUSHER: &str = "local pusher = behavior { params = { force = slider(1, 0, 50) } }
function pusher.states.push(me, p) me:push(vec(p.force, 0)) end
return pusher";

/// A program that runs until this is dropped.
pub struct Background(pub Child);

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl TempFolder {
    /// Starts `lurcher run` with these arguments, and waits until it listens.
    pub fn start_listening(&self, arguments: &str) -> Background {
        let mut command = self.command(&format!("run --watch --listen {arguments}"));
        let child =
            Background(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let is_listed =
            || self.run("attach --list").stdout.contains(&format!("pid {},", child.0.id()));
        wait_for(|| is_listed().then_some(()));
        child
    }

    /// Runs the program, and calls `frame` every `interval` until it has ended.
    fn run_beside(
        &self,
        arguments: &str,
        interval: Duration,
        mut frame: impl FnMut(),
    ) -> RunOutput {
        let mut child =
            self.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut due = Instant::now();
        while child.try_wait().unwrap().is_none() {
            frame();
            due += interval;
            sleep(due.saturating_duration_since(Instant::now()));
        }
        child.wait_with_output().unwrap().into()
    }
}

fn pushers() -> TempFolder {
    let scenario = r#"(enemies: [(name: "a", script: "pusher", at: (9, 0)), (name: "b", script: "pusher", at: (9, 9))])"#;
    TempFolder::new(&[("scripts/pusher.lua", PUSHER), ("content/yard.ron", scenario)])
}

fn last_forces(folder: &TempFolder) -> [serde_json::Value; 2] {
    let trace = folder.trace();
    ["a", "b"].map(|name| {
        trace.last().map(|line| line["bodies"][name]["force"].clone()).unwrap_or_default()
    })
}

#[test]
fn games_are_listed_and_found_by_name_or_pid_and_a_killed_one_is_forgotten() {
    let folder = pushers();
    assert_eq!(folder.run("attach --list --json").json(), json!({ "games": [] }));
    folder.run("attach --seconds 0").assert_exit(2, &["no game is listening"]);

    let first = folder.start_listening("yard");
    let listed = folder.run("attach --list --json").json();
    let game = &listed["games"][0];
    assert!(
        game["name"] == "yard" && game["pid"] == first.0.id() && game["port"].as_u64() > Some(0),
        "{listed}"
    );
    assert_eq!(game.as_object().unwrap().len(), 3);
    folder.run("attach yrad --seconds 0").assert_exit(2, &["did you mean `yard`"]);
    if super::runner::CAN_HIDE_DISPLAY {
        folder.run("attach yard").assert_exit(2, &["no display", "--seconds"]);
    }

    let second = folder.start_listening("yard");
    folder
        .run("attach yard --seconds 0")
        .assert_exit(2, &["several games", &second.0.id().to_string()]);
    folder.run(&format!("attach {} --seconds 0", second.0.id())).assert_exit(0, &["Followed yard"]);

    drop((first, second));
    assert_eq!(fs::read_dir(folder.path("games")).unwrap().count(), 2);
    folder.run("attach yard --seconds 0").assert_exit(2, &["no game is listening"]);
    assert_eq!(fs::read_dir(folder.path("games")).unwrap().count(), 0);
}

#[test]
fn values_and_scripts_change_the_game_and_both_ends_record_that() {
    let folder = pushers();
    folder.write("other/pusher.lua", PUSHER.replace("vec(p.force, 0)", "vec(0, p.force)"));
    folder.write("broken/pusher.lua", "local = 1");
    let game = folder.start_listening("yard --trace trace.jsonl --record own.rec");

    for (arguments, cause) in [
        ("--set forse=2", "did you mean `force`"),
        ("--set force=51", "from 0 to 50"),
        ("--set c.force=2", "no enemy and no behavior named `c`"),
        ("--set speed=2", "belong to the game"),
        ("--scripts broken", "broken/pusher.lua:1"),
        ("--scripts .", "none of the game's scripts"),
        ("--scripts nowhere", "no such folder"),
        ("--record scripts/pusher.lua", "not written over"),
    ] {
        folder.run(&format!("attach --seconds 0 {arguments}")).assert_exit(2, &[cause]);
    }
    wait_for(|| (last_forces(&folder) == [json!([1.0, 0.0]), json!([1.0, 0.0])]).then_some(()));

    let output = folder.run("attach --seconds 0.5 --set force=20 --set b.force=30 --scripts other --record a.rec --json");
    output.assert_exit(0, &[]);
    let followed = output.json();
    assert!(followed["gaps"] == 0 && followed["diverged_at"].is_null(), "{followed}");
    wait_for(|| (last_forces(&folder) == [json!([0.0, 20.0]), json!([0.0, 30.0])]).then_some(()));
    drop(game);

    // The recording starts at the game's first tick, and its replay has what the game's own trace has.
    let in_game = folder.trace();
    let replayed = folder.run("replay a.rec --json --trace trace.jsonl").json();
    assert!(
        replayed["ticks"] == followed["ticks"] && replayed["diverged_at"].is_null(),
        "{replayed}"
    );
    for (mirrored, real) in folder.trace().iter().zip(&in_game) {
        assert_eq!(mirrored["bodies"]["b"], real["bodies"]["b"]);
    }
    assert!(folder.run("replay own.rec --json").json()["diverged_at"].is_null());
}

#[test]
fn a_new_runtime_for_the_next_level_is_followed_and_gets_the_values_too() {
    let folder = TempFolder::new(&[]);
    let start_level = || {
        let mut ai = Runtime::new(Config::default()).unwrap();
        ai.load(&Scripts::new().with("pusher", PUSHER)).unwrap();
        ai.attach(1, "pusher").unwrap();
        ai.listen_in(&folder.path("games"), "levels").unwrap();
        ai
    };
    let frame = Frame::new(0.01).with_body(Body::new(1, (0.0, 0.0)));
    let mut ai = Some(start_level());
    let mut levels_tuned = 0;
    let mut ticks = 0;
    let output = folder.run_beside(
        "attach --seconds 20 --set force=9 --record a.rec --json",
        Duration::from_millis(10),
        || {
            let Some(runtime) = &mut ai else { return };
            ticks += 1;
            if runtime.tick(&frame).unwrap().intent(1).unwrap().force.x == 9.0 {
                levels_tuned += 1;
                ai = (levels_tuned < 2).then(start_level);
            }
        },
    );
    output.assert_exit(0, &["stopped listening", r#""has_gone":true"#]);
    assert_eq!((levels_tuned, &output.json()["ticks"]), (2, &json!(ticks)));
    let replayed = folder.run("replay a.rec --json").json();
    assert!(
        replayed["ticks"] == ticks && replayed["breaks"] == 1 && replayed["diverged_at"].is_null(),
        "{replayed}"
    );
}

#[test]
fn a_recording_of_a_game_that_rolls_back_has_each_tick_once() {
    let folder = TempFolder::new(&[]);
    let mut ai = Runtime::new(Config::default()).unwrap();
    ai.load(&Scripts::new().with("pusher", PUSHER)).unwrap();
    ai.attach(1, "pusher").unwrap();
    ai.listen_in(&folder.path("games"), "netplay").unwrap();
    let at = |x: f32| Frame::new(0.01).with_body(Body::new(1, (x, 0.0)));
    let mut confirmed = ai.snapshot();
    let mut tick = 0;
    let output = folder.run_beside(
        "attach --seconds 1.5 --record a.rec --json",
        Duration::from_millis(5),
        || {
            ai.restore(&confirmed).unwrap();
            ai.tick(&at(tick as f32)).unwrap();
            confirmed = ai.snapshot();
            tick += 1;
            // It predicts a changing number of ticks.
            (0..tick % 7).for_each(|_| _ = ai.tick(&at(-1.0)).unwrap());
        },
    );
    output.assert_exit(0, &[]);

    let replayed = folder.run("replay a.rec --json --trace trace.jsonl").json();
    assert!(replayed["breaks"] == 0 && replayed["diverged_at"].is_null(), "{replayed}");
    let trace = folder.trace();
    assert!(trace.len() > 30);
    for (tick, line) in trace[..trace.len() - 7].iter().enumerate() {
        assert_eq!(line["bodies"]["#1"]["position"][0], tick as f64);
    }
}

/// Follows the busy game in real time.
fn follow_the_busy_game(seconds: u64) {
    let folder = TempFolder::new(&[]);
    let mut game = BusyGame::new();
    game.ai.listen_in(&folder.path("games"), "busy").unwrap();
    (0..800).for_each(|_| game.tick());
    let arguments = format!("attach busy --seconds {seconds} --json");
    let followed =
        folder.run_beside(&arguments, Duration::from_secs(1) / 60, || game.tick()).json();
    println!("{followed}");
    assert!(
        followed["gaps"] == 0
            && followed["diverged_at"].is_null()
            && followed["faults"] == json!([])
    );
    assert!(followed["ticks"].as_u64() >= Some(800 + seconds * 30));
}

#[test]
fn the_programs_mirror_agrees_with_a_busy_game() {
    follow_the_busy_game(1);
}

#[test]
#[ignore = "it takes ten minutes, so .ci/live runs it"]
fn the_programs_mirror_agrees_with_a_busy_game_for_ten_minutes() {
    follow_the_busy_game(600);
}

/// A disk that takes nothing while its lock is held.
#[derive(Clone, Default)]
struct SlowDisk(Arc<Mutex<Vec<u8>>>);

impl Write for SlowDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_stalled_disk_holds_no_tick_up_and_the_recording_goes_on_from_a_checkpoint() {
    let disk = SlowDisk::default();
    let stall = disk.0.lock().unwrap();
    let mut ai = Runtime::new(Config::default()).unwrap();
    ai.load(&Scripts::new().with("pusher", PUSHER)).unwrap();
    ai.attach(1, "pusher").unwrap();
    ai.start_recording(disk.clone()).unwrap();

    // A long name that does not compress fills the queue quickly.
    let noise: String = (0..3000_u64)
        .map(|seed| lurcher::BodyId::from_name(&seed.to_string()).0.to_string())
        .collect();
    let heavy = Frame::new(0.01).with_body(Body::new(1, (0.0, 0.0)).with_name(noise));
    let mut ticks = 0;
    let notes = loop {
        ai.tick(&heavy).unwrap();
        ticks += 1;
        assert!(ticks < 5000, "the queue has no limit");
        match ai.take_diagnostics() {
            notes if notes.is_empty() => {}
            notes => break notes,
        }
    };
    assert!(notes[0].message.contains("leaves out some ticks"), "{notes:?}");
    let light = Frame::new(0.01).with_body(Body::new(1, (0.0, 0.0)));
    ai.set_param(1, "force", 7).unwrap();
    (0..1000).for_each(|_| _ = ai.tick(&light).unwrap());

    drop(stall);
    wait_for(|| {
        ai.tick(&light).unwrap();
        let file = disk.0.lock().unwrap().clone();
        let mut reader = RecordReader::new(&file[..]).ok()?;
        let records = std::iter::from_fn(|| reader.next_record::<Record>().unwrap());
        (records.skip(2 + ticks).count() > 1).then_some(())
    });
    ai.stop_recording().unwrap();

    let folder = TempFolder::new(&[]);
    folder.write("a.rec", &*disk.0.lock().unwrap());
    let replayed = folder.run("replay a.rec --json").json();
    assert!(
        replayed["breaks"] == 1
            && replayed["diverged_at"].is_null()
            && replayed["truncated"] == false,
        "{replayed}"
    );
    assert!((ticks + 1..ticks + 1000).contains(&(replayed["ticks"].as_u64().unwrap() as usize)));
}

#[test]
fn a_script_that_faults_fails_the_command_that_sent_it_and_not_the_one_that_mends_it() {
    let folder = pushers();
    folder.write("faulty/pusher.lua", PUSHER.replace("p.force", "p.forse"));
    let _game = folder.start_listening("yard");
    folder
        .run("attach --seconds 1 --scripts faulty")
        .assert_exit(1, &["forse", "and 1 more are parked"]);
    let mended = folder.run("attach --seconds 0.2 --scripts scripts --set force=2");
    mended.assert_exit(0, &["it had 2 faults", "It has taken pusher.lua, force = 2."]);
    assert_eq!(mended.stderr, "");
}
