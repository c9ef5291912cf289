//! Reading and pushing values other than tables.

use std::{
    ffi::{CStr, c_int},
    ptr,
};

use glam::Vec2;
use mlua::ffi;

use super::{
    layout::{TString, TValue, TValueExtra, TValuePayload},
    stack::Stack,
};

/// Luau raises an error for a longer string.
pub(super) const MAX_STRING_BYTES: usize = 1 << 30;

/// The type of a Lua value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LuaType {
    Nil,
    Bool,
    Number,
    Vector,
    Text,
    Table,
    Function,
    /// A number with a [`UserdataTag`]. It costs no allocation.
    LightUserdata,
    Other,
}

/// Says what the number in a light userdata stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UserdataTag(c_int);

impl UserdataTag {
    /// # Panics
    /// If `tag` is 128 or more. Luau keeps those for itself.
    pub const fn new(tag: u8) -> Self {
        assert!((tag as c_int) < ffi::LUA_LUTAG_LIMIT);
        Self(tag as c_int)
    }
}

impl Stack {
    #[inline]
    pub fn type_of(&self, at: i32) -> LuaType {
        match self.value(at).map_or(ffi::LUA_TNIL, |value| value.lua_type) {
            ffi::LUA_TNIL => LuaType::Nil,
            ffi::LUA_TBOOLEAN => LuaType::Bool,
            ffi::LUA_TNUMBER => LuaType::Number,
            ffi::LUA_TVECTOR => LuaType::Vector,
            ffi::LUA_TSTRING => LuaType::Text,
            ffi::LUA_TTABLE => LuaType::Table,
            ffi::LUA_TFUNCTION => LuaType::Function,
            ffi::LUA_TLIGHTUSERDATA => LuaType::LightUserdata,
            _ => LuaType::Other,
        }
    }

    #[inline(always)]
    pub fn is_nil(&self, at: i32) -> bool {
        self.value(at).is_none_or(|value| value.lua_type == ffi::LUA_TNIL)
    }

    /// Returns whether the value at `at` is neither nil nor false.
    #[inline(always)]
    pub fn is_truthy(&self, at: i32) -> bool {
        !self.is_nil(at) && self.boolean(at) != Some(false)
    }

    #[inline(always)]
    pub fn boolean(&self, at: i32) -> Option<bool> {
        let value = self.value_of_type(at, ffi::LUA_TBOOLEAN)?;
        // SAFETY: the type says which field is set.
        Some(unsafe { value.payload.boolean } != 0)
    }

    #[inline(always)]
    pub fn number(&self, at: i32) -> Option<f64> {
        let value = self.value_of_type(at, ffi::LUA_TNUMBER)?;
        // SAFETY: the type says which field is set.
        Some(unsafe { value.payload.number })
    }

    /// Returns the 32-bit integer that Luau's library would make of a number, however large, or of
    /// a string that spells a number.
    pub fn to_integer(&self, at: i32) -> Option<i64> {
        let at = self.absolute(at)?;
        let mut is_number = 0;
        // SAFETY: the position is on the stack.
        let integer = unsafe { ffi::lua_tointegerx_(self.raw(), at, &mut is_number) };
        (is_number != 0).then_some(integer.into())
    }

    /// Returns the x and y of a vector.
    #[inline(always)]
    pub fn vector(&self, at: i32) -> Option<Vec2> {
        let value = self.value_of_type(at, ffi::LUA_TVECTOR)?;
        // SAFETY: the type says which field is set.
        Some(unsafe { value.payload.vector }.into())
    }

    /// Returns a vector with its z, which Luau's own `vector` library can set.
    pub fn vector_3d(&self, at: i32) -> Option<[f32; 3]> {
        let value = self.value_of_type(at, ffi::LUA_TVECTOR)?;
        // SAFETY: the type says which fields are set.
        let ([x, y], z) = unsafe { (value.payload.vector, value.extra.z) };
        Some([x, y, z])
    }

    /// Returns whether the value at `at` is a vector with a z other than zero.
    pub fn has_z(&self, at: i32) -> bool {
        self.vector_3d(at).is_some_and(|[.., z]| z.abs() > 0.0)
    }

    /// Returns the number in a light userdata that has this tag.
    #[inline(always)]
    pub fn light_userdata(&self, at: i32, tag: UserdataTag) -> Option<u32> {
        let value = self.value_of_type(at, ffi::LUA_TLIGHTUSERDATA)?;
        // SAFETY: the type says which fields are set.
        let (address, its_tag) = unsafe { (value.payload.address, value.extra.tag) };
        (its_tag == tag.0).then_some((address as u32).wrapping_sub(1))
    }

    /// Returns the bytes of a string.
    #[inline(always)]
    pub fn bytes(&self, at: i32) -> Option<&[u8]> {
        let value = self.value_of_type(at, ffi::LUA_TSTRING)?;
        // SAFETY: the type says which field is set, and nothing is collected while `self` is borrowed.
        Some(unsafe { TString::bytes(value.payload.string) })
    }

    /// Returns a copy of a string, with any bytes that are not UTF-8 replaced.
    pub fn text(&self, at: i32) -> Option<String> {
        self.bytes(at).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }

    /// Returns the atom of the string at `at`, or -1 if it has none. See [`Vm::new`](super::Vm::new).
    #[inline]
    pub fn atom(&self, at: i32) -> i32 {
        let mut atom = -1;
        if let Some(at) = self.absolute(at) {
            // SAFETY: the position is on the stack.
            unsafe { ffi::lua_tostringatom(self.raw(), at, &mut atom) };
        }
        atom
    }

    /// Returns the atom of the method that `__namecall` was last called for, or -1.
    #[inline]
    pub fn method_atom(&self) -> i32 {
        let mut atom = -1;
        // SAFETY: the state is live.
        unsafe { ffi::lua_namecallatom(self.raw(), &mut atom) };
        atom
    }

    /// Returns the name of the method that `__namecall` was last called for, or an empty string.
    pub fn method_name(&self) -> String {
        // SAFETY: the state is live, and keeps the name alive.
        unsafe {
            let name = ffi::lua_namecallatom(self.raw(), ptr::null_mut());
            if name.is_null() {
                return String::new();
            }
            CStr::from_ptr(name).to_string_lossy().into_owned()
        }
    }

    /// Returns whether two values are the same, without asking their metatables. A position that
    /// holds no value equals nothing.
    pub fn raw_equal(&self, one: i32, other: i32) -> bool {
        let (Some(one), Some(other)) = (self.absolute(one), self.absolute(other)) else {
            return false;
        };
        // SAFETY: both positions are on the stack.
        unsafe { ffi::lua_rawequal(self.raw(), one, other) != 0 }
    }

    /// Returns the length of a string or a list, or 0 for any other value.
    pub fn length(&self, at: i32) -> usize {
        // SAFETY: the position is on the stack.
        self.absolute(at).map_or(0, |at| unsafe { ffi::lua_objlen(self.raw(), at) })
    }

    /// Returns a number that tells a table or a function from every other that is alive.
    pub fn identity(&self, at: i32) -> usize {
        // SAFETY: the position is on the stack.
        self.absolute(at).map_or(0, |at| unsafe { ffi::lua_topointer(self.raw(), at) }.addr())
    }

    #[inline(always)]
    pub fn push_nil(&self) {
        // SAFETY: the value points to nothing.
        unsafe { self.push(TValue::NIL) };
    }

    #[inline(always)]
    pub fn push_bool(&self, flag: bool) {
        let payload = TValuePayload { boolean: flag.into() };
        // SAFETY: the value points to nothing.
        unsafe { self.push(TValue::new(ffi::LUA_TBOOLEAN, payload)) };
    }

    #[inline(always)]
    pub fn push_number(&self, number: f64) {
        // SAFETY: the value points to nothing.
        unsafe { self.push(TValue::number(number)) };
    }

    #[inline(always)]
    pub fn push_vector(&self, vector: Vec2) {
        let payload = TValuePayload { vector: vector.into() };
        // SAFETY: the value points to nothing.
        unsafe { self.push(TValue::new(ffi::LUA_TVECTOR, payload)) };
    }

    #[inline(always)]
    pub fn push_light_userdata(&self, tag: UserdataTag, number: u32) {
        let value = TValue {
            payload: TValuePayload { address: (number as usize).wrapping_add(1) },
            extra: TValueExtra { tag: tag.0 },
            lua_type: ffi::LUA_TLIGHTUSERDATA,
        };
        // SAFETY: Luau never follows the address in a light userdata.
        unsafe { self.push(value) };
    }

    /// # Panics
    /// If `text` is longer than 1 GiB.
    pub fn push_text(&self, text: &str) {
        assert!(text.len() <= MAX_STRING_BYTES, "the string is too long for Luau");
        // The allocator does not see a string that is still there from an earlier call.
        self.meter().record_value_size(text.len());
        self.reserve(1);
        // SAFETY: there is room, and no allocation is refused while Rust code runs.
        unsafe { ffi::lua_pushlstring_(self.raw(), text.as_ptr().cast(), text.len()) };
    }

    /// Pushes the number at `at` as the text that Luau writes for it.
    ///
    /// # Panics
    /// If the value is not a number.
    pub fn push_number_as_text(&self, at: i32) {
        assert_eq!(self.type_of(at), LuaType::Number);
        self.push_copy(at);
        // SAFETY: a number is on top, and no allocation is refused while Rust code runs.
        unsafe { ffi::lua_tolstring(self.raw(), -1, ptr::null_mut()) };
    }

    /// Pushes an empty userdata, which does only what its metatable says. Returns its position.
    pub fn push_userdata(&self) -> i32 {
        self.reserve(1);
        // SAFETY: there is room, and no allocation is refused while Rust code runs.
        unsafe { ffi::lua_newuserdata(self.raw(), 0) };
        self.top()
    }

    /// Sets what `typeof` and Luau's messages call a light userdata with this tag. A tag keeps its
    /// first name.
    pub fn name_tag(&self, tag: UserdataTag, name: &CStr) {
        // SAFETY: the tag is within Luau's limit, and is named only once. Luau copies the name.
        unsafe {
            if ffi::lua_getlightuserdataname(self.raw(), tag.0).is_null() {
                assert!(name.count_bytes() <= MAX_STRING_BYTES, "the name is too long for Luau");
                ffi::lua_setlightuserdataname(self.raw(), tag.0, name.as_ptr());
            }
        }
    }
}
