//! Collects the blocks and instructions of one routine. Each result gets a column of its own for now.

use super::{heap::HeapReader, symbol::Symbol};
use crate::{
    luau::SourceLine,
    script::batched::{
        columns::Operand,
        fallback::FallbackReason,
        routine::{Block, BlockExit, LaneInstruction, Receiver, Routine, Work},
    },
};

/// The most copies that the joins of one routine make. Many branches that differ in many values would need far more
/// than the routine has instructions.
const MAX_COPIES: usize = 4000;

/// A translation that can fail. The lanes that come to the place then fall back.
pub(super) type Translated<T> = Result<T, FallbackReason>;

/// One way through a function, as far as it has been followed.
#[derive(Clone)]
pub(super) struct Branch {
    /// The block that the way's next instruction goes in.
    pub block: usize,
    /// The function's registers, or once it has returned, its results.
    pub values: Vec<Symbol>,
    /// Where the results of a call end, if the call keeps them all.
    pub top: usize,
    /// Whether some lanes have fewer of those results, and nil in their place.
    pub is_top_inexact: bool,
}

pub(super) struct RoutineBuilder<'a, 'heap> {
    pub heap: &'a mut HeapReader<'heap>,
    pub routine: Routine,
    pub instructions_left: usize,
    /// How many functions are being written out, one within another.
    pub call_depth: usize,
    /// The block and the line of the instruction that is being translated.
    pub block: usize,
    pub line: SourceLine,
    column_count: u32,
    copies_left: usize,
}

impl<'a, 'heap> RoutineBuilder<'a, 'heap> {
    pub fn new(heap: &'a mut HeapReader<'heap>, instructions_left: usize) -> Self {
        let routine = Routine { blocks: Vec::new() };
        Self {
            heap,
            routine,
            instructions_left,
            call_depth: 0,
            block: 0,
            line: SourceLine::new("", 1),
            column_count: 0,
            copies_left: MAX_COPIES,
        }
    }

    /// Adds a block, and returns its index. It falls back unless it is given another exit.
    pub fn new_block(&mut self) -> usize {
        let exit = BlockExit::FallBack(FallbackReason::Other, None);
        self.routine.blocks.push(Block { instructions: Vec::new(), exit, steps: 0 });
        self.routine.blocks.len() - 1
    }

    pub fn end_block(&mut self, block: usize, exit: BlockExit) {
        let targets = match exit {
            BlockExit::Jump(target) => &[target][..],
            BlockExit::Branch { if_true, if_false, .. } => &[if_true, if_false],
            BlockExit::Return(..) | BlockExit::FallBack(..) => &[],
        };
        let blocks = &mut self.routine.blocks;
        for target in targets {
            blocks[*target].steps = blocks[*target].steps.max(blocks[block].steps);
        }
        blocks[block].exit = exit;
    }

    /// Counts steps for the instruction that is being translated.
    pub fn count_steps(&mut self, steps: usize) {
        self.routine.blocks[self.block].steps += steps;
    }

    pub fn operand(&mut self, symbol: &Symbol) -> Translated<Operand> {
        self.heap.operand(symbol).ok_or(FallbackReason::Value)
    }

    fn new_column(&mut self) -> u32 {
        self.column_count += 1;
        self.column_count - 1
    }

    /// Adds an instruction that has one result, and returns that result.
    pub fn emit(&mut self, block: usize, work: Work, operands: &[Symbol]) -> Translated<Symbol> {
        Ok(self.emit_any(block, work, &[], operands, 1, FallbackReason::Value)?.remove(0))
    }

    /// Adds an instruction, and returns its results. The other arguments are as in [`LaneInstruction`].
    pub fn emit_any(
        &mut self,
        block: usize,
        work: Work,
        alternatives: &[(Receiver, Work)],
        operands: &[Symbol],
        result_count: usize,
        reason: FallbackReason,
    ) -> Translated<Vec<Symbol>> {
        let Some(operands) = operands.iter().map(|symbol| self.heap.operand(symbol)).collect()
        else {
            return Err(reason);
        };
        let instruction = LaneInstruction {
            work,
            alternatives: alternatives.to_vec(),
            operands,
            results: (0..result_count).map(|_| self.new_column()).collect(),
            line: self.line.clone(),
            reason,
        };
        let results = instruction
            .results
            .iter()
            .map(|column| Symbol::Operand(Operand::Column(*column)))
            .collect();
        self.routine.blocks[block].instructions.push(instruction);
        Ok(results)
    }

    /// Joins one or more branches. Where their values differ, each copies its own into one column.
    pub fn join(&mut self, mut branches: Vec<Branch>) -> Branch {
        if branches.len() == 1 {
            return branches.remove(0);
        }

        let mut joined = Branch { block: self.new_block(), ..branches[0].clone() };
        // A call with many results may have added registers to some branches. No later instruction reads those.
        joined
            .values
            .truncate(branches.iter().map(|branch| branch.values.len()).min().unwrap_or(0));
        for (index, value) in joined.values.iter_mut().enumerate() {
            if branches.iter().any(|branch| branch.values[index] != *value) {
                *value = self.copy_into_one_column(&branches, index).unwrap_or(Symbol::Opaque);
            }
        }
        for branch in branches {
            joined.is_top_inexact |= branch.is_top_inexact;
            self.end_block(branch.block, BlockExit::Jump(joined.block));
        }
        joined
    }

    fn copy_into_one_column(&mut self, branches: &[Branch], index: usize) -> Option<Symbol> {
        self.copies_left = self.copies_left.checked_sub(branches.len())?;
        let operands = branches.iter().map(|branch| self.heap.operand(&branch.values[index]));
        let operands: Vec<Operand> = operands.collect::<Option<_>>()?;

        let column = self.new_column();
        for (branch, operand) in branches.iter().zip(operands) {
            self.routine.blocks[branch.block].instructions.push(LaneInstruction {
                work: Work::Copy,
                alternatives: Vec::new(),
                operands: [operand].into_iter().collect(),
                results: [column].into_iter().collect(),
                line: self.line.clone(),
                reason: FallbackReason::Other,
            });
        }
        Some(Symbol::Operand(Operand::Column(column)))
    }
}
