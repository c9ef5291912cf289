//! Loading scripts from a folder or from memory, and hot reload.

use lurcher::{
    Attacks, ScriptWatcher, Scripts, Vocabulary,
    project::{embedded_scripts, include_dir::Dir},
};

use crate::{
    instance::{Instance, LurcherRuntime, with_instance},
    pointers::{Text, read_list},
    status::{LurcherStatus, Result},
};

/// One script, or one module that scripts require.
#[repr(C)]
pub struct LurcherScript {
    /// Its path within the scripts folder, such as "hunter.lua" or "lib/aim.lua".
    path: Text,
    text: Text,
    /// The number of bytes in `text`. With 0, the text is read up to its zero byte, so give an empty file as "" or NULL.
    length: usize,
}

impl LurcherScript {
    fn read(&self) -> Result<(String, String)> {
        // SAFETY: the game says that `length` is the length of the text.
        let text = unsafe { self.text.read_counted(self.length, "text") }?;
        Ok((self.path.read("path")?.to_owned(), text.to_owned()))
    }
}

impl Instance {
    /// Loads the watched folder, if a file has been saved since the last call.
    pub fn reload_saved_scripts(&mut self) {
        if let Some(scripts) = self.watcher.as_mut().and_then(ScriptWatcher::changed) {
            self.reload_errors = self.runtime.reload(&scripts).failures;
        }
    }

    fn load(&mut self, scripts: &Scripts) -> Result {
        self.watcher = None;
        Ok(self.runtime.load(scripts)?)
    }
}

/// Loads every script under `folder`, in place of those that were loaded or watched before. The vocabulary and the attacks
/// come from `content/game.ron` and `content/attacks.ron` beside the folder, or else are the sandbox's.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_load(runtime: LurcherRuntime, folder: Text) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let scripts = Scripts::read_within(folder.read("folder")?, instance.runtime.limits())?;
        instance.load(&scripts)
    })
}

/// Does the same as `lurcher_load`, and then again after each save, at the start of `lurcher_tick` or in
/// `lurcher_should_pause`. A broken script is not a failure here, but a diagnostic.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_watch(runtime: LurcherRuntime, folder: Text) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let limits = instance.runtime.limits().clone();
        instance.watcher = Some(ScriptWatcher::within(folder.read("folder")?, limits)?);
        instance.reload_saved_scripts();
        Ok(())
    })
}

/// Does the same as `lurcher_load`, for files that the game has read from its own archive. `vocabulary` is the text of a
/// `game.ron`, and `attacks` that of an `attacks.ron`. Either may be NULL, for a project that has no such file.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_load_texts(
    runtime: LurcherRuntime,
    scripts: *const LurcherScript,
    script_count: usize,
    vocabulary: Text,
    attacks: Text,
) -> LurcherStatus {
    static EMPTY_FOLDER: Dir = Dir::new("", &[]);

    with_instance(runtime, |instance| {
        // SAFETY: the game says that the count is that of the list.
        let files = unsafe { read_list(scripts, script_count, "scripts", LurcherScript::read) }?;
        let mut scripts = embedded_scripts(&EMPTY_FOLDER);
        for (path, text) in files {
            scripts = scripts.with(&path, &text);
        }
        if let Some(text) = vocabulary.read_optional("vocabulary")? {
            scripts = scripts.with_vocabulary(Vocabulary::parse(text)?);
        }
        if let Some(text) = attacks.read_optional("attacks")? {
            scripts = scripts.with_attacks(Attacks::parse(text)?);
        }
        instance.load(&scripts)
    })
}
