//! A Bevy app with no window of its own, in which three hounds chase a hare. `lurcher attach chase` shows it.

use std::{error::Error, time::Duration};

use bevy_app::{App, FixedUpdate, Last, ScheduleRunnerPlugin};
use bevy_ecs::prelude::*;
use bevy_lurcher::{
    Behavior, Body, LurcherPlugin, LurcherSystems, Mover, honor_pause,
    lurcher::{Config, Scripts, Vec2, math},
};
use bevy_time::{Time, TimePlugin};
use bevy_transform::components::Transform;

const PIXELS_PER_METER: f32 = 32.0;

#[derive(Component)]
struct Hare;

/// Moves the hare along a figure of eight.
fn run_hare(time: Res<Time>, hare: Single<(&mut Transform, &mut Body), With<Hare>>) {
    let (mut transform, mut body) = hare.into_inner();
    let angle = time.elapsed_secs() * 0.5;
    let position =
        Vec2::new(math::sin(angle) * 12.0, math::sin(2.0 * angle) * 5.0) * PIXELS_PER_METER;
    body.velocity = (position - transform.translation.truncate()) / time.delta_secs();
    transform.translation = position.extend(0.0);
}

fn main() -> Result<(), Box<dyn Error>> {
    let scripts = Scripts::read(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/chase/scripts"))?;
    let config = Config::default().units_per_meter(PIXELS_PER_METER);

    let mut app = App::new();
    app.add_plugins((TimePlugin, ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 120)));
    app.add_plugins(LurcherPlugin::new(scripts).config(config).listening("chase"));
    app.add_systems(Last, honor_pause);
    app.add_systems(FixedUpdate, run_hare.before(LurcherSystems::Think));

    let size = Vec2::splat(PIXELS_PER_METER);
    app.world_mut().spawn((Hare, Transform::default(), Body::new("player", size)));
    for x in [-300.0, 0.0, 300.0] {
        let place = Transform::from_xyz(x, -250.0, 0.0);
        app.world_mut().spawn((
            place,
            Body::new("enemy", size),
            Behavior::new("hound"),
            Mover::default(),
        ));
    }

    println!("Listening. Run `lurcher attach chase`, and press Ctrl+C here to quit.");
    app.run();
    Ok(())
}
