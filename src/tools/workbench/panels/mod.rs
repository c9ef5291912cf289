//! The bars of the window, and what fills most of its panes. Each reads the `AppState`, draws itself, and pushes
//! `AppCommand`s.
//!
//! | Where | File | Its parts |
//! |---|---|---|
//! | Top | `toolbar.rs`, and `game_bar.rs` for a running game | |
//! | Bottom | `transport.rs` | |
//! | The whole window | `gallery/` | `recent.rs` |
//! | Around the arena | `arena_tools.rs`, `tips.rs` | |
//! | Inspector | `inspector.rs` | `params.rs`, and `fight_values.rs` or `body_readout.rs` |
//! | Timeline, Plot | `timeline/`, `plot.rs` | `time_axis.rs` |
//! | Other panes | `why/`, `state_graph.rs`, `bodies.rs`, `console.rs`, `script_times.rs`, `test_results.rs`, `sweep.rs` | |
//!
//! The arena, the code editor and the level editor's tools are larger, and have folders beside this one.
//!
//! # Adding a panel
//!
//! 1. Make a file here, declare it below, and list it in the table above. Give it a function
//!    `show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>)`. `bodies.rs` is a short
//!    example to copy. The bodies are in `state.world().bodies()`, and the enemies' minds
//!    are in `state.runtime().minds()`. `state.source` says what can be done with them.
//! 2. Add a variant to `Pane` and to `Pane::ALL` in `layout/pane.rs`, and an arm to the `match` in `app/panes.rs`. The menu
//!    **Panels** then offers it. To have it there from the start, put it in a layout of `layout/presets.rs`.
//! 3. To change anything, push an `AppCommand`, such as `Select`. If none fits, add a variant in
//!    `commands.rs`, and handle it in `app/apply.rs`. A panel never changes the `AppState` itself.
//! 4. If it must remember something between frames, make it a struct with a `show` method, as
//!    `SweepPanel` is, and keep that in `PanelMemory`. What other panels read too belongs in `state/`.
//! 5. Test it in `workbench/tests/`, where `Window` clicks widgets by their labels.
//! 6. Describe it in `docs/workbench.md`, which has a table of the panels.

pub(super) mod arena_tools;
pub(super) mod bodies;
mod body_readout;
pub(super) mod console;
mod fight_values;
mod gallery;
pub(super) mod game_bar;
pub(super) mod inspector;
mod params;
pub(super) mod plot;
pub(super) mod recent;
pub(super) mod script_times;
pub(super) mod state_graph;
mod sweep;
mod test_results;
mod time_axis;
pub(super) mod timeline;
pub(super) mod tips;
pub(super) mod toolbar;
pub(super) mod transport;
pub(super) mod why;

pub(super) use gallery::Gallery;
pub(super) use sweep::SweepPanel;
pub(super) use test_results::TestsPanel;
