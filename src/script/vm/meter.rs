//! Counts the steps, bytes and time that one call uses, and stops it at its budget.

use std::{
    alloc::{self, Layout},
    cell::{Cell, RefCell},
    ffi::{c_int, c_void},
    ptr,
    time::{Duration, Instant},
};

use mlua::ffi;

use super::Place;
use crate::model::Use;

/// Steps between two looks at the clock.
const SLICE: u32 = 64;
/// The heap grows by pages, so a request may pass the quota by this much before it is refused.
const PAGE_SLACK: isize = 1 << 20;
const ALIGN: usize = 16;

type Lines = Vec<(Place, Vec<Use>)>;

/// What one call may use.
#[derive(Clone, Copy, Debug)]
pub(in crate::script) struct Budget {
    pub steps: u32,
    pub bytes: usize,
    pub millis: u32,
}

/// The limit that stopped a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::script) enum Stop {
    Steps,
    Bytes,
    Heap,
    Time,
}

/// What the callbacks of one VM share.
#[derive(Default)]
pub(in crate::script) struct Meter {
    /// The host of the innermost call, or null between calls.
    pub(super) host: Cell<*mut c_void>,
    /// Whether Lua code is running, so that an allocation may be refused.
    pub(super) guarded: Cell<bool>,
    /// Where the error that is on its way up was raised.
    pub(super) place: Cell<Option<Box<Place>>>,
    /// Whether one of the game's words has the name of one of Lurcher's, and so takes its place.
    pub has_shadows: Cell<bool>,
    /// Whether a member must take the long way: for those, or for a trace.
    pub is_detoured: Cell<bool>,
    /// The lines that have run and what each used, while tracing.
    pub trace: RefCell<Option<Lines>>,
    slice: Cell<u32>,
    reserve: Cell<u32>,
    bytes_left: Cell<isize>,
    millis: Cell<u32>,
    clock: Cell<Option<Instant>>,
    stop: Cell<Option<Stop>>,
    heap: Cell<usize>,
    heap_limit: usize,
}

impl Meter {
    pub(super) fn new(heap_limit: usize) -> Self {
        Self { heap_limit, ..Self::default() }
    }

    #[inline]
    pub fn start(&self, budget: Budget) {
        self.slice.set(budget.steps.min(SLICE));
        self.reserve.set(budget.steps.saturating_sub(SLICE));
        self.bytes_left.set(budget.bytes.try_into().unwrap_or(isize::MAX));
        self.millis.set(budget.millis);
        self.clock.set(None);
        self.stop.set(None);
    }

    /// Counts `steps`, and says whether the call may go on. Once it may not, it never may again.
    #[inline]
    pub fn charge(&self, steps: usize) -> bool {
        let slice = self.slice.get() as usize;
        if steps < slice {
            self.slice.set((slice - steps) as u32);
            return true;
        }
        self.refill(steps)
    }

    #[cold]
    fn refill(&self, steps: usize) -> bool {
        let now = Instant::now();
        let started = self.clock.get().unwrap_or(now);
        self.clock.set(Some(started));
        match (self.steps_left() as usize).checked_sub(steps) {
            _ if self.stop.get().is_some() => {}
            None => self.halt(Stop::Steps),
            _ if now - started > Duration::from_millis(self.millis.get().into()) => {
                self.halt(Stop::Time);
            }
            Some(left) => {
                self.slice.set((left as u32).min(SLICE));
                self.reserve.set((left as u32).saturating_sub(SLICE));
            }
        }
        self.stop.get().is_none()
    }

    fn halt(&self, why: Stop) {
        self.stop.set(self.stop.get().or(Some(why)));
        self.slice.set(0);
        self.reserve.set(0);
    }

    /// Forgets the time so far, after work that is slow through no fault of the script.
    pub fn restart_clock(&self) {
        self.clock.set(None);
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop.get()
    }

    fn steps_left(&self) -> u32 {
        self.slice.get() + self.reserve.get()
    }

    fn refuses(&self, growth: usize) -> bool {
        if !self.guarded.get() {
            return false;
        }
        let quota = self.bytes_left.get().max(0).saturating_add(PAGE_SLACK);
        if growth > quota as usize {
            self.halt(Stop::Bytes);
        } else if self.heap.get() + growth > self.heap_limit {
            self.halt(Stop::Heap);
        } else {
            return false;
        }
        true
    }
}

/// # Safety
/// `state` must belong to a live [`Vm`](super::Vm).
pub(super) unsafe fn of<'a>(state: *mut ffi::lua_State) -> &'a Meter {
    // SAFETY: `Vm::new` stored the meter there, and scripts can make no other thread.
    unsafe { &*ffi::lua_getthreaddata(state).cast::<Meter>() }
}

pub(super) unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collecting: c_int) {
    // The collector calls too, at moments that differ from run to run.
    if collecting >= 0 {
        return;
    }
    // SAFETY: Luau allows an error here, and nothing in this frame has a destructor.
    unsafe {
        if !of(state).charge(1) {
            ffi::lua_rawcheckstack(state, 1);
            ffi::lua_pushnil(state);
            ffi::lua_error(state);
        }
    }
}

pub(super) unsafe extern "C-unwind" fn count_allocation(
    state: *mut ffi::lua_State,
    _block: *mut c_void,
    old: usize,
    new: usize,
    _category: u8,
    _type: c_int,
    _tag: c_int,
) {
    // SAFETY: only a `Vm` installs this callback.
    let meter = unsafe { of(state) };
    meter.bytes_left.set(meter.bytes_left.get().saturating_sub_unsigned(new.saturating_sub(old)));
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
        meter.heap.set(meter.heap.get() + new - old);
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
