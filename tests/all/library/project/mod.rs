//! The feature `project`: reading scripts, vocabularies and levels, from disk or compiled in.
//!
//! `files` reads the files of a project, `frozen` reads those that earlier versions wrote, and
//! `brawl` plays the example game, which compiles its scripts in.

mod brawl;
mod fights;
mod files;
mod frozen;
