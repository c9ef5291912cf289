//! The text editor.

mod assist;
mod field;
mod find;
mod highlight;
mod margins;
mod page;
mod typing;

pub(crate) use assist::Reader;
use egui::{Align, Button, ComboBox, FontId, Frame, Rect, RichText, ScrollArea, TextEdit, Ui};
pub(crate) use field::Field;
pub(crate) use find::Finder;

use super::{Buffers, Command, Desk, Dialog, buffers::Buffer};
use lurcher::{Diagnostic, project::Location};

const FONT: FontId = FontId::monospace(12.0);
/// Pixels for the line numbers.
const GUTTER: i8 = 38;
const MAX_ERRORS_SHOWN: usize = 3;

pub(super) fn show(ui: &mut Ui, desk: &Desk, buffers: &mut Buffers, commands: &mut Vec<Command>) {
    ui.add_space(6.0);
    let unsaved: Vec<Location> = buffers.unsaved().cloned().collect();
    let (open, is_finding): (Vec<_>, _) =
        (buffers.files().cloned().collect(), buffers.finder.is_open);
    let Some((file, buffer, finder)) = buffers.current_mut() else { return };
    ui.horizontal_wrapped(|ui| {
        picker(ui, desk, file, &unsaved, commands);
        let save = ui.add_enabled(buffer.is_unsaved(), Button::new("Save"));
        commands.extend(save.on_hover_text("Ctrl+S").clicked().then_some(Command::Save));
        commands.extend(
            ui.add_enabled(!desk.session.is_recording(), Button::new("New script"))
                .clicked()
                .then(|| Command::Ask(Dialog::new_script())),
        );
        finder.is_open ^=
            ui.selectable_label(is_finding, "Search").on_hover_text("Ctrl+F").clicked();
    });
    tabs(ui, &open, file, &unsaved, commands);
    finder.show(ui, buffer);
    if let Some((scripts, path)) = desk.session.scripts().zip(desk.session.path_of(file)) {
        buffer.reader.follow(ui.ctx(), scripts, path, &buffer.text);
    }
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
    if matches!(file, Location::InMemory(..)) {
        ui.weak(
            "This is the recording's copy. Saving writes no file: copy out what you want to keep.",
        );
    }
    if buffer.unreadable.is_some() {
        return;
    }
    let errors = errors(desk, file, buffer);
    if !errors.is_empty() {
        egui::Panel::bottom("errors").frame(Frame::NONE).show(ui, |ui| {
            errors.iter().take(MAX_ERRORS_SHOWN).for_each(|error| explain(ui, error, buffer));
        });
    }
    ScrollArea::both()
        .id_salt(file)
        .auto_shrink(false)
        .show(ui, |ui| text(ui, desk, file, buffer, &errors, commands));
}

fn tabs(
    ui: &mut Ui,
    open: &[Location],
    current: &Location,
    unsaved: &[Location],
    commands: &mut Vec<Command>,
) {
    ui.horizontal_wrapped(|ui| {
        for file in open {
            let (name, is_unsaved) = (
                file.path().file_name().unwrap_or_default().to_string_lossy(),
                unsaved.contains(file),
            );
            let tab = ui.add(
                Button::selectable(
                    file == current,
                    if is_unsaved { format!("{name} *") } else { name.to_string() },
                )
                .wrap_mode(egui::TextWrapMode::Extend),
            );
            tab.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Tab, true, file == current, &name)
            });
            commands.extend(
                tab.on_hover_text(file.label())
                    .clicked()
                    .then(|| Command::Open(file.clone(), None)),
            );
            if file == current && !is_unsaved && open.len() > 1 {
                let close = ui.add(Button::new("×").frame(false)).on_hover_text("Close");
                close.widget_info(|| {
                    egui::WidgetInfo::labeled(egui::Role::Button, true, "Close the tab")
                });
                commands.extend(close.clicked().then(|| Command::Close(file.clone())));
            }
        }
    });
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
        .width(130.0)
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

/// What is wrong with the text as it is typed, and the faults in it that have enemies parked.
fn errors(desk: &Desk, file: &Location, buffer: &Buffer) -> Vec<Diagnostic> {
    const MAX_ERRORS: usize = 100;
    let faults = desk.session.sandbox.runtime.minds().filter_map(|(_, mind)| mind.fault());
    let is_drafted = desk.session.drafted().any(|draft| draft == file);
    let saved =
        desk.session.problems().chain(faults).filter(|_| !buffer.is_unsaved() || is_drafted);
    let (label, mut errors) = (file.label(), Vec::<Diagnostic>::new());
    for error in saved.chain(&buffer.reader.reading.problems).filter(|error| error.file == label) {
        if errors.len() < MAX_ERRORS && !errors.iter().any(|known| known.is_like(error)) {
            errors.push(error.clone());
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
    errors: &[Diagnostic],
    commands: &mut Vec<Command>,
) {
    let (runtime, label) = (&desk.session.sandbox.runtime, file.label());
    let is_lua = lurcher::Scripts::name_of(&label).is_some();
    let output = field::show(ui, file, buffer, is_lua, &runtime.vocabulary());
    let mind = desk
        .selected
        .and_then(|id| runtime.inspect(id))
        .filter(|mind| Some(mind.script()) == desk.session.path_of(file));
    let live = buffer
        .reader
        .reading
        .states
        .iter()
        .rfind(|(state, _)| mind.is_some_and(|mind| mind.state() == state));
    margins::numbers(
        ui,
        &output.galley,
        output.galley_pos,
        errors,
        live.map(|(_, lines)| lines.clone()),
    );
    if is_lua {
        margins::traces(ui, desk, &label, &output.galley, output.galley_pos, commands);
    }
    let wanted = buffer.wanted_line.take().map(|line| (line as usize).saturating_sub(1));
    if let Some(row) = wanted.and_then(|row| output.galley.rows.get(row)) {
        let rect = row.rect().translate(output.galley_pos.to_vec2());
        let start = Rect::from_x_y_ranges(ui.min_rect().left()..=rect.left(), rect.y_range());
        ui.scroll_to_rect(start, Some(Align::Center));
    }
}
