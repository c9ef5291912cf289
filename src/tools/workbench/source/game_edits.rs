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
    /// What each unanswered edit is about and when it was sent, by its number.
    unanswered: BTreeMap<u64, (String, Instant)>,
    pub status: Option<EditStatus>,
    /// The sliders that hold for a whole behavior, by the behavior and the param. A game that starts anew gets them again.
    behavior_sliders: BTreeMap<(String, Arc<str>), ParamValue>,
}

impl SentEdits {
    pub fn is_waiting(&self) -> bool {
        !self.unanswered.is_empty()
    }

    pub(super) fn send(&mut self, link: &mut GameLink, edit: LiveEdit) {
        if let LiveEdit::Param(ParamTarget::Behavior(behavior), name, value) = &edit {
            let key = (behavior.clone(), name.clone());
            match value {
                Some(value) => self.behavior_sliders.insert(key, value.clone()),
                None => self.behavior_sliders.remove(&key),
            };
        }

        let subject = subject_of(&edit);
        self.status = Some(match link.send_edit(edit) {
            Some(number) => {
                self.unanswered.insert(number, (subject.clone(), Instant::now()));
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

    pub(super) fn take_reply(&mut self, reply: &EditReply) {
        let Some((subject, sent_at)) = self.unanswered.remove(&reply.edit) else { return };
        self.status = Some(match reply.refusals.first() {
            Some(refusal) => {
                EditStatus::Refused(format!("{subject}: refused. {}", refusal.message_with_help()))
            }
            None => EditStatus::Confirmed(format!(
                "{subject}: in the game after {} ms",
                sent_at.elapsed().as_millis()
            )),
        });
    }

    /// Gives up on the edits that a game which has gone never answered.
    pub(super) fn give_up(&mut self) {
        if let Some((subject, _)) = std::mem::take(&mut self.unanswered).into_values().next_back() {
            self.status =
                Some(EditStatus::Refused(format!("{subject}: the game went before it answered")));
        }
    }
}

/// Returns a few words for what an edit changes.
fn subject_of(edit: &LiveEdit) -> String {
    match edit {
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
