//! Crossing between Rust and Lua, both ways.

use std::{
    ffi::{CStr, CString, c_int},
    mem,
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
};

use mlua::ffi;

use super::{Kind, Lua, Shelf, meter};
use crate::{
    api::BadRay,
    mind::PrimitiveUse,
    script::{fault::Fault, host::Host},
};

/// How a native ends. As one word and not an enum, an [`Outcome`] comes back in registers.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::script) struct Reply(isize);

impl Reply {
    /// By handing its arguments to the library function that it captured first.
    pub const FORWARD: Self = Self(-1);
    /// By raising again the error on top of the stack.
    pub const RETHROW: Self = Self(-2);

    /// How many results it has left on the stack.
    pub fn count(self) -> i32 {
        self.0.max(0) as i32
    }

    /// With this many results on the stack.
    #[inline]
    pub fn values(count: i32) -> Self {
        Self(count as isize)
    }
}

pub(in crate::script) type Outcome = Result<Reply, Fault>;

/// A line of a file in the scripts folder.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::script) struct Place {
    pub path: String,
    pub line: u32,
}

impl Lua {
    /// Calls the function below the top `arguments` values, and leaves `results` results, or all
    /// of them for `None`. On an error it leaves the error value and gives false.
    #[inline(always)]
    pub fn call(&mut self, host: &mut Host, arguments: i32, results: Option<i32>) -> bool {
        let outer = self.meter().host.replace(ptr::from_mut(host).cast());
        let mut handler = 1;
        if !outer.is_null() {
            handler = self.unshelve(Shelf::Handler) - arguments - 1;
            self.insert(handler);
        }
        self.meter().guarded.set(true);
        // SAFETY: the call is protected, and `host` is lent to the natives until it returns.
        let status = unsafe {
            ffi::lua_pcall(self.state, arguments, results.unwrap_or(ffi::LUA_MULTRET), handler)
        };
        self.meter().guarded.set(false);
        self.meter().host.set(outer);
        if !outer.is_null() {
            // SAFETY: the handler is still where it was put.
            unsafe { ffi::lua_remove(self.state, handler) };
        }
        status == ffi::LUA_OK
    }

    /// Pushes the function that a compiled file is. Gives false and pushes the reason if Luau refuses it.
    pub fn load(&mut self, path: &str, bytecode: &[u8]) -> bool {
        let name = CString::new(format!("={path}")).unwrap_or_default();
        // Loading looks up each global that the file names. With no host, natives give nil.
        let host = self.meter().host.replace(ptr::null_mut());
        // SAFETY: the bytecode comes from Luau's own compiler, and loading is protected.
        let loaded = self.meter().heap.ignoring_strings(|| unsafe {
            let data = bytecode.as_ptr().cast();
            ffi::luau_load(self.state, name.as_ptr(), data, bytecode.len(), 0) == 0
        });
        self.meter().host.set(host);
        loaded
    }

    /// Pushes a native that captures the top `captured` values. Luau's messages call it `name`.
    pub fn push_native<F>(&mut self, name: &'static CStr, captured: i32, _native: F)
    where
        F: Fn(&mut Lua, &mut Host) -> Outcome + Copy + 'static,
    {
        const { assert!(size_of::<F>() == 0, "a native can capture only Lua values") };
        assert!(captured <= self.top());
        // SAFETY: the captured values are there, and the name lives forever.
        unsafe { ffi::lua_pushcclosured(self.state, trampoline::<F>, name.as_ptr(), captured) };
    }

    /// Starts or stops noting each line that runs.
    pub fn set_tracing(&mut self, is_on: bool) -> Vec<(Place, Vec<PrimitiveUse>)> {
        // SAFETY: the state is live, and no call is running.
        unsafe {
            (*ffi::lua_callbacks(self.state)).debugstep = Some(note_line);
            ffi::lua_singlestep(self.state, is_on.into());
        }
        let meter = self.meter();
        meter.is_detoured.set(is_on || meter.has_shadows.get());
        meter.trace.replace(is_on.then(Vec::new)).unwrap_or_default()
    }

    /// Where the last error was raised.
    pub fn take_error_place(&self) -> Option<Place> {
        self.meter().place.take().map(|place| *place)
    }

    /// The line of Lua that is running.
    pub fn place(&self) -> Option<Place> {
        // SAFETY: the state is live.
        unsafe { running_place(self.state) }
    }

    /// Where the Lua function at `at` begins, and its number in its file's bytecode.
    pub fn origin(&self, at: i32) -> Option<(Place, usize)> {
        assert_eq!(self.kind(at), Kind::Function);
        let level = if at > 0 { at - self.top() - 1 } else { at };
        // SAFETY: a negative level names the function at that position, and zeros are a valid
        // `lua_Debug`.
        unsafe {
            let mut info: ffi::lua_Debug = mem::zeroed();
            ffi::lua_getinfo(self.state, level, c"sp".as_ptr(), &mut info);
            let number = usize::try_from(info.bytecodeid).ok()?;
            Some((place_in(&info, info.linedefined.max(1)), number))
        }
    }
}

/// # Safety
/// `info` must have been filled with `s`, for a function that is alive.
unsafe fn place_in(info: &ffi::lua_Debug, line: c_int) -> Place {
    // SAFETY: as the caller promises.
    let source = unsafe { CStr::from_ptr(info.source) }.to_string_lossy();
    Place { path: source.strip_prefix('=').unwrap_or(&source).to_owned(), line: line as u32 }
}

/// # Safety
/// `state` must be live.
unsafe fn running_place(state: *mut ffi::lua_State) -> Option<Place> {
    // SAFETY: `lua_getinfo` checks the level, and zeros are a valid `lua_Debug`.
    unsafe {
        let mut info: ffi::lua_Debug = mem::zeroed();
        let mut level = 0;
        while ffi::lua_getinfo(state, level, c"sl".as_ptr(), &mut info) != 0 {
            if info.currentline > 0 {
                return Some(place_in(&info, info.currentline));
            }
            level += 1;
        }
        None
    }
}

/// A trace holds no more lines than this.
pub(in crate::script) const MAX_TRACED: usize = 2000;

unsafe extern "C-unwind" fn note_line(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: only a `Vm` installs this callback.
    let Ok(mut trace) = unsafe { meter::of(state) }.trace.try_borrow_mut() else { return };
    if let Some(lines) = trace.as_mut().filter(|lines| lines.len() < MAX_TRACED)
// SAFETY: the state is live.
&& let Some(place) = unsafe { running_place(state) }
&& lines.last().is_none_or(|(last, _)| *last != place)
    {
        lines.push((place, Vec::new()));
    }
}

/// The message handler of every call. An error that is raised again keeps its first place.
pub(super) unsafe extern "C-unwind" fn note_place(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only a `Vm` installs this handler.
    unsafe {
        let place = &meter::of(state).place;
        place.set(place.take().or_else(|| running_place(state).map(Box::new)));
    }
    1
}

unsafe extern "C-unwind" fn trampoline<F>(state: *mut ffi::lua_State) -> c_int
where
    F: Fn(&mut Lua, &mut Host) -> Outcome + Copy,
{
    // SAFETY: the caller of `Lua::call` has lent the host and its own stack for this call. `F`
    // has no size, and `push_native` was shown a value of it. By the time an error can be raised,
    // all that this frame holds is plain numbers and pointers.
    unsafe {
        let mut lua = Lua::from_raw(state);
        let Some(host) = lua.meter().host.get().cast::<Host>().as_mut() else { return 0 };
        lua.meter().guarded.set(false);
        let native: F = mem::zeroed();
        let reply = match catch_unwind(AssertUnwindSafe(|| native(&mut lua, host))) {
            Ok(Ok(reply)) => reply,
            Ok(Err(fault)) => raise(&lua, fault),
            Err(panic) => raise(&lua, explain(panic)),
        };
        lua.meter().guarded.set(true);
        match reply {
            Reply::FORWARD => ffi::lua_tocfunction(state, Lua::captured(1)).map_or(0, |f| f(state)),
            Reply::RETHROW => ffi::lua_error(state),
            Reply(results) => results as c_int,
        }
    }
}

#[cold]
fn explain(panic: Box<dyn std::any::Any + Send>) -> Fault {
    match panic.downcast::<BadRay>() {
        Ok(why) => Fault::new(format!("the game's function `ray` failed: {}", why.0)),
        Err(_) => Fault::new("Lurcher failed here; please report this"),
    }
}

#[cold]
fn raise(lua: &Lua, fault: Fault) -> Reply {
    lua.push_text(&fault.to_text());
    Reply::RETHROW
}
