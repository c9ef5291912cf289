//! Asks the processor to start loading memory that is about to be read. This changes no result.
//!
//! A large crowd does not fit in the caches, and its tick would otherwise spend much of its time waiting.

const CACHE_LINE_BYTES: usize = 64;

/// Starts loading all of `value`.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    // The value may begin in the middle of a line, but no later than its alignment allows.
    prefetch_bytes(
        std::ptr::from_ref(value).cast(),
        size_of::<T>() + CACHE_LINE_BYTES - align_of::<T>().min(CACHE_LINE_BYTES),
    );
}

/// Starts loading the item that comes `count` after `item` in a list, for a loop that does this for every item. It does
/// no harm if the list ends before that.
#[inline(always)]
pub(crate) fn prefetch_later<T>(item: &T, count: usize) {
    prefetch_bytes(std::ptr::from_ref(item).wrapping_add(count).cast(), size_of::<T>());
}

#[inline(always)]
fn prefetch_bytes(start: *const u8, length: usize) {
    for line in 0..length.div_ceil(CACHE_LINE_BYTES) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(line * CACHE_LINE_BYTES));
    }
}
