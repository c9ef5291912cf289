//! What an enemy shows to the player. Each of these lasts until the enemy next thinks.

use glam::Vec2;

use super::{
    arguments::{Center, Color, NonNegative},
    declare::primitives,
    results::too_large,
};
use crate::{
    api::{Body, Zone},
    script::context::{Fault, MindContext},
    space::BodyIndex,
};

/// The most danger zones that one enemy shows in one tick.
const MAX_ZONES: usize = 256;

primitives!(
    /// Shows this enemy in a color for this tick: `"red"`, `"orange"`, `"yellow"`, `"green"`, `"blue"`,
    /// `"purple"`, `"pink"`, `"white"`, `"gray"`, or a code such as `"#ff8800"`.
    #[declare(Me, Function)]
    #[example = "me:tint(\"red\")"]
    fn tint(context: &mut MindContext, _this: BodyIndex, color: Color) {
        context.intent.telegraph.get_or_insert_default().tint = Some(color.0);
    }

    /// Makes this enemy blink for this tick.
    #[declare(Me, Function)]
    #[example = "if me.state_time < 0.5 then me:flash() end"]
    fn flash(context: &mut MindContext, _this: BodyIndex) {
        context.intent.telegraph.get_or_insert_default().flash = true;
    }

    /// Shows a symbol or a word over this enemy for this tick.
    #[declare(Me, Function)]
    #[example = "me:icon(\"!\")"]
    fn icon(context: &mut MindContext, _this: BodyIndex, text: &str) {
        context.intent.telegraph.get_or_insert_default().icon = Some(text.into());
    }

    /// Shows a bar over this enemy for this tick. It is empty at 0, and full at 1 or more.
    #[declare(Me, Function)]
    #[example = "me:meter(me.state_time / 2)"]
    fn meter(context: &mut MindContext, _this: BodyIndex, fraction: f32) {
        context.intent.telegraph.get_or_insert_default().meter = Some(fraction.clamp(0.0, 1.0));
    }

    /// Marks a disk as dangerous for this tick. The mark hurts no one.
    #[declare(Me, Function)]
    #[example = "me:danger_circle(player, 2)"]
    fn danger_circle(
        context: &mut MindContext,
        _this: BodyIndex,
        at: Center,
        radius: NonNegative,
    ) -> Result<(), Fault> {
        add_zone(context, Zone::disk(at.0, radius.0), "danger_circle")
    }

    /// Marks the lane from this enemy's center to `to` as dangerous for this tick. The lane is `width`
    /// meters wide, or else as wide as the enemy. The mark hurts no one.
    #[declare(Me, Function)]
    #[example = "me:danger_line(me.center + me.facing * 8)"]
    fn danger_line(
        context: &mut MindContext,
        this: &Body,
        to: Center,
        width: Option<NonNegative>,
    ) -> Result<(), Fault> {
        let along = to.0 - this.center();
        let lane = Zone::Box {
            center: this.center().midpoint(to.0),
            facing: along.normalize_or(Vec2::X),
            size: Vec2::new(along.length(), width.map_or(this.size.x, |width| width.0)),
        };
        add_zone(context, lane, "danger_line")
    }
);

fn add_zone(context: &mut MindContext, zone: Zone, function: &str) -> Result<(), Fault> {
    let zones = &mut context.intent.telegraph.get_or_insert_default().zones;
    if zones.len() == MAX_ZONES {
        return Err(Fault::new(format!(
            "this is past the limit of {MAX_ZONES} danger zones in one tick"
        )));
    }
    if !zone.is_finite() {
        return Err(too_large(function));
    }
    zones.push(zone);
    Ok(())
}
