//! A set of the lanes of one gang.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

/// The most enemies that run together. Their minds, bodies, intents and columns fit in a processor's first cache.
pub(crate) const GANG_SIZE: usize = 64;

/// Has one bit for each lane. It iterates over its lanes from the lowest up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LaneSet(u64);

impl LaneSet {
    pub const EMPTY: Self = Self(0);

    /// Returns the lowest `count` lanes.
    #[inline(always)]
    pub fn lowest(count: usize) -> Self {
        Self(!u64::MAX.unbounded_shl(count as u32))
    }

    #[inline(always)]
    pub fn only(lane: usize) -> Self {
        Self(1 << lane)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
    }

    /// Returns the lanes for which `is_chosen` is true.
    #[inline(always)]
    pub fn those(self, mut is_chosen: impl FnMut(usize) -> bool) -> Self {
        let mut chosen = 0;
        for lane in self {
            chosen |= u64::from(is_chosen(lane)) << lane;
        }
        Self(chosen)
    }

    /// Takes out the lanes whose key is that of the lowest lane, and returns them with that key.
    #[inline(always)]
    pub fn take_alike<Key: PartialEq>(
        &mut self,
        key_of: impl Fn(usize) -> Key,
    ) -> Option<(Key, Self)> {
        let key = key_of(self.into_iter().next()?);
        let alike = self.those(|lane| key_of(lane) == key);
        *self -= alike;
        Some((key, alike))
    }

    /// Does what [`take_alike`](Self::take_alike) does, with the key of each lane's item. It is quicker in the usual case,
    /// in which all the items are alike.
    #[inline(always)]
    pub fn take_alike_of<T, Key: PartialEq>(
        &mut self,
        items: &[T],
        key_of: impl Fn(&T) -> Key,
    ) -> Option<(Key, Self)> {
        let key = key_of(&items[self.into_iter().next()?]);
        if items.iter().all(|item| key_of(item) == key) {
            return Some((key, std::mem::take(self)));
        }
        self.take_alike(|lane| key_of(&items[lane]))
    }
}

/// The lanes of a set that have not been visited.
pub(crate) struct LaneIterator(u64);

impl Iterator for LaneIterator {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        // The remainder changes nothing, but shows the compiler that an index by a lane needs no check.
        Some(lane % GANG_SIZE)
    }
}

impl IntoIterator for LaneSet {
    type Item = usize;
    type IntoIter = LaneIterator;

    #[inline(always)]
    fn into_iter(self) -> LaneIterator {
        LaneIterator(self.0)
    }
}

impl BitAnd for LaneSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for LaneSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for LaneSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for LaneSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for LaneSet {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
