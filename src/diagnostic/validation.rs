//! Problems in data, each with the path to the value, from which a reader finds the line.

use std::fmt::Display;

use glam::Vec2;

/// No coordinate or quantity in a file may be larger. An `f32` keeps 6 cm of precision there.
const MAX_MAGNITUDE: f32 = 1e6;

/// One wrong value.
#[derive(Clone, Debug, PartialEq)]
pub struct ValidationError {
    /// Field names and list positions from the top of the file: `walls/3/min`.
    pub(crate) path: String,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

/// Collects the flaws of one file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValidationErrors(pub Vec<ValidationError>);

impl ValidationErrors {
    pub fn add(&mut self, path: impl Display, message: impl Into<String>, help: Option<String>) {
        self.0.push(ValidationError { path: path.to_string(), message: message.into(), help });
    }

    pub fn at_least(&mut self, parent: impl Display, field: &str, value: f32, min: f32) {
        if !(min..=MAX_MAGNITUDE).contains(&value) {
            let message =
                format!("`{field}` must be a number from {min} to 1,000,000, not {value}");
            self.add(format_args!("{parent}/{field}"), message, None);
        }
    }

    /// Each value that is given must be 0 or more.
    pub(crate) fn sizes(&mut self, parent: &str, fields: &[(&str, Option<f32>)]) {
        for (field, value) in fields {
            value.inspect(|value| self.at_least(parent, field, *value, 0.0));
        }
    }

    pub fn point(&mut self, parent: impl Display, field: &str, value: Vec2) {
        if !value.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all() {
            let Vec2 { x, y } = value;
            let message =
                format!("`{field}` must be two numbers within 1,000,000 of zero, not ({x}, {y})");
            self.add(format_args!("{parent}/{field}"), message, None);
        }
    }

    /// The entry at `parent` has a name that another of `kind` has too.
    pub fn duplicate(&mut self, parent: impl Display, kind: &str, name: &str) {
        let help = "give each its own `name`".to_owned();
        self.add(
            format_args!("{parent}/name"),
            format!("two {kind} are named `{name}`"),
            Some(help),
        );
    }

    pub fn version(&mut self, found: u32, newest: u32) {
        if found > newest {
            let message = format!("this file is version {found}, newer than this Lurcher reads");
            let help = format!("update Lurcher; this one reads up to version {newest}");
            self.add("version", message, Some(help));
        } else if found == 0 {
            self.add("version", "`version` starts at 1", None);
        }
    }
}
