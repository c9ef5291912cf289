//! The names that scripts can use, described for completion, help and static checks.

use super::{adapters::BINDINGS, library::global_names};
use crate::{
    api::{Kind, Vocabulary},
    script::{
        context::Effect,
        primitives::declare::{ArgumentDef, Form, Owner, PrimitiveDef},
    },
};

/// The functions that shape a file. They are about Lua's own tables and modules, so they are not
/// primitives: `load` implements and installs them.
const FILE_FUNCTIONS: &[PrimitiveDef] = &[
    PrimitiveDef {
        owner: Owner::Global,
        form: Form::LenientFunction,
        effect: Effect::Shared,
        name: "behavior",
        arguments: &[ArgumentDef { name: "declaration", type_name: "Declaration" }],
        result_type: "Behavior",
        doc: "Declares a kind of enemy: the state to `start` in, its `params` and its `memory`. Add \
              functions to the result's `states`, and then return the result from the file.",
        example: "local guard = behavior { start = \"watch\", memory = { target = false } }",
    },
    PrimitiveDef {
        owner: Owner::Global,
        form: Form::LenientFunction,
        effect: Effect::Shared,
        name: "sequence",
        arguments: &[ArgumentDef { name: "steps", type_name: "{ State | string }" }],
        result_type: "State",
        doc: "Makes a state out of a list of steps, which may end with the name of the state to go to \
              next. A step runs once, unless it waits with `act`, `wait` or `wait_for`. Then it runs on \
              every tick until the wait is over. A step may itself be a sequence.",
        example: "local rest = sequence { function(me) me:wait(1) end, \"hunt\" }",
    },
    PrimitiveDef {
        owner: Owner::Global,
        form: Form::LenientFunction,
        effect: Effect::Shared,
        name: "step",
        arguments: &[
            ArgumentDef { name: "name", type_name: "string" },
            ArgumentDef { name: "run", type_name: "State" },
        ],
        result_type: "State",
        doc: "Gives a name to a step of a sequence, or to all the steps of an inner sequence. The name \
            shows in the inspector and in `body.step`, and a reload finds the step by it.",
        example: "local pause = step(\"pause\", function(me) me:wait(1) end)",
    },
    PrimitiveDef {
        owner: Owner::Global,
        form: Form::LenientFunction,
        effect: Effect::Shared,
        name: "require",
        arguments: &[ArgumentDef { name: "path", type_name: "string" }],
        result_type: "any",
        doc: "Loads a module from the scripts folder. Call it at file level, and not in a state. \
              `\"./lib/name\"`, `\"lib/name\"` and `\"lib.name\"` all name the same module.",
        example: "local aim = require(\"./lib/aim\")",
    },
];

/// The place in a script where a name can stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SymbolScope {
    /// With nothing before it, as a global is.
    Global,
    /// After any body.
    Body,
    /// After `me`, which has the members of any body too.
    Me,
    /// After a vector or a node.
    Other,
}

/// One name that scripts can use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ApiSymbol {
    /// The name as a script writes it.
    pub name: String,
    /// Whether it is read and not called. Luau's own globals count as fields.
    pub is_field: bool,
    /// How it is used, as in `me:jump(height: number?)`.
    pub signature: String,
    /// What it does, as one paragraph of Markdown.
    pub doc: String,
    /// What a message calls each argument, with the argument's Luau type. It is empty for a field.
    pub takes: Vec<(String, String)>,
    /// The Luau type of a field, or of a function's result.
    pub gives: String,
}

/// Describes the arguments of one of the game's functions or actions, in the form of [`ApiSymbol::takes`].
pub fn describe_arguments(kinds: &[Kind]) -> Vec<(String, String)> {
    let numbered = kinds.iter().zip(1..);
    numbered
        .map(|(kind, number)| (format!("argument {number}"), argument_type(*kind).to_owned()))
        .collect()
}

/// Returns every name that can stand in `scope`. The game's names, from `vocabulary`, come first.
pub fn api_symbols(scope: SymbolScope, vocabulary: &Vocabulary) -> Vec<ApiSymbol> {
    let (mut symbols, owners): (_, &[Owner]) = match scope {
        SymbolScope::Global => (library_symbols(), &[Owner::Global]),
        SymbolScope::Body => (game_symbols(vocabulary), &[Owner::Body]),
        SymbolScope::Me => (game_symbols(vocabulary), &[Owner::Body, Owner::Me]),
        SymbolScope::Other => (Vec::new(), &[Owner::Vector, Owner::Node]),
    };
    symbols.extend(defs_of(owners).map(primitive_symbol));
    symbols
}

fn library_symbols() -> Vec<ApiSymbol> {
    let symbol = |name: &str| ApiSymbol {
        name: name.to_owned(),
        is_field: true,
        signature: name.to_owned(),
        doc: "Part of Luau.".to_owned(),
        ..ApiSymbol::default()
    };
    global_names().map(symbol).collect()
}

fn game_symbols(vocabulary: &Vocabulary) -> Vec<ApiSymbol> {
    let fields = vocabulary.fields.iter().map(|field| ApiSymbol {
        name: field.name.to_string(),
        is_field: true,
        signature: format!("body.{}: {:?}", field.name, field.kind),
        doc: field.about.to_string(),
        takes: Vec::new(),
        gives: result_type(field.kind).to_owned(),
    });
    let functions = vocabulary.functions.iter().map(|function| {
        let kinds: Vec<_> = function.takes.iter().map(|kind| format!("{kind:?}")).collect();
        ApiSymbol {
            name: function.name.to_string(),
            is_field: false,
            signature: format!(
                "body:{}({}): {:?}",
                function.name,
                kinds.join(", "),
                function.gives
            ),
            doc: function.about.to_string(),
            takes: describe_arguments(&function.takes),
            gives: result_type(function.gives).to_owned(),
        }
    });
    fields.chain(functions).collect()
}

fn primitive_symbol(def: &PrimitiveDef) -> ApiSymbol {
    let describe = |&ArgumentDef { name, type_name }| {
        let label = if name == "..." { name.to_owned() } else { format!("`{name}`") };
        (label, type_name.to_owned())
    };
    ApiSymbol {
        name: def.name.to_owned(),
        is_field: def.is_field(),
        signature: signature(def),
        doc: one_line(def.doc),
        takes: def.written_arguments().map(describe).collect(),
        gives: def.result_type.to_owned(),
    }
}

/// Returns every function and field that Lurcher adds to Luau, in the order of the reference page.
pub(in crate::script) fn all_defs() -> impl Iterator<Item = &'static PrimitiveDef> {
    FILE_FUNCTIONS.iter().chain(BINDINGS.iter().map(|binding| &binding.def))
}

pub(super) fn defs_of(owners: &[Owner]) -> impl Iterator<Item = &'static PrimitiveDef> {
    all_defs().filter(|def| owners.contains(&def.owner))
}

/// Joins the lines of a text with single spaces.
pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns each argument that a script writes, as `name: type`.
pub(super) fn typed_arguments(def: &PrimitiveDef) -> Vec<String> {
    def.written_arguments()
        .map(|argument| format!("{}: {}", argument.name, argument.type_name))
        .collect()
}

/// Returns how a script uses a primitive, as in `me:jump(height: number?)`.
pub(super) fn signature(def: &PrimitiveDef) -> String {
    let PrimitiveDef { name, result_type, .. } = def;
    let (subject, separator) = match def.owner {
        Owner::Global => ("", ""),
        Owner::Math => ("math", "."),
        Owner::Body => ("body", ":"),
        Owner::Me => ("me", ":"),
        Owner::Vector => ("v", ":"),
        Owner::Node => ("node", ":"),
    };
    if def.is_field() {
        return format!("{subject}.{name}: {result_type}");
    }
    let call = format!("{subject}{separator}{name}({})", typed_arguments(def).join(", "));
    if *result_type == "()" { call } else { format!("{call}: {result_type}") }
}

/// Returns the Luau type of a value of this kind that the game gives to a script.
pub(super) fn result_type(kind: Kind) -> &'static str {
    match kind {
        Kind::Number | Kind::Meters => "number",
        Kind::Bool => "boolean",
        Kind::Text => "string",
        Kind::Point | Kind::Direction => "Vector",
        Kind::Body => "Body",
        Kind::Any => "any",
    }
}

/// Returns the Luau type of a value of this kind that a script gives to the game.
pub(super) fn argument_type(kind: Kind) -> &'static str {
    if kind == Kind::Point { "Vector | Body | Node" } else { result_type(kind) }
}
