//! Tests that the number of threads changes nothing in how a scenario plays.

use super::*;

/// Attaches minds that have no body, so that there are enough to wake the threads. Ids are hashes of names, so
/// the scenario's own enemies end up in different shards.
fn pad_with_absent_minds(sandbox: &mut Sandbox) {
    for number in 0..2000 {
        let id = lurcher::BodyId::from_name(&format!("absent {number}"));
        sandbox.runtime.attach(id, "hunter").unwrap();
    }
}

#[test]
fn every_shipped_scenario_plays_alike_on_one_two_and_five_threads() {
    for scenario in Project::built_in().scenarios() {
        let name = scenario.stem();
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let mut sandbox = shipped_on_threads(&name, 3, threads);
            let ticks_per_hash = if sandbox.runtime.mind_count() > 50 { 2 } else { 30 };
            pad_with_absent_minds(&mut sandbox);
            let hashes: Vec<_> = (0..10).map(|_| sandbox.run(ticks_per_hash).hash()).collect();
            assert_eq!(sandbox.runtime.statistics().worker_programs > 0, threads > 1, "{name}");
            hashes
        });
        assert!(one == two && one == five && one[0] != one[9], "{name}");
    }
}
