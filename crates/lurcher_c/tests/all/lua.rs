//! The tests of `bindings/love/lurcher.lua`, in LuaJIT.

use crate::{
    parity::assert_plays_as_rust_does,
    toolchains::{command, has, run},
};

#[test]
fn the_binding_works_in_luajit() {
    if has("luajit") {
        let folder = tempfile::tempdir().unwrap();
        run(command("luajit").arg("bindings/love/tests/test.lua").arg(folder.path()));
    }
}

#[test]
fn luajit_gets_the_same_intents_as_rust() {
    if has("luajit") {
        assert_plays_as_rust_does("lua", command("luajit").arg("bindings/love/tests/play.lua"));
    }
}
