//! Hands a `for` loop over to the embedder's iterators, where Luau's own would not do.
//!
//! Luau walks a table's slots itself and calls no function, even for `pairs` and `ipairs`. That walk
//! finds nothing in a proxy, which is an empty table whose metatable supplies the entries. Its order
//! can also depend on addresses. The only hook is the interrupt before each iteration, so on the first
//! iteration this file rewrites the loop's three registers.

use mlua::ffi;

use super::{layout::TValue, stack::Stack, tables::RegistrySlot, vm_state::LoopIterators};

/// Luau's instruction for one iteration of a generic `for`.
const FOR_LOOP: u8 = 58;
/// Luau goes through this many of a table's slots in the time of one step.
pub(crate) const TABLE_SLOTS_PER_STEP: usize = 512;

impl Stack {
    /// Takes three positions. From now on a table with `proxy_metatable` is a proxy. A loop over a
    /// proxy, or over a table that is more than a list, calls the function `next`. An `ipairs` loop
    /// over a proxy calls the function `next_item`.
    ///
    /// # Panics
    /// Unless the positions hold two functions and a table.
    pub fn reroute_loops(&self, next: i32, next_item: i32, proxy_metatable: i32) {
        let function = |at| self.value_of_type(at, ffi::LUA_TFUNCTION).expect("it is no function");
        assert!(self.value_of_type(proxy_metatable, ffi::LUA_TTABLE).is_some(), "it is no table");
        let iterators = LoopIterators {
            next: function(next),
            next_item: function(next_item),
            proxy_metatable: self.identity(proxy_metatable),
        };

        // Nothing below can panic once there is room, so the copies always match the registry.
        self.reserve(1);
        for (at, slot) in [
            (next, RegistrySlot::NEXT),
            (next_item, RegistrySlot::NEXT_ITEM),
            (proxy_metatable, RegistrySlot::PROXY_METATABLE),
        ] {
            self.push_copy(at);
            self.set_registry(slot);
        }
        self.vm_state().iterators.set(Some(iterators));
    }

    /// Returns whether the value at `at` is a table with the metatable that
    /// [`reroute_loops`](Self::reroute_loops) was given.
    #[inline]
    pub fn is_proxy(&self, at: i32) -> bool {
        let Some(iterators) = self.vm_state().iterators.get() else { return false };
        self.inspect_table(at, |table| table.metatable) == Some(iterators.proxy_metatable)
    }

    /// Reroutes the loop that is about to begin, if one is. Returns the steps that it costs to go
    /// through the slots of the loop's table.
    ///
    /// # Safety
    /// Only Luau's interrupt may call this.
    #[inline(always)]
    pub(super) unsafe fn intercept_loop(&self) -> usize {
        // SAFETY: in a Lua function, the interrupt comes with `saved_pc` just past the next instruction.
        // A loop's instruction names the first of its three registers, and has a second word.
        unsafe {
            let call = &*(*self.state()).call;
            if call.prototype == 0 {
                return 0;
            }
            let [operation, register, ..] = call.saved_pc.sub(1).read().to_le_bytes();
            if operation != FOR_LOOP {
                return 0;
            }
            let registers = &mut *call.base.add(register.into()).cast::<[TValue; 3]>();
            let [iterator, _, position] = registers;
            if iterator.lua_type != ffi::LUA_TNIL || position.payload.address != 0 {
                return 0;
            }
            let is_ipairs = call.saved_pc.read().cast_signed() < 0;
            self.begin_loop(registers, is_ipairs)
        }
    }

    /// # Safety
    /// `registers` must be those of a loop that is about to begin.
    #[inline(never)]
    unsafe fn begin_loop(&self, registers: &mut [TValue; 3], is_ipairs: bool) -> usize {
        let [iterator, table, position] = registers;
        let Some(iterators) = self.vm_state().iterators.get() else { return 0 };
        if table.lua_type != ffi::LUA_TTABLE {
            return 0;
        }
        // SAFETY: the type says which field is set, and the register keeps the table alive.
        let table = unsafe { &*table.payload.table };
        let is_proxy = table.metatable == iterators.proxy_metatable;

        if is_ipairs {
            if is_proxy {
                *iterator = iterators.next_item;
                *position = TValue::number(0.0);
            }
            return 0;
        }
        if is_proxy || table.has_hash_part() {
            *iterator = iterators.next;
            *position = TValue::NIL;
        }
        table.capacity() / TABLE_SLOTS_PER_STEP
    }
}
