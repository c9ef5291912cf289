//! Copies the entities' bodies into the frame that the scripts see.

use super::Entity;
use lurcher::Body;

/// Makes `bodies` a copy of the bodies of those `entities` that are in the frame.
pub(super) fn refresh(bodies: &mut Vec<Body>, entities: &[Entity]) {
    let mut count = 0;
    for entity in entities.iter().filter(|entity| entity.is_in_frame()) {
        match bodies.get_mut(count) {
            Some(copy) => update_copy(copy, entity),
            None => bodies.push(entity.body.clone()),
        }
        if !entity.life.is_alive {
            // It is there only for its own script to handle its death, so no other script is to find it.
            bodies[count].clear_tags();
        }
        count += 1;
    }
    bodies.truncate(count);
}

/// Makes `copy` equal to the entity's body. A clone counts a reference to each of a body's shared parts, which is slow,
/// so an older copy of the same body is given only the values that change in play.
fn update_copy(copy: &mut Body, entity: &Entity) {
    let body = &entity.body;
    if entity.is_projectile() || !has_same_shared_parts(copy, body) {
        *copy = body.clone();
        return;
    }
    copy.position = body.position;
    copy.velocity = body.velocity;
    copy.facing = body.facing;
    copy.stick = body.stick;
    copy.footing = body.footing;
    copy.mass = body.mass;
    copy.speed = body.speed;
    // A damaged recording may hold a NaN, which equals itself only as text.
    debug_assert!(
        copy == body || format!("{copy:?}") == format!("{body:?}"),
        "a value is not copied"
    );
}

/// Compares addresses, and reads no text. An entity that is made anew has a new name, and fields that are changed while
/// a copy shares them become a new list. Tags change only in the copy of a dead body, which has none.
fn has_same_shared_parts(copy: &Body, body: &Body) -> bool {
    let names = copy.name().zip(body.name());
    names.is_some_and(|(one, other)| std::ptr::eq(one, other))
        && std::ptr::eq(copy.fields(), body.fields())
        && copy.tags().len() == body.tags().len()
}
