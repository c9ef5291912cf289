//! What the parts of a level have in common.

use lurcher::Vec2;

use crate::{
    pointers::{Arena, Text, read_list},
    status::Result,
    value::LurcherVec2,
};

/// One kind of part of a level, as C has it.
pub(super) trait LevelPart: Copy {
    type Native;

    fn new(part: &Self::Native, arena: &Arena) -> Self;

    fn read(&self) -> Result<Self::Native>;
}

pub(super) fn write_points(points: &[Vec2], arena: &Arena) -> *const LurcherVec2 {
    arena.list(points.iter().map(|point| (*point).into()))
}

/// # Safety
/// `first` must be null, or point to `count` points.
pub(super) unsafe fn read_points(first: *const LurcherVec2, count: usize) -> Result<Vec<Vec2>> {
    // SAFETY: the caller promises the points.
    unsafe { read_list(first, count, "points", |point| Ok((*point).into())) }
}

pub(super) fn write_tags(tags: &[String], arena: &Arena) -> *const Text {
    arena.list(tags.iter().map(|tag| arena.text(tag)))
}

/// # Safety
/// `first` must be null, or point to `count` texts.
pub(super) unsafe fn read_tags(first: *const Text, count: usize) -> Result<Vec<String>> {
    // SAFETY: the caller promises the texts.
    unsafe { read_list(first, count, "tags", |tag| Ok(tag.read("the tag")?.to_owned())) }
}
