//! Widgets that edit an enemy's params.

use egui::{Button, ComboBox, DragValue, Grid, Response, Slider, SliderClamping, Ui};

use super::edit::Edit;
use crate::{
    api::{Param, ParamKind, ParamValue},
    runtime::MindView,
};

/// A callback that draws the last cell of a param's row, such as a reset button. It may add edits
/// of its own to the list.
pub type RowEnd<'a> = &'a mut dyn FnMut(&mut Ui, MindView, &Param, &mut Vec<Edit>);

/// Draws a button that resets the param. The button is visible only while the param is set.
pub(super) fn reset_button(ui: &mut Ui, mind: MindView, param: &Param, edits: &mut Vec<Edit>) {
    let button = ui.add_visible(mind.is_set(&param.name), Button::new("reset").small());
    let description = format!("Reset {} to {}", param.name, param.default);
    button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &description));
    if button.on_hover_text(description).clicked() {
        edits.push(Edit::ResetParam(param.name.clone()));
    }
}

/// Shows a row for each of the mind's params, with its name, a widget that edits it, and whatever
/// `row_end` draws. Each change that the param accepts is added to `edits`.
pub fn show(ui: &mut Ui, mind: MindView, edits: &mut Vec<Edit>, row_end: RowEnd) {
    Grid::new("params").num_columns(3).min_col_width(0.0).show(ui, |ui| {
        for (param, value) in mind.params() {
            let mut label = ui.label(&*param.name);
            if !param.help.is_empty() {
                label = label.on_hover_text(&param.help);
            }
            let mut edited = value.clone();
            edit_value(ui, param, &mut edited).labelled_by(label.id);
            if edited != *value && param.validation_error(&edited).is_none() {
                edits.push(Edit::SetParam(param.name.clone(), edited));
            }
            row_end(ui, mind, param, edits);
            ui.end_row();
        }
    });
}

/// Shows the widget that suits the param's kind, and lets it change `value`.
fn edit_value(ui: &mut Ui, param: &Param, value: &mut ParamValue) -> Response {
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
