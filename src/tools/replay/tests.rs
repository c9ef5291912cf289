//! Tests of the history and the sync test, on a world that only adds numbers.

use std::time::Instant;

use super::*;

const LARGE_SUM: u32 = 1_000_000;

/// A world that adds up its inputs.
#[derive(Default)]
struct Adder {
    /// The tick and the sum.
    state: (u64, u32),
    /// If this is set, it counts every tick ever played, and is added to the sum. No keyframe restores it.
    leak: Option<u32>,
}

impl Replayable for Adder {
    type Input = u32;
    type Keyframe = (u64, u32);
    type Summary = u32;
    const KEYFRAME_TICKS: u64 = 10;

    fn tick(&self) -> u64 {
        self.state.0
    }

    fn play(&mut self, input: &u32) {
        self.leak = self.leak.map(|leak| leak + 1);
        self.state = (self.state.0 + 1, self.state.1 + input + self.leak.unwrap_or(0));
    }

    fn save(&self) -> (u64, u32) {
        self.state
    }

    fn restore(&mut self, keyframe: &(u64, u32)) {
        self.state = *keyframe;
    }

    fn fingerprint(&self) -> u32 {
        self.state.1
    }

    fn summary(&self, _: &u32) -> u32 {
        self.state.1
    }

    fn compared_values(&self) -> Vec<ComparedValue> {
        vec![ComparedValue {
            owner: "adder".into(),
            name: "sum".into(),
            text: self.state.1.to_string(),
        }]
    }

    fn estimate_bytes(_: &HistoryEntry<Self>, keyframe: Option<&(u64, u32)>) -> usize {
        // A world with a large sum stands for one with many bodies.
        1 + keyframe.map_or(0, |(_, sum)| if *sum >= LARGE_SUM { 1000 } else { 0 })
    }
}

/// Plays and records `count` ticks whose input is 1.
fn record_ones(count: u32, max_bytes: usize) -> (Adder, History<Adder>) {
    let mut world = Adder::default();
    let mut history = History::new(&world, Vec::new());
    history.max_bytes = max_bytes;
    for _ in 0..count {
        world.play(&1);
        history.record(&world, 1);
    }
    (world, history)
}

#[test]
fn the_oldest_history_goes_first() {
    let (mut world, mut history) = record_ones(95, 40);
    assert_eq!(history.ticks(), 60..95);
    history.seek(&mut world, 0, None);
    assert_eq!(world.state, (60, 60));
}

#[test]
fn a_large_world_loses_keyframes_before_it_loses_ticks() {
    let mut world = Adder { state: (0, LARGE_SUM), leak: None };
    let mut history = History::new(&world, Vec::new());
    // The 1,000 ticks take 1,000 bytes, which leaves room for 12 of their 100 keyframes.
    history.max_bytes = 13_000;
    for _ in 0..1000 {
        world.play(&1);
        history.record(&world, 1);
    }
    assert_eq!(history.ticks(), 0..1000);
    let ticks_between_keyframes = |tick| history.stretch_around(tick).unwrap().plays.len();
    assert!(
        ticks_between_keyframes(995) == 10 && (100..=320).contains(&ticks_between_keyframes(0))
    );

    // Once the world has been somewhere, going back a tick plays no more than one keyframe's worth.
    history.seek(&mut world, 77, None);
    assert_eq!(world.state, (77, LARGE_SUM + 77));
    world.leak = Some(0);
    history.seek(&mut world, 76, None);
    assert_eq!(world.leak, Some(6));
}

#[test]
fn the_ghost_can_be_played_again_with_its_own_inputs() {
    let (mut world, mut history) = record_ones(35, 999);
    let old_id = history.entry(27).unwrap().play_id;
    history.rewrite(23, |inputs| inputs.for_each(|input| *input = 5));
    history.catch_up(&mut world, None);

    let stretch = history.ghost().first_stretch_in(0..35).unwrap();
    assert_eq!((stretch.first_wanted, stretch.ticks(), stretch.keyframe), (23, 20..30, (20, 20)));
    assert_eq!(stretch.plays[7], (1, old_id));
    assert_ne!(history.entry(27).unwrap().play_id, old_id);
    assert_eq!(history.entry(22).unwrap().play_id, stretch.plays[2].1);

    // An earlier edit adds ticks to the ghost, whose stretch ends before those of the first edit begin.
    history.rewrite(21, |_| {});
    let stretch = history.ghost().first_stretch_in(0..35).unwrap();
    assert_eq!((stretch.first_wanted, stretch.ticks()), (21, 20..23));
}

#[test]
fn an_edit_is_played_in_slices_beside_the_ghost_of_the_first_run() {
    let (mut world, mut history) = record_ones(95, 999);
    history.seek(&mut world, 23, None);
    for (edited_index, diverges_at) in [(5, 28), (9, 32)] {
        history.rewrite(23, |inputs| {
            for (index, input) in inputs.enumerate() {
                *input = 1 + u32::from(index == edited_index);
            }
        });
        let slices = (0..).take_while(|_| {
            history.catch_up(&mut world, Some(Instant::now()));
            history.first_unplayed() < 95
        });
        assert!((10..72).contains(&slices.count()));
        assert_eq!((world.state, history.diverged_at), ((23, 23), Some(diverges_at)));
        assert_eq!(
            (history.ghost().summary(94), history.entry(94).unwrap().summary),
            (Some(&95), 96)
        );
    }
}

#[test]
fn the_sync_test_names_the_value_that_a_broken_world_does_not_restore() {
    let check = |leak| {
        let mut world = Adder { leak, ..Adder::default() };
        let sync_check = SyncCheck::new(&mut world, &5);
        world.play(&5);
        sync_check.compare(&world)
    };
    assert_eq!(check(None), None);
    let [body, value, first, second] = ["adder", "sum", "6", "7"].map(String::from);
    assert_eq!(check(Some(0)), Some(Desync { tick: 0, body, value, first, second }));
}
