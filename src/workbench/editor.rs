//! The text editor, with each error at its line.

use egui::{
    Align, Align2, Button, Color32, ComboBox, FontId, Frame, Galley, Id, Margin, Pos2, Rect,
    RichText, ScrollArea, TextBuffer, TextEdit, Ui, pos2,
};

use super::{Buffers, Command, Desk, buffers::Buffer, highlight, watchman::Watchman};
use crate::{Diagnostic, Scripts, inspector::palette, project::Location};

const FONT: FontId = FontId::monospace(12.0);
/// Pixels for the line numbers.
const GUTTER: i8 = 38;
const MAX_ERRORS_SHOWN: usize = 3;

pub(super) fn show(ui: &mut Ui, desk: &Desk, buffers: &mut Buffers, commands: &mut Vec<Command>) {
    ui.add_space(6.0);
    let unsaved: Vec<Location> = buffers.unsaved().cloned().collect();
    let Some((file, buffer)) = buffers.current_mut() else { return };
    ui.horizontal(|ui| {
        picker(ui, desk, file, &unsaved, commands);
        let save = ui.add_enabled(buffer.is_unsaved(), Button::new("Save"));
        commands.extend(save.on_hover_text("Ctrl+S").clicked().then_some(Command::Save));
        ui.weak(if buffer.is_unsaved() { "unsaved" } else { "" });
    });
    ui.add_space(2.0);
    notices(ui, buffer);
    let ran = desk.session.sandbox.runtime.scripts().and_then(|scripts| {
        scripts.text(scripts.paths().find(|path| scripts.label(path) == file.label())?)
    });
    if desk.timeline.is_past(&desk.session.sandbox)
        && !buffer.is_unsaved()
        && ran.is_some_and(|ran| ran.lines().ne(buffer.text.lines()))
    {
        ui.weak("An older version of this file ran in the tick that is shown.");
    }
    if matches!(file, Location::Held(..)) {
        ui.weak(
            "This is the recording's copy. Saving writes no file: copy out what you want to keep.",
        );
    }
    if buffer.unreadable.is_some() {
        return;
    }
    let errors = errors(desk, file);
    if !errors.is_empty() {
        egui::Panel::bottom("errors").frame(Frame::NONE).show(ui, |ui| {
            errors.iter().for_each(|error| explain(ui, error, buffer));
        });
    }
    ScrollArea::both()
        .id_salt(file)
        .auto_shrink(false)
        .show(ui, |ui| text(ui, desk, file, buffer, &errors, commands));
}

fn picker(
    ui: &mut Ui,
    desk: &Desk,
    open: &Location,
    unsaved: &[Location],
    commands: &mut Vec<Command>,
) {
    let scripts = &desk.session.setup().scripts;
    let name = |file: &Location| {
        let within = file.path().strip_prefix(scripts.path()).ok().map(|path| path.as_os_str());
        let name = within.or(file.path().file_name()).unwrap_or_default().to_string_lossy();
        if unsaved.contains(file) { format!("{name} *") } else { name.into_owned() }
    };
    let mut files = desk.session.sources();
    let elsewhere: Vec<_> = unsaved.iter().filter(|file| !files.contains(file)).cloned().collect();
    files.extend(elsewhere);
    let label = ui.label("File");
    let list = ComboBox::from_id_salt(("file", files.len()))
        .selected_text(name(open))
        .width(170.0)
        .height(600.0);
    let shown = list.show_ui(ui, |ui| {
        for file in files {
            if ui.selectable_label(file == *open, name(&file)).clicked() {
                commands.push(Command::Open(file, None));
            }
        }
    });
    shown.response.labelled_by(label.id).on_hover_text(open.label());
}

fn notices(ui: &mut Ui, buffer: &mut Buffer) {
    let (red, amber) = (ui.visuals().error_fg_color, ui.visuals().warn_fg_color);
    if let Some(why) = &buffer.unreadable {
        ui.colored_label(red, format!("Not shown: {why}"));
    }
    if let Some(why) = &buffer.refusal {
        ui.colored_label(red, format!("Not saved: {why}"));
    }
    let Some(mut theirs) = buffer.conflict() else { return };
    ui.colored_label(amber, "Another program changed this file while you were editing it.");
    ui.collapsing("The text on disk", |ui| {
        let shown = TextEdit::multiline(&mut theirs).font(FONT).desired_width(f32::INFINITY);
        ScrollArea::vertical().max_height(160.0).show(ui, |ui| ui.add(shown));
    });
    ui.horizontal(|ui| {
        if ui.button("Keep mine").clicked() {
            buffer.keep_mine();
        }
        if ui.button("Use the text on disk").on_hover_text("Undo brings yours back").clicked() {
            buffer.take_theirs();
        }
    });
}

/// What keeps `file` from loading, and the faults in it that have enemies parked.
fn errors<'a>(desk: &'a Desk, file: &Location) -> Vec<&'a Diagnostic> {
    let faults = desk.session.sandbox.runtime.minds().filter_map(|(_, mind)| mind.fault());
    let label = file.label();
    let mut errors: Vec<&Diagnostic> = Vec::new();
    for error in desk.session.problems().chain(faults).filter(|error| error.file == label) {
        if errors.len() < MAX_ERRORS_SHOWN && !errors.iter().any(|known| known.is_like(error)) {
            errors.push(error);
        }
    }
    errors
}

fn explain(ui: &mut Ui, error: &Diagnostic, buffer: &mut Buffer) {
    ui.add_space(4.0);
    let line = error.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
    let text = RichText::new(format!("{line}{}", error.message)).color(ui.visuals().error_fg_color);
    if ui.add(egui::Label::new(text).sense(egui::Sense::CLICK)).clicked() {
        buffer.wanted_line = error.line;
    }
    if let Some(help) = &error.help {
        ui.label(help);
    }
    ui.add_space(4.0);
}

fn text(
    ui: &mut Ui,
    desk: &Desk,
    file: &Location,
    buffer: &mut Buffer,
    errors: &[&Diagnostic],
    commands: &mut Vec<Command>,
) {
    let is_lua = Scripts::name_of(&file.label()).is_some();
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
        ui.painter().layout_job(highlight::job(text.as_str(), is_lua, &FONT))
    };
    let margin = Margin { left: GUTTER, right: 4, top: 4, bottom: 4 };
    let output = TextEdit::multiline(&mut buffer.text)
        .id(Id::unique(file))
        .code_editor()
        .font(FONT)
        .frame(Frame::NONE.fill(ui.visuals().extreme_bg_color).inner_margin(margin))
        .desired_width(f32::INFINITY)
        .min_size(ui.available_size())
        .layouter(&mut layouter)
        .show(ui);
    ui.ctx().accesskit_node_builder(Id::unique(file), |node| node.set_label("Text of the file"));
    margins(ui, &output.galley, output.galley_pos, errors);
    if is_lua {
        traces(ui, desk, &file.label(), &output.galley, output.galley_pos, commands);
    }
    let wanted = buffer.wanted_line.take().map(|line| (line as usize).saturating_sub(1));
    if let Some(row) = wanted.and_then(|row| output.galley.rows.get(row)) {
        let rect = row.rect().translate(output.galley_pos.to_vec2());
        let start = Rect::from_x_y_ranges(ui.min_rect().left()..=rect.left(), rect.y_range());
        ui.scroll_to_rect(start, Some(Align::Center));
    }
}

/// Numbers the lines, and marks those with errors. No line is wrapped, so a row is a line.
fn margins(ui: &Ui, galley: &Galley, origin: Pos2, errors: &[&Diagnostic]) {
    let (painter, red) = (ui.painter(), ui.visuals().error_fg_color);
    for (row, line) in galley.rows.iter().zip(1..) {
        let rect = row.rect().translate(origin.to_vec2());
        if !ui.clip_rect().y_range().intersects(rect.y_range()) {
            continue;
        }
        let error = errors.iter().find(|error| error.line == Some(line));
        let color = if error.is_some() { red } else { Color32::from_gray(105) };
        painter.text(pos2(origin.x - 10.0, rect.top()), Align2::RIGHT_TOP, line, FONT, color);
        if let Some(error) = error {
            let band = Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range());
            painter.rect_filled(band, 0.0, red.gamma_multiply(0.18));
            let message = error.message.lines().next().unwrap_or_default();
            painter.text(
                pos2(rect.right() + 16.0, rect.top()),
                Align2::LEFT_TOP,
                message,
                FONT,
                red,
            );
        }
    }
}

/// Marks the lines that ran with what they gave, and the line to pause at, which a click chooses.
fn traces(
    ui: &Ui,
    desk: &Desk,
    file: &str,
    galley: &Galley,
    origin: Pos2,
    commands: &mut Vec<Command>,
) {
    let gutter = Rect::from_x_y_ranges(
        origin.x - f32::from(GUTTER)..=origin.x - 4.0,
        ui.clip_rect().y_range(),
    );
    let gutter = ui.interact(gutter, ui.scope_id().with("gutter"), egui::Sense::CLICK);
    let clicked = gutter.interact_pointer_pos().filter(|_| gutter.clicked());
    for ((row, text), line) in galley.rows.iter().zip(galley.text().lines()).zip(1..) {
        let rect = row.rect().translate(origin.to_vec2());
        if !ui.clip_rect().y_range().intersects(rect.y_range()) {
            continue;
        }
        let is_stop = desk
            .watchman
            .line
            .as_ref()
            .is_some_and(|(own, at)| (own.as_str(), *at) == (file, line));
        if is_stop {
            ui.painter().circle_filled(
                pos2(origin.x - f32::from(GUTTER) + 5.0, rect.center().y),
                4.0,
                palette::VERMILION,
            );
        }
        if clicked.is_some_and(|at| rect.y_range().contains(at.y)) {
            commands.push(Command::PauseWhen(Watchman {
                line: (!is_stop).then(|| (file.to_owned(), line)),
                ..desk.watchman.clone()
            }));
        }
        // The text here may be newer than the one that ran.
        let all = desk.explanation().into_iter().flat_map(|why| &why.lines);
        let mut ran = all
            .filter(|ran| ran.line == line && ran.file == file && ran.text == text.trim())
            .peekable();
        if ran.peek().is_some() {
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range()),
                0.0,
                palette::SKY.gamma_multiply(0.13),
            );
            let results: Vec<_> = ran
                .flat_map(|ran| &ran.uses)
                .filter_map(|used| used.results.first().map(String::as_str))
                .take(4)
                .collect();
            ui.painter().text(
                pos2(rect.right() + 12.0, rect.top()),
                Align2::LEFT_TOP,
                results.join(", "),
                FONT,
                palette::SKY,
            );
        }
    }
}
