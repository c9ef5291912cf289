//! Turns recorded play into the text of a scenario with expectations.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use super::loaded_scenario::{LoadedScenario, Run};
use crate::tools::{
    sandbox::{Controls, TICKS_PER_SECOND},
    session::{Session, Timeline},
};
use lurcher::project::Patch;

const MAX_EXPECTED: usize = 12;

fn list(items: impl Iterator<Item = String>, indent: &str) -> String {
    format!(
        "[\n{}{indent}]",
        items.map(|item| format!("{indent}    {item},\n")).collect::<String>()
    )
}

/// Each change of the keyboard before `end`, as a pilot.
fn pilot(timeline: &Timeline, end: u64) -> String {
    let mut last = Controls::default();
    let changes = (0..end)
        .filter_map(|tick| Some((tick, timeline.history.entry(tick)?.input.controls)))
        .filter(|(_, now)| std::mem::replace(&mut last, *now) != *now);
    let key = |(tick, Controls { stick, jump, fire, aim }): (u64, Controls)| {
        let held = [
            jump.then(|| ", jump: true".to_owned()),
            fire.then(|| ", fire: true".to_owned()),
            aim.map(|aim| format!(", aim: ({}, {})", aim.x, aim.y)),
        ];
        // Rounded down, so that it falls on its own tick.
        format!(
            "(time: {}, stick: ({}, {}){})",
            (tick as f64 / TICKS_PER_SECOND * 1e3).floor() / 1e3,
            stick.x,
            stick.y,
            held.into_iter().flatten().collect::<String>()
        )
    };
    format!("Timeline({})", list(changes.map(key), "    "))
}

/// The scenario with the keyboard's input up to the end of `stretch`. It expects what comes of that
/// in `stretch` with the files as they are, give or take half a second.
pub(crate) fn capture(
    session: &Session,
    timeline: &Timeline,
    stretch: Range<u64>,
) -> Result<String, String> {
    if stretch.end < 2 || timeline.history.ticks().start > 0 || session.is_recording() {
        return Err(
            "a test needs some play of a scenario, from its start: restart, and play it again"
                .to_owned(),
        );
    }
    let mut trial = LoadedScenario::of(session).map_err(|problems| problems[0].message.clone())?;
    let (seconds, seed) = (
        (stretch.end as f64 / TICKS_PER_SECOND * 1e3).round() / 1e3,
        session.sandbox.runtime.seed(),
    );
    let set = |text: String, path: &str, value: String| {
        Patch::Set(path.to_owned(), value)
            .apply(&text)
            .ok_or(format!("the scenario does not spell out `{path}`"))
    };
    let mut text = trial.document.source.as_deref().unwrap_or_default().replace("\r\n", "\n");
    let is_steered = |name: &str| {
        session
            .sandbox
            .entities()
            .iter()
            .any(|entity| entity.role.name == name && entity.follows_keyboard())
    };
    for entry in trial.scenario.entries().iter().filter(|entry| is_steered(&entry.name)) {
        let pilot = pilot(timeline, stretch.end);
        text = set(text.clone(), &format!("{}/pilot", entry.path), pilot.clone())
            .or_else(|_| set(text, &entry.path, format!("(pilot: {pilot})")))?;
    }
    for (field, value) in [
        ("seconds", seconds.to_string()),
        ("seed", seed.to_string()),
        ("seeds", "1".to_owned()),
        ("expect", "[]".to_owned()),
    ] {
        text = set(text, field, value)?;
    }
    trial.scenario = trial
        .document
        .redrafted(&Arc::from(&*text))
        .parsed
        .map_err(|problems| problems[0].message.clone())?;
    let mut sandbox = trial.sandbox().map_err(|error| error.to_string())?;
    trial.start(&mut sandbox, &Run { seed, ..Run::default() });
    let (within, mut entered) =
        (|time: f64| ((time * 10.0).ceil() / 10.0 + 0.5).min(seconds), BTreeMap::new());
    let mut firsts = BTreeMap::new();
    for tick in 0..stretch.end {
        sandbox.decide(Controls::default()).map_err(|error| error.to_string())?;
        sandbox.advance();
        for (entity, mind) in sandbox
            .entities()
            .iter()
            .filter_map(|entity| Some((entity, sandbox.runtime.inspect(entity.body.id)?)))
        {
            firsts
                .entry((entity.role.name.clone(), mind.state().to_owned()))
                .or_insert(sandbox.seconds());
        }
        for entity in sandbox
            .entities()
            .iter()
            .filter(|entity| tick >= stretch.start.max(1) && !entity.role.is_summoned)
        {
            if let Some(mind) = sandbox
                .runtime
                .inspect(entity.body.id)
                .filter(|mind| mind.state_time() == 0.0 && mind.time() > 0.0)
            {
                entered
                    .entry((entity.role.name.clone(), mind.state().to_owned()))
                    .or_insert((entity.name().to_owned(), sandbox.seconds()));
            }
        }
    }
    let caught = sandbox
        .catches()
        .first
        .map_or("NeverCaught".to_owned(), |first| format!("Caught(within: {})", within(first)));
    let entered = entered.into_iter().take(MAX_EXPECTED).map(|((who, state), (entity, time))| {
        // One that was in that state before would pass at once.
        match firsts.get(&(who.clone(), state.clone())).filter(|first| **first < time) {
            None => format!("Enters(who: {who:?}, state: {state:?}, within: {})", within(time)),
            Some(_) => format!(
                "Eventually(lua: {:?}, within: {})",
                format!("time > {:.2} and state({entity:?}) == {state:?}", time - 0.02),
                within(time)
            ),
        }
    });
    set(text, "expect", list([caught].into_iter().chain(entered), "    "))
}
