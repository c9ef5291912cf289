//! Keeps track of the edits that have been sent to a running game, and of what the game has answered.

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use crate::tools::attach::GameLink;
use lurcher::{
    ParamValue,
    live::{EditReply, LiveEdit, ParamTarget},
};

/// What has become of the latest edit. Each variant has a sentence for the designer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EditStatus {
    Waiting(String),
    Confirmed(String),
    Refused(String),
}

#[derive(Default)]
pub(crate) struct SentEdits {
    /// Each unanswered edit and when it was sent, by its number.
    unanswered: BTreeMap<u64, (LiveEdit, Instant)>,
    pub status: Option<EditStatus>,
    /// The sliders that hold for a whole behavior, by the behavior and the param. A game that starts anew gets them again.
    behavior_sliders: BTreeMap<(String, Arc<str>), ParamValue>,
}

impl SentEdits {
    pub fn is_waiting(&self) -> bool {
        !self.unanswered.is_empty()
    }

    pub(super) fn send(&mut self, link: &mut GameLink, edit: LiveEdit) {
        let subject = subject_of(&edit);
        self.status = Some(match link.send_edit(edit.clone()) {
            Some(number) => {
                self.unanswered.insert(number, (edit, Instant::now()));
                EditStatus::Waiting(format!("{subject}: waiting for the game's next tick"))
            }
            None => EditStatus::Refused(format!("{subject}: not sent, since the game has gone")),
        });
    }

    /// Gives a game that has started anew the sliders that hold for whole behaviors.
    pub(super) fn send_sliders_again(&mut self, link: &mut GameLink) {
        for ((behavior, name), value) in self.behavior_sliders.clone() {
            self.send(link, LiveEdit::Param(ParamTarget::Behavior(behavior), name, Some(value)));
        }
    }

    /// Takes in the game's answer, and returns the edit that it is about.
    pub(super) fn take_reply(&mut self, reply: &EditReply) -> Option<LiveEdit> {
        let (edit, sent_at) = self.unanswered.remove(&reply.edit)?;
        if reply.refusals.is_empty()
            && let LiveEdit::Param(ParamTarget::Behavior(behavior), name, value) = &edit
        {
            let key = (behavior.clone(), name.clone());
            match value {
                Some(value) => self.behavior_sliders.insert(key, value.clone()),
                None => self.behavior_sliders.remove(&key),
            };
        }

        let subject = subject_of(&edit);
        self.status = Some(match reply.refusals.first() {
            Some(refusal) => {
                EditStatus::Refused(format!("{subject}: refused. {}", refusal.message_with_help()))
            }
            None => EditStatus::Confirmed(format!(
                "{subject}: in the game after {} ms",
                sent_at.elapsed().as_millis()
            )),
        });
        Some(edit)
    }

    /// Gives up on the edits that a game which has gone never answered.
    pub(super) fn give_up(&mut self) {
        if let Some((edit, _)) = std::mem::take(&mut self.unanswered).into_values().next_back() {
            self.status = Some(EditStatus::Refused(format!(
                "{}: the game went before it answered",
                subject_of(&edit)
            )));
        }
    }
}

/// Returns a few words for what an edit changes.
fn subject_of(edit: &LiveEdit) -> String {
    match edit {
        LiveEdit::Param(ParamTarget::Behavior(behavior), name, Some(value)) => {
            format!("Every {behavior}'s {name} = {value}")
        }
        LiveEdit::Param(_, name, Some(value)) => format!("{name} = {value}"),
        LiveEdit::Param(_, name, None) => format!("The reset of {name}"),
        LiveEdit::Memory(_, name, value) => format!("mem.{name} = {value}"),
        LiveEdit::Restart(_) => "The restart".to_owned(),
        LiveEdit::Scripts { files, attacks } => {
            let paths = files.iter().map(|(path, _)| path.as_str());
            paths.chain(attacks.as_ref().map(|_| "attacks.ron")).collect::<Vec<_>>().join(", ")
        }
        _ => "The edit".to_owned(),
    }
}

/// Adds `edit` to `edits`. Dragging a slider leaves only its last value.
pub(super) fn add_edit(edits: &mut Vec<LiveEdit>, edit: LiveEdit) {
    if let (LiveEdit::Param(target, name, _), Some(LiveEdit::Param(last_target, last_name, _))) =
        (&edit, edits.last())
        && (target, name) == (last_target, last_name)
    {
        edits.pop();
    }
    edits.push(edit);
}
