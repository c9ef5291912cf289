//! The feature `import`: `Level::read` follows a level's link to an LDtk or Tiled map.
//!
//! `linked_level` covers the roles and the scale that a level gives its map, `encodings` covers how
//! Tiled stores cells, and `frozen` reads levels that earlier versions wrote. `program/import`
//! tests how such levels are made.

mod encodings;
mod frozen;
mod linked_level;
