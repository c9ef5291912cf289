//! What an import has written, for the command line or the workbench to report.

use std::path::PathBuf;

use lurcher::{Level, project::import::ImportReport};

pub(crate) struct ImportOutcome {
    /// The map alone, without anything that the designer has added in the level file.
    pub level: Level,
    pub report: ImportReport,
    /// The scenario that plays the level, which may have been there already.
    pub scenario: PathBuf,
    /// The level, and any scenario or script that was made or changed.
    pub written: Vec<PathBuf>,
    /// The factor by which the level's additions and its scenarios' positions were scaled, to stay put on the map.
    pub rescaled_by: Option<f32>,
    /// Whether the new scenario has no enemy, because no place was found from which one could reach the player.
    pub has_no_enemy: bool,
}
