//! Makes a test out of what a user has played in the workbench.
//!
//! The test is the text of the scenario with two changes: the player repeats the user's keyboard input, and there are
//! expectations of what came of that input.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use super::loaded_scenario::{LoadedScenario, RunSpec};
use crate::tools::{
    sandbox::{Controls, Sandbox, TICKS_PER_SECOND},
    scenario::Scenario,
    session::Session,
    world::Timeline,
};
use lurcher::project::Patch;

/// The most changes of state that a test expects.
const MAX_EXPECTED_STATES: usize = 12;
/// How many seconds later than in the captured play an expectation may come true.
const SLACK_SECONDS: f64 = 0.5;

/// Returns the text of a test: the session's scenario, with the keyboard's input up to the end of `tick_range`.
///
/// The test expects what that input leads to within `tick_range`, with the files as they are now, give or take half a
/// second. The error is a message for the user.
pub(crate) fn capture_test(
    session: &Session,
    timeline: &Timeline,
    tick_range: Range<u64>,
) -> Result<String, String> {
    if tick_range.end < 2 || timeline.history.ticks().start > 0 {
        return Err(
            "a test needs some play of a scenario, from its start: restart, and play it again"
                .to_owned(),
        );
    }
    let mut loaded =
        LoadedScenario::from_session(session).map_err(|problems| problems[0].message.clone())?;
    let seconds = (tick_range.end as f64 / TICKS_PER_SECOND * 1e3).round() / 1e3;
    let seed = session.sandbox.runtime.seed();

    let mut text = loaded.document.source.as_deref().unwrap_or_default().replace("\r\n", "\n");
    let pilot = keyboard_pilot(timeline, tick_range.end);
    text = replace_keyboard(text, &loaded.scenario, &session.sandbox, &pilot)?;
    text = set_field(&text, "seconds", &seconds.to_string())?;
    text = set_field(&text, "seed", &seed.to_string())?;
    text = set_field(&text, "seeds", "1")?;
    text = set_field(&text, "expect", "[]")?;

    // The expectations come from playing the new text, so the test is sure to pass with the files as they are.
    let document = loaded.document.with_text(&Arc::from(&*text));
    loaded.scenario = document.parsed.map_err(|problems| problems[0].message.clone())?;
    let play =
        CapturedPlay::observe(&loaded, seed, tick_range).map_err(|error| error.to_string())?;
    set_field(&text, "expect", &ron_list(&play.expectations(seconds)))
}

/// Returns a scenario's `text` with the field at `path` set to `value`, which is RON.
fn set_field(text: &str, path: &str, value: &str) -> Result<String, String> {
    Patch::Set(path.to_owned(), value.to_owned())
        .apply(text)
        .ok_or_else(|| format!("the scenario does not spell out `{path}`"))
}

/// Formats a list with one item to a line, indented as a field of a scenario.
fn ron_list(items: &[String]) -> String {
    let lines: String = items.iter().map(|item| format!("        {item},\n")).collect();
    format!("[\n{lines}    ]")
}

/// Returns a scenario's `text` with `pilot` given to each entry that follows the keyboard in `sandbox`.
fn replace_keyboard(
    mut text: String,
    scenario: &Scenario,
    sandbox: &Sandbox,
    pilot: &str,
) -> Result<String, String> {
    for entry in scenario.entries() {
        let follows_keyboard = sandbox
            .entities()
            .iter()
            .any(|entity| entity.template.name == entry.name && entity.follows_keyboard());
        if follows_keyboard {
            // The file may leave out the whole entry, as it can for the default player.
            text = set_field(&text, &format!("{}/pilot", entry.path), pilot)
                .or_else(|_| set_field(&text, &entry.path, &format!("(pilot: {pilot})")))?;
        }
    }
    Ok(text)
}

/// Returns the RON of a `Timeline` pilot, with a key for each change of the keyboard before the tick `end`.
fn keyboard_pilot(timeline: &Timeline, end: u64) -> String {
    let mut keys = Vec::new();
    let mut previous = Controls::default();
    for tick in 0..end {
        let Some(entry) = timeline.history.entry(tick) else { continue };
        let controls = entry.input.controls;
        if controls != previous {
            keys.push(pilot_key(tick, controls));
        }
        previous = controls;
    }
    format!("Timeline({})", ron_list(&keys))
}

fn pilot_key(tick: u64, controls: Controls) -> String {
    let Controls { stick, jump, fire, aim, dash, attack, parry } = controls;
    // The time is rounded down, so that the key takes effect on its own tick and not on the next.
    let time = (tick as f64 / TICKS_PER_SECOND * 1e3).floor() / 1e3;
    let mut fields = format!("time: {time}, stick: ({}, {})", stick.x, stick.y);
    for (button, is_held) in
        [("jump", jump), ("dash", dash), ("fire", fire), ("attack", attack), ("parry", parry)]
    {
        if is_held {
            fields += &format!(", {button}: true");
        }
    }
    if let Some(aim) = aim {
        fields += &format!(", aim: ({}, {})", aim.x, aim.y);
    }
    format!("({fields})")
}

/// What happened when the captured input was played. Times are in seconds, and each map's key is the name of a
/// scenario's entry with the name of a state.
#[derive(Default)]
struct CapturedPlay {
    first_catch: Option<f64>,
    /// When a body of the entry was first in the state, in the whole run.
    first_in_state: BTreeMap<(String, String), f64>,
    /// The first change into the state within the captured range of ticks.
    changes: BTreeMap<(String, String), CapturedChange>,
}

/// One body's change of state.
struct CapturedChange {
    body_name: String,
    time: f64,
}

impl CapturedPlay {
    /// Plays the scenario from its start to the end of `tick_range`.
    fn observe(
        loaded: &LoadedScenario,
        seed: u64,
        tick_range: Range<u64>,
    ) -> Result<Self, lurcher::Error> {
        let mut sandbox = loaded.new_sandbox()?;
        loaded.start(&mut sandbox, &RunSpec { seed, ..RunSpec::default() });

        let mut play = Self::default();
        for tick in 0..tick_range.end {
            sandbox.decide(Controls::default())?;
            sandbox.advance();
            play.add_states(&sandbox, tick >= tick_range.start.max(1));
        }
        play.first_catch = sandbox.catches().first;
        Ok(play)
    }

    /// Records the state of each mind after a tick. A change of state counts only if the tick `is_captured`.
    fn add_states(&mut self, sandbox: &Sandbox, is_captured: bool) {
        let time = sandbox.seconds();
        for entity in sandbox.entities() {
            let Some(mind) = sandbox.runtime.inspect(entity.body.id) else { continue };
            let key = (entity.template.name.clone(), mind.state().to_owned());
            self.first_in_state.entry(key.clone()).or_insert(time);

            let has_just_changed = mind.state_time() == 0.0 && mind.time() > 0.0;
            if is_captured && has_just_changed && !entity.template.is_spawned {
                let change = CapturedChange { body_name: entity.name().to_owned(), time };
                self.changes.entry(key).or_insert(change);
            }
        }
    }

    /// Returns the RON of each expectation, for a test that is `seconds` long.
    fn expectations(&self, seconds: f64) -> Vec<String> {
        let deadline = |time: f64| ((time * 10.0).ceil() / 10.0 + SLACK_SECONDS).min(seconds);
        let mut expectations = vec![match self.first_catch {
            Some(time) => format!("Caught(within: {})", deadline(time)),
            None => "NeverCaught".to_owned(),
        }];

        for (key, CapturedChange { body_name, time }) in
            self.changes.iter().take(MAX_EXPECTED_STATES)
        {
            let (who, state) = key;
            let within = deadline(*time);
            // `Enters` would pass too early for an entry that was in the state before, so Lua checks the time too.
            if self.first_in_state.get(key).is_some_and(|first| first < time) {
                let lua =
                    format!("time > {:.2} and state({body_name:?}) == {state:?}", time - 0.02);
                expectations.push(format!("Eventually(lua: {lua:?}, within: {within})"));
            } else {
                expectations
                    .push(format!("Enters(who: {who:?}, state: {state:?}, within: {within})"));
            }
        }
        expectations
    }
}
