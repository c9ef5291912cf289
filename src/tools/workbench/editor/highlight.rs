//! Colors for Luau and RON.

use egui::{Color32, FontId, TextFormat, text::LayoutJob};

use crate::tools::workbench::theme;
use lurcher::inspector::palette;

const KEYWORDS: [&str; 22] = [
    "and", "break", "continue", "do", "else", "elseif", "end", "false", "for", "function", "if",
    "in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token {
    Plain,
    Comment,
    Text,
    Number,
    Keyword,
}

/// For the bytes in `part`. What comes before them says only how they begin.
pub(super) fn job(
    text: &str,
    is_lua: bool,
    part: std::ops::Range<usize>,
    font: &FontId,
    visuals: &egui::Visuals,
) -> LayoutJob {
    let (mut job, mut start, mut end, mut last) = (LayoutJob::default(), 0, 0, Token::Plain);
    let mut append = |run: &str, token| {
        let color = match token {
            Token::Plain => Color32::from_gray(if visuals.dark_mode { 215 } else { 30 }),
            Token::Comment => Color32::from_gray(if visuals.dark_mode { 135 } else { 110 }),
            Token::Text => theme::ink(visuals, palette::GREEN),
            Token::Number => theme::ink(visuals, palette::ORANGE),
            Token::Keyword => theme::ink(visuals, palette::SKY),
        };
        job.append(run, 0.0, TextFormat::simple(font.clone(), color));
    };
    let within = |at: usize| at.clamp(part.start, part.end);
    while end < part.end {
        // Before the part, only what can open a comment or a string matters.
        let before = text.as_bytes().get(end..part.start).unwrap_or_default();
        end += before
            .iter()
            .position(|byte| matches!(byte, b'-' | b'[' | b'/' | b'"' | b'\'' | b'`'))
            .unwrap_or(before.len());
        let (token, length) = next(&text[end..], is_lua);
        if token != last {
            if end > part.start {
                append(&text[within(start)..end], last);
            }
            (start, last) = (end, token);
        }
        end += length;
    }
    append(&text[within(start)..part.end], last);
    job
}

/// The first token of `text`, and its length in bytes.
fn next(text: &str, is_lua: bool) -> (Token, usize) {
    let through = |end: &str| text[2..].find(end).map_or(text.len(), |at| 2 + at + end.len());
    let (line, block, block_end) = if is_lua { ("--", "--[[", "]]") } else { ("//", "/*", "*/") };
    let first = text.chars().next().unwrap_or_default();
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || (c == '.' && first.is_ascii_digit());
    match first {
        _ if text.starts_with(block) => (Token::Comment, through(block_end)),
        _ if text.starts_with(line) => (Token::Comment, through("\n")),
        _ if is_lua && text.starts_with("[[") => (Token::Text, through("]]")),
        '"' | '\'' | '`' => {
            let mut is_escaped = false;
            let end = text[1..].find(|c| {
                let ends = !is_escaped && (c == first || c == '\n');
                is_escaped = !is_escaped && c == '\\';
                ends
            });
            (Token::Text, end.map_or(text.len(), |at| at + 2))
        }
        _ if is_word(first) => {
            let word = text.split(|c| !is_word(c)).next().unwrap_or(text);
            let token = match first {
                '0'..='9' => Token::Number,
                _ if is_lua && KEYWORDS.contains(&word) => Token::Keyword,
                _ => Token::Plain,
            };
            (token, word.len())
        }
        _ => (Token::Plain, first.len_utf8()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_end_where_luau_ends_them() {
        assert_eq!(next(r#""a\"é" x"#, true), (Token::Text, 7));
        assert_eq!(next("'open\nend", true), (Token::Text, 6));
        assert_eq!(next("--[[a\nb]] x", true), (Token::Comment, 9));
        assert_eq!(next("0.25)", true), (Token::Number, 4));
        assert_eq!(next("ending", true), (Token::Plain, 6));
        assert_eq!(next("end", false), (Token::Plain, 3));
    }
}
