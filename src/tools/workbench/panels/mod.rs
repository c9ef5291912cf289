//! The panels around the viewport. Each reads the `AppState`, draws itself, and pushes
//! `AppCommand`s.
//!
//! | Where | File | Its parts |
//! |---|---|---|
//! | Top | `toolbar.rs`, and `game_bar.rs` for a running game | |
//! | Right | `bodies.rs` | `fight_values.rs` or `body_readout.rs`, `state_diagram.rs`, `params.rs` |
//! | Under the viewport | `bottom.rs` | A file for each tab: `console.rs`, `why.rs`, `plot.rs`, `script_times.rs`, `test_results.rs`, `sweep.rs` |
//! | Bottom | `timeline.rs` | |
//!
//! The code editor on the left and the level editor's tools are larger, and have folders of their
//! own.
//!
//! # Adding a panel
//!
//! 1. Make a file here, declare it below, and list it in the table above. Give it a function
//!    `show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>)`. `why.rs` is a short
//!    example to copy. The bodies are in `state.world().bodies()`, and the enemies' minds
//!    are in `state.runtime().minds()`. `state.source` says what can be done with them.
//! 2. Give it a place.
//!    - For a tab under the viewport, add a variant to `BottomTab` and to `BottomTab::ALL` in
//!      `state/view_options.rs`, and an arm to the `match` in `bottom.rs`. The variant's name is the
//!      tab's label.
//!    - For a panel of its own, add an `egui::Panel` to `Workbench::show_panels` in `app/mod.rs`.
//! 3. To change anything, push an `AppCommand`, such as `Select`. If none fits, add a variant in
//!    `commands.rs`, and handle it in `app/apply.rs`. A panel never changes the `AppState` itself.
//! 4. If it must remember something between frames, make it a struct with a `show` method, as
//!    `SweepPanel` is, and keep that in `BottomPanel` or `Workbench`. What other panels read too
//!    belongs in `state/`.
//! 5. Test it in `workbench/tests/`, where `Window` clicks widgets by their labels.
//! 6. Describe it in `docs/workbench.md`, which has a table of the tabs.

pub(super) mod bodies;
mod body_readout;
mod bottom;
mod console;
mod fight_values;
pub(super) mod game_bar;
mod params;
mod plot;
mod script_times;
mod state_diagram;
mod sweep;
mod test_results;
pub(super) mod timeline;
pub(super) mod toolbar;
mod why;

pub(super) use bottom::BottomPanel;
