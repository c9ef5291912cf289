//! Writes the type definitions that an editor's Luau language server reads.

use super::symbols::{argument_type, defs_of, one_line, result_type, typed_arguments};
use crate::{
    api::{Kind, Value, Vocabulary},
    script::primitives::declare::{Owner, PrimitiveDef},
};

/// The operators that Luau itself gives to vectors.
const VECTOR_OPERATORS: &str = "  function __add(self, other: Vector): Vector
  function __sub(self, other: Vector): Vector
  function __mul(self, other: number | Vector): Vector
  function __div(self, other: number | Vector): Vector
  function __unm(self): Vector
";

/// The types that the signatures of primitives refer to.
const TYPE_ALIASES: &str = "export type Point = Vector | Body | Node\n\
    export type Weights = { [string]: number }\n\
    export type Terms = { tags: Weights?, sight: Weights?, route: number? }\n\
    export type Step = { kind: string, takeoff: Vector, landing: Vector, speed: number, \
      jump: number, climb: number, cost: number }\n\
    export type PlaceTerms = { around: Point?, radius: number?, spacing: number?, tag: string?, \
        near: Point?, near_weight: number?, far: Point?, far_weight: number?, hidden_from: Point?, \
        visible_from: Point?, reachable: boolean?, apart: number? }\n\
    export type Projectile = { kind: string, position: Vector, velocity: Vector, radius: number, \
        owner: Body?, hostile: boolean, seconds: number? }\n\
    export type Named = { [string]: any }\n\
    export type SpawnOptions = { params: Named?, velocity: Vector?, preset: string? }\n\
    export type State = (me: Me, p: Named, mem: Named) -> ...string?\n\
    export type Handler = (me: Me, p: Named, mem: Named, event: Named) -> ...string?\n\
    export type States = { [string]: State }\n\
    export type Parent = { on: { [string]: Handler }, always: State? }\n\
    export type Behavior = { states: States, enter: States, exit: States, \
      on: { [string]: Handler }, always: State?, parents: { [string]: Parent } }\n\
    export type Declaration = { start: string?, params: Named?, memory: Named?, \
      states: States?, extends: Behavior?, body: (Named | false)?, group: string?, \
      think_rate: number?, formerly: { states: Named?, memory: Named?, params: Named? }?, \
      presets: { [string]: Named }?, parents: { [string]: { string } }? }\n";

/// Returns the types of all that Lurcher and the game's `vocabulary` give to scripts, as the text of
/// a `.d.luau` file for luau-lsp.
pub fn lua_definitions(vocabulary: &Vocabulary) -> String {
    let vector = members(Owner::Vector, vocabulary) + VECTOR_OPERATORS;
    let body = members(Owner::Body, vocabulary) + &game_members(vocabulary);
    let me = members(Owner::Me, vocabulary);
    let node = members(Owner::Node, vocabulary);
    let functions = global_functions();
    format!(
        "-- Written by `lurcher definitions`. Run that again when content/game.ron changes.\n\n\
         declare extern type Vector with\n{vector}end\n\n\
         declare extern type Body with\n{body}end\n\n\
         declare extern type Me extends Body with\n{me}end\n\n\
         declare extern type Node with\n{node}end\n\n\
         declare extern type Param with end\n\n\
         {TYPE_ALIASES}\n{functions}"
    )
}

/// Declares the members of `owner`, except those that the game has overridden.
fn members(owner: Owner, vocabulary: &Vocabulary) -> String {
    let is_overridden = |def: &PrimitiveDef| {
        matches!(owner, Owner::Body | Owner::Me)
            && vocabulary.body_member_names().any(|name| name == def.name)
    };
    defs_of(&[owner]).filter(|def| !is_overridden(def)).map(member).collect()
}

fn member(def: &PrimitiveDef) -> String {
    let PrimitiveDef { name, result_type, .. } = def;
    let declaration = if def.is_field() {
        format!("{name}: {result_type}")
    } else {
        let mut arguments = typed_arguments(def);
        arguments.insert(0, "self".to_owned());
        format!("function {name}({}): {result_type}", arguments.join(", "))
    };
    format!("  --- {}\n  {declaration}\n", one_line(def.doc))
        .replace("Point?", "(Point)?")
        .replace("Point", "Vector | Body | Node")
}

/// Declares the game's fields and functions, as members of `Body`.
fn game_members(vocabulary: &Vocabulary) -> String {
    let type_with_default = |kind: Kind, default: &Value| {
        let optional = if *default == Value::Nil { "?" } else { "" };
        format!("{}{optional}", result_type(kind))
    };

    let mut text = String::new();
    for field in &vocabulary.fields {
        let field_type = type_with_default(field.kind, &field.default);
        text += &format!("  --- {}\n  {}: {field_type}\n", one_line(&field.about), field.name);
    }
    for function in &vocabulary.functions {
        text += &format!("  --- {}\n  function {}(self", one_line(&function.about), function.name);
        for (kind, number) in function.takes.iter().zip(1..) {
            text += &format!(", a{number}: {}", argument_type(*kind));
        }
        text += &format!("): {}\n", type_with_default(function.gives, &function.default));
    }
    text
}

fn global_functions() -> String {
    let mut text = String::new();
    // Editors already know `print` and `require`, and follow the paths that `require` is given.
    for def in defs_of(&[Owner::Global]).filter(|def| !["print", "require"].contains(&def.name)) {
        let arguments = typed_arguments(def).join(", ");
        text += &format!("--- {}\n", one_line(def.doc));
        text += &format!("declare function {}({arguments}): {}\n", def.name, def.result_type);
    }
    text
}
