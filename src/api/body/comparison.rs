//! Compares bodies to the bit, for storing a frame as its differences from the last. Unlike `==`, this tells 0 from -0.

use std::sync::Arc;

use super::Body;

impl Body {
    /// Returns whether two bodies are the same in all but their ids, their motion and their fields.
    #[inline]
    pub(crate) fn has_same_build(&self, other: &Self) -> bool {
        // Every part is named, so that a new one cannot be forgotten here.
        let Self {
            id: _,
            position: _,
            velocity: _,
            facing: _,
            stick: _,
            fields: _,
            center_offset,
            size,
            mass,
            footing,
            speed,
            jump,
            takes_boosts,
            flies,
            time_scale,
            position_is_feet,
            name,
            tags,
            movement,
        } = self;
        let differences = |a: f32, b: f32| a.to_bits() ^ b.to_bits();
        let differing_bits = differences(center_offset.x, other.center_offset.x)
            | differences(center_offset.y, other.center_offset.y)
            | differences(size.x, other.size.x)
            | differences(size.y, other.size.y)
            | differences(*mass, other.mass)
            | differences(*speed, other.speed)
            | differences(*jump, other.jump)
            | differences(*time_scale, other.time_scale);
        differing_bits == 0
            && *footing == other.footing
            && *takes_boosts == other.takes_boosts
            && *flies == other.flies
            && *position_is_feet == other.position_is_feet
            && are_same_words(name.as_slice(), other.name.as_slice())
            && are_same_words(tags, &other.tags)
            && *movement == other.movement
    }

    #[inline]
    pub(crate) fn has_same_fields(&self, other: &Self) -> bool {
        let (own, others) = (self.fields(), other.fields());
        own.len() == others.len()
            && (std::ptr::eq(own, others)
                || own
                    .iter()
                    .zip(others)
                    .all(|(a, b)| is_same_word(&a.0, &b.0) && a.1.has_same_bits(&b.1)))
    }
}

/// Most games use one allocation again and again, so the text need not be fetched from memory.
#[inline]
fn is_same_word(a: &Arc<str>, b: &Arc<str>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}

#[inline]
fn are_same_words(a: &[Arc<str>], b: &[Arc<str>]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same_word(a, b))
}
