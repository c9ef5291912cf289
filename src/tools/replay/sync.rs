//! Plays a tick, rolls it back, and checks that it comes out the same the second time.

use serde::Serialize;

use super::World;

/// The first value that came out differently.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Desync {
    pub tick: u64,
    pub body: String,
    pub value: String,
    pub first: String,
    pub second: String,
}

/// How a tick came out the first time.
pub(crate) struct SyncCheck {
    values: Vec<([String; 2], String)>,
    fingerprint: u32,
}

impl SyncCheck {
    /// Leaves `world` where it was, as far as its keyframe can.
    pub fn new<W: World>(world: &mut W, input: &W::Input) -> Self {
        let before = world.save();
        world.play(input);
        let rehearsal = Self { values: world.values(), fingerprint: world.fingerprint() };
        world.restore(&before);
        rehearsal
    }

    /// Once `world` has played that tick again.
    pub fn compare(self, world: &impl World) -> Option<Desync> {
        let whole = |fingerprint: u32| {
            (["the world".to_owned(), "fingerprint".to_owned()], fingerprint.to_string())
        };
        let first = self.values.into_iter().chain([whole(self.fingerprint)]);
        let second = world.values().into_iter().chain([whole(world.fingerprint())]);
        let (([body, value], first), (name, second)) =
            first.zip(second).find(|(first, second)| first != second)?;
        let second =
            if name == [body.clone(), value.clone()] { second } else { "nothing".to_owned() };
        Some(Desync { tick: world.tick() - 1, body, value, first, second })
    }
}
