//! Gives the shared library a name that does not depend on where it was built, and keeps it loaded.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The tests use the host's toolchains, which cannot load a library for another platform.
    println!("cargo::rustc-env=LURCHER_IS_NATIVE={}", env::var("HOST") == env::var("TARGET"));
    match env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "windows" => {}
        "macos" | "ios" => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/liblurcher_c.dylib")
        }
        // A runtime's threads end a little after it does, so their code must stay when a host closes the library.
        _ => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,liblurcher_c.so,-z,nodelete"),
    }
}
