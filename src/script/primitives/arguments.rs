//! The types that primitives take. A value of one of these has already passed its type's checks.
//!
//! Besides the types here, a primitive can take `bool`, `f32`, `f64` and `Vec2`, which are finite;
//! `&Body`, `BodyIndex` and `&Node`; `&[u8]` for any string; `&str` for a name of up to 100 bytes; and `TaggedBodies` for
//! the bodies that a tag names.
//! An `Option` may be left out or nil.

use std::sync::Arc;

use glam::Vec2;

use super::declare::{ScriptType, script_types};
use crate::{
    api::{Body, ParamValue, Value},
    level::Node,
    nav::{PlaceTerms, ScoreTerms},
    script::context::Fault,
    space::{BodyIndex, TaggedBodies},
    steer::Aim,
};

script_types! {
    bool => "boolean",
    f32 => "number",
    f64 => "number",
    Option<f32> => "number?",
    NonNegative => "number",
    Option<NonNegative> => "number?",
    Count => "number",
    &[u8] => "string",
    &str => "string",
    TaggedBodies<'_> => "string",
    Option<String> => "string?",
    Aim => "string",
    Vec2 => "Vector",
    &Body => "Body",
    BodyIndex => "Body",
    &Node => "Node",
    Point => "Point",
    Goal => "Point",
    Center => "Point",
    Option<Center> => "Point?",
    Color => "string",
    FieldName => "string",
    FieldChange => "any?",
    SpawnOptions => "(SpawnOptions | string)?",
    PlaceTerms => "PlaceTerms",
    PointList<'_> => "{ Point }",
    Recipient<'_> => "Body | string",
    Option<Recipient<'_>> => "(Body | string)?",
    StorableValue => "any?",
    MessageValue => "any?",
    WatchedValue => "any",
    ParamValue => "number | string | boolean",
    ActionName => "string",
    OptionScores => "Weights",
    Loyalty => "number?",
    ScoreTerms => "Terms?",
    Option<FilterFunction> => "((Body) -> any)?",
    RandomBound => "number?",
    ChoiceDefault => "string",
    ChoiceOptions => "{ string }",
    ChoiceHelp => "string?",
}

/// Narrows a script's number, unless the result is not finite.
#[inline(always)]
pub(in crate::script) fn finite_f32(number: f64) -> Option<f32> {
    Some(number as f32).filter(|number| number.is_finite())
}

/// A distance, a time or another finite number that is 0 or more.
#[derive(Clone, Copy)]
pub(in crate::script) struct NonNegative(pub f32);

impl NonNegative {
    #[inline(always)]
    pub fn new(number: f64) -> Option<Self> {
        finite_f32(number).filter(|number| *number >= 0.0).map(Self)
    }
}

/// A number of tokens or slots, from 1 to 256.
#[derive(Clone, Copy)]
pub(in crate::script) struct Count(pub u32);

impl Count {
    pub fn new(number: f64) -> Option<Self> {
        (number.fract() == 0.0 && (1.0..=256.0).contains(&number)).then_some(Self(number as u32))
    }
}

/// A vector, or the position of a body or a node.
#[derive(Clone, Copy)]
pub(in crate::script) struct Point(pub Vec2);

/// A [`Point`] that remembers which body it is the position of.
#[derive(Clone, Copy)]
pub(in crate::script) struct Goal {
    pub position: Vec2,
    pub body: Option<BodyIndex>,
}

/// A vector, the position of a node, or the center of a body.
#[derive(Clone, Copy)]
pub(in crate::script) struct Center(pub Vec2);

/// A list of one or more [`Point`]s. An item is fetched and checked only when it is asked for, so
/// that a long list costs no more than a short one.
pub(in crate::script) struct PointList<'a> {
    pub length: u32,
    pub source: &'a dyn PointSource,
    /// Tells `source` which argument the list is.
    pub handle: i32,
}

/// Fetches the items of a [`PointList`] from the executor.
pub(in crate::script) trait PointSource {
    fn point(&self, handle: i32, index: u32) -> Result<Vec2, Fault>;
}

impl PointList<'_> {
    /// Returns the point at `index`, counting from 0.
    pub fn get(&self, index: u32) -> Result<Vec2, Fault> {
        self.source.point(self.handle, index)
    }
}

/// The enemies that a script addresses.
pub(in crate::script) enum Recipient<'a> {
    Body(BodyIndex),
    /// A tag, or the name of a group.
    Tagged(&'a str),
}

/// Any value that memory could hold. It follows a name, which messages about the value use. Its size
/// has been charged.
pub(in crate::script) struct StorableValue(pub Value);

/// A [`StorableValue`] that is small enough to send.
pub(in crate::script) struct MessageValue(pub Value);

impl MessageValue {
    pub fn new(StorableValue(value): StorableValue) -> Result<Self, Fault> {
        const MAX_VALUES: usize = 100;
        if value.size() > MAX_VALUES {
            return Err(Fault::new(format!(
                "this message is past the limit of {MAX_VALUES} values"
            ))
            .help("use `me:share` for more"));
        }
        Ok(Self(value))
    }
}

/// Any value, for the inspector. It is `None` unless the enemy is being inspected. A value that is
/// too large, or that memory could not hold, is replaced with a description of it.
pub(in crate::script) struct WatchedValue(pub Option<Value>);

impl WatchedValue {
    /// This many values can be read for free. Being inspected must not change what a call costs.
    pub const MAX_VALUES: usize = 64;
}

/// The name of an action that the game's vocabulary has.
pub(in crate::script) struct ActionName(pub Arc<str>);

/// All the arguments after an [`ActionName`], as the vocabulary declares them for that action.
pub(in crate::script) struct ActionArguments {
    pub values: Vec<Value>,
    /// The numbers in the table that may follow the arguments of an attack.
    pub changes: Vec<(Arc<str>, f32)>,
}

impl ScriptType for ActionArguments {
    const NAME: &'static str = "any";
    const IS_VARIADIC: bool = true;
}

/// The name of a field that the game's vocabulary marks `settable`.
pub(in crate::script) struct FieldName(pub Arc<str>);

/// The value after a [`FieldName`], which is nil or of that field's kind.
pub(in crate::script) struct FieldChange(pub Value);

/// What a new enemy starts with. A script gives a table, or only the name of a preset.
#[derive(Default)]
pub(in crate::script) struct SpawnOptions {
    pub preset: Option<String>,
    /// In order of name.
    pub params: Vec<(Arc<str>, ParamValue)>,
    pub velocity: Vec2,
}

/// Red, green and blue in sRGB.
#[derive(Clone, Copy)]
pub(in crate::script) struct Color(pub [u8; 3]);

impl Color {
    pub const NAMED: [(&str, u32); 9] = [
        ("red", 0xff4040),
        ("orange", 0xff9a20),
        ("yellow", 0xffe040),
        ("green", 0x40d070),
        ("blue", 0x4070ff),
        ("purple", 0xb060ff),
        ("pink", 0xff90d0),
        ("white", 0xffffff),
        ("gray", 0x808890),
    ];

    /// Reads one of the [`NAMED`](Self::NAMED) colors, or a code such as `#ff8800`.
    pub fn parse(text: &str) -> Option<Self> {
        let code = match text.strip_prefix('#') {
            Some(digits) if digits.len() == 6 && !digits.starts_with('+') => {
                u32::from_str_radix(digits, 16).ok()?
            }
            _ => Self::NAMED.iter().find(|(name, _)| *name == text)?.1,
        };
        let [_, red, green, blue] = code.to_be_bytes();
        Some(Self([red, green, blue]))
    }
}

/// The options of `choose`: names with finite scores, in no fixed order.
pub(in crate::script) struct OptionScores(pub Vec<(Arc<str>, f32)>);

impl OptionScores {
    pub const MAX_OPTIONS: usize = 64;
}

/// The share by which `choose` favors its last choice, if the script gives one. It follows [`OptionScores`].
pub(in crate::script) struct Loyalty(pub Option<f32>);

/// A function of the script's that accepts or rejects a body. A primitive cannot call it, because the
/// function may use other primitives. See [`FirstAccepted`](super::results::FirstAccepted).
#[derive(Clone, Copy)]
pub(in crate::script) struct FilterFunction {
    /// Tells the executor which argument the function is.
    pub handle: i32,
}

/// A bound of `math.random`, which is a whole number. It may be left out, but may not be nil.
pub(in crate::script) struct RandomBound(pub Option<f64>);

impl RandomBound {
    pub fn new(bound: f64) -> Option<Self> {
        (bound.fract() == 0.0 && bound.abs() <= f64::from(u32::MAX)).then_some(Self(Some(bound)))
    }
}

/// The default of a `choice`.
pub(in crate::script) struct ChoiceDefault(pub String);

/// The options of a `choice`, of which there is at least one.
pub(in crate::script) struct ChoiceOptions(pub Vec<Arc<str>>);

impl ChoiceOptions {
    pub const MAX_OPTIONS: usize = 256;
}

/// The help of a `choice`. Anything but a string counts as no help.
pub(in crate::script) struct ChoiceHelp(pub Option<String>);
