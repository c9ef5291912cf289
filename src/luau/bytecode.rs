//! Reads from a compiled file what Luau's API does not tell: which functions assign a variable of an
//! enclosing function, what each function's code and strings are, and on which lines the items of a
//! list are.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::operations::{FunctionCode, Literal, TWO_WORD_OPERATIONS};

/// The version of bytecode that is written by the Luau that `Cargo.toml` pins.
const VERSION: u8 = 14;

// Operations, from `LuauOpcode` in Luau's `Bytecode.h`.
const SET_UPVALUE: u8 = 10;
const NEW_CLOSURE: u8 = 19;
const CALL: u8 = 21;
const NEW_TABLE: u8 = 53;
const SET_LIST: u8 = 55;
const DUP_CLOSURE: u8 = 64;
const CAPTURE: u8 = 70;

/// The kind of `CAPTURE` that passes on an upvalue of the enclosing function.
const CAPTURE_UPVALUE: u8 = 2;

/// What the bytecode says of one function.
#[derive(Debug)]
pub(crate) struct FunctionSummary {
    /// The first assignment to each upvalue that has one.
    pub assignments: Vec<UpvalueAssignment>,
    /// A hash of the instructions and constants. Comments, layout and position do not change it.
    pub code_hash: u64,
    /// The [`string_hash`] of each string in the function, which includes the names of the methods
    /// and fields that it uses.
    pub string_hashes: BTreeSet<u32>,
    pub lists: Vec<ListLiteral>,
    pub code: FunctionCode,
}

/// An assignment to one of a function's upvalues, by the function or by a function within it. Luau
/// has no hook for such an assignment, and the variable keeps state from one call to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UpvalueAssignment {
    /// The upvalue's index, counting from 0.
    pub upvalue: u8,
    pub line: u32,
}

/// A table that is written out in braces.
#[derive(Debug)]
pub(crate) struct ListLiteral {
    /// The line of the opening brace.
    pub line: u32,
    pub item_lines: Vec<u32>,
}

/// Returns the hash that stands for a string in [`FunctionSummary::string_hashes`].
pub(crate) fn string_hash(text: &[u8]) -> u32 {
    xxh3_64(text) as u32
}

/// Returns a summary of each function, by its index. Returns `None` for bytecode that is of another
/// version, or is malformed.
pub(super) fn summarize(bytecode: &[u8]) -> Option<Vec<FunctionSummary>> {
    let mut reader = BytecodeReader { rest: bytecode };
    let version = reader.byte()?;
    let _types_version = reader.byte()?;
    if version != VERSION {
        return None;
    }

    let strings: Vec<FileString> = (0..reader.varint()?)
        .map(|_| reader.array(1).map(FileString::new))
        .collect::<Option<_>>()?;
    // The names of userdata types end with a zero.
    while reader.byte()? != 0 {
        reader.varint()?;
    }

    // A function comes after the functions within it, so their summaries are ready.
    let mut summaries = Vec::new();
    for _ in 0..reader.varint()? {
        let prototype = BytecodeReader { rest: reader.array(1)? }.prototype(&strings)?;
        summaries.push(prototype.summarize(&summaries)?);
    }
    Some(summaries)
}

/// One of a file's strings. Any number of functions may use it, so it is read only once.
struct FileString {
    hash: u64,
    literal: Option<Literal>,
}

impl FileString {
    fn new(bytes: &[u8]) -> Self {
        let text = str::from_utf8(bytes).ok().filter(|text| text.len() <= Literal::MAX_TEXT_BYTES);
        Self { hash: xxh3_64(bytes), literal: text.map(|text| Literal::Text(text.into())) }
    }
}

enum Constant<'a> {
    Text(&'a FileString),
    /// Holds the function's index in the file.
    Function(usize),
    /// Holds the constant's bytes, and its value if that is a plain one.
    Other(&'a [u8], Option<Literal>),
}

impl Constant<'_> {
    fn literal(&self) -> Option<Literal> {
        match self {
            Self::Text(text) => text.literal.clone(),
            Self::Function(_) => None,
            Self::Other(_, literal) => literal.clone(),
        }
    }
}

/// One decoded function.
struct Prototype<'a> {
    register_count: u8,
    parameter_count: u8,
    /// Each word is an operation and its operands A, B and C, or the second word of an instruction.
    code: &'a [[u8; 4]],
    constants: Vec<Constant<'a>>,
    /// The indexes of the functions directly within this one.
    children: Vec<usize>,
    /// The source line of each word of `code`.
    lines: Vec<u32>,
}

impl Prototype<'_> {
    /// `earlier` has the summaries of the functions that come before this one in the file.
    fn summarize(&self, earlier: &[FunctionSummary]) -> Option<FunctionSummary> {
        let mut code_hash = Xxh3::new();
        let mut string_hashes = BTreeSet::new();

        code_hash.update(self.code.as_flattened());
        for constant in &self.constants {
            match constant {
                Constant::Text(text) => {
                    string_hashes.insert(text.hash as u32);
                    code_hash.update(&text.hash.to_le_bytes());
                }
                Constant::Function(_) => {}
                Constant::Other(bytes, _) => code_hash.update(bytes),
            }
        }
        for child in &self.children {
            let child = earlier.get(*child)?;
            string_hashes.extend(&child.string_hashes);
            code_hash.update(&child.code_hash.to_le_bytes());
        }

        Some(FunctionSummary {
            assignments: self.assignments(earlier)?,
            code_hash: code_hash.digest(),
            string_hashes,
            lists: self.lists(),
            code: FunctionCode {
                parameter_count: self.parameter_count.into(),
                register_count: self.register_count.into(),
                words: self.code.to_vec(),
                lines: self.lines.clone(),
                constants: self.constants.iter().map(Constant::literal).collect(),
            },
        })
    }

    /// Returns the first word of each instruction, with its line.
    fn instructions(&self) -> impl Iterator<Item = ([u8; 4], u32)> {
        let mut words = self.code.iter().copied().zip(self.lines.iter().copied());
        std::iter::from_fn(move || {
            let (instruction, line) = words.next()?;
            if TWO_WORD_OPERATIONS.contains(&instruction[0]) {
                words.next();
            }
            Some((instruction, line))
        })
    }

    fn assignments(&self, earlier: &[FunctionSummary]) -> Option<Vec<UpvalueAssignment>> {
        let mut assignments: Vec<UpvalueAssignment> = Vec::new();
        let mut record = |upvalue: u8, line: u32| {
            if assignments.iter().all(|known| known.upvalue != upvalue) {
                assignments.push(UpvalueAssignment { upvalue, line });
            }
        };

        // An instruction that makes a closure is followed by a `CAPTURE` for each of its upvalues.
        let mut child = 0;
        let mut child_upvalue = 0_usize;
        for ([operation, a, b, c], line) in self.instructions() {
            let wide_operand = usize::from(u16::from_le_bytes([b, c]));
            match operation {
                SET_UPVALUE => record(b, line),
                NEW_CLOSURE => {
                    child = *self.children.get(wide_operand)?;
                    child_upvalue = 0;
                }
                DUP_CLOSURE => {
                    let Constant::Function(index) = self.constants.get(wide_operand)? else {
                        return None;
                    };
                    child = *index;
                    child_upvalue = 0;
                }
                CAPTURE => {
                    let mut in_child = earlier.get(child)?.assignments.iter();
                    let in_child = in_child.find(|it| usize::from(it.upvalue) == child_upvalue);
                    if let Some(assignment) = in_child
                        && a == CAPTURE_UPVALUE
                    {
                        record(b, assignment.line);
                    }
                    child_upvalue += 1;
                }
                _ => {}
            }
        }
        Some(assignments)
    }

    /// Finds the lists. Luau puts a list's items in a run of registers, and then sets them together,
    /// so an item's line is the last line that wrote its register.
    fn lists(&self) -> Vec<ListLiteral> {
        let mut lists: Vec<ListLiteral> = Vec::new();
        let mut list_in_register = [None::<usize>; 256];
        let mut line_of_register = [0; 256];
        let mut last_call_register = 0;

        for ([operation, a, b, c], line) in self.instructions() {
            let register = usize::from(a);
            match operation {
                CAPTURE => {}
                SET_LIST => {
                    let first = usize::from(b);
                    // C is one more than the number of items, or 0 for a list that ends with a call.
                    let end =
                        if c == 0 { last_call_register + 1 } else { first + usize::from(c) - 1 };
                    if let Some(list) = list_in_register[register] {
                        let item_lines = line_of_register.get(first..end).unwrap_or_default();
                        lists[list].item_lines.extend(item_lines);
                    }
                }
                CALL => {
                    last_call_register = register;
                    line_of_register[register] = line;
                }
                NEW_TABLE => {
                    list_in_register[register] = Some(lists.len());
                    line_of_register[register] = line;
                    lists.push(ListLiteral { line, item_lines: Vec::new() });
                }
                _ => line_of_register[register] = line,
            }
        }
        lists
    }
}

/// Reads bytecode from front to back. Each function returns `None` if the input ends too soon.
struct BytecodeReader<'a> {
    rest: &'a [u8],
}

impl<'a> BytecodeReader<'a> {
    fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..length)
    }

    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    /// Reads a number that is written seven bits to a byte, lowest bits first.
    fn varint(&mut self) -> Option<usize> {
        let mut number = 0;
        for shift in (0..usize::BITS).step_by(7) {
            let byte = self.byte()?;
            number |= usize::from(byte & 127) << shift;
            if byte < 128 {
                break;
            }
        }
        Some(number)
    }

    /// Reads a count, and then so many numbers.
    fn varints(&mut self) -> Option<Vec<usize>> {
        (0..self.varint()?).map(|_| self.varint()).collect()
    }

    /// Reads a count, and then so many items of `item_bytes` bytes each.
    fn array(&mut self, item_bytes: usize) -> Option<&'a [u8]> {
        let count = self.varint()?;
        self.bytes(count.checked_mul(item_bytes)?)
    }

    fn prototype(&mut self, strings: &'a [FileString]) -> Option<Prototype<'a>> {
        let register_count = self.byte()?;
        let parameter_count = self.byte()?;
        let _upvalues_and_flags = self.bytes(3)?;
        let _types = self.array(1)?;
        let code = self.array(4)?.as_chunks().0;
        let constants =
            (0..self.varint()?).map(|_| self.constant(strings)).collect::<Option<_>>()?;
        let children = self.varints()?;
        let _first_line = self.varint()?;
        let _name = self.varint()?;
        let lines = self.lines(code.len())?;
        Some(Prototype { register_count, parameter_count, code, constants, children, lines })
    }

    fn constant(&mut self, strings: &'a [FileString]) -> Option<Constant<'a>> {
        // From `LuauBytecodeTag` in Luau's `Bytecode.h`.
        const NIL: u8 = 0;
        const BOOLEAN: u8 = 1;
        const NUMBER: u8 = 2;
        const STRING: u8 = 3;
        const IMPORT: u8 = 4;
        const TABLE: u8 = 5;
        const CLOSURE: u8 = 6;
        const VECTOR: u8 = 7;
        const TABLE_WITH_CONSTANTS: u8 = 8;

        let start = self.rest;
        let mut literal = None;
        match self.byte()? {
            NIL => literal = Some(Literal::Nil),
            BOOLEAN => literal = Some(Literal::Bool(self.byte()? != 0)),
            NUMBER => {
                literal = Some(Literal::Number(f64::from_le_bytes(*self.bytes(8)?.first_chunk()?)))
            }
            STRING => return Some(Constant::Text(strings.get(self.varint()?.checked_sub(1)?)?)),
            IMPORT => _ = self.bytes(4)?,
            TABLE => _ = self.varints()?,
            CLOSURE => return Some(Constant::Function(self.varint()?)),
            VECTOR => {
                let components: &[[u8; 4]; 3] = self.bytes(16)?.as_chunks().0.first_chunk()?;
                literal = Some(Literal::Vector(components.map(f32::from_le_bytes)));
            }
            TABLE_WITH_CONSTANTS => {
                for _ in 0..self.varint()? {
                    let _key = self.varint()?;
                    let _value = self.bytes(4)?;
                }
            }
            _ => return None,
        }
        Some(Constant::Other(&start[..start.len() - self.rest.len()], literal))
    }

    /// Reads the line of each word of code. The words are cut into runs of equal length. A word's
    /// line is its run's base line plus its own offset, and both are stored as differences.
    fn lines(&mut self, word_count: usize) -> Option<Vec<u32>> {
        let has_lines = self.byte()? != 0;
        if !has_lines {
            return None;
        }
        let run_length = 1_usize.checked_shl(self.byte()?.into())?;
        let offset_changes = self.bytes(word_count)?;
        let base_changes = self.bytes(word_count.div_ceil(run_length) * 4)?.as_chunks().0;

        let mut lines = Vec::with_capacity(word_count);
        let mut base = 0_u32;
        let mut offset = 0_u8;
        for (run, base_change) in offset_changes.chunks(run_length).zip(base_changes) {
            base = base.wrapping_add_signed(i32::from_le_bytes(*base_change));
            for offset_change in run {
                offset = offset.wrapping_add(*offset_change);
                lines.push(base.wrapping_add(offset.into()));
            }
        }
        Some(lines)
    }
}
