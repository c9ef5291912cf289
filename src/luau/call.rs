//! Crossing between Rust and Lua: calling a Lua function, and being called as a native function.

use std::{
    any::Any,
    ffi::{CStr, c_int},
    marker::PhantomData,
    mem,
    ops::{Deref, DerefMut},
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
};

use mlua::ffi;

use super::{layout::NativeClosure, stack::Stack, tables::RegistrySlot, values::MAX_STRING_BYTES};

/// The position of the error handler on the stack of a VM in which no function is running.
pub(super) const ERROR_HANDLER_POSITION: i32 = 1;

/// Describes the program that embeds a VM.
pub(crate) trait Embedder: 'static {
    /// What the caller of [`LuaThread::call`] lends to each native that runs during the call.
    type Host<'a>;
    /// The error that a native returns.
    type Error;

    /// Returns the string that is raised in Lua for a native's error.
    fn error_message(error: Self::Error) -> String;

    /// Returns the error that stands for a panic in a native.
    fn panic_error(payload: Box<dyn Any + Send>) -> Self::Error;
}

/// How a native ends. It is one word and not an enum, so that a `Result` of it is returned in registers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NativeReturn(isize);

impl NativeReturn {
    /// Hands the stack, as arguments, to the library function that the native captured first. That
    /// function runs in the native's frame, so its errors read as if the script had called it.
    ///
    /// This does not work for a function that needs a frame of its own: `pairs`, `ipairs`, `pcall`
    /// and `xpcall`. The three `EXPECTED_` constants raise their errors.
    pub const FORWARD: Self = Self(-1);
    /// Raises the value on top of the stack as an error.
    pub const RAISE: Self = Self(-2);
    /// Raises Luau's error for a missing first argument.
    pub const EXPECTED_ANY_FIRST: Self = Self(-3);
    /// Raises Luau's error for a first argument that is not a table.
    pub const EXPECTED_TABLE_FIRST: Self = Self(-4);
    /// Raises Luau's error for a second argument that is not a function.
    pub const EXPECTED_FUNCTION_SECOND: Self = Self(-5);

    /// Returns the top `count` values of the stack. It is an error if the stack has fewer.
    #[inline]
    pub fn values(count: i32) -> Self {
        Self(if count < 0 { isize::MAX } else { count as isize })
    }

    /// Returns the number of results that the native has left on the stack.
    pub fn value_count(self) -> i32 {
        self.0.max(0) as i32
    }
}

/// A [`Stack`] that can also call functions and make natives, for which it must know the embedder.
#[repr(C)]
pub(crate) struct LuaThread<E> {
    stack: Stack,
    embedder: PhantomData<fn(E) -> E>,
}

impl<E> Deref for LuaThread<E> {
    type Target = Stack;

    #[inline(always)]
    fn deref(&self) -> &Stack {
        &self.stack
    }
}

impl<E> DerefMut for LuaThread<E> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Stack {
        &mut self.stack
    }
}

impl<E: Embedder> LuaThread<E> {
    /// # Safety
    /// `state` must belong to a `Vm<E>` that lives for `'a`, and nothing else may use it meanwhile.
    #[inline(always)]
    pub(super) unsafe fn from_raw<'a>(state: *mut ffi::lua_State) -> &'a mut Self {
        // SAFETY: the pointer is not null, and `LuaThread` has no size or alignment.
        unsafe { &mut *state.cast() }
    }

    /// Calls the function that lies below the top `arguments` values, and lends `host` to the natives.
    ///
    /// The function and its arguments are replaced by `results` results, or by all of them for
    /// `None`. After an error they are replaced by the error value, and this returns false.
    ///
    /// # Panics
    /// If the stack does not hold a function's position and so many arguments.
    #[inline(always)]
    pub fn call(&mut self, host: &mut E::Host<'_>, arguments: i32, results: Option<u8>) -> bool {
        assert!((0..self.top()).contains(&arguments), "there is no function below the arguments");
        let vm_state = self.vm_state();
        let outer_host = vm_state.host.get();
        let is_nested = !outer_host.is_null();

        let handler =
            if is_nested { self.insert_error_handler(arguments) } else { ERROR_HANDLER_POSITION };
        if let Some(results) = results
            && i32::from(results) > arguments + 1
        {
            self.reserve(results);
        }

        vm_state.host.set(ptr::from_mut(host).cast());
        vm_state.is_lua_running.set(true);
        // SAFETY: the function, its arguments and the handler's position are on the stack, and the
        // results have room. The call is protected, and `host` stays borrowed until it returns.
        let status = unsafe {
            ffi::lua_pcall(
                self.raw(),
                arguments,
                results.map_or(ffi::LUA_MULTRET, i32::from),
                handler,
            )
        };
        vm_state.is_lua_running.set(false);
        vm_state.host.set(outer_host);

        if is_nested {
            // SAFETY: the handler lies below the function's position, so the call has left it there.
            unsafe { ffi::lua_remove(self.raw(), handler) };
        }
        status == ffi::LUA_OK
    }

    /// Puts the error handler below the function to be called, and returns the handler's position.
    fn insert_error_handler(&self, arguments: i32) -> i32 {
        let position = self.push_registry(RegistrySlot::ERROR_HANDLER) - arguments - 1;
        self.insert(position);
        position
    }

    /// Pushes a native function, which pops and captures the top `captured` values. Luau's messages
    /// call it `name`. The Rust function itself can capture nothing.
    ///
    /// # Panics
    /// If the stack has fewer than `captured` values.
    pub fn push_native<F>(&self, name: &'static CStr, captured: u8, _native: F)
    where
        F: Fn(&mut Self, &mut E::Host<'_>) -> Result<NativeReturn, E::Error>,
        F: Copy + Send + 'static,
    {
        const { assert!(size_of::<F>() == 0, "a native can capture only Lua values") };
        assert!(i32::from(captured) <= self.top(), "there are too few values to capture");
        assert!(name.count_bytes() <= MAX_STRING_BYTES, "the name is too long for Luau");
        self.reserve(1);
        // SAFETY: the captured values are there, there is room, and no allocation is refused while
        // Rust code runs.
        unsafe {
            ffi::lua_pushcclosured(self.raw(), trampoline::<E, F>, name.as_ptr(), captured.into());
        }
    }
}

impl Stack {
    /// Returns Luau's pseudo-position for a value that the running native has captured.
    #[inline]
    fn captured_position(&self, number: u8) -> Option<i32> {
        // SAFETY: the state is live, and so has a current frame.
        let is_in_native = unsafe {
            let call = (*self.state()).call;
            call != (*self.state()).base_call && (*call).prototype == 0
        };
        (is_in_native && number > 0).then(|| ffi::lua_upvalueindex(number.into()))
    }

    /// Pushes a value that the running native has captured, counting from 1, or else nil. Returns
    /// its position.
    pub fn push_captured(&self, number: u8) -> i32 {
        match self.captured_position(number) {
            Some(position) => {
                self.reserve(1);
                // SAFETY: a native is running, there is room, and Luau checks the upvalue's number.
                unsafe { ffi::lua_pushvalue(self.raw(), position) };
            }
            None => self.push_nil(),
        }
        self.top()
    }

    /// Returns a number that the running native has captured, counting from 1, or else 0.
    #[inline]
    pub fn captured_number(&self, number: u8) -> f64 {
        // SAFETY: a native is running, and Luau checks the upvalue's number.
        self.captured_position(number)
            .map_or(0.0, |position| unsafe { ffi::lua_tonumber(self.raw(), position) })
    }
}

/// The C function behind every native. It runs `F`, and raises any error only after `F` has returned.
unsafe extern "C-unwind" fn trampoline<E, F>(state: *mut ffi::lua_State) -> c_int
where
    E: Embedder,
    F: Fn(&mut LuaThread<E>, &mut E::Host<'_>) -> Result<NativeReturn, E::Error> + Copy,
{
    // SAFETY: the caller of `LuaThread::call` has lent the host and the VM for this call. `F` has no
    // size, and `push_native` was shown a value of it. By the time an error can be raised, this frame
    // holds only plain numbers and pointers.
    unsafe {
        let vm_state = Stack::from_raw(state).vm_state();
        let Some(host) = vm_state.host.get().cast::<E::Host<'_>>().as_mut() else { return 0 };
        let native: F = mem::zeroed();

        vm_state.is_lua_running.set(false);
        let run = AssertUnwindSafe(|| {
            let lua = LuaThread::<E>::from_raw(state);
            native(lua, host).unwrap_or_else(|error| push_error::<E>(lua, error))
        });
        let ending = catch_unwind(run)
            .unwrap_or_else(|payload| push_panic::<E>(Stack::from_raw(state), payload));
        vm_state.is_lua_running.set(true);

        // As an unsigned number, each of the special endings is larger than any stack.
        if ending.0 as usize <= Stack::from_raw(state).top() as usize {
            ending.0 as c_int
        } else {
            end_specially(state, ending, trampoline::<E, F>)
        }
    }
}

/// Carries out any ending but a plain return of values. `running` is the C function of the native that has ended.
///
/// # Safety
/// A native must have just returned, and no Rust frame above Luau's may own anything.
#[inline(never)]
unsafe fn end_specially(
    state: *mut ffi::lua_State,
    ending: NativeReturn,
    running: ffi::lua_CFunction,
) -> c_int {
    // SAFETY: the caller promises that errors may be raised. The forwarded function gets the room that
    // Luau promises to a native, and takes nothing from its closure, for which the native's stands in.
    unsafe {
        ffi::lua_rawcheckstack(state, ffi::LUA_MINSTACK);
        match ending {
            NativeReturn::FORWARD => {
                let target = ffi::lua_upvalueindex(1);
                if let Some(function) = ffi::lua_tocfunction(state, target) {
                    let closure = ffi::lua_topointer(state, target).cast::<NativeClosure>();
                    // A native that was forwarded to finds itself as the target, and must not recurse for ever.
                    let is_itself = std::ptr::fn_addr_eq(function, running);
                    if (*closure).upvalue_count == 0 && (*closure).continuation == 0 && !is_itself {
                        return function(state);
                    }
                }
            }
            NativeReturn::RAISE if ffi::lua_gettop(state) > 0 => ffi::lua_error(state),
            NativeReturn::EXPECTED_ANY_FIRST => ffi::luaL_checkany(state, 1),
            NativeReturn::EXPECTED_TABLE_FIRST => ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE),
            NativeReturn::EXPECTED_FUNCTION_SECOND => {
                ffi::luaL_checktype(state, 2, ffi::LUA_TFUNCTION);
            }
            _ => {}
        }
        ffi::lua_pushstring_(state, c"a native function ended in a way that it cannot".as_ptr());
        ffi::lua_error(state)
    }
}

/// Replaces the native's stack, which may be full, with the message of its error.
#[cold]
#[inline(never)]
fn push_error<E: Embedder>(stack: &Stack, error: E::Error) -> NativeReturn {
    stack.set_top(0);
    stack.push_text(&E::error_message(error));
    NativeReturn::RAISE
}

#[cold]
#[inline(never)]
fn push_panic<E: Embedder>(stack: &Stack, payload: Box<dyn Any + Send>) -> NativeReturn {
    let report = AssertUnwindSafe(|| push_error::<E>(stack, E::panic_error(payload)));
    catch_unwind(report).unwrap_or_else(|second_payload| {
        discard_panic(second_payload);
        stack.set_top(0);
        NativeReturn::RAISE
    })
}

/// Drops the payload of a panic. Dropping it can panic too, and no panic may unwind into Luau.
pub(super) fn discard_panic(payload: Box<dyn Any + Send>) {
    if let Err(next_payload) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
        mem::forget(next_payload);
    }
}
