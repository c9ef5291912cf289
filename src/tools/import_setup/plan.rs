//! An import that can be previewed and changed before it is written.

use std::{fs, io};

use super::{
    level_text,
    outcome::ImportOutcome,
    paths::{relative_path, write_new},
    request::{EarlierLevel, ImportRequest},
    rescale, scenario,
};
use lurcher::{
    Diagnostic, Level, Limits,
    project::{
        Document, Location, import,
        import::{ImportReport, LevelSource, MapScale, RawLevel, RoleResolver, Roles},
        spelling::has_extension,
    },
};

/// An import of which nothing has been written yet.
#[derive(Debug)]
pub(crate) struct ImportPlan {
    pub request: ImportRequest,
    pub raw: RawLevel,
    pub roles: Roles,
    /// The meters to the side of a tile.
    pub tile: f32,
    pub(super) earlier: Option<EarlierLevel>,
}

impl ImportRequest {
    /// Reads the map and proposes roles. An existing level of the same map keeps whatever the request does not give.
    pub fn plan(self, with_art: bool) -> Result<ImportPlan, Diagnostic> {
        import::check_scale(&self.source).map_err(|error| self.map_error(error))?;
        let earlier = self.read_earlier_level()?;
        let raw =
            self.read_map(earlier.as_ref(), with_art).map_err(|error| self.map_error(error))?;
        let roles = self.propose_roles(&raw, earlier.as_ref());
        let earlier_tile = earlier.as_ref().and_then(|earlier| earlier.tile(&raw, &roles));
        let tile = self.source.tile.or(earlier_tile).unwrap_or(1.0);
        Ok(ImportPlan { request: self, raw, roles, tile, earlier })
    }
}

impl ImportPlan {
    /// Returns whether writing will change an existing level rather than make a new one.
    pub fn is_update(&self) -> bool {
        self.earlier.is_some()
    }

    pub fn scale(&self) -> MapScale {
        let mut source = LevelSource::default();
        source.tile = Some(self.tile);
        MapScale::new(&self.raw, &source, &RoleResolver::new(&self.raw, &self.roles))
    }

    /// Calls `work` with the resolver and the meters to a pixel of the existing level, if that links to the same map.
    fn with_earlier_rules<T>(&self, work: impl FnOnce(&RoleResolver, f32) -> T) -> Option<T> {
        let earlier = self.earlier.as_ref()?;
        let old = earlier.same_source.as_ref()?;
        let raw = &self.raw;
        let roles = Roles::listed_in(old);
        let resolver = RoleResolver::of_level(raw, &earlier.level, old, &roles);
        Some(work(&resolver, MapScale::new(raw, old, &resolver).meters_per_pixel()))
    }

    /// Returns the factor by which the existing level's additions must be scaled to stay put on the map,
    /// unless it is 1.
    pub fn rescale_factor(&self) -> Option<f32> {
        let factor = self.with_earlier_rules(|_, old| self.scale().meters_per_pixel() / old);
        factor.filter(|factor| (factor - 1.0).abs() > 1e-6)
    }

    /// Returns a sentence for the designer on the size of a tile and of the whole map.
    pub fn describe_scale(&self) -> String {
        let scale = self.scale();
        let (min, max) = self.raw.bounds();
        let size = ((max - min) * scale.meters_per_pixel() * 10.0).round() / 10.0;
        let MapScale { grid, tile, .. } = scale;
        format!("a tile of {grid} pixels is {tile} m, and the map is {} by {} m", size.x, size.y)
    }

    /// Converts the map with the current roles, and reports how the result differs from the existing level.
    pub fn convert(&self) -> Result<(Level, ImportReport), Diagnostic> {
        let resolver = RoleResolver::new(&self.raw, &self.roles);
        let (level, mut report) =
            import::convert(&self.raw, &resolver, self.scale(), self.request.view, &[])
                .map_err(|reason| Diagnostic::error(&self.request.source.file, reason))?;

        let changed = self
            .with_earlier_rules(|before, _| import::changed_roles(&self.raw, before, &resolver));
        report.changed = changed.unwrap_or_default();
        if let Some(earlier) = &self.earlier {
            if earlier.level.view != self.request.view {
                report.changed.insert(format!("the view (to {:?})", self.request.view));
            }
            if earlier.same_source.is_none()
                && let Some(old) = &earlier.level.source
            {
                report.changed.insert(format!(
                    "the map (from {}, whose roles and scale are not kept)",
                    old.file
                ));
            }
        }
        Ok((level, report))
    }

    /// Returns the `source` to write, with its paths relative to the level's folder.
    fn source(&self) -> io::Result<LevelSource> {
        let folder = Location::disk(&self.request.level_file).parent();
        let map = Location::disk("").join(&self.request.source.file);
        let mut source = LevelSource::new(relative_path(map.path(), folder.path())?);
        source.level = self.raw.name.clone();
        source.iid = self.raw.iid.clone();
        let project = self.raw.project.as_ref();
        source.project =
            project.map(|file| relative_path(file.path(), folder.path())).transpose()?;
        source.grid = Some(self.scale().grid);
        source.tile = Some(self.tile);
        self.roles.write_to(&mut source);
        Ok(source)
    }

    /// Writes or updates the level, and writes a scenario for it if there is none.
    pub fn write(&self) -> Result<ImportOutcome, Diagnostic> {
        let request = &self.request;
        let write_error = |error| request.level_error(format!("it cannot be written: {error}"));
        if !has_extension(&request.level_file, &["ron"]) {
            return Err(request.level_error("a level's name ends in .ron"));
        }
        let (level, report) = self.convert()?;
        let source = self.source().map_err(write_error)?;
        import::check_scale(&source)
            .and_then(|()| import::check_has_terrain(&level, &self.raw, &request.source))
            .map_err(|error| request.map_error(error))?;

        let mut outcome = ImportOutcome {
            level,
            report,
            scenario: scenario::path_for(&request.level_file),
            written: vec![request.level_file.clone()],
            rescaled_by: None,
            has_no_enemy: false,
        };
        match &self.earlier {
            Some(earlier) => self.update(earlier, &source, &mut outcome)?,
            None => write_new(&request.level_file, &level_text::new_level(request.view, &source))
                .map_err(write_error)?,
        }
        if !outcome.scenario.exists() {
            scenario::write(&request.level_file, &mut outcome).map_err(write_error)?;
        }
        Ok(outcome)
    }

    /// Rewrites the existing level and its scenarios.
    /// Every text is made and checked first, so that a failed check changes nothing.
    fn update(
        &self,
        earlier: &EarlierLevel,
        source: &LevelSource,
        outcome: &mut ImportOutcome,
    ) -> Result<(), Diagnostic> {
        let request = &self.request;
        let current_text = Location::disk(&request.level_file).read(Limits::default().file_bytes);
        if current_text.ok().as_deref() != Some(&earlier.text) {
            return Err(request.level_error("this file has changed meanwhile: open the map again"));
        }

        outcome.rescaled_by = self.rescale_factor();
        let mut text =
            level_text::updated_level(&earlier.text, &earlier.level, request.view, source)
                .ok_or_else(|| request.level_error("this file is no level, or has an error"))?;
        let mut scenarios = Vec::new();
        if let Some(factor) = outcome.rescaled_by {
            text = rescale::scale_level(&text, &earlier.level, factor);
            scenarios = rescale::scale_scenarios(&request.level_file, &outcome.scenario, factor);
        }

        let document =
            Document::<Level>::from_text(Location::disk(&request.level_file), text.as_str().into());
        if let Some(problem) = document.problems().first() {
            let message = format!("linked anew, this level would not load: {}", problem.message);
            return Err(request.level_error(message).with_help(problem.help.clone()));
        }

        outcome.written.extend(scenarios.iter().map(|(path, _)| path.clone()));
        for (path, text) in [(request.level_file.clone(), text)].into_iter().chain(scenarios) {
            fs::write(&path, text).map_err(|error| {
                Diagnostic::error(
                    &Location::disk(&path).label(),
                    format!("it cannot be written: {error}"),
                )
            })?;
        }
        Ok(())
    }
}
