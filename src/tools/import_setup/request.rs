//! What the designer asks to import, and how that combines with a level file that is there already.

use std::path::PathBuf;

use lurcher::{
    Diagnostic, Level, Limits, View,
    project::{
        LinkedFiles, Location, import,
        import::{ImportError, LevelSource, RawLevel, ReadOptions, RoleResolver, Roles},
        is_level, parse,
    },
};

/// What the designer asks to import, and where to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImportRequest {
    /// The map, with paths from the working folder, and only the roles that the designer gives.
    pub source: LevelSource,
    pub view: View,
    /// The level file to write.
    pub level_file: PathBuf,
    /// Whether an existing level may be linked again.
    /// It keeps its additions: the walls, nodes and so on in its own text.
    pub may_replace: bool,
}

/// The existing level file that is being linked again.
#[derive(Debug)]
pub(super) struct EarlierLevel {
    pub text: String,
    pub level: Level,
    /// The level's `source` if it names the same map, in which case its roles and the positions of its
    /// additions still hold.
    pub same_source: Option<LevelSource>,
}

impl EarlierLevel {
    /// Returns the meters to a tile that the level had chosen for this map, if it had chosen any.
    pub fn tile(&self, raw: &RawLevel, roles: &Roles) -> Option<f32> {
        let tile = self.same_source.as_ref()?.tile?;
        if self.level.version >= 2 {
            return Some(tile);
        }
        // A designer who gave `tile` chose the level's size, which is kept although version 2 may find another grid.
        Some(tile * import::grid_of_terrain(raw, &RoleResolver::new(raw, roles)) / raw.stated_grid)
    }
}

impl ImportRequest {
    /// Makes an error about the level file.
    pub(super) fn level_error(&self, reason: impl Into<String>) -> Diagnostic {
        Diagnostic::error(&Location::disk(&self.level_file).label(), reason)
    }

    /// Makes an error about the map.
    pub(super) fn map_error(&self, error: ImportError) -> Diagnostic {
        Diagnostic::error(&self.source.file, error.problem.message).with_help(error.problem.help)
    }

    /// Reads the level file if it exists, and fails if that file may not be replaced or is not a level.
    pub(super) fn read_earlier_level(&self) -> Result<Option<EarlierLevel>, Diagnostic> {
        if !self.level_file.exists() {
            return Ok(None);
        }
        if !self.may_replace {
            let help =
                "choose another name, or link it anew with --force, which keeps its additions";
            return Err(self.level_error("this file is there already").with_help(help.to_owned()));
        }

        let file = Location::disk(&self.level_file);
        let text =
            file.read(Limits::default().file_bytes).map_err(|reason| self.level_error(reason))?;
        match parse::<Level>(&text) {
            Ok(level) if is_level(&file, &text) && level.version <= Level::VERSION => {
                let same_source = level.source.clone().filter(|old| self.is_same_map(old));
                Ok(Some(EarlierLevel { text: text.to_string(), level, same_source }))
            }
            _ => Err(self.level_error("this file is no level, or has an error")),
        }
    }

    /// Returns whether the existing level's source names this request's map, which may since have been
    /// moved or renamed.
    fn is_same_map(&self, old: &LevelSource) -> bool {
        let old_map = Location::disk(&self.level_file).parent().join(&old.file);
        let new_map = Location::disk("").join(&self.source.file);
        let has_moved =
            !old_map.path().exists() && old_map.path().extension() == new_map.path().extension();
        has_moved || old_map.canonical() == new_map.canonical()
    }

    /// Returns the view and the source of the existing level, if it links to this request's map.
    pub fn earlier_link(&self) -> Option<(View, LevelSource)> {
        let earlier = self.read_earlier_level().ok()??;
        Some((earlier.level.view, earlier.same_source?))
    }

    /// Reads the map. The earlier level supplies the choice of level and the Tiled project, unless the request does.
    pub(super) fn read_map(
        &self,
        earlier: Option<&EarlierLevel>,
        with_art: bool,
    ) -> Result<RawLevel, ImportError> {
        let mut source = self.source.clone();
        if let Some(old) = earlier.and_then(|earlier| earlier.same_source.as_ref()) {
            if source.level.is_none() {
                source.level = old.level.clone();
                source.iid = old.iid.clone();
            }
            let project = old
                .project
                .as_ref()
                .map(|path| Location::disk(&self.level_file).parent().join(path));
            let project = project.filter(|file| file.path().exists()).map(|file| file.label());
            source.project = source.project.or(project);
        }

        let working_folder = Location::disk("");
        let options = ReadOptions { with_art, find_tiled_project: true };
        let mut linked = LinkedFiles::default();
        let raw = import::read(&source, &working_folder, &Limits::default(), &mut linked, options)?;
        import::check_names_exist(&raw, &self.source)?;
        Ok(raw)
    }

    /// Proposes roles, starting from those that the designer gives and those of an earlier level of the same map.
    pub(super) fn propose_roles(&self, raw: &RawLevel, earlier: Option<&EarlierLevel>) -> Roles {
        let mut given = Roles::listed_in(&self.source);
        let mut kept = Roles::default();

        if let Some(EarlierLevel { level, same_source: Some(old_source), .. }) = earlier {
            let old_roles = Roles::listed_in(old_source);
            if level.version < 2 {
                // Version 1 lists only the names that the designer gave, so they count as given again.
                for (name, role) in old_roles.iter() {
                    if self.source.names(role).is_empty() && given.get(name).is_none() {
                        given.set(name, role);
                    }
                }
            } else if level.view != self.view {
                // Roles that were only proposed for the other view are proposed afresh for this one.
                let none = Roles::default();
                kept = old_roles.without(&import::propose(raw, level.view, &none, &none));
            } else {
                kept = old_roles;
            }
        }
        import::propose(raw, self.view, &given, &kept)
    }
}
