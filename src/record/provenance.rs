//! What made a recording, so that a replay that comes out differently can say why.

use serde::{Deserialize, Serialize};

use crate::api::{Limits, Units};

/// A replay accepts recorded limits of up to this many times the defaults, so that no file can make it hang.
const MAX_LIMIT_FACTOR: usize = 16;

/// Why a recording from before [`Provenance::has_portable_math`] may not repeat.
const PLATFORM_MATH: &str = "That Lurcher took `sin`, `^` and other math from its platform, and this one computes them \
                             itself, which can change the last bit of a number.";

/// Which build of Lurcher made a recording, on which platform, and under which limits. A replay repeats exactly, on any
/// platform, when the build and the limits are the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// Lurcher's version, and a hash of its source.
    build: String,
    /// The target triple that Lurcher was built for.
    platform: String,
    #[serde(with = "StoredLimits")]
    limits: Limits,
    #[serde(default)]
    units: Units,
    /// Whether that build computed the same bits on every platform.
    #[serde(default)]
    has_portable_math: bool,
}

/// The stored form of [`Limits`].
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
    /// Returns the provenance of a recording that the running program makes under `limits`.
    pub fn current(limits: Limits) -> Self {
        let build = concat!(env!("CARGO_PKG_VERSION"), "+", env!("LURCHER_SOURCE_HASH"));
        Self {
            build: build.to_owned(),
            platform: env!("LURCHER_TARGET").to_owned(),
            limits,
            units: Units::default(),
            has_portable_math: true,
        }
    }

    /// Sets the game's units.
    #[must_use]
    pub fn with_units(self, units: Units) -> Self {
        Self { units, ..self }
    }

    /// Returns the game's units, for showing its numbers. The recording itself is in meters.
    pub fn units(&self) -> Units {
        self.units
    }

    /// Returns the game's limits. For a file, use [`limits_to_replay`](Self::limits_to_replay).
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Returns the limits to give to a runtime that replays the recording. They are the recorded limits, except that
    /// those on time and memory are capped at 16 times the defaults, so that no file can make a replay hang.
    pub fn limits_to_replay(&self) -> Limits {
        let recorded = &self.limits;
        let default = Limits::default();
        let capped =
            |value: usize, default: usize| value.min(default.saturating_mul(MAX_LIMIT_FACTOR));
        Limits {
            script_bytes: capped(recorded.script_bytes, default.script_bytes),
            file_bytes: recorded.file_bytes,
            bodies: capped(recorded.bodies, default.bodies),
            spawn_population: recorded.spawn_population,
            memory_values: capped(recorded.memory_values, default.memory_values),
            memory_depth: recorded.memory_depth,
            call_steps: recorded.call_steps.min(default.call_steps * MAX_LIMIT_FACTOR as u32),
            call_bytes: capped(recorded.call_bytes, default.call_bytes),
            call_millis: recorded.call_millis.min(default.call_millis * MAX_LIMIT_FACTOR as u32),
            heap_bytes: capped(recorded.heap_bytes, default.heap_bytes),
        }
    }

    /// Explains, in sentences for a user, why a replay in the running program differs from its recording. Pass `None`
    /// for a recording of format version 1, which has no provenance.
    pub fn cause_of_divergence(recorded: Option<&Self>) -> String {
        let Some(recorded) = recorded else {
            return format!(
                "An earlier Lurcher recorded it, and some results have been corrected since. {PLATFORM_MATH}"
            );
        };
        let here = Self::current(recorded.limits_to_replay());

        let mut causes = Vec::new();
        if recorded.build != here.build {
            causes.push(format!(
                "It was recorded by Lurcher {}, and this is {}.",
                recorded.build, here.build
            ));
        }
        if !recorded.has_portable_math {
            causes.push(PLATFORM_MATH.to_owned());
        }
        if recorded.limits != here.limits {
            causes.push(format!(
                "The game had raised a limit past {MAX_LIMIT_FACTOR} times its default, and a replay does not."
            ));
        }
        if causes.is_empty() {
            causes.push(format!(
                "This same Lurcher recorded it, on {}, so the file has been altered, or this is a bug in Lurcher: \
                 please report it.",
                recorded.platform
            ));
        }
        causes.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_divergence_blames_only_what_differs() {
        let here = Provenance::current(Limits::default());
        let blamed = |recorded: Provenance| {
            let cause = Provenance::cause_of_divergence(Some(&recorded));
            ["by Lurcher 9.9", "math", "limit", "bug"].map(|phrase| cause.contains(phrase))
        };
        let raised = Limits { call_steps: u32::MAX, ..Limits::default() };
        assert_eq!(
            blamed(Provenance { build: "9.9".into(), ..here.clone() }),
            [true, false, false, false]
        );
        assert_eq!(
            blamed(Provenance { has_portable_math: false, ..here.clone() }),
            [false, true, false, false]
        );
        assert_eq!(
            blamed(Provenance { platform: "vax".into(), ..here.clone() }),
            [false, false, false, true]
        );
        assert_eq!(blamed(Provenance::current(raised)), [false, false, true, false]);
        assert_eq!(blamed(here), [false, false, false, true]);
    }
}
