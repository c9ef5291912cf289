//! How a primitive is declared, and the description that its declaration leaves behind.

use crate::script::context::{Effect, Fault};

/// Declares the primitives of one file. Each is written as a function with two attributes:
///
/// ```text
/// /// The doc comment, which goes into the reference page.
/// #[declare(Me, Function)]
/// #[example = "me:steer(me:flee(player))"]
/// fn flee(_: &mut NoContext, this: &Body, point: Point) -> Vec2 {
///     steer::flee(this, point.0)
/// }
/// ```
///
/// - `declare` takes an [`Owner`] and a [`Form`].
/// - The example is one line of script, which can use `me`, `player` and `node`.
/// - The type of the first parameter sets the [`Effect`].
/// - Unless the owner is `Global` or `Math`, the second parameter is `this`, the value before the colon.
/// - The other parameters are the script's arguments, which are checked from first to last.
/// - Every argument and the result must be a [`ScriptType`]. The result may be in a `Result<_, Fault>`.
///
/// Besides the functions, this defines `DEFS`, which describes them, and the macro `signatures!`,
/// which hands their signatures to an executor's adapter.
macro_rules! primitives {
    ($(
        $(#[doc = $doc:literal])+
        #[declare($owner:ident, $form:ident)]
        #[example = $example:literal]
        fn $name:ident($context:tt: &mut $class:ident $(, $argument:ident: $type:ty)* $(,)?)
            $(-> $result:ty)? $body:block
    )*) => {
        $(
            $(#[doc = $doc])+
            #[inline(always)]
            pub(in crate::script) fn $name($context: &mut $class $(, $argument: $type)*)
                $(-> $result)? $body
        )*

        pub(in crate::script) const DEFS: &[super::declare::PrimitiveDef] = {
            use super::declare::{ArgumentDef, Form, Owner, PrimitiveDef, ScriptType, script_name};
            &[$(PrimitiveDef {
                owner: Owner::$owner,
                form: Form::$form,
                effect: $class::EFFECT,
                name: script_name(stringify!($name)),
                arguments: &[$(ArgumentDef::of::<$type>(stringify!($argument))),*],
                result_type: <primitives!(@result $($result)?) as ScriptType>::NAME,
                doc: concat!($($doc),+),
                example: $example,
            }),*]
        };

        macro_rules! signatures {
            ($adapter:ident, $file:ident) => {
                $adapter! { $file: $($form $class $name($($argument),*))* }
            };
        }
        pub(in crate::script) use signatures;
    };
    (@result) => { () };
    (@result $result:ty) => { $result };
}
pub(super) use primitives;

/// What a function or a field belongs to. The reference lists primitives in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::script) enum Owner {
    Global,
    /// The `math` library.
    Math,
    /// Any body, `me` included.
    Body,
    /// Only the body of the enemy that is running.
    Me,
    Vector,
    Node,
}

/// How a script uses a primitive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::script) enum Form {
    /// A script reads the primitive with a dot. A field takes only `this`.
    Field,
    /// A script calls the primitive, and an argument too many is a fault.
    Function,
    /// A script calls the primitive, and extra arguments are ignored or go to its last parameter.
    LenientFunction,
}

/// The description of one function or field.
#[derive(Clone, Copy)]
pub(in crate::script) struct PrimitiveDef {
    pub owner: Owner,
    pub form: Form,
    pub effect: Effect,
    pub name: &'static str,
    /// The arguments of a member start with `this`.
    pub arguments: &'static [ArgumentDef],
    pub result_type: &'static str,
    pub doc: &'static str,
    /// A line of script that uses the primitive. A test runs each example.
    pub example: &'static str,
}

impl PrimitiveDef {
    #[inline(always)]
    pub const fn is_field(&self) -> bool {
        matches!(self.form, Form::Field)
    }

    /// Returns the most results that the primitive gives. One that can give two may also give only one.
    pub fn result_count(&self) -> usize {
        match self.result_type {
            "()" => 0,
            pair if pair.starts_with('(') => 2,
            _ => 1,
        }
    }

    /// Returns the arguments that a script writes between the parentheses.
    pub fn written_arguments(&self) -> impl Iterator<Item = &'static ArgumentDef> {
        self.arguments.iter().filter(|argument| argument.name != "this")
    }
}

pub(in crate::script) struct ArgumentDef {
    pub name: &'static str,
    /// A type that ends with `?` may be left out.
    pub type_name: &'static str,
}

impl ArgumentDef {
    pub const fn of<T: ScriptType>(rust_name: &'static str) -> Self {
        let name = if T::IS_VARIADIC { "..." } else { script_name(rust_name) };
        Self { name, type_name: T::NAME }
    }
}

/// A type that a primitive can take or return.
pub(in crate::script) trait ScriptType {
    /// The type as the reference page and the type definitions write it.
    const NAME: &'static str;
    /// Whether it stands for all the remaining arguments.
    const IS_VARIADIC: bool = false;
}

impl<T: ScriptType> ScriptType for Result<T, Fault> {
    const NAME: &'static str = T::NAME;
}

/// Implements [`ScriptType`] for each type, with the name after its arrow.
macro_rules! script_types {
    ($($type:ty => $name:literal,)*) => {
        $(impl super::declare::ScriptType for $type {
            const NAME: &'static str = $name;
        })*
    };
}
pub(super) use script_types;

/// Returns a Rust name as a script writes it: `r#move` is `move`, and `_this` is `this`.
pub(in crate::script) const fn script_name(rust_name: &str) -> &str {
    match rust_name.as_bytes() {
        [b'r', b'#', ..] => rust_name.split_at(2).1,
        [b'_', ..] => rust_name.split_at(1).1,
        _ => rust_name,
    }
}
