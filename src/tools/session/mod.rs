//! A scenario in play, kept in step with its files, and the timeline of its past.

mod live;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use live::{Options, Session, broken_scripts};
pub(crate) use timeline::{SetAside, Timeline};
