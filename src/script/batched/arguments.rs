//! Reads the arguments of a primitive from one lane. The plain types are read by the same code as in Luau.

use std::sync::Arc;

use glam::Vec2;

use super::{pool::Pool, value::LaneValue};
use crate::{
    api::{Kind, ParamValue, Value, Vocabulary},
    nav::{PlaceTerms, ScoreTerms},
    script::{
        bind::{ArgumentValues, SimpleArgument},
        context::Fault,
        primitives::arguments::{
            ActionArguments, ActionName, Center, ChoiceDefault, ChoiceHelp, ChoiceOptions,
            FieldChange, FieldName, Loyalty, MessageValue, OptionScores, Point, PointList,
            PointSource, RandomBound, Recipient, SpawnOptions, StorableValue, WatchedValue,
        },
    },
    space::{BodyIndex, Scene},
};

/// One value, with the strings that it may refer to. It gives that value whatever position it is asked for.
#[derive(Clone, Copy)]
pub(super) struct PlainArgument<'a> {
    pub value: LaneValue,
    pub texts: &'a [Arc<str>],
}

/// One argument in one lane.
#[derive(Clone, Copy)]
pub(super) struct LaneArgument<'a> {
    pub plain: PlainArgument<'a>,
    /// Whether the script has written the argument, and has not just left it out.
    pub is_given: bool,
    /// Whether no further argument follows.
    pub is_last: bool,
    /// The argument before this one, which has been read already.
    pub previous: LaneValue,
    pub is_inspected: bool,
    pub pool: &'a Pool,
    pub scene: Scene<'a>,
    pub vocabulary: &'a Vocabulary,
}

/// The value of an argument that is the same in every lane. It borrows nothing from the pool, which results may add to.
pub(super) struct SharedValue {
    value: LaneValue,
    text: Option<Arc<str>>,
}

impl SharedValue {
    #[inline]
    pub fn new(value: LaneValue, pool: &Pool) -> Self {
        match value {
            LaneValue::Text(index) => {
                Self { value: LaneValue::Text(0), text: Some(pool.text(index).clone()) }
            }
            _ => Self { value, text: None },
        }
    }

    #[inline]
    pub fn argument(&self) -> PlainArgument<'_> {
        PlainArgument { value: self.value, texts: self.text.as_slice() }
    }
}

impl ArgumentValues for PlainArgument<'_> {
    #[inline(always)]
    fn is_nil(&self, _: i32) -> bool {
        matches!(self.value, LaneValue::Nil)
    }

    fn is_function(&self, _: i32) -> bool {
        false
    }

    #[inline(always)]
    fn boolean(&self, _: i32) -> Option<bool> {
        if let LaneValue::Bool(flag) = self.value { Some(flag) } else { None }
    }

    #[inline(always)]
    fn number(&self, _: i32) -> Option<f64> {
        if let LaneValue::Number(number) = self.value { Some(number) } else { None }
    }

    #[inline(always)]
    fn vector(&self, _: i32) -> Option<Vec2> {
        if let LaneValue::Vector([x, y, _]) = self.value { Some(Vec2::new(x, y)) } else { None }
    }

    #[inline(always)]
    fn bytes(&self, _: i32) -> Option<&[u8]> {
        if let LaneValue::Text(index) = self.value {
            Some(self.texts[index as usize].as_bytes())
        } else {
            None
        }
    }

    #[inline(always)]
    fn body(&self, _: i32) -> Option<BodyIndex> {
        if let LaneValue::Body(body) = self.value { Some(body) } else { None }
    }

    #[inline(always)]
    fn node(&self, _: i32) -> Option<usize> {
        if let LaneValue::Node(node) = self.value { Some(node as usize) } else { None }
    }
}

/// A type that a primitive can take. Reading it gives `None` for any value that is left to Luau.
pub(super) trait FromLane<'a>: Sized {
    fn from_lane(_argument: &'a LaneArgument<'a>) -> Option<Self> {
        None
    }

    /// Reads an argument once for all lanes, if the type is one that allows that.
    fn from_shared(_argument: &'a PlainArgument<'a>, _scene: Scene<'a>) -> Option<Self> {
        None
    }

    /// Returns a lane's copy of what [`from_shared`](Self::from_shared) has given.
    fn copy_of(_shared: &Option<Self>) -> Option<Self> {
        None
    }
}

impl<'a, T: SimpleArgument<'a>> FromLane<'a> for T {
    #[inline(always)]
    fn from_lane(argument: &'a LaneArgument<'a>) -> Option<Self> {
        Self::from_shared(&argument.plain, argument.scene)
    }

    #[inline(always)]
    fn from_shared(argument: &'a PlainArgument<'a>, scene: Scene<'a>) -> Option<Self> {
        T::read(argument, Some(scene), 0)
    }

    #[inline(always)]
    fn copy_of(shared: &Option<Self>) -> Option<Self> {
        shared.clone()
    }
}

/// Implements [`FromLane`] from a closure that reads the value.
macro_rules! from_lane {
    ($type:ty, |$argument:ident| $read:expr) => {
        impl<'a> FromLane<'a> for $type {
            #[inline]
            fn from_lane($argument: &'a LaneArgument<'a>) -> Option<Self> {
                $read
            }
        }
    };
}

from_lane!(RandomBound, |argument| {
    if argument.is_given {
        RandomBound::new(argument.plain.number(0)?)
    } else {
        Some(RandomBound(None))
    }
});

from_lane!(StorableValue, |argument| {
    argument.pool.stored_value(argument.plain.value, argument.scene).map(StorableValue)
});

from_lane!(MessageValue, |argument| MessageValue::new(StorableValue::from_lane(argument)?).ok());

from_lane!(WatchedValue, |argument| {
    let value: Option<Value> =
        if argument.is_inspected { Some(StorableValue::from_lane(argument)?.0) } else { None };
    Some(WatchedValue(value))
});

from_lane!(Option<Recipient<'a>>, |argument| match argument.plain.value {
    LaneValue::Nil => Some(None),
    LaneValue::Body(body) => Some(Some(Recipient::Body(body))),
    _ => Some(Some(Recipient::Tagged(<&str>::from_lane(argument)?))),
});

impl LaneArgument<'_> {
    /// Returns the name in the argument before this one.
    fn name_before(&self) -> Option<&str> {
        if let LaneValue::Text(index) = self.previous { Some(self.pool.text(index)) } else { None }
    }

    /// Returns the value that the game gets, where it has declared one of this kind.
    fn declared_value(&self, kind: Kind) -> Option<Value> {
        let value = match kind {
            Kind::Point => Center::from_lane(self)?.0.into(),
            _ => StorableValue::from_lane(self)?.0,
        };
        kind.accepts(&value).then_some(value)
    }
}

from_lane!(ActionName, |argument| {
    Some(ActionName(argument.vocabulary.action(<&str>::from_lane(argument)?).ok()?.name.clone()))
});

// An action is batched with no more than one argument.
from_lane!(ActionArguments, |argument| {
    let action = argument.vocabulary.action(argument.name_before()?).ok()?;
    let is_number = argument.plain.number(0).is_some();
    let values = match *action.argument_kinds(argument.is_given.then_some(is_number)) {
        [] if !argument.is_given => Vec::new(),
        [kind] if argument.is_last => vec![argument.declared_value(kind)?],
        _ => return None,
    };
    Some(ActionArguments { values, changes: Vec::new() })
});

from_lane!(FieldName, |argument| {
    Some(FieldName(
        argument.vocabulary.settable_field(<&str>::from_lane(argument)?).ok()?.name.clone(),
    ))
});

from_lane!(FieldChange, |argument| {
    let field = argument.vocabulary.field(argument.name_before()?).ok()?;
    Some(FieldChange(if argument.plain.is_nil(0) {
        Value::Nil
    } else {
        argument.declared_value(field.kind)?
    }))
});

from_lane!(PointList<'a>, |argument| {
    let LaneValue::Table(table) = argument.plain.value else { return None };
    let length = argument.pool.tables[table as usize].length as u32;
    (length > 0).then_some(PointList { length, source: argument, handle: table as i32 })
});

impl PointSource for LaneArgument<'_> {
    fn point(&self, table: i32, index: u32) -> Result<Vec2, Fault> {
        let item = self.pool.tables[table as usize].get(LaneValue::Number(f64::from(index) + 1.0));
        let point = item.and_then(|value| {
            Point::from_lane(&LaneArgument {
                plain: PlainArgument { value, ..self.plain },
                ..*self
            })
        });
        point.map(|point| point.0).ok_or_else(Fault::interrupted)
    }
}

// These need a table, or come only in calls that are rare.
impl FromLane<'_> for ParamValue {}
impl FromLane<'_> for Recipient<'_> {}
impl FromLane<'_> for SpawnOptions {}
impl FromLane<'_> for PlaceTerms {}
impl FromLane<'_> for ScoreTerms {}
impl FromLane<'_> for OptionScores {}
impl FromLane<'_> for Loyalty {}
impl FromLane<'_> for ChoiceDefault {}
impl FromLane<'_> for ChoiceOptions {}
impl FromLane<'_> for ChoiceHelp {}
