//! Something that one body has done or met with in one tick, and the sentence that tells of it.

use std::sync::Arc;

use lurcher::{
    BodyId,
    introspect::{Transition, TransitionCause},
};

/// The most hearers that a sentence names. The rest are counted.
const MAX_NAMED_HEARERS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Happening {
    pub tick: u64,
    pub kind: HappeningKind,
}

#[derive(Clone, Debug)]
pub(crate) enum HappeningKind {
    Enters(Transition),
    /// The body's state has asked for another, which it enters the next time that it thinks.
    ChoosesState,
    /// A script has given its body an impulse.
    Punches,
    /// The body has begun to fire projectiles of this kind.
    Fires(Arc<str>),
    IsHit {
        by: Option<BodyId>,
        damage: f32,
    },
    /// The game has sent any event but a hit.
    GetsEvent {
        name: Arc<str>,
        from: Option<BodyId>,
    },
    MakesNoise {
        meters: f32,
        heard_by: Hearers,
    },
    HearsNoise {
        from: Option<BodyId>,
    },
    /// A noise that the body would have handled has not carried far enough.
    MissesNoise {
        from: Option<BodyId>,
        meters: f32,
        distance: f32,
    },
    Sends {
        name: Arc<str>,
        heard_by: Hearers,
    },
    Receives {
        name: Arc<str>,
        from: Option<BodyId>,
    },
    Faults(String),
}

impl HappeningKind {
    /// Returns the body whose noise or message this one has heard.
    pub fn alerted_by(&self) -> Option<BodyId> {
        match self {
            Self::HearsNoise { from } | Self::Receives { from, .. } => *from,
            _ => None,
        }
    }

    /// Returns which of several happenings is shown where there is room for one: the greatest. A change of state has no
    /// importance, since bars show it.
    pub(super) fn importance(&self) -> Option<u8> {
        Some(match self {
            Self::Enters(_) | Self::ChoosesState => return None,
            Self::MissesNoise { .. } => 0,
            Self::GetsEvent { .. } => 1,
            Self::HearsNoise { .. } | Self::Receives { .. } => 2,
            Self::MakesNoise { .. } | Self::Sends { .. } => 3,
            Self::Punches | Self::Fires(_) => 4,
            Self::IsHit { .. } => 5,
            Self::Faults(_) => 6,
        })
    }

    /// Returns the name of the event that this brings to the body's script, or would have brought.
    pub fn event_name(&self) -> Option<&str> {
        match self {
            Self::IsHit { .. } => Some("hit"),
            Self::GetsEvent { name, .. } => Some(name),
            Self::HearsNoise { .. } | Self::MissesNoise { .. } => Some("noise"),
            Self::Receives { .. } => Some("message"),
            _ => None,
        }
    }

    /// Tells what happened, in words that follow the body's name. `name_of` names any other body.
    pub fn describe(&self, name_of: &dyn Fn(BodyId) -> String) -> String {
        let source = |word: &str, body: &Option<BodyId>| {
            body.map(|body| format!(" {word} {}", name_of(body))).unwrap_or_default()
        };
        match self {
            Self::Enters(transition) => {
                let cause = match &transition.cause {
                    TransitionCause::State => String::new(),
                    cause => format!(", by {}", cause_name(cause)),
                };
                format!("goes from {} to {}{cause}", transition.old_state(), transition.new_state())
            }
            Self::ChoosesState => "chooses its next state".to_owned(),
            Self::Punches => "punches".to_owned(),
            Self::Fires(kind) => format!("fires {kind}"),
            Self::IsHit { by, damage } => format!("is hit{} for {damage}", source("by", by)),
            Self::GetsEvent { name, from } => {
                format!("gets the event {name}{}", source("from", from))
            }
            Self::MakesNoise { meters, heard_by } => {
                format!(
                    "makes a noise that carries {meters:.1} m, and reaches {}",
                    heard_by.describe(name_of)
                )
            }
            Self::HearsNoise { from } => format!("hears a noise{}", source("from", from)),
            Self::MissesNoise { from, meters, distance } => format!(
                "does not hear a noise{}, which carries {meters:.1} m and is {distance:.1} m away",
                source("from", from)
            ),
            Self::Sends { name, heard_by } => {
                format!("sends \"{name}\", which reaches {}", heard_by.describe(name_of))
            }
            Self::Receives { name, from } => format!("receives \"{name}\"{}", source("from", from)),
            Self::Faults(message) => format!("faults: {message}"),
        }
    }
}

/// Returns what a script calls the part of it that has caused a transition.
pub(crate) fn cause_name(cause: &TransitionCause) -> String {
    match cause {
        TransitionCause::Always => "always".to_owned(),
        TransitionCause::Handler(event) => format!("on.{event}"),
        _ => "return".to_owned(),
    }
}

/// Those whom a noise or a message has reached. It may have been a whole crowd.
#[derive(Clone, Debug)]
pub(crate) struct Hearers {
    first_few: Box<[BodyId]>,
    count: usize,
}

impl Hearers {
    pub(super) fn new(all: &[BodyId]) -> Self {
        Self { first_few: all.iter().copied().take(MAX_NAMED_HEARERS).collect(), count: all.len() }
    }

    fn describe(&self, name_of: &dyn Fn(BodyId) -> String) -> String {
        let named: Vec<_> = self.first_few.iter().map(|body| name_of(*body)).collect();
        match self.count - named.len() {
            _ if named.is_empty() => "no one".to_owned(),
            0 => named.join(", "),
            others => format!("{} and {others} more", named.join(", ")),
        }
    }
}
