//! Opening, creating and saving files.

use std::{fs, io::Write, path::Path};

use egui::Context;

use super::{Dialog, Workbench, import::ImportDialog};
use crate::tools::{
    scenario::{Project, ScenarioPaths},
    session::{Options, Session, Timeline},
};
use lurcher::{
    Diagnostic, Scripts, Severity,
    project::{
        Location,
        import::is_importable,
        is_ron,
        spelling::{has_extension, respelled},
    },
};

/// A name for a new file, if it is one that every system takes.
pub(super) fn plain_name(name: &str) -> Result<&str, &'static str> {
    let is_plain =
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    is_plain.then_some(name).ok_or("use letters, digits, - and _")
}

impl Workbench {
    pub(super) fn new_script(&mut self, name: &str, text: &str) -> Result<(), String> {
        let name = plain_name(Scripts::name_of(name).unwrap_or(name))?;
        let (session, taken) =
            (&mut self.desk.session, || format!("there is a script {name} already"));
        if session.scripts().is_some_and(|scripts| scripts.names().any(|own| own == name)) {
            return Err(taken());
        }
        let file = session.setup().scripts.join(&format!("{name}.lua"));
        match file.on_disk() {
            Some(path) => fs::File::create_new(path)
                .and_then(|mut new| new.write_all(text.as_bytes()))
                .map_err(|error| error.to_string())?,
            None => {
                // It has no place until the built-in files have been copied.
                let buffer = self.buffers.of(&file);
                (buffer.text, buffer.unreadable, self.dialog) =
                    (text.to_owned(), None, Some(Dialog::copy()));
            }
        }
        session.look();
        self.desk.last_script = Some(name.to_owned());
        self.buffers.open(file, None);
        Ok(())
    }

    pub(super) fn open_path(&mut self, context: &Context, path: &Path) -> Result<(), String> {
        let path = &*respelled(path);
        if is_importable(path) && path.is_file() {
            let folder = self.desk.project.root.on_disk().unwrap_or(Path::new("my-enemies"));
            let levels = Location::disk(respelled(folder.join("content/levels")));
            let listed =
                levels.list(is_ron).unwrap_or_default().into_iter().map(|name| levels.join(&name));
            let known = self.desk.session.level_file().cloned().into_iter().chain(listed);
            let known = known.filter_map(|file| Some(file.on_disk()?.to_owned())).collect();
            let dialog = ImportDialog::new(context, path, levels.path().to_owned(), known);
            let dialog = Dialog::Import(Box::new(dialog));
            (self.dialog, self.desk.clock.is_paused) = (Some(dialog), true);
            return Ok(());
        }
        let scenario = match path {
            _ if path.is_dir() => Project::at(path)
                .own_scenario()
                .ok_or("that folder has no scenario in `content`")?,
            _ if !path.is_file() => return Err("there is no such file or folder".to_owned()),
            _ if !has_extension(path, &["ron"]) => {
                return Err("a scenario's name ends in .ron".to_owned());
            }
            _ => Location::disk(path),
        };
        let project =
            Project::around(&scenario).unwrap_or_else(|| Project::at(scenario.parent().path()));
        let mut session =
            Session::open(project.setup(scenario), Options::default()).map_err(|problems| {
                problems.iter().map(|one| one.message.clone()).collect::<String>()
            })?;
        self.desk.timeline = Timeline::new(&mut session.sandbox, Vec::new());
        (self.desk.project, self.desk.session, self.desk.clock.is_paused) =
            (project, session, false);
        self.tests = Default::default();
        self.begin(context);
        Ok(())
    }

    pub(super) fn import(&mut self, context: &Context) {
        let Some(Dialog::Import(dialog)) = &mut self.dialog else { return };
        let Some(outcome) = dialog.write() else { return };
        self.dialog = None;
        self.attempt(|this| this.open_path(context, &outcome.scenario));
        let written = outcome.written.iter().map(|path| Location::disk(path).label());
        let mut lines = outcome.report.lines();
        lines.push(("wrote".to_owned(), written.collect::<Vec<_>>().join(", ")));
        let note =
            |(heading, names): (String, String)| Diagnostic::new(Severity::Note, &heading, names);
        self.desk.console.add(0.0, lines.into_iter().map(note).collect(), |_| None);
    }

    /// Says whether all were saved. A built-in file has nowhere to go, so that asks for a folder.
    pub(super) fn save(&mut self, files: impl IntoIterator<Item = Location>) -> bool {
        let mut all_saved = true;
        for file in files {
            if matches!(file, Location::InMemory(..)) {
                self.buffers.hold(&file).inspect(|text| self.desk.session.edit_held(&file, text));
            } else if file.on_disk().is_none() {
                self.dialog = Some(Dialog::copy());
                all_saved = false;
            } else if !self.buffers.save(&file) {
                self.buffers.open(file, None);
                all_saved = false;
            }
        }
        self.tests.begun_at = None;
        self.follow_drafts();
        self.desk.session.look();
        all_saved
    }

    /// A file that was being played unsaved is played from disk again, once its buffer is that.
    pub(super) fn follow_drafts(&mut self) {
        for file in self.desk.session.drafted().cloned().collect::<Vec<_>>() {
            if !self.buffers.of(&file).is_unsaved() {
                self.desk.session.draft(&file, None);
            }
        }
    }

    pub(super) fn save_into(&mut self, context: &Context, folder: &Path) {
        let project = match Project::copy_built_in(folder) {
            Ok(project) => project,
            Err(error) => {
                self.dialog.iter_mut().for_each(|dialog| dialog.refuse(error.to_string()));
                return;
            }
        };
        let moved = |file: &Location| match file {
            Location::BuiltIn(path) => Location::disk(folder.join(path)),
            _ => file.clone(),
        };
        self.dialog = None;
        self.buffers.relocate(moved);
        let drafted = self.desk.session.drafted().map(moved);
        for file in self.buffers.current().cloned().into_iter().chain(drafted).collect::<Vec<_>>() {
            self.buffers.save(&file);
        }
        let ScenarioPaths { scenario, scripts } = self.desk.session.setup();
        self.desk
            .session
            .relocate(ScenarioPaths { scenario: moved(scenario), scripts: moved(scripts) });
        self.desk.project = project;
        self.watch(context);
    }
}
