//! The sandbox as a world that can be replayed.

use std::{hash::Hasher, sync::Arc};

use glam::Vec2;
use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};

use super::{Controls, Entity, KEYFRAME_TICKS, Sandbox, Setting, World};
use crate::tools::{replay, replay::Entry, scenario::Scenario};
use lurcher::{
    Body, BodyId, Error, Event, Frame, Limits,
    record::{Checkpoint, GameTick, RuntimeCommand},
};

/// Of so many bodies, the places and moments are kept for each tick.
const MAX_SUMMARIZED: usize = 256;

/// Something done to a sandbox from outside, between two ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Change {
    Runtime(RuntimeCommand),
    Scenario(Arc<Scenario>),
    Mass(BodyId, f32),
    Send(Event),
    /// Puts a body back at its starting place.
    Reenter(BodyId),
}

impl Change {
    pub fn is_setting(&self) -> bool {
        matches!(
            self,
            Self::Runtime(RuntimeCommand::Param(..) | RuntimeCommand::Memory(..)) | Self::Mass(..)
        )
    }

    /// Whether `other`, if it came later, would undo it.
    pub fn is_undone_by(&self, other: &Self) -> bool {
        use Change::Runtime as Is;
        use RuntimeCommand::{Level, Load, Param};
        match (self, other) {
            (Is(Load(_)), Is(Load(_)))
            | (Is(Level(_)), Is(Level(_)))
            | (Self::Scenario(_), Self::Scenario(_)) => true,
            (Is(Param(id, name, _)), Is(Param(same, also, _))) => (id, name) == (same, also),
            (Self::Mass(id, _), Self::Mass(same, _)) => id == same,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Input {
    /// Made before the tick.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    pub controls: Controls,
    /// A game's own tick, in place of the sandbox's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "taped")]
    pub game_tick: Option<Box<GameTick>>,
}

impl Input {
    /// What is done to the runtime before the tick.
    pub fn commands(&self) -> impl Iterator<Item = &RuntimeCommand> {
        let own = self.changes.iter().filter_map(|change| {
            if let Change::Runtime(order) = change { Some(order) } else { None }
        });
        self.game_tick.iter().flat_map(|game_tick| &game_tick.commands).chain(own)
    }

    /// Drops what `stays` does not take, also of a game's own orders.
    pub fn retain(&mut self, stays: impl Fn(&Change) -> bool) {
        self.changes.retain(&stays);
        self.game_tick.iter_mut().for_each(|game_tick| {
            game_tick.commands.retain(|order| stays(&Change::Runtime(order.clone())))
        });
    }
}

/// What the timeline marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimelineMarker {
    StateChange,
    Punch,
    Catch,
    Reload,
    Fault,
    /// In a game's recording, an intent is not the one recorded.
    Differs,
}

#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub seconds: f64,
    /// Where each body was when the scripts saw it.
    pub places: Box<[(BodyId, Vec2)]>,
    pub moments: Vec<(TimelineMarker, Option<BodyId>)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Keyframe {
    runtime: Checkpoint,
    scenario: Arc<Scenario>,
    settings: Vec<Setting>,
    world: World,
    #[serde(skip)]
    frame: Frame,
    /// Those that it was played under, for a file that starts with it.
    #[serde(skip)]
    pub(super) limits: Limits,
}

impl Sandbox {
    /// Makes a change, and notes it in the journal.
    pub fn change(&mut self, change: Change) {
        self.apply(&change);
        self.journal.push(change);
    }

    fn apply(&mut self, change: &Change) {
        match change {
            Change::Runtime(order) => {
                // After an edit of the past, a command may no longer fit. It is then passed over.
                _ = self.runtime.apply_command(order);
                if matches!(order, RuntimeCommand::Level(_) | RuntimeCommand::Wall(..)) {
                    self.world.physics = Default::default();
                }
            }
            Change::Scenario(scenario)
                if !self.is_game_replay() && scenario.validate(&Limits::default()).0.is_empty() =>
            {
                self.apply_scenario(scenario.clone());
                self.journal.pop();
            }
            Change::Scenario(_) => {}
            Change::Mass(id, mass) => self.set(*id, "mass", &(*mass).into()),
            Change::Reenter(id) => self.reenter(*id),
            Change::Send(event) => self.world.pending_events.events.push(event.clone()),
        }
    }

    pub fn take_journal(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.journal)
    }

    /// The first half of a tick that was recorded.
    pub fn decide_again(&mut self, input: &Input) -> Result<(), Error> {
        let Some(game_tick) = &input.game_tick else {
            input.changes.iter().for_each(|change| self.apply(change));
            return self.decide(input.controls).map(drop);
        };
        for command in &game_tick.commands {
            // The recording also holds the commands that the runtime refused when the game gave them.
            _ = self.runtime.apply_command(command);
        }
        input.changes.iter().for_each(|change| self.apply(change));
        self.decide_from_game_tick(game_tick)
    }

    pub(super) fn try_restore(&mut self, keyframe: &Keyframe) -> Result<(), Error> {
        let Keyframe { runtime, scenario, settings, world, frame, .. } = keyframe;
        (self.scenario, self.settings, self.world, self.frame) =
            (scenario.clone(), settings.clone(), world.clone(), frame.clone());
        self.runtime.rewind(runtime)
    }

    fn moments(&self, input: &Input) -> Vec<(TimelineMarker, Option<BodyId>)> {
        let reloads = input
            .commands()
            .any(|order| matches!(order, RuntimeCommand::Load(_) | RuntimeCommand::Level(_)));
        let mut moments: Vec<_> =
            reloads.then_some((TimelineMarker::Reload, None)).into_iter().collect();
        moments.extend(
            (self.world.catches.last == Some(self.seconds()))
                .then_some((TimelineMarker::Catch, None)),
        );
        moments.extend(self.runtime.faulted().map(|id| (TimelineMarker::Fault, Some(id))));
        moments.extend(self.differing(input).map(|id| (TimelineMarker::Differs, Some(id))));
        let decisions = self.runtime.decisions();
        moments.extend(
            decisions
                .intents()
                .filter(|(_, intent)| intent.impulse != Vec2::ZERO)
                .map(|(id, _)| (TimelineMarker::Punch, Some(id))),
        );
        let entered = self.runtime.minds().filter(|(id, mind)| {
            mind.state_time() == 0.0 && mind.time() > 0.0 && decisions.intent(*id).is_some()
        });
        moments.extend(entered.map(|(id, _)| (TimelineMarker::StateChange, Some(id))));
        moments.truncate(MAX_SUMMARIZED);
        moments
    }
}

impl replay::World for Sandbox {
    type Input = Input;
    type Keyframe = Keyframe;
    type Summary = Summary;
    const KEYFRAME_TICKS: u64 = KEYFRAME_TICKS;

    fn tick(&self) -> u64 {
        self.world.tick
    }

    /// A frame that the runtime refuses moves nothing, and so shows as a divergence.
    fn play(&mut self, input: &Input) {
        match self.decide_again(input) {
            Ok(()) => self.advance(),
            Err(_) => self.world.tick += 1,
        }
    }

    fn save(&self) -> Keyframe {
        Keyframe {
            runtime: self.runtime.checkpoint(),
            scenario: self.scenario.clone(),
            settings: self.settings.clone(),
            world: self.world.clone(),
            frame: self.frame.clone(),
            limits: self.runtime.limits().clone(),
        }
    }

    fn restore(&mut self, keyframe: &Keyframe) {
        // Only one from a file can be refused, and opening the file has tried it.
        _ = self.try_restore(keyframe);
    }

    fn fingerprint(&self) -> u32 {
        let mut hasher = FxHasher::default();
        for Entity { body, health, .. } in
            self.world.entities.iter().take_while(|_| !self.is_game_replay())
        {
            let pairs =
                [body.position, body.velocity, body.facing, Vec2::splat(health.unwrap_or(0.0))];
            pairs.iter().for_each(|pair| {
                hasher.write_u64(u64::from(pair.x.to_bits()) << 32 | u64::from(pair.y.to_bits()))
            });
        }
        let bodies = if self.is_game_replay() {
            super::game_replay::fingerprint(self.runtime.decisions())
        } else {
            hasher.finish() as u32
        };
        bodies ^ self.runtime.fingerprint()
    }

    fn summary(&self, input: &Input) -> Summary {
        let bodies = &self.frame.bodies[..self.frame.bodies.len().min(MAX_SUMMARIZED)];
        Summary {
            seconds: self.seconds(),
            places: bodies.iter().map(|body| (body.id, body.position)).collect(),
            moments: self.moments(input),
        }
    }

    fn values(&self) -> Vec<([String; 2], String)> {
        let mut values = Vec::new();
        for entity in &self.world.entities {
            let mut add = |name: &str, value: &dyn std::fmt::Debug| {
                values.push(([entity.name().to_owned(), name.to_owned()], format!("{value:?}")))
            };
            if let Some(mind) = self.runtime.inspect(entity.body.id) {
                add("state", &(mind.state(), mind.next_state(), mind.state_time(), mind.step()));
                mind.memory().for_each(|(name, value)| add(&format!("mem.{name}"), value));
                add("intent", &mind.intent());
            }
            add("position", &entity.body.position);
            add("velocity", &entity.body.velocity);
            add("health", &entity.health);
        }
        values
    }

    fn bytes(entry: &Entry<Self>, keyframe: Option<&Keyframe>) -> usize {
        let change = |change: &Change| match change {
            Change::Runtime(RuntimeCommand::Load(scripts)) => {
                scripts.paths().filter_map(|path| scripts.text(path)).map(str::len).sum()
            }
            Change::Runtime(RuntimeCommand::Level(level)) => {
                1000 + 16 * level.walls.len() + 64 * level.nodes.len()
            }
            _ => size_of::<Change>(),
        };
        let kept = keyframe.map_or(0, |kept| {
            1000 + kept.runtime.bytes()
                + kept.world.entities.len() * (size_of::<Entity>() + size_of::<Body>())
        });
        let Summary { places, moments, .. } = &entry.summary;
        2 * size_of::<Entry<Self>>()
            + size_of_val(&**places)
            + 24 * moments.capacity()
            + entry.input.changes.iter().map(change).sum::<usize>()
            + kept
    }
}
