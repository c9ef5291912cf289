//! The callbacks through which scripts ask the game questions in the middle of a tick.

use std::{error::Error, ffi::c_void};

use lurcher::{Call, Game, Value, Vec2};

use crate::{
    names::{LurcherName, intern},
    pointers::{Arena, LurcherBool, Text},
    value::{LurcherValue, LurcherVec2},
};

/// A script's call of one of the vocabulary's functions. It is valid until the callback returns.
#[repr(C)]
pub struct LurcherCall {
    /// The function's name in the vocabulary.
    name: LurcherName,
    /// The enemy whose script is running.
    caller: u64,
    /// The body before the colon.
    body: u64,
    /// One value for each argument that the vocabulary declares.
    arguments: *const LurcherValue,
    argument_count: usize,
}

/// Answers a call by changing `result`, which starts as the vocabulary's default. Returns NULL, or a message that becomes
/// a fault on the script's line. The message, and any text or table in `result`, must stay valid after the callback has
/// returned, until the next callback or the end of the tick.
pub type LurcherCallCallback = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        call: *const LurcherCall,
        result: *mut LurcherValue,
    ) -> Text,
>;

/// Returns whether one of the game's own obstacles is on the line from `from` to `to`, and if so sets `hit` to the first
/// point that is blocked. A `hit` that is not finite becomes a fault on the script's line.
pub type LurcherRayCallback = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        from: *const LurcherVec2,
        to: *const LurcherVec2,
        hit: *mut LurcherVec2,
    ) -> LurcherBool,
>;

/// The game's answers to its scripts. Lurcher calls them only during `lurcher_tick`, and only on that thread. A callback
/// must return: it must not throw an exception, raise a Lua error or call `longjmp`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherGame {
    /// It is passed to each callback, and may be NULL.
    user: *mut c_void,
    /// With NULL, every function gives its default.
    call: LurcherCallCallback,
    /// With NULL, only the level blocks sight.
    ray: LurcherRayCallback,
}

/// Presents a game's callbacks to the runtime, for one tick.
pub(crate) struct CallbackGame<'a> {
    pub callbacks: LurcherGame,
    pub arena: &'a mut Arena,
}

impl Game for CallbackGame<'_> {
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn Error>> {
        let Some(callback) = self.callbacks.call else { return Ok(call.default.clone()) };
        let arena = self.arena.renewed();
        let question = LurcherCall {
            name: intern(&call.name),
            caller: call.caller.0,
            body: call.body.0,
            arguments: arena
                .list(call.arguments.iter().map(|value| LurcherValue::new(value, arena))),
            argument_count: call.arguments.len(),
        };
        let mut result = LurcherValue::new(&call.default, arena);
        result.forget_text_length();

        // SAFETY: the game has given this function for these arguments.
        let refusal =
            unsafe { callback(self.callbacks.user, &raw const question, &raw mut result) };
        match refusal.bytes() {
            Some(message) => Err(String::from_utf8_lossy(message).into()),
            None => result
                .read()
                .map_err(|failure| format!("in its result, {}", failure.message).into()),
        }
    }

    fn ray(&mut self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let callback = self.callbacks.ray?;
        let [from, to, mut hit] = [from, to, to].map(LurcherVec2::from);
        // SAFETY: the game has given this function for these arguments.
        let is_blocked =
            unsafe { callback(self.callbacks.user, &raw const from, &raw const to, &raw mut hit) };
        (is_blocked != 0).then(|| hit.into())
    }

    fn has_obstacles(&self) -> bool {
        self.callbacks.ray.is_some()
    }
}
