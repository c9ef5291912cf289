//! Reads a crate's modules, and finds which module defines each name that another imports.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use syn::{
    Attribute, Item, ItemMod, ItemUse, UseTree, Visibility,
    visit::{self, Visit},
};

/// The names from the crate's root down to a module or an item.
pub type ItemPath = Vec<String>;

/// What one file mentions and defines, apart from its tests.
#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    /// Each path that the file's own code uses, as it is written.
    pub uses: Vec<ItemPath>,
    /// The structs, enums and traits that the file defines.
    pub types: Vec<String>,
    /// Each name that a `use` brings in, with its path as it is written.
    aliases: BTreeMap<String, ItemPath>,
    children: Vec<String>,
}

/// The modules of a crate, by their paths.
pub struct Crate {
    pub modules: BTreeMap<ItemPath, Module>,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        attribute.path().is_ident("cfg")
            && attribute.meta.require_list().unwrap().tokens.to_string().contains("test")
    })
}

/// Adds each name that `tree` imports to `names`, with its whole path.
fn flatten(tree: &UseTree, prefix: &[String], names: &mut Vec<(String, ItemPath)>) {
    let extended = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &extended(&path.ident), names),
        UseTree::Name(name) if name.ident == "self" => {
            names.push((prefix.last().unwrap().clone(), prefix.to_vec()));
        }
        UseTree::Name(name) => names.push((name.ident.to_string(), extended(&name.ident))),
        UseTree::Rename(name) => names.push((name.rename.to_string(), extended(&name.ident))),
        UseTree::Glob(_) => names.push(("*".to_owned(), prefix.to_vec())),
        UseTree::Group(group) => {
            for item in &group.items {
                flatten(item, prefix, names);
            }
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Struct(item) => self.types.push(item.ident.to_string()),
            Item::Enum(item) => self.types.push(item.ident.to_string()),
            Item::Trait(item) => self.types.push(item.ident.to_string()),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if is_for_tests(&item.attrs) {
            return;
        }
        if item.content.is_none() {
            self.children.push(item.ident.to_string());
        }
        visit::visit_item_mod(self, item);
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        let mut names = Vec::new();
        flatten(&item.tree, &[], &mut names);
        for (name, path) in names {
            // A re-export only passes a name on. Whoever imports that name depends on the module that defines it.
            if matches!(item.vis, Visibility::Inherited) {
                self.uses.push(path.clone());
            }
            self.aliases.insert(name, path);
        }
    }

    /// `syn` leaves the contents of a macro unparsed, so the paths there are found in the text of its tokens.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::").replace("\\\"", "");
        // Doc comments are strings here, and a link in one is no import.
        let outside_strings: String = text.split('"').step_by(2).collect();
        for word in outside_strings.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':') {
            if word.contains("::") {
                self.uses.push(word.split("::").map(str::to_owned).collect());
            }
        }
        visit::visit_macro(self, call);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.uses.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

impl Crate {
    /// Reads the crate whose root is the file `root`.
    pub fn read(root: &Path) -> Self {
        let mut source = Self { modules: BTreeMap::new() };
        source.read_module(Vec::new(), root);
        source
    }

    fn read_module(&mut self, path: ItemPath, file: &Path) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        module.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
        for child in &module.children {
            let plain = file.with_file_name(format!("{child}.rs"));
            let in_folder = file.with_file_name(child).join("mod.rs");
            let child_path = [&path[..], std::slice::from_ref(child)].concat();
            self.read_module(child_path, if plain.exists() { &plain } else { &in_folder });
        }
        self.modules.insert(path, module);
    }

    /// The module that defines what `written` names in the module `from`. `None` if it is not in this crate.
    fn definer(&self, from: &[String], written: &[String]) -> Option<ItemPath> {
        let mut at = from.to_vec();
        for (position, name) in written.iter().enumerate() {
            let module = &self.modules[&at];
            if name == "crate" {
                at.clear();
            } else if name == "super" {
                at.pop();
            } else if module.children.contains(name) {
                at.push(name.clone());
            } else if let Some(alias) = module.aliases.get(name) {
                if alias[0] == *name {
                    return None;
                }
                return self.definer(&at, &[alias, &written[position + 1..]].concat());
            } else if name != "self" {
                return (position > 0).then_some(at);
            }
        }
        Some(at)
    }

    /// Each pair of modules of which the first uses something that the second defines.
    pub fn imports(&self) -> BTreeSet<(ItemPath, ItemPath)> {
        let mut imports = BTreeSet::new();
        for (path, module) in &self.modules {
            let definers = module.uses.iter().filter_map(|written| self.definer(path, written));
            imports.extend(definers.filter(|to| to != path).map(|to| (path.clone(), to)));
        }
        imports
    }
}
