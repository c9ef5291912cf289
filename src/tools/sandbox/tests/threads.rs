use super::*;

#[test]
fn every_shipped_scenario_plays_alike_on_one_two_and_five_threads() {
    for scenario in Project::built_in().scenarios() {
        let name = scenario.stem();
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let mut sandbox = shipped(&name, 3);
            sandbox.runtime.spread_thin(threads);
            let ticks = if sandbox.runtime.mind_count() > 50 { 20 } else { 300 };
            let hashes: Vec<_> = (0..ticks).map(|_| sandbox.run(1).hash()).collect();
            assert_eq!(sandbox.runtime.twin_count() > 0, threads > 1, "{name}");
            hashes
        });
        assert!(one == two && one == five && one[0] != one[19], "{name}");
    }
}
