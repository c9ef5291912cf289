//! The `lurcher` program: the workbench and the command line.
//!
//! The program is a crate of its own, apart from the library. So the compiler holds everything in `tools` to the
//! library's public API, which any game has too.

#[cfg_attr(not(feature = "workbench"), expect(unused, reason = "only the window uses some tools"))]
mod tools;

fn main() -> std::process::ExitCode {
    tools::cli::main()
}
