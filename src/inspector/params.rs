//! A widget for each param.

use egui::{Button, ComboBox, DragValue, Grid, Response, Slider, SliderClamping, Ui};

use super::Edit;
use crate::{MindView, Param, ParamKind, ParamValue};

/// Draws the end of a param's row.
pub type Tail<'a> = &'a mut dyn FnMut(&mut Ui, MindView, &Param, &mut Vec<Edit>);

pub(super) fn reset(ui: &mut Ui, mind: MindView, param: &Param, edits: &mut Vec<Edit>) {
    let reset = ui.add_visible(mind.is_set(&param.name), Button::new("reset").small());
    let about = format!("Reset {} to {}", param.name, param.default);
    reset.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &about));
    edits
        .extend(reset.on_hover_text(about).clicked().then(|| Edit::ResetParam(param.name.clone())));
}

pub fn show(ui: &mut Ui, mind: MindView, edits: &mut Vec<Edit>, tail: Tail) {
    if mind.params().next().is_none() {
        ui.weak("This script declares none.");
    }
    Grid::new("params").num_columns(3).min_col_width(0.0).show(ui, |ui| {
        for (param, value) in mind.params() {
            let mut label = ui.label(&*param.name);
            if !param.help.is_empty() {
                label = label.on_hover_text(&param.help);
            }
            let mut edited = value.clone();
            widget(ui, param, &mut edited).labelled_by(label.id);
            if edited != *value && param.refusal(&edited).is_none() {
                edits.push(Edit::SetParam(param.name.clone(), edited));
            }
            tail(ui, mind, param, edits);
            ui.end_row();
        }
    });
}

fn widget(ui: &mut Ui, param: &Param, value: &mut ParamValue) -> Response {
    match (&param.kind, value) {
        (ParamKind::Slider(range), ParamValue::Number(number)) => {
            ui.add(Slider::new(number, range.clone()).clamping(SliderClamping::Edits))
        }
        (ParamKind::Choice(options), ParamValue::Text(text)) => {
            let list = ComboBox::from_id_salt(&param.name).selected_text(&**text);
            let shown = list.show_ui(ui, |ui| {
                for option in options {
                    ui.selectable_value(text, option.clone(), &**option);
                }
            });
            shown.response
        }
        (_, ParamValue::Number(number)) => ui.add(DragValue::new(number).speed(0.1)),
        (_, ParamValue::Bool(flag)) => ui.checkbox(flag, ""),
        (_, ParamValue::Text(text)) => {
            let mut typed = text.to_string();
            let response = ui.text_edit_singleline(&mut typed);
            *text = typed.into();
            response
        }
    }
}
