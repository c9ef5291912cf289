//! Status codes, and the message of the last failure.

use std::{
    cell::RefCell,
    ffi::CString,
    fmt::Display,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
};

use lurcher::Error;

use crate::pointers::Text;

/// `LURCHER_OK`, or the kind of failure.
pub type LurcherStatus = i32;

/// The call has succeeded.
pub const LURCHER_OK: LurcherStatus = 0;
/// A pointer is null, text is not UTF-8, a `struct_size` is wrong, or a number is none of its constants.
pub const LURCHER_BAD_ARGUMENT: LurcherStatus = 1;
/// The runtime has been destroyed, or was never made.
pub const LURCHER_STALE_HANDLE: LurcherStatus = 2;
/// The runtime is in another call, on this thread or on another.
pub const LURCHER_BUSY: LurcherStatus = 3;
/// Some scripts did not load, or are gone while enemies run them, and keep their last good code.
/// The other scripts did load.
pub const LURCHER_BROKEN_SCRIPTS: LurcherStatus = 4;
/// A file, a folder or a port cannot be read, written or opened, or a file has errors.
pub const LURCHER_BAD_FILE: LurcherStatus = 5;
/// There is no behavior, attack or projectile of that name, or no such param or memory slot to read.
pub const LURCHER_UNKNOWN_NAME: LurcherStatus = 6;
/// The body has no mind.
pub const LURCHER_NOT_ATTACHED: LurcherStatus = 7;
/// The config, frame, level, tile, snapshot, param or value does not fit. Nothing has changed.
pub const LURCHER_REFUSED: LurcherStatus = 8;
/// Lurcher has a bug. All that you can still do with the runtime is to destroy it.
pub const LURCHER_INTERNAL_ERROR: LurcherStatus = 9;

/// Why a call has failed.
pub(crate) struct Failure {
    pub status: LurcherStatus,
    pub message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    pub fn new(status: LurcherStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    #[cold]
    pub fn bad_argument(message: impl Display) -> Self {
        Self::new(LURCHER_BAD_ARGUMENT, message)
    }

    /// Makes the failure for a number that is none of the constants whose names start with `prefix`.
    #[cold]
    pub fn unknown_constant(prefix: &str, number: impl Display) -> Self {
        Self::bad_argument(format_args!("{number} is none of the `{prefix}_` constants"))
    }

    /// Says which item of a list the failure is about.
    #[cold]
    pub fn in_item(self, list: &str, index: usize) -> Self {
        Self::new(self.status, format_args!("in `{list}[{index}]`, {}", self.message))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Scripts(_) => LURCHER_BROKEN_SCRIPTS,
            Error::Files(_) => LURCHER_BAD_FILE,
            Error::UnknownBehavior { .. } => LURCHER_UNKNOWN_NAME,
            Error::NotAttached(_) => LURCHER_NOT_ATTACHED,
            _ => LURCHER_REFUSED,
        };
        Self::new(status, error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        let is_argument = error.kind() == io::ErrorKind::InvalidInput;
        Self::new(if is_argument { LURCHER_BAD_ARGUMENT } else { LURCHER_BAD_FILE }, error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of a C function. No panic gets past this, and a failure leaves its message for the game.
pub(crate) fn status_of(body: impl FnOnce() -> Result) -> LurcherStatus {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return LURCHER_OK,
        Ok(Err(failure)) => failure,
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("it panicked");
            Failure::new(LURCHER_INTERNAL_ERROR, format_args!("this is a bug in Lurcher: {cause}"))
        }
    };
    let message = CString::new(failure.message.replace('\0', "\\0")).unwrap_or_default();
    // A game may call from a destructor, when this thread's variables are already gone.
    _ = LAST_ERROR.try_with(|last| last.replace(message));
    failure.status
}

/// Returns why the last call that failed on this thread did so, or "" if none has. The text is valid until another call
/// fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_last_error() -> Text {
    LAST_ERROR.try_with(|last| Text::from(last.borrow().as_c_str())).unwrap_or(c"".into())
}
