//! egui panels that show an enemy's mind, for the workbench or for a game's own debug view.
//!
//! [`show`] is all that most games need. [`panel`] and [`diagram`] only read: what the designer changes
//! comes back as [`Edit`]s, for the caller to apply.
//!
//! ```
//! # use lurcher::{Frame, Runtime, inspector};
//! fn debug_view(context: &egui::Context, ai: &mut Runtime, frame: &Frame) {
//!     egui::Window::new("Minds").show(context, |ui| inspector::show(ui, ai, frame));
//! }
//! ```

mod activity;
mod diagram;
mod memory;
pub mod palette;
pub mod params;
mod scores;

use std::sync::Arc;

pub use diagram::{diagram, route};
use egui::{Grid, RichText, Ui};
use glam::Vec2;

use crate::{BodyId, Error, Frame, MindView, ParamValue, Runtime};

/// A change that the designer asked for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Set this param to this value.
    SetParam(Arc<str>, ParamValue),
    /// Put this param back to the script's default.
    ResetParam(Arc<str>),
    /// Set this slot of memory to this value.
    SetMemory(Arc<str>, crate::Value),
    /// Start the mind afresh.
    Restart,
}

impl Edit {
    /// Makes the change to one enemy.
    ///
    /// # Errors
    /// If the enemy or the param has gone since the panel was drawn.
    pub fn apply(self, runtime: &mut Runtime, id: BodyId) -> Result<(), Error> {
        match self {
            Self::SetParam(name, value) => runtime.set_param(id, &name, value),
            Self::ResetParam(name) => runtime.reset_param(id, &name),
            Self::SetMemory(name, value) => runtime.set_memory(id, &name, value),
            Self::Restart => runtime.restart(id),
        }
    }
}

/// Lets the designer choose an enemy, shows its [`panel`], and applies each edit. Gives the enemy, which it
/// has the runtime [watch](Runtime::watch) in place of any other.
pub fn show(ui: &mut Ui, runtime: &mut Runtime, frame: &Frame) -> Option<BodyId> {
    const MAX_LISTED: usize = 200;
    let key = ui.scope_id().with("lurcher mind");
    let kept = ui.data(|data| data.get_temp(key)).filter(|id| runtime.inspect(*id).is_some());
    let Some(mut chosen) = kept.or_else(|| Some(runtime.minds().next()?.0)) else {
        ui.weak("No enemy has a behavior.");
        return None;
    };
    let title = |id: BodyId| {
        let name = frame
            .bodies
            .iter()
            .find(|body| body.id == id)
            .map_or(id.to_string(), crate::Body::label);
        format!("{name}, {}", runtime.inspect(id).map_or("", |mind| mind.behavior()))
    };
    egui::ComboBox::from_label("Enemy").selected_text(title(chosen)).show_ui(ui, |ui| {
        runtime
            .minds()
            .take(MAX_LISTED)
            .for_each(|(id, _)| _ = ui.selectable_value(&mut chosen, id, title(id)));
    });
    ui.data_mut(|data| data.insert_temp(key, chosen));
    runtime.watch([chosen]);
    for problem in runtime.problems() {
        ui.colored_label(
            ui.visuals().error_fg_color,
            format!("{}: {}", problem.place(), problem.message),
        );
    }
    for edit in panel(ui, runtime.inspect(chosen)?, frame) {
        // Only memory that is not finite can be refused, and it then stays as it was.
        _ = edit.apply(runtime, chosen);
    }
    Some(chosen)
}

/// Shows a mind's state, params, memory and intent. `frame` names the bodies that it remembers.
/// While the frame is a pause, with a `dt` of 0, memory can be edited.
pub fn panel(ui: &mut Ui, mind: MindView, frame: &Frame) -> Vec<Edit> {
    panel_with(ui, mind, frame, frame.dt == 0.0, &mut |ui, edits| {
        params::show(ui, mind, edits, &mut params::reset)
    })
}

/// As [`panel`], with params of the caller's own.
pub fn panel_with(
    ui: &mut Ui,
    mind: MindView,
    frame: &Frame,
    is_paused: bool,
    params: &mut dyn FnMut(&mut Ui, &mut Vec<Edit>),
) -> Vec<Edit> {
    let mut edits = Vec::new();
    if let Some(fault) = mind.fault() {
        ui.colored_label(ui.visuals().error_fg_color, format!("Parked: {}", fault.message));
        ui.weak(format!("at {}. It runs again when its script is saved.", fault.place()));
        edits.extend(ui.button("Restart this mind").clicked().then_some(Edit::Restart));
    }
    Grid::new("state").num_columns(2).show(ui, |ui| {
        let next = mind.next_state().map(|next| format!(", then {next}")).unwrap_or_default();
        row(ui, "state", format!("{}{next}", mind.state()));
        row(ui, "time in state", format!("{:.2} s", mind.state_time()));
        activity::rows(ui, mind);
    });
    section(ui, "Params", |ui| params(ui, &mut edits));
    if !mind.scores().is_empty() {
        section(ui, "Node scores", |ui| scores::show(ui, mind));
    }
    section(ui, "Memory", |ui| memory::show(ui, mind, frame, is_paused.then_some(&mut edits)));
    if mind.watch_values().next().is_some() {
        section(ui, "Watched", |ui| {
            mind.watch_values().for_each(|(name, value)| memory::entry(ui, name, value, frame))
        });
    }
    if mind.options().next().is_some() {
        section(ui, "Choice", |ui| activity::options(ui, mind));
    }
    if mind.blackboard().next().is_some() {
        section(ui, "Blackboard", |ui| {
            mind.blackboard().for_each(|(name, value)| memory::entry(ui, name, value, frame))
        });
    }
    section(ui, "Intent", |ui| intent(ui, mind));
    edits
}

pub(crate) fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    let header = egui::CollapsingHeader::new(RichText::new(title).strong());
    header.default_open(true).show_unindented(ui, contents);
}

fn row(ui: &mut Ui, name: &str, value: String) {
    ui.label(name);
    ui.add(egui::Label::new(RichText::new(value).monospace()).truncate());
    ui.end_row();
}

fn pair(Vec2 { x, y }: Vec2) -> String {
    format!("({x:.2}, {y:.2})")
}

fn intent(ui: &mut Ui, mind: MindView) {
    let intent = mind.intent().cloned().unwrap_or_default();
    let given = |vector: Vec2| (vector != Vec2::ZERO).then_some(vector);
    Grid::new("intent").num_columns(2).show(ui, |ui| {
        let vectors = [
            ("aim", intent.aim, ""),
            ("push", given(intent.force), " N"),
            ("impulse", given(intent.impulse), " N s"),
            ("move", intent.velocity, " m/s"),
            ("face", intent.facing, ""),
        ];
        let numbers = [
            ("run", intent.run, " m/s"),
            ("jump", intent.jump, " m"),
            ("climb", intent.climb, " m/s"),
        ];
        let vectors = vectors.map(|(name, vector, unit)| Some((name, pair(vector?) + unit)));
        let numbers =
            numbers.map(|(name, number, unit)| Some((name, format!("{:.2}{unit}", number?))));
        let mut asked = vectors.into_iter().chain(numbers).flatten().peekable();
        if asked.peek().is_none() {
            ui.weak("It asks for nothing.");
        }
        asked.for_each(|(name, value)| row(ui, name, value));
    });
}
