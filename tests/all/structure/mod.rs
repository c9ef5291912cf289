//! The rules of docs/architecture.md, held against the source.

mod source;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    sync::LazyLock,
};

use source::{Crate, ItemPath};

/// Each of the library's modules may import only those before it.
const LIBRARY_ORDER: [&str; 19] = [
    "body_id",
    "prefetch",
    "math",
    "diagnostic",
    "api",
    "level",
    "mind",
    "steer",
    "space",
    "movement",
    "nav",
    "luau",
    "script",
    "record",
    "live",
    "runtime",
    "introspect",
    "project",
    "inspector",
];

/// The same for the modules in `tools`.
const TOOLS_ORDER: [&str; 11] = [
    "scenario",
    "replay",
    "sandbox",
    "mirror",
    "world",
    "session",
    "attach",
    "analysis",
    "import_setup",
    "workbench",
    "cli",
];

/// The same for the folders in `script`.
const SCRIPT_ORDER: [&str; 6] = ["context", "primitives", "bind", "load", "batched", "exec"];

/// Crates that only one folder may name.
const CRATE_OWNERS: [(&str, &str); 7] = [
    ("mlua", "src/luau"),
    ("mlua_sys", "src/luau"),
    ("notify", "src/project"),
    ("rapier2d", "src/tools/sandbox"),
    ("full_moon", "src/tools/analysis"),
    ("eframe", "src/tools/workbench"),
    ("clap", "src/tools/cli"),
];

static LIBRARY: LazyLock<Crate> = LazyLock::new(|| Crate::read(Path::new("src/lib.rs")));
static PROGRAM: LazyLock<Crate> = LazyLock::new(|| Crate::read(Path::new("src/main.rs")));

/// The imports that go from a module of `order` to a later one. Those modules are in the folder `parent`, or with `None`
/// at the crate's root.
fn imports_against(
    source: &Crate,
    parent: Option<&str>,
    order: &[&str],
) -> Vec<(ItemPath, ItemPath)> {
    let rank = |path: &ItemPath| {
        let name = match (parent, path.as_slice()) {
            (None, [name, ..]) => name,
            (Some(parent), [first, name, ..]) if first == parent => name,
            _ => return None,
        };
        Some(order.iter().position(|listed| listed == name).expect("each module is in the order"))
    };
    let goes_forward = |(from, to): &(ItemPath, ItemPath)| match (rank(from), rank(to)) {
        (Some(from), Some(to)) => from < to,
        _ => false,
    };
    source.imports().into_iter().filter(goes_forward).collect()
}

/// The files and folders that import themselves by way of their siblings. With `counts_mod_rs`, a folder's `mod.rs`
/// is one of those siblings.
fn in_circles(source: &Crate, counts_mod_rs: bool) -> Vec<String> {
    let mut edges: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (from, to) in source.imports() {
        let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
        if !counts_mod_rs && (shared == from.len() || shared == to.len()) {
            continue;
        }
        let sibling = |path: &ItemPath| match path.get(..=shared) {
            Some(path) => path.join("/"),
            None => format!("{}/mod.rs", path.join("/")),
        };
        edges.entry(sibling(&from)).or_default().insert(sibling(&to));
    }

    let reaches_itself = |start: &&String| {
        let mut seen = BTreeSet::new();
        let mut open = vec![*start];
        while let Some(next) = open.pop() {
            open.extend(edges.get(next).into_iter().flatten().filter(|to| seen.insert(*to)));
        }
        seen.contains(start)
    };
    edges.keys().filter(reaches_itself).cloned().collect()
}

#[test]
fn a_module_imports_only_earlier_ones() {
    assert_eq!(imports_against(&LIBRARY, None, &LIBRARY_ORDER), []);
    assert_eq!(imports_against(&LIBRARY, Some("script"), &SCRIPT_ORDER), []);
    assert_eq!(imports_against(&PROGRAM, Some("tools"), &TOOLS_ORDER), []);
}

#[test]
fn no_siblings_import_each_other_in_a_circle() {
    assert_eq!(in_circles(&LIBRARY, false), [""; 0]);
    assert_eq!(in_circles(&PROGRAM, false), [""; 0]);
}

#[test]
fn the_script_layer_has_no_circle_even_through_a_mod_rs() {
    let mut circles = in_circles(&LIBRARY, true);
    circles.retain(|path| path.starts_with("script/"));
    assert_eq!(circles, [""; 0]);
}

#[test]
fn a_circle_is_found_behind_a_reexport_and_in_a_path_that_is_not_imported() {
    for hen in [
        "pub struct Hen(Vec<super::egg::Egg>);",
        "pub struct Hen; primitives!(fn lay() -> super::egg::Egg {});",
        "pub struct Hen; macro_rules! lay { () => { $crate::egg::Egg } }",
    ] {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("lib.rs", "mod egg; mod hen; mod fox; pub use hen::Hen;"),
            ("egg.rs", "use crate::Hen; pub struct Egg(Hen);"),
            ("hen.rs", hen),
            ("fox.rs", "use crate::{egg::Egg, Hen};"),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let source = Crate::read(&folder.path().join("lib.rs"));
        assert_eq!(in_circles(&source, false), ["egg", "hen"], "{hen}");
        let egg_to_hen = (vec!["egg".to_owned()], vec!["hen".to_owned()]);
        assert_eq!(imports_against(&source, None, &["egg", "hen", "fox"]), [egg_to_hen]);
    }
}

#[test]
fn an_order_within_a_folder_is_checked_too() {
    let mut reversed = SCRIPT_ORDER;
    reversed.reverse();
    assert_ne!(imports_against(&LIBRARY, Some("script"), &reversed), []);
}

/// The compiler refuses a private item of another crate. So it is enough that the tools are not compiled as part of
/// the library, that they compile none of its source, and that it has no hidden door.
#[test]
fn the_tools_use_only_the_public_api() {
    for module in LIBRARY.modules.values() {
        let (file, text) = (&module.file, fs::read_to_string(&module.file).unwrap());
        assert!(!file.starts_with("src/tools"), "{file:?} is in the library");
        for banned in ["doc(hidden)", "dead_code", "feature = \"cli\"", "feature = \"workbench\""] {
            assert!(!text.contains(banned), "{file:?} has {banned}");
        }
    }
    for (path, module) in &PROGRAM.modules {
        let (file, text) = (&module.file, fs::read_to_string(&module.file).unwrap());
        assert!(path.is_empty() || file.starts_with("src/tools"), "{file:?} is in the program");
        assert!(
            !text.contains("#[path") && !text.contains("include!("),
            "{file:?} takes in other source"
        );
    }
}

#[test]
fn luau_knows_nothing_of_scripts_and_primitives_nothing_of_luau() {
    let imports = LIBRARY.imports();
    let is_in = |path: &ItemPath, folder: &str| (path.join("/") + "/").starts_with(folder);
    for folder in ["luau/", "script/primitives/"] {
        assert!(imports.iter().any(|(from, _)| is_in(from, folder)), "{folder} has moved");
    }
    for (from, to) in &imports {
        assert!(!is_in(from, "luau/") || is_in(to, "luau/"), "{from:?} imports {to:?}");
        assert!(
            !is_in(from, "script/primitives/") || !is_in(to, "luau/"),
            "{from:?} imports {to:?}"
        );
    }
}

#[test]
fn each_large_dependency_stays_in_one_folder() {
    for module in LIBRARY.modules.values().chain(PROGRAM.modules.values()) {
        for (name, owner) in CRATE_OWNERS {
            let is_used = module.uses.iter().any(|path| path[0] == name);
            assert!(!is_used || module.file.starts_with(owner), "{:?} uses {name}", module.file);
        }
    }
}

#[test]
fn no_type_name_means_two_things() {
    let mut files_by_name: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for module in LIBRARY.modules.values().chain(PROGRAM.modules.values()) {
        for name in &module.types {
            files_by_name.entry(name.clone()).or_default().push(module.file.clone());
        }
    }
    assert!(files_by_name.contains_key("Runtime") && files_by_name.contains_key("Sandbox"));
    files_by_name.retain(|_, files| files.len() > 1);
    assert_eq!(files_by_name, BTreeMap::new());
}

#[test]
fn every_file_that_the_architecture_page_names_exists() {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let quoted = page.split('`').skip(1).step_by(2);
    let is_path =
        |text: &&str| text.contains('/') && (text.ends_with(".rs") || text.ends_with('/'));
    let paths: Vec<&str> = quoted.filter(is_path).collect();
    assert!(paths.len() > 50, "{paths:?}");
    for path in paths {
        assert!(Path::new("src").join(path).exists() || Path::new(path).exists(), "{path}");
    }
}
