//! Stops the actions of a mind that faults, restarts or goes away.

use crate::{
    api::{ActionId, ActionStatus, BodyId},
    mind::Mind,
};

/// Removes all of a mind's actions as the iterator is consumed, and yields those that were still running. The game must
/// be told to cancel those.
pub(super) fn stop_actions(body: BodyId, mind: &mut Mind) -> impl Iterator<Item = ActionId> {
    let actions = mind.extras.iter_mut().flat_map(|extras| extras.actions.active.drain(..));
    actions
        .filter(|action| action.status == ActionStatus::Running)
        .map(move |action| ActionId { body, serial: action.serial })
}
