//! The bookkeeping of a VM's memory: its size, its garbage, and the order in which objects were made.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

/// Fewer new bytes than this are not worth a collection.
const MIN_GARBAGE_BYTES: usize = 128 << 10;

#[derive(Default)]
pub(super) struct LuaHeap {
    /// The bytes that the VM holds now.
    pub size: Cell<usize>,
    /// The bytes that the VM may hold.
    pub limit: usize,
    size_after_collection: Cell<usize>,
    allocated_since_collection: Cell<usize>,
    /// Whether anything has been allocated since the last call ended.
    pub is_dirty: Cell<bool>,
    /// The size in bytes of the longest string that has been made.
    pub longest_string: Cell<usize>,
    pub creation_order: RefCell<CreationOrder>,
}

impl LuaHeap {
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub fn record_allocation(&self, bytes: usize) {
        self.is_dirty.set(true);
        self.allocated_since_collection.set(self.allocated_since_collection.get() + bytes);
    }

    pub fn record_collection(&self) {
        self.allocated_since_collection.set(0);
        self.size_after_collection.set(self.size.get());
    }

    /// Returns whether the heap may have doubled since the last collection.
    pub fn needs_collection(&self) -> bool {
        let threshold = self.size_after_collection.get().max(MIN_GARBAGE_BYTES);
        self.allocated_since_collection.get() > threshold
    }
}

/// The order in which tables, functions and userdata were made. Unlike their addresses, this order
/// is the same in every run.
#[derive(Default)]
pub(super) struct CreationOrder {
    /// The rank of each object that loading made, by address.
    at_load: FxHashMap<usize, usize>,
    /// The rank of each object that this call has made, by address. Few calls ask for a rank, so
    /// this map is filled on demand.
    in_call: FxHashMap<usize, usize>,
    /// The addresses that are not yet in `in_call`, oldest first.
    unranked: Vec<usize>,
}

impl CreationOrder {
    pub fn record(&mut self, address: usize) {
        self.unranked.push(address);
    }

    /// Returns the rank of the object at `address`, or 0 if there is no such object.
    pub fn rank(&mut self, address: usize) -> usize {
        self.rank_new_objects();
        self.in_call.get(&address).or(self.at_load.get(&address)).copied().unwrap_or(0)
    }

    /// Keeps the ranks of all the objects so far for as long as the VM lives.
    pub fn end_load(&mut self) {
        self.rank_new_objects();
        *self = Self { at_load: std::mem::take(&mut self.in_call), ..Self::default() };
    }

    /// Forgets the objects that the call made.
    pub fn end_call(&mut self) {
        self.unranked.clear();
        self.in_call.clear();
    }

    fn rank_new_objects(&mut self) {
        let first_rank = self.at_load.len() + self.in_call.len();
        self.in_call.extend(self.unranked.drain(..).zip(first_rank..));
    }
}
