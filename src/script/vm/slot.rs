//! Reads and writes values straight on the stack. Through Luau's API, that is a third of a tick.
//!
//! The layout is private to Luau, so each new VM is checked against it.

use std::slice;

use glam::Vec2;
use mlua::ffi;

use super::{Lua, Tag, loops::RawTable};

/// The start of a `lua_State`.
#[repr(C)]
pub(super) struct Thread {
    header: u64,
    top: *mut Slot,
    base: *mut Slot,
    global: usize,
    pub call: *const Call,
}

/// The start of a `CallInfo`.
#[repr(C)]
pub(super) struct Call {
    pub base: *mut Slot,
    function: *mut Slot,
    /// The end of the room that the call has.
    end: *mut Slot,
    /// Zero for a native.
    pub prototype: usize,
    pub saved_pc: *const u32,
}

/// The start of a `TString`. Its bytes follow.
#[repr(C)]
struct Text {
    header: [u32; 2],
    next: usize,
    hash: u32,
    length: u32,
}

/// A `TValue`.
#[repr(C)]
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub value: Payload,
    /// A vector's third part, or a token's tag.
    extra: i32,
    pub kind: i32,
}

impl Slot {
    #[inline(always)]
    pub fn number(number: f64) -> Self {
        Self { value: Payload { number }, extra: 0, kind: ffi::LUA_TNUMBER }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub(super) union Payload {
    number: f64,
    vector: [f32; 2],
    pub address: usize,
    text: *const Text,
    pub table: *const RawTable,
}

impl Lua {
    #[inline(always)]
    pub(super) fn thread(&self) -> &Thread {
        // SAFETY: the state is live, and starts so, as `has_known_layout` has shown.
        unsafe { &*self.state.cast() }
    }

    #[inline(always)]
    pub fn top(&self) -> i32 {
        let Thread { top, base, .. } = self.thread();
        (top.addr().wrapping_sub(base.addr()) / size_of::<Slot>()) as i32
    }

    /// The value at `at`, if that is on the stack.
    #[inline(always)]
    fn any(&self, at: i32) -> Option<&Slot> {
        let &Thread { top, base, .. } = self.thread();
        let (place, is_there) = if at > 0 {
            let place = base.wrapping_add(at as usize - 1);
            (place, place < top)
        } else {
            (top.wrapping_offset(at as isize), at < 0 && -at <= self.top())
        };
        // SAFETY: the position lies between the base and the top.
        is_there.then(|| unsafe { &*place })
    }

    #[inline(always)]
    pub(super) fn slot(&self, at: i32, kind: i32) -> Option<&Slot> {
        self.any(at).filter(|slot| slot.kind == kind)
    }

    #[inline(always)]
    pub fn is_nil(&self, at: i32) -> bool {
        self.any(at).is_none_or(|slot| slot.kind == ffi::LUA_TNIL)
    }

    #[inline(always)]
    pub fn number(&self, at: i32) -> Option<f64> {
        // SAFETY: its type says which part is set.
        self.slot(at, ffi::LUA_TNUMBER).map(|slot| unsafe { slot.value.number })
    }

    #[inline(always)]
    pub fn vector(&self, at: i32) -> Option<Vec2> {
        // SAFETY: its type says which part is set.
        self.slot(at, ffi::LUA_TVECTOR).map(|slot| unsafe { slot.value.vector }.into())
    }

    /// With the third part, which Luau's own `vector` library can set.
    pub fn vector_3d(&self, at: i32) -> Option<[f32; 3]> {
        let z = f32::from_bits(self.slot(at, ffi::LUA_TVECTOR)?.extra as u32);
        Some(self.vector(at)?.extend(z).to_array())
    }

    pub fn is_3d(&self, at: i32) -> bool {
        self.vector_3d(at).is_some_and(|[.., z]| z.abs() > 0.0)
    }

    #[inline(always)]
    pub fn token(&self, at: i32, tag: Tag) -> Option<u32> {
        let slot =
            self.slot(at, ffi::LUA_TLIGHTUSERDATA).filter(|slot| slot.extra == tag as i32)?;
        // SAFETY: its type says which part is set.
        Some((unsafe { slot.value.address } as u32).wrapping_sub(1))
    }

    #[inline(always)]
    pub fn bytes(&self, at: i32) -> Option<&[u8]> {
        // SAFETY: its type says which part is set, and the string stays on the stack for as long as
        // `self` is borrowed.
        self.slot(at, ffi::LUA_TSTRING).map(|slot| unsafe {
            let text = slot.value.text;
            slice::from_raw_parts(text.add(1).cast(), (*text).length as usize)
        })
    }

    /// The value is one that the collector does not track, or is on this stack already. So it needs no barrier.
    #[inline(always)]
    fn push(&self, slot: Slot) {
        // SAFETY: a live state has a call, and the slot that is written is within that call's room.
        unsafe {
            let thread = self.state.cast::<Thread>();
            if (*thread).top >= (*(*thread).call).end {
                self.make_room();
            }
            (*thread).top.write(slot);
            (*thread).top = (*thread).top.add(1);
        }
    }

    #[cold]
    fn make_room(&self) {
        // SAFETY: the state is live, and no allocation is refused while Rust code runs.
        assert!(unsafe { ffi::lua_checkstack(self.state, 8) } != 0, "the Lua stack is full");
    }

    #[inline(always)]
    pub fn push_number(&self, number: f64) {
        self.push(Slot::number(number));
    }

    #[inline(always)]
    pub fn push_vector(&self, vector: Vec2) {
        self.push(Slot {
            value: Payload { vector: vector.into() },
            extra: 0,
            kind: ffi::LUA_TVECTOR,
        });
    }

    #[inline(always)]
    pub fn push_token(&self, tag: Tag, number: u32) {
        let value = Payload { address: number as usize + 1 };
        self.push(Slot { value, extra: tag as i32, kind: ffi::LUA_TLIGHTUSERDATA });
    }

    #[inline(always)]
    pub fn push_copy(&self, at: i32) {
        match self.any(at) {
            Some(slot) => self.push(*slot),
            // SAFETY: the state is live, and Luau knows the positions that are off the stack.
            None => unsafe { ffi::lua_pushvalue(self.state, at) },
        }
    }

    #[inline(always)]
    pub fn set_top(&mut self, top: i32) {
        assert!(top >= 0);
        // SAFETY: lowering the top is all that Luau does to pop.
        unsafe {
            match top <= self.top() {
                true => (*self.state.cast::<Thread>()).top = self.thread().base.add(top as usize),
                false => ffi::lua_settop(self.state, top),
            }
        }
    }

    /// Whether what Luau pushes on an empty stack reads back. Each pointer is followed only once
    /// what comes before it has proved right.
    pub(super) fn has_known_layout(&mut self) -> bool {
        // SAFETY: the state is live, and has room for four values.
        let text = unsafe {
            ffi::lua_pushnumber(self.state, 1.5);
            ffi::lua_pushvector(self.state, 2.0, 3.0, 0.0);
            ffi::lua_pushlightuserdatatagged(
                self.state,
                std::ptr::without_provenance_mut(5),
                Tag::Param as i32,
            );
            ffi::lua_pushlstring_(self.state, c"six".as_ptr(), 3);
            ffi::lua_tostringatom(self.state, 4, std::ptr::null_mut())
        };
        let is_known = self.top() == 4
            && (self.number(1), self.vector(2)) == (Some(1.5), Some(Vec2::new(2.0, 3.0)))
            && (self.token(-2, Tag::Param), self.token(3, Tag::Body)) == (Some(4), None)
            && self.bytes(4).is_some_and(|bytes| (bytes.as_ptr(), bytes.len()) == (text.cast(), 3))
            // SAFETY: the fields before `call` are where they should be.
            && unsafe { &*self.thread().call }.is_fresh(self.thread());
        // SAFETY: the state is live.
        unsafe { ffi::lua_settop(self.state, 0) };
        is_known
    }
}

impl Call {
    /// Whether it is what a new thread starts with.
    fn is_fresh(&self, thread: &Thread) -> bool {
        let end = thread.base.wrapping_add(ffi::LUA_MINSTACK as usize);
        (self.base, self.end, self.prototype) == (thread.base, end, 0)
    }
}
