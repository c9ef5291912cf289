//! Errors in a data file. Each has the path to its value, from which the file's reader finds the
//! line.

use std::fmt::Display;

use glam::Vec2;

/// The largest coordinate or quantity that a file may hold. An `f32` is still precise to 6 cm
/// there.
const MAX_MAGNITUDE: f32 = 1e6;

/// One wrong value in a data file, with the path to that value.
#[derive(Clone, Debug, PartialEq)]
pub struct ValidationError {
    /// The field names and list positions that lead from the top of the file to the value, such as
    /// `walls/3/min`.
    pub(crate) path: String,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

/// The errors found in one data file, in the order in which they were found.
///
/// Each error is placed by a path: the field names and list positions, counted from 0, that lead
/// from the top of the file to the value, such as `walls/3/min`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ValidationErrors(pub Vec<ValidationError>);

impl ValidationErrors {
    /// Adds an error about the value at `path`.
    pub fn add(&mut self, path: impl Display, message: impl Into<String>, help: Option<String>) {
        self.0.push(ValidationError { path: path.to_string(), message: message.into(), help });
    }

    /// Adds an error unless `value` is from `min` to 1,000,000. The value's path is `parent/field`.
    pub fn check_at_least(&mut self, parent: impl Display, field: &str, value: f32, min: f32) {
        if !(min..=MAX_MAGNITUDE).contains(&value) {
            let message =
                format!("`{field}` must be a number from {min} to 1,000,000, not {value}");
            self.add(format_args!("{parent}/{field}"), message, None);
        }
    }

    /// Adds an error for each of the named `fields` that has a value outside 0 to 1,000,000.
    pub(crate) fn check_non_negative(&mut self, parent: &str, fields: &[(&str, Option<f32>)]) {
        for (field, value) in fields {
            if let Some(value) = value {
                self.check_at_least(parent, field, *value, 0.0);
            }
        }
    }

    /// Adds an error unless both coordinates of `value` are within 1,000,000 of zero. The value's
    /// path is `parent/field`.
    pub fn check_point(&mut self, parent: impl Display, field: &str, value: Vec2) {
        if !value.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all() {
            let Vec2 { x, y } = value;
            let message =
                format!("`{field}` must be two numbers within 1,000,000 of zero, not ({x}, {y})");
            self.add(format_args!("{parent}/{field}"), message, None);
        }
    }

    /// Adds an error if `value` is given, and is zero or out of range. Its path is `parent/field`.
    pub fn check_direction(&mut self, parent: impl Display, field: &str, value: Option<Vec2>) {
        let Some(value) = value else { return };
        if value.try_normalize().is_none() {
            let message = format!("`{field}` must be a direction, such as (-1, 0) for left");
            self.add(format_args!("{parent}/{field}"), message, None);
        }
    }

    /// Adds an error that says the entry at the path `parent` has the same `name` as another.
    /// `kind` is the plural for such entries, such as `nodes`.
    pub fn add_duplicate_name(&mut self, parent: impl Display, kind: &str, name: &str) {
        let help = "give each its own `name`".to_owned();
        let message = format!("two {kind} are named `{name}`");
        self.add(format_args!("{parent}/name"), message, Some(help));
    }

    /// Adds an error unless `found`, the version that the file states, is from 1 to `newest`.
    pub fn check_version(&mut self, found: u32, newest: u32) {
        if found > newest {
            let message = format!("this file is version {found}, newer than this Lurcher reads");
            let help = format!("update Lurcher; this one reads up to version {newest}");
            self.add("version", message, Some(help));
        } else if found == 0 {
            self.add("version", "`version` starts at 1", None);
        }
    }
}
