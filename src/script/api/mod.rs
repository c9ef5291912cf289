//! Every Lua function and field, each declared once. The bindings, the reference page and the type
//! definitions all come from these declarations.

/// Declares members. `$context` is what each body gets first: the `turn` of the enemy that is
/// running, or the `host` for what also works while a file loads. A member's own value is `this`.
macro_rules! members {
    ($owner:ident, $context:ident: $(
        $(#[doc = $doc:literal])+
        #[example = $example:literal]
        $kind:ident $name:ident($given:pat_param $(, $argument:ident: $type:ty)*) -> $result:ty
        $body:block
    )*) => {
        &[$(Entry {
            owner: Owner::$owner,
            name: stringify!($name),
            is_field: members!(@is_field $kind),
            arguments: &[$((stringify!($argument), <$type as Argument>::TYPE)),*],
            result: <$result as ReturnValue>::TYPE,
            doc: concat!($($doc),+),
            example: $example,
            run: |lua, host| {
                let mut arguments = Arguments::new(lua, host.scene(), stringify!($name));
                $(
                    #[allow(unused_variables)]
                    let $argument: $type = arguments.next(stringify!($argument))?;
                )*
                if !members!(@is_field $kind) {
                    arguments.finish()?;
                }
                let $given = members!(@$context host, stringify!($name));
                let answer: $result = $body;
                if let Some(remark) = answer.remark() {
                    host.turn(stringify!($name))?.remark(lua, remark);
                }
                answer.push(lua, stringify!($name))
            },
        }),*]
    };
    (@is_field field) => { true };
    (@is_field fn) => { false };
    (@turn $host:ident, $name:expr) => { $host.turn($name)? };
    (@host $host:ident, $name:expr) => { &mut *$host };
}

mod body;
mod convert;
mod debug;
mod dispatch;
mod found;
mod game;
mod globals;
mod nav;
mod pack;
mod routes;
mod scoring;
mod senses;
mod steering;
mod time;
mod vector;

use std::sync::LazyLock;

use convert::{Argument, Arguments, ReturnValue};
pub(super) use dispatch::install;
pub(super) use pack::param_value;

use super::{
    host::Host,
    vm::{Lua, Outcome},
};

/// What a function or field belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Owner {
    Global,
    Math,
    /// Any body, `me` included.
    Body,
    Me,
    Vector,
    Node,
}

/// One function or field.
pub(super) struct Entry {
    pub owner: Owner,
    pub name: &'static str,
    pub is_field: bool,
    /// Each name with its Luau type.
    pub arguments: &'static [(&'static str, &'static str)],
    pub result: &'static str,
    pub doc: &'static str,
    /// Lua that uses it. The tests run each one.
    pub example: &'static str,
    run: fn(&mut Lua, &mut Host) -> Outcome,
}

/// In the order of the reference page.
const GROUPS: &[&[Entry]] = &[
    globals::FILE,
    globals::TYPED,
    globals::LOOSE,
    body::ANY,
    senses::ANY,
    nav::ANY,
    body::ME,
    time::ME,
    game::LOOSE,
    time::LOOSE,
    steering::ME,
    steering::LOOSE,
    senses::ME,
    senses::LOOSE,
    pack::ME,
    pack::LOOSE,
    nav::ME,
    scoring::LOOSE,
    debug::ME,
    debug::LOOSE,
    vector::ALL,
    nav::NODE,
];

const COUNT: usize = {
    let (mut count, mut group) = (0, 0);
    while group < GROUPS.len() {
        (count, group) = (count + GROUPS[group].len(), group + 1);
    }
    count
};

/// An entry's position is its atom. It is laid out as the program is built, since each call looks here.
pub(super) static ENTRIES: [&Entry; COUNT] = {
    let (mut all, mut at, mut group, mut index) = ([&LOOSE_ENTRY; COUNT], 0, 0, 0);
    while at < COUNT {
        all[at] = &GROUPS[group][index];
        (at, index) = (at + 1, index + 1);
        if index == GROUPS[group].len() {
            (group, index) = (group + 1, 0);
        }
    }
    all
};

/// For each member, the position of a later one of the same name, or -1.
static NAMESAKES: LazyLock<Vec<i32>> = LazyLock::new(|| {
    let later = |(index, entry): (usize, &&Entry)| {
        let found = ENTRIES.iter().skip(index + 1).position(|other| other.name == entry.name);
        found.map_or(-1, |offset| (index + 1 + offset) as i32)
    };
    ENTRIES.iter().enumerate().map(later).collect()
});

/// What an entry that reads its own arguments starts from.
const LOOSE_ENTRY: Entry = Entry {
    owner: Owner::Global,
    name: "",
    is_field: false,
    arguments: &[],
    result: "()",
    doc: "",
    example: "",
    run: globals::print,
};

/// The position of the first member called `name`, or -1.
pub(super) fn atom(name: &[u8]) -> i16 {
    let is_member = |entry: &Entry| !matches!(entry.owner, Owner::Global | Owner::Math);
    let found = ENTRIES.iter().position(|entry| entry.name.as_bytes() == name && is_member(entry));
    found.map_or(-1, |index| index as i16)
}

pub(crate) fn is_body_member(name: &str) -> bool {
    ENTRIES.iter().any(|entry| entry.name == name && matches!(entry.owner, Owner::Body | Owner::Me))
}
