//! A VM's memory: its allocator, its quotas, and when its garbage goes.
//!
//! The collector runs only between calls. When it would run within one depends on what other enemies
//! left behind, and a script could tell: by its count of steps, and by the order of a table's keys.

use std::{
    alloc::{self, Layout},
    cell::{Cell, RefCell},
    ffi::{c_int, c_void},
    ptr,
};

use mlua::ffi;
use rustc_hash::FxHashMap;

use super::{Lua, Meter, Shelf, Stop, meter};

/// The heap grows by pages, so a request may pass the quota by this much before it is refused.
const PAGE_SLACK: isize = 1 << 20;
const ALIGN: usize = 16;
/// Less garbage than this is not worth a collection.
const LEAST_GARBAGE: usize = 128 << 10;

#[derive(Default)]
pub(super) struct Heap {
    size: Cell<usize>,
    limit: usize,
    size_after_collection: Cell<usize>,
    /// Bytes allocated since the last collection.
    allocated: Cell<usize>,
    /// Whether anything has been allocated since the last call ended.
    is_dirty: Cell<bool>,
    longest_string: Cell<usize>,
    longest_string_at_load: Cell<usize>,
    births: RefCell<Births>,
}

/// The order in which tables and functions were made. Unlike their addresses, it is the same in every run.
#[derive(Default)]
struct Births {
    /// By address, for those that loading made.
    at_load: FxHashMap<usize, usize>,
    /// By address, for those that this call has made. Few calls ask, so it is filled in on demand.
    in_call: FxHashMap<usize, usize>,
    /// The addresses that have yet to go into `in_call`, oldest first.
    latest: Vec<usize>,
}

impl Births {
    fn catch_up(&mut self) {
        let first = self.at_load.len() + self.in_call.len();
        self.in_call.extend(self.latest.drain(..).zip(first..));
    }
}

impl Heap {
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Of those that file-level code built. Any call may reach it.
    pub fn longest_string_at_load(&self) -> usize {
        self.longest_string_at_load.get()
    }

    /// Runs `load`, whose strings are a file's constants. The limit on a script's size bounds those.
    pub fn ignoring_strings<T>(&self, load: impl FnOnce() -> T) -> T {
        let longest = self.longest_string.get();
        let result = load();
        self.longest_string.set(longest);
        result
    }
}

impl Lua {
    /// A number that is higher for a table or a function that was made later.
    pub fn birth_rank(&self, at: i32) -> usize {
        let (address, mut births) = (self.identity(at), self.meter().heap.births.borrow_mut());
        births.catch_up();
        births.in_call.get(&address).or(births.at_load.get(&address)).copied().unwrap_or(0)
    }

    /// To be called once, when the files have run.
    pub fn end_load(&mut self) {
        let heap = &self.meter().heap;
        heap.longest_string_at_load.set(heap.longest_string.get());
        let mut births = heap.births.take();
        births.catch_up();
        heap.births.replace(Births { at_load: births.in_call, ..Births::default() });
        self.clean_up();
        self.collect_garbage();
    }

    /// To be called after each call of an enemy.
    #[inline]
    pub fn end_call(&mut self) {
        if self.meter().heap.is_dirty.get() {
            self.clean_up();
        }
    }

    #[inline(never)]
    fn clean_up(&mut self) {
        self.push_nil();
        self.shelve(Shelf::KeyChains);
        let heap = &self.meter().heap;
        heap.is_dirty.set(false);
        let mut births = heap.births.borrow_mut();
        births.latest.clear();
        births.in_call.clear();
        drop(births);
        if heap.allocated.get() > heap.size_after_collection.get().max(LEAST_GARBAGE) {
            self.collect_garbage();
        }
    }

    fn collect_garbage(&mut self) {
        // SAFETY: the state is live, and no call is running.
        unsafe {
            ffi::lua_gc(self.state, ffi::LUA_GCCOLLECT, 0);
            ffi::lua_gc(self.state, ffi::LUA_GCSTOP, 0);
        }
        let heap = &self.meter().heap;
        heap.allocated.set(0);
        heap.size_after_collection.set(heap.size.get());
    }
}

impl Meter {
    fn refuses(&self, growth: usize) -> bool {
        if !self.guarded.get() {
            return false;
        }
        let quota = self.bytes_left.get().max(0).saturating_add(PAGE_SLACK);
        if growth > quota as usize {
            self.halt(Stop::Bytes);
        } else if self.heap.size.get() + growth > self.heap.limit {
            self.halt(Stop::Heap);
        } else {
            return false;
        }
        true
    }
}

pub(super) unsafe extern "C-unwind" fn count_allocation(
    state: *mut ffi::lua_State,
    block: *mut c_void,
    old: usize,
    new: usize,
    _category: u8,
    kind: c_int,
    _tag: c_int,
) {
    // SAFETY: only a `Vm` installs this callback.
    let meter = unsafe { meter::of(state) };
    let (heap, growth) = (&meter.heap, new.saturating_sub(old));
    heap.is_dirty.set(true);
    heap.allocated.set(heap.allocated.get() + growth);
    match kind {
        ffi::LUA_TSTRING => {
            meter.note_bulk(new);
            heap.longest_string.set(heap.longest_string.get().max(new));
        }
        ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TUSERDATA => {
            heap.births.borrow_mut().latest.push(block.addr());
        }
        _ => {}
    }
    meter.bytes_left.set(meter.bytes_left.get().saturating_sub_unsigned(growth));
    if meter.bytes_left.get() < 0 {
        meter.halt(Stop::Bytes);
    }
}

pub(super) unsafe extern "C" fn allocate(
    meter: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // SAFETY: `Vm::new` passed the meter, and Luau passes the size that `block` was given with.
    unsafe {
        let meter = &*meter.cast::<Meter>();
        let Ok(layout) = Layout::from_size_align(new, ALIGN) else { return ptr::null_mut() };
        if new > old && meter.refuses(new - old) {
            return ptr::null_mut();
        }
        meter.heap.size.set(meter.heap.size.get() + new - old);
        let old_layout = Layout::from_size_align_unchecked(old, ALIGN);
        let moved = match (block.is_null(), new) {
            (true, 0) => return ptr::null_mut(),
            (false, 0) => {
                alloc::dealloc(block.cast(), old_layout);
                return ptr::null_mut();
            }
            (true, _) => alloc::alloc(layout),
            (false, _) => alloc::realloc(block.cast(), old_layout, new),
        };
        if moved.is_null() {
            alloc::handle_alloc_error(layout);
        }
        moved.cast()
    }
}
