//! Followers in other people's levels, moved by a character controller that shares no code with the
//! mover. Each test is skipped if `../shared/data` is absent. With `--nocapture`, they print their counts.

use crate::support::{
    shared_data,
    tile_game::{
        Cell, Clock, Dice, Ending, Journey, Reporting, TileGame, TileMap, Tuning, reachable_cells,
    },
};

const CONTROLLERS: [(&str, Tuning); 3] =
    [("ideal", Tuning::IDEAL), ("quick", Tuning::QUICK), ("slow", Tuning::SLOW)];
const CLOCKS: [Clock; 4] =
    [Clock::Steady(30.0), Clock::Steady(60.0), Clock::Steady(144.0), Clock::Varying];
const GOALS_PER_LEVEL: usize = 45;
/// The longest route in these levels takes under half of this.
const SECONDS: f64 = 90.0;

fn maps() -> Option<Vec<TileMap>> {
    Some(TileMap::ldtk_samples(&shared_data()?.join("ldtk")))
}

/// Returns pairs of a start and a goal, chosen at random among those that Lurcher has a route for.
fn reachable_trips(game: &mut TileGame) -> Vec<(Cell, Cell)> {
    let cells = game.map.standing_cells();
    let mut dice = Dice(1);
    let mut any_cell = || cells[dice.below(cells.len())];
    let pairs: Vec<_> = (0..4 * GOALS_PER_LEVEL).map(|_| (any_cell(), any_cell())).collect();
    let mut has_route = game.routes();
    pairs
        .into_iter()
        .filter(|(start, goal)| has_route(*start, *goal))
        .take(GOALS_PER_LEVEL)
        .collect()
}

/// Plays every level at each of `clocks`, and returns the journeys for each clock.
fn play_all(
    maps: &[TileMap],
    tuning: Tuning,
    reporting: Reporting,
    clocks: &[Clock],
) -> Vec<Vec<Journey>> {
    let mut by_clock: Vec<Vec<Journey>> = clocks.iter().map(|_| Vec::new()).collect();
    for map in maps {
        let mut game = TileGame::new(map.clone(), tuning, reporting);
        let trips = reachable_trips(&mut game);
        for (clock, journeys) in clocks.iter().zip(&mut by_clock) {
            journeys.extend(game.play(&trips, *clock, SECONDS));
        }
    }
    by_clock
}

/// Asserts that at least 99.5% of the journeys at each clock arrive.
fn assert_nearly_all_arrive(
    what: &str,
    maps: &[TileMap],
    tuning: Tuning,
    reporting: Reporting,
    clocks: &[Clock],
) {
    for (clock, journeys) in clocks.iter().zip(play_all(maps, tuning, reporting, clocks)) {
        let lost: Vec<_> =
            journeys.iter().filter(|journey| journey.ending != Ending::Arrived).collect();
        println!(
            "{what}, {clock:?}: {} of {} reached",
            journeys.len() - lost.len(),
            journeys.len()
        );
        let examples: Vec<_> =
            lost.iter().take(5).map(|lost| (lost.start, lost.goal, &lost.ending)).collect();
        assert!(
            journeys.len() > 1500 && lost.len() * 200 <= journeys.len(),
            "{what}, {clock:?}: {examples:?}"
        );
    }
}

#[test]
fn with_its_movement_declared_a_controller_reaches_its_goals_at_any_tick_rate() {
    let Some(maps) = maps() else { return };
    for (name, tuning) in CONTROLLERS {
        assert_nearly_all_arrive(name, &maps, tuning, Reporting::EXACT, &CLOCKS);
    }
}

#[test]
fn a_controller_with_every_ability_reaches_its_goals() {
    let Some(maps) = maps() else { return };
    let tuning = Tuning {
        air_jumps: 1,
        wall_jump: Some((7.0, 2.5)),
        dash: Some((18.0, 0.2)),
        ..Tuning::QUICK
    };
    assert_nearly_all_arrive(
        "every ability",
        &maps,
        tuning,
        Reporting::EXACT,
        &[Clock::Steady(60.0), Clock::Varying],
    );
}

#[test]
fn whole_pixels_and_feet_off_the_floor_stall_no_one() {
    let Some(maps) = maps() else { return };
    let untidy = [
        ("in whole pixels", Reporting { pixels_per_meter: Some(8.0), ..Reporting::EXACT }),
        ("with feet 8 cm up", Reporting { foot_offset: 0.08, ..Reporting::EXACT }),
        ("with feet 8 cm down", Reporting { foot_offset: -0.08, ..Reporting::EXACT }),
    ];
    for (name, tuning) in &CONTROLLERS[..2] {
        for (how, reporting) in untidy {
            assert_nearly_all_arrive(
                &format!("{name} {how}"),
                &maps,
                *tuning,
                reporting,
                &CLOCKS[..2],
            );
        }
    }
    let no_velocity = Reporting { gives_velocity: false, ..Reporting::UNDECLARED };
    assert_nearly_all_arrive(
        "ideal with no velocity",
        &maps,
        Tuning::IDEAL,
        no_velocity,
        &CLOCKS[..2],
    );
}

#[test]
fn with_nothing_declared_every_goal_is_reached_or_reported() {
    let Some(maps) = maps() else { return };
    for (name, tuning) in &CONTROLLERS[1..] {
        for (clock, journeys) in
            CLOCKS.iter().zip(play_all(&maps, *tuning, Reporting::UNDECLARED, &CLOCKS))
        {
            let reached =
                journeys.iter().filter(|journey| journey.ending == Ending::Arrived).count();
            println!("{name} undeclared, {clock:?}: {reached} of {} reached", journeys.len());
            for Journey { start, goal, ending, links, .. } in &journeys {
                assert_ne!(*ending, Ending::Unfinished, "{name}, {clock:?}: {start:?} to {goal:?}");
                // A link may be taken again on the way back from a later one that failed.
                let most_repeats = links
                    .iter()
                    .map(|link| links.iter().filter(|other| other.1 == link.1).count())
                    .max();
                assert!(
                    most_repeats <= Some(12),
                    "{name}, {clock:?}: {start:?} to {goal:?}: {links:?}"
                );
            }
        }
    }
}

#[test]
fn lurcher_finds_nearly_every_goal_that_trying_all_inputs_finds() {
    let Some(maps) = maps() else { return };
    let small_levels =
        ["Free_layout/Large_room", "GridVania_layout/Water_supply", "GridVania_layout/Hidden_cave"];
    for level in small_levels {
        let map = maps.iter().find(|map| map.name.ends_with(level)).unwrap();
        let cells = map.standing_cells();
        for (name, tuning) in CONTROLLERS {
            let mut game = TileGame::new(map.clone(), tuning, Reporting::EXACT);
            let mut has_route = game.routes();
            let mut by_brute_force = 0;
            let mut by_both = 0;
            for start in [cells[0], cells[cells.len() / 2], cells[cells.len() - 1]] {
                let goals = reachable_cells(map, &tuning, start);
                by_brute_force += goals.len();
                by_both += goals.into_iter().filter(|goal| has_route(start, *goal)).count();
            }
            println!("{level}, {name}: {by_both} of {by_brute_force}");
            assert!(by_brute_force > 40 && by_both * 100 >= by_brute_force * 95, "{level}, {name}");
        }
    }
}
