//! An import that can be looked at and changed before it is written.

use std::{fs, io, path::PathBuf};

use super::{
    ImportRequest, level_text, relative, request::EarlierLevel, rescale, scenario, write_new,
};
use lurcher::{
    Diagnostic, Level, Limits,
    project::{
        Document, Location, import,
        import::{ImportReport, LevelSource, MapScale, RawLevel, Resolver, Roles},
        spelling::has_extension,
    },
};

/// An import of which nothing has been written yet.
#[derive(Debug)]
pub(crate) struct ImportPlan {
    pub request: ImportRequest,
    pub raw: RawLevel,
    pub roles: Roles,
    /// Meters to a tile.
    pub tile: f32,
    pub(super) earlier: Option<EarlierLevel>,
}

pub(crate) struct ImportOutcome {
    /// The map alone, without the level's additions.
    pub level: Level,
    pub report: ImportReport,
    pub scenario: PathBuf,
    /// The level, and any scenario or script that was made or changed.
    pub written: Vec<PathBuf>,
    /// By how much the level's additions and its scenarios' places were scaled, to stay put against the map.
    pub rescaled_by: Option<f32>,
    /// Whether the scenario that it wrote has no enemy, for want of a place that leads to the player.
    pub has_no_enemy: bool,
}

impl ImportPlan {
    pub fn is_update(&self) -> bool {
        self.earlier.is_some()
    }

    pub fn scale(&self) -> MapScale {
        let mut source = LevelSource::default();
        source.tile = Some(self.tile);
        MapScale::new(&self.raw, &source, &Resolver::new(&self.raw, &self.roles))
    }

    /// How the level that is there takes this map: its roles, and its meters to a pixel.
    fn with_earlier_rules<T>(&self, work: impl FnOnce(&Resolver, f32) -> T) -> Option<T> {
        let earlier = self.earlier.as_ref()?;
        let (old, raw) = (earlier.same_source.as_ref()?, &self.raw);
        let roles = Roles::listed_in(old);
        let resolver = Resolver::of_level(raw, &earlier.level, old, &roles);
        Some(work(&resolver, MapScale::new(raw, old, &resolver).meters_per_pixel()))
    }

    /// By how much the additions of the level that is there must be scaled, to stay put against the map.
    pub fn rescaling(&self) -> Option<f32> {
        let factor = self.with_earlier_rules(|_, old| self.scale().meters_per_pixel() / old);
        factor.filter(|factor| (factor - 1.0).abs() > 1e-6)
    }

    pub fn describe_scale(&self) -> String {
        let (scale, (min, max)) = (self.scale(), self.raw.bounds());
        let size = ((max - min) * scale.meters_per_pixel() * 10.0).round() / 10.0;
        let MapScale { grid, tile, .. } = scale;
        format!("a tile of {grid} pixels is {tile} m, and the map is {} by {} m", size.x, size.y)
    }

    /// What the map comes to with the roles as they are now.
    pub fn convert(&self) -> Result<(Level, ImportReport), Diagnostic> {
        let resolver = Resolver::new(&self.raw, &self.roles);
        let (level, mut report) =
            import::convert(&self.raw, &resolver, self.scale(), self.request.view, &[])
                .map_err(|why| Diagnostic::error(&self.request.source.file, why))?;
        let changed = self
            .with_earlier_rules(|before, _| import::changed_roles(&self.raw, before, &resolver));
        report.changed = changed.unwrap_or_default();
        if let Some(earlier) = &self.earlier {
            if earlier.level.view != self.request.view {
                report.changed.insert(format!("the view (to {:?})", self.request.view));
            }
            if let Some(old) =
                earlier.level.source.as_ref().filter(|_| earlier.same_source.is_none())
            {
                report.changed.insert(format!(
                    "the map (from {}, whose roles and scale are not kept)",
                    old.file
                ));
            }
        }
        Ok((level, report))
    }

    /// The `source` to write, with its paths from the level's folder.
    fn source(&self) -> io::Result<LevelSource> {
        let folder = Location::disk(&self.request.to).parent();
        let map = Location::disk("").join(&self.request.source.file);
        let mut source = LevelSource::new(relative(map.path(), folder.path())?);
        (source.level, source.iid) = (self.raw.name.clone(), self.raw.iid.clone());
        let project = self.raw.project.as_ref();
        source.project = project.map(|file| relative(file.path(), folder.path())).transpose()?;
        (source.grid, source.tile) = (Some(self.scale().grid), Some(self.tile));
        self.roles.write_to(&mut source);
        Ok(source)
    }

    pub fn write(&self) -> Result<ImportOutcome, Diagnostic> {
        let request = &self.request;
        let unwritten = |error| request.refuse_level(format!("it cannot be written: {error}"));
        if !has_extension(&request.to, &["ron"]) {
            return Err(request.refuse_level("a level's name ends in .ron"));
        }
        let (level, report) = self.convert()?;
        let source = self.source().map_err(unwritten)?;
        import::check_scale(&source)
            .and_then(|()| import::check_has_terrain(&level, &self.raw, &request.source))
            .map_err(|refusal| request.refuse_map(refusal))?;
        let mut outcome = ImportOutcome {
            level,
            report,
            scenario: scenario::path_for(&request.to),
            written: vec![request.to.clone()],
            rescaled_by: None,
            has_no_enemy: false,
        };
        match &self.earlier {
            Some(earlier) => self.update(earlier, &source, &mut outcome)?,
            None => write_new(&request.to, &level_text::new(request.view, &source))
                .map_err(unwritten)?,
        }
        if !outcome.scenario.exists() {
            scenario::write(&request.to, &mut outcome).map_err(unwritten)?;
        }
        Ok(outcome)
    }

    /// Every text is made before any is written, so that a refusal changes nothing.
    fn update(
        &self,
        earlier: &EarlierLevel,
        source: &LevelSource,
        outcome: &mut ImportOutcome,
    ) -> Result<(), Diagnostic> {
        let request = &self.request;
        let now = Location::disk(&request.to).read(Limits::default().file_bytes);
        if now.ok().as_deref() != Some(&earlier.text) {
            return Err(request.refuse_level("this file has changed meanwhile: open the map again"));
        }
        outcome.rescaled_by = self.rescaling();
        let mut text = level_text::updated(&earlier.text, &earlier.level, request.view, source)
            .ok_or_else(|| request.refuse_level("this file is no level, or has an error"))?;
        let mut scenarios = Vec::new();
        if let Some(factor) = outcome.rescaled_by {
            text = rescale::level(&text, &earlier.level, factor);
            scenarios = rescale::scenarios(&request.to, &outcome.scenario, factor);
        }
        let document =
            Document::<Level>::of_text(Location::disk(&request.to), text.as_str().into());
        if let Some(problem) = document.problems().first() {
            let message = format!("linked anew, this level would not load: {}", problem.message);
            return Err(request.refuse_level(message).with_help(problem.help.clone()));
        }
        outcome.written.extend(scenarios.iter().map(|(path, _)| path.clone()));
        for (path, text) in [(request.to.clone(), text)].into_iter().chain(scenarios) {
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
