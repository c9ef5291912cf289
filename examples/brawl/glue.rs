//! The code that any game needs in order to connect to Lurcher.

use lurcher::*;

use super::world::{Fighter, RADIUS, Swing, World};

/// Lets the pillar block the enemies' sight and steering.
impl Game for World {
    fn ray(&mut self, from: Vec2, to: Vec2) -> Option<Vec2> {
        World::ray(self, from, to)
    }
}

/// Makes a runtime that works in the game's units, and loads the scripts that are compiled in.
pub fn start() -> Result<Runtime, Error> {
    let mut ai = Runtime::new(Config::default().units_per_meter(32.0).y_down(true))?;
    let scripts = lurcher::include_scripts!("$CARGO_MANIFEST_DIR/examples/brawl/scripts");
    let scripts = scripts.with_vocabulary(Vocabulary::parse(include_str!("content/game.ron"))?);
    ai.load(&scripts.with_attacks(Attacks::parse(include_str!("content/attacks.ron"))?))?;
    Ok(ai)
}

/// Returns what scripts see of a fighter.
pub fn body(ai: &Runtime, fighter: &Fighter) -> Body {
    let body = ai.body(fighter.id, fighter.at).with_velocity(fighter.velocity);
    let body = body.with_facing(fighter.facing).with_size([2.0 * RADIUS; 2]).with_speed(130.0);
    let body = body.with_tag(if fighter.is_player { "player" } else { "enemy" });
    body.with_field("health", fighter.health).with_field("invulnerable", fighter.is_invulnerable)
}

/// Adds the fighters and the last step's events to `frame`, runs the enemies' scripts, and applies
/// their intents to the world.
pub fn think(ai: &mut Runtime, world: &mut World, frame: &mut Frame) -> Result<(), Error> {
    // Describe every fighter, and give each new enemy a mind.
    for fighter in &world.fighters {
        frame.bodies.push(body(ai, fighter));
        if !fighter.is_player && ai.inspect(fighter.id).is_none() {
            ai.attach(fighter.id, &fighter.role)?;
        }
    }

    // Report the last step's deaths, hits and finished swings.
    world.fallen.iter().for_each(|id| _ = ai.detach(*id));
    frame.events.extend(world.hits.iter().map(|(to, by)| Event::new(*to, "hit").caused_by(*by)));
    for action in world.ended.iter().filter_map(|swing| swing.action) {
        frame.report(action, ActionStatus::Done);
    }

    // Run the scripts, and have each enemy do what its script asked for.
    let decisions = ai.tick_with(frame, world)?;
    let canceled = decisions.canceled();
    for enemy in world.fighters.iter_mut().filter(|fighter| !fighter.is_player) {
        enemy.swing.take_if(|swing| swing.action.is_some_and(|id| canceled.contains(&id)));
        let intent = decisions.intent(enemy.id).cloned().unwrap_or_default();
        enemy.desired_velocity = intent.velocity.unwrap_or_default();
        enemy.facing = intent.facing.unwrap_or(enemy.facing);
        if let Some(action) = intent.actions().iter().find(|action| &*action.name == "swing") {
            enemy.swing = Some(Swing { age: 0.0, action: Some(action.id) });
        }
    }
    ai.take_diagnostics().iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    Ok(())
}
