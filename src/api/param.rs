//! The settings that a behavior declares, and that a designer or a game turns.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::diagnostic::did_you_mean;

/// The value of a param.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ParamValue {
    /// For a slider.
    Number(f64),
    /// For a toggle.
    Bool(bool),
    /// For a choice, or free text.
    Text(Arc<str>),
}

impl From<f64> for ParamValue {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<f32> for ParamValue {
    /// Goes by the shortest decimal, so that `0.1_f32` fits a slider that ends at 0.1.
    fn from(number: f32) -> Self {
        Self::Number(number.to_string().parse().unwrap_or(f64::NAN))
    }
}

impl From<i32> for ParamValue {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<bool> for ParamValue {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<Arc<str>> for ParamValue {
    fn from(text: Arc<str>) -> Self {
        Self::Text(text)
    }
}

impl From<String> for ParamValue {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<&str> for ParamValue {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl ParamValue {
    /// As both Luau and RON read it.
    pub fn literal(&self) -> String {
        if let Self::Text(text) = self { format!("{:?}", &**text) } else { self.to_string() }
    }
}

impl fmt::Display for ParamValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.abs() >= 1e15 => write!(f, "{number:e}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Text(text) => write!(f, "\"{text}\""),
        }
    }
}

/// Which values a param takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParamKind {
    /// A number in a range, ends included.
    Slider(std::ops::RangeInclusive<f64>),
    /// Any finite number.
    Number,
    /// True or false.
    Toggle,
    /// One of these strings.
    Choice(Vec<Arc<str>>),
    /// Any string.
    Text,
}

/// One setting, as its script declares it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// The name that the script reads it by.
    pub name: Arc<str>,
    /// Which values it takes.
    pub kind: ParamKind,
    /// The value in the script.
    pub default: ParamValue,
    /// The script's own description.
    pub help: String,
    /// Each preset that gives it a value.
    pub presets: Vec<(ParamValue, ParamValue)>,
}

impl Param {
    /// The param that a behavior with presets gains, to choose among them.
    pub const PRESET: &str = "preset";

    pub fn new(name: &str, kind: ParamKind, default: ParamValue, help: String) -> Self {
        Self { name: name.into(), kind, default, help, presets: Vec::new() }
    }

    /// Why `value` does not fit, if it does not.
    pub fn refusal(&self, value: &ParamValue) -> Option<String> {
        use ParamKind as Kind;
        use ParamValue as Is;
        let wanted = match (&self.kind, value) {
            (Kind::Slider(range), Is::Number(number)) if range.contains(number) => return None,
            (Kind::Number, Is::Number(number)) if number.is_finite() => return None,
            (Kind::Choice(options), Is::Text(text)) if options.contains(text) => return None,
            (Kind::Toggle, Is::Bool(_)) | (Kind::Text, Is::Text(_)) => return None,
            (Kind::Slider(range), _) => {
                format!("a number from {} to {}", range.start(), range.end())
            }
            (Kind::Number, _) => "a finite number".to_owned(),
            (Kind::Toggle, _) => "true or false".to_owned(),
            (Kind::Text, _) => "text".to_owned(),
            (Kind::Choice(options), _) => format!("one of \"{}\"", options.join("\", \"")),
        };
        Some(format!("`{}` must be {wanted}, not {value}", self.name))
    }

    /// The option that a misspelled choice is nearest to.
    pub fn suggestion(&self, value: &ParamValue) -> Option<String> {
        match (&self.kind, value) {
            (ParamKind::Choice(options), ParamValue::Text(text)) => did_you_mean(text, options),
            _ => None,
        }
    }
}
