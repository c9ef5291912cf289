//! The text field itself: its keys, its completion list and its help.

use std::ops::Range;

use egui::{
    Align, Area, Frame, Id, Key, Margin, Modifiers, Order, Rect, RichText, TextBuffer, TextEdit,
    Ui,
    text::{CCursor, CCursorRange},
    text_edit::TextEditOutput,
};

use super::{
    FONT, GUTTER,
    assist::{candidates, word_at},
    page::{Page, lines_in_view},
    typing,
};
use crate::tools::workbench::buffers::Buffer;
use lurcher::{Vocabulary, introspect::ApiSymbol, project::Location};

const MAX_OFFERED: usize = 8;

/// What the field keeps of one file between frames.
#[derive(Default)]
pub(crate) struct Field {
    /// In bytes.
    pub selection: Range<usize>,
    /// Whether the selection was set from outside, and is yet to be shown.
    pub is_moved: bool,
    /// While completions are on offer, the one that is marked.
    offer: Option<usize>,
    page: Page,
}

fn byte_at(text: &str, cursor: CCursor) -> usize {
    if text.is_ascii() {
        return cursor.index.0.min(text.len());
    }
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(byte, _)| byte)
}

fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..byte].chars().count())
}

impl Buffer {
    pub(in crate::tools::workbench) fn selection(&self) -> Range<usize> {
        self.text.floor_char_boundary(self.field.selection.start)
            ..self.text.floor_char_boundary(self.field.selection.end)
    }

    pub(in crate::tools::workbench) fn select(&mut self, selection: Range<usize>) {
        (self.field.selection, self.field.is_moved) = (selection, true);
    }

    fn edit(&mut self, change: impl FnOnce(&mut String, Range<usize>) -> Range<usize>) {
        let selection = self.selection();
        let selection = change(&mut self.text, selection);
        self.select(selection);
    }

    /// What could complete the word before the cursor.
    fn offers(&self, vocabulary: &Vocabulary) -> Vec<ApiSymbol> {
        let end = self.selection().end;
        let (before, typed) = self.text[..end].split_at(word_at(&self.text, end).start);
        let is_begun = typed.len() > 1 || before.ends_with(['.', ':', '"']);
        let all = self
            .field
            .offer
            .filter(|_| is_begun)
            .map(|_| candidates(before, self.reader.reading.schema.as_ref(), vocabulary));
        let fitting: Vec<_> =
            all.into_iter().flatten().filter(|word| word.name.starts_with(typed)).collect();
        if fitting.iter().all(|word| word.name == typed) { Vec::new() } else { fitting }
    }

    fn complete(&mut self, word: &ApiSymbol) {
        self.edit(|text, at| {
            typing::replace(text, word_at(text, at.end).start..at.end, &word.name)
        });
        self.field.offer = None;
    }
}

fn keys(ui: &Ui, buffer: &mut Buffer, offers: &[ApiSymbol], is_lua: bool) {
    let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
    // What else was typed in this frame may have come first, so then the keys are left as they are.
    let is_typed = |event: &&egui::Event| {
        matches!(
            event,
            egui::Event::Text(_) | egui::Event::Paste(_) | egui::Event::Key { pressed: true, .. }
        )
    };
    if ui.input(|input| input.events.iter().filter(is_typed).count()) > 1 {
        return;
    }
    if let Some(marked) = buffer.field.offer.filter(|_| !offers.is_empty()) {
        let step = usize::from(pressed(Modifiers::NONE, Key::ArrowDown))
            + (offers.len() - 1) * usize::from(pressed(Modifiers::NONE, Key::ArrowUp));
        buffer.field.offer = Some((marked + step) % offers.len());
        if pressed(Modifiers::NONE, Key::Tab) || pressed(Modifiers::NONE, Key::Enter) {
            return buffer.complete(&offers[marked % offers.len()]);
        }
    }
    if pressed(Modifiers::SHIFT, Key::Tab) {
        buffer.edit(typing::outdent);
    } else if pressed(Modifiers::NONE, Key::Tab) {
        buffer.edit(typing::indent);
    } else if pressed(Modifiers::NONE, Key::Enter) {
        buffer.edit(typing::new_line);
    } else if pressed(Modifiers::COMMAND, Key::Slash) {
        buffer.edit(|text, selection| {
            typing::toggle_comment(text, selection, if is_lua { "--" } else { "//" })
        });
    }
}

pub(super) fn show(
    ui: &mut Ui,
    file: &Location,
    buffer: &mut Buffer,
    is_lua: bool,
    vocabulary: &Vocabulary,
) -> TextEditOutput {
    let id = Id::unique(file);
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    if has_focus {
        keys(ui, buffer, &buffer.offers(vocabulary), is_lua);
    }
    let is_moved = std::mem::take(&mut buffer.field.is_moved);
    if is_moved {
        let (mut state, Range { start, end }) =
            (TextEdit::load_state(ui.ctx(), id).unwrap_or_default(), buffer.selection());
        state.cursor.set_char_range(Some(CCursorRange::two(
            cursor_at(&buffer.text, start),
            cursor_at(&buffer.text, end),
        )));
        state.store(ui.ctx(), id);
    }
    // egui keeps steps to undo only while the field has the keys.
    let replaced = buffer.field.page.text().filter(|old| !has_focus && *old != buffer.text);
    if let Some(old) = replaced {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        let mut undoer = state.undoer();
        undoer.add_undo(&(CCursorRange::default(), old.to_owned()));
        state.set_undoer(undoer);
        state.store(ui.ctx(), id);
    }
    let lines = lines_in_view(ui);
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
        buffer.field.page.lay_out(ui, text.as_str(), is_lua, lines.clone())
    };
    let margin = Margin { left: GUTTER, right: 4, top: 4, bottom: 4 };
    let frame = Frame::NONE.fill(ui.visuals().extreme_bg_color).inner_margin(margin);
    let field = TextEdit::multiline(&mut buffer.text).id(id).code_editor().font(FONT).frame(frame);
    let output = field
        .desired_width(f32::INFINITY)
        .min_size(ui.available_size())
        .layouter(&mut layouter)
        .show(ui);
    ui.ctx().accesskit_node_builder(id, |node| node.set_label("Text of the file"));
    if let Some([start, end]) = output
        .cursor_range
        .map(|range| range.sorted_cursors().map(|cursor| byte_at(&buffer.text, cursor)))
    {
        let has_jumped = std::mem::replace(&mut buffer.field.selection, start..end) != (start..end);
        buffer.field.offer = if output.response.changed() {
            is_lua.then_some(0)
        } else {
            buffer.field.offer.filter(|_| !has_jumped)
        };
    }
    let caret = || {
        output
            .galley
            .pos_from_cursor(cursor_at(&buffer.text, buffer.selection().end))
            .translate(output.galley_pos.to_vec2())
    };
    if is_moved {
        ui.scroll_to_rect(caret().expand(24.0), None::<Align>);
    }
    let offers = buffer.offers(vocabulary);
    if !offers.is_empty() {
        let chosen = list(ui, caret(), &offers, buffer.field.offer.unwrap_or(0) % offers.len());
        if let Some(word) = chosen {
            buffer.complete(word);
            ui.memory_mut(|memory| memory.request_focus(id));
        } else if !has_focus && !ui.input(|input| input.pointer.any_down()) {
            buffer.field.offer = None;
        }
    } else if is_lua {
        help(ui, &output, buffer, vocabulary);
    }
    output
}

fn explain(ui: &mut Ui, word: &ApiSymbol) {
    ui.set_max_width(380.0);
    ui.label(RichText::new(&word.signature).monospace().strong());
    if !word.doc.is_empty() {
        ui.label(word.doc.replace('`', ""));
    }
}

/// Gives the one that was clicked.
fn list<'a>(ui: &Ui, caret: Rect, offers: &'a [ApiSymbol], marked: usize) -> Option<&'a ApiSymbol> {
    let contents = |ui: &mut Ui| {
        let shown = offers
            .iter()
            .enumerate()
            .skip((marked + 1).saturating_sub(MAX_OFFERED))
            .take(MAX_OFFERED);
        let clicked = shown
            .filter(|(at, word)| {
                ui.selectable_label(*at == marked, RichText::new(&word.name).monospace()).clicked()
            })
            .last();
        ui.separator();
        explain(ui, &offers[marked]);
        clicked.map(|(_, word)| word)
    };
    let area = Area::new(Id::unique("completions"))
        .order(Order::Foreground)
        .fixed_pos(caret.left_bottom());
    area.show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, contents).inner).inner
}

fn help(ui: &Ui, output: &TextEditOutput, buffer: &Buffer, vocabulary: &Vocabulary) -> Option<()> {
    let pointer =
        output.response.hover_pos().filter(|_| ui.input(|input| !input.pointer.any_down()))?;
    let cursor = output.galley.cursor_from_pos(pointer - output.galley_pos);
    output
        .galley
        .pos_from_cursor(cursor)
        .expand(6.0)
        .contains((pointer - output.galley_pos).to_pos2())
        .then_some(())?;
    let span = word_at(&buffer.text, byte_at(&buffer.text, cursor));
    let all =
        candidates(&buffer.text[..span.start], buffer.reader.reading.schema.as_ref(), vocabulary);
    let word = all.iter().find(|word| word.name == buffer.text[span.clone()])?;
    egui::Response::clone(&output.response).on_hover_ui_at_pointer(|ui| explain(ui, word));
    Some(())
}
