//! The integration tests, which are one binary so that they link only once.
//!
//! - `library` tests the public API as a game uses it, and runs under every set of features.
//! - `program` runs the real `lurcher` program, and needs the feature `cli`.
//! - `support` has the helpers that those two share.
#![allow(clippy::unwrap_used)]

mod layers;
mod library;
#[cfg(feature = "cli")]
mod program;
mod support;
