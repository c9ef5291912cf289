//! Compiles in the example game `brawl`, and plays it with no window.

#[path = "../../../examples/brawl/fight.rs"]
mod fight;
#[path = "../../../examples/brawl/glue.rs"]
pub mod glue;
#[path = "../../../examples/brawl/world.rs"]
mod world;

use lurcher::Runtime;
pub use world::World;

/// Plays `frames` frames at 30 to 140 frames a second, and returns the id of the victim of each
/// hit.
pub fn play(ai: &mut Runtime, world: &mut World, frames: usize) -> Vec<u64> {
    let mut hit = Vec::new();
    for dt in [0.007, 0.016, 0.033].into_iter().cycle().take(frames) {
        world.step(dt);
        let mut frame = fight::advance(ai, world, dt);
        glue::think(ai, world, &mut frame).unwrap();
        fight::grant(ai, world, &frame).unwrap();
        hit.extend(world.hits.iter().map(|(victim, _)| *victim));
    }
    hit
}
