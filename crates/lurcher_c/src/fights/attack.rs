//! An attack, with its shape and its guns.

use std::mem::MaybeUninit;

use lurcher::{Attack, AttackShape, Gun, diagnostic::Problem};

use super::{LurcherHits, hits_constant, read_hits};
use crate::{
    instance::{LurcherRuntime, with_runtime},
    names::{LurcherName, intern, read_name, read_optional_name},
    pointers::{Text, read_optional, required, write_optional},
    status::{Failure, LURCHER_UNKNOWN_NAME, LurcherStatus, Result},
    value::LurcherVec2,
};

/// One of the `LURCHER_SHAPE_` constants.
pub type LurcherShapeKind = u32;

/// The attack hits nothing itself.
pub const LURCHER_SHAPE_NONE: LurcherShapeKind = 0;
/// A rectangle of `size` at `offset`.
pub const LURCHER_SHAPE_BOX: LurcherShapeKind = 1;
/// A disk of `radius` at `offset`.
pub const LURCHER_SHAPE_CIRCLE: LurcherShapeKind = 2;
/// A slice of `degrees`, of a disk of `radius` around the attacker's center.
pub const LURCHER_SHAPE_ARC: LurcherShapeKind = 3;
/// A slice of `degrees` that extends `radius` past the attacker's edge.
pub const LURCHER_SHAPE_REACH: LurcherShapeKind = 4;

/// The shape of an attack. `lurcher_attack_stage` places it in the world.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct LurcherShape {
    kind: LurcherShapeKind,
    /// From the attacker's center, with x the way that the attacker faces.
    offset: LurcherVec2,
    size: LurcherVec2,
    radius: f32,
    degrees: f32,
}

/// The shots that an attack fires as its active phase begins.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct LurcherGun {
    /// The name of the kind of projectile, or 0 if the attack has no gun.
    projectile: LurcherName,
    /// The speed of each shot, or `LURCHER_UNSET` if the shooter's body decides.
    speed: f32,
    /// Unless this is `LURCHER_UNSET`, a shot does not fly, but hits at once whatever is this near.
    range: f32,
    /// The number of shots, up to 1,000.
    count: u32,
    /// The degrees from the first shot to the last.
    spread: f32,
    /// The seconds until the shooter can fire again.
    reload: f32,
    /// How far away enemies hear a player fire it.
    noise: f32,
}

/// An attack from `attacks.ron`, as docs/fights.md describes. It holds no pointer, so copy it for as long as it runs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherAttack {
    name: LurcherName,
    /// The seconds of each of the three phases. It can hit only in the second.
    startup: f32,
    active: f32,
    recovery: f32,
    /// The health that a hit takes. It also multiplies the damage of the gun's shots.
    damage: f32,
    /// The speed at which a hit throws its victim back.
    knockback: f32,
    /// A further shove, which moves a heavy victim less than a light one.
    impulse: f32,
    /// The speed at which the attacker moves ahead during the active phase.
    lunge: f32,
    hits: LurcherHits,
    shape: LurcherShape,
    gun: LurcherGun,
    /// If the attack has this, it takes the place of `gun` in a platformer.
    platformer_gun: LurcherGun,
}

impl LurcherShape {
    fn new(shape: Option<AttackShape>) -> Self {
        let none = Self::default();
        match shape {
            Some(AttackShape::Box { offset, size }) => {
                Self { kind: LURCHER_SHAPE_BOX, offset: offset.into(), size: size.into(), ..none }
            }
            Some(AttackShape::Circle { offset, radius }) => {
                Self { kind: LURCHER_SHAPE_CIRCLE, offset: offset.into(), radius, ..none }
            }
            Some(AttackShape::Arc { radius, degrees }) => {
                Self { kind: LURCHER_SHAPE_ARC, radius, degrees, ..none }
            }
            Some(AttackShape::Reach { meters, degrees }) => {
                Self { kind: LURCHER_SHAPE_REACH, radius: meters, degrees, ..none }
            }
            _ => none,
        }
    }

    fn read(&self) -> Result<Option<AttackShape>> {
        let Self { offset, size, radius, degrees, .. } = *self;
        Ok(Some(match self.kind {
            LURCHER_SHAPE_NONE => return Ok(None),
            LURCHER_SHAPE_BOX => AttackShape::Box { offset: offset.into(), size: size.into() },
            LURCHER_SHAPE_CIRCLE => AttackShape::Circle { offset: offset.into(), radius },
            LURCHER_SHAPE_ARC => AttackShape::Arc { radius, degrees },
            LURCHER_SHAPE_REACH => AttackShape::Reach { meters: radius, degrees },
            other => return Err(Failure::unknown_constant("LURCHER_SHAPE", other)),
        }))
    }
}

impl LurcherGun {
    fn new(gun: &Gun) -> Self {
        Self {
            projectile: intern(&gun.projectile),
            speed: write_optional(gun.speed),
            range: write_optional(gun.range),
            count: gun.count,
            spread: gun.spread,
            reload: gun.reload,
            noise: gun.noise,
        }
    }

    pub(super) fn read(&self) -> Result<Option<Gun>> {
        let Some(projectile) = read_optional_name(self.projectile, "projectile")? else {
            return Ok(None);
        };
        let mut gun = Gun::new(projectile);
        gun.speed = read_optional(self.speed);
        gun.range = read_optional(self.range);
        gun.count = self.count;
        gun.spread = self.spread;
        gun.reload = self.reload;
        gun.noise = self.noise;
        Ok(Some(gun))
    }
}

impl LurcherAttack {
    pub(crate) fn new(attack: &Attack) -> Self {
        Self {
            name: intern(&attack.name),
            startup: attack.startup,
            active: attack.active,
            recovery: attack.recovery,
            damage: attack.damage,
            knockback: attack.knockback,
            impulse: attack.impulse,
            lunge: attack.lunge,
            hits: hits_constant(attack.hits),
            shape: LurcherShape::new(attack.shape),
            gun: attack.gun.as_ref().map(LurcherGun::new).unwrap_or_default(),
            platformer_gun: attack.platformer_gun.as_ref().map(LurcherGun::new).unwrap_or_default(),
        }
    }

    pub(super) fn read(&self) -> Result<Attack> {
        let mut attack = Attack::new(read_name(self.name, "name")?);
        attack.startup = self.startup;
        attack.active = self.active;
        attack.recovery = self.recovery;
        attack.damage = self.damage;
        attack.knockback = self.knockback;
        attack.impulse = self.impulse;
        attack.lunge = self.lunge;
        attack.hits = read_hits(self.hits)?;
        attack.shape = self.shape.read()?;
        attack.gun = self.gun.read()?;
        attack.platformer_gun = self.platformer_gun.read()?;
        Ok(attack)
    }
}

/// Makes the failure for an attack or a projectile that the game does not have.
pub(super) fn no_such_entry(problem: Option<Problem>) -> Failure {
    let parts =
        problem.into_iter().flat_map(|problem| [Some(problem.message), problem.help]).flatten();
    Failure::new(LURCHER_UNKNOWN_NAME, parts.collect::<Vec<_>>().join("; "))
}

/// Gives the attack called `name`, as for a player's weapon. An enemy's action comes with its attack.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_get_attack(
    runtime: LurcherRuntime,
    name: Text,
    attack: Option<&mut MaybeUninit<LurcherAttack>>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        let (name, output) = (name.read("name")?, required(attack, "attack")?);
        let unknown = || no_such_entry(runtime.vocabulary().attacks().find_attack(name).err());
        output.write(LurcherAttack::new(&runtime.attack(name).ok_or_else(unknown)?));
        Ok(())
    })
}
