//! What `lurcher replay` has found, and how it is printed as text and as JSON.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::output::{JsonDiagnostic, counted};
use crate::tools::world::World;
use lurcher::{BodyId, Runtime, introspect::Explanation};

#[derive(Default)]
pub(super) struct ReplayReport {
    pub tick_count: usize,
    /// Whether the recording's file ends before its end was written.
    pub is_truncated: bool,
    /// How often a tick does not follow from the one before.
    pub breaks: usize,
    pub faults: Vec<JsonDiagnostic>,
    /// The first tick whose result was not the recorded one.
    pub diverged_at: Option<u64>,
    /// The likely cause of the divergence. It is `None` if other scripts had taken over by then, since a difference is
    /// then expected.
    pub cause: Option<String>,
    /// The enemies whose intent was ever not the recorded one, by name.
    pub differences: BTreeMap<String, IntentDifference>,
    /// The answer to `--why`.
    pub explained: Option<WhyAnswer>,
}

/// When one enemy's intent was not the recorded one.
pub(super) struct IntentDifference {
    first_tick: u64,
    tick_count: u64,
}

/// What one enemy's script did in one tick.
pub(super) struct WhyAnswer {
    pub tick: u64,
    /// The enemy's name, as the user typed it.
    pub enemy: String,
    pub explanation: Explanation,
    /// The result of [`scores_json`].
    pub scores: Value,
}

impl ReplayReport {
    /// Counts a tick in which an enemy's intent was not the recorded one.
    pub fn add_difference(&mut self, enemy: &str, tick: u64) {
        let first = IntentDifference { first_tick: tick, tick_count: 0 };
        self.differences.entry(enemy.to_owned()).or_insert(first).tick_count += 1;
    }

    /// Returns the report as JSON. `world` is at the end of the replay.
    pub fn json(&self, world: &dyn World) -> Value {
        let mut differences = Vec::new();
        for (enemy, IntentDifference { first_tick, tick_count }) in &self.differences {
            differences.push(json!({ "enemy": enemy, "first": first_tick, "ticks": tick_count }));
        }
        let mut json = json!({
            "truncated": self.is_truncated,
            "breaks": self.breaks,
            "faults": self.faults,
            "hash": format!("{:016x}", world.hash()),
            "ticks": self.tick_count,
            "diverged_at": self.diverged_at,
            "differences": differences,
            "cause": self.cause,
        });
        if let Some(explained) = &self.explained {
            explained.add_to_json(&mut json);
        }
        json
    }

    /// Returns the report as text. `world` is at the end of the replay.
    pub fn text(&self, world: &dyn World) -> String {
        let ticks = counted(self.tick_count, "tick", "ticks");
        let mut lines = vec![format!("Replayed {ticks} to the hash {:016x}.", world.hash())];
        lines.push(match (self.diverged_at, &self.cause) {
            (None, _) => "Every tick came out as it was recorded.".to_owned(),
            (Some(tick), None) => format!("With these scripts it first differs at tick {tick}."),
            (Some(tick), Some(cause)) => format!("It diverged at tick {tick}. {cause}"),
        });
        if world.physics().is_none() {
            let note = "This is a game's own recording. Its physics is not run again: bodies go where they went.";
            lines.push(note.to_owned());
        }

        if self.breaks > 0 {
            let breaks = counted(self.breaks, "break", "breaks");
            lines.push(format!("It has {breaks}, where ticks are missing or the game started anew from another state."));
        }
        for (enemy, IntentDifference { first_tick, tick_count }) in &self.differences {
            let ticks = counted(*tick_count as usize, "tick", "ticks");
            lines.push(format!(
                "  {enemy} asks for something else in {ticks}, from tick {first_tick}"
            ));
        }
        if let Some(explained) = &self.explained {
            lines.extend(explained.lines());
        }
        lines.join("\n")
    }
}

impl WhyAnswer {
    /// Adds the explanation's fields to the top level of the report's JSON object.
    fn add_to_json(&self, json: &mut Value) {
        let mut calls = Vec::new();
        let mut reads = Vec::new();
        for line in &self.explanation.lines {
            for used in &line.uses {
                let list = if used.is_field { &mut reads } else { &mut calls };
                list.push(json!({
                    "name": used.name,
                    "file": line.file,
                    "line": line.line,
                    "on": used.subject,
                    "arguments": used.arguments,
                    "results": used.results,
                    "reason": used.reason,
                }));
            }
        }

        let objects = [
            json!(self.explanation),
            json!({ "tick": self.tick, "calls": calls, "reads": reads, "scores": self.scores }),
        ];
        for (name, value) in objects.iter().filter_map(Value::as_object).flatten() {
            json[name] = value.clone();
        }
    }

    fn lines(&self) -> Vec<String> {
        let Self { tick, enemy, explanation, scores } = self;
        let mut lines = vec![format!("\nAt tick {tick}, {enemy}: {}", explanation.state_summary())];
        if !explanation.ran {
            lines.push(format!("  {}", Explanation::DID_NOT_RUN));
        }
        for line in &explanation.lines {
            lines.push(format!("  {}:{}  {}", line.file, line.line, line.text));
            lines.extend(line.values.iter().map(|value| format!("      {value}")));
            for used in &line.uses {
                let reason = used.reason.as_ref().map(|reason| format!(", since {reason}"));
                lines.push(format!("      {used}{}", reason.unwrap_or_default()));
            }
            lines.extend(line.conditions.iter().map(|condition| format!("      {condition}")));
            lines.extend(line.returned.iter().map(|value| format!("      returns {value}")));
        }
        if let Some(scores) = scores.as_object() {
            lines.extend(scores.iter().map(|(name, score)| format!("  {name} scores {score}")));
        }
        for slot in &explanation.memory {
            lines.push(format!("  mem.{} went from {} to {}", slot.name, slot.before, slot.after));
        }
        if let Some(fault) = &explanation.fault {
            lines.push(format!("  parked by {fault}"));
        }
        lines
    }
}

/// Returns an object with the scores that an enemy gave to nodes and to the options of `me:choose`, by name.
pub(super) fn scores_json(runtime: &Runtime, id: BodyId) -> Value {
    let Some(mind) = runtime.inspect(id) else { return json!({}) };
    let nodes = mind.scores().iter().map(|score| (&*score.node, score.total));
    let options = mind.options().map(|(name, score, _)| (name, Some(score)));
    json!(nodes.chain(options).collect::<BTreeMap<_, _>>())
}
