//! egui panels that show an enemy's mind, for the workbench or for a game's own debug view.
//!
//! Most games need only [`show`], which lets the designer choose an enemy and tune it. For more
//! control, [`panel`] shows one mind, and [`diagram`] draws what the enemy is thinking over the game.
//! Neither changes the runtime: a panel returns the designer's [`Edit`]s for the caller to apply.
//!
//! ```
//! # use lurcher::{Frame, Runtime, inspector};
//! fn debug_view(context: &egui::Context, ai: &mut Runtime, frame: &Frame) {
//!     egui::Window::new("Minds").show(context, |ui| inspector::show(ui, ai, frame));
//! }
//! ```

// This file lays out the panel. `activity.rs`, `params.rs`, `scores.rs`, `memory.rs` and `intent.rs`
// each fill in a section, using `widgets.rs`. `diagram.rs` paints in the colors of `palette.rs`.
mod activity;
mod diagram;
mod edit;
mod intent;
mod memory;
pub mod palette;
pub mod params;
mod scores;
mod widgets;

pub use diagram::{DiagramStyle, diagram, diagram_with, route};
pub use edit::Edit;
use egui::{ComboBox, Grid, Label, RichText, Ui};
use widgets::section;

use crate::{
    api::{Body, BodyId, Frame},
    runtime::{MindView, Runtime},
};

/// Lets the designer choose an enemy, shows that enemy's [`panel`], and applies each edit.
///
/// Returns the chosen enemy, or `None` if no enemy has a mind. The runtime is set to
/// [watch](Runtime::watch) the chosen enemy, in place of any other.
pub fn show(ui: &mut Ui, runtime: &mut Runtime, frame: &Frame) -> Option<BodyId> {
    let chosen = choose_enemy(ui, runtime, frame)?;
    runtime.watch([chosen]);

    for problem in runtime.problems() {
        ui.colored_label(
            ui.visuals().error_fg_color,
            format!("{}: {}", problem.place(), problem.message),
        );
    }
    for edit in panel(ui, runtime.inspect(chosen)?, frame) {
        // The only edit that can fail here sets memory to a number that is not finite. The memory
        // then stays as it was.
        _ = edit.apply(runtime, chosen);
    }
    Some(chosen)
}

/// Shows the list of enemies, and returns the chosen one. egui remembers the choice between frames.
fn choose_enemy(ui: &mut Ui, runtime: &Runtime, frame: &Frame) -> Option<BodyId> {
    const MAX_LISTED: usize = 200;

    let key = ui.scope_id().with("lurcher mind");
    let previous = ui.data(|data| data.get_temp(key)).filter(|id| runtime.inspect(*id).is_some());
    let Some(mut chosen) = previous.or_else(|| runtime.minds().next().map(|(id, _)| id)) else {
        ui.weak("No enemy has a behavior.");
        return None;
    };

    let title = |id: BodyId| {
        let body = frame.bodies.iter().find(|body| body.id == id);
        let name = body.map_or(id.to_string(), Body::label);
        format!("{name}, {}", runtime.inspect(id).map_or("", |mind| mind.behavior()))
    };
    ComboBox::from_label("Enemy").selected_text(title(chosen)).show_ui(ui, |ui| {
        for (id, _) in runtime.minds().take(MAX_LISTED) {
            ui.selectable_value(&mut chosen, id, title(id));
        }
    });
    ui.data_mut(|data| data.insert_temp(key, chosen));
    Some(chosen)
}

/// Shows a mind's state, params, memory and intent, and returns the edits that the designer made.
///
/// `frame` supplies the names of the bodies that the mind remembers. Memory can be edited only
/// while the game is paused, which means that the frame's `dt` is 0.
pub fn panel(ui: &mut Ui, mind: MindView, frame: &Frame) -> Vec<Edit> {
    panel_with(ui, mind, frame, frame.dt == 0.0, &mut NoAdditions)
}

/// Lets the caller of [`panel_with`] put widgets of its own into the panel.
pub trait PanelAdditions {
    /// Fills in the section of params, perhaps with [`params::show`], and adds the designer's changes to `edits`.
    fn params(&mut self, ui: &mut Ui, mind: MindView, edits: &mut Vec<Edit>) {
        params::show(ui, mind, edits, &mut params::reset_button);
    }

    /// Adds to the right end of the row of the memory slot called `name`.
    fn beside_memory_slot(&mut self, _ui: &mut Ui, _name: &str) {}

    /// Adds sections after the params and the memory. Nothing above them moves as the enemy plays.
    fn after_memory(&mut self, _ui: &mut Ui) {}
}

struct NoAdditions;

impl PanelAdditions for NoAdditions {}

/// Shows the same panel as [`panel`], with the caller's additions. Memory can be edited only if `is_paused` is true.
pub fn panel_with(
    ui: &mut Ui,
    mind: MindView,
    frame: &Frame,
    is_paused: bool,
    additions: &mut dyn PanelAdditions,
) -> Vec<Edit> {
    // Whatever can be dragged comes first, so that it never moves under the pointer as the other rows come and go.
    let mut edits = Vec::new();
    show_state(ui, mind);
    if mind.params().next().is_some() {
        section(ui, "Params", |ui| additions.params(ui, mind, &mut edits));
    }
    if mind.memory().next().is_some() {
        section(ui, "Memory", |ui| {
            let row_end = &mut |ui: &mut Ui, name: &str| additions.beside_memory_slot(ui, name);
            memory::show(ui, mind, frame, is_paused.then_some(&mut edits), row_end);
        });
    }
    additions.after_memory(ui);

    show_fault(ui, mind, &mut edits);
    Grid::new("activity").num_columns(2).show(ui, |ui| activity::show_rows(ui, mind));
    if !mind.scores().is_empty() {
        section(ui, "Node scores", |ui| scores::show(ui, mind));
    }
    if !mind.places().is_empty() {
        section(ui, "Place scores", |ui| scores::show_places(ui, mind.places()));
    }
    if mind.watch_values().next().is_some() {
        section(ui, "Watched", |ui| memory::show_values(ui, mind.watch_values(), frame));
    }
    if mind.options().next().is_some() {
        section(ui, "Choice", |ui| activity::show_options(ui, mind));
    }
    if mind.blackboard().next().is_some() {
        section(ui, "Blackboard", |ui| memory::show_values(ui, mind.blackboard(), frame));
    }
    section(ui, "Intent", |ui| intent::show(ui, mind));
    edits
}

/// If the enemy is parked, shows why, with a button that restarts it.
fn show_fault(ui: &mut Ui, mind: MindView, edits: &mut Vec<Edit>) {
    let Some(fault) = mind.fault() else { return };
    ui.colored_label(ui.visuals().error_fg_color, format!("Parked: {}", fault.message));
    ui.weak(format!("at {}. It runs again when its script is saved.", fault.place()));
    if ui.button("Restart this mind").clicked() {
        edits.push(Edit::Restart);
    }
}

/// Shows the state in one row, whatever the enemy is doing.
fn show_state(ui: &mut Ui, mind: MindView) {
    let next = mind.next_state().map(|next| format!(", then {next}")).unwrap_or_default();
    let text = match mind.fault() {
        Some(_) => {
            RichText::new(format!("parked in {}", mind.state())).color(ui.visuals().error_fg_color)
        }
        None => RichText::new(format!("{} for {:.2} s{next}", mind.state(), mind.state_time())),
    };
    ui.horizontal(|ui| {
        ui.label("state");
        ui.add(Label::new(text.monospace()).truncate());
    });
}
