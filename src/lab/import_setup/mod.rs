//! Sets up an import: a level that links to an LDtk or Tiled file, and a scenario to play it in.

mod level_text;
mod rescale;
mod scenario;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{
    Diagnostic, Level, Limits, View,
    model::LevelSource,
    project::{
        Document, Linked, Location,
        import::{self, ImportReport, MapScale, RawLevel, ReadOptions, Refusal, Resolver, Roles},
        is_level, parse,
        spelling::has_extension,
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

/// An import of which nothing has been written yet.
#[derive(Debug)]
pub(crate) struct ImportPlan {
    pub request: ImportRequest,
    pub raw: RawLevel,
    pub roles: Roles,
    /// Meters to a tile.
    pub tile: f32,
    earlier: Option<EarlierLevel>,
}

/// The level file that is being linked anew.
#[derive(Debug)]
struct EarlierLevel {
    text: String,
    level: Level,
    /// Its `source`, if that is the same map, so that its roles and the places of its additions still hold.
    same_source: Option<LevelSource>,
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

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(Location::disk(path).parent().path())?;
    fs::File::create_new(path)?.write_all(text.as_bytes())
}

/// The path of `file` from `folder`, which need not exist yet.
fn relative(file: &Path, folder: &Path) -> io::Result<String> {
    let real = |path: &Path| {
        let whole = std::path::absolute(path)?;
        let there = whole.ancestors().find(|part| part.exists()).unwrap_or(&whole);
        io::Result::Ok(there.canonicalize()?.join(whole.strip_prefix(there).unwrap_or(path)))
    };
    let (file, folder) = (real(file)?, real(folder)?);
    Ok(Location::disk(pathdiff::diff_paths(&file, folder).unwrap_or(file)).label())
}

impl ImportRequest {
    fn refuse_level(&self, why: impl Into<String>) -> Diagnostic {
        Diagnostic::error(&Location::disk(&self.to).label(), why)
    }

    fn refuse_map(&self, (_, (why, help)): Refusal) -> Diagnostic {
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
        let raw = import::read(&wanted, &here, &limits, &mut Linked::default(), options)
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
        if earlier.level.version < 2 {
            let resolver = Resolver::of_first_version(raw, old, earlier.level.view);
            return Some(work(
                &resolver,
                old.tile.unwrap_or(1.0) / old.grid.unwrap_or(raw.stated_grid),
            ));
        }
        let roles = Roles::listed_in(old);
        let resolver = Resolver::new(raw, &roles);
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
