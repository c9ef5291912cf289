//! Tests of the C interface, from the languages that use it.
//!
//! `c`, `csharp` and `lua` each run the tests in that binding's own folder, and have it play the runs that `parity`
//! describes. A test whose toolchain is absent says that it was skipped.
#![allow(clippy::unwrap_used, clippy::disallowed_methods, reason = "these are tests")]

mod c;
mod csharp;
mod generated;
mod lua;
mod manual;
mod parity;
mod toolchains;
