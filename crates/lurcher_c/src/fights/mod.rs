//! Attacks and projectiles as data, and the functions by which the workbench decides a hit.

mod attack;
mod geometry;
mod projectile;

pub(crate) use attack::LurcherAttack;
use lurcher::Hits;
pub(crate) use projectile::LurcherProjectile;

use crate::status::{Failure, Result};

/// The bodies that an attack or a projectile can hit: one of the `LURCHER_HITS_` constants. It never hits its maker. A body's
/// team is its field "team", or else "player" for a body with that tag, and "enemy" for any other.
pub type LurcherHits = u32;

/// The bodies of any other team.
pub const LURCHER_HITS_FOES: LurcherHits = 0;
/// The bodies of any other team, and every player.
pub const LURCHER_HITS_FOES_AND_PLAYERS: LurcherHits = 1;
/// Every body.
pub const LURCHER_HITS_EVERYONE: LurcherHits = 2;

fn hits_constant(hits: Hits) -> LurcherHits {
    match hits {
        Hits::FoesAndPlayers => LURCHER_HITS_FOES_AND_PLAYERS,
        Hits::Everyone => LURCHER_HITS_EVERYONE,
        _ => LURCHER_HITS_FOES,
    }
}

fn read_hits(hits: LurcherHits) -> Result<Hits> {
    match hits {
        LURCHER_HITS_FOES => Ok(Hits::Foes),
        LURCHER_HITS_FOES_AND_PLAYERS => Ok(Hits::FoesAndPlayers),
        LURCHER_HITS_EVERYONE => Ok(Hits::Everyone),
        other => Err(Failure::unknown_constant("LURCHER_HITS", other)),
    }
}
