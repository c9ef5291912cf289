//! Applies the level editor's edits to the text of files, and undoes them.
//!
//! An error here is a reason that the designer will read.

use crate::tools::{
    session::Session,
    workbench::{
        code_editor::Buffers,
        commands::{EditedFile, LevelEdit},
    },
};
use lurcher::project::{Location, Patch};

/// A file's whole text before and after one gesture.
pub(crate) struct TextChange {
    pub file: Location,
    pub before: String,
    pub after: String,
}

/// The changes that can be undone and redone, each with the latest last.
#[derive(Default)]
pub(crate) struct UndoHistory {
    undo_stack: Vec<TextChange>,
    redo_stack: Vec<TextChange>,
}

impl UndoHistory {
    pub(super) fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Records a change as a step of its own.
    pub fn push(&mut self, change: TextChange) {
        self.undo_stack.push(change);
        self.redo_stack.clear();
    }

    /// Records a change as part of the last step, if it starts from the text that the step left.
    fn merge(&mut self, change: TextChange) {
        match self.undo_stack.last_mut() {
            Some(last) if last.file == change.file && last.after == change.before => {
                last.after = change.after;
                self.redo_stack.clear();
            }
            _ => self.push(change),
        }
    }

    /// Takes back the last gesture.
    pub fn undo(&mut self, session: &mut Session, buffers: &mut Buffers) -> Result<(), String> {
        revert_last(&mut self.undo_stack, &mut self.redo_stack, session, buffers)
    }

    /// Makes again the gesture that was last taken back.
    pub fn redo(&mut self, session: &mut Session, buffers: &mut Buffers) -> Result<(), String> {
        revert_last(&mut self.redo_stack, &mut self.undo_stack, session, buffers)
    }
}

/// Reverts the last change in `from`, and pushes the reverting itself onto `to`.
///
/// If the file has been edited by hand since, nothing in `from` applies any more, and it is
/// emptied.
fn revert_last(
    from: &mut Vec<TextChange>,
    to: &mut Vec<TextChange>,
    session: &mut Session,
    buffers: &mut Buffers,
) -> Result<(), String> {
    let Some(TextChange { file, before, after }) = from.pop() else { return Ok(()) };
    if buffers.get_or_load(&file).text != after {
        from.clear();
        return Err(format!("{} was edited since: undo in its text", file.label()));
    }

    play_text(session, buffers, &file, before.clone());
    to.push(TextChange { file, before: after, after: before });
    Ok(())
}

/// Patches a file's buffer and plays the new text. An edit that would break the file changes
/// nothing.
pub(crate) fn apply_edit(
    session: &mut Session,
    buffers: &mut Buffers,
    history: &mut UndoHistory,
    edit: LevelEdit,
) -> Result<(), String> {
    let file = match edit.file {
        EditedFile::Level => {
            session.level_file().ok_or("this scenario names no `level` to draw in")?.clone()
        }
        EditedFile::Scenario => session.paths().scenario.clone(),
    };
    require_in_play(session, buffers, &file)?;

    let before = buffers.get_or_load(&file).text.clone();
    let after = patched(&before, &edit.patches)
        .ok_or_else(|| format!("{} has an error, or does not spell this out", file.label()))?;
    if after == before {
        return Ok(());
    }

    play_text(session, buffers, &file, after.clone());
    if let Some(reason) = session.load_error_of(&file) {
        play_text(session, buffers, &file, before);
        return Err(reason);
    }

    let change = TextChange { file, before, after };
    if edit.continues_gesture {
        history.merge(change);
    } else {
        history.push(change);
    }
    Ok(())
}

/// Returns `text` with each patch applied in turn, or `None` if any of them does not apply.
pub(crate) fn patched(text: &str, patches: &[Patch]) -> Option<String> {
    patches.iter().try_fold(text.to_owned(), |text, patch| patch.apply(&text))
}

/// Fails unless a file's buffer holds the text that is playing.
///
/// A patch names an item by its index in what is playing, so the text must have it at that index
/// too.
pub(crate) fn require_in_play(
    session: &Session,
    buffers: &mut Buffers,
    file: &Location,
) -> Result<(), String> {
    if session.is_playing_text(file, &buffers.get_or_load(file).text) {
        Ok(())
    } else {
        Err(format!("mend and save {} first", file.label()))
    }
}

/// Puts `text` in a file's buffer, shows it, and plays it without saving it.
///
/// The scenario restarts, since bodies are edited at their starting places.
fn play_text(session: &mut Session, buffers: &mut Buffers, file: &Location, text: String) {
    buffers.get_or_load(file).text = text;
    buffers.open(file.clone(), None);

    let buffer = buffers.get_or_load(file);
    session.set_draft(file, buffer.is_unsaved().then_some(&buffer.text));
    session.sandbox.restart();
    // What the restart logs is kept out of the console.
    session.take_log();
}
