//! Writes the reference page, `docs/lua.md`, from the declarations of the primitives.

use super::symbols::{defs_of, one_line, signature};
use crate::script::primitives::declare::Owner;

const INTRODUCTION: &str = "# Lua reference\n\n\
    <!-- Generated from the declarations in src/script/primitives. -->\n\n\
    This page lists every function and field that Lurcher adds to Luau, each with an example. \
    [Scripting](scripting.md)\nexplains how they fit together.\n\n\
    A `Point` is a vector, a body or a node, and `?` marks a value that may be nil. In the examples, \
    `player` is a body\nand `node` is a node.\n";

const SECTIONS: [(&str, &[Owner]); 5] = [
    ("Functions", &[Owner::Global, Owner::Math]),
    ("Any body", &[Owner::Body]),
    ("Only `me`", &[Owner::Me]),
    ("Nodes", &[Owner::Node]),
    ("Vectors", &[Owner::Vector]),
];

/// Returns the reference page of all that Lurcher gives to scripts, in Markdown.
pub fn lua_reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    for (title, owners) in SECTIONS {
        page += &format!("\n## {title}\n");
        for def in defs_of(owners) {
            page += &format!("\n### `{}`\n\n{}\n\n", signature(def), one_line(def.doc));
            page += &format!("```lua\n{}\n```\n", def.example);
        }
    }
    page
}
