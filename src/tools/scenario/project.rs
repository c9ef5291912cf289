//! Finds the scenarios and the levels of a project, and writes the files of a new project.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::ScenarioPaths;
use lurcher::{
    Diagnostic, Limits,
    diagnostic::did_you_mean,
    project::{
        Location, built_in_files, is_level, is_ron, is_script,
        spelling::{is_named, resolve_path},
    },
};

/// The scenario that opens when none is named.
pub(crate) const DEFAULT_SCENARIO: &str = "hunt";

/// A folder that holds `scripts` and `content`. It is either on disk or built into the program.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Project {
    pub root: Location,
}

impl Project {
    /// Returns the project in `folder` if it has scripts or content of its own, or else the built-in one.
    pub fn at(folder: impl AsRef<Path>) -> Self {
        let root = Location::disk(folder);
        let has = |name: &str, wanted: fn(&str) -> bool| {
            root.join(name).list(wanted).is_ok_and(|files| !files.is_empty())
        };
        if has("scripts", is_script) || has("content", is_ron) {
            Self { root }
        } else {
            Self::built_in()
        }
    }

    pub fn built_in() -> Self {
        Self { root: Location::built_in("") }
    }

    /// Returns the project whose `content` folder holds `scenario`, if the scenario is in such a folder.
    pub fn containing(scenario: &Location) -> Option<Self> {
        let content = scenario.on_disk()?.ancestors().find(|folder| is_named(folder, "content"))?;
        Some(Self::at(content.parent()?))
    }

    /// Returns the scenarios in `content`, or the built-in scenarios if the project has none.
    pub fn scenarios(&self) -> Vec<Location> {
        let content = self.root.join("content");
        let files = content.list(is_ron).unwrap_or_default();
        let mut found: Vec<_> = files.iter().map(|path| content.join(path)).collect();
        found.retain(|file| {
            !file.is_vocabulary()
                && !file.is_attacks()
                && !is_level(file, &file.read(Limits::default().file_bytes).unwrap_or_default())
        });
        if found.is_empty() && self.root.on_disk().is_some() {
            return Self::built_in().scenarios();
        }
        found
    }

    /// Returns the scenario whose file name is `name` followed by `.ron`.
    pub fn scenario(&self, name: &str) -> Option<Location> {
        self.scenarios().into_iter().find(|file| file.stem() == name)
    }

    /// Returns the level whose file name is `name` followed by `.ron`. Looks in `content/levels` first, and then
    /// among the built-in levels.
    pub fn level(&self, name: &str) -> Result<Location, Diagnostic> {
        let mut levels = self.levels();
        if self.root.on_disk().is_some() {
            levels.extend(Self::built_in().levels());
        }
        levels.iter().find(|file| file.stem() == name).cloned().ok_or_else(|| {
            let help =
                did_you_mean(&Location::disk(name).stem(), levels.iter().map(Location::stem));
            Diagnostic::error(name, "there is no such level").with_help(help)
        })
    }

    fn levels(&self) -> Vec<Location> {
        let folder = self.root.join("content/levels");
        folder.list(is_ron).unwrap_or_default().iter().map(|path| folder.join(path)).collect()
    }

    /// Returns the scenario to open when none is named: `hunt`, or else the first.
    pub fn default_scenario(&self) -> Location {
        let first = || self.scenarios().into_iter().next();
        self.scenario(DEFAULT_SCENARIO).or_else(first).unwrap_or_else(|| self.root.join("content"))
    }

    /// Returns the default scenario if it is on disk, and `None` if it is built in.
    pub fn default_scenario_on_disk(&self) -> Option<Location> {
        Some(self.default_scenario()).filter(|scenario| scenario.on_disk().is_some())
    }

    /// Pairs a scenario with its scripts. If the project has scripts but no scenarios, the built-in scenarios run the
    /// project's scripts.
    pub fn paths_for(&self, scenario: Location) -> ScenarioPaths {
        let scripts = self.root.join("scripts");
        match scenario {
            Location::BuiltIn(_)
                if scripts.on_disk().is_some_and(Path::is_dir)
                    && self.default_scenario_on_disk().is_none() =>
            {
                ScenarioPaths { scenario, scripts }
            }
            _ => ScenarioPaths::beside(scenario),
        }
    }

    /// Writes the built-in files into `folder`.
    pub fn copy_built_in(folder: &Path) -> io::Result<Self> {
        Self::write(folder, &built_in_files())
    }

    /// Writes `files` into `folder`. If any of them is there already, returns an error and writes nothing.
    pub fn write(folder: &Path, files: &[(PathBuf, &[u8])]) -> io::Result<Self> {
        let files: Vec<_> =
            files.iter().map(|(path, bytes)| (resolve_path(folder.join(path)), bytes)).collect();
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(io::Error::other(format!(
                "{} is already there. Choose another folder, or open that one with `lurcher {}`",
                path.display(),
                folder.display()
            )));
        }

        // Folders come first, so that a file in the way of a folder causes an error before any file is written.
        for (path, _) in &files {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
        }
        for (path, bytes) in &files {
            fs::File::create_new(path)?.write_all(bytes)?;
        }
        Ok(Self { root: Location::disk(folder) })
    }
}
