//! An open list that sorts by estimated cost only roughly, and so takes constant time.
//!
//! Each bucket holds a small range of estimates, and gives out its newest item first. The buckets
//! form a ring, in groups of 64 with a bit for each bucket that is in use. An item that lies beyond
//! the ring waits in a heap until the ring has come round to it.

use std::{cmp::Reverse, collections::BinaryHeap};

/// The range of estimates in one bucket, which is about a fifth of a step.
const BUCKET_WIDTH: u64 = 512;
const GROUP_COUNT: usize = 32;
const BUCKET_COUNT: usize = 64 * GROUP_COUNT;
/// The end of a bucket's list.
const NO_ITEM: u32 = u32::MAX;

/// A queue whose items are the numbers from 0 up, in the order in which they were pushed.
pub(super) struct BucketQueue {
    /// The newest item of each bucket.
    heads: Box<[u32; BUCKET_COUNT]>,
    /// For each item, the one that was the newest in its bucket before it.
    links: Vec<u32>,
    /// The number of items that have been taken.
    popped: usize,
    /// For each group, a bit for each bucket that is in use.
    in_use: [u64; GROUP_COUNT],
    /// The group that items are taken from. It counts from an estimate of 0, and does not wrap.
    group: u64,
    /// The bucket and the number of each item that lies beyond the ring.
    overflow: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Default for BucketQueue {
    fn default() -> Self {
        Self {
            heads: Box::new([NO_ITEM; BUCKET_COUNT]),
            links: Vec::new(),
            popped: 0,
            in_use: [0; GROUP_COUNT],
            group: 0,
            overflow: BinaryHeap::new(),
        }
    }
}

impl BucketQueue {
    /// Empties the queue, for estimates of `lowest` or more.
    pub fn restart(&mut self, lowest: u64) {
        self.links.clear();
        self.popped = 0;
        for (buckets, heads) in self.in_use.iter_mut().zip(self.heads.chunks_exact_mut(64)) {
            if std::mem::take(buckets) != 0 {
                heads.fill(NO_ITEM);
            }
        }
        self.group = lowest / BUCKET_WIDTH / 64;
        self.overflow.clear();
    }

    /// Adds the next item. Its estimate must be no lower than the latest result of
    /// [`advance`](Self::advance).
    #[inline(always)]
    pub fn push(&mut self, estimate: u64) {
        let item = self.links.len() as u32;
        let bucket = estimate / BUCKET_WIDTH;
        let link = if self.is_in_ring(bucket) {
            self.make_newest(bucket, item)
        } else {
            self.overflow.push(Reverse((bucket, item)));
            NO_ITEM
        };
        self.links.push(link);
    }

    #[inline(always)]
    fn is_in_ring(&self, bucket: u64) -> bool {
        bucket / 64 < self.group + GROUP_COUNT as u64
    }

    /// Puts `item` at the head of a bucket in the ring, and returns what its link must be.
    #[inline(always)]
    fn make_newest(&mut self, bucket: u64, item: u32) -> u32 {
        let slot = bucket as usize % BUCKET_COUNT;
        self.in_use[slot / 64] |= 1 << (slot % 64);
        std::mem::replace(&mut self.heads[slot], item)
    }

    /// Moves on to the first group that has items. Returns a lower bound on the estimates of all
    /// items, or `None` if there are none.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<u64> {
        loop {
            let buckets = self.in_use[self.group as usize % GROUP_COUNT];
            if buckets != 0 {
                return Some(
                    (self.group * 64 + u64::from(buckets.trailing_zeros())) * BUCKET_WIDTH,
                );
            }
            self.next_group()?;
        }
    }

    /// Leaves a group that is empty. Returns `None` if the whole queue is.
    fn next_group(&mut self) -> Option<()> {
        let is_ring_empty = self.popped + self.overflow.len() == self.links.len();
        self.group = if is_ring_empty { self.overflow.peek()?.0.0 / 64 } else { self.group + 1 };
        while let Some(&Reverse((bucket, item))) = self.overflow.peek()
            && self.is_in_ring(bucket)
        {
            self.overflow.pop();
            self.links[item as usize] = self.make_newest(bucket, item);
        }
        Some(())
    }

    /// Takes the newest item of the lowest bucket, unless the current group is empty.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        let group = self.group as usize % GROUP_COUNT;
        let buckets = self.in_use[group];
        if buckets == 0 {
            return None;
        }
        let bucket = buckets.trailing_zeros() as usize;
        let head = &mut self.heads[group * 64 + bucket];
        let item = *head;
        *head = self.links[item as usize];
        self.in_use[group] = buckets & !(u64::from(*head == NO_ITEM) << bucket);
        self.popped += 1;
        Some(item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_come_lowest_bucket_first_and_newest_first_also_from_beyond_the_ring() {
        let ring = BUCKET_WIDTH * BUCKET_COUNT as u64;
        let estimates = [1 << 60, 9000, ring + 9000, 7000, 7001, ring - 1, 3 * ring];
        let mut queue = BucketQueue::default();
        queue.push(8000);
        queue.restart(7000);
        estimates.into_iter().for_each(|estimate| queue.push(estimate));

        let mut items = Vec::new();
        while let Some(lowest) = queue.advance() {
            let item = queue.pop().unwrap();
            assert!((lowest..lowest + BUCKET_WIDTH).contains(&estimates[item as usize]));
            items.push(item);
        }
        assert_eq!(items, [4, 3, 1, 5, 2, 6, 0]);
    }
}
