//! Mirrors of Luau's private structs, under Luau's own names.
//!
//! Values are read and written through these mirrors, because going through Luau's API would take a
//! third of a tick. Luau promises nothing about its layouts, so each new VM is checked against them.

use std::{
    ffi::{c_int, c_void},
    ptr, slice,
};

use mlua::ffi;

/// A `lua_State`.
#[repr(C)]
pub(super) struct LuaState {
    header: [u8; 7],
    /// The first free slot of the stack.
    pub top: *mut TValue,
    /// The first slot of the running function.
    pub base: *mut TValue,
    global: usize,
    /// The frame of the running function.
    pub call: *const CallInfo,
    stack_bounds: [usize; 2],
    last_call: usize,
    /// The frame that is current while no function runs.
    pub base_call: *const CallInfo,
    counters: [u32; 4],
    objects: [usize; 5],
    /// The pointer that was given to `lua_setthreaddata`.
    pub thread_data: *const c_void,
}

/// The start of a `CallInfo`, which is one frame of the call stack.
#[repr(C)]
pub(super) struct CallInfo {
    pub base: *mut TValue,
    function: *mut TValue,
    /// The end of the stack slots that this frame may use.
    pub end: *mut TValue,
    /// The address of the function's bytecode, or zero for a native function.
    pub prototype: usize,
    pub saved_pc: *const u32,
}

/// The start of a `Proto`, which is the bytecode of one function.
#[repr(C)]
pub(super) struct Proto {
    header: [u8; 8],
    pub constants: *const TValue,
}

/// The start of a `TString`. The string's bytes follow it.
#[repr(C)]
pub(super) struct TString {
    header: [u32; 2],
    next: usize,
    hash: u32,
    length: u32,
}

impl TString {
    /// # Safety
    /// `string` must point to one of Luau's strings, which stays alive for `'a`.
    #[inline(always)]
    pub unsafe fn bytes<'a>(string: *const Self) -> &'a [u8] {
        // SAFETY: the bytes of a string follow its header.
        unsafe { slice::from_raw_parts(string.add(1).cast(), (*string).length as usize) }
    }
}

/// The start of a `Closure` whose function is native.
#[repr(C)]
pub(super) struct NativeClosure {
    header: [u8; 4],
    pub upvalue_count: u8,
    gc_list: usize,
    environment: usize,
    function: usize,
    /// The address of the function that resumes this one after a yield, or zero.
    pub continuation: usize,
}

/// A `TValue`, which is any Lua value.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct TValue {
    pub payload: TValuePayload,
    pub extra: TValueExtra,
    /// One of the `LUA_T` constants. It says which fields of the two unions are set.
    pub lua_type: c_int,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) union TValuePayload {
    pub boolean: c_int,
    pub number: f64,
    pub vector: [f32; 2],
    pub address: usize,
    pub string: *const TString,
    pub table: *const LuaTable,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) union TValueExtra {
    /// The third component of a vector.
    pub z: f32,
    /// The tag of a light userdata.
    pub tag: c_int,
}

impl TValue {
    pub const NIL: Self = Self::new(ffi::LUA_TNIL, TValuePayload { address: 0 });

    #[inline(always)]
    pub const fn new(lua_type: c_int, payload: TValuePayload) -> Self {
        Self { payload, extra: TValueExtra { tag: 0 }, lua_type }
    }

    #[inline(always)]
    pub const fn number(number: f64) -> Self {
        Self::new(ffi::LUA_TNUMBER, TValuePayload { number })
    }
}

/// The start of a `LuaTable`.
#[repr(C)]
pub(super) struct LuaTable {
    header: [u8; 6],
    log2_of_node_count: u8,
    node_mask: u8,
    array_size: u32,
    last_free: i32,
    /// The address of the metatable, or zero.
    pub metatable: usize,
    array: usize,
    nodes: *const LuaNode,
}

/// A `LuaNode`, which is one slot of a table's hash part.
#[repr(C)]
struct LuaNode {
    value: TValue,
    key: [u32; 3],
    /// The key's type is in the low four bits.
    key_type_and_next: u32,
}

impl LuaTable {
    /// Returns the number of slots in the array part and the hash part, used or not.
    pub fn capacity(&self) -> usize {
        self.array_size as usize + (1 << self.log2_of_node_count)
    }

    /// Returns whether the table has, or has had, a key outside its array part.
    pub fn has_hash_part(&self) -> bool {
        // SAFETY: every table has a node, since those with no hash part point to a shared one.
        let first_key_type = unsafe { (*self.nodes).key_type_and_next } & 15;
        self.log2_of_node_count > 0 || first_key_type != ffi::LUA_TNIL as u32
    }
}

/// Returns whether values that Luau makes read back through the mirrors. Each pointer is followed
/// only after the fields around it have proved right.
///
/// # Safety
/// `raw` must be a new state with an empty stack, whose thread data is `thread_data`, and whose
/// allocator refuses nothing.
pub(super) unsafe fn matches(raw: *mut ffi::lua_State, thread_data: *const c_void) -> bool {
    // SAFETY: the caller promises a new state, which has room for the values that the checks push.
    unsafe {
        let is_match = state_matches(raw, thread_data)
            && values_match(raw)
            && closures_match(raw)
            && tables_match(raw);
        ffi::lua_settop(raw, 0);
        is_match
    }
}

/// # Safety
/// As for [`matches()`].
unsafe fn state_matches(raw: *mut ffi::lua_State, thread_data: *const c_void) -> bool {
    // SAFETY: `call` is followed only after the fields before and after it have proved right.
    unsafe {
        let state = raw.cast::<LuaState>().read();
        if state.thread_data != thread_data
            || state.top != state.base
            || state.call != state.base_call
        {
            return false;
        }
        let call = state.call.read();
        call.base == state.base
            && call.end == state.base.wrapping_add(ffi::LUA_MINSTACK as usize)
            && call.prototype == 0
    }
}

/// # Safety
/// As for [`matches()`], and [`state_matches`] must have passed.
unsafe fn values_match(raw: *mut ffi::lua_State) -> bool {
    // SAFETY: the values are read only if they take the room that they should, and each payload is
    // read only if the value's type reads back.
    unsafe {
        ffi::lua_pushnumber(raw, 1.5);
        ffi::lua_pushvector(raw, 2.0, 3.0, 4.0);
        ffi::lua_pushlightuserdatatagged(raw, ptr::without_provenance_mut(5), 6);
        ffi::lua_pushboolean(raw, 1);
        ffi::lua_pushlstring_(raw, c"seven".as_ptr(), 5);
        let text = ffi::lua_tostringatom(raw, -1, ptr::null_mut());

        let LuaState { base, top, .. } = raw.cast::<LuaState>().read();
        if top != base.wrapping_add(5) {
            return false;
        }
        let [number, vector, userdata, boolean, string] = base.cast::<[TValue; 5]>().read();
        number.lua_type == ffi::LUA_TNUMBER
            && number.payload.number == 1.5
            && vector.lua_type == ffi::LUA_TVECTOR
            && (vector.payload.vector, vector.extra.z) == ([2.0, 3.0], 4.0)
            && userdata.lua_type == ffi::LUA_TLIGHTUSERDATA
            && (userdata.payload.address, userdata.extra.tag) == (5, 6)
            && boolean.lua_type == ffi::LUA_TBOOLEAN
            && boolean.payload.boolean == 1
            && string.lua_type == ffi::LUA_TSTRING
            && string.payload.string.wrapping_add(1).cast() == text
            && (*string.payload.string).length == 5
    }
}

/// # Safety
/// As for [`matches()`], and the stack must hold at least two values.
unsafe fn closures_match(raw: *mut ffi::lua_State) -> bool {
    unsafe extern "C-unwind" fn function(_: *mut ffi::lua_State) -> c_int {
        0
    }
    unsafe extern "C-unwind" fn continuation(_: *mut ffi::lua_State, _: c_int) -> c_int {
        0
    }

    let continuation: ffi::lua_Continuation = continuation;
    // SAFETY: the two upvalues are on the stack, and a closure with upvalues is larger than the mirror.
    unsafe {
        ffi::lua_pushcclosurek(raw, function, ptr::null(), 2, Some(continuation));
        let closure = &*ffi::lua_topointer(raw, -1).cast::<NativeClosure>();
        closure.upvalue_count == 2 && closure.continuation == continuation as usize
    }
}

/// # Safety
/// As for [`matches()`].
unsafe fn tables_match(raw: *mut ffi::lua_State) -> bool {
    // SAFETY: `nodes` is followed only after the fields before it have proved right.
    unsafe {
        ffi::lua_createtable(raw, 3, 4);
        let sized = &*ffi::lua_topointer(raw, -1).cast::<LuaTable>();
        let fields = (sized.array_size, sized.log2_of_node_count, sized.node_mask, sized.metatable);
        if fields != (3, 2, 3, 0) {
            return false;
        }

        ffi::lua_createtable(raw, 0, 0);
        let table = ffi::lua_topointer(raw, -1).cast::<LuaTable>();
        let had_hash_part = (*table).has_hash_part();
        ffi::lua_pushvalue(raw, -1);
        ffi::lua_pushboolean(raw, 1);
        ffi::lua_rawset(raw, -3);
        !had_hash_part && (*table).has_hash_part()
    }
}
