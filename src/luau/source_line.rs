//! Lines of Lua source, as Luau's debug information reports them.

use std::{
    ffi::{CStr, c_int},
    mem,
};

use mlua::ffi;

/// A line of a Lua file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SourceLine {
    /// The path that the file was loaded under.
    pub path: String,
    /// The first line is 1.
    pub line: u32,
}

impl SourceLine {
    pub fn new(path: &str, line: u32) -> Self {
        Self { path: path.to_owned(), line }
    }

    /// Returns `line` of the file that `info` describes.
    ///
    /// # Safety
    /// `lua_getinfo` must have filled `info` with the option `s`, for a function that is alive.
    pub(super) unsafe fn from_debug_info(info: &ffi::lua_Debug, line: c_int) -> Self {
        // SAFETY: the caller promises that `source` is set, and that its function is alive.
        let source = unsafe { CStr::from_ptr(info.source) }.to_string_lossy();
        Self::new(source.strip_prefix('=').unwrap_or(&source), line as u32)
    }

    /// Returns the current line of the innermost Lua function, if one is running.
    ///
    /// # Safety
    /// `state` must be live.
    pub(super) unsafe fn running(state: *mut ffi::lua_State) -> Option<Self> {
        // SAFETY: `lua_getinfo` checks the level, and zeros are a valid `lua_Debug`.
        unsafe {
            let mut info: ffi::lua_Debug = mem::zeroed();
            let mut level = 0;
            while ffi::lua_getinfo(state, level, c"sl".as_ptr(), &mut info) != 0 {
                if info.currentline > 0 {
                    return Some(Self::from_debug_info(&info, info.currentline));
                }
                level += 1;
            }
            None
        }
    }
}
