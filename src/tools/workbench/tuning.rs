//! Sliders that reach one enemy or all, and that save into the files.

use egui::{Ui, WidgetInfo};

use super::{Command, Desk, Workbench};
use crate::tools::{
    analysis::lint::with_default,
    sandbox::{Change, Entity},
};
use lurcher::{
    BodyId, Diagnostic, MindView, Param, ParamValue, Severity,
    inspector::{Edit, params},
    project::Patch,
    record::RuntimeCommand,
};

/// Where a value is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Home {
    Script,
    Scenario,
}

/// An enemy, one of its params, and the value that it has been given.
pub(super) type Slider = (BodyId, std::sync::Arc<str>, ParamValue);

/// The value that the files give.
fn filed(desk: &Desk, entity: &Entity, mind: MindView, param: &Param) -> ParamValue {
    let preset = param
        .presets
        .iter()
        .find(|(preset, _)| Some(preset) == mind.param(Param::PRESET))
        .map(|(_, value)| value);
    desk.session
        .sandbox
        .filed(entity, &param.name)
        .unwrap_or_else(|| preset.unwrap_or(&param.default).clone())
}

pub(super) fn show(
    ui: &mut Ui,
    desk: &Desk,
    entity: &Entity,
    mind: MindView,
    edits: &mut Vec<Edit>,
    commands: &mut Vec<Command>,
) {
    if mind.params().next().is_some() {
        ui.horizontal(|ui| {
            for (tunes_all, text) in
                [(false, "This enemy".to_owned()), (true, format!("Every {}", mind.behavior()))]
            {
                commands.extend(
                    ui.radio(desk.tunes_all == tunes_all, text)
                        .clicked()
                        .then_some(Command::TuneAll(tunes_all)),
                );
            }
        });
    }
    ui.spacing_mut().slider_width = 84.0;
    params::show(ui, mind, edits, &mut |ui, mind, param, edits| {
        let (filed, name) = (filed(desk, entity, mind, param), &param.name);
        if mind.param(name) == Some(&filed) {
            ui.allocate_space(egui::vec2(18.0, 0.0));
            return;
        }
        let menu = ui.menu_button("*", |ui| {
            edits.extend(
                ui.button(format!("Reset {name} to {filed}"))
                    .clicked()
                    .then(|| Edit::ResetParam(name.clone())),
            );
            let homes = [
                (Home::Script, "Save as the script's default"),
                (Home::Scenario, "Save to the scenario"),
            ];
            for (home, text) in homes.into_iter().filter(|_| !desk.session.is_recording()) {
                commands.extend(
                    ui.button(text)
                        .clicked()
                        .then(|| Command::Keep(entity.body.id, name.clone(), home)),
                );
            }
        });
        menu.response.widget_info(|| {
            WidgetInfo::labeled(egui::Role::Button, true, format!("{name} differs from the file"))
        });
        menu.response.on_hover_text(format!("The file has {filed}. Click to reset or to save."));
    });
}

impl Desk {
    /// The enemies that a slider of `id` reaches.
    fn tuned(&self, id: BodyId) -> Vec<Entity> {
        let sandbox = &self.session.sandbox;
        let behavior = |id| sandbox.runtime.inspect(id).map(|mind| mind.behavior());
        let is_meant = |entity: &&Entity| {
            entity.body.id == id || (self.tunes_all && behavior(entity.body.id) == behavior(id))
        };
        sandbox.entities().iter().filter(is_meant).cloned().collect()
    }

    /// Those that have been moved, and still differ from the files.
    pub(super) fn unsaved_sliders(&self) -> Vec<Slider> {
        let sandbox = &self.session.sandbox;
        let unsaved = |(id, name): &(BodyId, std::sync::Arc<str>)| {
            let (entity, mind) = (sandbox.entity(*id)?, sandbox.runtime.inspect(*id)?);
            let (param, value) = mind.params().find(|(param, _)| param.name == *name)?;
            (*value != filed(self, entity, mind, param)).then(|| (*id, name.clone(), value.clone()))
        };
        self.moved.iter().filter_map(unsaved).collect()
    }

    pub(super) fn edit(&mut self, id: BodyId, edit: Edit) {
        if let Edit::SetParam(name, _) = &edit {
            self.moved.insert((id, name.clone()));
        }
        let sandbox = &self.session.sandbox;
        let order = |entity: &Entity| match &edit {
            Edit::SetParam(name, value) => {
                Some(RuntimeCommand::Param(entity.body.id, name.clone(), Some(value.clone())))
            }
            Edit::ResetParam(name) => Some(RuntimeCommand::Param(
                entity.body.id,
                name.clone(),
                sandbox.filed(entity, name),
            )),
            _ if entity.body.id != id => None,
            Edit::SetMemory(name, value) => {
                Some(RuntimeCommand::Memory(id, name.clone(), value.clone()))
            }
            Edit::Restart => Some(RuntimeCommand::Restart(id)),
            _ => None,
        };
        let commands: Vec<_> = self.tuned(id).iter().filter_map(order).collect();
        commands.into_iter().for_each(|order| self.session.sandbox.change(Change::Runtime(order)));
    }
}

impl Workbench {
    /// Writes the value that a param has now into a file. Gives why not, if it cannot.
    pub(super) fn keep(&mut self, id: BodyId, name: &str, home: Home) -> Result<(), String> {
        let session = &self.desk.session;
        let mind = session.sandbox.runtime.inspect(id).ok_or("that enemy has gone")?;
        let (value, tuned) =
            (mind.param(name).ok_or("that param has gone")?.clone(), self.desk.tuned(id));
        let file = if home == Home::Script {
            session.script(mind.script())
        } else {
            session.setup().scenario.clone()
        };
        let is_drafted = session.drafted().any(|draft| *draft == file);
        if home == Home::Scenario {
            self.require_in_play(&file)?;
        }
        let (session, buffer) = (&self.desk.session, self.buffers.of(&file));
        let (was_unsaved, mut text) = (buffer.is_unsaved(), buffer.text.clone());
        if home == Home::Script {
            text = with_default(&text, name, &value).ok_or_else(|| {
                format!("{} has an error, or does not declare `{name}` itself", file.label())
            })?;
        } else {
            let entries = session.sandbox.scenario().entries();
            let mut own = entries
                .iter()
                .filter(|entry| tuned.iter().any(|entity| entity.role.name == entry.name))
                .peekable();
            own.peek().ok_or("a script spawned this enemy, so the scenario has no entry for it")?;
            for entry in own {
                let patch = Patch::Insert(
                    format!("{}/params", entry.path),
                    name.to_owned(),
                    value.literal(),
                );
                text =
                    patch.apply(&text).ok_or_else(|| format!("{} has an error", file.label()))?;
            }
        }
        let before = std::mem::replace(&mut buffer.text, text.clone());
        self.buffers.open(file.clone(), None);
        if is_drafted {
            self.desk.session.draft(&file, Some(&text));
        }
        if home == Home::Scenario {
            self.undo.note(file.clone(), [before, text], false);
        }
        let Desk { session, console, .. } = &mut self.desk;
        if let Some(own) = session
            .sandbox
            .entity(id)
            .and_then(|entity| session.sandbox.filed(entity, name))
            .filter(|_| home == Home::Script)
        {
            let note = Diagnostic::new(
                Severity::Note,
                &session.setup().scenario.label(),
                format!("this enemy's own `{name}` of {own} outranks the default"),
            );
            console.add(session.sandbox.seconds(), vec![note], |_| None);
        }
        // Other unsaved edits are the designer's to save.
        if !was_unsaved && self.save([file]) && home == Home::Script {
            let follows_default =
                |entity: &&Entity| self.desk.session.sandbox.filed(entity, name).is_none();
            for id in tuned
                .iter()
                .filter(follows_default)
                .map(|entity| entity.body.id)
                .collect::<Vec<_>>()
            {
                self.desk.session.sandbox.change(Change::Runtime(RuntimeCommand::Param(
                    id,
                    name.into(),
                    None,
                )));
            }
        }
        Ok(())
    }
}
