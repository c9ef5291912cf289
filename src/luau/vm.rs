//! Makes and closes a VM, and installs the callbacks that hold it to its budget.

use std::{
    ffi::{c_char, c_int},
    marker::PhantomData,
    panic::catch_unwind,
    ptr::NonNull,
    slice,
};

use mlua::ffi;

use super::{
    call::{ERROR_HANDLER_POSITION, Embedder, LuaThread, discard_panic},
    compile::is_valid_source,
    debug, gc, layout,
    stack::Stack,
    tables::RegistrySlot,
    vm_state::{self, AtomCallback, VmState},
};

/// The Luau in this program is not the one whose private layouts and bytecode Lurcher reads.
#[derive(Debug, thiserror::Error)]
#[error(
    "this program has another Luau than the one that Lurcher was written for: look for a `[patch]` of \
     mlua, mlua-sys or luau0-src, or for `LUAU_CXXFLAGS` that change Luau's types"
)]
pub(crate) struct UnknownLuau;

/// One Lua heap, with one thread.
///
/// Position 1 of its stack holds the error handler. If that is popped or replaced, errors no longer
/// report their lines.
pub(crate) struct Vm<E> {
    state: *mut ffi::lua_State,
    vm_state: NonNull<VmState>,
    embedder: PhantomData<fn(E) -> E>,
}

// SAFETY: a Luau state is tied to no thread, nothing outside this value points into it, and natives
// are `Send`.
unsafe impl<E> Send for Vm<E> {}
// SAFETY: a shared reference gives no access to the state.
unsafe impl<E> Sync for Vm<E> {}

impl<E: Embedder> Vm<E> {
    /// Makes a VM with Luau's base, `table`, `string`, `math`, `bit32`, `utf8` and `vector` libraries.
    ///
    /// Lua code cannot grow the heap past `heap_limit` bytes. `atom` gives a name a small number, or
    /// -1. Luau asks once for each string, so a method call can be dispatched with no comparing of names.
    pub fn new(heap_limit: usize, atom: AtomCallback) -> Result<Self, UnknownLuau> {
        // With a feature that the game may have on, mlua sets Luau's process-wide flags when it first
        // compiles. No VM may see them change.
        is_valid_source("");

        let vm_state = NonNull::from(Box::leak(Box::new(VmState::new(heap_limit, atom))));
        // SAFETY: the `VmState` outlives the Lua state, and its allocator refuses nothing yet.
        let state = unsafe { ffi::lua_newstate(vm_state::allocate, vm_state.as_ptr().cast()) };
        let mut vm = Self { state, vm_state, embedder: PhantomData };

        // SAFETY: the state is new, and no allocation is refused, so none of these calls raises an
        // error. The callbacks rely on the layout, so they are installed after it has been checked.
        unsafe {
            ffi::lua_gc(state, ffi::LUA_GCSTOP, 0);
            ffi::lua_setthreaddata(state, vm_state.as_ptr().cast());
            if !layout::matches(state, vm_state.as_ptr().cast()) {
                return Err(UnknownLuau);
            }

            let callbacks = &mut *ffi::lua_callbacks(state);
            callbacks.interrupt = Some(interrupt);
            callbacks.onallocate = Some(gc::count_allocation);
            callbacks.useratom = Some(assign_atom);

            for open_library in [
                ffi::luaopen_base,
                ffi::luaopen_table,
                ffi::luaopen_string,
                ffi::luaopen_math,
                ffi::luaopen_bit32,
                ffi::luaopen_utf8,
                ffi::luaopen_vector,
            ] {
                ffi::lua_pushcfunction(state, open_library);
                ffi::lua_call(state, 0, 0);
            }
            ffi::lua_pushcfunction(state, debug::record_error_line);
        }
        vm.lua().push_copy(ERROR_HANDLER_POSITION);
        vm.lua().set_registry(RegistrySlot::ERROR_HANDLER);
        Ok(vm)
    }

    #[inline(always)]
    pub fn lua(&mut self) -> &mut LuaThread<E> {
        // SAFETY: the state is this VM's, and `&mut self` shows that nothing else uses it.
        unsafe { LuaThread::from_raw(self.state) }
    }
}

impl<E> Drop for Vm<E> {
    fn drop(&mut self) {
        // SAFETY: both were made in `new`. The Lua state goes first, because it uses the `VmState`.
        unsafe {
            ffi::lua_close(self.state);
            drop(Box::from_raw(self.vm_state.as_ptr()));
        }
    }
}

/// Luau calls this for each loop iteration and each call. It raises an error once the budget is spent.
unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collector_phase: c_int) {
    // The collector calls this too.
    if collector_phase >= 0 {
        return;
    }
    // SAFETY: this is Luau's interrupt, in which it allows an error. Nothing in this frame has a destructor.
    unsafe {
        let stack = Stack::from_raw(state);
        let steps = 1 + stack.intercept_loop();
        if !stack.meter().charge(steps) {
            ffi::lua_rawcheckstack(state, 1);
            ffi::lua_pushnil(state);
            ffi::lua_error(state);
        }
    }
}

/// Luau calls this the first time that it needs the atom of a string.
unsafe extern "C-unwind" fn assign_atom(
    state: *mut ffi::lua_State,
    text: *const c_char,
    length: usize,
) -> i16 {
    // SAFETY: only a `Vm` has this callback.
    let atom = unsafe { Stack::from_raw(state) }.vm_state().atom;
    // SAFETY: Luau passes one of its own strings.
    let name = unsafe { slice::from_raw_parts(text.cast(), length) };
    catch_unwind(|| atom(name)).unwrap_or_else(|payload| {
        discard_panic(payload);
        -1
    })
}
