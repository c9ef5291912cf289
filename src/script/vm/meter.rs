//! Counts what one call uses, and stops it at its budget. Nothing here reads a clock.

use std::{
    cell::{Cell, RefCell},
    ffi::{c_int, c_void},
};

use mlua::ffi;

use super::{Lua, Place, heap::Heap, loops::Iterators};
use crate::mind::PrimitiveUse;

/// Steps between two reckonings of the work done.
const SLICE: u32 = 64;
/// How fast one step is reckoned to go through a large value, as in comparing two long strings.
const BULK_PER_NANOSECOND: u64 = 64;

type Lines = Vec<(Place, Vec<PrimitiveUse>)>;

/// What one call may use.
#[derive(Clone, Copy, Debug)]
pub(in crate::script) struct Budget {
    pub steps: u32,
    pub bytes: usize,
    /// Of work as [`Meter::note_bulk`] reckons it.
    pub nanoseconds: u64,
}

/// The limit that stopped a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::script) enum Stop {
    Steps,
    Bytes,
    Heap,
    Work,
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
    pub(super) heap: Heap,
    pub(super) iterators: Cell<Option<Iterators>>,
    slice: Cell<u32>,
    reserve: Cell<u32>,
    pub(super) bytes_left: Cell<isize>,
    nanoseconds_left: Cell<u64>,
    /// The size of the largest value that this call has made or been handed.
    bulk: Cell<usize>,
    stop: Cell<Option<Stop>>,
}

impl Meter {
    pub(super) fn new(heap_limit: usize) -> Self {
        Self { heap: Heap::new(heap_limit), ..Self::default() }
    }

    #[inline]
    pub fn start(&self, budget: Budget) {
        self.slice.set(budget.steps.min(SLICE));
        self.reserve.set(budget.steps.saturating_sub(SLICE));
        self.bytes_left.set(budget.bytes.try_into().unwrap_or(isize::MAX));
        self.nanoseconds_left.set(budget.nanoseconds);
        self.bulk.set(0);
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

    /// Notes a string of so many bytes, or a table or a list of arguments with so many items.
    ///
    /// Luau's own operators, such as `<` on two strings, take time by the size of their operands and
    /// have no hook. So each step from now on is reckoned to go through the largest such value once.
    #[inline]
    pub fn note_bulk(&self, size: usize) {
        self.bulk.set(self.bulk.get().max(size));
    }

    #[cold]
    fn refill(&self, steps: usize) -> bool {
        let bulk = self.bulk.get().max(self.heap.longest_string_at_load()) as u64;
        let work = u64::from(SLICE) * (bulk / BULK_PER_NANOSECOND).max(1);
        let steps_left = (self.slice.get() + self.reserve.get()) as usize;
        match (steps_left.checked_sub(steps), self.nanoseconds_left.get().checked_sub(work)) {
            _ if self.stop.get().is_some() => {}
            (None, _) => self.halt(Stop::Steps),
            (_, None) => self.halt(Stop::Work),
            (Some(steps_left), Some(nanoseconds_left)) => {
                self.slice.set((steps_left as u32).min(SLICE));
                self.reserve.set((steps_left as u32).saturating_sub(SLICE));
                self.nanoseconds_left.set(nanoseconds_left);
            }
        }
        self.stop.get().is_none()
    }

    pub(super) fn halt(&self, why: Stop) {
        self.stop.set(self.stop.get().or(Some(why)));
        self.slice.set(0);
        self.reserve.set(0);
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop.get()
    }
}

/// # Safety
/// `state` must belong to a live [`Vm`](super::Vm).
pub(super) unsafe fn of<'a>(state: *mut ffi::lua_State) -> &'a Meter {
    // SAFETY: `Vm::new` stored the meter there, and scripts can make no other thread.
    unsafe { &*ffi::lua_getthreaddata(state).cast::<Meter>() }
}

/// Luau calls this for each loop turn and each call.
pub(super) unsafe extern "C-unwind" fn interrupt(state: *mut ffi::lua_State, collecting: c_int) {
    // The collector calls too.
    if collecting >= 0 {
        return;
    }
    // SAFETY: this is Luau's interrupt, in which it allows an error. Nothing in this frame has a destructor.
    unsafe {
        let lua = Lua::from_raw(state);
        if !lua.meter().charge(1 + lua.reroute_loop()) {
            ffi::lua_rawcheckstack(state, 1);
            ffi::lua_pushnil(state);
            ffi::lua_error(state);
        }
    }
}
