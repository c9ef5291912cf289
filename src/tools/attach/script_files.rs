//! The project's own copy of a game's scripts: where it is, how it differs from what the game runs, and the edit that
//! sends it. The vocabulary is the game's own, and is never sent.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use lurcher::{
    Attacks, Diagnostic, Limits, Scripts,
    live::LiveEdit,
    project::{Document, Location, is_script},
};

/// What messages call the file of attacks.
const ATTACKS_NAME: &str = "attacks.ron";

#[derive(Clone, Default, PartialEq)]
pub(crate) struct ScriptFiles {
    /// The text of each script, by its path within the scripts folder.
    pub texts: BTreeMap<String, Arc<str>>,
    /// The project's attacks, if it has a file of them that loads.
    attacks: Option<Arc<Attacks>>,
    /// Why any file cannot be read.
    pub problems: Vec<Diagnostic>,
}

impl ScriptFiles {
    /// Reads the scripts in `folder`, and the attacks that belong with them.
    pub fn read(folder: &Location, limits: &Limits) -> Self {
        let mut files = Self::default();
        let paths = folder.list(is_script).unwrap_or_else(|problem| {
            files.problems.push(problem);
            Vec::new()
        });
        for path in paths {
            let file = folder.join(&path);
            match file.read(limits.script_bytes) {
                Ok(text) => _ = files.texts.insert(path, text),
                Err(reason) => files.problems.push(Diagnostic::error(&file.label(), reason)),
            }
        }
        if folder.project_attacks().is_on_disk() {
            match Document::read(folder.project_attacks(), limits, None).parsed {
                Ok(attacks) => files.attacks = Some(attacks),
                Err(problems) => files.problems.extend(problems),
            }
        }
        files
    }

    /// Returns the game's `scripts` with these in place of its own.
    pub fn laid_over(&self, scripts: &Scripts) -> Scripts {
        LiveEdit::lay_over(scripts, &self.files(), self.attacks.as_deref())
    }

    fn files(&self) -> Vec<(String, String)> {
        self.texts.iter().map(|(path, text)| (path.clone(), text.to_string())).collect()
    }

    /// Returns those of these files that the game, which runs `scripts`, has otherwise or not at all.
    pub fn differing_from(&self, scripts: &Scripts) -> Self {
        let mut differing = Self { problems: Vec::new(), ..self.clone() };
        differing.texts.retain(|path, text| {
            scripts.text(path).is_none_or(|running| running.lines().ne(text.lines()))
        });
        differing.attacks.take_if(|attacks| {
            scripts.clone().with_attacks(Attacks::clone(attacks)).vocabulary()
                == scripts.vocabulary()
        });
        differing
    }

    /// Returns those of these files that are not as in `old`.
    pub fn changed_since(&self, old: &Self) -> Self {
        let mut changed = Self { problems: Vec::new(), ..self.clone() };
        changed.texts.retain(|path, text| old.texts.get(path) != Some(text));
        changed.attacks.take_if(|attacks| Some(&*attacks) == old.attacks.as_ref());
        changed
    }

    /// Returns the name of each file.
    pub fn names(&self) -> Vec<String> {
        self.texts
            .keys()
            .cloned()
            .chain(self.attacks.as_ref().map(|_| ATTACKS_NAME.to_owned()))
            .collect()
    }

    /// Returns the edit that gives these files to a game, or `None` if there are none.
    pub fn to_edit(&self) -> Option<LiveEdit> {
        let files = self.files();
        let attacks = self.attacks.as_deref().cloned();
        (!files.is_empty() || attacks.is_some()).then_some(LiveEdit::Scripts { files, attacks })
    }
}

/// Returns the folder that a game's `scripts` came from, if it can be found.
///
/// A game that has read its scripts from disk names the folder, perhaps from its `working_folder`. Scripts that are
/// compiled in are said to be in `scripts`, which may also be in the workbench's own working folder.
pub(crate) fn find_scripts_folder(
    scripts: &Scripts,
    working_folder: Option<&Path>,
) -> Option<Location> {
    let named = scripts.label("");
    let candidates =
        working_folder.map(|folder| folder.join(named)).into_iter().chain(["scripts".into()]);
    candidates
        .filter_map(|folder| dunce::canonicalize(folder).ok())
        .map(Location::relative_to_working_folder)
        .find(|folder| {
            // Another project may have a folder of that name, so most of the game's scripts must be in it.
            let present = scripts.paths().filter(|path| folder.join(path).is_on_disk()).count();
            2 * present > scripts.paths().count()
        })
}
