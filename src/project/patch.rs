//! Changes one value in the text of a RON file, and leaves its comments and layout alone.

use std::ops::Range;

use ron::value::RawValue;

use super::outline::RonOutline;

/// One edit to the text of a RON file.
///
/// The first string of each variant is a path, such as `walls/3/min`: field names, map keys and list positions,
/// with slashes between. Values are RON text, and are inserted unchecked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Patch {
    /// `Set(path, value)` replaces a value, or adds the field if its struct lacks it.
    Set(String, String),
    /// `Rewrite(path, value)` is like `Set` for a list or a struct, but keeps the comments that were inside it.
    Rewrite(String, String),
    /// `Insert(path, key, value)` sets an entry of the map at `path`, and adds the map if there is none.
    Insert(String, String, String),
    /// `Push(path, item)` appends to the list at `path`, and adds the list if there is none.
    Push(String, String),
    /// `Remove(path)` takes an item out of a list.
    Remove(String),
}

impl Patch {
    /// Returns `text` with this edit made, or `None` if the text is not RON or the path leads nowhere.
    pub fn apply(&self, text: &str) -> Option<String> {
        // The parser of raw values rejects a final comment that has no line break after it.
        if !text.ends_with('\n') {
            let patched = self.apply(&format!("{text}\n"))?;
            return patched.strip_suffix('\n').map(str::to_owned);
        }
        ron::from_str::<&RawValue>(text).ok()?;

        let mut outline = RonOutline::new(text);
        let mut find = |path: &str| outline.get(path).map(|value| span_of(text, value));
        match self {
            Self::Set(path, value) => match find(path) {
                Some(span) => Some(splice(text, span, value)),
                None => {
                    let (parent, field) = path.rsplit_once('/').unwrap_or(("", path));
                    append(text, parent, &format!("{field}: {value}"))
                }
            },
            Self::Rewrite(path, value) => {
                let old_value = find(path).map_or("", |span| &text[span]);
                Self::Set(path.clone(), with_comments_of(old_value, value)).apply(text)
            }
            Self::Insert(map, key, value) => match (find(&format!("{map}/{key}")), find(map)) {
                (Some(span), _) => Some(splice(text, span, value)),
                (None, Some(_)) => append(text, map, &format!("{key:?}: {value}")),
                (None, None) => Self::Set(map.clone(), format!("{{{key:?}: {value}}}")).apply(text),
            },
            Self::Push(list, item) if find(list).is_some() => append(text, list, item),
            Self::Push(list, item) => {
                Self::Set(list.clone(), format!("[\n        {item},\n    ]")).apply(text)
            }
            Self::Remove(path) => Some(remove(text, find(path)?)),
        }
    }
}

/// Returns the RON `text` with every number at or inside `paths` multiplied by `factor`.
///
/// Paths are as for [`Patch`]. One that leads nowhere is skipped, and a number that several lead to is scaled once.
pub fn scale_numbers(text: &str, mut paths: Vec<String>, factor: f32) -> String {
    let mut outline = RonOutline::new(text);
    let mut numbers = Vec::new();
    while let Some(path) = paths.pop() {
        let Some(value) = outline.get(&path) else { continue };
        match ron::from_str::<f32>(value) {
            Ok(number) => numbers.push((span_of(text, value), number * factor)),
            Err(_) => {
                let children = (0..).map(|index| format!("{path}/{index}"));
                paths.extend(children.take_while(|child| outline.get(child).is_some()));
            }
        }
    }
    numbers.sort_by_key(|(span, _)| span.start);
    numbers.dedup_by_key(|(span, _)| span.start);

    let mut scaled = String::new();
    let mut copied_to = 0;
    for (span, number) in numbers {
        scaled += &format!("{}{number}", &text[copied_to..span.start]);
        copied_to = span.end;
    }
    scaled + &text[copied_to..]
}

/// Returns the byte range of `slice`, which must be a slice of `text`.
fn span_of(text: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}

fn splice(text: &str, span: Range<usize>, replacement: &str) -> String {
    [&text[..span.start], replacement, &text[span.end..]].concat()
}

/// Returns `new_value` with the comments that only `old_value` has, put just inside its opening bracket.
fn with_comments_of(old_value: &str, new_value: &str) -> String {
    let lost = comments(old_value).into_iter().filter(|comment| !new_value.contains(comment));
    let kept: String = lost.map(|comment| format!(" {comment}\n        ")).collect();
    let (bracket, inside) = new_value.split_at(usize::from(new_value.starts_with(['(', '['])));
    format!("{bracket}{kept}{inside}")
}

/// Returns the comments in RON text, each with its delimiters.
fn comments(mut text: &str) -> Vec<&str> {
    let mut comments = Vec::new();
    let mut is_in_string = false;
    while let Some(first) = text.chars().next() {
        let mut length = first.len_utf8();
        if first == '"' {
            is_in_string = !is_in_string;
        } else if is_in_string {
            if text.starts_with("\\\"") || text.starts_with("\\\\") {
                length = 2;
            }
        } else if let Some(comment) = leading_comment(text) {
            comments.push(comment);
            length = comment.len();
        }
        text = &text[length..];
    }
    comments
}

/// Returns the comment that `text` starts with, if it starts with one.
fn leading_comment(text: &str) -> Option<&str> {
    let length = match text.get(..2)? {
        "//" => line_end(text, 0),
        "/*" => text.find("*/")? + 2,
        _ => return None,
    };
    Some(&text[..length])
}

fn skip_spaces_and_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        if let Some(comment) = text.strip_prefix("//") {
            text = comment.split_once('\n').map_or("", |(_, after)| after);
        } else if let Some(comment) = text.strip_prefix("/*") {
            text = comment.split_once("*/").map_or("", |(_, after)| after);
        } else {
            return text;
        }
    }
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Returns the offset of the first line break at or after `offset`, or else the end of the text.
fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}

/// Adds `item` to the struct, map or list at `path`. It gets a line of its own if the last item ends a line.
fn append(text: &str, path: &str, item: &str) -> Option<String> {
    let mut outline = RonOutline::new(text);
    let Some(last_item) = outline.last_child(path) else {
        // The value is empty, so the item goes just before its closing bracket.
        let value = ron::from_str::<&RawValue>(outline.get(path)?).ok()?.trim().get_ron();
        let bracket = span_of(text, value).end - 1;
        return value.ends_with([')', ']', '}']).then(|| splice(text, bracket..bracket, item));
    };

    let Range { start, end } = span_of(text, last_item);
    let end_of_line = line_end(text, end);
    let after_comma = text[end..end_of_line].trim_start().strip_prefix(',').map(str::trim);
    let ends_its_line = after_comma.is_some_and(|rest| rest.is_empty() || rest.starts_with("//"));
    if ends_its_line {
        let line = &text[line_start(text, start)..];
        let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        Some(splice(text, end_of_line..end_of_line, &format!("\n{indent}{item},")))
    } else {
        Some(splice(text, end..end, &format!(", {item}")))
    }
}

/// Takes out an item of a list with its comma, and its line if nothing else is on it.
fn remove(text: &str, item: Range<usize>) -> String {
    let Range { start, end } = item;
    let rest = skip_spaces_and_comments(&text[end..]);
    let before_rest = &text[..text.len() - rest.len()];
    let text = [before_rest, rest.strip_prefix(',').unwrap_or(rest)].concat();

    let line = line_start(&text, start)..(line_end(&text, end) + 1).min(text.len());
    let is_alone =
        text[line.start..start].trim().is_empty() && text[end..line.end].trim().is_empty();
    let spaces_after = text[end..].len() - text[end..].trim_start_matches(' ').len();
    splice(&text, if is_alone { line } else { start..end + spaces_after }, "")
}

#[cfg(test)]
mod tests {
    use super::Patch::*;

    const TEXT: &str = "// é (\n(\n    walls: [\n        (min: (0, 0)), // floor\n        (min: (1, 1)),\n    ],\n    e: [(a: 1, p: {\"k\": 2}), (a: 2)],\n    none: [],\n) // end )";

    #[test]
    fn each_patch_changes_only_its_own_text() {
        let owned = |text: &str| text.to_owned();
        for (patch, from, to) in [
            (Set(owned("walls/1/min"), owned("(5, 6)")), "(1, 1)", "(5, 6)"),
            (Set(owned("e/1/b"), owned("3")), "(a: 2)", "(a: 2, b: 3)"),
            (Set(owned("gravity"), owned("3")), "none: [],", "none: [],\n    gravity: 3,"),
            (Insert(owned("e/0/p"), owned("k"), owned("9")), "\": 2}", "\": 9}"),
            (Insert(owned("e/0/p"), owned("j"), owned("9")), "\": 2}", "\": 2, \"j\": 9}"),
            (Insert(owned("e/1/p"), owned("j"), owned("9")), "(a: 2)", "(a: 2, p: {\"j\": 9})"),
            (Push(owned("walls"), owned("(x: 1)")), "(1, 1)),", "(1, 1)),\n        (x: 1),"),
            (Push(owned("none"), owned("1")), "none: []", "none: [1]"),
            (Remove(owned("walls/0")), "(min: (0, 0)), ", ""),
            (Remove(owned("walls/1")), "        (min: (1, 1)),\n", ""),
            (Remove(owned("e/0")), "(a: 1, p: {\"k\": 2}), ", ""),
        ] {
            assert_eq!(patch.apply(TEXT).unwrap(), TEXT.replace(from, to), "{patch:?}");
        }
        assert_eq!(
            Set(owned("a"), owned("1")).apply("// (\n() // )").unwrap(),
            "// (\n(a: 1) // )"
        );
        assert_eq!(Set(owned("a"), owned("1")).apply("(a: "), None);
        assert_eq!(Remove(owned("e/7")).apply(TEXT), None);
    }

    #[test]
    fn a_number_that_two_paths_lead_to_is_scaled_once() {
        let paths = vec!["at".to_owned(), "at/0".to_owned()];
        assert_eq!(super::scale_numbers("(at: (1, 2), b: 3)", paths, 2.0), "(at: (2, 4), b: 3)");
    }
}
