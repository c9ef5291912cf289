//! Firing projectiles, seeing attacks and projectiles coming, and what an enemy asks of its own body.

use glam::Vec2;

use super::{
    arguments::{Center, FieldChange, FieldName, NonNegative, Point},
    declare::primitives,
    results::{PROBE_STEPS, SeenProjectile},
};
use crate::{
    api::{Body, Limits, Projectile, Shot, Value},
    script::context::{Fault, GameContext, MindContext, PureContext},
    space::BodyIndex,
};

/// The most projectiles that one enemy fires in one tick.
const MAX_SHOTS: usize = 10_000;

primitives!(
    /// Returns whether the shape of `attack`, made by this body as it stands and faces now, would
    /// reach `other`, with no wall between them.
    #[declare(Body, Function)]
    #[example = "if me:would_hit(\"stab\", player) then me:act(\"stab\") end"]
    fn would_hit(
        context: &mut GameContext,
        this: &Body,
        attack: &str,
        other: &Body,
    ) -> Result<bool, Fault> {
        let zone = context.schema.vocabulary.attacks().find_attack(attack)?.zone(this);
        context.charge(PROBE_STEPS)?;
        Ok(zone.is_some_and(|zone| zone.overlaps(other))
            && context.scene().ray(this.center(), other.center()).is_none())
    }

    /// Fires one projectile of this kind, from `from` or else from this enemy's center. Call it as
    /// often as a pattern needs, up to 10,000 times in a tick.
    #[declare(Me, Function)]
    #[example = "me:fire(\"pellet\", me:direction_to(player) * 8)"]
    fn fire(
        context: &mut MindContext,
        this: &Body,
        kind: &str,
        velocity: Vec2,
        from: Option<Center>,
    ) -> Result<(), Fault> {
        let kind = context.schema.vocabulary.attacks().find_projectile(kind)?.name.clone();
        let shots = &mut context.intent.requests.get_or_insert_default().shots;
        if shots.len() == MAX_SHOTS {
            let limit = Limits::count_text(MAX_SHOTS);
            return Err(Fault::new(format!(
                "this is past the limit of {limit} projectiles in one tick"
            )));
        }
        shots.push(Shot { kind, from: from.map_or(this.center(), |from| from.0), velocity });
        Ok(())
    }

    /// Returns a list of the projectiles within `radius` meters, nearest first, or only those of one `kind`.
    /// Each has a `kind`, a `position`, a `velocity`, a `radius` and an `owner`, and is `hostile` if it can
    /// hit this enemy.
    #[declare(Me, Function)]
    #[example = "for _, shot in me:projectiles(5) do print(shot.kind) end"]
    fn projectiles(
        context: &mut PureContext,
        this: &Body,
        radius: NonNegative,
        kind: Option<String>,
    ) -> Result<Vec<SeenProjectile>, Fault> {
        let all = &context.observed().projectiles;
        let distance = |projectile: &Projectile| projectile.position.distance(this.center());
        let is_wanted = |projectile: &&Projectile| {
            distance(projectile) <= radius.0
                && kind.as_deref().is_none_or(|kind| *projectile.kind == *kind)
        };
        let mut found: Vec<&Projectile> = all.iter().filter(is_wanted).collect();
        context.charge(all.len() / 16 + found.len() * PROBE_STEPS)?;

        found.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        Ok(found.into_iter().map(|projectile| describe(projectile, this, None)).collect())
    }

    /// Returns the hostile projectile that would hit this enemy first if the enemy stood still for
    /// `seconds`, or nil. A projectile that passes within `margin` meters counts as a hit. The result
    /// is as for `projectiles`, with the `seconds` until the hit. Walls and gravity are left out.
    #[declare(Me, Function)]
    #[example = "local shot = me:incoming(0.5)"]
    fn incoming(
        context: &mut PureContext,
        this: &Body,
        seconds: NonNegative,
        margin: Option<NonNegative>,
    ) -> Result<Option<SeenProjectile>, Fault> {
        let all = &context.observed().projectiles;
        context.charge(all.len() / 8)?;

        let mut target = this.clone();
        target.size += 2.0 * margin.map_or(0.0, |margin| margin.0);
        let hits = all.iter().filter_map(|projectile| {
            let end = projectile.position + projectile.velocity * seconds.0;
            let fraction = projectile.first_touch(end, &target)?;
            projectile.threatens(this).then_some((projectile, fraction * seconds.0))
        });
        let first = hits.min_by(|(_, a), (_, b)| a.total_cmp(b));
        Ok(first.map(|(projectile, seconds)| describe(projectile, this, Some(seconds))))
    }

    /// Asks the game to change a field of this enemy's body, which the vocabulary must mark
    /// `settable`. The new value shows on the next tick, and lasts. With nil, the field goes back to
    /// the value that the body started with.
    #[declare(Me, Function)]
    #[example = "me:set(\"invulnerable\", true)"]
    fn set(context: &mut MindContext, _this: BodyIndex, field: FieldName, value: FieldChange) {
        let changes = &mut context.intent.requests.get_or_insert_default().field_changes;
        changes.retain(|(name, _)| *name != field.0);
        changes.push((field.0, value.0));
    }

    /// Asks the game to put this enemy at `point` at once.
    #[declare(Me, Function)]
    #[example = "me:teleport(player.position - player.facing * 2)"]
    fn teleport(context: &mut MindContext, _this: BodyIndex, point: Point) {
        context.intent.requests.get_or_insert_default().teleport = Some(point.0);
    }

    /// Asks the game to remove this enemy after this tick, with no death and no respawn.
    #[declare(Me, Function)]
    #[example = "if me.time > 5 then me:despawn() end"]
    fn despawn(context: &mut MindContext, _this: BodyIndex) {
        context.intent.requests.get_or_insert_default().despawns = true;
    }

    /// The body that spawned or fired this one. It is nil if there is none, and while that body is absent.
    #[declare(Me, Field)]
    #[example = "if me.owner then me:move(me:seek(me.owner)) end"]
    fn owner(context: &mut PureContext, _this: BodyIndex) -> Option<BodyIndex> {
        context.frame.find(context.mind.owner?)
    }
);

/// Describes a projectile as `me` sees it. `seconds` is the time until it hits, if that is known.
fn describe(projectile: &Projectile, me: &Body, seconds: Option<f32>) -> SeenProjectile {
    SeenProjectile(Value::record([
        ("kind", Value::Text(projectile.kind.clone())),
        ("position", projectile.position.into()),
        ("velocity", projectile.velocity.into()),
        ("radius", projectile.radius.into()),
        ("owner", projectile.owner.into()),
        ("hostile", projectile.threatens(me).into()),
        ("seconds", seconds.into()),
    ]))
}
