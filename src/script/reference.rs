//! The reference page and the type definitions, written from the declared entries.

use super::api::{ENTRIES, Entry, Owner};
use crate::api::{Kind, Value, Vocabulary};

fn entries(owners: &[Owner]) -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().copied().filter(|entry| owners.contains(&entry.owner))
}

fn doc(entry: &Entry) -> String {
    entry.doc.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The arguments that a script writes, after `first`.
fn arguments(entry: &Entry, first: Option<&str>) -> String {
    let written = entry.arguments.iter().filter(|(name, _)| *name != "this");
    let written = written.map(|(name, luau)| format!("{name}: {luau}"));
    first.map(str::to_owned).into_iter().chain(written).collect::<Vec<_>>().join(", ")
}

fn signature(entry: &Entry) -> String {
    let Entry { name, result, .. } = entry;
    let (subject, call) = match entry.owner {
        Owner::Global => ("", ""),
        Owner::Math => ("math", "."),
        Owner::Body => ("body", ":"),
        Owner::Me => ("me", ":"),
        Owner::Vector => ("v", ":"),
        Owner::Node => ("node", ":"),
    };
    match (entry.is_field, *result) {
        (true, _) => format!("{subject}.{name}: {result}"),
        (false, "()") => format!("{subject}{call}{name}({})", arguments(entry, None)),
        (false, _) => format!("{subject}{call}{name}({}): {result}", arguments(entry, None)),
    }
}

/// Where a name of the API can stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SymbolScope {
    Global,
    Body,
    Me,
    /// A vector or a node.
    Other,
}

/// One name, for completion, for help and for static checks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ApiSymbol {
    pub name: String,
    pub is_field: bool,
    pub signature: String,
    pub doc: String,
    /// What a message calls each argument, with its Luau type. Empty for a field.
    pub takes: Vec<(String, String)>,
    /// The Luau type of a field, or of what a function gives.
    pub gives: String,
}

/// As [`ApiSymbol::takes`], for one of the game's functions or actions.
pub fn takes(kinds: &[Kind]) -> Vec<(String, String)> {
    kinds
        .iter()
        .zip(1..)
        .map(|(kind, at)| (format!("argument {at}"), luau_type(*kind, true).to_owned()))
        .collect()
}

pub fn words(scope: SymbolScope, vocabulary: &Vocabulary) -> Vec<ApiSymbol> {
    let owners: &[Owner] = match scope {
        SymbolScope::Global => &[Owner::Global],
        SymbolScope::Body => &[Owner::Body],
        SymbolScope::Me => &[Owner::Body, Owner::Me],
        SymbolScope::Other => &[Owner::Vector, Owner::Node],
    };
    let word = |name: &str, is_field, signature, doc: &str| ApiSymbol {
        name: name.to_owned(),
        is_field,
        signature,
        doc: doc.to_owned(),
        ..ApiSymbol::default()
    };
    let mut words = Vec::new();
    if owners.contains(&Owner::Body) {
        words.extend(vocabulary.fields.iter().map(|own| {
            let signature = format!("body.{}: {:?}", own.name, own.kind);
            ApiSymbol {
                gives: luau_type(own.kind, false).to_owned(),
                ..word(&own.name, true, signature, &own.about)
            }
        }));
        let listed = |kinds: &[Kind]| {
            kinds.iter().map(|kind| format!("{kind:?}")).collect::<Vec<_>>().join(", ")
        };
        words.extend(vocabulary.functions.iter().map(|own| {
            let signature = format!("body:{}({}): {:?}", own.name, listed(&own.takes), own.gives);
            let gives = luau_type(own.gives, false).to_owned();
            ApiSymbol {
                takes: takes(&own.takes),
                gives,
                ..word(&own.name, false, signature, &own.about)
            }
        }));
    } else if scope == SymbolScope::Global {
        words.extend(
            super::library::globals()
                .map(|name| word(name, true, name.to_owned(), "Part of Luau.")),
        );
    }
    words.extend(entries(owners).map(|entry| {
        let written = entry.arguments.iter().filter(|(name, _)| *name != "this");
        let quoted = |name: &str| if name == "..." { name.to_owned() } else { format!("`{name}`") };
        ApiSymbol {
            takes: written.map(|(name, luau)| (quoted(name), (*luau).to_owned())).collect(),
            gives: entry.result.to_owned(),
            ..word(entry.name, entry.is_field, signature(entry), &doc(entry))
        }
    }));
    words
}

/// The reference page of all that Lurcher gives to scripts, in Markdown.
pub fn lua_reference() -> String {
    let mut page = "# Lua reference\n\n\
        <!-- Generated from the declarations in src/script/api. -->\n\n\
        All that Lurcher adds to Luau. A `Point` is a vector, a body or a node, and `?` marks what may be \
        nil.\nIn the examples, `player` is a body and `node` a node. [Scripting](scripting.md) explains how the parts \
        fit.\n"
        .to_owned();
    for (title, owners) in [
        ("Functions", &[Owner::Global, Owner::Math][..]),
        ("Any body", &[Owner::Body]),
        ("Only `me`", &[Owner::Me]),
        ("Nodes", &[Owner::Node]),
        ("Vectors", &[Owner::Vector]),
    ] {
        page += &format!("\n## {title}\n");
        for entry in entries(owners) {
            let (signature, doc, example) = (signature(entry), doc(entry), entry.example);
            page += &format!("\n### `{signature}`\n\n{doc}\n\n```lua\n{example}\n```\n");
        }
    }
    page
}

fn luau_type(kind: Kind, is_argument: bool) -> &'static str {
    match kind {
        Kind::Number | Kind::Meters => "number",
        Kind::Bool => "boolean",
        Kind::Text => "string",
        Kind::Point if is_argument => "Vector | Body | Node",
        Kind::Point | Kind::Direction => "Vector",
        Kind::Body => "Body",
        Kind::Any => "any",
    }
}

/// The game's fields and functions, as members of `Body`.
fn own_members(vocabulary: &Vocabulary) -> String {
    let about = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let given = |kind, default: &Value| {
        format!("{}{}", luau_type(kind, false), if *default == Value::Nil { "?" } else { "" })
    };
    let fields = vocabulary.fields.iter().map(|own| {
        format!("  --- {}\n  {}: {}\n", about(&own.about), own.name, given(own.kind, &own.default))
    });
    let functions = vocabulary.functions.iter().map(|own| {
        let takes: String = own
            .takes
            .iter()
            .zip(1..)
            .map(|(kind, at)| format!(", a{at}: {}", luau_type(*kind, true)))
            .collect();
        format!(
            "  --- {}\n  function {}(self{takes}): {}\n",
            about(&own.about),
            own.name,
            given(own.gives, &own.default)
        )
    });
    fields.chain(functions).collect()
}

/// Type definitions of Lurcher's words and the game's, as the text of a `.d.luau` file for luau-lsp.
pub fn lua_definitions(vocabulary: &Vocabulary) -> String {
    let member = |entry: &Entry| {
        let Entry { name, result, .. } = entry;
        let declaration = match entry.is_field {
            true => format!("{name}: {result}"),
            false => format!("function {name}({}): {result}", arguments(entry, Some("self"))),
        };
        format!("  --- {}\n  {declaration}\n", doc(entry)).replace("Point", "Vector | Body | Node")
    };
    let is_shadowed = |entry: &Entry| {
        matches!(entry.owner, Owner::Body | Owner::Me)
            && vocabulary.members().any(|name| name == entry.name)
    };
    let members = |owner| {
        entries(&[owner]).filter(|entry| !is_shadowed(entry)).map(member).collect::<String>()
    };
    let function = |entry: &Entry| {
        let (name, arguments, result) = (entry.name, arguments(entry, None), entry.result);
        format!("--- {}\ndeclare function {name}({arguments}): {result}\n", doc(entry))
    };
    // Editors know `print` and `require`, and follow the latter's paths.
    let own = entries(&[Owner::Global]).filter(|entry| !["print", "require"].contains(&entry.name));
    format!(
        "-- Written by `lurcher definitions`. Run that again when content/game.ron changes.\n\n\
         declare extern type Vector with\n{}  \
           function __add(self, other: Vector): Vector\n  \
           function __sub(self, other: Vector): Vector\n  \
           function __mul(self, other: number | Vector): Vector\n  \
           function __div(self, other: number | Vector): Vector\n  \
           function __unm(self): Vector\nend\n\n\
         declare extern type Body with\n{}end\n\n\
         declare extern type Me extends Body with\n{}end\n\n\
         declare extern type Node with\n{}end\n\n\
         declare extern type Param with end\n\n\
         export type Point = Vector | Body | Node\n\
         export type Weights = {{ [string]: number }}\n\
         export type Terms = {{ tags: Weights?, sight: Weights?, route: number? }}\n\
         export type Step = {{ kind: string, takeoff: Vector, landing: Vector, speed: number, \
           jump: number, climb: number, cost: number }}\n\
         export type Named = {{ [string]: any }}\n\
         export type State = (me: Me, p: Named, mem: Named) -> ...string?\n\
         export type Handler = (me: Me, p: Named, mem: Named, event: Named) -> ...string?\n\
         export type States = {{ [string]: State }}\n\
         export type Behavior = {{ states: States, enter: States, exit: States, \
         on: {{ [string]: Handler }}, always: State? }}\n\
         export type Declaration = {{ start: string?, params: Named?, memory: Named?, \
         states: States?, extends: Behavior?, body: (Named | false)?, group: string?, \
         think_rate: number?, formerly: {{ states: Named?, memory: Named?, params: Named? }}?, \
         presets: {{ [string]: Named }}? }}\n\n{}",
        members(Owner::Vector),
        members(Owner::Body) + &own_members(vocabulary),
        members(Owner::Me),
        members(Owner::Node),
        own.map(function).collect::<String>(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Body, Config, Frame, Level, Node, Runtime, Scripts, Severity, View, Wall};

    /// A new function needs a use in a new frozen script.
    #[test]
    fn a_frozen_script_uses_every_entry() {
        let frozen = include_str!("../../tests/frozen/scripts/every_word_v1.lua");
        let words: Vec<_> = frozen.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        ENTRIES.iter().for_each(|entry| assert!(words.contains(&entry.name), "{}", entry.name));
    }

    #[test]
    fn every_example_runs_and_uses_its_entry() {
        for entry in ENTRIES.iter() {
            let at_file_level =
                matches!(entry.result, "Param" | "Behavior" | "State") || entry.name == "require";
            let (top, state) =
                if at_file_level { (entry.example, "") } else { ("", entry.example) };
            let source = format!(
                "{top}\nreturn behavior {{ states = {{ run = sequence {{ function(me)
                    local player, node = me:nearest('player'), me:node('top')\n{state}\nend }} }} }}"
            );
            let mut ai = Runtime::new(Config::default()).unwrap();
            let scripts = Scripts::new()
                .with("example", &source)
                .with("lib/aim", "return {}")
                .with("hunter", include_str!("../../scripts/hunter.lua"));
            ai.load(&scripts.with_vocabulary(Vocabulary::new().with_action(
                "slash",
                &[Kind::Number],
                1.0,
            )))
            .unwrap();
            let mut level = Level::new(View::Platformer);
            level.walls.push(Wall::new((-9.0, -1.0), (9.0, 0.0)));
            level.nodes.push(Node::new("top", (5.0, 0.0)));
            ai.set_level(level).unwrap();
            ai.attach(1, "example").unwrap();
            let player = Body::new(2, (3.0, 4.0)).with_tag("player");
            ai.tick(&Frame::new(0.1).with_body(Body::new(1, (0.0, 0.0))).with_body(player))
                .unwrap();
            let mut said = ai.take_diagnostics();
            said.retain(|diagnostic| diagnostic.severity == Severity::Error);
            assert_eq!(said, [], "{}", entry.name);
            assert!(entry.example.contains(entry.name), "{}", entry.name);
        }
    }
}
