//! What made a recording, so that a replay that comes out differently can say why.

use serde::{Deserialize, Serialize};

use crate::api::Limits;

/// A replay takes the recorded limits up to so many times the defaults, so that no file can make it hang.
const MOST_RAISED: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// Lurcher's version, and a hash of its source.
    build: String,
    /// The target that it was built for.
    platform: String,
    #[serde(with = "StoredLimits")]
    limits: Limits,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Limits")]
struct StoredLimits {
    script_bytes: usize,
    file_bytes: usize,
    bodies: usize,
    spawn_population: usize,
    memory_values: usize,
    memory_depth: usize,
    call_steps: u32,
    call_bytes: usize,
    call_millis: u32,
    heap_bytes: usize,
}

impl Provenance {
    /// Of this program.
    pub fn here(limits: Limits) -> Self {
        let build = concat!(env!("CARGO_PKG_VERSION"), "+", env!("LURCHER_SOURCE_HASH"));
        Self { build: build.to_owned(), platform: env!("LURCHER_TARGET").to_owned(), limits }
    }

    /// Those that a replay runs under.
    pub fn limits_to_replay(&self) -> Limits {
        let (own, usual) = (&self.limits, Limits::default());
        let held = |own: usize, usual: usize| own.min(usual.saturating_mul(MOST_RAISED));
        Limits {
            script_bytes: held(own.script_bytes, usual.script_bytes),
            file_bytes: own.file_bytes,
            bodies: held(own.bodies, usual.bodies),
            spawn_population: own.spawn_population,
            memory_values: held(own.memory_values, usual.memory_values),
            memory_depth: own.memory_depth,
            call_steps: own.call_steps.min(usual.call_steps * MOST_RAISED as u32),
            call_bytes: held(own.call_bytes, usual.call_bytes),
            call_millis: own.call_millis.min(usual.call_millis * MOST_RAISED as u32),
            heap_bytes: held(own.heap_bytes, usual.heap_bytes),
        }
    }

    /// Why a recording does not play here as it did. One of version 1 does not say what made it.
    pub fn cause_of_divergence(recorded: Option<&Self>) -> String {
        let Some(recorded) = recorded else {
            return "An earlier Lurcher recorded it, and some results have been corrected since."
                .to_owned();
        };
        let (here, mut causes) = (Self::here(recorded.limits_to_replay()), Vec::new());
        if recorded.build != here.build {
            causes.push(format!(
                "It was recorded by Lurcher {}, and this is {}.",
                recorded.build, here.build
            ));
        }
        if recorded.platform != here.platform {
            causes.push(format!(
                "It was recorded on another platform, {}, and this is {}.",
                recorded.platform, here.platform
            ));
        }
        if recorded.limits != here.limits {
            causes.push(format!("The game had raised a limit past {MOST_RAISED} times its default, and a replay does not."));
        }
        if causes.is_empty() {
            causes.push("This same Lurcher recorded it, so the file has been altered, or this is a bug in Lurcher: please report it.".to_owned());
        }
        causes.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_divergence_blames_only_what_differs() {
        let here = Provenance::here(Limits::default());
        let blamed = |recorded: Provenance| {
            let cause = Provenance::cause_of_divergence(Some(&recorded));
            ["by Lurcher 9.9", "platform", "limit", "bug"].map(|words| cause.contains(words))
        };
        let raised = Limits { call_steps: u32::MAX, ..Limits::default() };
        assert_eq!(
            blamed(Provenance { build: "9.9".into(), ..here.clone() }),
            [true, false, false, false]
        );
        assert_eq!(
            blamed(Provenance { platform: "vax".into(), ..here.clone() }),
            [false, true, false, false]
        );
        assert_eq!(blamed(Provenance::here(raised)), [false, false, true, false]);
        assert_eq!(blamed(here), [false, false, false, true]);
    }
}
