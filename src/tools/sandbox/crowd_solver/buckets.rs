//! Sorts items into numbered buckets, with a counting sort.

use std::ops::Range;

/// Items in one flat list, in order of bucket. Within a bucket they keep the order in which they were given.
#[derive(Default)]
pub(super) struct Buckets<T> {
    items: Vec<T>,
    /// The index of each bucket's first item, and then the number of items.
    starts: Vec<u32>,
}

impl<T: Copy + Default> Buckets<T> {
    /// Replaces the items. `bucket_of` must return a number below `bucket_count`.
    pub fn fill(&mut self, bucket_count: usize, items: &[T], bucket_of: impl Fn(&T) -> usize) {
        self.starts.clear();
        self.starts.resize(bucket_count + 1, 0);
        self.items.resize(items.len(), T::default());
        let starts = self.starts.as_mut_slice();
        let sorted = self.items.as_mut_slice();

        for item in items {
            starts[bucket_of(item)] += 1;
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        // Each entry is now its bucket's end. Filling the buckets from the back brings it down to the start.
        for item in items.iter().rev() {
            let start = &mut starts[bucket_of(item)];
            *start -= 1;
            sorted[*start as usize] = *item;
        }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Returns the index in [`items`](Self::items) at which a bucket starts.
    pub fn start_of(&self, bucket: usize) -> usize {
        self.starts[bucket] as usize
    }

    pub fn items_in(&self, buckets: Range<usize>) -> &[T] {
        &self.items[self.start_of(buckets.start)..self.start_of(buckets.end)]
    }
}
