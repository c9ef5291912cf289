//! Syntax highlighting for Luau and RON.

use std::ops::Range;

use egui::{Color32, FontId, TextFormat, Visuals, text::LayoutJob};

use crate::tools::workbench::theme;
use lurcher::inspector::palette;

const KEYWORDS: [&str; 22] = [
    "and", "break", "continue", "do", "else", "elseif", "end", "false", "for", "function", "if",
    "in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

/// The kinds of token that have a color of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
enum SyntaxKind {
    Plain,
    Comment,
    String,
    Number,
    Keyword,
}

impl SyntaxKind {
    fn color(self, visuals: &Visuals) -> Color32 {
        match self {
            Self::Plain => Color32::from_gray(if visuals.dark_mode { 215 } else { 30 }),
            Self::Comment => Color32::from_gray(if visuals.dark_mode { 135 } else { 110 }),
            Self::String => theme::readable(visuals, palette::GREEN),
            Self::Number => theme::readable(visuals, palette::ORANGE),
            Self::Keyword => theme::readable(visuals, palette::SKY),
        }
    }
}

/// Colors the bytes of `text` that are in `part`. The text before them is scanned only to learn
/// whether they begin inside a comment or a string.
pub(super) fn layout_job(
    text: &str,
    is_lua: bool,
    part: Range<usize>,
    font: &FontId,
    visuals: &Visuals,
) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut append = |start: usize, end: usize, kind: SyntaxKind| {
        let run = &text[start.clamp(part.start, part.end)..end];
        job.append(run, 0.0, TextFormat::simple(font.clone(), kind.color(visuals)));
    };

    // Tokens of one kind that follow each other are appended as one run.
    let mut run_start = 0;
    let mut run_kind = SyntaxKind::Plain;
    let mut position = 0;
    while position < part.end {
        // Before the part, only what can open a comment or a string matters.
        let before = text.as_bytes().get(position..part.start).unwrap_or_default();
        position += before
            .iter()
            .position(|byte| matches!(byte, b'-' | b'[' | b'/' | b'"' | b'\'' | b'`'))
            .unwrap_or(before.len());

        let (kind, length) = first_token(&text[position..], is_lua);
        if kind != run_kind {
            if position > part.start {
                append(run_start, position, run_kind);
            }
            run_start = position;
            run_kind = kind;
        }
        position += length;
    }
    append(run_start, part.end, run_kind);
    job
}

/// Returns the kind of the first token of `text`, and its length in bytes.
fn first_token(text: &str, is_lua: bool) -> (SyntaxKind, usize) {
    let length_through =
        |end: &str| text[2..].find(end).map_or(text.len(), |at| 2 + at + end.len());
    let (line_comment, block_comment, block_end) =
        if is_lua { ("--", "--[[", "]]") } else { ("//", "/*", "*/") };
    let first = text.chars().next().unwrap_or_default();
    let is_in_word =
        |c: char| c.is_alphanumeric() || c == '_' || (c == '.' && first.is_ascii_digit());

    if text.starts_with(block_comment) {
        (SyntaxKind::Comment, length_through(block_end))
    } else if text.starts_with(line_comment) {
        (SyntaxKind::Comment, length_through("\n"))
    } else if is_lua && text.starts_with("[[") {
        (SyntaxKind::String, length_through("]]"))
    } else if matches!(first, '"' | '\'' | '`') {
        (SyntaxKind::String, quoted_length(text, first))
    } else if is_in_word(first) {
        let word = text.split(|c| !is_in_word(c)).next().unwrap_or(text);
        let kind = if first.is_ascii_digit() {
            SyntaxKind::Number
        } else if is_lua && KEYWORDS.contains(&word) {
            SyntaxKind::Keyword
        } else {
            SyntaxKind::Plain
        };
        (kind, word.len())
    } else {
        (SyntaxKind::Plain, first.len_utf8())
    }
}

/// Returns the length in bytes of the string that `text` starts with. One that is left open ends
/// with its line.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (offset, c) in text.char_indices().skip(1) {
        if !is_escaped && (c == quote || c == '\n') {
            return offset + 1;
        }
        is_escaped = !is_escaped && c == '\\';
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_end_where_luau_ends_them() {
        assert_eq!(first_token(r#""a\"é" x"#, true), (SyntaxKind::String, 7));
        assert_eq!(first_token("'open\nend", true), (SyntaxKind::String, 6));
        assert_eq!(first_token("--[[a\nb]] x", true), (SyntaxKind::Comment, 9));
        assert_eq!(first_token("0.25)", true), (SyntaxKind::Number, 4));
        assert_eq!(first_token("ending", true), (SyntaxKind::Plain, 6));
        assert_eq!(first_token("end", false), (SyntaxKind::Plain, 3));
    }
}
