//! Plays a running game's ticks on a mirror, and hands them on finished.
//!
//! The game sends no decisions, so the mirror's stand in for them. The game's hashes show whether that is right.

use std::{collections::VecDeque, sync::Arc};

use super::{EventSender, LinkEvent, SharedControls};
use crate::tools::{
    mirror::{GameInput, GameMirror, GameStart},
    replay::{History, PlayedTick},
    world::{LogEntry, TickInput, World},
};
use lurcher::{
    Diagnostic, Scripts, Severity,
    live::{GameInfo, LiveRequest, LiveTick, MAX_ROLLBACK_TICKS, TickCheck, TickStart},
    record::Provenance,
};

/// One tick of a running game, as the mirror has played it.
pub(crate) struct FollowedTick {
    pub played: PlayedTick<dyn World>,
    /// The scripts that the game had in this tick.
    pub scripts: Option<Arc<Scripts>>,
    /// Whether any of those scripts did not load.
    pub has_broken_scripts: bool,
    /// Whether the link fell behind, and lost the ticks before this one.
    pub follows_gap: bool,
    /// Why the mirror has come out differently from the game, in the first tick of a connection in which it does.
    pub divergence: Option<String>,
    /// Whether the tick has hit a breakpoint, so that the game has been asked to pause.
    pub is_hit: bool,
}

pub(super) struct MirrorFollower {
    events: EventSender,
    controls: SharedControls,
    mirror: GameMirror,
    /// As much of the past as a rollback can reach.
    history: History<dyn World>,
    connection: Option<FollowedConnection>,
}

/// What the follower knows of the present connection.
struct FollowedConnection {
    name: String,
    info: GameInfo,
    /// The game's own numbers of the latest ticks in the history.
    recent_numbers: VecDeque<u64>,
    has_caught_up: bool,
    /// The first tick of the history in which the mirror has differed from this connection's game.
    diverged_at: Option<u64>,
}

impl MirrorFollower {
    pub fn new(events: EventSender, controls: SharedControls) -> Self {
        let mirror = GameMirror::default();
        let mut history = History::<dyn World>::new(&mirror, Vec::new());
        history.max_bytes = usize::MAX;
        Self { events, controls, mirror, history, connection: None }
    }

    /// Starts on a new connection. The history goes on.
    pub fn begin(&mut self, name: &str, info: GameInfo) {
        self.connection = Some(FollowedConnection {
            name: name.to_owned(),
            info,
            recent_numbers: VecDeque::new(),
            has_caught_up: false,
            diverged_at: None,
        });
    }

    pub fn log(&self, diagnostics: Vec<Diagnostic>) {
        if !diagnostics.is_empty() {
            self.events.send(LinkEvent::Log(LogEntry::stamp(diagnostics, &self.mirror)));
        }
    }

    /// Takes back the tick that the game numbers `number`, and all later ones, if any of them has been played.
    pub fn roll_back(&mut self, number: u64) {
        let Some(FollowedConnection { recent_numbers, diverged_at, .. }) = &mut self.connection
        else {
            return;
        };
        let void_count = recent_numbers.iter().filter(|played| **played >= number).count();
        if void_count > 0 {
            recent_numbers.truncate(recent_numbers.len() - void_count);
            let first_void = self.mirror.ticks() - void_count as u64;
            diverged_at.take_if(|tick| *tick >= first_void);
            self.history.forget_from(first_void);
            self.history.seek(&mut self.mirror, first_void, None);
            self.mirror.runtime.discard_diagnostics();
            self.events.send(LinkEvent::RolledBack(first_void));
        }
    }

    /// Plays the next tick, and sends it on.
    pub fn play(&mut self, live: LiveTick) {
        let Some(connection) = &mut self.connection else { return };
        let LiveTick { number, checkpoint, tick, check, .. } = live;
        let follows_gap = matches!(checkpoint, Some((TickStart::Gap, _)));
        let provenance = &connection.info.provenance;
        let start = checkpoint.map(|(_, checkpoint)| {
            Arc::new(GameStart {
                checkpoint,
                limits: provenance.limits().clone(),
                provenance: Some(provenance.clone()),
            })
        });

        // The ticks from before the connection are over and done with, so they hit no breakpoint.
        let breakpoints =
            self.controls.lock().breakpoints.clone().filter(|_| connection.has_caught_up);
        let traced = breakpoints
            .as_ref()
            .and_then(|(breakpoints, selected)| breakpoints.enemy_to_trace(*selected));
        self.mirror.runtime.watch([]);
        traced.inspect(|id| self.mirror.runtime.trace(*id));
        let is_played = self.mirror.decide(start.as_deref(), &tick, []).is_ok();
        self.mirror.advance();
        let explanation = traced.and_then(|id| self.mirror.runtime.take_explanation(id));
        let runtime = &self.mirror.runtime;
        let is_hit = breakpoints.is_some_and(|(breakpoints, selected)| {
            breakpoints.is_hit(runtime, selected, explanation.as_ref())
        });
        if is_hit {
            self.controls.lock().breakpoints = None;
            self.controls.send(LiveRequest::Pause);
        }

        let mut tick = self.mirror.as_played(tick);
        let agrees = is_played
            && check.is_none_or(|check| check == TickCheck::new(tick.fingerprint, &tick.decisions));
        let is_first_divergence = !agrees && connection.diverged_at.is_none();
        if is_first_divergence {
            connection.diverged_at = Some(self.history.ticks().end);
        }
        let divergence =
            is_first_divergence.then(|| Provenance::cause_of_divergence(Some(provenance)));
        // A recording of this tick is to hold the game's own result.
        tick.fingerprint = check.map_or(tick.fingerprint, |check| check.fingerprint);

        let mut diagnostics = self.mirror.runtime.take_diagnostics();
        if follows_gap {
            let note = "Lurcher fell behind the game, so some ticks are missing here";
            diagnostics.push(Diagnostic::new(Severity::Note, &connection.name, note));
        }
        let has_just_caught_up =
            !connection.has_caught_up && number.saturating_add(1) >= connection.info.next_tick;
        connection.has_caught_up |= has_just_caught_up;
        connection.recent_numbers.push_back(number);
        if connection.recent_numbers.len() as u64 > MAX_ROLLBACK_TICKS {
            connection.recent_numbers.pop_front();
        }

        self.history
            .record(&self.mirror, TickInput::from(GameInput { start, tick: Arc::new(tick) }));
        self.history.forget_before(self.mirror.ticks().saturating_sub(MAX_ROLLBACK_TICKS));
        if let Some(played) = self.history.last_played() {
            let scripts = self.mirror.runtime.scripts().cloned();
            let has_broken_scripts = !self.mirror.runtime.problems().is_empty();
            self.events.send(LinkEvent::Tick(Box::new(FollowedTick {
                played,
                scripts,
                has_broken_scripts,
                follows_gap,
                divergence,
                is_hit,
            })));
        }
        self.log(diagnostics);
        if has_just_caught_up {
            self.events.send(LinkEvent::CaughtUp(self.mirror.keyframe()));
        }
    }
}
