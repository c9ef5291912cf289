//! What a script shows to whoever is inspecting it. With no one looking, nothing is kept.

use super::{
    Argument, Arguments, Entry, LOOSE_ENTRY, Owner, ReturnValue,
    convert::{Center, Meters},
};
use crate::{
    mind::Mark,
    script::{
        host::Host,
        vm::{Lua, Outcome},
    },
    space::BodyIndex,
};

const MAX_MEASURES: usize = 16;
const MAX_WATCHED: usize = 32;

pub(super) const ME: &[Entry] = members! { Me, turn:
    /// Reports a number for `lurcher sweep` to compare. The last that it gives under a name counts.
    #[example = "me:measure(\"gap\", me:distance_to(player))"]
    fn measure(turn, this: BodyIndex, name: &str, value: f32) -> () {
        let measures = &mut turn.extras().measures;
        measures.retain(|(own, _)| **own != *name);
        if measures.len() == MAX_MEASURES {
            return Err(crate::script::fault::Fault::new(format!("`{name}` is past the limit of {MAX_MEASURES} measures")));
        }
        measures.push((name.into(), value));
    }

    /// Draws a line for this tick, while this enemy is inspected.
    #[example = "me:draw_line(me, player)"]
    fn draw_line(turn, this: BodyIndex, from: Center, to: Center) -> () { turn.mark(|| Mark::Line { from: from.0, to: to.0 }) }

    /// Draws a circle for this tick, while this enemy is inspected.
    #[example = "me:draw_circle(player, 2)"]
    fn draw_circle(turn, this: BodyIndex, at: Center, radius: Meters) -> () { turn.mark(|| Mark::Circle { at: at.0, radius: radius.0 }) }

    /// Draws a few words for this tick, while this enemy is inspected.
    #[example = "me:draw_label(player, \"prey\")"]
    fn draw_label(turn, this: BodyIndex, at: Center, text: &str) -> () { turn.mark(|| Mark::Label { at: at.0, text: text.to_owned() }) }
};

pub(super) const LOOSE: &[Entry] = &[Entry {
    owner: Owner::Me,
    name: "watch",
    arguments: &[("this", "Body"), ("name", "string"), ("value", "any")],
    doc: "Shows a value in the inspector for this tick. A number can be plotted.",
    example: "me:watch(\"distance\", me:distance_to(player))",
    run: watch,
    ..LOOSE_ENTRY
}];

fn watch(lua: &mut Lua, host: &mut Host) -> Outcome {
    // Small enough to read for free, since being watched must not change what a call costs.
    let limits = crate::Limits { memory_values: 64, ..host.limits.clone() };
    let mut arguments = Arguments::new(lua, host.scene(), "watch");
    let name: &str = arguments.next::<BodyIndex>("this").and(arguments.next("name"))?;
    if host.turn("watch")?.notes.as_ref().is_some_and(|notes| notes.values.len() < MAX_WATCHED) {
        let name = name.to_owned();
        let value = host.read(lua, 3, &name, &limits);
        let value =
            value.unwrap_or_else(|_| crate::script::fault::describe(lua, 3).as_str().into());
        if let Some(notes) = &mut host.turn("watch")?.notes {
            notes.values.retain(|(own, _)| *own != name);
            notes.values.push((name, value));
        }
    }
    ().push(lua, "watch")
}
