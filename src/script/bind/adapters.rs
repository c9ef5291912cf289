//! Derives a native function from each primitive, and lays all of them out in one table.
//!
//! An adapter reads the primitive's arguments from the stack, makes the context of its effect class,
//! calls it, and pushes its result.

use super::{
    arguments::ArgumentReader,
    host::{Host, Lua, Native, NativeResult, Phase},
    library::{PRINT, print},
    results::ReturnValue,
};
use crate::{
    luau::Stack,
    script::{
        context::{
            Effect, GameContext, LoadContext, MindContext, NoContext, PureContext, SharedContext,
        },
        primitives::{
            self,
            declare::{Form, Owner, PrimitiveDef, script_name},
            map_primitive_files,
        },
    },
};

/// Expands to the definitions of one file's primitives, and an adapter for each.
macro_rules! stack_adapters {
    ($file:ident: $($form:ident $class:ident $name:ident($($argument:ident),*))*) => {
        (primitives::$file::DEFS, &[$({
            fn $name(lua: &mut Lua, host: &mut Host) -> NativeResult {
                const NAME: &str = script_name(stringify!($name));
                let stack: &Stack = lua;
                let proxies = &mut host.state.memory.proxies;
                let reader = ArgumentReader::new(stack, NAME, host.limits, &host.phase, proxies);

                let mut count = 0;
                $(
                    count += 1;
                    let $argument = reader.read(count, const { script_name(stringify!($argument)) })?;
                )*
                if Form::$form == Form::Function {
                    reader.expect_at_most(count)?;
                }

                let mut context = make_context!($class, host.phase, stack, NAME);
                let result = primitives::$file::$name(&mut context, $($argument),*);
                result.push(lua, host, NAME)
            }
            $name
        }),*])
    };
}

/// Expands to a context of the given type. One that needs an enemy fails while a file loads.
macro_rules! make_context {
    (NoContext, $phase:expr, $stack:expr, $name:expr) => {
        NoContext
    };
    (LoadContext, $phase:expr, $stack:expr, $name:expr) => {
        load_context(&mut $phase)
    };
    ($class:ident, $phase:expr, $stack:expr, $name:expr) => {
        $class::new($phase.call($name)?, $stack)
    };
}

fn load_context<'a>(phase: &'a mut Phase) -> LoadContext<'a> {
    match phase {
        Phase::Loading(loader) => LoadContext { params: Some(&mut loader.params) },
        Phase::Thinking(_) => LoadContext { params: None },
    }
}

/// The definitions of some primitives, and the adapter of each.
type AdapterList = (&'static [PrimitiveDef], &'static [Native]);

const FILES: &[AdapterList] = &map_primitive_files!(stack_adapters);

/// A primitive with its adapter.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub def: PrimitiveDef,
    pub run: Native,
}

/// `print` takes any Lua values, so it is written against the stack. It comes last among the globals.
const PRINT_BINDING: Binding = Binding { def: PRINT, run: print };

const BINDING_COUNT: usize = {
    let mut count = 1;
    let mut file = 0;
    while file < FILES.len() {
        count += FILES[file].0.len();
        file += 1;
    }
    count
};

/// Every primitive, by owner and then in order of declaration. The index of a member is the atom of
/// its name. The table is built at compile time, because each method call looks here.
pub(super) static BINDINGS: [Binding; BINDING_COUNT] = {
    let mut bindings = [PRINT_BINDING; BINDING_COUNT];
    let mut count = 0;
    let mut owner = Owner::Global as u8;
    while count < BINDING_COUNT {
        let mut file = 0;
        while file < FILES.len() {
            let (defs, adapters) = FILES[file];
            let mut index = 0;
            while index < defs.len() {
                if defs[index].owner as u8 == owner {
                    check_field(&defs[index]);
                    bindings[count] = Binding { def: defs[index], run: adapters[index] };
                    count += 1;
                }
                index += 1;
            }
            file += 1;
        }
        if owner == PRINT.owner as u8 {
            bindings[count] = PRINT_BINDING;
            count += 1;
        }
        owner += 1;
    }
    bindings
};

/// A field looks like plain data in a script, so the build fails if reading one could affect others.
const fn check_field(def: &PrimitiveDef) {
    if def.is_field() {
        assert!(def.arguments.len() == 1, "a field takes only `this`");
        assert!(matches!(def.effect, Effect::Pure | Effect::OwnMind), "this must be a method");
    }
}

/// Returns the index in [`BINDINGS`] of the first field or method called `name`, or -1.
pub(in crate::script) fn atom(name: &[u8]) -> i16 {
    let index = BINDINGS.iter().position(|Binding { def, .. }| {
        def.name.as_bytes() == name && !matches!(def.owner, Owner::Global | Owner::Math)
    });
    index.map_or(-1, |index| index as i16)
}

/// Returns whether Lurcher gives bodies, or `me`, a field or a method of this name.
pub(crate) fn is_body_member(name: &str) -> bool {
    BINDINGS
        .iter()
        .any(|Binding { def, .. }| def.name == name && matches!(def.owner, Owner::Body | Owner::Me))
}
