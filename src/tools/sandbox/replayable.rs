//! Implements the `replay` module's trait for the sandbox, which gives the sandbox a history and the sync test.

use std::{fmt::Debug, hash::Hasher};

use glam::Vec2;
use rustc_hash::FxHasher;

use super::{
    Entity, KEYFRAME_TICKS, Sandbox, SandboxChange, SandboxInput, SandboxKeyframe, game_replay,
    summary::TickSummary,
};
use crate::tools::replay::{ComparedValue, HistoryEntry, Replayable};
use lurcher::record::RuntimeCommand;

impl Replayable for Sandbox {
    type Input = SandboxInput;
    type Keyframe = SandboxKeyframe;
    type Summary = TickSummary;
    const KEYFRAME_TICKS: u64 = KEYFRAME_TICKS;

    fn tick(&self) -> u64 {
        self.world.tick
    }

    /// A frame that the runtime refuses moves nothing, and so shows as a divergence.
    fn play(&mut self, input: &SandboxInput) {
        match self.decide_from_input(input) {
            Ok(()) => self.advance(),
            Err(_) => self.world.tick += 1,
        }
    }

    fn save(&self) -> SandboxKeyframe {
        SandboxKeyframe::capture(self)
    }

    fn restore(&mut self, keyframe: &SandboxKeyframe) {
        // Only a keyframe from a file can be refused, and opening the file has already restored that one.
        _ = keyframe.restore(self);
    }

    fn fingerprint(&self) -> u32 {
        // The bodies of a game's recording never differ, so the scripts' decisions are compared instead.
        let outside_runtime = if self.is_game_replay() {
            game_replay::decisions_fingerprint(self.runtime.decisions())
        } else {
            bodies_fingerprint(&self.world.entities)
        };
        outside_runtime ^ self.runtime.fingerprint()
    }

    fn summary(&self, input: &SandboxInput) -> TickSummary {
        TickSummary::new(self, input)
    }

    fn compared_values(&self) -> Vec<ComparedValue> {
        let mut values = Vec::new();
        for entity in &self.world.entities {
            let mut add = |name: &str, value: &dyn Debug| {
                values.push(ComparedValue {
                    owner: entity.name().to_owned(),
                    name: name.to_owned(),
                    text: format!("{value:?}"),
                });
            };
            if let Some(mind) = self.runtime.inspect(entity.body.id) {
                add("state", &(mind.state(), mind.next_state(), mind.state_time(), mind.step()));
                for (name, value) in mind.memory() {
                    add(&format!("mem.{name}"), value);
                }
                add("intent", &mind.intent());
            }
            add("position", &entity.body.position);
            add("velocity", &entity.body.velocity);
            add("health", &entity.health);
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

    fn estimate_bytes(entry: &HistoryEntry<Self>, keyframe: Option<&SandboxKeyframe>) -> usize {
        // The entry counts twice, because the list that holds it may have twice the capacity that it uses.
        2 * size_of::<HistoryEntry<Self>>()
            + entry.summary.estimate_heap_bytes()
            + entry.input.changes.iter().map(estimate_change_bytes).sum::<usize>()
            + keyframe.map_or(0, SandboxKeyframe::estimate_bytes)
    }
}

/// Hashes the position, the velocity, the facing and the health of each entity. Recordings store the result.
fn bodies_fingerprint(entities: &[Entity]) -> u32 {
    let mut hasher = FxHasher::default();
    for Entity { body, health, .. } in entities {
        for pair in [body.position, body.velocity, body.facing, Vec2::splat(health.unwrap_or(0.0))]
        {
            hasher.write_u64(u64::from(pair.x.to_bits()) << 32 | u64::from(pair.y.to_bits()));
        }
    }
    hasher.finish() as u32
}

fn estimate_change_bytes(change: &SandboxChange) -> usize {
    match change {
        SandboxChange::Runtime(RuntimeCommand::Load(scripts)) => {
            scripts.paths().filter_map(|path| scripts.text(path)).map(str::len).sum()
        }
        SandboxChange::Runtime(RuntimeCommand::Level(level)) => {
            let tile_rows = level.tiles.iter().flat_map(|tiles| tiles.rows());
            let tile_bytes: usize = tile_rows.map(String::len).sum();
            1000 + 16 * level.walls.len() + 64 * level.nodes.len() + tile_bytes
        }
        _ => size_of::<SandboxChange>(),
    }
}
