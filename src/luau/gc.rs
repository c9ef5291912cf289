//! Counts allocations, and collects garbage between calls.
//!
//! The collector never runs by itself. When it would run within a call depends on what earlier calls
//! left behind, and a script could tell: by its count of steps, and by the order of a table's keys.

use std::ffi::{c_int, c_void};

use mlua::ffi;

use super::{stack::Stack, tables::RegistrySlot};

impl Stack {
    /// Returns a number that is higher for a table or a function that was made later.
    pub fn creation_rank(&self, at: i32) -> usize {
        let address = self.identity(at);
        self.vm_state().heap.creation_order.borrow_mut().rank(address)
    }

    /// Marks all that is alive as the VM's lasting code and data. Call it once, after the files have run.
    pub fn end_load(&mut self) {
        let heap = &self.vm_state().heap;
        self.meter().set_largest_lasting_value(heap.longest_string.get());
        heap.creation_order.borrow_mut().end_load();
        self.clean_up();
        self.collect_garbage();
    }

    /// Forgets what a call made, and collects garbage if there is enough. Call it after each call.
    #[inline]
    pub fn end_call(&mut self) {
        if self.vm_state().heap.is_dirty.get() {
            self.clean_up();
        }
    }

    #[inline(never)]
    fn clean_up(&mut self) {
        self.push_nil();
        self.set_registry(RegistrySlot::CALL_SCRATCH);
        let heap = &self.vm_state().heap;
        heap.is_dirty.set(false);
        heap.creation_order.borrow_mut().end_call();
        if heap.needs_collection() {
            self.collect_garbage();
        }
    }

    fn collect_garbage(&mut self) {
        // SAFETY: the state is live, and `&mut self` shows that no string is borrowed. A collection
        // restarts the collector, so it is stopped again.
        unsafe {
            ffi::lua_gc(self.raw(), ffi::LUA_GCCOLLECT, 0);
            ffi::lua_gc(self.raw(), ffi::LUA_GCSTOP, 0);
        }
        self.vm_state().heap.record_collection();
    }
}

/// Luau calls this for each object that it makes or resizes, while the allocator sees only pages.
pub(super) unsafe extern "C-unwind" fn count_allocation(
    state: *mut ffi::lua_State,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
    _category: u8,
    lua_type: c_int,
    _tag: c_int,
) {
    // SAFETY: only a `Vm` has this callback.
    let stack = unsafe { Stack::from_raw(state) };
    let heap = &stack.vm_state().heap;
    let growth = new_size.saturating_sub(old_size);

    heap.record_allocation(growth);
    match lua_type {
        ffi::LUA_TSTRING => {
            stack.meter().record_value_size(new_size);
            heap.longest_string.set(heap.longest_string.get().max(new_size));
        }
        ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TUSERDATA => {
            heap.creation_order.borrow_mut().record(block.addr());
        }
        _ => {}
    }
    stack.meter().charge_bytes(growth);
}
