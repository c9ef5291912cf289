//! Rewords the RON parser's errors for a designer, who knows neither Rust's types nor the parser's terms.

use ron::{Error as RonError, error::SpannedError};

use crate::diagnostic::{BACKSLASH_HELP, Diagnostic, did_you_mean};

/// Returns the diagnostic for an error in `text`, which is the content of the file labeled `file`.
pub(super) fn diagnose_parse_error(file: &str, text: &str, error: SpannedError) -> Diagnostic {
    let SpannedError { code, span } = error;
    let mut message = code.to_string();
    let mut help = None;
    let mut position = span.start;

    match &code {
        _ if text.trim().is_empty() => message = "this file is empty".to_owned(),
        RonError::NoSuchStructField { expected, found, outer } => {
            message = format!("`{found}` is not a field of {}", describe_type(outer.as_deref()));
            help = match (outer.as_deref(), found.as_str()) {
                (Some("Scenario"), "view" | "walls" | "tiles") => {
                    Some("that belongs in a level, which a scenario names with `level`".to_owned())
                }
                _ => did_you_mean(found, *expected),
            };
        }
        RonError::NoSuchEnumVariant { expected, found, outer } => {
            message = format!("`{found}` is not {}", describe_type(outer.as_deref()));
            help = did_you_mean(found, *expected);
        }
        RonError::MissingStructField { field, outer } => {
            message = format!("{} needs `{field}`", describe_type(outer.as_deref()));
        }
        RonError::DuplicateStructField { field, .. } => {
            message = format!("`{field}` is given twice")
        }
        RonError::ExpectedNamedStructLike(name) => {
            message = format!("expected `(` to open {}", describe_type(Some(name)));
            position = span.end;
        }
        RonError::InvalidEscape(_) => {
            help = Some(BACKSLASH_HELP.to_owned());
            position = span.end;
        }
        _ => position = span.end,
    }

    if help.is_none()
        && let Some(line) = text.lines().nth(position.line - 1)
    {
        help = syntax_help(&code, line).map(str::to_owned);
    }
    let line = position.line.clamp(1, text.lines().count().max(1));
    Diagnostic::error(file, message).with_help(help).at(
        text,
        line as u32,
        Some(position.col as u32),
    )
}

/// Returns advice on a common mistake of syntax. `line` is the text of the line with the error.
fn syntax_help(error: &RonError, line: &str) -> Option<&'static str> {
    let line = line.trim_start();
    if line.starts_with("--") || line.starts_with('#') {
        return Some("a comment starts with `//`");
    }
    match error {
        RonError::ExpectedStructLike | RonError::ExpectedNamedStructLike(_) => {
            Some("it takes parentheses, even with nothing in them")
        }
        RonError::ExpectedString => Some("put text in double quotes"),
        RonError::ExpectedFloat => Some("write a plain number, and a point as `(1, 2)`"),
        RonError::ExpectedComma
        | RonError::ExpectedStructLikeEnd
        | RonError::ExpectedArrayEnd
        | RonError::Eof => {
            Some("look just before this for a missing comma, or a bracket that is not closed")
        }
        _ => None,
    }
}

/// Returns what the manual calls a type. `name` is the type's name as serde reports it, after any `rename`.
fn describe_type(name: Option<&str>) -> String {
    match name.unwrap_or("value") {
        "Actor" => "a body".to_owned(),
        "Key" => "a timeline entry".to_owned(),
        "Cue" => "a schedule entry".to_owned(),
        "EventWord" => "an event".to_owned(),
        "ActionWord" => "an action".to_owned(),
        "FunctionWord" => "a function".to_owned(),
        "LevelSource" => "a source".to_owned(),
        "Area" => "an area".to_owned(),
        "Bounds" => "a rectangle of `bounds`".to_owned(),
        "TileGrid" => "a grid of `tiles`".to_owned(),
        "MovingPlatform" => "a moving platform".to_owned(),
        "WallJump" => "a `wall_jump`".to_owned(),
        "HandLink" => "a link".to_owned(),
        "Attack" => "an attack".to_owned(),
        "Attacks" => "a file of attacks".to_owned(),
        "AttackShape" => "a shape".to_owned(),
        "ProjectileKind" => "a projectile".to_owned(),
        "Hits" => "a value of `hits`".to_owned(),
        "PatrolPath" => "a path".to_owned(),
        "Vec2" => "a pair such as (1, 2)".to_owned(),
        name => format!("a {}", name.to_lowercase()),
    }
}
