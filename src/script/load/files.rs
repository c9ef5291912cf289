//! Runs a file, and finds and runs the modules that it requires.

use super::{compile::push_file, freeze::freeze};
use crate::{
    api::Scripts,
    diagnostic::{backslash_help, did_you_mean},
    luau::{LuaType, NativeReturn},
    script::{
        bind::{Host, Lua, MODULES, NativeResult, caught_error, charge, describe},
        context::{Fault, Loader},
    },
};

const REQUIRE_STEPS: usize = 20;
const MAX_REQUIRE_DEPTH: usize = 32;
const MAX_PATH_BYTES: usize = 999;

/// Runs a file, and leaves what it returned on top of the stack, frozen. After a fault, the full
/// reason is in the loader's `failure`.
pub(super) fn run_file(lua: &mut Lua, host: &mut Host, path: &str) -> Result<(), Fault> {
    let limits = host.limits;
    let loader = host.phase.loader("require")?;

    let mut result = push_file(lua, loader, path, limits);
    if result.is_ok() {
        loader.running_files.push(path.to_owned());
        let has_succeeded = lua.call(host, 0, Some(1));
        let loader = host.phase.loader("require")?;
        loader.running_files.pop();

        let frozen = if has_succeeded {
            freeze(lua, loader)
        } else {
            Err(caught_error(lua, &loader.scripts, limits))
        };
        result = frozen.map_err(|fault| fault.into_diagnostic(&loader.scripts, path));
    }

    // The first failure is the cause of any later ones.
    let loader = host.phase.loader("require")?;
    if loader.failure.is_none() {
        loader.failure = result.err();
    }
    fail_if_load_has_failed(loader)
}

/// The Lua function `require`. A module runs only once in a VM.
pub(super) fn require(lua: &mut Lua, host: &mut Host) -> NativeResult {
    charge(lua, REQUIRE_STEPS)?;
    let loader = host.phase.loader("require")?;
    if lua.type_of(1) != LuaType::Text || lua.length(1) > MAX_PATH_BYTES {
        return Err(Fault::new(format!("`require` needs a path, not {}", describe(lua, 1))));
    }
    fail_if_load_has_failed(loader)?;

    let given = lua.text(1).unwrap_or_default();
    let requiring_file = lua.current_line().map(|line| line.path).unwrap_or_default();
    let path = resolve(loader, &given, &requiring_file)?;
    check_nesting(&loader.running_files, &path)?;

    let modules = lua.push_registry(MODULES);
    if lua.push_field(modules, &path) == LuaType::Nil {
        run_file(lua, host, &path)?;
        if lua.is_nil(-1) {
            return Err(Fault::new(format!("the module {path} returns nothing"))
                .help("end it with `return` and its table"));
        }
        lua.push_copy(-1);
        lua.set_field(modules, &path);
    }
    Ok(NativeReturn::values(1))
}

fn fail_if_load_has_failed(loader: &Loader) -> Result<(), Fault> {
    match &loader.failure {
        Some(failure) => Err(Fault::new(&failure.message)),
        None => Ok(()),
    }
}

/// Fails if running the file at `path` would close a cycle of modules, or nest them too deeply.
fn check_nesting(running_files: &[String], path: &str) -> Result<(), Fault> {
    if let Some(first) = running_files.iter().position(|running| running == path) {
        let cycle = running_files[first..].join(" -> ");
        return Err(Fault::new(format!("these files require each other: {cycle} -> {path}"))
            .help("move what they share into a third file"));
    }
    if running_files.len() > MAX_REQUIRE_DEPTH {
        return Err(Fault::new(format!("modules are past the limit of {MAX_REQUIRE_DEPTH} deep")));
    }
    Ok(())
}

/// Returns the path that `require(given)` means in `requiring_file`. It looks beside that file first,
/// and then at the root of the scripts folder.
fn resolve(loader: &mut Loader, given: &str, requiring_file: &str) -> Result<String, Fault> {
    let outside = || {
        Fault::new(format!("\"{given}\" is outside the scripts folder"))
            .help("a script can require only what is in that folder")
    };

    let mut name = Scripts::name_of(given).unwrap_or(given).replace('\\', "/");
    if !name.contains('/') {
        name = name.replace('.', "/");
    }
    if name.starts_with(['/', '@']) || name.contains(':') {
        return Err(outside());
    }

    let folder = requiring_file.rsplit_once('/').map_or("", |(folder, _)| folder);
    let beside = join(folder, &name).ok_or_else(outside)?;
    if let Some(path) = loader.find_file(&beside)? {
        return Ok(path);
    }
    if let Some(at_root) = join("", &name)
        && let Some(path) = loader.find_file(&at_root)?
    {
        return Ok(path);
    }

    let help = backslash_help(given).or_else(|| did_you_mean(&beside, loader.scripts.names()));
    Err(Fault::new(format!("there is no module \"{given}\"")).suggest(help))
}

/// Returns `path` as seen from `folder`, or `None` if it leaves the scripts folder.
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
