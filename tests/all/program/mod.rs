//! Tests that run the real `lurcher` program, each in a temporary folder of its own.
//!
//! `runner` starts the program and captures its output. Each other file covers a command or one
//! subject that several commands share. `budgets`, `notes` and `vocabulary` go with the files of
//! those names in `library`.

mod attach;
mod brawl;
mod budgets;
mod executors;
mod fights;
mod frozen;
mod hot_reload;
mod import;
mod input_files;
mod manual;
mod nav_and_path;
mod new_project;
mod notes;
mod output_files;
mod replay;
mod run_and_check;
mod runner;
mod sandbox;
mod test_and_sweep;
mod vocabulary;
