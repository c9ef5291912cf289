//! The gallery: each scenario with a picture and a line. It fills the window when there is no project.

mod thumbnails;

use std::sync::mpsc::Receiver;

use egui::{
    Context, FontId, Frame, Key, Margin, Modifiers, Rect, RichText, Role, ScrollArea, Sense,
    StrokeKind, Ui, WidgetInfo, text::LayoutJob, vec2,
};

use super::recent;
use crate::tools::{
    scenario::DEFAULT_SCENARIO,
    workbench::{
        commands::{AppCommand, DialogKind},
        state::AppState,
    },
};
use lurcher::project::Location;
use thumbnails::{SIZE, Thumbnail};

const GAP: f32 = 14.0;
/// The height of the text under a picture.
const TEXT_HEIGHT: f32 = 92.0;
const MAX_TEXT_ROWS: usize = 4;

#[derive(Default)]
pub(crate) struct Gallery {
    /// The scenarios in the order that they are shown, once the gallery has been opened.
    scenarios: Vec<Location>,
    /// The thumbnails of the first so many of them.
    thumbnails: Vec<Thumbnail>,
    arriving: Option<Receiver<Thumbnail>>,
}

impl Gallery {
    pub fn read_shortcuts(context: &Context, commands: &mut Vec<AppCommand>) {
        for (modifiers, key, command) in [
            (Modifiers::NONE, Key::Escape, AppCommand::ShowGallery(false)),
            (Modifiers::COMMAND, Key::O, AppCommand::OpenDialog(DialogKind::Open)),
        ] {
            if context.input_mut(|input| input.consume_key(modifiers, key)) {
                commands.push(command);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
        let arriving = self.arriving.get_or_insert_with(|| {
            self.scenarios = state.workspace.scenarios.clone();
            self.scenarios.sort_by_key(|scenario| scenario.stem() != DEFAULT_SCENARIO);
            thumbnails::start(ui.ctx(), state.workspace.project.clone(), self.scenarios.clone())
        });
        self.thumbnails.extend(arriving.try_iter());

        let columns = ((ui.available_width() - GAP) / (SIZE.x + GAP)).clamp(1.0, 8.0) as usize;
        let margin = (ui.available_width() - columns as f32 * (SIZE.x + GAP) + GAP).max(0.0) / 2.0;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let mut area = ui.available_rect_before_wrap().shrink2(vec2(margin, 0.0));
            area.min.y += GAP;
            ui.scope_builder(egui::UiBuilder::new().max_rect(area), |ui| {
                show_heading(ui, state, commands);
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                for (row, scenarios) in self.scenarios.chunks(columns).enumerate() {
                    ui.horizontal(|ui| {
                        for (scenario, index) in scenarios.iter().zip(row * columns..) {
                            if show_card(ui, scenario, self.thumbnails.get(index)) {
                                commands.push(AppCommand::PlayScenario(scenario.clone()));
                            }
                        }
                    });
                }
            });
        });
    }
}

fn show_heading(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    Frame::NONE.inner_margin(Margin { bottom: 12, ..Margin::ZERO }).show(ui, |ui| {
        ui.label(RichText::new("Choose an enemy to play against").size(24.0).strong());
        ui.label("Each is a short Lua script that you can change while it plays. To start a project of your own, run: lurcher new my-game");
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            if ui.button("Open a project or a game").on_hover_text("Ctrl+O").clicked() {
                commands.push(AppCommand::OpenDialog(DialogKind::Open));
            }
            if ui.button("Close the gallery").on_hover_text("Esc").clicked() {
                commands.push(AppCommand::ShowGallery(false));
            }
            if !state.preferences.recent.is_empty() {
                ui.add_space(12.0);
                ui.weak("Recent");
                recent::show(ui, state, commands);
            }
        });
    });
}

/// Shows one scenario, and returns whether it was clicked.
fn show_card(ui: &mut Ui, scenario: &Location, thumbnail: Option<&Thumbnail>) -> bool {
    let name = scenario.stem();
    let about = thumbnail.map_or("", |thumbnail| &thumbnail.about);
    let (rect, response) = ui.allocate_exact_size(SIZE + vec2(0.0, TEXT_HEIGHT), Sense::CLICK);
    response
        .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Play {name}. {about}")));
    if !ui.is_rect_visible(rect) {
        return response.clicked();
    }

    let visuals = ui.visuals();
    let is_first = name == DEFAULT_SCENARIO;
    let painter = ui.painter();
    painter.rect_filled(rect, 4.0, visuals.extreme_bg_color);
    if let Some(thumbnail) = thumbnail {
        let mut picture =
            egui::Shape::Vec(thumbnail.pictures[usize::from(visuals.dark_mode)].clone());
        picture.translate(rect.min.to_vec2());
        ui.painter_at(Rect::from_min_size(rect.min, SIZE).shrink(1.0)).add(picture);
    }

    let title = if is_first { format!("{name}: start here") } else { name };
    let corner = rect.min + vec2(8.0, SIZE.y + 5.0);
    let lay_out = |text: &str, size, color, max_rows| {
        let mut job =
            LayoutJob::simple(text.to_owned(), FontId::proportional(size), color, SIZE.x - 16.0);
        job.wrap.max_rows = max_rows;
        painter.layout_job(job)
    };
    painter.galley(
        corner,
        lay_out(&title, 15.0, visuals.strong_text_color(), 1),
        visuals.text_color(),
    );
    painter.galley(
        corner + vec2(0.0, 21.0),
        lay_out(about, 12.0, visuals.text_color(), MAX_TEXT_ROWS),
        visuals.text_color(),
    );

    let stands_out = is_first || response.hovered() || response.has_focus();
    let stroke = if stands_out {
        egui::Stroke::new(2.0, visuals.selection.stroke.color)
    } else {
        visuals.widgets.noninteractive.bg_stroke
    };
    painter.rect_stroke(rect, 4.0, stroke, StrokeKind::Inside);
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}
