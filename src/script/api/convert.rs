//! The types that natives take and give, and their checks.

use glam::Vec2;

use crate::{
    api::Body,
    diagnostic::did_you_mean,
    level::Node,
    script::{
        Remark,
        fault::{Fault, describe},
        vm::{Kind, Lua, Outcome, Reply, Tag},
    },
    space::{BodyIndex, Scene},
    steer::Aim,
};

/// A type that a native takes.
pub(super) trait Argument<'a>: Sized {
    /// Its Luau type.
    const TYPE: &'static str;
    /// What a message calls it.
    const WANTED: &'static str;

    fn read(lua: &'a Lua, scene: Option<Scene<'a>>, at: i32) -> Option<Self>;

    fn help(_lua: &Lua, _at: i32) -> Option<String> {
        None
    }
}

/// A vector, or the position of a body or a node.
pub(super) struct Point(pub Vec2);

/// The same, but a body's center.
pub(super) struct Center(pub Vec2);

/// The position of a node among the level's.
pub(super) struct NodeAt(pub usize);

/// How many tokens or slots there are.
pub(super) struct Count(pub u32);

/// A distance or a time, which is never negative.
pub(super) struct Meters(pub f32);

macro_rules! argument {
    ($type:ty, $luau:literal, $wanted:literal, |$lua:ident, $scene:pat_param, $at:ident| $read:expr) => {
        impl<'a> Argument<'a> for $type {
            const TYPE: &'static str = $luau;
            const WANTED: &'static str = $wanted;

            #[inline(always)]
            fn read($lua: &'a Lua, $scene: Option<Scene<'a>>, $at: i32) -> Option<Self> {
                $read
            }
        }
    };
}

argument!(f32, "number", "a finite number", |lua, _, at| {
    lua.number(at).map(|number| number as f32).filter(|number| number.is_finite())
});
argument!(f64, "number", "a finite number", |lua, _, at| lua.number(at).filter(|n| n.is_finite()));
argument!(Meters, "number", "a finite number, 0 or more", |lua, scene, at| {
    f32::read(lua, scene, at).filter(|meters| *meters >= 0.0).map(Meters)
});
argument!(&'a [u8], "string", "a string", |lua, _, at| lua.bytes(at));
argument!(&'a Body, "Body", "a body", |lua, scene, at| {
    Some(scene?.body(BodyIndex(lua.token(at, Tag::Body)?)))
});
argument!(BodyIndex, "Body", "a body", |lua, _, at| lua.token(at, Tag::Body).map(BodyIndex));
argument!(&'a Node, "Node", "a node", |lua, scene, at| {
    Some(&scene?.terrain.level().nodes[lua.token(at, Tag::Node)? as usize])
});
argument!(Point, "Point", "a finite vector, a body or a node", |lua, scene, at| {
    if let Some(body) = <&Body>::read(lua, scene, at) {
        return Some(Point(body.position));
    } else if let Some(vector) = Vec2::read(lua, scene, at) {
        return Some(Point(vector));
    }
    <&Node>::read(lua, scene, at).map(|node| Point(node.at))
});
argument!(Center, "Point", "a finite vector, a body or a node", |lua, scene, at| {
    let body = <&Body>::read(lua, scene, at).map(Body::center);
    body.or_else(|| Some(Point::read(lua, scene, at)?.0)).map(Center)
});
argument!(Option<Meters>, "number?", "a finite number, 0 or more", |lua, scene, at| {
    Meters::read(lua, scene, at).map(Some).or_else(|| lua.is_nil(at).then_some(None))
});
argument!(bool, "boolean", "true or false", |lua, _, at| {
    (lua.kind(at) == Kind::Bool).then(|| lua.is_true(at))
});
argument!(Option<f32>, "number?", "a finite number", |lua, scene, at| {
    f32::read(lua, scene, at).map(Some).or_else(|| lua.is_nil(at).then_some(None))
});
argument!(Option<String>, "string?", "a string", |lua, _, at| {
    lua.text(at).map(Some).or_else(|| lua.is_nil(at).then_some(None))
});

argument!(&'a str, "string", "a name of up to 100 bytes", |lua, _, at| {
    str::from_utf8(lua.bytes(at).filter(|name| name.len() <= 100)?).ok()
});
argument!(Count, "number", "a whole number from 1 to 256", |lua, _, at| {
    lua.number(at)
        .filter(|n| n.fract() == 0.0 && (1.0..=256.0).contains(n))
        .map(|n| Count(n as u32))
});

impl<'a> Argument<'a> for Vec2 {
    const TYPE: &'static str = "Vector";
    const WANTED: &'static str = "a finite vector";

    #[inline(always)]
    fn read(lua: &'a Lua, _: Option<Scene<'a>>, at: i32) -> Option<Self> {
        lua.vector(at).filter(|vector| vector.is_finite())
    }

    fn help(lua: &Lua, at: i32) -> Option<String> {
        match lua.kind(at) {
            Kind::Number | Kind::Table => Some("make one with `vec(x, y)`".to_owned()),
            Kind::Token => Some("`me:direction_to(body)` gives the way to a body".to_owned()),
            _ => None,
        }
    }
}

impl<'a> Argument<'a> for Aim {
    const TYPE: &'static str = "string";
    const WANTED: &'static str = r#""position", "velocity" or "intent""#;

    #[inline(always)]
    fn read(lua: &'a Lua, _: Option<Scene<'a>>, at: i32) -> Option<Self> {
        match lua.bytes(at)? {
            b"position" => Some(Self::Position),
            b"velocity" => Some(Self::Velocity),
            b"intent" => Some(Self::Intent),
            _ => None,
        }
    }

    fn help(lua: &Lua, at: i32) -> Option<String> {
        did_you_mean(&lua.text(at)?, ["position", "velocity", "intent"])
    }
}

/// Reads a native's arguments from first to last.
pub(super) struct Arguments<'a> {
    lua: &'a Lua,
    scene: Option<Scene<'a>>,
    function: &'static str,
    at: i32,
}

impl<'a> Arguments<'a> {
    #[inline(always)]
    pub fn new(lua: &'a Lua, scene: Option<Scene<'a>>, function: &'static str) -> Self {
        Self { lua, scene, function, at: 0 }
    }

    #[inline(always)]
    pub fn next<T: Argument<'a>>(&mut self, name: &str) -> Result<T, Fault> {
        self.at += 1;
        match T::read(self.lua, self.scene, self.at) {
            Some(value) => Ok(value),
            None => Err(refuse::<T>(self.lua, self.at, self.function, name)),
        }
    }

    #[inline(always)]
    pub fn finish(&self) -> Result<(), Fault> {
        if self.lua.top() <= self.at {
            Ok(())
        } else {
            Err(surplus(self.lua, self.at + 1, self.function))
        }
    }
}

// These two take no `Arguments`, so that those can stay in registers.
#[cold]
#[inline(never)]
fn refuse<'a, T: Argument<'a>>(lua: &Lua, at: i32, function: &str, name: &str) -> Fault {
    let role = if name == "this" { "to work on".to_owned() } else { format!("for `{name}`") };
    Fault::new(format!("`{function}` needs {} {role}, not {}", T::WANTED, describe(lua, at)))
        .suggest(T::help(lua, at))
}

#[cold]
#[inline(never)]
fn surplus(lua: &Lua, at: i32, function: &str) -> Fault {
    Fault::new(format!("`{function}` was given an argument too many: {}", describe(lua, at)))
}

/// A type that a native gives.
pub(super) trait ReturnValue {
    /// Its Luau type.
    const TYPE: &'static str;

    fn push(self, lua: &mut Lua, function: &str) -> Outcome;

    /// What to tell the designer of the call that gave it.
    #[inline(always)]
    fn remark(&self) -> Option<Remark> {
        None
    }
}

#[inline(always)]
pub(super) fn finite(vector: Vec2, function: &str) -> Result<Vec2, Fault> {
    if vector.is_finite() { Ok(vector) } else { Err(too_large(function)) }
}

#[cold]
#[inline(never)]
fn too_large(function: &str) -> Fault {
    Fault::new(format!("the result of `{function}` is too large to be a number"))
}

macro_rules! answer {
    ($type:ty, $luau:literal, |$lua:ident, $value:ident, $function:pat_param| $push:expr) => {
        impl ReturnValue for $type {
            const TYPE: &'static str = $luau;

            #[inline(always)]
            fn push(self, $lua: &mut Lua, $function: &str) -> Outcome {
                let $value = self;
                $push;
                Ok(Reply::values(1))
            }
        }
    };
}

answer!(bool, "boolean", |lua, flag, _| lua.push_bool(flag));
answer!(f64, "number", |lua, number, _| lua.push_number(number));
answer!(f32, "number", |lua, number, function| {
    if !number.is_finite() {
        return Err(too_large(function));
    }
    lua.push_number(number.into());
});
answer!(Vec2, "Vector", |lua, vector, function| lua.push_vector(finite(vector, function)?));
answer!(&str, "string", |lua, text, _| lua.push_text(text));
answer!(String, "string", |lua, text, _| lua.push_text(&text));
answer!(Option<BodyIndex>, "Body?", |lua, body, _| match body {
    Some(handle) => lua.push_token(Tag::Body, handle.0),
    None => lua.push_nil(),
});
answer!(Option<NodeAt>, "Node?", |lua, node, _| match node {
    Some(node) => lua.push_token(Tag::Node, node.0 as u32),
    None => lua.push_nil(),
});
answer!(Option<f32>, "number?", |lua, number, _| match number {
    Some(number) => lua.push_number(number.into()),
    None => lua.push_nil(),
});
answer!(Option<Vec2>, "Vector?", |lua, vector, function| match vector {
    Some(vector) => lua.push_vector(finite(vector, function)?),
    None => lua.push_nil(),
});
answer!(Option<&str>, "string?", |lua, text, _| match text {
    Some(text) => lua.push_text(text),
    None => lua.push_nil(),
});
answer!(Vec<BodyIndex>, "{ Body }", |lua, bodies, _| {
    let list = lua.push_table(bodies.len(), 0);
    for (handle, index) in bodies.into_iter().zip(1..) {
        lua.push_token(Tag::Body, handle.0);
        lua.set_item(list, index);
    }
});

/// The position of a param among those that the file has declared.
pub(super) struct Declared(pub u32);
answer!(Declared, "Param", |lua, param, _| lua.push_token(Tag::Param, param.0));

impl ReturnValue for () {
    const TYPE: &'static str = "()";

    #[inline(always)]
    fn push(self, _: &mut Lua, _: &str) -> Outcome {
        Ok(Reply::values(0))
    }
}

/// An answer, and the steps that finding it cost.
pub(super) struct Costly<T>(pub T, pub usize);

impl<T: ReturnValue> ReturnValue for Costly<T> {
    const TYPE: &'static str = T::TYPE;

    #[inline(always)]
    fn push(self, lua: &mut Lua, function: &str) -> Outcome {
        crate::script::library::charge(lua, self.1)?;
        self.0.push(lua, function)
    }
}

/// An answer, and perhaps why the call does not do what it seems to.
pub(super) struct Noted<T>(pub T, pub Option<Remark>);

impl<T: ReturnValue> ReturnValue for Noted<T> {
    const TYPE: &'static str = T::TYPE;

    #[inline(always)]
    fn push(self, lua: &mut Lua, function: &str) -> Outcome {
        self.0.push(lua, function)
    }

    #[inline(always)]
    fn remark(&self) -> Option<Remark> {
        self.1.clone().or_else(|| self.0.remark())
    }
}
