//! Timers, sleep, and the waits of a sequence.

use super::{arguments::NonNegative, declare::primitives};
use crate::{
    mind::TIME_SLACK,
    script::context::{Fault, MindContext},
    space::BodyIndex,
};

/// The most timers that one enemy has running.
const MAX_TIMERS: usize = 64;
/// The most waits in one step whose lengths are remembered.
const MAX_WAITS: usize = 64;

primitives!(
    /// Sets the timer called `name` to run out in `seconds`. A timer keeps running when the state
    /// changes.
    #[declare(Me, Function)]
    #[example = "me:set_timer(\"search\", 5)"]
    fn set_timer(
        context: &mut MindContext,
        _this: BodyIndex,
        name: &str,
        seconds: NonNegative,
    ) -> Result<(), Fault> {
        start_timer(context, name, seconds.0)
    }

    /// Returns the seconds left on a timer or a cooldown. The result is 0 if the timer has run out
    /// or was never set.
    #[declare(Me, Function)]
    #[example = "local gives_up = me:timer(\"search\") == 0"]
    fn timer(context: &mut MindContext, _this: BodyIndex, name: &str) -> f64 {
        seconds_left(context, name)
    }

    /// Returns true if the timer called `name` has run out, and in that case sets it to `seconds`
    /// again.
    #[declare(Me, Function)]
    #[example = "if me:cooldown(\"punch\", 1.5) then me:impulse_toward(player, 12) end"]
    fn cooldown(
        context: &mut MindContext,
        _this: BodyIndex,
        name: &str,
        seconds: NonNegative,
    ) -> Result<bool, Fault> {
        let has_run_out = seconds_left(context, name) == 0.0;
        if has_run_out {
            start_timer(context, name, seconds.0)?;
        }
        Ok(has_run_out)
    }

    /// Stops this enemy from thinking until an event comes, an action ends, or `seconds` have
    /// passed. Meanwhile the enemy keeps up this tick's force or velocity. Use it in plain states.
    /// In a sequence, use `wait`.
    #[declare(Me, Function)]
    #[example = "if me:distance_to(player) > 30 then me:sleep(0.5) end"]
    fn sleep(
        context: &mut MindContext,
        _this: BodyIndex,
        seconds: Option<NonNegative>,
    ) -> Result<(), Fault> {
        if context.scratch.step.is_some() {
            return Err(Fault::new("`sleep` does not work in a step of a `sequence`")
                .help("use `me:wait`, or sleep in a plain state"));
        }
        context.pending.changes_mut().sleep = Some(seconds.map_or(f32::MAX, |seconds| seconds.0));
        Ok(())
    }

    /// Stays in this step of a sequence until the step is `seconds` old. With no `seconds`, it
    /// stays for this tick.
    #[declare(Me, Function)]
    #[example = "me:wait(0.5)"]
    fn wait(
        context: &mut MindContext,
        _this: BodyIndex,
        seconds: Option<NonNegative>,
    ) -> Result<(), Fault> {
        hold_step(context, "wait", seconds, false)
    }

    /// Stays in this step of a sequence until `event` comes or `seconds` have passed. Returns true
    /// once the event has come.
    #[declare(Me, Function)]
    #[example = "if me:wait_for(\"touch\", 2) then print(\"got you\") end"]
    fn wait_for(
        context: &mut MindContext,
        _this: BodyIndex,
        event: &str,
        seconds: Option<NonNegative>,
    ) -> Result<bool, Fault> {
        context.schema.vocabulary.event(event)?;
        let has_come = context.extras_mut().sequence.heard.iter().any(|name| **name == *event);
        hold_step(context, "wait_for", seconds, has_come)?;
        Ok(has_come)
    }
);

fn seconds_left(context: &MindContext, name: &str) -> f64 {
    context.extras().map_or(0.0, |extras| extras.timers.seconds_left(name, context.mind.time))
}

fn start_timer(context: &mut MindContext, name: &str, seconds: f32) -> Result<(), Fault> {
    let now = context.mind.time;
    let timers = &mut context.extras_mut().timers.ends;
    timers.retain(|(other_name, end)| **other_name != *name && *end > now);
    if timers.len() == MAX_TIMERS {
        let message = format!("`{name}` is past the limit of {MAX_TIMERS} running timers");
        return Err(Fault::new(message));
    }
    timers.push((name.into(), now + f64::from(seconds)));
    Ok(())
}

/// Makes the running step run again on the next tick, unless `is_over` or the step is `seconds` old.
fn hold_step(
    context: &mut MindContext,
    function: &str,
    seconds: Option<NonNegative>,
    is_over: bool,
) -> Result<(), Fault> {
    let Some(mut step) = context.scratch.step else {
        return Err(Fault::new(format!("`{function}` works only in a step of a `sequence`"))
            .help("in a plain state, compare `me.state_time` with the delay"));
    };

    let lengths = &mut context.extras_mut().sequence.waits;
    let mut has_time_left = true;
    if let Some(NonNegative(seconds)) = seconds {
        // A wait keeps the length that it first had, so that a random length is rolled only once.
        let index = step.timed_waits;
        if index == lengths.len() && index < MAX_WAITS {
            lengths.push(seconds);
        }
        let length = lengths.get(index).copied().unwrap_or(seconds);
        has_time_left = step.age + TIME_SLACK < f64::from(length);
        step.timed_waits += 1;
    }

    step.is_waiting |= has_time_left && !is_over;
    context.scratch.step = Some(step);
    Ok(())
}
