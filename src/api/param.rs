//! Params: the settings that a behavior declares, and that a designer or a game adjusts.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::diagnostic::did_you_mean;

/// The value of a [`Param`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ParamValue {
    /// The value of a slider or a plain number.
    Number(f64),
    /// The value of a toggle.
    Bool(bool),
    /// The value of a choice or of free text.
    Text(Arc<str>),
}

impl From<f64> for ParamValue {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<f32> for ParamValue {
    /// Converts by way of the shortest decimal, so that `0.1_f32` fits a slider that ends at 0.1.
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
    /// Returns the value as source text that both Luau and RON can read. Text is quoted and
    /// escaped.
    pub fn to_literal(&self) -> String {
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

/// The values that a [`Param`] accepts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParamKind {
    /// A number in this range, including both ends.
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

impl ParamKind {
    fn accepts(&self, value: &ParamValue) -> bool {
        match (self, value) {
            (Self::Slider(range), ParamValue::Number(number)) => range.contains(number),
            (Self::Number, ParamValue::Number(number)) => number.is_finite(),
            (Self::Choice(options), ParamValue::Text(text)) => options.contains(text),
            (Self::Toggle, ParamValue::Bool(_)) | (Self::Text, ParamValue::Text(_)) => true,
            _ => false,
        }
    }
}

/// One setting of a behavior, as its script declares it. Each enemy can have its own value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// The name that the script reads the param by.
    pub name: Arc<str>,
    /// The values that the param accepts.
    pub kind: ParamKind,
    /// The value that the script gives the param, which applies unless it is set or a preset
    /// changes it.
    pub default: ParamValue,
    /// The script's description of the param. It is empty if the script gives none.
    pub help: String,
    /// The presets that change this param. Each pair is a preset's name, as text, and the value
    /// that the preset gives.
    pub presets: Vec<(ParamValue, ParamValue)>,
}

impl Param {
    /// The name of the param that chooses among a behavior's presets. Every behavior that declares
    /// presets has this param.
    pub const PRESET_NAME: &str = "preset";

    /// Makes a param that no preset changes. It does not check `default` against `kind`.
    pub fn new(name: &str, kind: ParamKind, default: ParamValue, help: String) -> Self {
        Self { name: name.into(), kind, default, help, presets: Vec::new() }
    }

    /// Returns a message that says why the param does not accept `value`, or `None` if it does.
    pub fn validation_error(&self, value: &ParamValue) -> Option<String> {
        if self.kind.accepts(value) {
            return None;
        }
        let expected = match &self.kind {
            ParamKind::Slider(range) => {
                format!("a number from {} to {}", range.start(), range.end())
            }
            ParamKind::Number => "a finite number".to_owned(),
            ParamKind::Toggle => "true or false".to_owned(),
            ParamKind::Text => "text".to_owned(),
            ParamKind::Choice(options) => format!("one of \"{}\"", options.join("\", \"")),
        };
        Some(format!("`{}` must be {expected}, not {value}", self.name))
    }

    /// Returns help for a misspelled choice, such as the nearest option. Returns `None` unless the
    /// param is a choice and `value` is text.
    pub fn suggestion(&self, value: &ParamValue) -> Option<String> {
        match (&self.kind, value) {
            (ParamKind::Choice(options), ParamValue::Text(text)) => did_you_mean(text, options),
            _ => None,
        }
    }
}
