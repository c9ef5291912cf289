//! The events that wait for a mind's next call.

use crate::api::Event;

/// What has happened to an enemy since its script last ran.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Inbox {
    pub events: Vec<Event>,
}

impl Inbox {
    /// How many events can wait for one mind.
    pub const CAPACITY: usize = 256;

    /// Returns whether the data of every event is valid, as it must be in a snapshot.
    pub(super) fn is_storable(&self) -> bool {
        const MAX_TABLE_DEPTH: usize = 100;
        self.events
            .iter()
            .flat_map(|event| &event.data)
            .all(|(_, value)| value.is_storable(MAX_TABLE_DEPTH))
    }
}
