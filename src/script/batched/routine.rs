//! A routine is one Lua function, translated for the batch executor, with its helpers and loops written out.
//!
//! It is a list of blocks, each of which goes on only to later ones. So it ends, and one pass over the list runs it for
//! all lanes: those that a branch has split meet again where their ways join.

use smallvec::SmallVec;

use super::{
    adapters::LaneAdapter, columns::Operand, fallback::FallbackReason, math::MathFunction,
};
use crate::{
    luau::{Operator, SourceLine, TestKind},
    script::primitives::declare::Owner,
};

/// For each of a routine's steps, Luau would allocate no more than this.
pub(in crate::script) const BYTES_PER_STEP: usize = 64;

pub(in crate::script) struct Routine {
    pub(super) blocks: Vec<Block>,
}

pub(super) struct Block {
    pub instructions: Vec<LaneInstruction>,
    pub exit: BlockExit,
    /// No less than the steps that Luau would count on the longest way to the block's end, apart from those that
    /// primitives charge.
    pub steps: usize,
}

/// Where the lanes go after a block. Each `usize` is the index of a block.
pub(super) enum BlockExit {
    Jump(usize),
    Branch {
        test: TestKind,
        operands: [Operand; 2],
        if_true: usize,
        if_false: usize,
        line: SourceLine,
    },
    Return(Operand, SourceLine),
    FallBack(FallbackReason, Option<SourceLine>),
}

pub(super) struct LaneInstruction {
    pub work: Work,
    /// For a member of a value: what to do instead for the lanes in which the first operand is of another kind.
    pub alternatives: Vec<(Receiver, Work)>,
    pub operands: SmallVec<[Operand; 4]>,
    /// The columns that it writes.
    pub results: SmallVec<[u32; 2]>,
    pub line: SourceLine,
    /// What to say of a lane in which it gives no result.
    pub reason: FallbackReason,
}

/// A kind of value that has members.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Receiver {
    Body,
    Vector,
    Node,
    Table,
}

/// What an instruction does with its operands.
#[derive(Clone, Copy)]
pub(super) enum Work {
    Copy,
    Arithmetic(Operator),
    And,
    Or,
    Not,
    Negate,
    Length,
    Math(MathFunction),
    /// Reads the x, y or z of a vector, by its index.
    Component(usize),
    /// Reads an entry of a frozen table.
    Lookup,
    /// Holds the index of the slot.
    ReadMemory(usize),
    WriteMemory(usize),
    /// Holds the index of the field in the vocabulary.
    GameField(usize),
    Primitive(Owner, LaneAdapter),
}

impl BlockExit {
    pub fn operands_mut(&mut self) -> &mut [Operand] {
        match self {
            Self::Branch { operands, .. } => operands,
            Self::Return(operand, _) => std::slice::from_mut(operand),
            Self::Jump(_) | Self::FallBack(..) => &mut [],
        }
    }
}
