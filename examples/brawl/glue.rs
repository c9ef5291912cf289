//! All the code that connects the game to Lurcher.

use lurcher::{ActionStatus, Config, Error, Event, Frame, Game, Runtime, Vec2, Vocabulary};

use super::world::{RADIUS, Swing, World};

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
    ai.load(&scripts.with_vocabulary(Vocabulary::parse(include_str!("content/game.ron"))?))?;
    Ok(ai)
}

/// Tells the enemies what happened in the last step, runs their scripts, and applies their intents
/// to the world. Returns the frame that the scripts saw.
pub fn think(ai: &mut Runtime, world: &mut World, dt: f32) -> Result<Frame, Error> {
    // Describe every fighter, and give each new enemy a mind.
    let mut frame = Frame::new(dt);
    for fighter in &world.fighters {
        let body = ai.body(fighter.id, fighter.at).with_velocity(fighter.velocity);
        let body = body.with_facing(fighter.facing).with_size([2.0 * RADIUS; 2]).with_speed(130.0);
        let body = body.with_tag(if fighter.is_player { "player" } else { "enemy" });
        frame.bodies.push(body.with_field("health", fighter.health));
        if !fighter.is_player && ai.inspect(fighter.id).is_none() {
            ai.attach(fighter.id, "brute")?;
        }
    }

    // Report the last step's deaths, hits and finished swings.
    world.fallen.iter().for_each(|id| _ = ai.detach(*id));
    frame.events.extend(world.hits.iter().map(|(to, by)| Event::new(*to, "hit").caused_by(*by)));
    for action in world.ended.iter().filter_map(|swing| swing.action) {
        frame.report(action, ActionStatus::Done);
    }

    // Run the scripts, and have each enemy do what its script asked for.
    let decisions = ai.tick_with(&frame, world)?;
    let canceled = decisions.canceled();
    for enemy in world.fighters.iter_mut().filter(|fighter| !fighter.is_player) {
        enemy.swing.take_if(|swing| swing.action.is_some_and(|id| canceled.contains(&id)));
        let intent = decisions.intent(enemy.id).cloned().unwrap_or_default();
        enemy.desired_velocity = intent.velocity.unwrap_or_default();
        enemy.facing = intent.facing.unwrap_or(enemy.facing);
        if let Some(action) = intent.actions().first() {
            enemy.swing = Some(Swing { age: 0.0, action: Some(action.id) });
        }
    }
    ai.take_diagnostics().iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    Ok(frame)
}

/// Reloads the scripts when they are saved, and shows the inspector. A build for shipping does
/// neither.
#[cfg(all(feature = "watch", feature = "inspector"))]
pub fn tools(ui: &egui::Ui, ai: &mut Runtime, frame: &Frame, watcher: &mut lurcher::ScriptWatcher) {
    // The error can be dropped, because the inspector shows what is wrong with a broken script.
    watcher.changed().inspect(|scripts| _ = ai.load(scripts));
    egui::Window::new("Minds").show(ui, |ui| lurcher::inspector::show(ui, ai, frame));
}
