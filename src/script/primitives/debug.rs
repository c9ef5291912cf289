//! What a script shows to whoever is inspecting or measuring it.

use super::{
    arguments::{Center, NonNegative, WatchedValue},
    declare::primitives,
};
use crate::{
    mind::Mark,
    script::context::{Fault, MindContext, PureContext},
    space::BodyIndex,
};

/// The most names that one enemy measures under.
const MAX_MEASURES: usize = 16;
/// The most values that one enemy shows in one tick.
const MAX_WATCHED: usize = 32;

primitives!(
    /// Reports a number for `lurcher sweep` to compare. The last number that is given under a name
    /// is the one that counts.
    #[declare(Me, Function)]
    #[example = "me:measure(\"gap\", me:distance_to(player))"]
    fn measure(
        context: &mut MindContext,
        _this: BodyIndex,
        name: &str,
        value: f32,
    ) -> Result<(), Fault> {
        let measures = &mut context.extras_mut().measures;
        measures.retain(|(other_name, _)| **other_name != *name);
        if measures.len() == MAX_MEASURES {
            return Err(Fault::new(format!(
                "`{name}` is past the limit of {MAX_MEASURES} measures"
            )));
        }
        measures.push((name.into(), value));
        Ok(())
    }

    /// Draws a line for this tick, if this enemy is being inspected.
    #[declare(Me, Function)]
    #[example = "me:draw_line(me, player)"]
    fn draw_line(context: &mut PureContext, _this: BodyIndex, from: Center, to: Center) {
        context.mark(|| Mark::Line { from: from.0, to: to.0 });
    }

    /// Draws a circle for this tick, if this enemy is being inspected.
    #[declare(Me, Function)]
    #[example = "me:draw_circle(player, 2)"]
    fn draw_circle(context: &mut PureContext, _this: BodyIndex, at: Center, radius: NonNegative) {
        context.mark(|| Mark::Circle { at: at.0, radius: radius.0 });
    }

    /// Draws a few words for this tick, if this enemy is being inspected.
    #[declare(Me, Function)]
    #[example = "me:draw_label(player, \"prey\")"]
    fn draw_label(context: &mut PureContext, _this: BodyIndex, at: Center, text: &str) {
        context.mark(|| Mark::Label { at: at.0, text: text.to_owned() });
    }

    /// Shows a value in the inspector for this tick. If the value is a number, it can be plotted.
    #[declare(Me, LenientFunction)]
    #[example = "me:watch(\"distance\", me:distance_to(player))"]
    fn watch(context: &mut PureContext, _this: BodyIndex, name: &str, value: WatchedValue) {
        if let Some(value) = value.0
            && let Some(debug) = &mut context.debug
            && debug.watch_values.len() < MAX_WATCHED
        {
            debug.watch_values.retain(|(other_name, _)| other_name != name);
            debug.watch_values.push((name.to_owned(), value));
        }
    }
);
