//! The `lurcher` program.

fn main() -> std::process::ExitCode {
    lurcher::cli::main()
}
