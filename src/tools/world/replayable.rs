//! Implements the `replay` module's trait for every world, which gives it a history and the sync test.

use std::fmt::Debug;

use super::{TickInput, World, WorldKeyframe, summary::TickSummary};
use crate::tools::{
    replay::{ComparedValue, HistoryEntry, Replayable},
    sandbox::KEYFRAME_TICKS,
};
use lurcher::record::RuntimeCommand;

impl<W: World + ?Sized> Replayable for W {
    type Input = TickInput;
    type Keyframe = WorldKeyframe;
    type Summary = TickSummary;

    const KEYFRAME_TICKS: u64 = KEYFRAME_TICKS;

    fn tick(&self) -> u64 {
        self.ticks()
    }

    /// A frame that the runtime refuses moves nothing, and so shows as a divergence.
    fn play(&mut self, input: &TickInput) {
        match self.decide_from(input) {
            Ok(()) => self.advance(),
            Err(_) => self.skip_tick(),
        }
    }

    fn save(&self) -> WorldKeyframe {
        self.keyframe()
    }

    fn restore(&mut self, keyframe: &WorldKeyframe) {
        self.go_to_keyframe(keyframe);
    }

    fn fingerprint(&self) -> u32 {
        self.outcome()
    }

    fn summary(&self, input: &TickInput) -> TickSummary {
        TickSummary::new(self, input)
    }

    fn compared_values(&self) -> Vec<ComparedValue> {
        let mut values = Vec::new();
        for view in self.bodies() {
            let mut add = |name: &str, value: &dyn Debug| {
                values.push(ComparedValue {
                    owner: view.name().into_owned(),
                    name: name.to_owned(),
                    text: format!("{value:?}"),
                });
            };
            if let Some(mind) = self.runtime().inspect(view.body.id) {
                add("state", &(mind.state(), mind.next_state(), mind.state_time(), mind.step()));
                for (name, value) in mind.memory() {
                    add(&format!("mem.{name}"), value);
                }
                add("intent", &mind.intent());
            }
            add("position", &view.body.position);
            add("velocity", &view.body.velocity);
            add("health", &view.health());
        }
        for (number, projectile) in (1..).zip(self.projectiles()) {
            values.push(ComparedValue {
                owner: format!("projectile {number}"),
                name: "flight".to_owned(),
                text: format!("{:?}", (projectile.position, projectile.velocity)),
            });
        }
        values
    }

    fn estimate_bytes(entry: &HistoryEntry<Self>, keyframe: Option<&WorldKeyframe>) -> usize {
        let input = &entry.input;
        let game_bytes = input.game.as_ref().map_or(0, |game| {
            game.tick.estimated_bytes()
                + game.start.as_ref().map_or(0, |start| start.checkpoint.estimated_bytes())
        });
        let keyframe_bytes = match keyframe {
            Some(WorldKeyframe::Sandbox(keyframe)) => keyframe.estimate_bytes(),
            Some(WorldKeyframe::Game(keyframe)) => keyframe.estimate_bytes(),
            None => 0,
        };
        // The entry counts twice, because the list that holds it may have twice the capacity that it uses.
        2 * size_of::<HistoryEntry<Self>>()
            + entry.summary.estimate_heap_bytes()
            + size_of_val(&*input.changes)
            + input.edit_commands().map(RuntimeCommand::estimated_bytes).sum::<usize>()
            + game_bytes
            + keyframe_bytes
    }
}
