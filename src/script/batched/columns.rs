//! Where the values of a running routine are. All are cells of one list, so that every operand is read in one way.

use std::cell::Cell;

use super::{lanes::GANG_SIZE, value::LaneValue};

/// A value that an instruction reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operand {
    /// Holds an index into the behavior's constants.
    Constant(u32),
    /// Each lane's own body.
    Me,
    /// Holds an index into the params that the behavior's routines read.
    Param(u32),
    /// The result of an earlier instruction.
    Column(u32),
}

/// A cell for each lane.
pub(super) type Column = [Cell<LaneValue>; GANG_SIZE];

/// The cells of an operand. If all lanes have the same value, they share the first cell.
#[derive(Clone, Copy)]
pub(super) struct OperandCells<'a> {
    cells: &'a Column,
    /// Has every bit of a lane's index, or none.
    lane_mask: u8,
}

impl OperandCells<'_> {
    /// Returns the value that all lanes share, if they do.
    #[inline(always)]
    pub fn shared(self) -> Option<LaneValue> {
        (self.lane_mask == 0).then(|| self.cells[0].get())
    }

    #[inline(always)]
    pub fn get(self, lane: usize) -> LaneValue {
        self.cells[lane & usize::from(self.lane_mask)].get()
    }
}

/// The cells of one behavior: its constants, a column for `me`, one for each param, and those for results.
pub(in crate::script) struct ColumnStore {
    cells: Vec<LaneValue>,
    constant_count: usize,
    param_count: usize,
    column_count: usize,
}

impl ColumnStore {
    /// The first of the `constants` must be nil.
    pub(super) fn new(constants: Vec<LaneValue>, param_count: usize, column_count: usize) -> Self {
        Self { constant_count: constants.len(), cells: constants, param_count, column_count }
    }

    /// Lends the cells to a gang. The columns are allocated only now, since many behaviors never run.
    #[inline]
    pub fn open(&mut self) -> Columns<'_> {
        let me_start = self.constant_count;
        let results_start = me_start + (1 + self.param_count) * GANG_SIZE;
        self.cells.resize(results_start + self.column_count * GANG_SIZE, LaneValue::Nil);
        let cells = Cell::from_mut(&mut self.cells[..]).as_slice_of_cells();
        Columns { cells, me_start, results_start, are_params_shared: true }
    }
}

#[derive(Clone, Copy)]
pub(in crate::script) struct Columns<'a> {
    cells: &'a [Cell<LaneValue>],
    me_start: usize,
    results_start: usize,
    /// Whether every lane has the params of the first lane.
    pub(super) are_params_shared: bool,
}

impl<'a> Columns<'a> {
    #[inline(always)]
    fn starting_at(self, start: usize) -> &'a Column {
        self.cells[start..].first_chunk().expect("a whole column follows the constants")
    }

    #[inline(always)]
    pub(super) fn me(self) -> &'a Column {
        self.starting_at(self.me_start)
    }

    #[inline(always)]
    pub(super) fn param(self, index: u32) -> &'a Column {
        self.starting_at(self.me_start + (1 + index as usize) * GANG_SIZE)
    }

    #[inline(always)]
    pub(super) fn result(self, index: u32) -> &'a Column {
        self.starting_at(self.results_start + index as usize * GANG_SIZE)
    }

    #[inline(always)]
    pub(super) fn read(self, operand: Operand) -> OperandCells<'a> {
        let (cells, is_shared) = match operand {
            Operand::Constant(index) => (self.starting_at(index as usize), true),
            Operand::Me => (self.me(), false),
            Operand::Param(index) => (self.param(index), self.are_params_shared),
            Operand::Column(index) => (self.result(index), false),
        };
        OperandCells { cells, lane_mask: if is_shared { 0 } else { u8::MAX } }
    }

    /// Returns the cells of one of `operands`. One that is left out is nil.
    #[inline(always)]
    pub(super) fn read_nth(self, operands: &[Operand], index: usize) -> OperandCells<'a> {
        self.read(operands.get(index).copied().unwrap_or(Operand::NIL))
    }
}

impl Operand {
    pub const NIL: Self = Self::Constant(0);
}
