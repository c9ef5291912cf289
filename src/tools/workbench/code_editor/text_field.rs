//! The text field itself: its keys, its list of completions, and the help under the pointer.

use std::ops::Range;

use egui::{
    Align, Area, Context, Event, Frame, Id, Key, Margin, Modifiers, Order, Rect, RichText,
    TextBuffer, TextEdit, Ui,
    text::{CCursor, CCursorRange},
    text_edit::TextEditOutput,
};

use super::{
    FONT, GUTTER_WIDTH,
    buffers::Buffer,
    completion::{candidates, word_at},
    typing,
};
use lurcher::{Vocabulary, introspect::ApiSymbol, project::Location};

/// The most completions that are listed at once.
const MAX_LISTED: usize = 8;

/// Shows a buffer's text for editing, and returns how it was laid out.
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
        handle_keys(ui, buffer, &completions(buffer, vocabulary), is_lua);
    }

    let has_new_selection = std::mem::take(&mut buffer.has_pending_selection);
    if has_new_selection {
        store_selection(ui.ctx(), id, buffer);
    }
    // egui records steps to undo only while the field has the keyboard.
    if !has_focus
        && let Some(old_text) = buffer.layout.text()
        && old_text != buffer.text
    {
        add_undo_step(ui.ctx(), id, old_text);
    }

    let output = show_text_edit(ui, id, buffer, is_lua);
    read_selection(&output, buffer, is_lua);
    if has_new_selection {
        ui.scroll_to_rect(caret_rect(&output, buffer).expand(24.0), None::<Align>);
    }

    let completions = completions(buffer, vocabulary);
    if !completions.is_empty() {
        let highlighted = buffer.highlighted_completion.unwrap_or(0) % completions.len();
        let caret = caret_rect(&output, buffer);
        if let Some(clicked) = show_completions(ui, caret, &completions, highlighted) {
            complete(buffer, clicked);
            ui.memory_mut(|memory| memory.request_focus(id));
        } else if !has_focus && !ui.input(|input| input.pointer.any_down()) {
            buffer.highlighted_completion = None;
        }
    } else if is_lua && let Some(symbol) = hovered_symbol(ui, &output, buffer, vocabulary) {
        egui::Response::clone(&output.response).on_hover_ui_at_pointer(|ui| show_help(ui, &symbol));
    }
    output
}

fn show_text_edit(ui: &mut Ui, id: Id, buffer: &mut Buffer, is_lua: bool) -> TextEditOutput {
    let lines = buffer.layout.lines_to_color(ui);
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        buffer.layout.lay_out(ui, text.as_str(), is_lua, lines.clone(), width.floor())
    };
    let margin = Margin { left: GUTTER_WIDTH, right: 4, top: 4, bottom: 4 };
    let frame = Frame::NONE.fill(ui.visuals().extreme_bg_color).inner_margin(margin);

    let output = TextEdit::multiline(&mut buffer.text)
        .id(id)
        .code_editor()
        .font(FONT)
        .frame(frame)
        .desired_width(f32::INFINITY)
        .min_size(ui.available_size())
        .layouter(&mut layouter)
        .show(ui);
    ui.ctx().accesskit_node_builder(id, |node| node.set_label("Text of the file"));
    output
}

/// Converts one of egui's cursors, which counts characters, to an offset in bytes.
fn byte_at(text: &str, cursor: CCursor) -> usize {
    if text.is_ascii() {
        return cursor.index.0.min(text.len());
    }
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(byte, _)| byte)
}

fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..byte].chars().count())
}

/// Returns where on the screen the end of the selection is.
fn caret_rect(output: &TextEditOutput, buffer: &Buffer) -> Rect {
    let cursor = cursor_at(&buffer.text, buffer.selection().end);
    output.galley.pos_from_cursor(cursor).translate(output.galley_pos.to_vec2())
}

/// Hands the buffer's selection to egui.
fn store_selection(context: &Context, id: Id, buffer: &Buffer) {
    let Range { start, end } = buffer.selection();
    let range = CCursorRange::two(cursor_at(&buffer.text, start), cursor_at(&buffer.text, end));

    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    state.cursor.set_char_range(Some(range));
    state.store(context, id);
}

/// Takes egui's selection into the buffer. Typing in a script offers completions, and moving the
/// cursor in any other way withdraws them.
fn read_selection(output: &TextEditOutput, buffer: &mut Buffer, is_lua: bool) {
    let Some(range) = output.cursor_range else { return };
    let [start, end] = range.sorted_cursors().map(|cursor| byte_at(&buffer.text, cursor));

    if output.response.changed() {
        buffer.highlighted_completion = is_lua.then_some(0);
    } else if buffer.raw_selection != (start..end) {
        buffer.highlighted_completion = None;
    }
    buffer.raw_selection = start..end;
}

fn add_undo_step(context: &Context, id: Id, text: &str) {
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    let mut undoer = state.undoer();
    undoer.add_undo(&(CCursorRange::default(), text.to_owned()));
    state.set_undoer(undoer);
    state.store(context, id);
}

/// Handles the keys that complete, indent and comment, before egui's text field sees them.
fn handle_keys(ui: &Ui, buffer: &mut Buffer, completions: &[ApiSymbol], is_lua: bool) {
    // Whatever else was typed in this frame may have come first, so then egui gets all the keys.
    let is_typing = |event: &&Event| {
        matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { pressed: true, .. })
    };
    if ui.input(|input| input.events.iter().filter(is_typing).count()) > 1 {
        return;
    }
    let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));

    if !completions.is_empty()
        && let Some(highlighted) = buffer.highlighted_completion
    {
        let count = completions.len();
        let mut next = highlighted;
        if pressed(Modifiers::NONE, Key::ArrowDown) {
            next += 1;
        }
        if pressed(Modifiers::NONE, Key::ArrowUp) {
            next += count - 1;
        }
        buffer.highlighted_completion = Some(next % count);

        if pressed(Modifiers::NONE, Key::Tab) || pressed(Modifiers::NONE, Key::Enter) {
            complete(buffer, &completions[highlighted % count]);
            return;
        }
    }

    if pressed(Modifiers::SHIFT, Key::Tab) {
        buffer.edit(typing::outdent);
    } else if pressed(Modifiers::NONE, Key::Tab) {
        buffer.edit(typing::indent);
    } else if pressed(Modifiers::NONE, Key::Enter) {
        buffer.edit(typing::new_line);
    } else if pressed(Modifiers::COMMAND, Key::Slash) {
        let marker = if is_lua { "--" } else { "//" };
        buffer.edit(|text, selection| typing::toggle_comment(text, selection, marker));
    }
}

/// Returns the names that could complete the word before the cursor, while completions are on
/// offer.
fn completions(buffer: &Buffer, vocabulary: &Vocabulary) -> Vec<ApiSymbol> {
    let end = buffer.selection().end;
    let (before, typed) = buffer.text[..end].split_at(word_at(&buffer.text, end).start);
    let has_typed_enough = typed.len() > 1 || before.ends_with(['.', ':', '"']);
    if buffer.highlighted_completion.is_none() || !has_typed_enough {
        return Vec::new();
    }

    let mut symbols = candidates(before, buffer.analysis.latest.schema.as_ref(), vocabulary);
    symbols.retain(|symbol| symbol.name.starts_with(typed));
    let is_complete = symbols.iter().all(|symbol| symbol.name == typed);
    if is_complete { Vec::new() } else { symbols }
}

/// Replaces the word before the cursor with the name of `symbol`.
fn complete(buffer: &mut Buffer, symbol: &ApiSymbol) {
    buffer.edit(|text, selection| {
        let word_start = word_at(text, selection.end).start;
        typing::replace(text, word_start..selection.end, &symbol.name)
    });
    buffer.highlighted_completion = None;
}

/// Lists completions under the caret, with help for the highlighted one. Returns any that was
/// clicked.
fn show_completions<'a>(
    ui: &Ui,
    caret: Rect,
    completions: &'a [ApiSymbol],
    highlighted: usize,
) -> Option<&'a ApiSymbol> {
    let first_listed = (highlighted + 1).saturating_sub(MAX_LISTED);
    let mut clicked = None;
    let contents = |ui: &mut Ui| {
        for (index, symbol) in completions.iter().enumerate().skip(first_listed).take(MAX_LISTED) {
            let name = RichText::new(&symbol.name).monospace();
            if ui.selectable_label(index == highlighted, name).clicked() {
                clicked = Some(symbol);
            }
        }
        ui.separator();
        show_help(ui, &completions[highlighted]);
    };

    Area::new(Id::unique("completions"))
        .order(Order::Foreground)
        .fixed_pos(caret.left_bottom())
        .show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, contents));
    clicked
}

fn show_help(ui: &mut Ui, symbol: &ApiSymbol) {
    ui.set_max_width(380.0);
    ui.label(RichText::new(&symbol.signature).monospace().strong());
    if !symbol.doc.is_empty() {
        ui.label(symbol.doc.replace('`', ""));
    }
}

/// Returns the known name that the pointer rests on.
fn hovered_symbol(
    ui: &Ui,
    output: &TextEditOutput,
    buffer: &Buffer,
    vocabulary: &Vocabulary,
) -> Option<ApiSymbol> {
    if ui.input(|input| input.pointer.any_down()) {
        return None;
    }
    let pointer = output.response.hover_pos()? - output.galley_pos;
    let cursor = output.galley.cursor_from_pos(pointer);
    // Past the end of a line, the nearest cursor can be far from the pointer.
    if !output.galley.pos_from_cursor(cursor).expand(6.0).contains(pointer.to_pos2()) {
        return None;
    }

    let word = word_at(&buffer.text, byte_at(&buffer.text, cursor));
    let schema = buffer.analysis.latest.schema.as_ref();
    let symbols = candidates(&buffer.text[..word.start], schema, vocabulary);
    symbols.into_iter().find(|symbol| symbol.name == buffer.text[word.clone()])
}
