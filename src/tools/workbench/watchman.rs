//! "Pause when".

use egui::Ui;

use super::{Command, Desk};
use crate::tools::sandbox::Sandbox;
use lurcher::{BodyId, introspect::Explanation};

/// What to pause for. A state and a line are the selected enemy's.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Watchman {
    pub faults: bool,
    pub state: Option<String>,
    /// A file's label, and a line.
    pub line: Option<(String, u32)>,
}

impl Watchman {
    /// Whether the tick that has just been played is one to pause at.
    pub fn objects(
        &self,
        sandbox: &Sandbox,
        selected: Option<BodyId>,
        why: Option<&Explanation>,
    ) -> bool {
        let mind = selected
            .and_then(|id| sandbox.runtime.inspect(id))
            .filter(|mind| mind.intent().is_some());
        let mut ran = why.into_iter().flat_map(|why| &why.lines);
        (self.faults && sandbox.runtime.faulted().next().is_some())
            || mind.is_some_and(|mind| {
                mind.state_time() == 0.0 && self.state.as_deref() == Some(mind.state())
            })
            || self
                .line
                .as_ref()
                .is_some_and(|(file, line)| ran.any(|ran| (&ran.file, ran.line) == (file, *line)))
    }
}

pub(super) fn menu(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    let mut wanted = desk.watchman.clone();
    ui.menu_button(
        if wanted == Watchman::default() { "Pause when" } else { "Pause when (on)" },
        |ui| {
            ui.checkbox(&mut wanted.faults, "any enemy faults");
            for state in desk
                .selected
                .and_then(|id| desk.session.sandbox.runtime.inspect(id))
                .iter()
                .flat_map(|mind| mind.states())
            {
                let mut is_on = wanted.state.as_deref() == Some(state);
                if ui.checkbox(&mut is_on, format!("it enters {state}")).changed() {
                    wanted.state = is_on.then(|| state.to_owned());
                }
            }
            match wanted.line.clone() {
                Some((file, line)) => {
                    _ = wanted.line.take_if(|_| {
                        ui.checkbox(&mut true, format!("it reaches {file}:{line}")).changed()
                    })
                }
                None => _ = ui.weak("Click a line's number to pause there."),
            }
        },
    );
    commands.extend((wanted != desk.watchman).then_some(Command::PauseWhen(wanted)));
}
