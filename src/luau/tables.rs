//! Tables, metatables, the globals and the registry.
//!
//! Every access here is raw: it asks no metatable, and so runs no Lua code. A function that takes
//! the position of a `table` panics if there is none, and one that writes also panics if the table
//! is frozen.

use std::convert::Infallible;

use mlua::ffi;

use super::{layout::LuaTable, stack::Stack, values::LuaType};

/// Luau raises an error when a part of a table outgrows twice this many slots.
const MAX_TABLE_SLOTS: usize = 1 << 25;

/// A slot of the Lua registry, which holds a value that natives need and scripts cannot reach.
#[derive(Clone, Copy)]
pub(crate) struct RegistrySlot(i32);

impl RegistrySlot {
    pub(super) const ERROR_HANDLER: Self = Self(1);
    pub(super) const NEXT: Self = Self(2);
    pub(super) const NEXT_ITEM: Self = Self(3);
    pub(super) const PROXY_METATABLE: Self = Self(4);
    /// A slot for the embedder that is set to nil after each call that allocates.
    pub const CALL_SCRATCH: Self = Self(5);

    /// Returns one of the embedder's own slots, which keep their values.
    pub const fn new(number: u8) -> Self {
        Self(Self::CALL_SCRATCH.0 + 1 + number as i32)
    }
}

impl Stack {
    /// Passes the table at `at` to `read`, if there is a table.
    #[inline]
    pub(super) fn inspect_table<T>(&self, at: i32, read: impl FnOnce(&LuaTable) -> T) -> Option<T> {
        let value = self.value_of_type(at, ffi::LUA_TTABLE)?;
        // SAFETY: the type says which field is set, and nothing is collected while `self` is borrowed.
        Some(read(unsafe { &*value.payload.table }))
    }

    /// Returns the position `at` as counted from the bottom, and panics unless it holds a table.
    #[inline]
    fn expect_table(&self, at: i32) -> i32 {
        assert!(self.type_of(at) == LuaType::Table, "there is no table at {at}");
        if at > 0 { at } else { self.top() + 1 + at }
    }

    /// Like [`expect_table`](Self::expect_table), for a table that must take a new entry.
    fn expect_writable_table(&self, at: i32) -> i32 {
        assert!(!self.is_frozen(at), "the table at {at} is frozen");
        assert!(self.capacity(at) < MAX_TABLE_SLOTS, "the table at {at} is too large to grow");
        self.expect_table(at)
    }

    /// Pushes an empty table with room for so many list items and other entries. Returns its position.
    ///
    /// # Panics
    /// If either number is more than Luau allows.
    pub fn push_table(&self, items: usize, other_entries: usize) -> i32 {
        assert!(items.max(other_entries) <= MAX_TABLE_SLOTS, "the table is too large for Luau");
        self.reserve(1);
        // SAFETY: there is room, Luau takes these sizes, and no allocation is refused while Rust code runs.
        unsafe { ffi::lua_createtable(self.raw(), items as i32, other_entries as i32) };
        self.top()
    }

    /// Pushes the table of globals, and returns its position.
    pub fn push_globals(&self) -> i32 {
        self.reserve(1);
        // SAFETY: there is room, and every state has globals.
        unsafe { ffi::lua_pushvalue(self.raw(), ffi::LUA_GLOBALSINDEX) };
        self.top()
    }

    /// Pushes `table[name]`, and returns its type.
    pub fn push_field(&self, table: i32, name: &str) -> LuaType {
        let table = self.expect_table(table);
        self.push_text(name);
        // SAFETY: the table is there, and the key is on top.
        unsafe { ffi::lua_rawget(self.raw(), table) };
        self.type_of(-1)
    }

    /// Pushes what `table` has under the key that is at the position `key`, and returns its type.
    pub fn push_entry(&self, table: i32, key: i32) -> LuaType {
        let table = self.expect_table(table);
        self.push_copy(key);
        // SAFETY: the table is there, and the key is on top.
        unsafe { ffi::lua_rawget(self.raw(), table) };
        self.type_of(-1)
    }

    /// Pushes `table[index]`, and returns its type. Luau takes the index as a signed 32-bit number.
    pub fn push_item(&self, table: i32, index: usize) -> LuaType {
        let table = self.expect_table(table);
        self.reserve(1);
        // SAFETY: the table is there, and there is room.
        unsafe { ffi::lua_rawgeti_(self.raw(), table, index as i32) };
        self.type_of(-1)
    }

    /// Returns whether a table can have the value at `at` as a key: it is not nil, and holds no NaN.
    pub fn is_valid_key(&self, at: i32) -> bool {
        !self.is_nil(at)
            && !self.number(at).is_some_and(f64::is_nan)
            && !self.vector_3d(at).is_some_and(|parts| parts.iter().any(|part| part.is_nan()))
    }

    /// Pops a value and the key below it, and stores them in `table`.
    ///
    /// # Panics
    /// If the key is not [valid](Self::is_valid_key).
    pub fn set_entry(&self, table: i32) {
        let table = self.expect_writable_table(table);
        assert!(self.is_valid_key(-2), "a table cannot have this key");
        // SAFETY: the table can take the key, and no allocation is refused while Rust code runs.
        unsafe { ffi::lua_rawset(self.raw(), table) };
    }

    /// Pops a value into `table[name]`.
    pub fn set_field(&self, table: i32, name: &str) {
        let table = self.expect_table(table);
        assert!(table < self.top(), "there is no value above the table");
        self.push_text(name);
        self.insert(self.top() - 1);
        self.set_entry(table);
    }

    /// Pops a value into `table[index]`. Luau takes the index as a signed 32-bit number.
    pub fn set_item(&self, table: i32, index: usize) {
        let table = self.expect_writable_table(table);
        // SAFETY: the table is writable, the stack is not empty, and no allocation is refused while
        // Rust code runs.
        unsafe { ffi::lua_rawseti_(self.raw(), table, index as i32) };
    }

    /// Calls `visit` with the positions of each key and value of `table`, until it fails. Whatever
    /// `visit` pushes is popped again. The order is Luau's, which can depend on addresses.
    pub fn try_for_each_entry<E>(
        &self,
        table: i32,
        mut visit: impl FnMut(i32, i32) -> Result<(), E>,
    ) -> Result<(), E> {
        let table = self.expect_table(table);
        let top = self.top();
        let mut cursor = 0;
        loop {
            // `visit` may have put something else in the table's position.
            self.expect_table(table);
            self.reserve(2);
            // SAFETY: the table is there, there is room, and Luau checks the cursor against the table's size.
            cursor = unsafe { ffi::lua_rawiter(self.raw(), table, cursor) };
            if cursor < 0 {
                return Ok(());
            }
            let result = visit(top + 1, top + 2);
            self.set_top(top);
            result?;
        }
    }

    /// Like [`try_for_each_entry`](Self::try_for_each_entry), for a `visit` that cannot fail.
    pub fn for_each_entry(&self, table: i32, mut visit: impl FnMut(i32, i32)) {
        let Ok(()) = self.try_for_each_entry(table, |key, value| {
            visit(key, value);
            Ok::<_, Infallible>(())
        });
    }

    /// Returns how many slots the table at `at` has, used or not. Returns 0 for any other value.
    pub fn capacity(&self, at: i32) -> usize {
        self.inspect_table(at, LuaTable::capacity).unwrap_or(0)
    }

    /// Returns whether the value at `at` is a table that Luau does not walk in order of key.
    pub fn has_hash_part(&self, at: i32) -> bool {
        self.inspect_table(at, LuaTable::has_hash_part).unwrap_or(false)
    }

    pub fn is_frozen(&self, table: i32) -> bool {
        let table = self.expect_table(table);
        // SAFETY: the table is there.
        unsafe { ffi::lua_getreadonly(self.raw(), table) != 0 }
    }

    pub fn set_frozen(&self, table: i32, is_frozen: bool) {
        let table = self.expect_table(table);
        // SAFETY: the table is there, and no safe function can put the registry on the stack.
        unsafe { ffi::lua_setreadonly(self.raw(), table, is_frozen.into()) };
    }

    /// Freezes the globals, and lets Luau rely on them never changing.
    pub fn seal_globals(&self) {
        let globals = self.push_globals();
        self.set_frozen(globals, true);
        // SAFETY: the table is there.
        unsafe { ffi::lua_setsafeenv(self.raw(), globals, 1) };
        self.pop();
    }

    /// Pushes the metatable of the value at `at`, if it has one. Returns whether it has.
    pub fn push_metatable(&self, at: i32) -> bool {
        let Some(at) = self.absolute(at) else { return false };
        self.reserve(1);
        // SAFETY: the position is on the stack, and there is room.
        unsafe { ffi::lua_getmetatable(self.raw(), at) != 0 }
    }

    /// Pops a table, freezes it, and makes it the metatable of the value at `at`. Unless that value
    /// is a table or a userdata, all the values of its type share the metatable.
    ///
    /// # Panics
    /// If there is no value at `at`, or that value is a frozen table.
    pub fn set_metatable(&self, at: i32) {
        let at = self.absolute(at).expect("there is no value to give a metatable");
        self.set_frozen(-1, true);
        if self.type_of(at) == LuaType::Table {
            assert!(!self.is_frozen(at), "the table at {at} is frozen");
        }
        // SAFETY: a table is on top, and the value at `at` can take a metatable.
        unsafe { ffi::lua_setmetatable(self.raw(), at) };
    }

    pub fn remove_metatable(&self, table: i32) {
        let table = self.expect_writable_table(table);
        self.push_nil();
        // SAFETY: the table is writable, and nil is on top.
        unsafe { ffi::lua_setmetatable(self.raw(), table) };
    }

    /// Pops a value into a slot of the registry.
    ///
    /// # Panics
    /// If the stack is empty.
    pub fn set_registry(&self, slot: RegistrySlot) {
        assert!(self.top() > 0, "the Lua stack is empty");
        // SAFETY: a value is on top, the registry is never frozen, and no allocation is refused while
        // Rust code runs.
        unsafe { ffi::lua_rawseti_(self.raw(), ffi::LUA_REGISTRYINDEX, slot.0) };
    }

    /// Pushes the value in a slot of the registry, and returns its position.
    pub fn push_registry(&self, slot: RegistrySlot) -> i32 {
        self.reserve(1);
        // SAFETY: there is room, and every state has a registry.
        unsafe { ffi::lua_rawgeti_(self.raw(), ffi::LUA_REGISTRYINDEX, slot.0) };
        self.top()
    }
}
