//! What is special about a level as a document: it can link to a map, and it has warnings about placement.

use super::{
    document::{Document, Format},
    linked_files::LinkedFiles,
    location::Location,
    outline::RonOutline,
    spelling::is_named,
};
use crate::{
    api::Limits,
    diagnostic::{Diagnostic, Severity, ValidationErrors},
    level::Level,
    nav::{Terrain, out_of_bounds_errors, placement_errors},
};

impl Format for Level {
    const VERSION: u32 = Self::VERSION;

    fn validate(&self, _: &Limits) -> ValidationErrors {
        self.validate()
    }

    fn link(
        &mut self,
        folder: &Location,
        limits: &Limits,
        linked: &mut LinkedFiles,
    ) -> ValidationErrors {
        let errors = import_source(self, folder, limits, linked);
        // Only `source` differs between the versions.
        if self.version == 1 {
            self.version = Self::VERSION;
        }
        errors
    }

    /// Imported items come first in each list, and have no text of their own, so they map to `source`.
    fn path_in_text(&self, path: &str) -> String {
        let mut steps = path.splitn(3, '/');
        let list = steps.next().unwrap_or_default();
        let index = steps.next().and_then(|index| index.parse::<usize>().ok());
        let rest = steps.next().unwrap_or_default();

        let (Some(index), Some(imported_count)) = (index, self.imported_counts.get(list)) else {
            return path.to_owned();
        };
        match index.checked_sub(*imported_count) {
            Some(index_in_text) => format!("{list}/{index_in_text}/{rest}"),
            None => "source".to_owned(),
        }
    }
}

/// Replaces the level's `source` with the contents of the map that it names.
#[cfg(feature = "import")]
fn import_source(
    level: &mut Level,
    folder: &Location,
    limits: &Limits,
    linked: &mut LinkedFiles,
) -> ValidationErrors {
    let mut errors = ValidationErrors::default();
    errors.check_version(level.version, Level::VERSION);
    // A level that is on no disk has no folder to find its map in.
    if matches!(folder, Location::InMemory(..)) {
        return errors;
    }

    if let Some(source) = level.source.take()
        && errors.0.is_empty()
    {
        let backslash_help = crate::diagnostic::backslash_help(&source.file);
        if let Err(error) = super::import::merge(level, source, folder, limits, linked) {
            let help = backslash_help.or(error.problem.help);
            errors.add(format_args!("source/{}", error.field), error.problem.message, help);
        }
    }
    errors
}

/// Leaves `source` in the level, whose validation then says that it needs the feature `import`.
#[cfg(not(feature = "import"))]
fn import_source(_: &mut Level, _: &Location, _: &Limits, _: &mut LinkedFiles) -> ValidationErrors {
    ValidationErrors::default()
}

impl Document<Level> {
    /// Returns diagnostics for whatever is badly placed in the level, followed by the notes on its map.
    ///
    /// The level can be played in spite of them. The list is empty if the level does not load at all.
    pub fn placement_diagnostics(&self) -> Vec<Diagnostic> {
        let Ok(level) = &self.parsed else { return Vec::new() };
        let diagnose = |mut errors: ValidationErrors| {
            for error in &mut errors.0 {
                error.path = level.path_in_text(&error.path);
            }
            // Imported items were placed for another game's bodies, so they are not judged.
            errors.0.retain(|error| error.path != "source");
            self.locate_errors(errors)
        };

        let mut diagnostics = diagnose(placement_errors(&Terrain::new(level.clone())));
        let outside = diagnose(out_of_bounds_errors(level));
        diagnostics.extend(outside.into_iter().map(|note| note.with_severity(Severity::Note)));
        diagnostics.extend(self.import_notes());
        diagnostics
    }
}

/// Returns whether the RON file at `location`, which holds `text`, is a level rather than a scenario.
///
/// A level has no field that only scenarios have, and either has a field that only levels have or is in a
/// folder called `levels`.
pub fn is_level(location: &Location, text: &str) -> bool {
    let mut outline = RonOutline::new(text);
    let mut has_any = |fields: &[&str]| fields.iter().any(|field| outline.get(field).is_some());
    !has_any(&["level", "enemies", "player"])
        && (has_any(&["view", "walls", "tiles", "nodes", "paths", "source"])
            || is_named(location.parent().path(), "levels"))
}
