//! The `lurcher` program.

fn main() -> std::process::ExitCode {
    lurcher::internal::main()
}
