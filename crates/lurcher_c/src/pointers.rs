//! Reads what a game's pointers point to, and holds the memory that is lent to the game.

use std::{
    ffi::{CStr, c_char},
    mem::MaybeUninit,
    ptr, slice,
};

use bumpalo::Bump;

use crate::status::{Failure, Result};

/// The most bytes in a list. A count that would make more is surely a mistake, such as a negative number.
const MAX_LIST_BYTES: usize = i32::MAX as usize;

/// 0 for false, and any other number for true.
pub type LurcherBool = u8;

/// Stands for a number that is not set, in the fields whose comments say so.
pub const LURCHER_UNSET: f32 = -1.0;

pub(crate) fn read_optional(number: f32) -> Option<f32> {
    (number != LURCHER_UNSET).then_some(number)
}

pub(crate) fn write_optional(number: Option<f32>) -> f32 {
    number.unwrap_or(LURCHER_UNSET)
}

/// Null, or text that ends with a zero. The header writes this as `const char *`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(*const c_char);

impl From<&CStr> for Text {
    fn from(text: &CStr) -> Self {
        Self(text.as_ptr())
    }
}

impl Text {
    pub(crate) const NULL: Self = Self(ptr::null());

    /// Reads the text. An error calls it `name`.
    pub(crate) fn read(&self, name: &str) -> Result<&str> {
        self.read_optional(name)?.ok_or_else(|| is_null(name))
    }

    pub(crate) fn read_optional(&self, name: &str) -> Result<Option<&str>> {
        self.bytes().map(|bytes| utf8(bytes, name)).transpose()
    }

    /// Reads so many bytes of text, or with a `length` of 0, up to the zero. Null is then empty.
    ///
    /// # Safety
    /// The text must have at least `length` bytes.
    pub(crate) unsafe fn read_counted(&self, length: usize, name: &str) -> Result<&str> {
        if length == 0 {
            return Ok(self.read_optional(name)?.unwrap_or_default());
        }
        // SAFETY: the caller promises the bytes.
        utf8(unsafe { list(self.0.cast(), length, name) }?, name)
    }

    pub(crate) fn bytes(&self) -> Option<&[u8]> {
        // SAFETY: the header's rules say that text ends with a zero.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }
}

fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|error| {
        Failure::bad_argument(format_args!(
            "`{name}` is not UTF-8, from byte {} on",
            error.valid_up_to()
        ))
    })
}

fn is_null(name: &str) -> Failure {
    Failure::bad_argument(format_args!("`{name}` is null"))
}

/// Returns an argument that must not be null.
pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| is_null(name))
}

/// Writes to an output that may be null.
pub(crate) fn write_if_wanted<T>(output: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(output) = output {
        output.write(value);
    }
}

/// Checks the `struct_size` that a game has put in a `T`.
#[inline]
pub(crate) fn check_size<T>(struct_size: u32, type_name: &str) -> Result {
    if struct_size as usize == size_of::<T>() {
        return Ok(());
    }
    Err(Failure::bad_argument(format_args!(
        "`struct_size` is {struct_size}, and a {type_name} has {} bytes",
        size_of::<T>()
    )))
}

/// Returns a list of the game's. An error calls it `name`.
///
/// # Safety
/// `first` must be null, or point to `count` items that last for `'a`.
pub(crate) unsafe fn list<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if first.is_null() {
        return Err(Failure::bad_argument(format_args!(
            "`{name}` is null, and its count is {count}"
        )));
    }
    if count > MAX_LIST_BYTES / size_of::<T>() {
        return Err(Failure::bad_argument(format_args!(
            "the count of `{name}` is {count}, which is past 2 GiB"
        )));
    }
    if !first.is_aligned() {
        return Err(Failure::bad_argument(format_args!(
            "`{name}` is not aligned to {} bytes",
            align_of::<T>()
        )));
    }
    // SAFETY: the caller promises the items, and the rest has been checked.
    Ok(unsafe { slice::from_raw_parts(first, count) })
}

/// Converts each item of a list of the game's.
///
/// # Safety
/// As for [`list`].
pub(crate) unsafe fn read_list<T, U>(
    first: *const T,
    count: usize,
    name: &str,
    mut read: impl FnMut(&T) -> Result<U>,
) -> Result<Vec<U>> {
    // SAFETY: the caller promises the same.
    let items = unsafe { list(first, count, name) }?.iter().enumerate();
    items.map(|(index, item)| read(item).map_err(|failure| failure.in_item(name, index))).collect()
}

/// The memory that one function has lent to the game.
#[derive(Default)]
pub(crate) struct Arena(Bump);

impl Arena {
    /// Takes back all that has been lent, and keeps the room for what is lent next.
    pub fn renewed(&mut self) -> &Self {
        self.0.reset();
        self
    }

    pub fn text(&self, text: &str) -> Text {
        let bytes = self.0.alloc_slice_fill_copy(text.len() + 1, 0_u8);
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Text(bytes.as_ptr().cast())
    }

    pub fn optional_text(&self, text: Option<&str>) -> Text {
        text.map_or(Text::NULL, |text| self.text(text))
    }

    pub fn one<T: Copy>(&self, item: T) -> *const T {
        self.0.alloc(item)
    }

    /// Returns a pointer to the first item, or null if there is none.
    #[inline]
    pub fn list<T: Copy>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    ) -> *const T {
        let items = items.into_iter();
        if items.len() == 0 { ptr::null() } else { self.0.alloc_slice_fill_iter(items).as_ptr() }
    }
}
