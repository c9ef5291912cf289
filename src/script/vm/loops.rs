//! Hands a `for` loop to one of Lurcher's iterators, where Luau's own would not do.
//!
//! Luau walks a table's slots itself, and asks no function, also for `pairs` and `ipairs`. That finds
//! nothing in a proxy, and its order can depend on addresses. The only hook is
//! the interrupt before each turn, so on the first turn this rewrites the loop's three registers.

use std::slice;

use mlua::ffi;

use super::{Lua, Shelf, slot::Slot};

/// Luau's instruction for one turn of a generic `for`.
const FOR_LOOP: u8 = 58;
/// Luau goes through so many of a table's slots in the time of a step.
pub(in crate::script) const SLOTS_PER_STEP: usize = 512;

/// A `LuaTable`, up to its slots.
#[repr(C)]
pub(super) struct RawTable {
    header: [u8; 6],
    log2_of_nodes: u8,
    node_mask: u8,
    list_slots: u32,
    last_free: i32,
    metatable: usize,
    list: usize,
    nodes: *const Node,
}

/// A `LuaNode`: one slot of the part of a table that is not a list.
#[repr(C)]
struct Node {
    value: Slot,
    key: [u32; 3],
    /// The key's type is in the low four bits.
    key_kind_and_next: u32,
}

impl RawTable {
    fn nodes(&self) -> &[Node] {
        // SAFETY: a table has that many, and an empty one points to a shared one.
        unsafe { slice::from_raw_parts(self.nodes, 1 << self.log2_of_nodes) }
    }

    fn capacity(&self) -> usize {
        self.list_slots as usize + self.nodes().len()
    }

    /// Whether it has, or has had, a key that is no part of its list.
    fn has_hash_part(&self) -> bool {
        self.log2_of_nodes > 0 || self.nodes()[0].key_kind_and_next & 15 != ffi::LUA_TNIL as u32
    }
}

/// Copies of values that shelves keep alive.
#[derive(Clone, Copy)]
pub(super) struct Iterators {
    next: Slot,
    next_item: Slot,
    proxy_metatable: usize,
}

impl Lua {
    /// From now on, loops over proxies and over tables that are more than a list use the shelves
    /// [`Shelf::Next`] and [`Shelf::NextItem`]. Those and [`Shelf::ProxyMetatable`] must not change again.
    pub fn reroute_loops(&mut self) {
        let top = self.top();
        let function =
            |shelf| *self.slot(self.unshelve(shelf), ffi::LUA_TFUNCTION).expect("it is shelved");
        self.meter().iterators.set(Some(Iterators {
            next: function(Shelf::Next),
            next_item: function(Shelf::NextItem),
            proxy_metatable: self.identity(self.unshelve(Shelf::ProxyMetatable)),
        }));
        self.set_top(top);
    }

    fn raw_table(&self, at: i32) -> Option<&RawTable> {
        // SAFETY: the table stays on the stack for as long as `self` is borrowed.
        self.slot(at, ffi::LUA_TTABLE).map(|slot| unsafe { &*slot.value.table })
    }

    /// Whether the value at `at` is a table with [`Shelf::ProxyMetatable`].
    #[inline]
    pub fn is_proxy(&self, at: i32) -> bool {
        let both = self.raw_table(at).zip(self.meter().iterators.get());
        both.is_some_and(|(table, iterators)| table.metatable == iterators.proxy_metatable)
    }

    /// How many slots the table at `at` has, used or not. Zero for any other value.
    pub fn capacity(&self, at: i32) -> usize {
        self.raw_table(at).map_or(0, RawTable::capacity)
    }

    /// Whether the value at `at` is a table that Luau does not walk in order of key.
    pub fn has_hash_part(&self, at: i32) -> bool {
        self.raw_table(at).is_some_and(RawTable::has_hash_part)
    }

    /// Gives the steps that looking at the loop's table has cost, if a loop is about to begin.
    ///
    /// # Safety
    /// Only Luau's interrupt may call this.
    #[inline(always)]
    pub(super) unsafe fn reroute_loop(&self) -> usize {
        // SAFETY: in a Lua function, the interrupt comes with `saved_pc` just past the instruction that is
        // next. That of a loop names the first of three registers, and has a second word.
        unsafe {
            let call = &*self.thread().call;
            if call.prototype == 0 {
                return 0;
            }
            let [operation, register, ..] = call.saved_pc.sub(1).read().to_le_bytes();
            if operation != FOR_LOOP {
                return 0;
            }
            let registers = &mut *call.base.add(register.into()).cast::<[Slot; 3]>();
            let [iterator, _, position] = registers;
            if iterator.kind != ffi::LUA_TNIL || position.value.address != 0 {
                return 0;
            }
            let is_ipairs = call.saved_pc.read().cast_signed() < 0;
            self.begin_loop(registers, is_ipairs)
        }
    }

    #[inline(never)]
    fn begin_loop(&self, [iterator, table, position]: &mut [Slot; 3], is_ipairs: bool) -> usize {
        let Some(own) = self.meter().iterators.get().filter(|_| table.kind == ffi::LUA_TTABLE)
        else {
            return 0;
        };
        // SAFETY: its type says which part is set, and the register keeps the table alive.
        let table = unsafe { &*table.value.table };
        let is_proxy = table.metatable == own.proxy_metatable;
        if is_ipairs {
            if is_proxy {
                (*iterator, *position) = (own.next_item, Slot::number(0.0));
            }
            return 0;
        }
        if is_proxy || table.has_hash_part() {
            (*iterator, position.kind) = (own.next, ffi::LUA_TNIL);
        }
        table.capacity() / SLOTS_PER_STEP
    }

    /// Whether a table that Luau makes reads back. The stack must have proved readable.
    pub(super) fn has_known_tables(&mut self) -> bool {
        let table = self.push_table(3, 4);
        let is_known = self.raw_table(table).is_some_and(|raw| {
            (raw.list_slots, raw.log2_of_nodes, raw.node_mask, raw.metatable) == (3, 2, 3, 0)
        });
        self.pop();
        let table = self.push_table(0, 0);
        let is_known = is_known && !self.has_hash_part(table);
        self.push_copy(table);
        self.push_bool(true);
        self.set_entry(table);
        let is_known = is_known && self.has_hash_part(table);
        self.pop();
        is_known
    }
}
