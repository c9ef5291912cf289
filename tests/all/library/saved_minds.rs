//! Saving one mind and restoring it, and snapshots and saved minds as bytes.

use lurcher::{ActionStatus, Body, Error, SavedMind, Snapshot, Value};

use crate::support::{ENEMY, TestGame, behavior_script};

/// Counts its ticks, and pushes with its param times a random number.
fn counter(memory: &str) -> String {
    behavior_script(
        &format!("params = {{ force = 5 }}, memory = {{ {memory} }}"),
        "function e.states.run(me, p, mem) mem.ticks += 1 me:push(vec(p.force * math.random(), me.time)) end",
    )
}

#[test]
fn a_restored_mind_goes_on_where_it_left_off_under_another_id_in_another_runtime() {
    let mut stays = TestGame::new(&counter("ticks = 0"));
    stays.ai.set_param(ENEMY, "force", 9).unwrap();
    let bytes = stays.ticks(3).ai.save_mind(ENEMY).unwrap().to_bytes();

    let mut returns = TestGame::new(&counter("ticks = 0"));
    returns.ticks(50).ai.restore_mind(7, &SavedMind::from_bytes(&bytes).unwrap()).unwrap();
    returns.frame.bodies.push(Body::new(7, (0.0, 0.0)));
    for _ in 0..3 {
        returns.tick();
        assert_eq!(returns.ai.decisions().intent(7), stays.tick().as_ref());
    }
    assert_eq!(returns.ai.inspect(7).unwrap().memory_slot("ticks"), Some(&Value::from(6)));
    assert_eq!(returns.memory("ticks"), Value::from(53));
}

#[test]
fn a_saved_mind_moves_to_a_script_that_has_changed() {
    let mut game = TestGame::new(&counter("ticks = 0"));
    let saved = game.ticks(3).ai.save_mind(ENEMY).unwrap();
    game.ai.detach(ENEMY);
    game.reload(&counter("anger = 2, ticks = 0")).unwrap();
    game.ai.restore_mind(ENEMY, &saved).unwrap();
    assert_eq!(
        (game.ticks(1).memory("ticks"), game.memory("anger")),
        (Value::from(4), Value::from(2))
    );
}

#[test]
fn an_action_that_was_running_has_failed_and_a_late_report_ends_no_other() {
    let mut game = TestGame::from_parts(
        "memory = { status = '' }",
        "function e.states.run(me, p, mem) mem.status = me:act('wind_up') end",
    );
    let first = game.tick().unwrap().actions()[0].id;
    let saved = game.ai.save_mind(ENEMY).unwrap();
    game.ai.restore_mind(ENEMY, &saved).unwrap();

    assert_eq!(game.ticks(1).memory("status"), Value::from("failed"));
    assert_eq!(game.ai.decisions().canceled(), [first]);
    assert_ne!(game.tick().unwrap().actions()[0].id, first);
    game.frame.report(first, ActionStatus::Done);
    assert_eq!(game.ticks(1).memory("status"), Value::from("running"));
}

#[test]
fn a_mind_whose_behavior_is_not_loaded_is_refused() {
    let mut hunters = TestGame::from_parts("", "function e.states.run() end");
    hunters.add(2, "hunter");
    let saved = hunters.ai.save_mind(2).unwrap();
    assert_eq!(hunters.ai.save_mind(3), Err(Error::NotAttached(3.into())));

    let mut game = TestGame::new(&counter("ticks = 0"));
    let refusal = game.ticks(2).ai.restore_mind(ENEMY, &saved).unwrap_err();
    assert!(refusal.to_string().starts_with("there is no behavior `hunter`"), "{refusal}");
    assert_eq!(game.memory("ticks"), Value::from(2));
}

#[test]
fn bytes_that_are_cut_short_or_changed_anywhere_are_refused() {
    let mut game = TestGame::new(&counter("ticks = 0"));
    let snapshot = game.ticks(2).ai.snapshot();
    let bytes = snapshot.to_bytes();
    assert_eq!(Snapshot::from_bytes(&bytes), Ok(snapshot));

    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 0x10;
        assert!(
            Snapshot::from_bytes(&changed).is_err()
                && Snapshot::from_bytes(&bytes[..index]).is_err()
        );
    }
    let mut newer = bytes.clone();
    newer[8] = 99;
    assert!(Snapshot::from_bytes(&newer).unwrap_err().to_string().contains("it is version 99"));
    assert!(SavedMind::from_bytes(&bytes).unwrap_err().to_string().contains("not a saved mind"));
}

#[test]
fn the_stored_samples_still_open() {
    let mut game = TestGame::new(&counter("ticks = 0"));
    let read = |name: &str| std::fs::read(format!("tests/frozen/{name}")).unwrap();
    game.ai.restore(&Snapshot::from_bytes(&read("snapshot_v2.bin")).unwrap()).unwrap();
    assert_eq!(game.ticks(1).memory("ticks"), Value::from(4));
    game.ai.restore_mind(ENEMY, &SavedMind::from_bytes(&read("mind_v1.bin")).unwrap()).unwrap();
    assert_eq!(game.ticks(1).memory("ticks"), Value::from(6));
    assert_eq!(game.ai.inspect(ENEMY).unwrap().param("force"), Some(&9.into()));
}
