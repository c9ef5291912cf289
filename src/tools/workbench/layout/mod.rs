//! Which panes the window shows, and where. `tile.rs` is the tree of splits and tabs, `presets.rs` has the four trees
//! that the window starts with, and `dock.rs` shows a tree and lets the designer rearrange it.
//!
//! `egui_tiles` and `egui_dock` do this job for egui 0.37, and the inspector promises games egui 0.38.

pub(super) mod dock;
mod pane;
mod presets;
mod tile;

pub(crate) use pane::Pane;
pub(crate) use presets::Preset;
pub(crate) use tile::{LayoutChange, LayoutTile};
