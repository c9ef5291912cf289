//! The Lua stack: its positions, its room, and moving values within it.

use std::{
    cell::UnsafeCell,
    ffi::c_int,
    marker::{PhantomData, PhantomPinned},
};

use mlua::ffi;

use super::{
    budget::BudgetMeter,
    layout::{LuaState, TValue},
    vm_state::VmState,
};

/// The stack of a VM, or of the native function that is running.
///
/// A position counts from 1 at the bottom, or from -1 at the top. Any other position reads as nil.
///
/// This type has no size: a reference to it is the pointer to Luau's state. So safe code can neither
/// make one nor swap those of two VMs.
#[repr(C)]
pub(crate) struct Stack {
    opaque: UnsafeCell<[u8; 0]>,
    not_send_sync_or_unpin: PhantomData<(*mut u8, PhantomPinned)>,
}

impl Stack {
    /// # Safety
    /// `state` must belong to a [`Vm`](super::Vm) that lives for `'a`.
    #[inline(always)]
    pub(super) unsafe fn from_raw<'a>(state: *mut ffi::lua_State) -> &'a Self {
        // SAFETY: the pointer is not null, and `Stack` has no size or alignment.
        unsafe { &*state.cast() }
    }

    #[inline(always)]
    pub(super) fn raw(&self) -> *mut ffi::lua_State {
        self.opaque.get().cast()
    }

    /// Returns the same pointer as [`raw`](Self::raw). `Vm::new` has checked that the mirror fits.
    #[inline(always)]
    pub(super) fn state(&self) -> *mut LuaState {
        self.opaque.get().cast()
    }

    #[inline(always)]
    pub(super) fn vm_state(&self) -> &VmState {
        // SAFETY: `Vm::new` made the `VmState` the thread data, and it outlives the Lua state.
        // Scripts can make no other thread.
        unsafe { &*(*self.state()).thread_data.cast() }
    }

    /// Returns the budget of the running call.
    #[inline(always)]
    pub fn meter(&self) -> &BudgetMeter {
        &self.vm_state().meter
    }

    /// Returns the number of values on the stack, which is also the position of the top one.
    #[inline(always)]
    pub fn top(&self) -> i32 {
        // SAFETY: the state is live, and its top is at or above its base.
        unsafe { (*self.state()).top.offset_from_unsigned((*self.state()).base) as i32 }
    }

    /// Returns the value at `at`, if there is one.
    #[inline(always)]
    pub(super) fn value(&self, at: i32) -> Option<TValue> {
        // SAFETY: the state is live, and a slot is read only if it lies between the base and the top.
        unsafe {
            let base = (*self.state()).base;
            let top = (*self.state()).top;
            let bytes_needed = u64::from(at.unsigned_abs()) * size_of::<TValue>() as u64;
            if at == 0 || bytes_needed > top.byte_offset_from_unsigned(base) as u64 {
                None
            } else if at > 0 {
                Some(base.add(at as usize - 1).read())
            } else {
                Some(top.offset(at as isize).read())
            }
        }
    }

    /// Returns the value at `at`, if its type is the `LUA_T` constant `lua_type`.
    #[inline(always)]
    pub(super) fn value_of_type(&self, at: i32, lua_type: c_int) -> Option<TValue> {
        self.value(at).filter(|value| value.lua_type == lua_type)
    }

    /// Returns `at` as counted from the bottom, if there is a value there. Only a position that has
    /// passed this check may be given to Luau's API.
    #[inline]
    pub(super) fn absolute(&self, at: i32) -> Option<i32> {
        self.value(at)?;
        Some(if at > 0 { at } else { self.top() + 1 + at })
    }

    /// Makes room for `count` more values, so that Luau raises no error when they are pushed.
    ///
    /// # Panics
    /// If the stack cannot grow that far. Every function that pushes can panic in this way.
    #[inline(always)]
    pub(super) fn reserve(&self, count: u8) {
        // SAFETY: a live state always has a current frame.
        let (top, end) = unsafe { ((*self.state()).top, (*(*self.state()).call).end) };
        if top.wrapping_add(count.into()) > end {
            self.grow(count.into());
        }
    }

    #[cold]
    fn grow(&self, count: i32) {
        // SAFETY: the state is live, and `lua_checkstack` returns its errors.
        let has_grown = unsafe { ffi::lua_checkstack(self.raw(), count) } != 0;
        assert!(has_grown, "the Lua stack is full");
    }

    /// Pushes a value. It needs no write barrier, since the collector is never left in mid-cycle.
    ///
    /// # Safety
    /// `value` must be valid, and whatever it points to must be alive in this VM.
    #[inline(always)]
    pub(super) unsafe fn push(&self, value: TValue) {
        self.reserve(1);
        // SAFETY: the slot at the top is within the frame's room.
        unsafe {
            let top = (*self.state()).top;
            top.write(value);
            (*self.state()).top = top.add(1);
        }
    }

    /// Pushes the value at `at` again.
    #[inline(always)]
    pub fn push_copy(&self, at: i32) {
        // SAFETY: the value is nil, or is on this stack.
        unsafe { self.push(self.value(at).unwrap_or(TValue::NIL)) };
    }

    /// Pops values, or pushes nils, until the stack has `top` values.
    ///
    /// # Panics
    /// If `top` is negative.
    #[inline(always)]
    pub fn set_top(&self, top: i32) {
        if (0..=self.top()).contains(&top) {
            // SAFETY: lowering the top is all that Luau does to pop.
            unsafe { (*self.state()).top = (*self.state()).base.add(top as usize) };
        } else {
            self.pad_with_nils(top);
        }
    }

    #[inline(never)]
    fn pad_with_nils(&self, top: i32) {
        assert!(top >= 0, "the Lua stack is empty");
        self.grow(top - self.top());
        // SAFETY: the stack has room for `top` values.
        unsafe { ffi::lua_settop(self.raw(), top) };
    }

    /// # Panics
    /// If the stack is empty.
    pub fn pop(&self) {
        self.set_top(self.top() - 1);
    }

    /// Pops the top value into the position `at`.
    ///
    /// # Panics
    /// Unless `at` counts from the bottom, and lies below the top value.
    pub fn replace(&self, at: i32) {
        assert!((1..self.top()).contains(&at), "there is no value to replace at {at}");
        // SAFETY: both values are on the stack.
        unsafe { ffi::lua_replace(self.raw(), at) };
    }

    /// Moves the top value to the position `at`, and shifts the values from there on up.
    ///
    /// # Panics
    /// Unless `at` counts from the bottom, and holds a value.
    pub fn insert(&self, at: i32) {
        assert!((1..=self.top()).contains(&at), "there is no value at {at}");
        // Luau shifts through the slot above the top.
        self.reserve(1);
        // SAFETY: the position is on the stack.
        unsafe { ffi::lua_insert(self.raw(), at) };
    }
}
