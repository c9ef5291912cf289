//! Makes a level that links to an LDtk or Tiled file, and a scenario to play it in.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use glam::Vec2;

use crate::{
    Body, Diagnostic, Level, Limits, Scripts, View,
    model::Origin,
    nav::{Chart, Gait, Graph, Guide, Terrain},
    project::{
        Linked, Location, Patch, Setup,
        import::{self, Account},
        spelling::{has_extension, is_named},
    },
};

/// How many places are tried for the player, and for an enemy.
const TRIED: usize = 48;

/// What to link, and where to. The origin's `file` is named from the working folder.
#[derive(Clone)]
pub(crate) struct Linking {
    pub origin: Origin,
    pub view: View,
    pub to: PathBuf,
    /// Whether a level that is there may be linked anew. It keeps its additions.
    pub may_replace: bool,
}

pub(crate) struct Done {
    pub level: Level,
    pub account: Account,
    pub scenario: PathBuf,
    /// Those of the level, the scenario and a script that it wrote.
    pub written: Vec<PathBuf>,
    /// Whether the scenario that it wrote has no enemy, for want of a place that leads to the player.
    pub is_empty: bool,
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

impl Linking {
    /// A level that is linked to the same file again keeps the options that are not given anew.
    fn keep_options(&mut self) -> Option<()> {
        let (file, new) = (Location::disk(&self.to), &mut self.origin);
        let old = crate::project::parse::<Level>(&file.read(Limits::default().file_bytes).ok()?)
            .ok()?
            .source?;
        if old.file == relative(Path::new(&new.file), file.parent().path()).ok()? {
            (new.level, new.tile) = (new.level.take().or(old.level), new.tile.or(old.tile));
            let lists = [
                &mut new.solid,
                &mut new.platform,
                &mut new.ladder,
                &mut new.hazard,
                &mut new.costly,
            ];
            for (list, old) in
                lists.into_iter().zip([old.solid, old.platform, old.ladder, old.hazard, old.costly])
            {
                list.extend(if list.is_empty() { old } else { Vec::new() });
            }
        }
        Some(())
    }

    pub fn run(mut self) -> Result<Done, Diagnostic> {
        self.keep_options();
        let (file, mut level) = (Location::disk(&self.to), Level::new(self.view));
        let refuse = |why: String| Diagnostic::error(&file.label(), why);
        let unwritten = |error: io::Error| refuse(format!("it cannot be written: {error}"));
        if !has_extension(&self.to, &["ron"]) {
            return Err(refuse("a level's name ends in .ron".to_owned()));
        } else if self.to.exists() && !self.may_replace {
            return Err(refuse("this file is there already".to_owned()).with_help(
                "choose another name, or link it anew with --force, which keeps its additions"
                    .to_owned(),
            ));
        }
        let account = import::merge(
            &mut level,
            &self.origin,
            &Location::disk(""),
            &Limits::default(),
            &mut Linked::default(),
        )
        .map_err(|(_, (why, help))| Diagnostic::error(&self.origin.file, why).with_help(help))?;
        let source = self.source(&account, file.parent().path()).map_err(unwritten)?;
        let view = format!("{:?}", self.view);
        if self.to.exists() {
            let old = file.read(Limits::default().file_bytes).map_err(refuse)?;
            let new = Patch::Set("source".to_owned(), source)
                .apply(&old)
                .and_then(|text| Patch::Set("view".to_owned(), view).apply(&text));
            let new = new
                .filter(|_| crate::project::is_level(&file, &old))
                .ok_or_else(|| refuse("this file is no level, or has an error".to_owned()))?;
            fs::write(&self.to, new).map_err(unwritten)?;
        } else {
            let text = format!(
                "// Walls, nodes and the like that you add here join those of the source.\n(\n    version: 1,\n    view: {view},\n    source: {source},\n)\n"
            );
            write_new(&self.to, &text).map_err(unwritten)?;
        }
        let mut done = Done {
            level,
            account,
            scenario: self.scenario(),
            written: vec![self.to.clone()],
            is_empty: false,
        };
        if !done.scenario.exists() {
            self.offer(&mut done).map_err(unwritten)?;
        }
        Ok(done)
    }

    fn source(&self, account: &Account, folder: &Path) -> io::Result<String> {
        let mut fields =
            vec![format!("file: {:?}", relative(Path::new(&self.origin.file), folder)?)];
        fields.extend(account.level.as_ref().map(|level| format!("level: {level:?}")));
        fields.extend(self.origin.tile.map(|tile| format!("tile: {tile}")));
        let lists = self.origin.lists().into_iter().filter(|(.., list)| !list.is_empty());
        fields.extend(lists.map(|(_, field, list)| format!("{field}: {list:?}")));
        Ok(format!("({})", fields.join(", ")))
    }

    /// Above a `levels` folder it has the level's name, and elsewhere it is beside it.
    fn scenario(&self) -> PathBuf {
        let file = Location::disk(&self.to);
        let (folder, stem) = (file.parent(), file.stem());
        let scenario = if is_named(folder.path(), "levels") {
            folder.parent().join(&format!("{stem}.ron"))
        } else {
            folder.join(&format!("{stem}_play.ron"))
        };
        scenario.path().to_owned()
    }

    fn offer(&self, done: &mut Done) -> io::Result<()> {
        let (script, file) = (
            if self.view == View::Platformer { "stalker" } else { "tracker" },
            Location::disk(&done.scenario),
        );
        let tags: BTreeSet<&str> = done
            .level
            .spawns
            .iter()
            .filter(|spawn| spawn.tags.len() == 1)
            .map(|spawn| &*spawn.tags[0])
            .collect();
        let first = |tag: &str| {
            done.level.spawns.iter().find(|spawn| spawn.tags.iter().any(|own| own == tag))
        };
        let (start, far) =
            places(&Terrain::new(done.level.clone()), first("player").map(|spawn| spawn.at));
        let at = |point: Vec2| format!("at: ({:.2}, {:.2})", point.x, point.y);
        let list = |items: Vec<String>| {
            items.iter().map(|item| format!("        ({item}),\n")).collect::<String>()
        };
        let enemies = [
            far.map(|far| format!("name: \"far\", script: {script:?}, {}", at(far))),
            first("enemy").map(|_| format!("script: {script:?}, on: \"enemy\"")),
        ];
        done.is_empty = enemies.iter().all(Option::is_none);
        let things = tags
            .iter()
            .filter(|tag| !["player", "enemy"].contains(tag))
            .map(|tag| format!("on: {tag:?}, tags: [{tag:?}]"));
        let text = format!(
            "(\n    version: 1,\n    level: {:?},\n    player: ({}{}),\n    enemies: [\n{}    ],\n    pickups: [\n{}    ],\n)\n",
            relative(&self.to, file.parent().path())?,
            first("player").map_or(at(start), |_| "on: \"player\"".to_owned()),
            if self.view == View::TopDown { ", radius: 0.4" } else { "" },
            list(enemies.into_iter().flatten().collect()),
            list(things.collect()),
        );
        write_new(&done.scenario, &text)?;
        done.written.push(done.scenario.clone());
        let own = Setup::beside(file).scripts.join(&format!("{script}.lua"));
        if let Some(path) =
            own.on_disk().filter(|path| !path.exists() && !path.with_extension("luau").exists())
        {
            write_new(
                path,
                Scripts::built_in().text(&format!("{script}.lua")).unwrap_or_default(),
            )?;
            done.written.push(path.to_owned());
        }
        Ok(())
    }
}

/// The player's start, or else the place that most others lead to; and the farthest place that leads there.
fn places(terrain: &Terrain, start: Option<Vec2>) -> (Vec2, Option<Vec2>) {
    let (gait, (min, max)) = (Gait::default(), terrain.bounds().unwrap_or_default());
    let mut guide = Guide::new(Graph::new(terrain, gait).into());
    let chart = Chart::new(terrain, Vec2::splat(0.8)).ok().filter(|_| !terrain.has_gravity());
    let scattered = (1..1000_u16).map(|step| {
        (min + (max - min) * (Vec2::new(0.754_877, 0.569_84) * f32::from(step)).fract()).floor()
            + 0.5
    });
    let open =
        scattered.filter(|at| chart.is_some() && terrain.is_clear(Vec2::ONE, *at, *at, |_| true));
    let stops = guide
        .graph
        .nodes()
        .iter()
        .step_by(guide.graph.nodes().len() / TRIED + 1)
        .map(|stop| stop.at);
    let all: Vec<_> = stops.chain(open).take(TRIED).collect();
    let mut leads = |from: Vec2, to: Vec2| match &chart {
        Some(chart) => chart.join(terrain, from, to).is_ok(),
        None => guide.cost(terrain, &Body::new(0, from), to).is_ok(),
    };
    let best =
        all.iter().copied().max_by_key(|to| all.iter().filter(|from| leads(**from, *to)).count());
    let start = start.or(best).unwrap_or_default();
    let far = all
        .iter()
        .copied()
        .filter(|from| leads(*from, start))
        .max_by_key(|from| from.distance(start).to_bits());
    (start, far)
}
