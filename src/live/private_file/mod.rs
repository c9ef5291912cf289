//! Makes a file that only this user can open, from the moment that it exists.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(super) use unix::{create, create_folder};
#[cfg(windows)]
pub(super) use windows::{create, create_folder};
