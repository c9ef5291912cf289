//! Tests of the mover on small levels, against positions that were worked out by hand.

use glam::{Vec2, vec2};

use super::{Drive, Met, Motion};
use crate::{
    Dash, Footing, Hazard, Ladder, Level, Movement, MovingPlatform, Platform, Portal, Slope, View,
    Wall, WallJump, space::Terrain,
};

const SIZE: Vec2 = vec2(0.8, 0.9);
const DT: f32 = 1.0 / 60.0;

/// Returns a terrain with a floor at y = 0 from x = -50 to 50, and with whatever `add` puts on it.
fn floor_with(add: impl FnOnce(&mut Level)) -> Terrain {
    let mut level = Level::new(View::Platformer);
    level.walls.push(Wall::new((-50.0, -1.0), (50.0, 0.0)));
    add(&mut level);
    Terrain::new(level)
}

/// Holds `drive` for `ticks` steps, but jumps only in the first. Returns the result of each step.
fn simulate(terrain: &Terrain, from: Vec2, mut drive: Drive, ticks: usize) -> Vec<(Motion, Met)> {
    let mut motion = terrain.place(SIZE, from);
    let step = |_| {
        let met = terrain.walk(&mut motion, drive, DT);
        drive.jump = 0.0;
        (motion, met)
    };
    (0..ticks).map(step).collect()
}

fn final_position(terrain: &Terrain, from: Vec2, drive: Drive, ticks: usize) -> Vec2 {
    simulate(terrain, from, drive, ticks)[ticks - 1].0.position
}

fn run(run: f32) -> Drive {
    Drive { run, ..Drive::default() }
}

#[track_caller]
fn assert_near(found: Vec2, expected: (f32, f32)) {
    assert!(found.distance(expected.into()) < 0.01, "{found}");
}

#[test]
fn a_jump_is_as_high_as_asked_and_lasts_as_the_formula_says() {
    let steps = simulate(&floor_with(|_| {}), Vec2::ZERO, Drive { jump: 3.75, ..run(0.0) }, 90);
    // The body takes off at sqrt(2 * 30 * 3.75) = 15 m/s, and so tops out after half a second.
    assert_near(steps[29].0.position, (0.0, 3.75));
    assert!((59..=60).contains(
        &steps.iter().position(|(motion, _)| motion.footing == Footing::Ground).unwrap()
    ));
}

#[test]
fn a_one_way_platform_is_jumped_through_stood_on_and_dropped_through() {
    let terrain = floor_with(|level| level.platforms.push(Platform::new((-2.0, 2.0), 4.0_f32)));
    assert_near(
        final_position(&terrain, Vec2::ZERO, Drive { jump: 3.0, ..run(0.0) }, 90),
        (0.0, 2.0),
    );
    assert_near(
        final_position(&terrain, vec2(0.0, 2.0), Drive { climb: -1.0, ..run(0.0) }, 60),
        (0.0, 0.0),
    );
}

#[test]
fn a_gentle_slope_is_walked_both_ways_and_a_steep_one_is_a_wall() {
    let terrain = floor_with(|level| {
        level
            .slopes
            .extend([Slope::new((0.0, 0.0), (10.0, 5.0)), Slope::new((-6.0, 3.0), (-5.0, 0.0))]);
    });
    // The body stands on its right corner, at 4.4 m.
    assert_near(final_position(&terrain, vec2(-2.0, 0.0), run(6.0), 60), (4.0, 2.2));
    let down = simulate(&terrain, vec2(4.0, 2.2), run(-6.0), 200);
    assert!(down.iter().all(|(motion, _)| motion.footing == Footing::Ground));
    assert_near(down[199].0.position, (-4.6, 0.0));
}

#[test]
fn a_body_between_two_steep_slopes_can_jump_out() {
    let terrain = floor_with(|level| {
        level
            .slopes
            .extend([Slope::new((-1.0, 3.0), (0.0, 0.0)), Slope::new((0.0, 0.0), (1.0, 3.0))]);
    });
    let steps = simulate(&terrain, vec2(0.1, 4.0), run(0.0), 120);
    assert!(steps[100..].iter().any(|(motion, _)| motion.footing == Footing::Ground));
}

#[test]
fn a_ladder_is_climbed_and_its_top_stood_on() {
    let terrain = floor_with(|level| level.ladders.push(Ladder::new((0.0, 0.0), 5.0_f32)));
    let steps = simulate(&terrain, Vec2::ZERO, Drive { climb: 3.0, ..run(0.0) }, 120);
    assert_near(steps[59].0.position, (0.0, 3.0));
    assert_near(steps[119].0.position, (0.0, 5.0));
    assert_eq!((steps[59].0.footing, steps[119].0.footing), (Footing::Ladder, Footing::Ground));
}

#[test]
fn a_row_of_tiles_is_one_floor_and_one_wall() {
    let terrain = floor_with(|level| {
        level.walls.extend((0..20).map(|x| Wall::new((x as f32, 0.0), (x as f32 + 1.0, 1.0))));
    });
    assert!(simulate(&terrain, vec2(0.5, 1.0), run(6.0), 150).iter().all(|(_, met)| !met.wall));
    assert!(terrain.ray(vec2(3.0, 5.0), vec2(3.0, 0.5)).is_some());
}

#[test]
fn a_very_fast_body_skips_no_thin_wall_hazard_or_portal() {
    for speed in [60.0, 399.0, 1e9] {
        let with_wall = floor_with(|level| level.walls.push(Wall::new((9.0, 0.0), (9.01, 9.0))));
        assert_near(final_position(&with_wall, Vec2::ZERO, run(speed), 20), (8.6, 0.0));
        let with_hazard =
            floor_with(|level| level.hazards.push(Hazard::new((9.0, 0.0), (9.01, 0.1))));
        assert!(
            simulate(&with_hazard, Vec2::ZERO, run(speed), 20).iter().any(|(_, met)| met.hazard)
        );
        let with_portal =
            floor_with(|level| level.portals.push(Portal::new((9.0, 0.0), (-20.0, 30.0))));
        let steps = simulate(&with_portal, Vec2::ZERO, run(speed), 20);
        let (exit, _) = steps.iter().find(|(_, met)| met.portal).unwrap();
        assert_near(exit.position, (-20.0, 30.0));
        assert_eq!(exit.velocity, vec2(speed.min(400.0), 0.0));
    }
}

/// Returns the states of a body with a changed `Movement`, as `drive_at` drives it in each step.
fn simulate_movement(
    terrain: &Terrain,
    from: Vec2,
    change: impl FnOnce(&mut Movement),
    drive_at: impl Fn(usize) -> Drive,
) -> Vec<Motion> {
    let mut motion = terrain.place(SIZE, from);
    change(&mut motion.movement);
    let step = |tick| {
        terrain.walk(&mut motion, drive_at(tick), DT);
        motion
    };
    (0..120).map(step).collect()
}

#[test]
fn a_body_gains_and_loses_speed_at_its_rates() {
    let rates = |movement: &mut Movement| {
        movement.acceleration = Some(12.0);
        movement.braking = Some(36.0);
    };
    let steps = simulate_movement(&floor_with(|_| {}), Vec2::ZERO, rates, |tick| {
        run(if tick < 60 { 6.0 } else { 0.0 })
    });
    // It takes 0.5 s and 1.5 m to get to 6 m/s, then runs 3 m, and brakes in 0.5 m.
    assert_near(steps[29].position, (1.5, 0.0));
    assert_near(steps[119].position, (5.0, 0.0));
}

#[test]
fn a_fall_has_its_own_gravity_and_a_top_speed() {
    let heavy = |movement: &mut Movement| {
        movement.fall_gravity = 2.0;
        movement.max_fall = Some(15.0);
    };
    let steps = simulate_movement(&floor_with(|_| {}), vec2(0.0, 40.0), heavy, |_| run(0.0));
    // It takes 0.25 s and 1.875 m to get to 15 m/s, and the rest of a second takes it 11.25 m.
    assert_near(steps[59].position, (0.0, 26.875));
}

#[test]
fn a_wall_jump_leaves_the_wall_and_a_dash_works_once_in_the_air() {
    let terrain = floor_with(|level| level.walls.push(Wall::new((0.4, 0.0), (1.0, 30.0))));
    let abilities = |movement: &mut Movement| {
        movement.air_acceleration = Some(0.0);
        movement.wall_jump = Some(WallJump::new(4.0, 3.75));
        movement.dash = Some(Dash::new(10.0, 0.1));
    };
    let steps = simulate_movement(&terrain, vec2(0.0, 20.0), abilities, |tick| match tick {
        0 | 10 => Drive { jump: 1.0, ..run(0.0) },
        30 | 50 => Drive { dash: -1.0, ..run(0.0) },
        _ => run(0.0),
    });
    assert_near(steps[29].position, (-2.0, 23.75));
    assert_near(steps[35].position, (-3.0, 23.75));
    assert!((steps[60].position.x + 3.0).abs() < 0.01);
}

#[test]
fn a_moving_platform_carries_a_body_and_picks_up_one_that_it_rises_past() {
    let platform = MovingPlatform::new([(-1.0, -0.5), (-1.0, 1.5), (5.0, 9.5)], 2.0, 2.0);
    let terrain = floor_with(|level| level.moving_platforms.push(platform.clone()));
    let mut motion = terrain.place(SIZE, Vec2::ZERO);
    for tick in 0..210 {
        terrain.walk_among(
            &[platform.state_at(f64::from(tick) / 60.0, DT)],
            &mut motion,
            run(0.0),
            DT,
        );
    }
    // The first trip takes 1 s, and 2.5 s are half of the second.
    assert_near(motion.position, (3.0, 5.5));
    assert_eq!(motion.footing, Footing::Ground);
}
