//! What a connection is sent is enough to mirror the game.

use lurcher::{Snapshot, live::TickStart};

use super::*;
use crate::support::BusyGame;

fn starts(viewer: &Viewer) -> Vec<(u64, TickStart)> {
    viewer
        .ticks
        .iter()
        .filter_map(|live| Some((live.number, live.checkpoint.as_ref()?.0)))
        .collect()
}

#[test]
fn the_mirror_has_the_games_hash_after_every_tick_of_ten_minutes() {
    let folder = TempDir::new().unwrap();
    let mut game = BusyGame::new();
    game.ai.listen_in(folder.path(), "busy").unwrap();
    // The viewer starts at a checkpoint from the middle of the run.
    (0..3000).for_each(|_| game.tick());
    let mut viewer = Viewer::attach(&game.ai);

    // The builds of the library alone are not optimized.
    let minutes = if cfg!(feature = "cli") { 10 } else { 1 };
    for _ in 0..minutes * 3600 {
        game.tick();
        viewer.read_to(game.ticks - 1);
        assert_eq!(viewer.mirror.hash(), game.hash, "at tick {}", game.ticks);
    }
    assert!(
        matches!(starts(&viewer)[..], [(600..=1200, TickStart::First)]),
        "{:?}",
        starts(&viewer)
    );
    assert!(viewer.mirror.mind_count() > 5);
    assert_eq!(viewer.connection.info.provenance.units().per_meter(), 32.0);
}

#[test]
fn the_last_half_minute_is_there_on_attaching_even_after_a_long_pause_menu() {
    let mut game = CountingGame::new();
    game.tick(800);
    game.frame.dt = 0.0;
    game.tick(20_000);

    let mut viewer = Viewer::attach(&game.ai);
    viewer.read_to(viewer.connection.info.next_tick - 1);
    let seconds: f32 = viewer.ticks.iter().map(|live| live.tick.frame.dt).sum();
    assert!((30.0..=36.5).contains(&seconds), "{seconds}");
    assert!(viewer.ticks.len() < 300);
    assert_eq!(viewer.mirror.hash(), game.ai.hash());
}

#[test]
fn a_game_that_rolls_back_in_every_frame_shows_only_the_run_that_stood() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    let mut saved: Vec<String> = Vec::new();
    for frame in 0..60_usize {
        // A body's x is the number of the tick if that tick is confirmed, and -1 if it is only predicted.
        let first_again = frame.saturating_sub(4);
        if let Some(snapshot) = saved.get(first_again) {
            game.ai.restore(&serde_json::from_str::<Snapshot>(snapshot).unwrap()).unwrap();
        }
        saved.truncate(first_again);
        for tick in first_again..=frame {
            saved.push(serde_json::to_string(&game.ai.snapshot()).unwrap());
            game.ai.set_memory(2, "note", tick as f64).unwrap();
            game.frame.bodies[0].position.x = if tick == first_again { tick as f32 } else { -1.0 };
            game.tick(1);
        }
        viewer.read_to(frame as u64);
    }

    let shown: Vec<f32> =
        viewer.ticks.iter().map(|live| live.tick.frame.bodies[0].position.x).collect();
    let stood: Vec<f32> = (0..56).map(|tick| tick as f32).chain([-1.0; 4]).collect();
    assert_eq!(shown, stood);
    assert_eq!(starts(&viewer).len(), 1);
    assert_eq!((viewer.mirror.hash(), game.slot(1, "ticks")), (game.ai.hash(), 60.0));
}

#[test]
fn a_reload_outlasts_a_rollback_in_the_mirror_as_in_the_game() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    game.tick(5);
    let snapshot = game.ai.snapshot();
    game.tick(2);
    game.ai.load(&Scripts::new().with("counter", &COUNTER.replace("+= 1", "+= 100"))).unwrap();
    game.tick(2);
    game.ai.restore(&snapshot).unwrap();
    game.tick(5);

    viewer.read_to(9);
    assert_eq!((viewer.ticks.len(), game.slot(1, "ticks")), (10, 505.0));
    assert_eq!(viewer.mirror.hash(), game.ai.hash());
}

#[test]
fn the_ticks_before_a_saved_game_is_loaded_stand() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    game.tick(5);
    let snapshot = game.ai.snapshot();
    game.tick(121);
    game.ai.restore(&snapshot).unwrap();
    game.tick(4);

    viewer.read_to(129);
    assert_eq!(starts(&viewer), [(0, TickStart::First), (126, TickStart::Jump)]);
    assert_eq!((viewer.mirror.hash(), game.slot(1, "ticks")), (game.ai.hash(), 9.0));
}

#[test]
fn a_viewer_that_stops_reading_holds_nothing_up_and_goes_on_from_a_checkpoint() {
    let mut game = CountingGame::new();
    game.frame.bodies.extend((10..1000).map(|id| Body::new(id, (0.0, 0.0))));
    let mut viewer = Viewer::attach(&game.ai);
    game.tick(1);
    viewer.read_to(0);
    // This is 48 MB, which is more than a socket holds.
    for tick in 1..3000 {
        for body in &mut game.frame.bodies {
            body.position.x = tick as f32;
            body.velocity.x = tick as f32;
        }
        game.tick(1);
    }

    viewer.read_to(2999);
    assert!(starts(&viewer).iter().any(|(_, start)| *start == TickStart::Gap));
    assert!(viewer.ticks.len() < 3000);
    assert_eq!(viewer.mirror.hash(), game.ai.hash());
}

#[test]
fn a_refused_frame_is_reported_once() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    let twins = game.frame.clone().with_body(Body::new(1, (0.0, 0.0)));
    assert!(game.ai.tick(&twins).is_err() && game.ai.tick(&twins).is_err());
    game.tick(1);
    assert!(
        matches!(viewer.read(), Some(LiveUpdate::FrameRefused(why)) if why.contains("two bodies"))
    );
    assert!(viewer.read().is_none());
}

#[test]
fn rollbacks_in_a_row_take_back_no_more_than_one_can() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    let mut saved = Vec::new();
    for _ in 0..200 {
        saved.push(game.ai.snapshot());
        game.tick(1);
    }
    viewer.read_to(199);
    saved[10..].iter().rev().for_each(|snapshot| game.ai.restore(snapshot).unwrap());
    game.tick(150);

    viewer.read_to(229);
    assert_eq!(starts(&viewer), [(0, TickStart::First), (80, TickStart::Jump)]);
    assert_eq!((viewer.mirror.hash(), game.slot(1, "ticks")), (game.ai.hash(), 160.0));
}

#[test]
fn a_rollback_is_recognized_when_there_are_no_enemies() {
    let mut game = CountingGame::new();
    assert!(game.ai.detach(1) && game.ai.detach(2));
    game.tick(5);
    let confirmed = game.ai.snapshot();
    for _ in 0..3 {
        game.tick(1);
        assert_eq!(game.ai.snapshot(), confirmed);
    }
    game.ai.restore(&confirmed).unwrap();
    assert_eq!(Viewer::attach(&game.ai).connection.info.next_tick, 5);
}
