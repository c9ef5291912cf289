//! The integration tests, which are one binary so that they link only once.
//!
//! - `library` tests the public API as a game uses it, and runs under every set of features.
//! - `program` runs the real `lurcher` program, and needs the feature `cli`.
//! - `structure` holds the source to the rules of docs/architecture.md.
//! - `support` has the helpers that `library` and `program` share.
#![allow(clippy::unwrap_used)]

mod library;
#[cfg(feature = "cli")]
mod program;
// These tests read the source, so once is enough.
#[cfg(feature = "cli")]
mod structure;
mod support;
