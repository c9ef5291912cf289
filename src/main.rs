//! The `lurcher` program: the workbench and the command line.
//!
//! The program is a crate of its own, apart from the library. So the compiler holds everything in `tools` to the
//! library's public API, which any game has too.

mod tools;

fn main() -> std::process::ExitCode {
    tools::cli::main()
}
