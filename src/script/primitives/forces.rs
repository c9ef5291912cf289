//! The most direct ways to move: forces, impulses, a velocity and a facing.

use glam::Vec2;

use super::{arguments::Point, declare::primitives, results::finite};
use crate::{
    api::Body,
    script::context::{Fault, MindContext, PureContext, Remark},
    space::BodyIndex,
    steer,
};

primitives!(
    /// Pushes this enemy for this tick, with a force in newtons. Several pushes add up.
    #[declare(Me, Function)]
    #[example = "me:push(vec(0, 10))"]
    fn push(context: &mut MindContext, _this: BodyIndex, force: Vec2) -> Result<(), Fault> {
        add_force(context, force, "push")
    }

    /// Pushes this enemy toward `point` with `force` newtons. A negative force pushes it away.
    #[declare(Me, Function)]
    #[example = "me:push_toward(player, 14)"]
    fn push_toward(
        context: &mut MindContext,
        this: &Body,
        point: Point,
        force: f32,
    ) -> Result<(), Fault> {
        add_force(context, steer::toward(this.position, point.0, force), "push_toward")?;
        context.intent.aim = Some(point.0);
        Ok(())
    }

    /// Gives this enemy one sudden shove, in newton-seconds. Several impulses add up.
    #[declare(Me, Function)]
    #[example = "me:impulse(vec(5, 0))"]
    fn impulse(context: &mut MindContext, _this: BodyIndex, impulse: Vec2) -> Result<(), Fault> {
        context.intent.impulse = finite(context.intent.impulse + impulse, "impulse")?;
        Ok(())
    }

    /// Gives this enemy one sudden shove toward `point`, of `strength` newton-seconds, as for a
    /// punch.
    #[declare(Me, Function)]
    #[example = "me:impulse_toward(player, 12)"]
    fn impulse_toward(
        context: &mut MindContext,
        this: &Body,
        point: Point,
        strength: f32,
    ) -> Result<(), Fault> {
        let impulse = steer::toward(this.position, point.0, strength);
        context.intent.impulse = finite(context.intent.impulse + impulse, "impulse_toward")?;
        Ok(())
    }

    /// Moves this enemy at `velocity` for this tick, with no momentum. The last call in a tick
    /// wins.
    #[declare(Me, Function)]
    #[example = "me:move(vec(2, 0))"]
    fn r#move(context: &mut MindContext, this: &Body, velocity: Vec2) {
        set_velocity(context, this, velocity, "move");
    }

    /// Makes this enemy look along `direction`. A zero vector changes nothing.
    #[declare(Me, Function)]
    #[example = "me:face(me:direction_to(player))"]
    fn face(context: &mut MindContext, _this: BodyIndex, direction: Vec2) {
        if direction != Vec2::ZERO {
            context.intent.facing = Some(steer::toward(Vec2::ZERO, direction, 1.0));
        }
    }
);

/// Adds to the intent's force. If the sum is not finite, the fault blames `function`.
#[inline(always)]
pub(super) fn add_force(
    context: &mut MindContext,
    force: Vec2,
    function: &str,
) -> Result<(), Fault> {
    context.intent.force = finite(context.intent.force + force, function)?;
    Ok(())
}

/// Sets the intent's velocity, and warns in the name of `function` if the body will ignore its y.
#[inline(always)]
pub(super) fn set_velocity(
    context: &mut MindContext,
    body: &Body,
    velocity: Vec2,
    function: &'static str,
) {
    context.intent.velocity = Some(velocity);
    if ignores_y(context, body, velocity) {
        context.remark(Some(Remark::WalkerWithY(function)));
    }
}

/// A walker takes only the x of a velocity.
#[inline(always)]
fn ignores_y(context: &PureContext, body: &Body, velocity: Vec2) -> bool {
    /// In meters a second. Less than this comes of two bodies on one floor not being quite level.
    const NOTICEABLE_SPEED: f32 = 0.05;
    context.walks(body) && velocity.y.abs() > NOTICEABLE_SPEED
}
