//! The kinds of projectile, and a projectile in flight.

use std::mem::MaybeUninit;

use lurcher::{Projectile, ProjectileKind};

use super::{LurcherHits, attack::no_such_entry, hits_constant, read_hits};
use crate::{
    body::LurcherDeclaredBody,
    instance::{LurcherRuntime, with_instance, with_runtime},
    names::{LurcherName, intern, intern_optional, read_name, read_optional_name},
    pointers::{LurcherBool, Text, required},
    status::{LurcherStatus, Result},
    value::LurcherVec2,
};

/// A kind of projectile from `attacks.ron`, as docs/fights.md describes.
#[repr(C)]
pub struct LurcherProjectileKind {
    name: LurcherName,
    radius: f32,
    damage: f32,
    knockback: f32,
    impulse: f32,
    lifetime: f32,
    /// Subtract this from the velocity's y in each second, whichever way the game's y grows.
    gravity: f32,
    /// How many times it bounces off walls.
    bounces: u32,
    /// How many bodies it passes through.
    pierces: u32,
    through_walls: LurcherBool,
    hits: LurcherHits,
    /// The behavior that steers it, for `lurcher_attach_projectile`, or 0.
    script: LurcherName,
}

/// A projectile in flight. List it in each frame, so that scripts can dodge it.
#[repr(C)]
pub struct LurcherProjectile {
    /// The body that fired it.
    owner: u64,
    /// The name of its kind.
    kind: LurcherName,
    /// Its owner's team, such as "player". 0 stands for "enemy".
    team: LurcherName,
    position: LurcherVec2,
    velocity: LurcherVec2,
    radius: f32,
    hits: LurcherHits,
}

impl From<&ProjectileKind> for LurcherProjectileKind {
    fn from(kind: &ProjectileKind) -> Self {
        Self {
            name: intern(&kind.name),
            radius: kind.radius,
            damage: kind.damage,
            knockback: kind.knockback,
            impulse: kind.impulse,
            lifetime: kind.lifetime,
            gravity: kind.gravity,
            bounces: kind.bounces,
            pierces: kind.pierces,
            through_walls: kind.through_walls.into(),
            hits: hits_constant(kind.hits),
            script: intern_optional(kind.script.as_deref()),
        }
    }
}

impl LurcherProjectile {
    pub(crate) fn read(&self) -> Result<Projectile> {
        let kind = read_name(self.kind, "kind")?;
        let team = read_optional_name(self.team, "team")?.unwrap_or_else(|| "enemy".into());
        let mut projectile =
            Projectile::of_team(kind, self.owner, team, self.position.into(), self.radius);
        projectile.velocity = self.velocity.into();
        projectile.hits = read_hits(self.hits)?;
        Ok(projectile)
    }
}

/// Gives the kind of projectile called `name`, as a shot or a gun names it.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_get_projectile_kind(
    runtime: LurcherRuntime,
    name: LurcherName,
    kind: Option<&mut MaybeUninit<LurcherProjectileKind>>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        let (name, output) = (read_name(name, "name")?, required(kind, "kind")?);
        let unknown = || no_such_entry(runtime.vocabulary().attacks().find_projectile(&name).err());
        output.write((&runtime.projectile_kind(&name).ok_or_else(unknown)?).into());
        Ok(())
    })
}

/// Gives a projectile a mind that runs `script`, and gives its body. Keep that body at the projectile in each frame, steer
/// the projectile by the body's intent, and detach it when the projectile ends.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_attach_projectile(
    runtime: LurcherRuntime,
    id: u64,
    script: Text,
    projectile: Option<&LurcherProjectile>,
    declared: Option<&mut MaybeUninit<LurcherDeclaredBody>>,
) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let (projectile, output) =
            (required(projectile, "projectile")?.read()?, required(declared, "declared")?);
        let body = instance.runtime.attach_projectile(id, script.read("script")?, &projectile)?;
        let converted = LurcherDeclaredBody::new(
            Some(body.clone()),
            &body,
            instance.lent.attach_projectile.renewed(),
        );
        output.write(converted.inspect_err(|_| _ = instance.runtime.detach(id))?);
        Ok(())
    })
}
