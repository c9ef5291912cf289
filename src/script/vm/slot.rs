//! Reads values straight off the stack. Through Luau's API, reading arguments is a fifth of a tick.
//!
//! The layout is private to Luau, so each new VM is checked against it.

use glam::Vec2;
use mlua::ffi;

use super::{Lua, Tag};

/// The start of a `lua_State`.
#[repr(C)]
struct Thread {
    header: u64,
    top: *const Slot,
    base: *const Slot,
}

/// A `TValue`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Slot {
    value: Payload,
    /// A vector's third part, or a token's tag.
    extra: i32,
    kind: i32,
}

#[repr(C)]
#[derive(Clone, Copy)]
union Payload {
    number: f64,
    vector: [f32; 2],
    address: usize,
}

impl Lua {
    #[inline]
    fn thread(&self) -> &Thread {
        // SAFETY: the state is live, and starts so, as `has_known_layout` has shown.
        unsafe { &*self.state.cast() }
    }

    #[inline]
    pub fn top(&self) -> i32 {
        let Thread { top, base, .. } = self.thread();
        (top.addr().wrapping_sub(base.addr()) / size_of::<Slot>()) as i32
    }

    /// The value at `at`, if that is on the stack and is of this type.
    #[inline]
    fn slot(&self, at: i32, kind: i32) -> Option<&Slot> {
        let index = if at > 0 { at - 1 } else { self.top() + at };
        // SAFETY: the position lies between the base and the top.
        let slot = (0..self.top())
            .contains(&index)
            .then(|| unsafe { &*self.thread().base.add(index as usize) });
        slot.filter(|slot| slot.kind == kind)
    }

    #[inline]
    pub fn number(&self, at: i32) -> Option<f64> {
        // SAFETY: its type says which part is set.
        self.slot(at, ffi::LUA_TNUMBER).map(|slot| unsafe { slot.value.number })
    }

    #[inline]
    pub fn vector(&self, at: i32) -> Option<Vec2> {
        // SAFETY: its type says which part is set.
        self.slot(at, ffi::LUA_TVECTOR).map(|slot| unsafe { slot.value.vector }.into())
    }

    /// Whether it is a vector with a third part, which Luau's own `vector` library can make.
    pub fn is_3d(&self, at: i32) -> bool {
        self.slot(at, ffi::LUA_TVECTOR)
            .is_some_and(|slot| f32::from_bits(slot.extra as u32).abs() > 0.0)
    }

    #[inline]
    pub fn token(&self, at: i32, tag: Tag) -> Option<u32> {
        let slot =
            self.slot(at, ffi::LUA_TLIGHTUSERDATA).filter(|slot| slot.extra == tag as i32)?;
        // SAFETY: its type says which part is set.
        (unsafe { slot.value.address } as u32).checked_sub(1)
    }

    /// Whether what Luau pushes on an empty stack reads back. The height is tried first, which
    /// follows no pointer.
    pub(super) fn has_known_layout(&mut self) -> bool {
        self.push_number(1.5);
        self.push_vector(Vec2::new(2.0, 3.0));
        self.push_token(Tag::Param, 4);
        let is_known = self.top() == 3
            && (self.number(1), self.vector(2)) == (Some(1.5), Some(Vec2::new(2.0, 3.0)))
            && (self.token(-1, Tag::Param), self.token(3, Tag::Body)) == (Some(4), None);
        self.set_top(0);
        is_known
    }
}
