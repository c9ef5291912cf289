//! What keys do to a text besides typing: indenting, commenting and starting a line.
//!
//! Each function takes the selection as a range of bytes, and returns the selection that follows.

use std::ops::Range;

const INDENT: &str = "  ";

/// Returns the bytes of the whole lines that `selection` touches, without the last line feed.
fn selected_lines(text: &str, selection: &Range<usize>) -> Range<usize> {
    let start = text[..selection.start].rfind('\n').map_or(0, |feed| feed + 1);
    // A selection that ends at the start of a line does not touch that line.
    let last = if !selection.is_empty() && text[..selection.end].ends_with('\n') {
        selection.end - 1
    } else {
        selection.end
    };
    let end = text[last..].find('\n').map_or(text.len(), |length| last + length);
    start..end
}

/// Replaces each line that `selection` touches. A selection grows to cover those lines, and a bare
/// cursor moves with the text around it.
fn change_lines(
    text: &mut String,
    selection: Range<usize>,
    change: impl Fn(&str) -> String,
) -> Range<usize> {
    let lines = selected_lines(text, &selection);
    let changed = text[lines.clone()].split('\n').map(change).collect::<Vec<_>>().join("\n");
    text.replace_range(lines.clone(), &changed);

    if selection.is_empty() {
        let caret = (selection.start + changed.len()).saturating_sub(lines.len()).max(lines.start);
        let caret = text.floor_char_boundary(caret);
        caret..caret
    } else {
        lines.start..lines.start + changed.len()
    }
}

/// Returns the spaces and tabs that a line starts with.
fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn indent(text: &mut String, selection: Range<usize>) -> Range<usize> {
    change_lines(text, selection, |line| format!("{INDENT}{line}"))
}

pub(super) fn outdent(text: &mut String, selection: Range<usize>) -> Range<usize> {
    change_lines(text, selection, |line| {
        line.strip_prefix(INDENT).or(line.strip_prefix([' ', '\t'])).unwrap_or(line).to_owned()
    })
}

/// Comments the lines out with `marker`, or back in if they are all comments.
pub(super) fn toggle_comment(
    text: &mut String,
    selection: Range<usize>,
    marker: &str,
) -> Range<usize> {
    let mut lines = text[selected_lines(text, &selection)].lines().map(str::trim);
    let are_all_comments = lines.all(|line| line.is_empty() || line.starts_with(marker));

    change_lines(text, selection, |line| {
        let (indent, code) = line.split_at(indent_of(line).len());
        if code.is_empty() {
            line.to_owned()
        } else if are_all_comments && let Some(rest) = code.strip_prefix(marker) {
            format!("{indent}{}", rest.strip_prefix(' ').unwrap_or(rest))
        } else {
            format!("{indent}{marker} {code}")
        }
    })
}

/// Replaces the selection with `new`, and leaves the cursor after it.
pub(super) fn replace(text: &mut String, selection: Range<usize>, new: &str) -> Range<usize> {
    let caret = selection.start + new.len();
    text.replace_range(selection, new);
    caret..caret
}

/// Starts a line at the same depth, or one deeper after a line that opens a block.
pub(super) fn new_line(text: &mut String, selection: Range<usize>) -> Range<usize> {
    let line = text[..selection.start].rsplit('\n').next().unwrap_or_default();
    let deeper = if opens_block(line) { INDENT } else { "" };
    let new = format!("\n{}{deeper}", indent_of(line));
    replace(text, selection, &new)
}

/// Returns whether a line ends in a function's header, an open bracket, or a word such as `then`.
fn opens_block(line: &str) -> bool {
    let code = line.split("--").next().unwrap_or_default().trim_end();
    let last_word =
        code.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let is_header = code.ends_with(')') && code.contains("function") && !code.contains(" end");
    is_header
        || code.ends_with(['{', '(', '['])
        || ["then", "do", "else", "repeat"].contains(&last_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the text after a key, with `|` at the cursor. In `marked`, one `|` is the cursor,
    /// and two are the ends of a selection.
    fn after(marked: &str, key: impl Fn(&mut String, Range<usize>) -> Range<usize>) -> String {
        let start = marked.find('|').unwrap();
        let end = marked.rfind('|').unwrap().saturating_sub(1).max(start);
        let mut text = marked.replace('|', "");
        let caret = key(&mut text, start..end);
        text.insert(caret.end, '|');
        text
    }

    #[test]
    fn lines_are_indented_and_commented() {
        assert_eq!(after("a|\nb\n|c", indent), "  a\n  b|\nc");
        assert_eq!(after("    é|x", outdent), "  é|x");
        assert_eq!(
            after("|  a\n\n-- b|", |text, at| toggle_comment(text, at, "--")),
            "  -- a\n\n-- -- b|"
        );
        assert_eq!(after("  -- a|", |text, at| toggle_comment(text, at, "--")), "  a|");
        assert_eq!(after("  if a then|", new_line), "  if a then\n    |");
        assert_eq!(after("  undo|", new_line), "  undo\n  |");
    }
}
