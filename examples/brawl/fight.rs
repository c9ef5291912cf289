//! Performs the designer's attacks, projectiles and requests in the game's own world.
//!
//! This game has no use for guns, lunges, bounces or piercing, and so leaves them out.

use lurcher::{
    ActionStatus, AttackPhase, Body, BodyId, Error, Frame, Intent, Projectile, Runtime, Shot, Value,
};

use super::{
    glue,
    world::{Flight, Strike, World},
};

/// Advances the attacks and the projectiles by `dt` seconds. Returns a frame that tells the scripts
/// about them.
pub fn advance(ai: &mut Runtime, world: &mut World, dt: f32) -> Frame {
    let bodies: Vec<Body> = world.fighters.iter().map(|fighter| glue::body(ai, fighter)).collect();
    let mut frame = Frame::new(dt);

    for mut strike in std::mem::take(&mut world.strikes) {
        // The attack of a fighter who has fallen is dropped.
        let Some(attacker) = bodies.iter().find(|body| body.id == strike.action.body) else {
            continue;
        };
        advance_strike(&mut strike, attacker, &bodies, world, dt);
        if strike.age < strike.attack.seconds() {
            world.strikes.push(strike);
        } else {
            frame.report(strike.action, ActionStatus::Done);
        }
    }

    for mut flight in std::mem::take(&mut world.flights) {
        if !fly(&mut flight, &bodies, world, dt) {
            ai.detach(flight.id);
            continue;
        }
        if flight.kind.script.is_some() {
            frame
                .bodies
                .push(flight.projectile.shape_body(ai.body(flight.id, flight.projectile.position)));
        }
        frame.projectiles.push(flight.projectile.clone());
        world.flights.push(flight);
    }
    frame
}

/// Ages an attack. While it is active, it hits each foe in its zone once.
fn advance_strike(
    strike: &mut Strike,
    attacker: &Body,
    bodies: &[Body],
    world: &mut World,
    dt: f32,
) {
    let Strike { attack, age, struck, .. } = strike;
    let stage = attack.stage(attacker, *age, *age + dt);
    *age += dt;
    let (AttackPhase::Active, Some(zone)) = (stage.phase, stage.zone) else { return };

    for (index, victim) in bodies.iter().enumerate() {
        if attack.hits.can_hit(attacker, victim)
            && zone.overlaps(victim)
            && !struck.contains(&victim.id.0)
        {
            struck.push(victim.id.0);
            world.hurt(index, attacker.id.0, attack.damage, attack.impulse_on(attacker, victim));
        }
    }
}

/// Moves a projectile, and hurts the first foe on its way. Returns whether it flies on.
fn fly(flight: &mut Flight, bodies: &[Body], world: &mut World, dt: f32) -> bool {
    let Flight { projectile, kind, age, .. } = flight;
    *age += dt;
    projectile.velocity.y -= kind.gravity * dt;
    let limit = projectile.position + projectile.velocity * dt;
    let wall = world.ray(projectile.position, limit);
    let end = wall.unwrap_or(limit);

    let is_struck =
        |body: &Body| projectile.threatens(body) && projectile.first_touch(end, body).is_some();
    if let Some(index) = bodies.iter().position(is_struck) {
        let shove = kind.impulse_on(projectile.velocity.normalize_or_zero(), &bodies[index]);
        world.hurt(index, projectile.owner.0, kind.damage, shove);
        return false;
    }
    projectile.position = end;
    wall.is_none() && *age < kind.lifetime
}

/// Does what the scripts asked for in the last tick, which saw `frame`.
pub fn grant(ai: &mut Runtime, world: &mut World, frame: &Frame) -> Result<(), Error> {
    let decisions = ai.decisions().clone();
    world.strikes.retain(|strike| !decisions.canceled().contains(&strike.action));

    for (id, intent) in decisions.intents() {
        for action in intent.actions() {
            if let Some(attack) = ai.attack_for(action) {
                world.strikes.push(Strike {
                    attack,
                    action: action.id,
                    age: 0.0,
                    struck: Vec::new(),
                });
            }
        }
        if let Some(shooter) = frame.bodies.iter().find(|body| body.id == id) {
            for shot in intent.shots() {
                launch(ai, world, shooter, shot)?;
            }
        }
        change_body(world, id, intent);
        if intent.despawns() {
            world.fighters.retain(|fighter| fighter.id != id.0);
            world.flights.retain(|flight| flight.id != id.0);
            ai.detach(id);
        }
    }

    for request in decisions.spawn_requests() {
        let fighter = world.spawn(&request.behavior);
        fighter.at = request.at;
        fighter.velocity = request.velocity;
        ai.spawn(fighter.id, request)?;
    }
    Ok(())
}

fn launch(ai: &mut Runtime, world: &mut World, shooter: &Body, shot: &Shot) -> Result<(), Error> {
    let Some(kind) = ai.projectile_kind(&shot.kind) else { return Ok(()) };
    let id = world.new_id();
    let projectile = Projectile::new(&kind, shooter, shot.from, shot.velocity);
    if let Some(script) = &kind.script {
        ai.attach_projectile(id, script, &projectile)?;
    }
    world.flights.push(Flight { id, projectile, kind, age: 0.0 });
    Ok(())
}

/// Teleports a fighter and sets its fields, or steers a projectile.
fn change_body(world: &mut World, id: BodyId, intent: &Intent) {
    if let Some(fighter) = world.fighters.iter_mut().find(|fighter| fighter.id == id.0) {
        fighter.at = intent.teleport().unwrap_or(fighter.at);
        for (field, value) in intent.field_changes() {
            if &**field == "invulnerable" {
                fighter.is_invulnerable = *value == Value::Bool(true);
            }
        }
    } else if let Some(flight) = world.flights.iter_mut().find(|flight| flight.id == id.0) {
        flight.projectile.velocity = intent.velocity.unwrap_or(flight.projectile.velocity);
    }
}
