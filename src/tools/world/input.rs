//! Everything that comes into a world from outside in one tick. Playing the inputs again reproduces a run.

use crate::tools::{
    mirror::{GameInput, without_telegraph},
    sandbox::{Controls, SandboxChange},
};
use lurcher::{BodyId, Runtime, record::RuntimeCommand};

#[derive(Clone, Debug, Default)]
pub(crate) struct TickInput {
    /// The edits that were made just before the tick.
    pub changes: Vec<SandboxChange>,
    /// The keyboard's controls.
    pub controls: Controls,
    /// The game's own tick, in a world that mirrors a game.
    pub game: Option<GameInput>,
}

impl From<GameInput> for TickInput {
    fn from(game: GameInput) -> Self {
        Self { game: Some(game), ..Self::default() }
    }
}

impl TickInput {
    /// Returns the edits that are commands to the runtime.
    pub fn edit_commands(&self) -> impl Iterator<Item = &RuntimeCommand> {
        self.changes.iter().filter_map(|change| match change {
            SandboxChange::Runtime(command) => Some(command),
            _ => None,
        })
    }

    /// Returns the commands that come before the tick: the game's first, and then the edits.
    pub fn commands(&self) -> impl Iterator<Item = &RuntimeCommand> {
        self.game.iter().flat_map(|game| &game.tick.commands).chain(self.edit_commands())
    }

    /// Returns whether the tick does not follow from the one before: the game has loaded a saved game or started anew,
    /// or some of its ticks are missing.
    pub fn is_break(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.start.is_some())
    }

    /// Returns the enemies whose intents in `runtime`, which has just played this tick, are not the ones that they had
    /// in the game.
    pub fn enemies_differing_in<'a>(
        &'a self,
        runtime: &'a Runtime,
    ) -> impl Iterator<Item = BodyId> + 'a {
        self.game.iter().flat_map(|game| {
            let differs = |id: &BodyId| {
                let (now, recorded) =
                    (runtime.decisions().intent(*id), game.tick.decisions.intent(*id));
                now != recorded && now.map(without_telegraph) != recorded.map(without_telegraph)
            };
            runtime.minds().map(|(id, _)| id).filter(differs)
        })
    }
}
