//! Changes one value in the text of a RON file, and leaves its comments and layout alone.

use std::ops::Range;

use super::locate::Outline;

/// A path is as a flaw has it: `walls/3/min`. A value is RON.
#[derive(Clone, Debug, PartialEq)]
pub enum Patch {
    /// Sets a field, adding it if need be.
    Set(String, String),
    /// Sets a list or a struct, and keeps the comments that were within it.
    Rewrite(String, String),
    /// Sets an entry of a map, adding the map if need be.
    Insert(String, String, String),
    /// Adds to a list, adding the list if need be.
    Push(String, String),
    Remove(String),
}

fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn splice(text: &str, span: Range<usize>, new: &str) -> String {
    [&text[..span.start], new, &text[span.end..]].concat()
}

impl Patch {
    /// `None` if the text does not parse, or has no such place.
    pub fn apply(&self, text: &str) -> Option<String> {
        // The parser of raw values wants a last comment to have its end of line.
        if !text.ends_with('\n') {
            return Some(self.apply(&format!("{text}\n"))?.strip_suffix('\n')?.to_owned());
        }
        ron::from_str::<&ron::value::RawValue>(text).ok()?;
        let mut outline = Outline::new(text);
        let mut found = |path: &str| {
            Some(outline.find(path))
                .filter(|(_, is_there)| *is_there)
                .map(|(part, _)| span(text, part))
        };
        match self {
            Self::Set(path, value) => {
                match (found(path), path.rsplit_once('/').unwrap_or(("", path))) {
                    (Some(span), _) => Some(splice(text, span, value)),
                    (None, (parent, field)) => append(text, parent, &format!("{field}: {value}")),
                }
            }
            Self::Rewrite(path, value) => {
                let old = found(path).map_or("", |span| &text[span]);
                let lost = comments(old).into_iter().filter(|comment| !value.contains(comment));
                let kept: String = lost.map(|comment| format!(" {comment}\n        ")).collect();
                let (bracket, inside) = value.split_at(usize::from(value.starts_with(['(', '['])));
                Self::Set(path.clone(), format!("{bracket}{kept}{inside}")).apply(text)
            }
            Self::Insert(map, key, value) => match (found(&format!("{map}/{key}")), found(map)) {
                (Some(span), _) => Some(splice(text, span, value)),
                (None, Some(_)) => append(text, map, &format!("{key:?}: {value}")),
                (None, None) => Self::Set(map.clone(), format!("{{{key:?}: {value}}}")).apply(text),
            },
            Self::Push(list, item) if found(list).is_some() => append(text, list, item),
            Self::Push(list, item) => {
                Self::Set(list.clone(), format!("[\n        {item},\n    ]")).apply(text)
            }
            Self::Remove(path) => Some(remove(text, found(path)?)),
        }
    }
}

/// `text` with every number at or within these paths multiplied. A path that is not there is skipped.
pub fn scale_numbers(text: &str, mut paths: Vec<String>, factor: f32) -> String {
    let (mut outline, mut numbers) = (Outline::new(text), Vec::new());
    while let Some(path) = paths.pop() {
        let (part, true) = outline.find(&path) else { continue };
        match ron::from_str::<f32>(part) {
            Ok(number) => numbers.push((span(text, part), number * factor)),
            Err(_) => {
                let items = (0..).map(|index| format!("{path}/{index}"));
                paths.extend(items.take_while(|item| outline.find(item).1));
            }
        }
    }
    numbers.sort_by_key(|(span, _)| span.start);
    let (mut scaled, mut done) = (String::new(), 0);
    for (span, number) in numbers {
        scaled += &format!("{}{number}", &text[done..span.start]);
        done = span.end;
    }
    scaled + &text[done..]
}

/// The comments in a piece of RON.
fn comments(mut text: &str) -> Vec<&str> {
    let (mut found, mut is_quoted) = (Vec::new(), false);
    while let Some(first) = text.chars().next() {
        let comment = match text.get(..2).filter(|_| !is_quoted) {
            Some("//") => Some(line_end(text, 0)),
            Some("/*") => text.find("*/").map(|end| end + 2),
            _ => None,
        };
        let is_escape = is_quoted && (text.starts_with("\\\"") || text.starts_with("\\\\"));
        is_quoted ^= first == '"';
        found.extend(comment.map(|length| &text[..length]));
        text = &text[comment.unwrap_or(if is_escape { 2 } else { first.len_utf8() })..];
    }
    found
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// Adds to the struct, map or list at `path`: on a line of its own if its last part has one.
fn append(text: &str, path: &str, item: &str) -> Option<String> {
    let mut outline = Outline::new(text);
    let Some(last) = outline.last_part(path) else {
        let whole = Some(outline.find(path)).filter(|(_, is_there)| *is_there)?.0;
        let whole = ron::from_str::<&ron::value::RawValue>(whole).ok()?.trim().get_ron();
        let close = span(text, whole).end - 1;
        return whole.ends_with([')', ']', '}']).then(|| splice(text, close..close, item));
    };
    let Range { start, end } = span(text, last);
    let rest = &text[end..line_end(text, end)];
    let after = rest.trim_start().strip_prefix(',').map(str::trim);
    if after.is_some_and(|after| after.is_empty() || after.starts_with("//")) {
        let line = &text[line_start(text, start)..];
        let (indent, at) =
            (&line[..line.len() - line.trim_start_matches([' ', '\t']).len()], line_end(text, end));
        return Some(splice(text, at..at, &format!("\n{indent}{item},")));
    }
    Some(splice(text, end..end, &format!(", {item}")))
}

/// Takes out an item of a list with its comma, and its line if nothing else is on it.
fn remove(text: &str, Range { start, end }: Range<usize>) -> String {
    let trivia = |mut rest: &str| loop {
        rest = rest.trim_start();
        match (rest.strip_prefix("//"), rest.strip_prefix("/*")) {
            (Some(comment), _) => rest = comment.split_once('\n').map_or("", |(_, after)| after),
            (_, Some(comment)) => rest = comment.split_once("*/").map_or("", |(_, after)| after),
            _ => break text.len() - rest.len(),
        }
    };
    let comma = trivia(&text[end..]);
    let text = splice(text, comma..comma + usize::from(text[comma..].starts_with(',')), "");
    let line = line_start(&text, start)..(line_end(&text, end) + 1).min(text.len());
    let is_alone =
        text[line.start..start].trim().is_empty() && text[end..line.end].trim().is_empty();
    let spaces = text[end..].len() - text[end..].trim_start_matches(' ').len();
    splice(&text, if is_alone { line } else { start..end + spaces }, "")
}

#[cfg(test)]
mod tests {
    use super::Patch::*;

    const TEXT: &str = "// é (\n(\n    walls: [\n        (min: (0, 0)), // floor\n        (min: (1, 1)),\n    ],\n    e: [(a: 1, p: {\"k\": 2}), (a: 2)],\n    none: [],\n) // end )";

    #[test]
    fn each_patch_changes_only_its_own_text() {
        let own = |text: &str| text.to_owned();
        for (patch, from, to) in [
            (Set(own("walls/1/min"), own("(5, 6)")), "(1, 1)", "(5, 6)"),
            (Set(own("e/1/b"), own("3")), "(a: 2)", "(a: 2, b: 3)"),
            (Set(own("gravity"), own("3")), "none: [],", "none: [],\n    gravity: 3,"),
            (Insert(own("e/0/p"), own("k"), own("9")), "\": 2}", "\": 9}"),
            (Insert(own("e/0/p"), own("j"), own("9")), "\": 2}", "\": 2, \"j\": 9}"),
            (Insert(own("e/1/p"), own("j"), own("9")), "(a: 2)", "(a: 2, p: {\"j\": 9})"),
            (Push(own("walls"), own("(x: 1)")), "(1, 1)),", "(1, 1)),\n        (x: 1),"),
            (Push(own("none"), own("1")), "none: []", "none: [1]"),
            (Remove(own("walls/0")), "(min: (0, 0)), ", ""),
            (Remove(own("walls/1")), "        (min: (1, 1)),\n", ""),
            (Remove(own("e/0")), "(a: 1, p: {\"k\": 2}), ", ""),
        ] {
            assert_eq!(patch.apply(TEXT).unwrap(), TEXT.replace(from, to), "{patch:?}");
        }
        assert_eq!(Set(own("a"), own("1")).apply("// (\n() // )").unwrap(), "// (\n(a: 1) // )");
        assert_eq!(
            (Set(own("a"), own("1")).apply("(a: "), Remove(own("e/7")).apply(TEXT)),
            (None, None)
        );
    }
}
