//! All that ties the game to Lurcher.

use lurcher::{ActionStatus, Config, Error, Event, Frame, Game, Runtime, Vec2, Vocabulary};

use super::world::{RADIUS, Swing, World};

impl Game for World {
    fn ray(&mut self, from: Vec2, to: Vec2) -> Option<Vec2> {
        World::ray(self, from, to)
    }
}

pub fn start() -> Result<Runtime, Error> {
    let mut ai = Runtime::new(Config::default().units_per_meter(32.0).y_down(true))?;
    let scripts = lurcher::include_scripts!("$CARGO_MANIFEST_DIR/examples/brawl/scripts");
    ai.load(&scripts.with_vocabulary(Vocabulary::parse(include_str!("content/game.ron"))?))?;
    Ok(ai)
}

/// Tells the enemies of the last step, and has the world do as they ask.
pub fn think(ai: &mut Runtime, world: &mut World, dt: f32) -> Result<Frame, Error> {
    let mut frame = Frame::new(dt);
    for one in &world.fighters {
        let body = ai.body(one.id, one.at).with_velocity(one.velocity).with_facing(one.facing);
        let body = body.with_size([2.0 * RADIUS; 2]).with_speed(130.0);
        let body = body.with_tag(if one.is_player { "player" } else { "enemy" });
        frame.bodies.push(body.with_field("health", one.health));
        if !one.is_player && ai.inspect(one.id).is_none() {
            ai.attach(one.id, "brute")?;
        }
    }
    world.fallen.iter().for_each(|id| _ = ai.detach(*id));
    frame.events.extend(world.hits.iter().map(|(to, by)| Event::new(*to, "hit").caused_by(*by)));
    let ended = world.ended.iter().filter_map(|swing| swing.action);
    ended.for_each(|action| frame.report(action, ActionStatus::Done));

    let decisions = ai.tick_with(&frame, world)?;
    for one in world.fighters.iter_mut().filter(|one| !one.is_player) {
        one.swing
            .take_if(|swing| swing.action.is_some_and(|id| decisions.canceled().contains(&id)));
        let intent = decisions.intent(one.id).cloned().unwrap_or_default();
        one.wish = intent.velocity.unwrap_or_default();
        one.facing = intent.facing.unwrap_or(one.facing);
        if let Some(action) = intent.actions().first() {
            one.swing = Some(Swing { age: 0.0, action: Some(action.id) });
        }
    }
    ai.take_diagnostics().iter().for_each(|line| eprintln!("{line}"));
    Ok(frame)
}

/// Hot reload and the inspector. A build for shipping has neither.
#[cfg(all(feature = "watch", feature = "inspector"))]
pub fn tools(ui: &egui::Ui, ai: &mut Runtime, frame: &Frame, watcher: &mut lurcher::ScriptWatcher) {
    // The inspector shows what is wrong with a broken save.
    watcher.changed().inspect(|scripts| _ = ai.load(scripts));
    egui::Window::new("Minds").show(ui, |ui| lurcher::inspector::show(ui, ai, frame));
}
