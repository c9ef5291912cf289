//! Reading and writing the Lua stack. Whatever can free a value takes `&mut self`, so borrowed
//! text stays valid. A position counts from 1 at the bottom, or from -1 at the top.

use std::{ffi::CStr, ptr::NonNull};

use mlua::ffi;

use super::{Meter, meter};

/// The type of a Lua value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::script) enum Kind {
    Nil,
    Bool,
    Number,
    Vector,
    Text,
    Table,
    Function,
    /// A number with a [`Tag`].
    Token,
    Other,
}

/// What the number in a token stands for.
#[derive(Clone, Copy)]
pub(in crate::script) enum Tag {
    Body = 1,
    Param = 2,
    Node = 3,
}

/// Values that natives need and scripts cannot reach.
#[derive(Clone, Copy)]
pub(in crate::script) enum Shelf {
    Handler = 1,
    /// The metatable that marks a table as a behavior.
    BehaviorMark,
    /// The metatable that marks a list as a sequence.
    SequenceMark,
    /// What each module returned, by path.
    Modules,
    /// A list of the values that this call has put in memory, or got from there, and that only Lua can hold.
    Anchors,
    /// The metatable of a table that stands in for a stored one.
    ProxyMetatable,
    /// `next`, as scripts have it.
    Next,
    /// The iterator of `ipairs`.
    NextItem,
    /// For each table that this call has walked with `next`, the order of its keys.
    KeyChains,
}

/// The stack of a VM, or of the native that is running.
pub(in crate::script) struct Lua {
    pub(super) state: *mut ffi::lua_State,
    pub(super) meter: NonNull<Meter>,
}

/// Calls a function of Luau's API on `$lua`.
macro_rules! raw {
    ($lua:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: the state is live, each method here checks the types that its call needs, Luau
        // grows the stack on a push, and no allocation is refused while Rust code runs.
        unsafe { ffi::$function($lua.state, $($argument),*) }
    };
}

impl Lua {
    pub const GLOBALS: i32 = ffi::LUA_GLOBALSINDEX;

    /// # Safety
    /// `state` must belong to a live [`Vm`](super::Vm), and no other `Lua` may be used meanwhile.
    #[inline]
    pub(super) unsafe fn from_raw(state: *mut ffi::lua_State) -> Self {
        // SAFETY: as the caller promises.
        Self { state, meter: unsafe { meter::of(state) }.into() }
    }

    /// The position of the running native's `n`th captured value.
    pub const fn captured(n: i32) -> i32 {
        ffi::lua_upvalueindex(n)
    }

    #[inline]
    pub fn meter(&self) -> &Meter {
        // SAFETY: the meter lives as long as the state.
        unsafe { self.meter.as_ref() }
    }

    pub fn pop(&mut self) {
        self.set_top(self.top() - 1);
    }

    /// Pops the top value into `at`.
    pub fn replace(&mut self, at: i32) {
        assert!((1..self.top()).contains(&at));
        raw!(self.lua_replace(at));
    }

    /// Moves the top value to `at`, and those from there on up.
    pub fn insert(&mut self, at: i32) {
        assert!((1..=self.top()).contains(&at));
        raw!(self.lua_insert(at));
    }

    #[inline]
    pub fn kind(&self, at: i32) -> Kind {
        match raw!(self.lua_type(at)) {
            ffi::LUA_TNONE | ffi::LUA_TNIL => Kind::Nil,
            ffi::LUA_TBOOLEAN => Kind::Bool,
            ffi::LUA_TNUMBER => Kind::Number,
            ffi::LUA_TVECTOR => Kind::Vector,
            ffi::LUA_TSTRING => Kind::Text,
            ffi::LUA_TTABLE => Kind::Table,
            ffi::LUA_TFUNCTION => Kind::Function,
            ffi::LUA_TLIGHTUSERDATA => Kind::Token,
            _ => Kind::Other,
        }
    }

    #[inline]
    pub fn is_true(&self, at: i32) -> bool {
        raw!(self.lua_toboolean(at)) != 0
    }

    /// A number, or a string that spells one, as Luau's library takes it.
    pub fn loose_number(&self, at: i32) -> f64 {
        raw!(self.lua_tonumber(at))
    }

    /// The whole number that Luau's library makes of it, however large it is.
    pub fn index(&self, at: i32) -> f64 {
        raw!(self.lua_tointegerx_(at, std::ptr::null_mut())).into()
    }

    /// The same, unless Luau's library would refuse it.
    pub fn integer(&self, at: i32) -> Option<i64> {
        let mut is_number = 0;
        let integer = raw!(self.lua_tointegerx_(at, &mut is_number));
        (is_number != 0).then_some(integer.into())
    }

    /// Whether two values are one, without asking their metatables.
    pub fn are_same(&self, one: i32, other: i32) -> bool {
        raw!(self.lua_rawequal(one, other)) != 0
    }

    pub fn text(&self, at: i32) -> Option<String> {
        self.bytes(at).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }

    /// The number that the name at `at` has among the members, or -1.
    #[inline]
    pub fn atom(&self, at: i32) -> i32 {
        let mut atom = -1;
        raw!(self.lua_tostringatom(at, &mut atom));
        atom
    }

    /// The same for the method being called.
    #[inline]
    pub fn method_atom(&self) -> i32 {
        let mut atom = -1;
        raw!(self.lua_namecallatom(&mut atom));
        atom
    }

    pub fn method_name(&self) -> String {
        let name = raw!(self.lua_namecallatom(std::ptr::null_mut()));
        // SAFETY: the name is a constant of the calling function.
        let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) });
        name.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The length of a string or a list.
    pub fn length(&self, at: i32) -> usize {
        raw!(self.lua_objlen(at))
    }

    /// What tells a table or a function from every other that is alive.
    pub fn identity(&self, at: i32) -> usize {
        raw!(self.lua_topointer(at)).addr()
    }

    #[inline]
    pub fn push_nil(&self) {
        raw!(self.lua_pushnil());
    }

    #[inline]
    pub fn push_bool(&self, flag: bool) {
        raw!(self.lua_pushboolean(flag.into()));
    }

    pub fn push_text(&self, text: &str) {
        // Luau allocates nothing for a string that is still there from an earlier call.
        self.meter().note_bulk(text.len());
        raw!(self.lua_pushlstring_(text.as_ptr().cast(), text.len()));
    }

    /// Pushes an empty table, and gives its position.
    pub fn push_table(&self, list_length: usize, others: usize) -> i32 {
        raw!(self.lua_createtable(list_length as i32, others as i32));
        self.top()
    }

    /// Pushes a value that is nothing but what its metatable makes it, and gives its position.
    pub fn push_userdata(&self) -> i32 {
        raw!(self.lua_newuserdata(0));
        self.top()
    }

    /// Pushes the number at `at` as Luau writes it.
    pub fn push_digits(&mut self, at: i32) {
        assert_eq!(self.kind(at), Kind::Number);
        self.push_copy(at);
        raw!(self.lua_tolstring(-1, std::ptr::null_mut()));
    }

    /// Pushes a table's field, without asking its metatable.
    pub fn field(&self, table: i32, name: &str) -> Kind {
        assert!(self.kind(table) == Kind::Table && !(-1000..0).contains(&table));
        self.push_text(name);
        raw!(self.lua_rawget(table));
        self.kind(-1)
    }

    /// Pushes what a table has under the key at `key`, without asking its metatable.
    pub fn entry(&self, table: i32, key: i32) -> Kind {
        assert!(self.kind(table) == Kind::Table && table > 0);
        self.push_copy(key);
        raw!(self.lua_rawget(table));
        self.kind(-1)
    }

    pub fn item(&self, table: i32, index: usize) -> Kind {
        assert_eq!(self.kind(table), Kind::Table);
        raw!(self.lua_rawgeti_(table, index as i32));
        self.kind(-1)
    }

    /// Whether a table can have it as a key.
    pub fn is_key(&self, at: i32) -> bool {
        !self.is_nil(at)
            && !self.number(at).is_some_and(f64::is_nan)
            && !self.vector_3d(at).is_some_and(|parts| parts.iter().any(|part| part.is_nan()))
    }

    /// Pops a value and the key below it into a table.
    pub fn set_entry(&mut self, table: i32) {
        assert!(self.is_key(-2) && !self.is_frozen(table));
        raw!(self.lua_rawset(table));
    }

    /// Pops a value into a table.
    pub fn set_field(&mut self, table: i32, name: &str) {
        self.push_text(name);
        self.insert(self.top() - 1);
        self.set_entry(table);
    }

    /// Pops a value into a list.
    pub fn set_item(&mut self, table: i32, index: usize) {
        assert!(!self.is_frozen(table));
        raw!(self.lua_rawseti_(table, index as i32));
    }

    /// Shows `visit` the positions of each key and value of a table, until it fails.
    pub fn each_entry<E>(
        &mut self,
        table: i32,
        mut visit: impl FnMut(&mut Self, i32, i32) -> Result<(), E>,
    ) -> Result<(), E> {
        assert_eq!(self.kind(table), Kind::Table);
        let (top, mut cursor) = (self.top(), 0);
        loop {
            cursor = raw!(self.lua_rawiter(table, cursor));
            if cursor < 0 {
                return Ok(());
            }
            let result = visit(self, top + 1, top + 2);
            self.set_top(top);
            result?;
        }
    }

    pub fn is_frozen(&self, table: i32) -> bool {
        assert_eq!(self.kind(table), Kind::Table);
        raw!(self.lua_getreadonly(table)) != 0
    }

    pub fn set_frozen(&mut self, table: i32, frozen: bool) {
        assert_eq!(self.kind(table), Kind::Table);
        raw!(self.lua_setreadonly(table, frozen.into()));
    }

    /// Freezes the globals, and lets Luau count on that.
    pub fn seal_globals(&mut self) {
        self.set_frozen(Self::GLOBALS, true);
        raw!(self.lua_setsafeenv(Self::GLOBALS, 1));
    }

    /// Pushes the metatable of the value at `at`, if it has one.
    pub fn metatable(&self, at: i32) -> bool {
        raw!(self.lua_getmetatable(at)) != 0
    }

    /// Pops a table, freezes it, and makes it the metatable of the value at `at`, or of its type.
    pub fn set_metatable(&mut self, at: i32) {
        assert!(self.kind(at) != Kind::Table || !self.is_frozen(at));
        self.set_frozen(-1, true);
        raw!(self.lua_setmetatable(at));
    }

    /// Takes the metatable from a table that is not frozen.
    pub fn remove_metatable(&mut self, table: i32) {
        assert!(table > 0 && !self.is_frozen(table));
        self.push_nil();
        raw!(self.lua_setmetatable(table));
    }

    /// Pushes the `n`th value that a function has captured, and gives its name.
    pub fn upvalue(&self, function: i32, n: i32) -> Option<String> {
        let name = raw!(self.lua_getupvalue(function, n));
        // SAFETY: the name belongs to the function, which is on the stack.
        (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
    }

    /// Pops a value onto a shelf.
    pub fn shelve(&mut self, shelf: Shelf) {
        self.set_item(ffi::LUA_REGISTRYINDEX, shelf as usize);
    }

    /// Pushes the value on a shelf, and gives its position.
    pub fn unshelve(&self, shelf: Shelf) -> i32 {
        self.item(ffi::LUA_REGISTRYINDEX, shelf as usize);
        self.top()
    }
}
