//! What has happened in a run, worked out from its history for the timeline, the plots and the state graph.
//!
//! - `index` is about all enemies at once: when anyone entered a state, was hit or faulted. It reads the summaries that
//!   the history keeps anyway.
//! - `track` is the whole past of one body: its states, actions, `happening`s and `series` of numbers. No history could
//!   hold that for every enemy of a crowd, so `tracker` keeps tracks only of the bodies that are asked for. It has
//!   `observer` watch each tick that the window plays, and `replayer` play the others again on another thread.
//! - `game_time` converts between ticks and seconds.
//!
//! All of it is tied to the ids of the plays that it comes from, so none of it outlasts an edit that makes it untrue.

mod game_time;
mod happening;
mod index;
mod observer;
mod replayer;
mod series;
mod track;
mod tracker;

pub(crate) use game_time::GameTime;
pub(crate) use happening::{Happening, HappeningKind, cause_name};
pub(crate) use index::{Occurrence, RunIndex, Sought};
pub(crate) use series::Quantity;
pub(crate) use track::{Bar, Piece, Run, Track};
pub(crate) use tracker::Tracker;
