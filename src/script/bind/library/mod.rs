//! The part of Luau's standard library that scripts get, made strict, metered and repeatable.
//!
//! - `install` cuts the library down, wraps its functions, and seals it.
//! - `prices` has what the slow functions cost in steps.
//! - `proxy_tables` does for a stored table's proxy what the library does for a plain table.
//! - `iteration` gives every table one order.
//! - `text` turns values into text that holds no address, and has `print`.
//! - `protected` has `pcall` and `xpcall`.

mod install;
mod iteration;
mod prices;
mod protected;
mod proxy_tables;
mod text;

pub(super) use install::global_names;
pub(in crate::script) use install::{compile_options, install_library, seal_library};
pub(super) use text::{PRINT, print};
