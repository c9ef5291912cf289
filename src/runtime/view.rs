//! Reading what the runtime holds.

use crate::{
    api::{ActionId, ActionStatus, BodyId, Intent, Param, ParamValue, Scale, SpawnRequest, Value},
    diagnostic::Diagnostic,
    mind::{DebugCapture, GroupState, Groups, Mark, Mind, MindExtras, Score},
    script::Program,
};

/// What came of loading a scripts folder.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reload {
    /// The file of each behavior that has new code.
    pub files: Vec<String>,
    /// What is wrong with the scripts that changed and did not load.
    pub failures: Vec<Diagnostic>,
}

/// What the enemies decided in one tick.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Decisions {
    /// In order of id.
    pub(super) intents: Vec<(BodyId, Intent)>,
    pub(super) canceled: Vec<ActionId>,
    #[serde(alias = "summons")]
    pub(super) spawn_requests: Vec<SpawnRequest>,
    /// Those that were parked in this tick.
    #[serde(skip)]
    pub(super) parked: Vec<BodyId>,
}

impl Decisions {
    /// The intent of each enemy whose state ran well, in order of id.
    pub fn intents(&self) -> impl ExactSizeIterator<Item = (BodyId, &Intent)> {
        self.intents.iter().map(|(id, intent)| (*id, intent))
    }

    /// The intent of one enemy.
    pub fn intent(&self, id: impl Into<BodyId>) -> Option<&Intent> {
        let index = self.intents.binary_search_by_key(&id.into(), |(id, _)| *id).ok()?;
        Some(&self.intents[index].1)
    }

    /// The actions to stop, because their enemies have left a state, faulted or restarted. Stop
    /// these before starting the intents' own.
    pub fn canceled(&self) -> &[ActionId] {
        &self.canceled
    }

    /// The enemies that scripts have asked for.
    pub fn spawn_requests(&self) -> &[SpawnRequest] {
        &self.spawn_requests
    }

    pub(super) fn clear(&mut self) {
        self.clear_but_intents();
        self.intents.clear();
    }

    /// A tick writes its intents over the last one's.
    pub(super) fn clear_but_intents(&mut self) {
        self.canceled.clear();
        self.parked.clear();
        self.spawn_requests.clear();
    }
}

/// An action that an enemy waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionView<'a> {
    /// What to report it by.
    pub id: ActionId,
    /// Its name in the vocabulary.
    pub name: &'a str,
    /// How long it has been running.
    pub seconds: f64,
    /// Whether it has run for twice as long as the vocabulary says, and a second more.
    pub is_overdue: bool,
}

/// One enemy's mind, as the last tick left it.
#[derive(Clone, Copy)]
pub struct MindView<'a> {
    pub(super) id: BodyId,
    pub(super) mind: &'a Mind,
    pub(super) program: &'a Program,
    pub(super) decisions: &'a Decisions,
    pub(super) notes: Option<&'a DebugCapture>,
    pub(super) groups: &'a Groups,
    /// From meters to the game's units.
    pub(crate) outward: Scale,
}

impl<'a> MindView<'a> {
    /// The name of its behavior.
    pub fn behavior(&self) -> &'a str {
        &self.program.schema.layout.behavior
    }

    /// The path of its script within the scripts folder.
    pub fn script(&self) -> &'a str {
        self.program.path()
    }

    /// The state that ran last, or that will run first.
    pub fn state(&self) -> &'a str {
        &self.program.schema.layout.states[self.mind.state as usize]
    }

    /// Every state of its behavior, in order of name.
    pub fn states(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.program.schema.layout.states.iter().map(String::as_str)
    }

    /// The state that it enters on the next tick, if it asked for one.
    pub fn next_state(&self) -> Option<&'a str> {
        Some(&self.program.schema.layout.states[self.mind.next? as usize])
    }

    /// Seconds in its state.
    pub fn state_time(&self) -> f64 {
        self.mind.state_time
    }

    /// Seconds since its first tick.
    pub fn time(&self) -> f64 {
        self.mind.time
    }

    /// How many times a second it thinks, unless that is in each tick.
    pub fn think_rate(&self) -> Option<f32> {
        self.mind.think_rate(&self.program.schema)
    }

    /// Whether its script has put it to sleep.
    pub fn is_asleep(&self) -> bool {
        self.mind.is_asleep()
    }

    /// Each slot of its memory, in order of name.
    pub fn memory(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.program.schema.layout.slot_names().zip(&self.mind.memory)
    }

    /// One slot of its memory.
    pub fn memory_slot(&self, name: &str) -> Option<&'a Value> {
        Some(&self.mind.memory[self.program.schema.layout.slot(name.as_bytes())?])
    }

    /// Each param with the value that the script sees, in the script's order.
    pub fn params(&self) -> impl Iterator<Item = (&'a Param, &'a ParamValue)> + use<'a> {
        let mind = self.mind;
        self.program.schema.params.iter().map(move |param| (param, mind.param(param)))
    }

    /// The value that the script sees for one param.
    pub fn param(&self, name: &str) -> Option<&'a ParamValue> {
        Some(self.mind.param(self.program.schema.param(name)?))
    }

    /// What it decided in the last tick.
    pub fn intent(&self) -> Option<&'a Intent> {
        self.decisions.intent(self.id)
    }

    /// Why it is parked. A parked enemy runs again when its script reloads, or on a restart.
    pub fn fault(&self) -> Option<&'a Diagnostic> {
        self.mind.fault.as_deref()
    }

    /// What it was thinking in the last tick, in meters with y up. Empty unless it was being
    /// [watched](super::Runtime::watch).
    pub fn marks(&self) -> &'a [Mark] {
        self.notes.map_or(&[], |notes| &notes.marks)
    }

    /// Whether this param has been set on it, and so follows neither the default nor a preset.
    pub fn is_set(&self, name: &str) -> bool {
        self.program.schema.param(name).and_then(|param| self.mind.setting(param)).is_some()
    }

    fn extras(&self) -> Option<&'a MindExtras> {
        self.mind.extras.as_deref()
    }

    /// If its state is a sequence: the step that it is at, counted from 1, and how many there are.
    pub fn step(&self) -> Option<(u32, u32)> {
        let steps = self.program.schema.sequences[self.mind.state as usize]?.steps;
        Some((self.extras().map_or(0, |extras| extras.sequence.step).min(steps - 1) + 1, steps))
    }

    /// The actions that it has started, and that the game has not ended.
    pub fn actions(&self) -> impl Iterator<Item = ActionView<'a>> + use<'a> {
        let (body, now, vocabulary) = (self.id, self.mind.time, &self.program.schema.vocabulary);
        let all = self.extras().into_iter().flat_map(|extras| &extras.actions.active);
        all.filter(|doing| doing.status == ActionStatus::Running).map(move |doing| {
            let (seconds, usual) = (
                now - doing.since,
                vocabulary.action(&doing.name).map_or(0.0, |word| word.seconds),
            );
            ActionView {
                id: ActionId { body, serial: doing.serial },
                name: &doing.name,
                seconds,
                is_overdue: seconds > 2.0 * f64::from(usual) + 1.0,
            }
        })
    }

    /// Each timer that is running, with the seconds left.
    pub fn timers(&self) -> impl Iterator<Item = (&'a str, f64)> + use<'a> {
        let (now, all) =
            (self.mind.time, self.extras().into_iter().flat_map(|extras| &extras.timers.ends));
        all.map(move |(name, end)| (&**name, end - now)).filter(|(_, left)| *left > 0.0)
    }

    /// Each option of its last `choose`, its score, and whether it won. Empty unless it was being watched.
    pub fn options(&self) -> impl Iterator<Item = (&'a str, f32, bool)> + use<'a> {
        self.notes
            .into_iter()
            .flat_map(|notes| &notes.options)
            .map(|(name, score, won)| (&**name, *score, *won))
    }

    /// What it gave to `watch` in the last tick. Empty unless it was being watched.
    pub fn watch_values(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.notes
            .into_iter()
            .flat_map(|notes| &notes.values)
            .map(|(name, value)| (name.as_str(), value))
    }

    /// What it last gave to `measure`, under each name.
    pub fn measures(&self) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        self.extras()
            .into_iter()
            .flat_map(|extras| &extras.measures)
            .map(|(name, value)| (&**name, *value))
    }

    /// Where it last saw or heard something, in meters with y up.
    pub fn last_known(&self) -> Option<glam::Vec2> {
        self.extras()?.senses.last_known
    }

    /// The name of its group.
    pub fn group(&self) -> &'a str {
        self.mind.group(&self.program.schema)
    }

    fn pack(&self) -> Option<&'a GroupState> {
        self.groups.get(self.group())
    }

    /// Its group's blackboard, in order of name.
    pub fn blackboard(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        self.pack().into_iter().flat_map(|pack| &pack.board).map(|(name, value)| (&**name, value))
    }

    /// The names of the tokens that it holds.
    pub fn tokens(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (id, all) = (self.id, self.pack().into_iter().flat_map(|pack| &pack.tokens));
        all.filter(move |(_, tokens)| tokens.holders.iter().any(|(holder, _)| *holder == id))
            .map(|(name, _)| &**name)
    }

    /// The name of the node that it last chose, unless none stood out.
    pub fn goal(&self) -> Option<&'a str> {
        self.mind.nav_state.as_ref()?.goal.as_deref()
    }

    /// Each node's score when it last chose. Empty unless it was being watched.
    pub fn scores(&self) -> &'a [Score] {
        self.notes.map_or(&[], |notes| &notes.scores)
    }
}
