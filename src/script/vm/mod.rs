//! The one layer that touches Luau's C API.
//!
//! A Luau error is a C++ exception, and must not unwind through Rust code that owns anything. So a
//! native returns its error, and the trampoline raises it once the native is done. The stack
//! operations offered here raise none: the allocator refuses only while Lua code runs.
#![allow(unsafe_code)]

mod call;
mod heap;
mod loops;
mod meter;
mod slot;
mod stack;

use std::{ffi::c_void, ptr::NonNull};

pub(super) use call::{MAX_TRACED, Outcome, Place, Reply};
pub(super) use loops::SLOTS_PER_STEP;
pub(super) use meter::{Budget, Meter, Stop};
use mlua::ffi;
pub(super) use stack::{Kind, Lua, Shelf, Tag};

#[cfg(panic = "abort")]
compile_error!(
    "Lurcher needs `panic = \"unwind\"`: Luau's errors are C++ exceptions, so with \"abort\" the first \
     error in a script would end the game. Remove `panic = \"abort\"` from the profile in Cargo.toml."
);

/// The Luau in this program is not the one whose private layouts and bytecode Lurcher reads.
#[derive(Debug, thiserror::Error)]
#[error(
    "this program has another Luau than the one that Lurcher was written for: look for a `[patch]` of \
     mlua, mlua-sys or luau0-src, or for `LUAU_CXXFLAGS` that change Luau's types"
)]
pub(super) struct UnknownLuau;

/// One Lua heap. Position 1 of its stack belongs to this layer.
pub(super) struct Vm {
    lua: Lua,
}

// SAFETY: a Luau state is tied to no thread, and nothing outside this value points into it.
unsafe impl Send for Vm {}
// SAFETY: a shared reference gives no access to the state.
unsafe impl Sync for Vm {}

impl Vm {
    /// A VM with Luau's base, `table`, `string`, `math`, `bit32`, `utf8` and `vector` libraries.
    pub fn new(heap_limit: usize) -> Result<Self, UnknownLuau> {
        // With a feature that the game may have on, mlua sets Luau's process-wide flags when it first
        // compiles. No VM may see them change.
        _ = mlua::chunk::Compiler::new().compile("");
        let meter = NonNull::from(Box::leak(Box::new(Meter::new(heap_limit))));
        // SAFETY: the meter outlives the state, and its allocator refuses nothing yet, so none of
        // these calls raises an error.
        let mut vm = unsafe {
            let state = ffi::lua_newstate(heap::allocate, meter.as_ptr().cast());
            let callbacks = &mut *ffi::lua_callbacks(state);
            callbacks.interrupt = Some(meter::interrupt);
            callbacks.onallocate = Some(heap::count_allocation);
            callbacks.useratom = Some(atom);
            ffi::lua_setthreaddata(state, meter.as_ptr().cast::<c_void>());
            ffi::lua_gc(state, ffi::LUA_GCSTOP, 0);
            for open in [
                ffi::luaopen_base,
                ffi::luaopen_table,
                ffi::luaopen_string,
                ffi::luaopen_math,
                ffi::luaopen_bit32,
                ffi::luaopen_utf8,
                ffi::luaopen_vector,
            ] {
                ffi::lua_pushcfunction(state, open);
                ffi::lua_call(state, 0, 0);
            }
            ffi::lua_setlightuserdataname(state, Tag::Body as i32, c"Body".as_ptr());
            ffi::lua_setlightuserdataname(state, Tag::Param as i32, c"Param".as_ptr());
            ffi::lua_setlightuserdataname(state, Tag::Node as i32, c"Node".as_ptr());
            Self { lua: Lua::from_raw(state) }
        };
        if !vm.lua.has_known_layout() || !vm.lua.has_known_tables() {
            return Err(UnknownLuau);
        }
        // SAFETY: the state is live, and its stack is empty.
        unsafe { ffi::lua_pushcfunction(vm.lua.state, call::note_place) };
        vm.lua.push_copy(1);
        vm.lua.shelve(Shelf::Handler);
        Ok(vm)
    }

    pub fn lua(&mut self) -> &mut Lua {
        &mut self.lua
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        // SAFETY: both were made in `new`, and the state goes first because it uses the meter.
        unsafe {
            ffi::lua_close(self.lua.state);
            drop(Box::from_raw(self.lua.meter.as_ptr()));
        }
    }
}

/// Numbers the names of members, so that a method call compares no strings.
unsafe extern "C-unwind" fn atom(
    _: *mut ffi::lua_State,
    text: *const std::ffi::c_char,
    length: usize,
) -> i16 {
    // SAFETY: Luau passes one of its own strings.
    super::api::atom(unsafe { std::slice::from_raw_parts(text.cast(), length) })
}
