//! The Rust side of one VM, which Luau's callbacks reach through a pointer, and the VM's allocator.

use std::{
    alloc::{self, Layout},
    cell::Cell,
    ffi::c_void,
    ptr,
};

use super::{
    budget::{BudgetLimit, BudgetMeter},
    heap::LuaHeap,
    layout::TValue,
    source_line::SourceLine,
};

/// The heap grows by pages, so a request may pass the call's budget by this much before it is refused.
const PAGE_SLACK_BYTES: usize = 1 << 20;
const ALIGNMENT: usize = 16;

/// Gives a name a small number, its atom, which Luau caches in the string. A name with no atom gets -1.
pub(super) type AtomCallback = fn(&[u8]) -> i16;

pub(super) struct VmState {
    pub meter: BudgetMeter,
    pub heap: LuaHeap,
    /// The host that was lent to the innermost call, or null between calls.
    pub host: Cell<*mut c_void>,
    /// Whether Lua code is running, and not Rust code. Only then may an allocation be refused.
    pub is_lua_running: Cell<bool>,
    /// The line that raised the error that is unwinding.
    pub error_line: Cell<Option<Box<SourceLine>>>,
    pub iterators: Cell<Option<LoopIterators>>,
    pub atom: AtomCallback,
}

/// The values that `for` loops are handed over to. These are copies: the registry keeps them alive.
#[derive(Clone, Copy)]
pub(super) struct LoopIterators {
    pub next: TValue,
    pub next_item: TValue,
    /// The address of the metatable that marks a table as a proxy.
    pub proxy_metatable: usize,
}

impl VmState {
    pub fn new(heap_limit: usize, atom: AtomCallback) -> Self {
        Self {
            meter: BudgetMeter::default(),
            heap: LuaHeap::new(heap_limit),
            host: Cell::new(ptr::null_mut()),
            is_lua_running: Cell::new(false),
            error_line: Cell::new(None),
            iterators: Cell::new(None),
            atom,
        }
    }

    /// Returns the limit that growing the heap by `growth` bytes would exceed.
    fn limit_on_growth(&self, growth: usize) -> Option<BudgetLimit> {
        if !self.is_lua_running.get() {
            None
        } else if growth > self.meter.bytes_left().saturating_add(PAGE_SLACK_BYTES) {
            Some(BudgetLimit::Bytes)
        } else if self.heap.size.get().saturating_add(growth) > self.heap.limit {
            Some(BudgetLimit::Heap)
        } else {
            None
        }
    }
}

/// Allocates, resizes or frees a block for Luau. Returns null to refuse.
///
/// # Safety
/// `vm_state` must point to a live [`VmState`]. `block` must be null, or a block of `old_size` bytes
/// that this function returned.
pub(super) unsafe extern "C" fn allocate(
    vm_state: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
) -> *mut c_void {
    // SAFETY: the caller promises a live `VmState`.
    let vm_state = unsafe { &*vm_state.cast::<VmState>() };
    let Ok(layout) = Layout::from_size_align(new_size, ALIGNMENT) else { return ptr::null_mut() };
    if new_size > old_size
        && let Some(limit) = vm_state.limit_on_growth(new_size - old_size)
    {
        vm_state.meter.stop(limit);
        return ptr::null_mut();
    }
    vm_state.heap.size.set(vm_state.heap.size.get() + new_size - old_size);

    // SAFETY: the caller promises that `block` has the old layout, and no new block is empty.
    let new_block = unsafe {
        let old_layout = Layout::from_size_align_unchecked(old_size, ALIGNMENT);
        if new_size == 0 {
            if !block.is_null() {
                alloc::dealloc(block.cast(), old_layout);
            }
            return ptr::null_mut();
        } else if block.is_null() {
            alloc::alloc(layout)
        } else {
            alloc::realloc(block.cast(), old_layout, new_size)
        }
    };
    if new_block.is_null() {
        alloc::handle_alloc_error(layout);
    }
    new_block.cast()
}
