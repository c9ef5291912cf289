//! The sync test: plays a tick, rolls it back, and checks that the tick comes out the same the second time.

use serde::Serialize;

use super::{ComparedValue, Replayable};

/// The first value that differed between two runs of one tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Desync {
    pub tick: u64,
    /// The name of the body that the value belongs to.
    pub body: String,
    /// The name of the value.
    pub value: String,
    /// The value after the first run.
    pub first: String,
    /// The value after the second run.
    pub second: String,
}

/// The result of the first run of a tick, kept to compare with the second run.
pub(crate) struct SyncCheck {
    first_run: Vec<ComparedValue>,
}

impl SyncCheck {
    /// Plays one tick with `input`, and then restores `world` from a keyframe taken before the tick.
    pub fn new<W: Replayable>(world: &mut W, input: &W::Input) -> Self {
        let before = world.save();
        world.play(input);
        let first_run = values_and_fingerprint(world);
        world.restore(&before);
        Self { first_run }
    }

    /// Returns the first value that differs from the first run. Call this once `world` has played the tick again.
    pub fn compare(self, world: &impl Replayable) -> Option<Desync> {
        let mut pairs = self.first_run.into_iter().zip(values_and_fingerprint(world));
        let (first, second) = pairs.find(|(first, second)| first != second)?;
        let is_same_value = first.owner == second.owner && first.name == second.name;
        Some(Desync {
            tick: world.tick() - 1,
            body: first.owner,
            value: first.name,
            first: first.text,
            second: if is_same_value { second.text } else { "nothing".to_owned() },
        })
    }
}

/// The fingerprint comes last, so it is reported only when no other value differs.
fn values_and_fingerprint(world: &impl Replayable) -> Vec<ComparedValue> {
    let mut values = world.compared_values();
    values.push(ComparedValue {
        owner: "the world".to_owned(),
        name: "fingerprint".to_owned(),
        text: world.fingerprint().to_string(),
    });
    values
}
