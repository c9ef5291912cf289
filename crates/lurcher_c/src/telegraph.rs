//! What an enemy shows to the player, and the zones that warnings and attacks cover.

use lurcher::{SightCone, Telegraph, Zone};

use crate::{
    pointers::{Arena, LurcherBool, Text, write_optional},
    status::{Failure, Result},
    value::LurcherVec2,
};

/// One of the `LURCHER_ZONE_` constants.
pub type LurcherZoneKind = u32;

/// No zone, as for an attack with no shape.
pub const LURCHER_ZONE_NONE: LurcherZoneKind = 0;
/// A rectangle of `size`, whose length lies along `facing`.
pub const LURCHER_ZONE_BOX: LurcherZoneKind = 1;
/// A slice of a disk of `radius`, whose middle is along `facing`. With 360 `degrees` it is the whole disk.
pub const LURCHER_ZONE_ARC: LurcherZoneKind = 2;

/// A place in the world that an attack covers, or that an enemy warns of.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct LurcherZone {
    kind: LurcherZoneKind,
    center: LurcherVec2,
    facing: LurcherVec2,
    size: LurcherVec2,
    radius: f32,
    degrees: f32,
    /// Whether a body's center must be within an arc's angle, and not just some part of the body.
    needs_center: LurcherBool,
}

/// An enemy's field of view, with its tip at the enemy's center. Walls cut it short.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherSightCone {
    facing: LurcherVec2,
    range: f32,
    degrees: f32,
    /// How near the enemy is to noticing a body in the cone, from 0 to 1.
    alertness: f32,
}

/// The warnings that an enemy shows in one tick. They are only for display.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherTelegraph {
    has_tint: LurcherBool,
    /// The color to draw the body in: red, green and blue in sRGB.
    tint: [u8; 3],
    /// Whether the body blinks.
    flash: LurcherBool,
    /// How full a bar over the body is, from 0 to 1, or `LURCHER_UNSET` for no bar.
    meter: f32,
    /// A symbol or a word to show over the body, or NULL.
    icon: Text,
    /// The places that are about to be dangerous.
    zones: *const LurcherZone,
    zone_count: usize,
    cones: *const LurcherSightCone,
    cone_count: usize,
}

impl LurcherZone {
    pub(crate) fn new(zone: Option<Zone>) -> Self {
        match zone {
            Some(Zone::Box { center, facing, size, .. }) => Self {
                kind: LURCHER_ZONE_BOX,
                center: center.into(),
                facing: facing.into(),
                size: size.into(),
                ..Self::default()
            },
            Some(Zone::Arc { center, facing, radius, degrees, needs_center, .. }) => Self {
                kind: LURCHER_ZONE_ARC,
                center: center.into(),
                facing: facing.into(),
                radius,
                degrees,
                needs_center: needs_center.into(),
                ..Self::default()
            },
            _ => Self::default(),
        }
    }

    pub(crate) fn read(&self) -> Result<Option<Zone>> {
        let (center, facing) = (self.center.into(), self.facing.into());
        match self.kind {
            LURCHER_ZONE_NONE => Ok(None),
            LURCHER_ZONE_BOX => Ok(Some(Zone::rectangle(center, facing, self.size.into()))),
            LURCHER_ZONE_ARC => Ok(Some(Zone::arc(
                center,
                facing,
                self.radius,
                self.degrees,
                self.needs_center != 0,
            ))),
            other => Err(Failure::unknown_constant("LURCHER_ZONE", other)),
        }
    }
}

impl From<&SightCone> for LurcherSightCone {
    fn from(cone: &SightCone) -> Self {
        Self {
            facing: cone.facing.into(),
            range: cone.range,
            degrees: cone.degrees,
            alertness: cone.alertness,
        }
    }
}

impl LurcherTelegraph {
    pub(crate) fn new(telegraph: &Telegraph, arena: &Arena) -> Self {
        Self {
            has_tint: telegraph.tint.is_some().into(),
            tint: telegraph.tint.unwrap_or_default(),
            flash: telegraph.flash.into(),
            meter: write_optional(telegraph.meter),
            icon: arena.optional_text(telegraph.icon.as_deref()),
            zones: arena.list(telegraph.zones.iter().map(|zone| LurcherZone::new(Some(*zone)))),
            zone_count: telegraph.zones.len(),
            cones: arena.list(telegraph.cones.iter().map(LurcherSightCone::from)),
            cone_count: telegraph.cones.len(),
        }
    }
}
