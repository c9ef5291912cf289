//! Puts the declared entries where scripts find them, and routes each use to its entry.

use super::{ENTRIES, Entry, NAMESAKES, Owner, game};
use crate::{
    diagnostic::did_you_mean,
    script::{
        fault::{Fault, describe},
        host::{Host, Phase},
        library::{accessor_metatable, open},
        trace::{Role, noting},
        vm::{Kind, Lua, Outcome, Reply, Tag},
    },
};

pub(in crate::script) fn install(lua: &mut Lua) {
    let top = lua.top();
    for (index, entry) in ENTRIES.iter().enumerate() {
        let table = match entry.owner {
            Owner::Global => open(lua, ""),
            Owner::Math => open(lua, "math"),
            _ => continue,
        };
        lua.push_number(index as f64);
        lua.push_native(c"function", 1, |lua, host| {
            let entry = captured_entry(lua);
            if lua.meter().is_detoured.get() {
                noting(lua, host, entry.name, Role::Function, entry.run)
            } else {
                (entry.run)(lua, host)
            }
        });
        lua.set_field(table, entry.name);
    }
    // All values of one of these types share a metatable.
    lua.push_token(Tag::Body, 0);
    lua.push_vector(glam::Vec2::ZERO);
    for value in [lua.top() - 1, lua.top()] {
        let metatable = accessor_metatable(lua, index, assign);
        lua.push_native(c"method", 0, call_method);
        lua.set_field(metatable, "__namecall");
        lua.set_metatable(value);
    }
    lua.set_top(top);
}

fn captured_entry(lua: &Lua) -> &'static Entry {
    ENTRIES[lua.loose_number(Lua::captured(1)) as usize]
}

/// Whether the first argument is something that has this member.
#[inline(always)]
fn fits(lua: &Lua, host: &Host, entry: &Entry) -> bool {
    match (lua.token(1, Tag::Body), &host.phase) {
        (Some(_), _) if entry.owner == Owner::Body => true,
        (Some(body), Phase::Thinking(turn)) => entry.owner == Owner::Me && body == turn.me.0,
        _ if entry.owner == Owner::Vector => lua.vector(1).is_some(),
        _ => entry.owner == Owner::Node && lua.token(1, Tag::Node).is_some(),
    }
}

/// The member that `atom` names, if the first argument has it.
#[inline(always)]
fn member(lua: &Lua, host: &mut Host, mut atom: i32) -> Option<&'static Entry> {
    loop {
        let entry = *ENTRIES.get(usize::try_from(atom).ok()?)?;
        if fits(lua, host, entry) {
            return Some(entry);
        }
        atom = NAMESAKES[atom as usize];
    }
}

#[cold]
fn no_such_member(lua: &Lua, host: &mut Host, name: &str) -> Fault {
    let (owners, subject): (&[Owner], _) = match lua.kind(1) {
        Kind::Vector => (&[Owner::Vector], "a vector"),
        _ if lua.token(1, Tag::Body).is_some() => (&[Owner::Body, Owner::Me], "a body"),
        _ if lua.token(1, Tag::Node).is_some() => (&[Owner::Node], "a node"),
        _ => return Fault::new("a param's declaration belongs in `params`; read it from `p`"),
    };
    let known = ENTRIES.iter().filter(|entry| owners.contains(&entry.owner));
    if known.clone().any(|entry| entry.name == name) {
        return Fault::new(format!("`{name}` works only on `me`, not on another body"));
    }
    let fault = Fault::new(format!("`{name}` is not a field or method of {subject}"));
    match name {
        "x" | "y" => fault.help(format!("write `.position.{name}`")),
        _ => {
            let words = host
                .turn("")
                .ok()
                .filter(|_| owners.contains(&Owner::Body))
                .map(|turn| turn.schema.vocabulary.members());
            fault
                .suggest(
                    words
                        .is_some()
                        .then(|| "declare the game's own in content/game.ron".to_owned()),
                )
                .suggest(did_you_mean(
                    name,
                    known.map(|entry| entry.name).chain(words.into_iter().flatten()),
                ))
        }
    }
}

/// The long way to a member: it is traced, and the game's own words come first.
#[cold]
fn detour(
    lua: &mut Lua,
    host: &mut Host,
    role: Role,
    usual: fn(&mut Lua, &mut Host) -> Outcome,
) -> Outcome {
    let name =
        if role == Role::Method { lua.method_name() } else { lua.text(2).unwrap_or_default() };
    noting(lua, host, &name, role, |lua, host| {
        game::member(lua, host, role == Role::Method).unwrap_or_else(|| usual(lua, host))
    })
}

#[inline(always)]
fn call_method(lua: &mut Lua, host: &mut Host) -> Outcome {
    let entry = ENTRIES.get(lua.method_atom() as usize);
    match entry {
        Some(entry)
            if !lua.meter().is_detoured.get() && !entry.is_field && fits(lua, host, entry) =>
        {
            (entry.run)(lua, host)
        }
        _ => rare_method(lua, host),
    }
}

#[inline(never)]
fn rare_method(lua: &mut Lua, host: &mut Host) -> Outcome {
    if lua.meter().is_detoured.get() {
        detour(lua, host, Role::Method, method)
    } else {
        method(lua, host)
    }
}

fn index(lua: &mut Lua, host: &mut Host) -> Outcome {
    if lua.meter().is_detoured.get() {
        detour(lua, host, Role::Field, field)
    } else {
        field(lua, host)
    }
}

#[inline(always)]
fn method(lua: &mut Lua, host: &mut Host) -> Outcome {
    match member(lua, host, lua.method_atom()) {
        Some(entry) if entry.is_field => {
            let name = entry.name;
            Err(Fault::new(format!("`{name}` is a field, not a method"))
                .help(format!("write `.{name}`, with no parentheses")))
        }
        Some(entry) => (entry.run)(lua, host),
        None => game::member(lua, host, true)
            .unwrap_or_else(|| Err(no_such_member(lua, host, &lua.method_name()))),
    }
}

#[inline(always)]
fn field(lua: &mut Lua, host: &mut Host) -> Outcome {
    let atom = lua.atom(2);
    match member(lua, host, atom) {
        Some(entry) if entry.is_field => (entry.run)(lua, host),
        Some(_) => {
            lua.push_number(atom.into());
            lua.push_native(c"method", 1, call_with_a_dot);
            Ok(Reply::values(1))
        }
        None => game::member(lua, host, false).unwrap_or_else(|| {
            Err(no_such_member(lua, host, &lua.text(2).unwrap_or_else(|| describe(lua, 2))))
        }),
    }
}

/// `me.push(me, force)` works, as in any Lua. `me.push(force)` is the usual slip.
fn call_with_a_dot(lua: &mut Lua, host: &mut Host) -> Outcome {
    let entry = captured_entry(lua);
    let needed = entry.arguments.iter().filter(|(_, luau)| !luau.ends_with('?')).count();
    let atom = lua.loose_number(Lua::captured(1)) as i32;
    if lua.top() as usize >= needed && member(lua, host, atom).is_some() {
        return (entry.run)(lua, host);
    }
    let name = entry.name;
    Err(Fault::new(format!("`{name}` is a method, and was called with a dot"))
        .help(format!("call it with a colon: `:{name}(...)`")))
}

fn assign(lua: &mut Lua, _: &mut Host) -> Outcome {
    let name = lua.text(2).unwrap_or_else(|| describe(lua, 2));
    Err(if lua.kind(1) == Kind::Vector {
        Fault::new(format!("`{name}` of a vector cannot be set")).help("make a new one with `vec`")
    } else {
        Fault::new(format!("`{name}` of a body or a node cannot be set: the game owns it"))
            .help("ask with `me:push` or `me:move`, and keep your own values in `memory`")
    })
}
