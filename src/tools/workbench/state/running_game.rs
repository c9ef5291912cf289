//! Time in a game that runs by itself. The designer is either at the present, where the view follows the game and
//! **Pause** asks the game to pause, or in the past, where the game goes on unseen.

use egui::Context;

use super::{AppState, Playback};
use crate::tools::{
    sandbox::Controls,
    workbench::source::{AttachedGame, GamePause, Source},
};
use lurcher::live::LiveRequest;

/// With more new ticks than this, the view jumps to the last, and does not play each.
const MAX_TICKS_TO_PLAY: u64 = 30;

impl AppState {
    /// Takes in a running game's ticks, and follows them if the designer is at the present. Returns whether that is so,
    /// in which case the game keeps the time, and the clock must not.
    pub(super) fn follow_game(&mut self, context: &Context) -> bool {
        let Some(game) = self.source.running_game_mut() else { return false };
        let playback = &mut self.playback;
        game.is_at_present |= playback.is_at_end(game) && !playback.is_where_it_stopped(game);

        let news = game.receive(&mut playback.timeline, context);
        game.watch_for(&playback.breakpoints, self.selection.body);
        self.selection.needs_enemy |= news.has_caught_up;
        if news.has_caught_up && game.is_at_present && game.pause == GamePause::NotAsked {
            playback.clock.is_paused = false;
        }
        if let Some(tick) = news.hit.filter(|_| !playback.timeline.is_trial()) {
            game.is_at_present = false;
            playback.timeline.loop_range = None;
            playback.stopped_at = Some(tick);
            playback.seek(tick);
        }

        if game.is_at_present && game.pause == GamePause::Ignored && !playback.clock.is_paused {
            game.resume();
        }

        game.is_at_stop = game.pause == GamePause::Honored && playback.is_where_it_stopped(game);

        let end = playback.timeline.history.ticks().end;
        let behind = end.saturating_sub(playback.timeline.cursor(game.world()));
        let should_follow = match game.pause {
            _ if !game.is_at_present => false,
            GamePause::Honored => true,
            GamePause::Asked(_) => false,
            // The view has paused and the game has not, so the view falls into the past.
            GamePause::NotAsked | GamePause::Ignored if playback.clock.is_paused => {
                game.is_at_present = behind == 0;
                false
            }
            GamePause::NotAsked | GamePause::Ignored => true,
        };
        let is_at_present = game.is_at_present;

        if should_follow && behind > 0 {
            if behind > MAX_TICKS_TO_PLAY || playback.timeline.progress().is_some() {
                playback.timeline.go_to(end);
            } else {
                (0..behind).for_each(|_| _ = self.step(Controls::default()));
            }
        }
        is_at_present
    }

    /// Pauses or resumes. At the present, or where it was stopped, a running game is asked to do the same.
    pub fn toggle_pause(&mut self) {
        let playback = &mut self.playback;
        playback.clock.is_paused ^= true;
        let Some(game) = self.source.running_game_mut() else { return };
        if playback.clock.is_paused && game.is_at_present {
            playback.stopped_at = Some(playback.timeline.cursor(game.world()));
            game.ask_to_pause(LiveRequest::Pause);
        } else if !playback.clock.is_paused
            && (game.is_at_present || playback.is_where_it_stopped(game))
        {
            game.is_at_present = true;
            game.resume();
        }
    }

    /// Pauses, and plays one tick. At the end of its history, a running game is asked for that tick.
    pub fn step_once(&mut self, controls: Controls) {
        self.playback.clock.is_paused = true;
        if let Some(game) = self.source.running_game_mut()
            && (game.is_at_present || self.playback.is_at_end(game))
        {
            game.is_at_present = true;
            self.playback.stopped_at = Some(self.playback.timeline.cursor(game.world()));
            game.ask_to_pause(LiveRequest::Step);
        } else {
            self.step(controls);
        }
    }

    /// Goes to a running game's present, and follows the game unless it is paused. Any edits of the past are dropped, or
    /// with `sends_trial` are sent.
    pub fn go_to_now(&mut self, sends_trial: bool) {
        let Some(game) = self.source.running_game_mut() else { return };
        let Playback { timeline, clock, .. } = &mut self.playback;
        game.end_trial(timeline, sends_trial);
        timeline.loop_range = None;
        timeline.go_to(timeline.history.ticks().end);
        game.is_at_present = true;
        clock.is_paused = game.pause == GamePause::Honored;
        if !clock.is_paused {
            game.resume();
        }
    }

    /// Returns whether more ticks are on their way, so that play need not pause at the end of the history.
    pub(super) fn expects_more_ticks(&self) -> bool {
        let game = self.source.running_game();
        game.is_some_and(|game| game.pause != GamePause::Honored)
            && !self.playback.timeline.is_trial()
    }
}

impl Playback {
    /// Returns whether the game's last tick is shown, as it was.
    fn is_at_end(&self, game: &AttachedGame) -> bool {
        let timeline = &self.timeline;
        timeline.cursor(game.world()) >= timeline.history.ticks().end
            && !timeline.is_trial()
            && timeline.loop_range.is_none()
    }

    /// Returns whether the tick is shown at which the game was asked to pause. The game itself stops a little later.
    fn is_where_it_stopped(&self, game: &AttachedGame) -> bool {
        game.pause != GamePause::NotAsked
            && !self.timeline.is_trial()
            && self.stopped_at == Some(self.timeline.cursor(game.world()))
    }
}
