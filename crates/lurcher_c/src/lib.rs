//! Lurcher's C interface, over the public Rust API.
//!
//! `bindings/c/lurcher.h` is generated from this crate, so the comments on public items are written for a C programmer.
//! The rules at the top of that header are in `cbindgen.toml`. They are also what makes this crate's `unsafe` code sound:
//! each pointer that a game passes is null or valid. The structs have private fields, so no safe Rust can break that.
//!
//! The plumbing:
//!
//! - `status` turns errors and panics into status codes, and `pointers` reads and writes what pointers point to.
//! - `instance` holds each runtime behind its handle, with the memory that has been lent to the game.
//! - `names` interns names, and `value` converts Lua values.
//!
//! Each of the other files has the structs and functions of one subject. A tick starts in `tick`, which reads a `frame`
//! with each `body`, calls back into the `game`, and writes the `decisions`.

// The header lists the functions in this order, so the blank lines keep rustfmt from sorting the modules.
mod status;

mod runtime;

mod names;

mod scripts;

mod level;

mod body;

mod minds;

mod tick;

mod diagnostics;

mod fights;

mod saving;

mod decisions;
mod frame;
mod game;
mod instance;
mod pointers;
mod telegraph;
mod value;
