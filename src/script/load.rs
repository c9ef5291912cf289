//! Runs a file and the modules that it requires, in a VM of their own.

use std::{collections::BTreeMap, sync::Arc};

use mlua::chunk::Compiler;

use super::{
    api, bytecode,
    fault::{Fault, describe, syntax_hint},
    freeze::{Freezer, Refusal},
    host::Host,
    library, memory,
    vm::{Kind, Lua, Outcome, Place, Reply, Shelf, UnknownLuau, Vm},
};
use crate::{
    api::{Limits, Param, Scripts, Source, Vocabulary},
    diagnostic::{Diagnostic, backslash_help, did_you_mean},
};

const MAX_REQUIRE_DEPTH: usize = 32;

/// Each name that a load looked for, with the files that it found. While these stay, so does the result.
#[derive(Debug, Default)]
pub(crate) struct Inputs(BTreeMap<String, Vec<(String, Source)>>, pub(super) Arc<Vocabulary>);

impl Inputs {
    pub fn are_unchanged(&self, scripts: &Scripts) -> bool {
        scripts.vocabulary.as_ref() == Ok(&self.1)
            && self.0.iter().all(|(name, files)| scripts.files_named(name) == *files)
    }

    /// The files that were there.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let mut paths: Vec<&str> =
            self.0.values().flatten().map(|(path, _)| path.as_str()).collect();
        paths.sort_unstable();
        paths.into_iter()
    }
}

/// One load, while it runs.
pub(super) struct Loader {
    pub scripts: Arc<Scripts>,
    pub inputs: Inputs,
    /// What `slider` and its like have declared.
    pub params: Vec<Param>,
    /// Where `behavior` was last called.
    pub declared_at: Option<Place>,
    /// Where each sequence was made, by the identity of its table.
    pub sequences: BTreeMap<usize, Place>,
    pub functions: bytecode::Functions,
    /// Why a file failed. It stands even if the script catches the error.
    pub failure: Option<Diagnostic>,
    /// The files that are running, outermost first.
    running: Vec<String>,
    freezer: Freezer,
}

impl Loader {
    /// A loader, and a VM with all that scripts are given.
    pub fn new(scripts: &Arc<Scripts>, limits: &Limits) -> Result<(Self, Vm), UnknownLuau> {
        let mut vm = Vm::new(limits.heap_bytes)?;
        let lua = vm.lua();
        memory::install(lua);
        library::install(lua);
        api::install(lua);
        library::seal(lua);
        lua.push_table(0, 0);
        lua.shelve(Shelf::Modules);
        library::locked_metatable(lua);
        lua.shelve(Shelf::BehaviorMark);
        library::locked_metatable(lua);
        lua.shelve(Shelf::SequenceMark);
        let vocabulary = scripts.vocabulary.clone().unwrap_or_default();
        lua.meter()
            .has_shadows
            .set(vocabulary.members().any(|name| api::atom(name.as_bytes()) >= 0));
        lua.meter().is_detoured.set(lua.meter().has_shadows.get());
        let mut freezer = Freezer::default();
        freezer.trust(lua, Lua::GLOBALS);
        let loader = Self {
            scripts: scripts.clone(),
            inputs: Inputs(BTreeMap::new(), vocabulary),
            params: Vec::new(),
            declared_at: None,
            sequences: BTreeMap::new(),
            functions: BTreeMap::new(),
            failure: None,
            running: Vec::new(),
            freezer,
        };
        Ok((loader, vm))
    }

    /// The path of the file called `name`, which has no extension.
    pub fn find(&mut self, name: &str) -> Result<Option<String>, Fault> {
        let files = self.scripts.files_named(name);
        self.inputs.0.insert(name.to_owned(), files.clone());
        match &files[..] {
            [(one, _), (other, _), ..] => {
                Err(Fault::new(format!("both {one} and {other} exist")).help("remove one of them"))
            }
            _ => Ok(files.first().map(|(path, _)| path.clone())),
        }
    }

    /// The path that `require(given)` means in the file `from`.
    fn resolve(&mut self, given: &str, from: &str) -> Result<String, Fault> {
        let bare = Scripts::name_of(given).unwrap_or(given).replace('\\', "/");
        let slashed = if bare.contains('/') { bare } else { bare.replace('.', "/") };
        let outside = || {
            Fault::new(format!("\"{given}\" is outside the scripts folder"))
                .help("a script can require only what is in that folder")
        };
        if slashed.starts_with(['/', '@']) || slashed.contains(':') {
            return Err(outside());
        }
        let folder = from.rsplit_once('/').map_or("", |(folder, _)| folder);
        let beside = join(folder, &slashed).ok_or_else(outside)?;
        for name in [Some(beside.clone()), join("", &slashed)].into_iter().flatten() {
            if let Some(path) = self.find(&name)? {
                return Ok(path);
            }
        }
        Err(Fault::new(format!("there is no module \"{given}\""))
            .suggest(backslash_help(given).or_else(|| did_you_mean(&beside, self.scripts.names()))))
    }

    /// Pushes the file as a function.
    fn compile(&mut self, lua: &mut Lua, path: &str, limits: &Limits) -> Result<(), Diagnostic> {
        let whole = |message: &str| Diagnostic::error(&self.scripts.label(path), message);
        let source = match self.scripts.source(path) {
            Some(Ok(source)) => source,
            Some(Err(why)) => return Err(whole(why)),
            None => return Err(whole("there is no such file")),
        };
        if source.len() > limits.script_bytes {
            let most = Limits::size_text(limits.script_bytes);
            return Err(whole(&format!("this script is past the limit of {most}")));
        }
        // Step counts differ between optimization levels, and level 2 hides lines.
        let compiler = Compiler::new()
            .set_optimization_level(1)
            .set_debug_level(2)
            .set_disabled_builtins(library::wrapped())
            .set_mutable_globals(library::INLINED);
        let code = compiler.compile(&**source).map_err(|error| match error {
            mlua::Error::SyntaxError { message, .. } => self.syntax_error(path, source, &message),
            other => whole(&other.to_string()),
        })?;
        let functions =
            bytecode::summaries(&code).ok_or_else(|| whole(&UnknownLuau.to_string()))?;
        self.functions.insert(path.to_owned(), functions);
        if !lua.load(path, &code) {
            return Err(whole(&describe(lua, -1)));
        }
        Ok(())
    }

    fn syntax_error(&self, path: &str, source: &str, text: &str) -> Diagnostic {
        let (line, message) = text.trim_start_matches(':').split_once(": ").unwrap_or(("1", text));
        let line = line.parse().unwrap_or(1).clamp(1, source.lines().count().max(1));
        let hint = source.lines().nth(line - 1).and_then(syntax_hint);
        let place = Place { path: path.to_owned(), line: line as u32 };
        Fault::new(message).suggest(hint).at(&self.scripts, &place)
    }

    pub fn diagnose(&self, (fault, place): Refusal, path: &str) -> Diagnostic {
        fault.at(&self.scripts, &place.unwrap_or(Place { path: path.to_owned(), line: 1 }))
    }
}

/// `path` as seen from `folder`, or `None` if it leaves the root.
fn join(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Runs a file, and leaves what it returned on top of the stack, frozen. On a fault, the reason is
/// in the loader's `failure`.
pub(super) fn run_file(lua: &mut Lua, host: &mut Host, path: &str) -> Result<(), Fault> {
    let limits = host.limits;
    let loader = host.loader("require")?;
    let mut result = loader.compile(lua, path, limits);
    if result.is_ok() {
        loader.running.push(path.to_owned());
        let fine = lua.call(host, 0, Some(1));
        let loader = host.loader("require")?;
        loader.running.pop();
        let refusal = if fine {
            loader.freezer.freeze(lua, &loader.functions).err()
        } else {
            Some(Fault::caught(lua, &loader.scripts, limits))
        };
        result = refusal.map_or(Ok(()), |refusal| Err(loader.diagnose(refusal, path)));
    }
    let failure = &mut host.loader("require")?.failure;
    *failure = failure.take().or(result.err());
    failure.as_ref().map_or(Ok(()), |failure| Err(Fault::new(&failure.message)))
}

pub(super) fn require(lua: &mut Lua, host: &mut Host) -> Outcome {
    library::charge(lua, 20)?;
    let loader = host.loader("require")?;
    let Some(given) = lua.bytes(1).filter(|given| given.len() < 1000).and(lua.text(1)) else {
        return Err(Fault::new(format!("`require` needs a path, not {}", describe(lua, 1))));
    };
    if let Some(failure) = &loader.failure {
        return Err(Fault::new(&failure.message));
    }
    let from = lua.place().map(|place| place.path).unwrap_or_default();
    let path = loader.resolve(&given, &from)?;
    if let Some(first) = loader.running.iter().position(|running| *running == path) {
        let cycle = loader.running[first..].join(" -> ");
        return Err(Fault::new(format!("these files require each other: {cycle} -> {path}"))
            .help("move what they share into a third file"));
    }
    if loader.running.len() > MAX_REQUIRE_DEPTH {
        return Err(Fault::new(format!("modules are past the limit of {MAX_REQUIRE_DEPTH} deep")));
    }
    let modules = lua.unshelve(Shelf::Modules);
    if lua.field(modules, &path) == Kind::Nil {
        run_file(lua, host, &path)?;
        if lua.kind(-1) == Kind::Nil {
            return Err(Fault::new(format!("the module {path} returns nothing"))
                .help("end it with `return` and its table"));
        }
        lua.push_copy(-1);
        lua.set_field(modules, &path);
    }
    Ok(Reply::values(1))
}

/// Whether Luau takes this text, which also bounds how deeply it nests.
pub fn compiles(text: &str) -> bool {
    Compiler::new().compile(text).is_ok()
}
