//! What a name after a dot or a colon means for each kind of value. The rules are those of `bind/dispatch.rs`.

use crate::{
    api::Vocabulary,
    script::{
        batched::{
            adapters::all_adapters,
            routine::{Receiver, Work},
        },
        primitives::declare::{Form, Owner, PrimitiveDef},
    },
};

/// Returns how `value.name` is read for each kind of value that has such a field, the likeliest first.
pub(super) fn field_meanings(name: &str, vocabulary: &Vocabulary) -> Vec<(Receiver, Work)> {
    let mut meanings = Vec::new();
    // Luau reads these from a vector by itself.
    let axis = ["x", "y", "z"].iter().position(|axis| axis.eq_ignore_ascii_case(name));
    meanings.extend(axis.map(|axis| (Receiver::Vector, Work::Component(axis))));

    let game_field = vocabulary.fields.iter().position(|field| *field.name == *name);
    meanings.extend(game_field.map(|index| (Receiver::Body, Work::GameField(index))));

    for (receiver, def, work) in primitives_named(name, vocabulary) {
        if def.is_field() && receiver != Receiver::Vector {
            meanings.push((receiver, work));
        }
    }
    meanings.push((Receiver::Table, Work::Lookup));
    meanings
}

/// Returns each primitive that `value:name(...)` may call with this many arguments, the value included.
pub(super) fn method_meanings(
    name: &str,
    argument_count: usize,
    vocabulary: &Vocabulary,
) -> Vec<(Receiver, &'static PrimitiveDef, Work)> {
    let named = primitives_named(name, vocabulary);
    named.filter(|(_, def, _)| accepts_call(def, argument_count)).collect()
}

/// Returns whether a script may call the primitive with this many arguments.
pub(super) fn accepts_call(def: &PrimitiveDef, argument_count: usize) -> bool {
    match def.form {
        Form::Field => false,
        Form::Function => argument_count <= def.arguments.len(),
        Form::LenientFunction => true,
    }
}

/// Returns the members called `name`, but for a body's member that the game's vocabulary has taken the place of.
fn primitives_named(
    name: &str,
    vocabulary: &Vocabulary,
) -> impl Iterator<Item = (Receiver, &'static PrimitiveDef, Work)> {
    let is_the_games = vocabulary.body_member_names().any(|member| member == name);
    all_adapters().filter(move |(def, _)| def.name == name).filter_map(move |(def, adapter)| {
        let receiver = match def.owner {
            Owner::Body | Owner::Me if !is_the_games => Receiver::Body,
            Owner::Vector => Receiver::Vector,
            Owner::Node => Receiver::Node,
            _ => return None,
        };
        Some((receiver, def, Work::Primitive(def.owner, adapter)))
    })
}
