//! Copies the entities' bodies into the frame that the scripts see.

use super::Entity;
use lurcher::Body;

/// Makes `bodies` a copy of the bodies of those `entities` that are in the frame.
pub(super) fn refresh(bodies: &mut Vec<Body>, entities: &[Entity]) {
    let mut count = 0;
    for entity in entities.iter().filter(|entity| entity.is_in_frame()) {
        match bodies.get_mut(count) {
            Some(copy) => update_copy(copy, &entity.body),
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

/// A clone counts a reference to each of a body's shared parts, which is slow. Most bodies have only moved.
fn update_copy(copy: &mut Body, body: &Body) {
    copy.position = body.position;
    copy.velocity = body.velocity;
    copy.facing = body.facing;
    copy.stick = body.stick;
    // Fields that are equal may still differ in the sign of a zero, so they must be the very same list.
    if !std::ptr::eq(copy.fields(), body.fields()) || copy != body {
        *copy = body.clone();
    }
}
