//! Watches one tick of a world, and adds what some bodies did in it to their tracks.

use std::collections::BTreeMap;

use glam::Vec2;
use smallvec::{Array, SmallVec};

use super::{
    happening::{Happening, HappeningKind, Hearers},
    series::{Series, read_numbers},
    track::{Bar, ObservedPlay, Piece, Track},
};
use crate::tools::{
    replay::PlayId,
    world::{BodyView, World, damage_of},
};
use lurcher::{
    BodyId, MindView, Value,
    introspect::{Signal, SignalKind},
};

/// The most events, noises and messages that are kept for one body in one tick.
const MAX_NEWS: usize = 16;

/// What a mind was like before the tick.
struct MindBefore {
    memory: Vec<Value>,
    had_next_state: bool,
    was_punching: bool,
    was_firing: bool,
}

/// The observation of one tick. It begins before the tick is played, and is finished after.
pub(crate) struct Observation {
    pub(super) tick: u64,
    minds_before: BTreeMap<BodyId, MindBefore>,
}

impl Observation {
    pub(super) fn begin(world: &dyn World, bodies: impl Iterator<Item = BodyId>) -> Self {
        let before = |mind: MindView| MindBefore {
            memory: mind.memory().map(|(_, value)| value.clone()).collect(),
            had_next_state: mind.next_state().is_some(),
            was_punching: is_punching(mind),
            was_firing: mind.intent().is_some_and(|intent| !intent.shots().is_empty()),
        };
        let minds = bodies.filter_map(|id| Some((id, before(world.runtime().inspect(id)?))));
        Self { tick: world.ticks(), minds_before: minds.collect() }
    }

    /// Adds the tick, which has just been played as `play_id`, to each of the tracks that lacks it.
    pub(super) fn finish(
        self,
        world: &dyn World,
        play_id: PlayId,
        tracks: &mut BTreeMap<BodyId, Track>,
    ) {
        let bodies = world.bodies().filter(|view| tracks.contains_key(&view.body.id));
        let views: BTreeMap<BodyId, BodyView> =
            bodies.take(tracks.len()).map(|view| (view.body.id, view)).collect();

        for (&id, track) in tracks {
            let Some(piece) = track.piece_to_extend(self.tick) else { continue };
            piece.ticks.end += 1;

            let view = views.get(&id).copied();
            let mind = world.runtime().inspect(id);
            piece.plays.push(ObservedPlay {
                id: play_id,
                happenings_before: piece.happenings.len() as u32,
                has_thought: mind.is_some_and(|mind| mind.has_just_thought()),
            });
            let mut recorder = TickRecorder { world, tick: self.tick, id, piece };
            recorder.add_bars(view, mind);
            recorder.add_numbers(view, mind);
            recorder.add_events();
            for signal in world.runtime().signals() {
                recorder.add_signal(signal, view, mind);
            }
            if let Some(mind) = mind {
                recorder.add_decisions(mind, self.minds_before.get(&id));
            }
            piece.update_headline(self.tick);
        }
    }
}

fn is_punching(mind: MindView) -> bool {
    mind.intent().is_some_and(|intent| intent.impulse != Vec2::ZERO)
}

/// Adds one tick to one body's piece.
struct TickRecorder<'a> {
    world: &'a dyn World,
    tick: u64,
    id: BodyId,
    piece: &'a mut Piece,
}

impl TickRecorder<'_> {
    fn add(&mut self, kind: HappeningKind) {
        self.piece.happenings.push(Happening { tick: self.tick, kind });
    }

    /// Adds an event, a noise or a message, unless there have been too many in this tick.
    fn add_news(&mut self, tick: u64, kind: HappeningKind) {
        let happenings = &mut self.piece.happenings;
        let count = happenings.iter().rev().take_while(|earlier| earlier.tick >= self.tick).count();
        if count < MAX_NEWS {
            happenings.push(Happening { tick, kind });
        }
    }

    fn add_bars(&mut self, view: Option<BodyView>, mind: Option<MindView>) {
        let is_in_play = view.is_some_and(|view| view.is_alive);
        let state = match mind {
            Some(mind) if mind.fault().is_some() => Some(("parked", None)),
            // A director runs with no body.
            Some(mind) if is_in_play || mind.intent().is_some() => {
                Some((mind.state(), Some(mind.state_index())))
            }
            _ => is_in_play.then_some(("", None)),
        };
        if let Some((name, number)) = state {
            if self
                .world
                .runtime()
                .transitions()
                .iter()
                .any(|transition| transition.enemy == self.id)
            {
                let ticks = self.tick..self.tick + 1;
                self.piece.states.push(Bar { ticks, name: name.into(), number, is_entered: true });
            } else {
                lengthen_or_add(&mut self.piece.states, self.tick, name, number);
            }
        }

        for action in mind.iter().flat_map(MindView::actions) {
            let serial = Some(action.id.serial as usize);
            lengthen_or_add(&mut self.piece.actions, self.tick, action.name, serial);
        }
        // A player's own attacks are no actions.
        let by_button = self.world.attacks().filter(|running| running.action.is_none());
        for running in by_button.filter(|running| running.attacker == self.id) {
            lengthen_or_add(&mut self.piece.actions, self.tick, &running.attack.name, None);
        }
    }

    fn add_numbers(&mut self, view: Option<BodyView>, mind: Option<MindView>) {
        let is_running = mind.is_some_and(|mind| mind.intent().is_some());
        let view = view.filter(|view| view.is_alive || is_running);
        let numbers = view.map(|view| read_numbers(self.world, view, mind)).unwrap_or_default();

        let all_series = &mut self.piece.series;
        let mut values = vec![f32::NAN; all_series.len()];
        for (likely_index, (quantity, number)) in numbers.iter().enumerate() {
            let mut indexes = (likely_index..all_series.len()).chain(0..all_series.len());
            if let Some(index) = indexes.find(|index| all_series[*index].is_of(quantity)) {
                values[index] = *number;
            } else {
                all_series.push(Series::new(quantity));
                values.push(*number);
            }
        }
        for (series, value) in all_series.iter_mut().zip(values) {
            series.set((self.tick - self.piece.ticks.start) as usize, value);
        }
    }

    fn add_events(&mut self) {
        let id = self.id;
        for event in self.world.frame().events.iter().filter(|event| event.to == id) {
            let kind = match damage_of(event) {
                Some(damage) => HappeningKind::IsHit { by: event.from, damage },
                None => HappeningKind::GetsEvent { name: event.name.clone(), from: event.from },
            };
            self.add_news(self.tick, kind);
        }
    }

    fn add_signal(&mut self, signal: &Signal, view: Option<BodyView>, mind: Option<MindView>) {
        let heard_at = self.tick + u64::from(signal.is_from_script);
        let from = signal.sender;
        let is_own = from == Some(self.id);
        let is_heard = signal.heard_by.binary_search(&self.id).is_ok();
        let heard_by = || Hearers::new(&signal.heard_by);

        match &signal.kind {
            SignalKind::Noise(noise) if is_own => {
                let made = HappeningKind::MakesNoise { meters: noise.radius, heard_by: heard_by() };
                self.add_news(self.tick, made);
            }
            SignalKind::Noise(_) if is_heard => {
                self.add_news(heard_at, HappeningKind::HearsNoise { from });
            }
            SignalKind::Noise(noise) => {
                if let Some(view) = view.filter(|view| view.is_alive)
                    && mind.is_some_and(|mind| mind.hears("noise") && mind.fault().is_none())
                {
                    let distance = view.previous_position().distance(noise.at);
                    let missed =
                        HappeningKind::MissesNoise { from, meters: noise.radius, distance };
                    self.add_news(heard_at, missed);
                }
            }
            SignalKind::Message(name) => {
                if is_own {
                    let sent = HappeningKind::Sends { name: name.clone(), heard_by: heard_by() };
                    self.add_news(self.tick, sent);
                }
                if is_heard {
                    self.add_news(heard_at, HappeningKind::Receives { name: name.clone(), from });
                }
            }
            _ => {}
        }
    }

    fn add_decisions(&mut self, mind: MindView, before: Option<&MindBefore>) {
        let id = self.id;
        let runtime = self.world.runtime();
        let mut has_entered = false;
        for transition in runtime.transitions().iter().filter(|transition| transition.enemy == id) {
            has_entered = true;
            self.add(HappeningKind::Enters(transition.clone()));
        }
        if let Some(fault) = mind.fault().filter(|_| runtime.faulted().any(|faulted| faulted == id))
        {
            self.add(HappeningKind::Faults(format!("{}, at {}", fault.message, fault.place())));
        }

        let Some(before) = before else { return };
        if mind.next_state().is_some() && (has_entered || !before.had_next_state) {
            self.add(HappeningKind::ChoosesState);
        }
        if is_punching(mind) && !before.was_punching {
            self.add(HappeningKind::Punches);
        }
        if let Some(shot) = mind.intent().and_then(|intent| intent.shots().first())
            && !before.was_firing
        {
            self.add(HappeningKind::Fires(shot.kind.clone()));
        }
        for ((name, value), old_value) in mind.memory().zip(&before.memory) {
            if value != old_value {
                lengthen_or_add(&mut self.piece.memory_changes, self.tick, name, None);
            }
        }
    }
}

/// Makes the bar that has reached `tick` one tick longer, or else starts a bar there.
fn lengthen_or_add<A: Array<Item = Bar>>(
    bars: &mut SmallVec<A>,
    tick: u64,
    name: &str,
    number: Option<usize>,
) {
    let goes_on =
        |bar: &&mut Bar| bar.ticks.end == tick && bar.number == number && *bar.name == *name;
    match bars.iter_mut().rfind(goes_on) {
        Some(bar) => bar.ticks.end += 1,
        None => {
            bars.push(Bar { ticks: tick..tick + 1, name: name.into(), number, is_entered: false })
        }
    }
}
