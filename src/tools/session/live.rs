//! A scenario in play, kept in step with its files.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use crate::tools::{
    sandbox::{Change, Sandbox, Setting, check_scenario, check_setting},
    scenario::{Scenario, ScenarioFiles, ScenarioPaths, is_too_far, too_far},
};
use lurcher::{
    Config, Diagnostic, Error, Level, Limits, Runtime, Scripts, Severity,
    diagnostic::Problem,
    project::{Document, Location, Watch},
};

/// What a run takes besides its files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub seed: u64,
    pub settings: Vec<Setting>,
    /// As [`Config::threads`], but one if none is given.
    pub threads: Option<usize>,
}

pub(crate) struct Session {
    pub sandbox: Sandbox,
    setup: ScenarioPaths,
    options: Options,
    files: ScenarioFiles,
    /// What is wrong with the scenario and the level as they are on disk.
    problems: Vec<Diagnostic>,
    /// What is badly placed in the level, and the notes on its source. They stop nothing.
    remarks: Vec<Diagnostic>,
    /// Whether a scenario has ever loaded. Until then there is nothing to keep.
    has_loaded: bool,
    watch: Option<Watch<ScenarioFiles>>,
    /// Texts of the scenario or the level that are in play though not saved.
    drafts: BTreeMap<Location, Arc<str>>,
    log: Vec<Diagnostic>,
    /// The count of restarts when a body was last said to have strayed too far.
    strayed_in: Option<u64>,
    /// How many saves have taken effect.
    pub reloads: u64,
}

impl Session {
    /// Opens as much as loads. [`blockers`](Self::blockers) says what does not.
    pub fn open(setup: ScenarioPaths, options: Options) -> Result<Self, Vec<Diagnostic>> {
        let refuse =
            |error: Error| vec![Diagnostic::error(&setup.scenario.label(), error.to_string())];
        let files = ScenarioFiles::read(&setup, &Limits::default(), None);
        let mut runtime = Runtime::new(
            Config::default().seed(options.seed).threads(options.threads.unwrap_or(1)),
        )
        .map_err(refuse)?;
        if let Ok(scripts) = &files.scripts {
            // They stay in `problems`.
            _ = runtime.load(scripts);
        }
        let mut session = Self {
            sandbox: Sandbox::new(runtime),
            setup,
            options,
            files,
            problems: Vec::new(),
            remarks: Vec::new(),
            has_loaded: false,
            watch: None,
            drafts: BTreeMap::new(),
            log: Vec::new(),
            strayed_in: None,
            reloads: 0,
        };
        session.start();
        Ok(session)
    }

    pub fn setup(&self) -> &ScenarioPaths {
        &self.setup
    }

    /// Everything that is wrong with the files now.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let scripts = self.files.scripts.as_ref().err();
        scripts
            .into_iter()
            .chain(self.sandbox.runtime.problems())
            .chain(&self.problems)
            .chain(&self.remarks)
    }

    /// What keeps the scenario from running as written. A broken script that it does not use is
    /// not among these.
    pub fn blockers(&self) -> Vec<Diagnostic> {
        self.check_command_line().err().unwrap_or_else(|| {
            let broken = broken_scripts(self.sandbox.scenario(), &self.sandbox.runtime);
            let words = self
                .files
                .scripts
                .iter()
                .filter_map(|scripts| scripts.vocabulary().err())
                .flatten();
            [words.collect(), broken, self.problems.clone()].concat()
        })
    }

    /// Whether the scripts folder is there, and the settings fit.
    pub fn check_command_line(&self) -> Result<(), Vec<Diagnostic>> {
        self.files.scripts.as_ref().map_err(|problem| vec![problem.clone()])?;
        let refusal = |setting: &Setting| {
            let Problem { message: cause, help } =
                check_setting(self.sandbox.scenario(), &self.sandbox.runtime, setting).err()?;
            Some(Diagnostic::error(&format!("--set {}", setting.key), cause).with_help(help))
        };
        let refusals: Vec<_> = self.options.settings.iter().filter_map(refusal).collect();
        if refusals.is_empty() || !self.has_loaded { Ok(()) } else { Err(refusals) }
    }

    /// Starts another scenario. Scripts keep their last good code. The settings are dropped, since
    /// they name this one's bodies, and so is the watch.
    pub fn switch_to(&mut self, scenario: Location) {
        self.look();
        self.catch_up_with_files();
        (self.setup.scenario, self.watch) = (scenario, None);
        self.options.settings.clear();
        self.drafts.clear();
        let scripts = self.files.scripts.clone();
        self.files =
            ScenarioFiles { scripts, ..ScenarioFiles::read(&self.setup, &Limits::default(), None) };
        self.start();
    }

    fn start(&mut self) {
        // A level that has been read has no flaws, so the runtime takes it.
        _ = self.set_level(self.files.level().unwrap_or_default());
        let scenario = self.files.scenario.parsed.clone();
        self.has_loaded = scenario.is_ok();
        self.sandbox.start(scenario.unwrap_or_default(), self.options.settings.clone());
        self.problems = [self.scenario_problems(), self.files.level_problems()].concat();
        self.note_remarks();
    }

    fn note_remarks(&mut self) {
        let found = self.files.level.iter().flat_map(Document::remarks);
        self.remarks = found.map(|problem| problem.with_severity(Severity::Note)).collect();
    }

    /// Every file that it reads: the scripts, the scenario and the level.
    pub fn sources(&self) -> Vec<Location> {
        let scripts = self.files.scripts.iter().flat_map(Scripts::paths);
        if self.is_recording() {
            return scripts.map(|path| self.script(path)).collect();
        }
        (scripts.map(|path| self.script(path)))
            .chain([self.setup.scenario.clone()])
            .chain(self.files.level.as_ref().map(|level| level.location.clone()))
            .chain([self.setup.scripts.vocabulary()])
            .collect()
    }

    /// The same as paths on disk, with the files that the level links to.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let linked = self.files.level.iter().flat_map(|level| level.linked.files.keys().cloned());
        self.sources()
            .into_iter()
            .chain(linked)
            .filter_map(|file| Some(file.on_disk()?.to_owned()))
            .collect()
    }

    /// The file and line that a diagnostic is about.
    pub fn source_of(&self, diagnostic: &Diagnostic) -> Option<(Location, Option<u32>)> {
        let file = self.sources().into_iter().find(|file| file.label() == diagnostic.file)?;
        Some((file, diagnostic.line))
    }

    pub fn log(&mut self, error: &Error) {
        self.log.push(Diagnostic::error(&self.setup.scenario.label(), error.to_string()));
    }

    /// Whether it plays a recording, whose scripts are held in memory and are no one's files.
    pub fn is_recording(&self) -> bool {
        matches!(self.setup.scenario, Location::InMemory(..))
    }

    /// Plays `sandbox`, which came from the recording at `label` and ends up with `scripts`.
    pub fn of_recording(label: &str, sandbox: Sandbox, scripts: Scripts) -> Self {
        let location = Location::held(label, "");
        let scenario = Document {
            location: location.clone(),
            source: Ok("".into()),
            parsed: Ok(sandbox.scenario().clone()),
            linked: Default::default(),
        };
        Self {
            sandbox,
            setup: ScenarioPaths {
                scenario: location,
                scripts: Location::held(scripts.label("").trim_end_matches('/'), ""),
            },
            options: Options::default(),
            files: ScenarioFiles { scenario, level: None, scripts: Ok(scripts) },
            problems: Vec::new(),
            remarks: Vec::new(),
            has_loaded: true,
            watch: None,
            drafts: BTreeMap::new(),
            log: Vec::new(),
            strayed_in: None,
            reloads: 0,
        }
    }

    /// Puts a new text in the place of one of a recording's scripts.
    pub fn edit_held(&mut self, file: &Location, text: &str) {
        let Ok(scripts) = &self.files.scripts else { return };
        let Some(path) = scripts.paths().find(|path| scripts.label(path) == file.label()) else {
            return;
        };
        self.use_scripts(scripts.clone().with(path, text));
    }

    /// Puts other scripts in the place of a recording's.
    pub fn use_scripts(&mut self, scripts: Scripts) {
        self.log.extend(self.sandbox.reload(&scripts).failures);
        self.sandbox.change(Change::Scenario(self.sandbox.scenario().clone()));
        self.files.scripts = Ok(scripts);
    }

    /// After a visit to the past, brings the sandbox in line with the files as they are now.
    pub fn catch_up_with_files(&mut self) {
        if !self.is_recording() {
            self.reload_scripts(&self.files.clone());
            self.reload_stage(self.problems.is_empty(), false);
        }
    }

    /// The file of a script, by its path within the scripts folder.
    pub fn script(&self, path: &str) -> Location {
        match &self.files.scripts {
            Ok(scripts) if self.is_recording() => {
                Location::held(&scripts.label(path), scripts.text(path).unwrap_or_default())
            }
            _ => self.setup.scripts.join(path),
        }
    }

    /// Starts to watch the files. `wake` is called from another thread when they change.
    pub fn watch(&mut self, wake: impl Fn() + Send + 'static) {
        self.watch =
            (!self.is_recording()).then(|| self.files.clone().watch(self.setup.clone(), wake));
    }

    /// Takes in any save since the last call, and says whether there was one.
    pub fn poll(&mut self) -> bool {
        self.watch.as_ref().and_then(Watch::take).is_some_and(|files| self.reload(files))
    }

    /// Reads the files now.
    pub fn look(&mut self) {
        if self.is_recording() {
            return;
        }
        let files = ScenarioFiles::read(&self.setup, &Limits::default(), Some(&self.files));
        self.watch.iter().for_each(|watch| watch.compare_with(files.clone()));
        self.reload(files);
    }

    /// Plays this text of the scenario or the level in place of the file's, or with `None` the file's again.
    pub fn draft(&mut self, file: &Location, text: Option<&str>) {
        match text {
            Some(text) => self.drafts.insert(file.clone(), text.into()),
            None => self.drafts.remove(file),
        };
        self.look();
    }

    /// Whether this is the text of the scenario or the level that is in play.
    pub fn plays(&self, file: &Location, text: &str) -> bool {
        let level = self.files.level.as_ref().filter(|level| level.location == *file);
        let source = level.map_or(&self.files.scenario.source, |level| &level.source);
        self.refusal_of(file).is_none()
            && source.as_ref().is_ok_and(|own| own.lines().eq(text.lines()))
    }

    /// What keeps the scenario or the level from loading.
    pub fn refusal_of(&self, file: &Location) -> Option<String> {
        let label = file.label();
        self.problems
            .iter()
            .find(|problem| problem.file == label)
            .map(|problem| problem.message.clone())
    }

    pub fn files(&self) -> &ScenarioFiles {
        &self.files
    }

    pub fn drafted(&self) -> impl Iterator<Item = &Location> {
        self.drafts.keys()
    }

    pub fn level_file(&self) -> Option<&Location> {
        self.files.level.as_ref().map(|level| &level.location)
    }

    /// The scripts as they are on disk.
    pub fn scripts(&self) -> Option<&Scripts> {
        self.files.scripts.as_ref().ok()
    }

    /// The path of a script within the scripts folder.
    pub fn path_of(&self, file: &Location) -> Option<&str> {
        let (scripts, label) = (self.scripts()?, file.label());
        scripts.paths().find(|path| scripts.label(path) == label)
    }

    /// Carries on with files that are somewhere else. They are not watched until that is asked for.
    pub fn relocate(&mut self, setup: ScenarioPaths) {
        (self.setup, self.watch) = (setup, None);
        self.drafts.clear();
        self.look();
    }

    /// The faults, failed reloads, notes and printed lines since this was last called.
    pub fn take_log(&mut self) -> Vec<Diagnostic> {
        self.log.extend(self.sandbox.runtime.take_diagnostics());
        self.note_strays();
        std::mem::take(&mut self.log)
    }

    /// No one can start too far out, but on an endless plain a body can get there.
    fn note_strays(&mut self) {
        let restarts = Some(self.sandbox.restarts);
        if self.strayed_in == restarts || self.sandbox.is_game_replay() || self.sandbox.ticks() == 0
        {
            return;
        }
        if let Some(stray) =
            self.sandbox.entities().iter().find(|entity| is_too_far(entity.body.position))
        {
            self.log.push(Diagnostic::new(
                Severity::Note,
                &self.setup.scenario.label(),
                too_far(stray.name()),
            ));
            self.strayed_in = restarts;
        }
    }

    /// The runtime's own notes on a new level are left out, since `remarks` has them with their lines.
    fn set_level(&mut self, level: Level) -> Result<(), Error> {
        self.log.extend(self.sandbox.runtime.take_diagnostics());
        self.sandbox.set_level(level)?;
        self.sandbox.runtime.take_diagnostics();
        Ok(())
    }

    fn reload(&mut self, mut files: ScenarioFiles) -> bool {
        files.scenario = self
            .drafts
            .get(&files.scenario.location)
            .map_or(files.scenario.clone(), |text| files.scenario.redrafted(text));
        files.level = files.level.map(|level| {
            self.drafts.get(&level.location).map_or(level.clone(), |text| level.redrafted(text))
        });
        if files == self.files {
            return false;
        }
        self.log.extend(self.sandbox.runtime.take_diagnostics());
        let old = std::mem::replace(&mut self.files, files);
        let mut loaded = self.reload_scripts(&old);
        let (scenario, level) = (self.scenario_problems(), self.files.level_problems());
        let is_edited = self.files.scenario != old.scenario;
        if is_edited || self.files.level != old.level {
            let first = if is_edited { scenario.first().or(level.first()) } else { level.first() };
            self.log.extend(first.cloned());
        }
        if !is_edited {
            // The script is what changed, and it did load.
            let unseen = scenario.iter().filter(|problem| !self.problems.contains(problem));
            self.log.extend(unseen.cloned().map(|problem| problem.with_severity(Severity::Note)));
        }
        // A scenario waits for its level, but a level that is being edited does not hold it up.
        let waits = !level.is_empty()
            && self
                .files
                .scenario
                .parsed
                .as_ref()
                .is_ok_and(|new| new.level != self.sandbox.scenario().level);
        let is_ready = (scenario.is_empty() && !waits) || !self.has_loaded;
        loaded.extend(self.reload_stage(is_ready, self.files.level() != old.level()));
        self.problems = [scenario, level].concat();
        if self.files.level != old.level {
            self.note_remarks();
        }
        self.reloads += u64::from(!loaded.is_empty());
        self.log
            .extend(loaded.iter().map(|file| Diagnostic::new(Severity::Note, file, "reloaded")));
        true
    }

    /// Gives the files that loaded.
    fn reload_scripts(&mut self, old: &ScenarioFiles) -> Vec<String> {
        let scripts = match &self.files.scripts {
            Ok(scripts)
                if self.files.scripts == old.scripts
                    && self
                        .sandbox
                        .runtime
                        .scripts()
                        .is_some_and(|loaded| **loaded == *scripts) =>
            {
                return Vec::new();
            }
            Ok(scripts) => scripts,
            Err(problem) => {
                self.log.extend((self.files.scripts != old.scripts).then(|| problem.clone()));
                return Vec::new();
            }
        };
        let outcome = self.sandbox.reload(scripts);
        self.log.extend(outcome.failures);
        outcome.files
    }

    /// Puts the scenario in play if it `is_ready`, and the level of the one in play. Gives the
    /// files that loaded.
    fn reload_stage(&mut self, is_ready: bool, has_new_level: bool) -> Vec<String> {
        let mut loaded = Vec::new();
        let playing = self.sandbox.scenario().clone();
        let newest = self.files.scenario.parsed.clone().ok();
        let scenario = newest.clone().filter(|_| is_ready).unwrap_or_else(|| playing.clone());
        let names_its_level = newest.as_ref().is_none_or(|newest| newest.level == scenario.level);
        if let Some(level) = self.files.level().filter(|_| names_its_level)
            && (has_new_level || level != *self.sandbox.runtime.level())
            && self.set_level(level).is_ok()
        {
            loaded.extend(self.files.level.as_ref().map(|level| level.location.label()));
        }
        let file = self.files.scenario.location.label();
        if !Arc::ptr_eq(&scenario, &playing) {
            loaded.push(file.clone());
        }
        let needs_restart = self.sandbox.apply_scenario(scenario);
        if !self.has_loaded && newest.is_some() {
            self.has_loaded = true;
            self.sandbox.restart();
        } else if needs_restart {
            let note = "bodies stay where they are; restart to see the new starting places";
            self.log.push(Diagnostic::new(Severity::Note, &file, note));
        }
        loaded
    }

    fn scenario_problems(&self) -> Vec<Diagnostic> {
        let document = &self.files.scenario;
        match &document.parsed {
            Ok(scenario) => document.place(check_scenario(
                scenario,
                &self.sandbox.runtime,
                self.files.level().as_ref(),
            )),
            Err(problems) => problems.clone(),
        }
    }
}

/// Why the scripts that a scenario names have not loaded.
pub(crate) fn broken_scripts(scenario: &Scenario, runtime: &Runtime) -> Vec<Diagnostic> {
    let mut broken = Vec::new();
    for behavior in scenario.entries().iter().filter_map(|entry| entry.actor.behavior()) {
        if let Err(Error::Scripts(problems)) = runtime.params(behavior) {
            let unseen: Vec<_> = problems.into_iter().filter(|one| !broken.contains(one)).collect();
            broken.extend(unseen);
        }
    }
    broken
}
