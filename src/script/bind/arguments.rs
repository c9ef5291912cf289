//! Reads the arguments of a primitive from the Lua stack. This file has the types that are one plain
//! value; `compound_arguments` has the rest.

use std::cell::RefCell;

use glam::Vec2;

use super::{
    host::Phase,
    memory::{Proxies, read_value},
    stack::{body_at, describe, node_at},
};
use crate::{
    api::{Body, Limits, Value, Vocabulary},
    diagnostic::did_you_mean,
    level::Node,
    luau::{LuaType, Stack},
    math,
    script::{
        context::Fault,
        primitives::arguments::{
            Center, Color, Count, FilterFunction, Goal, NonNegative, Point, finite_f32,
        },
    },
    space::{BodyIndex, Scene, TaggedBodies},
    steer::Aim,
};

const MAX_NAME_BYTES: usize = 100;

/// The arguments of one call of a native, with all that it takes to convert them.
pub(super) struct ArgumentReader<'a> {
    pub lua: &'a Stack,
    /// What messages call the function.
    pub function: &'a str,
    pub limits: &'a Limits,
    /// Absent while a file loads, and so is `vocabulary`.
    pub scene: Option<Scene<'a>>,
    pub vocabulary: Option<&'a Vocabulary>,
    pub is_inspected: bool,
    /// This is in a cell because a list argument reads its items while the primitive runs.
    pub proxies: RefCell<&'a mut Proxies>,
}

impl<'a> ArgumentReader<'a> {
    #[inline(always)]
    pub fn new<'host: 'a>(
        lua: &'a Stack,
        function: &'a str,
        limits: &'a Limits,
        phase: &Phase<'host>,
        proxies: &'a mut Proxies,
    ) -> Self {
        let call = match phase {
            Phase::Thinking(call) => Some(call),
            Phase::Loading(_) => None,
        };
        Self {
            lua,
            function,
            limits,
            scene: phase.scene(),
            vocabulary: call.map(|call| &*call.inputs.schema.vocabulary),
            is_inspected: call.is_some_and(|call| call.debug.is_some()),
            proxies: RefCell::new(proxies),
        }
    }

    /// Reads the argument at position `at`. Messages call it `name`.
    #[inline(always)]
    pub fn read<T: Argument<'a>>(&'a self, at: i32, name: &str) -> Result<T, Fault> {
        T::read_argument(self, at, name)
    }

    /// Fails if there are more than `count` arguments.
    #[inline(always)]
    pub fn expect_at_most(&self, count: i32) -> Result<(), Fault> {
        if self.lua.top() <= count {
            Ok(())
        } else {
            Err(extra_argument(self.lua, count + 1, self.function))
        }
    }

    /// Returns the value at `at` as memory would hold it within `limits`. Messages call it `name`.
    pub fn read_value(&self, at: i32, name: &str, limits: &Limits) -> Result<Value, Fault> {
        let proxies = self.proxies.borrow();
        read_value(self.lua, at, self.scene.map(|scene| (&**proxies, scene)), name, limits)
    }

    /// Returns the frame, and fails while a file loads.
    pub fn scene(&self) -> Result<Scene<'a>, Fault> {
        self.scene.ok_or_else(|| Fault::outside_a_state(self.function))
    }
}

/// A type that a primitive can take.
pub(super) trait Argument<'a>: Sized {
    fn read_argument(reader: &'a ArgumentReader<'a>, at: i32, name: &str) -> Result<Self, Fault>;
}

/// The arguments of one call, by their positions from 1. Each executor has its own kind of these, and both read
/// them through [`SimpleArgument`]. A function returns `None` for a value of another type.
pub(in crate::script) trait ArgumentValues {
    fn is_nil(&self, at: i32) -> bool;
    fn is_function(&self, at: i32) -> bool;
    fn boolean(&self, at: i32) -> Option<bool>;
    fn number(&self, at: i32) -> Option<f64>;
    fn vector(&self, at: i32) -> Option<Vec2>;
    fn bytes(&self, at: i32) -> Option<&[u8]>;
    fn body(&self, at: i32) -> Option<BodyIndex>;
    fn node(&self, at: i32) -> Option<usize>;
}

impl ArgumentValues for Stack {
    #[inline(always)]
    fn is_nil(&self, at: i32) -> bool {
        Stack::is_nil(self, at)
    }

    fn is_function(&self, at: i32) -> bool {
        self.type_of(at) == LuaType::Function
    }

    #[inline(always)]
    fn boolean(&self, at: i32) -> Option<bool> {
        Stack::boolean(self, at)
    }

    #[inline(always)]
    fn number(&self, at: i32) -> Option<f64> {
        Stack::number(self, at)
    }

    #[inline(always)]
    fn vector(&self, at: i32) -> Option<Vec2> {
        Stack::vector(self, at)
    }

    #[inline(always)]
    fn bytes(&self, at: i32) -> Option<&[u8]> {
        Stack::bytes(self, at)
    }

    #[inline(always)]
    fn body(&self, at: i32) -> Option<BodyIndex> {
        body_at(self, at)
    }

    #[inline(always)]
    fn node(&self, at: i32) -> Option<usize> {
        node_at(self, at)
    }
}

/// An argument that is one plain value, and is refused with the usual message.
pub(in crate::script) trait SimpleArgument<'a>: Clone {
    /// What the message says is needed.
    const EXPECTED: &'static str;

    fn read(lua: &'a impl ArgumentValues, scene: Option<Scene<'a>>, at: i32) -> Option<Self>;

    /// Returns help for the wrong value at `at`.
    fn help(_lua: &Stack, _at: i32) -> Option<String> {
        None
    }
}

impl<'a, T: SimpleArgument<'a>> Argument<'a> for T {
    #[inline(always)]
    fn read_argument(reader: &'a ArgumentReader<'a>, at: i32, name: &str) -> Result<T, Fault> {
        match T::read(reader.lua, reader.scene, at) {
            Some(value) => Ok(value),
            None => Err(wrong_argument::<T>(reader.lua, at, reader.function, name)),
        }
    }
}

// These two functions take no `ArgumentReader`, so that the reader can stay in registers.
#[cold]
#[inline(never)]
fn wrong_argument<'a, T: SimpleArgument<'a>>(
    lua: &Stack,
    at: i32,
    function: &str,
    name: &str,
) -> Fault {
    let purpose = if name == "this" { "to work on".to_owned() } else { format!("for `{name}`") };
    Fault::new(format!("`{function}` needs {} {purpose}, not {}", T::EXPECTED, describe(lua, at)))
        .suggest(T::help(lua, at))
}

#[cold]
#[inline(never)]
pub(super) fn extra_argument(lua: &Stack, at: i32, function: &str) -> Fault {
    Fault::new(format!("`{function}` was given an argument too many: {}", describe(lua, at)))
}

/// Implements [`SimpleArgument`] from what the message says is needed, and a closure that reads the value.
macro_rules! simple_argument {
    ($type:ty, $expected:literal, |$lua:ident, $scene:pat_param, $at:ident| $read:expr) => {
        impl<'a> SimpleArgument<'a> for $type {
            const EXPECTED: &'static str = $expected;

            #[inline(always)]
            fn read(
                $lua: &'a impl ArgumentValues,
                $scene: Option<Scene<'a>>,
                $at: i32,
            ) -> Option<Self> {
                $read
            }
        }
    };
}

simple_argument!(bool, "true or false", |lua, _, at| lua.boolean(at));
simple_argument!(f32, "a finite number", |lua, _, at| finite_f32(lua.number(at)?));
simple_argument!(f64, "a finite number", |lua, _, at| lua.number(at).filter(|n| n.is_finite()));
simple_argument!(NonNegative, "a finite number, 0 or more", |lua, _, at| {
    NonNegative::new(lua.number(at)?)
});
simple_argument!(Count, "a whole number from 1 to 256", |lua, _, at| Count::new(lua.number(at)?));

simple_argument!(&'a [u8], "a string", |lua, _, at| lua.bytes(at));
simple_argument!(TaggedBodies<'a>, "a string", |lua, scene, at| Some(
    scene?.tagged_bodies(lua.bytes(at)?)
));
simple_argument!(String, "a string", |lua, _, at| Some(
    String::from_utf8_lossy(lua.bytes(at)?).into_owned()
));
simple_argument!(&'a str, "a name of up to 100 bytes", |lua, _, at| {
    str::from_utf8(lua.bytes(at).filter(|name| name.len() <= MAX_NAME_BYTES)?).ok()
});

simple_argument!(BodyIndex, "a body", |lua, _, at| lua.body(at));
simple_argument!(&'a Body, "a body", |lua, scene, at| Some(scene?.body(lua.body(at)?)));
simple_argument!(&'a Node, "a node", |lua, scene, at| {
    Some(&scene?.terrain.level().nodes[lua.node(at)?])
});
simple_argument!(Point, "a finite vector, a body or a node", |lua, scene, at| {
    if let Some(body) = <&Body>::read(lua, scene, at) {
        Some(Point(body.position))
    } else if let Some(vector) = Vec2::read(lua, scene, at) {
        Some(Point(vector))
    } else {
        <&Node>::read(lua, scene, at).map(|node| Point(node.at))
    }
});
simple_argument!(Goal, "a finite vector, a body or a node", |lua, scene, at| {
    Point::read(lua, scene, at).map(|point| Goal { position: point.0, body: lua.body(at) })
});
simple_argument!(Center, "a finite vector, a body or a node", |lua, scene, at| {
    match <&Body>::read(lua, scene, at) {
        Some(body) => Some(Center(body.center())),
        None => Point::read(lua, scene, at).map(|point| Center(point.0)),
    }
});
simple_argument!(FilterFunction, "a function", |lua, _, at| {
    lua.is_function(at).then_some(FilterFunction { handle: at })
});

impl<'a, T: SimpleArgument<'a>> SimpleArgument<'a> for Option<T> {
    const EXPECTED: &'static str = T::EXPECTED;

    #[inline(always)]
    fn read(lua: &'a impl ArgumentValues, scene: Option<Scene<'a>>, at: i32) -> Option<Self> {
        match T::read(lua, scene, at) {
            Some(value) => Some(Some(value)),
            None => lua.is_nil(at).then_some(None),
        }
    }

    fn help(lua: &Stack, at: i32) -> Option<String> {
        T::help(lua, at)
    }
}

impl<'a> SimpleArgument<'a> for Vec2 {
    const EXPECTED: &'static str = "a finite vector";

    #[inline(always)]
    fn read(lua: &'a impl ArgumentValues, _: Option<Scene<'a>>, at: i32) -> Option<Self> {
        lua.vector(at).filter(|vector| math::is_finite(*vector))
    }

    fn help(lua: &Stack, at: i32) -> Option<String> {
        let help = match lua.type_of(at) {
            LuaType::Number | LuaType::Table => "make one with `vec(x, y)`",
            LuaType::LightUserdata => "`me:direction_to(body)` gives the way to a body",
            _ => return None,
        };
        Some(help.to_owned())
    }
}

impl<'a> SimpleArgument<'a> for Aim {
    const EXPECTED: &'static str = r#""position", "velocity" or "intent""#;

    #[inline(always)]
    fn read(lua: &'a impl ArgumentValues, _: Option<Scene<'a>>, at: i32) -> Option<Self> {
        match lua.bytes(at)? {
            b"position" => Some(Self::Position),
            b"velocity" => Some(Self::Velocity),
            b"intent" => Some(Self::Intent),
            _ => None,
        }
    }

    fn help(lua: &Stack, at: i32) -> Option<String> {
        did_you_mean(&lua.text(at)?, ["position", "velocity", "intent"])
    }
}

impl<'a> SimpleArgument<'a> for Color {
    const EXPECTED: &'static str = r##"a color, such as "red" or "#ff8800","##;

    fn read(lua: &'a impl ArgumentValues, _: Option<Scene<'a>>, at: i32) -> Option<Self> {
        Self::parse(<&str>::read(lua, None, at)?)
    }

    fn help(lua: &Stack, at: i32) -> Option<String> {
        did_you_mean(&lua.text(at)?, Self::NAMED.map(|(name, _)| name))
    }
}
