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
    model::{LevelSource, Role},
    project::{
        Linked, Location,
        import::{self, ImportReport, MapScale, RawLevel, Refusal, Resolver, Roles},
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
    /// If it links to the same file, so that its additions have their places against this map.
    meters_per_pixel: Option<f32>,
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
                Ok(Some(EarlierLevel { text: text.to_string(), level, meters_per_pixel: None }))
            }
            None => Err(self.refuse_level("this file is no level, or has an error")),
        }
    }

    /// The `source` of a level at `to`, if it names the same file as this request.
    fn same_source(&self, earlier: &Level) -> Option<LevelSource> {
        let theirs = Location::disk(&self.to).parent().join(&earlier.source.as_ref()?.file);
        let is_same = theirs.canonical() == Location::disk("").join(&self.source.file).canonical();
        earlier.source.clone().filter(|_| is_same)
    }

    /// The view of the level at `to`, if that links to the same file as this request.
    pub fn earlier_view(&self) -> Option<View> {
        let earlier = self.read_earlier_level().ok()??.level;
        self.same_source(&earlier).map(|_| earlier.view)
    }

    /// Reads the map and proposes roles. A level that links to the same file keeps what is not given anew.
    pub fn plan(self, wants_art: bool) -> Result<ImportPlan, Diagnostic> {
        import::check_scale(&self.source).map_err(|refusal| self.refuse_map(refusal))?;
        let mut earlier = self.read_earlier_level()?;
        let old = earlier.as_ref().and_then(|earlier| self.same_source(&earlier.level));

        let mut wanted = self.source.clone();
        if let Some(old) = &old {
            if wanted.level.is_none() {
                (wanted.level, wanted.iid) = (old.level.clone(), old.iid.clone());
            }
            let project =
                old.project.as_ref().map(|path| Location::disk(&self.to).parent().join(path));
            let project = project.filter(|file| file.path().exists()).map(|file| file.label());
            wanted.project = wanted.project.or(project);
        }
        let (here, limits) = (Location::disk(""), Limits::default());
        let raw = import::read(&wanted, &here, &limits, &mut Linked::default(), wants_art)
            .and_then(|raw| import::check_given(&raw, &self.source).map(|()| raw))
            .map_err(|refusal| self.refuse_map(refusal))?;

        let given = Roles::listed_in(&self.source);
        let (roles, old_tile) = match earlier.as_mut().zip(old) {
            Some((earlier, old)) => self.carry_over(&raw, earlier, old),
            None => (import::propose(&raw, self.view, &given, &Roles::default()), None),
        };
        let tile = self.source.tile.or(old_tile).unwrap_or(1.0);
        Ok(ImportPlan { request: self, raw, roles, tile, earlier })
    }

    /// The roles and the meters to a tile, for a level whose source was `old`. It notes that level's scale.
    fn carry_over(
        &self,
        raw: &RawLevel,
        earlier: &mut EarlierLevel,
        old: LevelSource,
    ) -> (Roles, Option<f32>) {
        let (none, old_view) = (Roles::default(), earlier.level.view);
        if earlier.level.version < 2 {
            // All that version 1 lists are options that the designer gave.
            let mut options = self.source.clone();
            for role in Role::ALL.into_iter().filter(|role| self.source.names(*role).is_empty()) {
                let is_free =
                    |name: &&String| Roles::listed_in(&self.source).of_plain(name).is_none();
                options.names_mut(role).extend(old.names(role).iter().filter(is_free).cloned());
            }
            let roles = import::propose(raw, self.view, &Roles::listed_in(&options), &none);
            let grid = import::grid_of_terrain(raw, &Resolver::new(raw, &roles));
            let old_grid = old.grid.unwrap_or(raw.stated_grid);
            earlier.meters_per_pixel = Some(old.tile.unwrap_or(1.0) / old_grid);
            // A designer who gave `tile` chose the level's size, and keeps it.
            return (roles, old.tile.map(|tile| tile * grid / old_grid));
        }
        let mut kept = Roles::listed_in(&old);
        let scale = MapScale::new(raw, &old, &Resolver::new(raw, &kept));
        earlier.meters_per_pixel = Some(scale.meters_per_pixel());
        if old_view != self.view {
            // What was only proposed for the other view is proposed anew.
            kept = kept.without(&import::propose(raw, old_view, &none, &none));
        }
        (import::propose(raw, self.view, &Roles::listed_in(&self.source), &kept), old.tile)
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

    pub fn describe_scale(&self) -> String {
        let (scale, (min, max)) = (self.scale(), self.raw.bounds());
        let size = ((max - min) * scale.meters_per_pixel() * 10.0).round() / 10.0;
        let MapScale { grid, tile, .. } = scale;
        format!("a tile of {grid} pixels is {tile} m, and the map is {} by {} m", size.x, size.y)
    }

    /// What the map comes to with the roles as they are now.
    pub fn convert(&self) -> Result<(Level, ImportReport), Diagnostic> {
        let resolver = Resolver::new(&self.raw, &self.roles);
        import::convert(&self.raw, &resolver, self.scale(), self.request.view, &[])
            .map_err(|why| Diagnostic::error(&self.request.source.file, why))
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
        let factor = earlier.meters_per_pixel.map(|old| self.scale().meters_per_pixel() / old);
        outcome.rescaled_by = factor.filter(|factor| (factor - 1.0).abs() > 1e-6);
        let mut text = level_text::updated(&earlier.text, &earlier.level, request.view, source)
            .ok_or_else(|| request.refuse_level("this file is no level, or has an error"))?;
        let mut scenarios = Vec::new();
        if let Some(factor) = outcome.rescaled_by {
            text = rescale::level(&text, &earlier.level, factor);
            scenarios = rescale::scenarios(&request.to, &outcome.scenario, factor);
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
