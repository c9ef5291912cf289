//! Editing the level and the scenario in the view. Each gesture changes the text of a file, which
//! plays at once and is saved as any other.

mod panel;
mod things;
mod view;

use glam::Vec2;
pub(super) use panel::show as panel;
use things::{Grip, Thing};
pub(super) use view::show as view;

use super::{Desk, Workbench};
use crate::tools::{scenario::ScenarioFiles, session::SetAside};
use lurcher::project::{Location, Patch};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Tool {
    #[default]
    Move,
    Wall,
    Platform,
    Ladder,
    Hazard,
    Portal,
    Node,
    Spawn,
    Enemy,
    Route,
}

/// The state of the tools, while they are out.
#[derive(Default)]
pub(super) struct Sketch {
    pub tool: Tool,
    pub is_free: bool,
    /// The script of the next enemy.
    pub script: Option<String>,
    /// The play that goes on when the tools are put away.
    interrupted: Option<Box<Interrupted>>,
    /// The path of the thing that is chosen.
    chosen: Option<String>,
    /// As it was when the drag began.
    held: Option<(Thing, Grip)>,
    /// Where the button went down.
    pressed_at: Option<Vec2>,
    /// The ends of a route to show.
    ends: Vec<Vec2>,
    /// Whether the gesture under way has changed anything yet.
    is_mid_gesture: bool,
}

struct Interrupted {
    play: SetAside,
    was_paused: bool,
    files: ScenarioFiles,
}

/// A change to one of the two files.
#[derive(Debug)]
pub(super) struct Stroke {
    is_in_level: bool,
    patches: Vec<Patch>,
    /// Whether undo takes it back along with the last.
    continues: bool,
}

/// Each file with its text before and after a gesture.
#[derive(Default)]
pub(super) struct Undo {
    done: Vec<(Location, [String; 2])>,
    undone: Vec<(Location, [String; 2])>,
}

impl Undo {
    /// If it `continues`, it is taken back along with the last.
    pub fn note(&mut self, file: Location, [before, after]: [String; 2], continues: bool) {
        match self
            .done
            .last_mut()
            .filter(|(last, [_, text])| continues && *last == file && *text == before)
        {
            Some((_, [_, text])) => *text = after,
            None => self.done.push((file, [before, after])),
        }
        self.undone.clear();
    }
}

impl Sketch {
    fn stroke(&mut self, is_in_level: bool, patches: Vec<Patch>) -> super::Command {
        super::Command::Stroke(Stroke {
            is_in_level,
            patches,
            continues: std::mem::replace(&mut self.is_mid_gesture, true),
        })
    }
}

impl Workbench {
    /// The tools work on a restarted copy of the scenario. Afterward play goes on where it was, and takes in
    /// the edits there, as it does a saved file.
    pub(super) fn toggle_sketch(&mut self) {
        let Desk { session, timeline, clock, last_script, console, .. } = &mut self.desk;
        console.take_in(session);
        let Some(Sketch { script, interrupted, .. }) = self.sketch.take() else {
            if !session.is_recording() {
                let (play, files) =
                    (timeline.set_aside(&mut session.sandbox), session.files().clone());
                let interrupted =
                    Some(Box::new(Interrupted { play, was_paused: clock.is_paused, files }));
                self.sketch =
                    Some(Sketch { script: last_script.clone(), interrupted, ..Sketch::default() });
                clock.is_paused = true;
                session.catch_up_with_files();
                session.sandbox.restart();
                session.take_log();
            }
            return;
        };
        *last_script = script;
        let Some(interrupted) = interrupted else { return };
        timeline.take_up(&mut session.sandbox, interrupted.play);
        clock.is_paused = interrupted.was_paused;
        if *session.files() != interrupted.files {
            let before = session.sandbox.entities().to_vec();
            session.catch_up_with_files();
            session.sandbox.reenter_displaced(&before);
            session.take_log();
        }
    }

    pub(super) fn stroke(
        &mut self,
        Stroke { is_in_level, patches, continues }: Stroke,
    ) -> Result<(), String> {
        let session = &self.desk.session;
        let file = if is_in_level {
            session.level_file().ok_or("this scenario names no `level` to draw in")?
        } else {
            &session.setup().scenario
        }
        .clone();
        let before = self.buffers.of(&file).text.clone();
        self.require_in_play(&file)?;
        let after = patches.iter().try_fold(before.clone(), |text, patch| patch.apply(&text));
        let after = after
            .ok_or_else(|| format!("{} has an error, or does not spell this out", file.label()))?;
        if after == before {
            return Ok(());
        }
        self.redraft(file.clone(), after.clone());
        if let Some(why) = self.desk.session.refusal_of(&file) {
            self.redraft(file, before);
            return Err(why);
        }
        self.undo.note(file, [before, after], continues);
        Ok(())
    }

    /// Things are picked by their positions in what plays, so they must be the same in the text.
    pub(super) fn require_in_play(&mut self, file: &Location) -> Result<(), String> {
        let is_same = self.desk.session.plays(file, &self.buffers.of(file).text);
        is_same.then_some(()).ok_or_else(|| format!("mend and save {} first", file.label()))
    }

    /// Takes back the last gesture, or else does again the last that was taken back.
    pub(super) fn undo(&mut self, is_back: bool) -> Result<(), String> {
        let Undo { done, undone } = &mut self.undo;
        let (from, to) = if is_back { (done, undone) } else { (undone, done) };
        let Some((file, [then, now])) = from.pop() else { return Ok(()) };
        if self.buffers.of(&file).text != now {
            from.clear();
            return Err(format!("{} was edited since: undo in its text", file.label()));
        }
        to.push((file.clone(), [now, then.clone()]));
        self.redraft(file, then);
        Ok(())
    }

    fn redraft(&mut self, file: Location, text: String) {
        self.buffers.of(&file).text = text;
        self.buffers.open(file.clone(), None);
        self.play_draft(&file);
    }

    /// Puts a buffer's text in play. Bodies go to their starting places, which is where they are edited.
    pub(super) fn play_draft(&mut self, file: &Location) {
        let (buffer, session) = (self.buffers.of(file), &mut self.desk.session);
        session.draft(file, buffer.is_unsaved().then_some(&buffer.text));
        session.sandbox.restart();
        session.take_log();
    }
}
