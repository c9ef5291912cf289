//! What the keys do to a text beyond typing. A selection is in bytes.

use std::ops::Range;

const INDENT: &str = "  ";

/// Changes each line that `selection` touches, and selects them.
fn each_line(
    text: &mut String,
    selection: Range<usize>,
    change: impl Fn(&str, &str) -> String,
) -> Range<usize> {
    let start = text[..selection.start].rfind('\n').map_or(0, |newline| newline + 1);
    let last = if !selection.is_empty() && text[..selection.end].ends_with('\n') {
        selection.end - 1
    } else {
        selection.end
    };
    let end = text[last..].find('\n').map_or(text.len(), |length| last + length);
    let lines = &text[start..end];
    let changed = lines.split('\n').map(|line| change(line, lines)).collect::<Vec<_>>().join("\n");
    let caret = (selection.start + changed.len()).saturating_sub(end - start).max(start);
    text.replace_range(start..end, &changed);
    if selection.is_empty() {
        text.floor_char_boundary(caret)..text.floor_char_boundary(caret)
    } else {
        start..start + changed.len()
    }
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn indent(text: &mut String, selection: Range<usize>) -> Range<usize> {
    each_line(text, selection, |line, _| format!("{INDENT}{line}"))
}

pub(super) fn outdent(text: &mut String, selection: Range<usize>) -> Range<usize> {
    each_line(text, selection, |line, _| {
        line.strip_prefix(INDENT).or(line.strip_prefix([' ', '\t'])).unwrap_or(line).to_owned()
    })
}

/// Comments the lines out, or back in if they all are.
pub(super) fn toggle_comment(
    text: &mut String,
    selection: Range<usize>,
    mark: &str,
) -> Range<usize> {
    each_line(text, selection, |line, all| {
        let (indent, code) = line.split_at(indent_of(line).len());
        match code.strip_prefix(mark).filter(|_| {
            all.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with(mark))
        }) {
            _ if code.is_empty() => line.to_owned(),
            Some(rest) => format!("{indent}{}", rest.strip_prefix(' ').unwrap_or(rest)),
            None => format!("{indent}{mark} {code}"),
        }
    })
}

pub(super) fn replace(text: &mut String, selection: Range<usize>, new: &str) -> Range<usize> {
    text.replace_range(selection.clone(), new);
    selection.start + new.len()..selection.start + new.len()
}

/// Starts a line at the same depth, or one deeper after a line that opens a block.
pub(super) fn new_line(text: &mut String, selection: Range<usize>) -> Range<usize> {
    let line = text[..selection.start].rsplit('\n').next().unwrap_or_default();
    let code = line.split("--").next().unwrap_or_default().trim_end();
    let last_word =
        code.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let is_header = code.ends_with(')') && code.contains("function") && !code.contains(" end");
    let opens = is_header
        || code.ends_with(['{', '(', '['])
        || ["then", "do", "else", "repeat"].contains(&last_word);
    let new = format!("\n{}{}", indent_of(line), if opens { INDENT } else { "" });
    replace(text, selection, &new)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` is the cursor, or two are a selection's ends.
    fn after(marked: &str, key: impl Fn(&mut String, Range<usize>) -> Range<usize>) -> String {
        let (start, mut text) = (marked.find('|').unwrap(), marked.replace('|', ""));
        let caret = key(&mut text, start..(marked.rfind('|').unwrap().max(1) - 1).max(start));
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
