//! Shows a diagnostic as a compiler would, with its source line underlined.

use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::message::{Diagnostic, Severity, is_name_char};

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Note => Level::NOTE,
            Severity::Print => Level::INFO,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        group = match (self.line, &self.excerpt) {
            (Some(line), Some(text)) => group.element(
                Snippet::source(text)
                    .path(&self.file)
                    .line_start(line as usize)
                    .annotation(AnnotationKind::Primary.span(underline(text, self.column))),
            ),
            (Some(line), None) => group.element(Origin::path(&self.file).line(line as usize)),
            (None, _) => group.element(Origin::path(&self.file)),
        };
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Diagnostic {}

/// Returns the bytes of `text` to underline: the word that starts at `column`, or with no such
/// column the whole line without its indent.
fn underline(text: &str, column: Option<u32>) -> Range<usize> {
    let first_char =
        column.and_then(|column| text.char_indices().nth((column as usize).saturating_sub(1)));
    let Some((start, first_char)) = first_char else {
        let indent = text.len() - text.trim_start().len();
        return indent..text.len();
    };
    let rest = start + first_char.len_utf8();
    let end = text[rest..].find(|c| !is_name_char(c)).map_or(text.len(), |length| rest + length);
    start..end
}
