//! Makes the edits that come from the workbench, and makes them again when the game's rollbacks undo them.
//!
//! Each edit is carried out by the runtime's public methods, so it reaches a recording and the workbench's mirror as
//! ordinary commands.

use std::collections::BTreeMap;

use super::{Runtime, error::Error, held_params::HeldParams};
use crate::{
    api::{Attacks, Scripts},
    diagnostic::Diagnostic,
    live::{EditReply, LiveEdit, MAX_ROLLBACK_TICKS, StreamPosition},
    record::RuntimeCommand,
};

/// The most edits of memory that are kept for a rollback to undo.
const MAX_RECENT: usize = 1024;

/// What the designer has changed.
#[derive(Default)]
pub(super) struct DesignerEdits {
    pub params: HeldParams,
    /// The designer's scripts by path, and attacks, until the game loads others.
    files: BTreeMap<String, String>,
    attacks: Option<Attacks>,
    /// Whether a rewind may have brought back other scripts.
    may_have_lost_scripts: bool,
    /// The edits of single minds that a rollback could still undo, each with the place just before it.
    recent: Vec<(StreamPosition, LiveEdit)>,
    /// Those that a rollback has undone, and that the next tick makes again.
    undone: Vec<LiveEdit>,
    /// Whether the runtime's methods are being called for the designer, and not by the game.
    is_editing: bool,
    /// The commands that have been given for the designer since the last tick.
    commands: Vec<RuntimeCommand>,
    pub last_tick_commands: Vec<RuntimeCommand>,
}

impl DesignerEdits {
    /// Returns the edits that still hold when the runtime listens anew, and its ticks count from 0.
    pub fn for_new_stream(self) -> Self {
        Self { params: self.params, files: self.files, attacks: self.attacks, ..Self::default() }
    }

    pub fn note_command(&mut self, command: &RuntimeCommand) {
        if self.is_editing {
            self.commands.push(command.clone());
        } else {
            self.may_have_lost_scripts |= matches!(command, RuntimeCommand::Load(_));
            self.params.note_game_command(command);
        }
    }

    /// Notes that scripts are being loaded. The game's own take the place of the designer's.
    pub fn note_load(&mut self) {
        if !self.is_editing {
            self.files.clear();
            self.attacks = None;
        }
    }

    /// Notes a restore or a rewind, which is a rollback if it has a place in the stream.
    pub fn note_restore(&mut self, rolled_back_to: Option<StreamPosition>) {
        self.params.note_restore();
        match rolled_back_to {
            Some(position) => {
                let kept = self.recent.partition_point(|(made_at, _)| *made_at < position);
                self.undone.splice(..0, self.recent.drain(kept..).map(|(_, edit)| edit));
            }
            // A saved game has memory of its own.
            None => {
                self.recent.clear();
                self.undone.clear();
            }
        }
    }

    pub fn end_tick(&mut self, now: StreamPosition) {
        self.last_tick_commands = std::mem::take(&mut self.commands);
        self.recent
            .retain(|(made_at, _)| now.tick.saturating_sub(made_at.tick) <= MAX_ROLLBACK_TICKS);
    }
}

impl Runtime {
    pub(super) fn designer_edits(&mut self) -> Option<&mut DesignerEdits> {
        Some(&mut self.listening.as_mut()?.edits)
    }

    /// Puts back what the game has undone since the last call, and then makes the edits that have arrived. The sliders
    /// reach the minds only if a tick is about to run.
    pub(super) fn take_designer_edits(&mut self, is_before_tick: bool) -> Option<()> {
        let hub = self.listening.as_ref()?.server.hub.clone();
        self.designer_edits()?.is_editing = true;
        self.put_back_designer_edits();
        for waiting in hub.take_edits() {
            let refusals = match self.make_edit(waiting.edit) {
                Ok(()) => Vec::new(),
                Err(Error::Scripts(problems)) => problems,
                Err(error) => vec![error.into()],
            };
            hub.reply(waiting.viewer, EditReply { edit: waiting.number, refusals });
        }
        if is_before_tick {
            self.with_held_params(HeldParams::enforce);
        }
        self.designer_edits()?.is_editing = false;
        Some(())
    }

    fn put_back_designer_edits(&mut self) -> Option<()> {
        let edits = self.designer_edits()?;
        let mut undone = std::mem::take(&mut edits.undone);
        if std::mem::take(&mut edits.may_have_lost_scripts)
            && (!edits.files.is_empty() || edits.attacks.is_some())
        {
            let files = edits.files.clone().into_iter().collect();
            undone.insert(0, LiveEdit::Scripts { files, attacks: edits.attacks.clone() });
        }
        for edit in undone {
            // The enemy may not exist in the run that now stands.
            _ = self.make_edit(edit);
        }
        Some(())
    }

    fn make_edit(&mut self, edit: LiveEdit) -> Result<(), Error> {
        let position = self.listening.as_ref().map(|listening| listening.feed.position());
        match edit {
            LiveEdit::Param(target, name, value) => {
                return self
                    .with_held_params(|params, runtime| params.hold(runtime, target, name, value));
            }
            LiveEdit::Scripts { files, attacks } => {
                return self.load_designer_scripts(&files, attacks);
            }
            LiveEdit::Memory(id, ref name, ref value) => {
                self.set_memory(id, name, value.clone())?
            }
            LiveEdit::Restart(id) => self.restart(id)?,
        }
        if let (Some(edits), Some(position)) = (self.designer_edits(), position)
            && edits.recent.len() < MAX_RECENT
        {
            edits.recent.push((position, edit));
        }
        Ok(())
    }

    /// Lends the held params to `work`, together with the rest of the runtime.
    fn with_held_params<T>(&mut self, work: impl FnOnce(&mut HeldParams, &mut Self) -> T) -> T {
        let mut params = self
            .designer_edits()
            .map(|edits| std::mem::take(&mut edits.params))
            .unwrap_or_default();
        let result = work(&mut params, self);
        if let Some(edits) = self.designer_edits() {
            edits.params = params;
        }
        result
    }

    fn load_designer_scripts(
        &mut self,
        files: &[(String, String)],
        attacks: Option<Attacks>,
    ) -> Result<(), Error> {
        let Some(running) = self.scripts() else {
            let problem =
                Diagnostic::error("scripts", "the game has not loaded its own scripts yet");
            return Err(Error::Scripts(vec![problem]));
        };
        let scripts = LiveEdit::lay_over(running, files, attacks.as_ref());

        // A script that is as broken as before is no new failure, but it is still refused.
        let mut problems = self.reload(&scripts).failures;
        for name in files.iter().filter_map(|(path, _)| Scripts::name_of(path)) {
            let problem = self.problem_of(name).filter(|problem| !problems.contains(problem));
            problems.extend(problem.cloned());
        }
        if let Some(edits) = self.designer_edits() {
            edits.files.extend(files.iter().cloned());
            edits.attacks = attacks.or(edits.attacks.take());
        }
        if problems.is_empty() { Ok(()) } else { Err(Error::Scripts(problems)) }
    }
}
