//! The files that are generated from this crate must not be stale. `LURCHER_BLESS=1` writes them again.

use std::{env, fs};

use crate::toolchains::root;

/// The lines of `lurcher.lua` between which its declarations stand.
const LUA_START: &str = "ffi.cdef [[\n";
const LUA_END: &str = "]]\n";

/// Asserts that the file at `path`, from the repository's root, holds `expected`.
fn assert_is_current(path: &str, expected: &str) {
    if env::var_os("LURCHER_BLESS").is_some() {
        fs::write(root().join(path), expected).unwrap();
    }
    let found = fs::read_to_string(root().join(path)).unwrap();
    assert!(
        found == expected,
        "{path} is stale: run `LURCHER_BLESS=1 cargo test -p lurcher_c generated`"
    );
}

/// Returns the text that `bindings/c/lurcher.h` should have.
pub fn header() -> String {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut bytes = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut bytes);
    String::from_utf8(bytes)
        .unwrap()
        // cbindgen takes `const char *` for the name of a type.
        .replace("const const char * *", "const char *const *")
        .replace("char * ", "char *")
        .replace("LURCHER_UNSET -1.0", "LURCHER_UNSET (-1.0f)")
}

/// Returns the header as LuaJIT takes it: with no comments and no preprocessor, and one declaration to a line.
fn declarations_for_luajit(header: &str) -> String {
    let mut declarations = String::new();
    let mut is_cpp_only = false;
    let mut is_in_struct = false;
    for line in
        header.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"))
    {
        if let Some((name, value)) =
            line.strip_prefix("#define ").and_then(|rest| rest.split_once(' '))
        {
            if value.parse::<u32>().is_ok() {
                declarations += &format!("enum {{ {name} = {value} }};\n");
            }
        } else if line.starts_with('#') {
            is_cpp_only = line == "#ifdef __cplusplus";
        } else if !is_cpp_only {
            is_in_struct = line.ends_with('{') || (is_in_struct && !line.starts_with('}'));
            declarations += line;
            declarations += if line.ends_with(';') && !is_in_struct { "\n" } else { " " };
        }
    }
    declarations
}

#[test]
fn the_header_is_current() {
    assert_is_current("bindings/c/lurcher.h", &header());
}

#[test]
fn the_declarations_in_the_lua_file_are_current() {
    let path = "bindings/love/lurcher.lua";
    let text = fs::read_to_string(root().join(path)).unwrap();
    let (before, rest) = text.split_once(LUA_START).unwrap();
    let (_, after) = rest.split_once(LUA_END).unwrap();
    assert_is_current(
        path,
        &[before, LUA_START, &declarations_for_luajit(&header()), LUA_END, after].concat(),
    );
}
