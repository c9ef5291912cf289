//! A folder that holds `scripts` and `content`.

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
        spelling::{is_named, respelled},
    },
};

/// The scenario that opens when none is named.
const DEFAULT_SCENARIO: &str = "hunt";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Project {
    pub root: Location,
}

impl Project {
    /// The project in `folder` if it has scripts or content of its own, or else the built-in one.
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

    /// The project that a scenario belongs to: the one around its `content` folder, if it is in one.
    pub fn around(scenario: &Location) -> Option<Self> {
        let content = scenario.on_disk()?.ancestors().find(|folder| is_named(folder, "content"))?;
        Some(Self::at(content.parent()?))
    }

    /// The scenarios in `content`, or the built-in ones if there are none.
    pub fn scenarios(&self) -> Vec<Location> {
        let content = self.root.join("content");
        let files = content.list(is_ron).unwrap_or_default();
        let mut found: Vec<_> = files.iter().map(|path| content.join(path)).collect();
        found.retain(|file| {
            !file.is_vocabulary()
                && !is_level(file, &file.read(Limits::default().file_bytes).unwrap_or_default())
        });
        if found.is_empty() && self.root.on_disk().is_some() {
            return Self::built_in().scenarios();
        }
        found
    }

    /// The scenario whose file is `name` with `.ron`.
    pub fn scenario(&self, name: &str) -> Option<Location> {
        self.scenarios().into_iter().find(|file| file.stem() == name)
    }

    /// The level in `content/levels`, or else built in, whose file is `name` with `.ron`.
    pub fn level(&self, name: &str) -> Result<Location, Diagnostic> {
        let listed = |project: &Self| {
            let folder = project.root.join("content/levels");
            folder
                .list(is_ron)
                .unwrap_or_default()
                .iter()
                .map(|path| folder.join(path))
                .collect::<Vec<_>>()
        };
        let mut all = listed(self);
        all.extend(listed(&Self::built_in()).into_iter().filter(|_| self.root.on_disk().is_some()));
        all.iter().find(|file| file.stem() == name).cloned().ok_or_else(|| {
            let help = did_you_mean(&Location::disk(name).stem(), all.iter().map(Location::stem));
            Diagnostic::error(name, "there is no such level").with_help(help)
        })
    }

    pub fn default_scenario(&self) -> Location {
        let first = || self.scenarios().into_iter().next();
        self.scenario(DEFAULT_SCENARIO).or_else(first).unwrap_or_else(|| self.root.join("content"))
    }

    /// The default scenario, if it is not a built-in one.
    pub fn own_scenario(&self) -> Option<Location> {
        Some(self.default_scenario()).filter(|scenario| scenario.on_disk().is_some())
    }

    /// Pairs a scenario with its scripts. Where the built-in scenarios stand in for a project's own,
    /// they run its scripts.
    pub fn setup(&self, scenario: Location) -> ScenarioPaths {
        let own = self.root.join("scripts");
        match scenario {
            Location::BuiltIn(_)
                if own.on_disk().is_some_and(Path::is_dir) && self.own_scenario().is_none() =>
            {
                ScenarioPaths { scenario, scripts: own }
            }
            _ => ScenarioPaths::beside(scenario),
        }
    }

    /// Writes the built-in files into `folder`.
    pub fn copy_built_in(folder: &Path) -> io::Result<Self> {
        Self::write(folder, &built_in_files())
    }

    /// Writes these files into `folder`. If any of them is there already, it writes none.
    pub fn write(folder: &Path, files: &[(PathBuf, &[u8])]) -> io::Result<Self> {
        let files: Vec<_> =
            files.iter().map(|(path, bytes)| (respelled(folder.join(path)), bytes)).collect();
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(io::Error::other(format!(
                "{} is already there. Choose another folder, or open that one with `lurcher {}`",
                path.display(),
                folder.display()
            )));
        }
        // Folders come first, so that a file in the way of one stops it before anything is written.
        files
            .iter()
            .try_for_each(|(path, _)| fs::create_dir_all(path.parent().unwrap_or(folder)))?;
        files.iter().try_for_each(|(path, bytes)| fs::File::create_new(path)?.write_all(bytes))?;
        Ok(Self { root: Location::disk(folder) })
    }
}
