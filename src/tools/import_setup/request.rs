//! From what the designer asks for, and any level that is there already, to a plan.

use std::path::PathBuf;

use super::ImportPlan;
use lurcher::{
    Diagnostic, Level, Limits, View,
    diagnostic::Problem,
    project::{
        LinkedFiles, Location, import,
        import::{ImportError, LevelSource, RawLevel, ReadOptions, Resolver, Roles},
        is_level, parse,
    },
};

/// What the designer asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImportRequest {
    /// With paths from the working folder, and only the roles that the designer gives.
    pub source: LevelSource,
    pub view: View,
    pub to: PathBuf,
    /// Whether a level that is there may be linked anew. It keeps its additions.
    pub may_replace: bool,
}

/// The level file that is being linked anew.
#[derive(Debug)]
pub(super) struct EarlierLevel {
    pub text: String,
    pub level: Level,
    /// Its `source`, if that is the same map, so that its roles and the places of its additions still hold.
    pub same_source: Option<LevelSource>,
}

impl ImportRequest {
    pub(super) fn refuse_level(&self, why: impl Into<String>) -> Diagnostic {
        Diagnostic::error(&Location::disk(&self.to).label(), why)
    }

    pub(super) fn refuse_map(
        &self,
        ImportError { field: _, problem: Problem { message: why, help } }: ImportError,
    ) -> Diagnostic {
        Diagnostic::error(&self.source.file, why).with_help(help)
    }

    fn read_earlier_level(&self) -> Result<Option<EarlierLevel>, Diagnostic> {
        if !self.to.exists() {
            return Ok(None);
        } else if !self.may_replace {
            let help =
                "choose another name, or link it anew with --force, which keeps its additions";
            return Err(self.refuse_level("this file is there already").with_help(help.to_owned()));
        }
        let file = Location::disk(&self.to);
        let text = file.read(Limits::default().file_bytes).map_err(|why| self.refuse_level(why))?;
        let level = parse::<Level>(&text).ok().filter(|_| is_level(&file, &text));
        match level.filter(|level| level.version <= Level::VERSION) {
            Some(level) => {
                let same_source = level.source.clone().filter(|old| self.is_same_map(old));
                Ok(Some(EarlierLevel { text: text.to_string(), level, same_source }))
            }
            None => Err(self.refuse_level("this file is no level, or has an error")),
        }
    }

    /// Whether the source of the level at `to` is this request's map, perhaps since moved or renamed.
    fn is_same_map(&self, old: &LevelSource) -> bool {
        let theirs = Location::disk(&self.to).parent().join(&old.file);
        let ours = Location::disk("").join(&self.source.file);
        let has_moved =
            !theirs.path().exists() && theirs.path().extension() == ours.path().extension();
        has_moved || theirs.canonical() == ours.canonical()
    }

    /// The view and the source of the level at `to`, if that links to this request's map.
    pub fn earlier_link(&self) -> Option<(View, LevelSource)> {
        let earlier = self.read_earlier_level().ok()??;
        Some((earlier.level.view, earlier.same_source?))
    }

    /// Reads the map and proposes roles. A level that links to the same map keeps what is not given anew.
    pub fn plan(self, with_art: bool) -> Result<ImportPlan, Diagnostic> {
        import::check_scale(&self.source).map_err(|refusal| self.refuse_map(refusal))?;
        let earlier = self.read_earlier_level()?;
        let old = earlier
            .as_ref()
            .and_then(|earlier| Some((&earlier.level, earlier.same_source.as_ref()?)));

        let mut wanted = self.source.clone();
        if let Some((_, old)) = old {
            if wanted.level.is_none() {
                (wanted.level, wanted.iid) = (old.level.clone(), old.iid.clone());
            }
            let project =
                old.project.as_ref().map(|path| Location::disk(&self.to).parent().join(path));
            let project = project.filter(|file| file.path().exists()).map(|file| file.label());
            wanted.project = wanted.project.or(project);
        }
        let (here, limits) = (Location::disk(""), Limits::default());
        let options = ReadOptions { with_art, seeks_project: true };
        let raw = import::read(&wanted, &here, &limits, &mut LinkedFiles::default(), options)
            .and_then(|raw| import::check_given(&raw, &self.source).map(|()| raw))
            .map_err(|refusal| self.refuse_map(refusal))?;

        let (given, kept) = self.given_and_kept(&raw, old);
        let roles = import::propose(&raw, self.view, &given, &kept);
        let old_tile = old.and_then(|(level, old)| match level.version {
            // A designer who gave `tile` chose the level's size, and keeps it although the grid changes.
            ..2 => Some(
                old.tile? * import::grid_of_terrain(&raw, &Resolver::new(&raw, &roles))
                    / raw.stated_grid,
            ),
            _ => old.tile,
        });
        let tile = self.source.tile.or(old_tile).unwrap_or(1.0);
        Ok(ImportPlan { request: self, raw, roles, tile, earlier })
    }

    /// The roles that the designer gives, and those that an earlier level of the same map has.
    fn given_and_kept(
        &self,
        raw: &RawLevel,
        old: Option<(&Level, &LevelSource)>,
    ) -> (Roles, Roles) {
        let (mut given, none) = (Roles::listed_in(&self.source), Roles::default());
        let Some((level, old)) = old else { return (given, none) };
        let listed = Roles::listed_in(old);
        if level.version < 2 {
            // All that version 1 lists are options that the designer gave.
            for (name, role) in
                listed.iter().filter(|(_, role)| self.source.names(*role).is_empty())
            {
                if given.of_plain(name).is_none() {
                    given.set(name, role);
                }
            }
            (given, none)
        } else if level.view != self.view {
            // What was only proposed for the other view is proposed anew.
            (given, listed.without(&import::propose(raw, level.view, &none, &none)))
        } else {
            (given, listed)
        }
    }
}
