//! Helpers that tests of both the library and the program use.
//!
//! Most tests of the library build a script with `scripts` and run it in a [`TestGame`]. Tests that
//! need files write them into a `TempFolder`. Each helper is compiled only under the features whose
//! tests use it.

#[cfg(feature = "project")]
pub mod brawl;
#[cfg(feature = "live")]
mod busy_game;
mod frozen_platformer;
mod manual;
mod scripts;
#[cfg(feature = "cli")]
mod shared_data;
#[cfg(feature = "project")]
mod temp_folder;
mod test_game;
#[cfg(feature = "cli")]
pub mod tile_game;
#[cfg(feature = "import")]
pub mod tmx;
#[cfg(any(feature = "live", feature = "watch"))]
mod wait;

#[cfg(feature = "live")]
pub use busy_game::BusyGame;
pub use frozen_platformer::frozen_platformer;
pub use manual::manual_pages;
#[cfg(feature = "project")]
pub use scripts::sandbox_vocabulary;
pub use scripts::{HUNTER, behavior_script, every_builtin_script, example_scripts, state_script};
#[cfg(feature = "cli")]
pub use shared_data::shared_data;
#[cfg(feature = "project")]
pub use temp_folder::TempFolder;
pub use test_game::{ENEMY, PLAYER, TestGame, load_error, message_with_help};
#[cfg(any(feature = "live", feature = "watch"))]
pub use wait::wait_for;
