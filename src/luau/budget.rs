//! Counts what one call uses, and stops the call at its budget. Nothing here reads a clock, so a
//! call stops at the same point on every machine.

use std::cell::Cell;

/// Steps are handed out in slices of this size. The estimate of work is updated once for each slice.
const STEPS_PER_SLICE: u32 = 64;
/// The estimated speed at which a step goes through a large value, as in comparing two long strings.
const VALUE_SIZE_PER_NANOSECOND: u64 = 64;

/// What one call may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// A step is a loop iteration, a call, or a unit that a native charges.
    pub steps: u32,
    /// The bytes that the call may allocate.
    pub bytes: usize,
    /// The time that the call may take, as estimated through [`BudgetMeter::record_value_size`].
    pub nanoseconds: u64,
}

/// A limit that can stop a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BudgetLimit {
    /// [`Budget::steps`].
    Steps,
    /// [`Budget::bytes`].
    Bytes,
    /// The limit on the size of the whole heap.
    Heap,
    /// [`Budget::nanoseconds`].
    Work,
}

/// What is left of the running call's budget.
#[derive(Default)]
pub(crate) struct BudgetMeter {
    steps_in_slice: Cell<u32>,
    steps_after_slice: Cell<u32>,
    /// Negative once the call has allocated too much.
    bytes_left: Cell<isize>,
    nanoseconds_left: Cell<u64>,
    /// The size of the largest value that this call has made or been given.
    largest_value: Cell<usize>,
    /// The size of the largest value that outlives calls. Any call may reach that value.
    largest_lasting_value: Cell<usize>,
    exceeded: Cell<Option<BudgetLimit>>,
}

impl BudgetMeter {
    /// Starts counting a new call.
    #[inline]
    pub fn start(&self, budget: Budget) {
        self.set_steps_left(budget.steps);
        self.bytes_left.set(budget.bytes.try_into().unwrap_or(isize::MAX));
        self.nanoseconds_left.set(budget.nanoseconds);
        self.largest_value.set(0);
        self.exceeded.set(None);
    }

    /// Counts `steps`, and returns whether the call may go on. After it has returned false, it does
    /// so until the next [`start`](Self::start).
    #[inline]
    pub fn charge(&self, steps: usize) -> bool {
        let steps_in_slice = self.steps_in_slice.get() as usize;
        if steps < steps_in_slice {
            self.steps_in_slice.set((steps_in_slice - steps) as u32);
            return true;
        }
        self.charge_next_slice(steps)
    }

    /// Records that the call has a string of `size` bytes, or a table or an argument list of `size` items.
    ///
    /// Luau's own operators, such as `<` on two strings, take time by the size of their operands, and
    /// have no hook. So each later step is assumed to go through the largest such value once.
    #[inline]
    pub fn record_value_size(&self, size: usize) {
        self.largest_value.set(self.largest_value.get().max(size));
    }

    /// Returns the limit that has stopped the call, if one has.
    #[inline]
    pub fn exceeded(&self) -> Option<BudgetLimit> {
        self.exceeded.get()
    }

    /// Returns a number of steps that a call can take without meeting any limit of `budget`, if it makes no value
    /// larger than `value_size`, and allocates no more than `bytes_per_step` for each step.
    pub fn safe_steps(&self, budget: Budget, value_size: usize, bytes_per_step: usize) -> usize {
        let largest_value = value_size.max(self.largest_lasting_value.get()) as u64;
        let by_work = budget.nanoseconds / (largest_value / VALUE_SIZE_PER_NANOSECOND).max(1);
        let steps = by_work.min(budget.steps.into()) as usize;
        steps.min(budget.bytes / bytes_per_step)
    }

    pub(super) fn set_largest_lasting_value(&self, size: usize) {
        self.largest_lasting_value.set(size);
    }

    pub(super) fn bytes_left(&self) -> usize {
        self.bytes_left.get().max(0) as usize
    }

    pub(super) fn charge_bytes(&self, bytes: usize) {
        self.bytes_left.set(self.bytes_left.get().saturating_sub_unsigned(bytes));
        if self.bytes_left.get() < 0 {
            self.stop(BudgetLimit::Bytes);
        }
    }

    /// Makes every later charge fail. The first limit to be exceeded is the one that is reported.
    pub(super) fn stop(&self, limit: BudgetLimit) {
        self.exceeded.set(self.exceeded.get().or(Some(limit)));
        self.set_steps_left(0);
    }

    #[inline]
    fn set_steps_left(&self, steps: u32) {
        self.steps_in_slice.set(steps.min(STEPS_PER_SLICE));
        self.steps_after_slice.set(steps.saturating_sub(STEPS_PER_SLICE));
    }

    #[cold]
    fn charge_next_slice(&self, steps: usize) -> bool {
        if self.exceeded.get().is_some() {
            return false;
        }

        let steps_left = (self.steps_in_slice.get() + self.steps_after_slice.get()) as usize;
        let Some(steps_left) = steps_left.checked_sub(steps) else {
            self.stop(BudgetLimit::Steps);
            return false;
        };

        let largest_value = self.largest_value.get().max(self.largest_lasting_value.get()) as u64;
        let work = u64::from(STEPS_PER_SLICE) * (largest_value / VALUE_SIZE_PER_NANOSECOND).max(1);
        let Some(nanoseconds_left) = self.nanoseconds_left.get().checked_sub(work) else {
            self.stop(BudgetLimit::Work);
            return false;
        };

        self.set_steps_left(steps_left as u32);
        self.nanoseconds_left.set(nanoseconds_left);
        true
    }
}
