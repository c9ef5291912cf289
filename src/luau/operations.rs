//! Decodes the instructions of one compiled function, for a reader that wants their meaning and not their bits.
//!
//! The numbers of the operations and the places of their operands are from `LuauOpcode` in Luau's `Bytecode.h`.

use std::sync::Arc;

use super::stepping::TestKind;

/// The operations that have a second word, from `getOpLength` in Luau's `BytecodeUtils.h`.
pub(super) const TWO_WORD_OPERATIONS: [u8; 25] = [
    7, 8, 12, 15, 16, 20, 27, 28, 29, 30, 31, 32, 53, 55, 58, 60, 66, 74, 75, 77, 78, 79, 80, 87,
    88,
];

/// The instructions of one function.
#[derive(Debug)]
pub(crate) struct FunctionCode {
    pub parameter_count: usize,
    pub register_count: usize,
    /// Each word is an operation and its operands A, B and C, or the second word of an instruction.
    pub(super) words: Vec<[u8; 4]>,
    /// The source line of each word.
    pub(super) lines: Vec<u32>,
    /// A constant that is no plain value, such as a function, is `None`.
    pub(super) constants: Vec<Option<Literal>>,
}

/// A value that is written in a function's code.
#[derive(Clone, Debug)]
pub(crate) enum Literal {
    Nil,
    Bool(bool),
    Number(f64),
    Vector([f32; 3]),
    /// A short string that is valid UTF-8.
    Text(Arc<str>),
}

impl Literal {
    pub(super) const MAX_TEXT_BYTES: usize = 256;
}

/// A value that an operation reads.
#[derive(Debug)]
pub(crate) enum Input {
    Register(usize),
    Literal(Literal),
}

/// An operator of arithmetic that has two operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    /// `^` with an exponent that is written in the code, for some of which Luau has shortcuts.
    PowerOfLiteral,
}

/// What an instruction does. `to` is the register that it writes, and `target` is the position of an instruction. A
/// count of `None` stands for as many values as the call before has given.
#[derive(Debug)]
pub(crate) enum Operation {
    /// Does nothing but go on, perhaps at another place.
    Skip,
    Move {
        to: usize,
        value: Input,
    },
    /// The index counts from 0.
    GetUpvalue {
        to: usize,
        index: usize,
    },
    /// Reads a global, and then each further name from the value before it.
    GetGlobal {
        to: usize,
        path: Vec<Arc<str>>,
    },
    GetIndex {
        to: usize,
        object: usize,
        key: Input,
    },
    SetIndex {
        object: usize,
        key: Input,
        value: usize,
    },
    /// Puts the method in `to`, and the object after it.
    GetMethod {
        to: usize,
        object: usize,
        name: Arc<str>,
    },
    /// The arguments follow the function, and the results take its place.
    Call {
        function: usize,
        arguments: Option<usize>,
        results: Option<usize>,
    },
    Return {
        first: usize,
        count: Option<usize>,
    },
    /// Jumps if the outcome of the test is `when`.
    JumpIf {
        test: TestKind,
        left: usize,
        right: Input,
        when: bool,
        target: usize,
    },
    Arithmetic {
        to: usize,
        operator: Operator,
        left: Input,
        right: Input,
    },
    And {
        to: usize,
        left: usize,
        right: Input,
    },
    Or {
        to: usize,
        left: usize,
        right: Input,
    },
    Not {
        to: usize,
        value: usize,
    },
    Negate {
        to: usize,
        value: usize,
    },
    Length {
        to: usize,
        value: usize,
    },
    /// Begins a numeric `for`, whose limit, step and index are in three registers from `first` on. The target is
    /// after the loop.
    BeginLoop {
        first: usize,
        target: usize,
    },
    /// Ends one round of that loop. The target is the start of its body.
    RepeatLoop {
        first: usize,
        target: usize,
    },
    /// Goes back to the start of a `while` or a `repeat`.
    JumpBack,
    /// Begins a `for` with `in`, whose iterator, state and index are in three registers from `first` on. The target is the
    /// loop's end, which begins each round.
    BeginIteration {
        first: usize,
        target: usize,
    },
    /// Puts the next values in the `count` registers after those three, and if there are any, jumps to the loop's body.
    NextIteration {
        first: usize,
        count: usize,
        target: usize,
    },
    NewTable {
        to: usize,
    },
    /// Gives a new table its items, which are in the registers from `first` on. `offset` items have come before.
    SetItems {
        table: usize,
        first: usize,
        count: Option<usize>,
        offset: usize,
    },
    /// Makes a table that has names for keys.
    MakeRecord,
    MakeFunction,
    Concatenate,
    Other,
}

/// One instruction, with its place.
pub(crate) struct DecodedInstruction {
    pub operation: Operation,
    pub line: u32,
    /// The position at which the function goes on, unless the operation jumps or returns.
    pub next: usize,
}

impl FunctionCode {
    /// Decodes the instruction that begins at this position, which must be 0 or come from another instruction.
    pub fn decode(&self, position: usize) -> DecodedInstruction {
        let [code, a, b, c] = self.words[position];
        let has_second_word = TWO_WORD_OPERATIONS.contains(&code);
        let aux = if has_second_word { u32::from_le_bytes(self.words[position + 1]) } else { 0 };
        let d = i16::from_le_bytes([b, c]);
        let target = (position + 1).wrapping_add_signed(d.into());

        let next = match code {
            // `LOADB` may jump, and `JUMP` always does.
            3 => position + 1 + usize::from(c),
            23 => target,
            _ => position + 1 + usize::from(has_second_word),
        };
        let operation = self.operation(code, [a, b, c].map(usize::from), d, aux as usize, target);
        DecodedInstruction {
            operation: operation.unwrap_or(Operation::Other),
            line: self.lines[position],
            next,
        }
    }

    fn operation(
        &self,
        code: u8,
        [a, b, c]: [usize; 3],
        d: i16,
        aux: usize,
        target: usize,
    ) -> Option<Operation> {
        use {Input::Register, Operation::*, Operator::*};

        let constant = |index: usize| self.constants.get(index)?.clone().map(Input::Literal);
        let number = |number: f64| Input::Literal(Literal::Number(number));
        let nil = || Input::Literal(Literal::Nil);
        let boolean = |flag: bool| Input::Literal(Literal::Bool(flag));
        let jump_if = |test, right, when| JumpIf { test, left: a, right, when, target };
        // The top bit of the second word turns a comparison with a constant into its opposite.
        let jump_if_equal = |right| jump_if(TestKind::Equal, right, aux >> 31 == 0);
        let arithmetic = |operator, left, right| Arithmetic { to: a, operator, left, right };
        let comparisons = [TestKind::Equal, TestKind::AtMost, TestKind::Less];
        let operators = [Add, Subtract, Multiply, Divide, Modulo, Power];
        let code = usize::from(code);

        Some(match code {
            // `NOP`, `JUMP`, `PREPVARARGS`, and the fast calls, each of which comes before an ordinary call.
            0 | 23 | 65 | 60 | 68 | 73..=75 => Skip,
            2 => Move { to: a, value: nil() },
            3 => Move { to: a, value: boolean(b != 0) },
            4 => Move { to: a, value: number(d.into()) },
            5 => Move { to: a, value: constant(d as usize)? },
            6 => Move { to: a, value: Register(b) },
            66 => Move { to: a, value: constant(aux)? },
            9 => GetUpvalue { to: a, index: b },
            12 => GetGlobal { to: a, path: self.import_path(aux)? },

            13 => GetIndex { to: a, object: b, key: Register(c) },
            15 => GetIndex { to: a, object: b, key: constant(aux)? },
            17 => GetIndex { to: a, object: b, key: number(c as f64 + 1.0) },
            14 => SetIndex { object: b, key: Register(c), value: a },
            16 => SetIndex { object: b, key: constant(aux)?, value: a },
            18 => SetIndex { object: b, key: number(c as f64 + 1.0), value: a },

            20 => GetMethod { to: a, object: b, name: self.text(aux)? },
            21 | 87 => Call { function: a, arguments: b.checked_sub(1), results: c.checked_sub(1) },
            22 => Return { first: a, count: b.checked_sub(1) },

            25 | 26 => jump_if(TestKind::Truth, nil(), code == 25),
            27..=29 => jump_if(comparisons[code - 27], Register(aux), true),
            30..=32 => jump_if(comparisons[code - 30], Register(aux), false),
            77 => jump_if_equal(nil()),
            78 => jump_if_equal(boolean(aux & 1 == 1)),
            79 | 80 => jump_if_equal(constant(aux & 0xff_ffff)?),

            33..=38 => arithmetic(operators[code - 33], Register(b), Register(c)),
            39..=43 => arithmetic(operators[code - 39], Register(b), constant(c)?),
            44 => arithmetic(PowerOfLiteral, Register(b), constant(c)?),
            71 => arithmetic(Subtract, constant(b)?, Register(c)),
            72 => arithmetic(Divide, constant(b)?, Register(c)),
            81 => arithmetic(FloorDivide, Register(b), Register(c)),
            82 => arithmetic(FloorDivide, Register(b), constant(c)?),

            45 => And { to: a, left: b, right: Register(c) },
            46 => Or { to: a, left: b, right: Register(c) },
            47 => And { to: a, left: b, right: constant(c)? },
            48 => Or { to: a, left: b, right: constant(c)? },
            50 => Not { to: a, value: b },
            51 => Negate { to: a, value: b },
            52 => Length { to: a, value: b },

            56 => BeginLoop { first: a, target },
            57 => RepeatLoop { first: a, target },
            24 => JumpBack,
            59 | 61 | 76 => BeginIteration { first: a, target },
            58 => NextIteration { first: a, count: aux & 0xff, target },
            53 => NewTable { to: a },
            54 => MakeRecord,
            55 => SetItems {
                table: a,
                first: b,
                count: c.checked_sub(1),
                offset: aux.checked_sub(1)?,
            },
            19 | 64 => MakeFunction,
            49 => Concatenate,
            _ => return None,
        })
    }

    fn text(&self, index: usize) -> Option<Arc<str>> {
        match self.constants.get(index)? {
            Some(Literal::Text(text)) => Some(text.clone()),
            _ => None,
        }
    }

    /// The top two bits of `word` count the names, and ten bits for each name follow.
    fn import_path(&self, word: usize) -> Option<Vec<Arc<str>>> {
        let indexes = [20, 10, 0].map(|shift| (word >> shift) & 1023);
        indexes[..word >> 30].iter().map(|index| self.text(*index)).collect()
    }
}
