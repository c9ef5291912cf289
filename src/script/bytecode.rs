//! Reads from a compiled file what Luau's API does not tell: which functions assign a variable of an
//! enclosing function, what each function says, and on which lines the items of a list are.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// What the Luau that `Cargo.toml` pins writes.
const VERSION: u8 = 14;
const SET_UPVALUE: u8 = 10;
const NEW_CLOSURE: u8 = 19;
const CALL: u8 = 21;
const NEW_TABLE: u8 = 53;
const SET_LIST: u8 = 55;
const DUP_CLOSURE: u8 = 64;
const CAPTURE: u8 = 70;
const CAPTURE_UPVALUE: u8 = 2;
/// The instructions that a second word follows, from `getOpLength` in Luau's `BytecodeUtils.h`.
const TWO_WORDS: [u8; 25] = [
    7, 8, 12, 15, 16, 20, 27, 28, 29, 30, 31, 32, 53, 55, 58, 60, 66, 74, 75, 77, 78, 79, 80, 87,
    88,
];

/// By file, and then by number.
pub(super) type Functions = BTreeMap<String, Vec<Summary>>;

/// What is known of one function.
#[derive(Debug)]
pub(super) struct Summary {
    pub assignments: Vec<Assignment>,
    /// A hash of its instructions and constants, and so not of its comments, its layout or its place.
    pub code: u64,
    /// The [`word`] of each string in it, which includes the names of the methods and fields that it uses.
    pub words: BTreeSet<u32>,
    pub lists: Vec<List>,
}

/// A function assigns one of its upvalues, itself or through a function within it. Luau has no hook
/// for that, and such a variable would be state that no snapshot holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Assignment {
    pub upvalue: u8,
    pub line: u32,
}

/// A table that is written out in braces.
#[derive(Debug)]
pub(super) struct List {
    pub line: u32,
    pub item_lines: Vec<u32>,
}

pub(super) fn word(text: &[u8]) -> u32 {
    xxh3_64(text) as u32
}

/// Each function, by its number. `None` for bytecode of another version.
pub(super) fn summaries(bytecode: &[u8]) -> Option<Vec<Summary>> {
    let mut reader = Reader(bytecode);
    if reader.take(2)?[0] != VERSION {
        return None;
    }
    let strings: Vec<&[u8]> =
        (0..reader.count()?).map(|_| reader.sized(1)).collect::<Option<_>>()?;
    while reader.byte()? != 0 {
        reader.count()?;
    }
    let mut all = Vec::new();
    // A function comes after those within it.
    for _ in 0..reader.count()? {
        let summary = Reader(reader.sized(1)?).function(&strings)?.summary(&all)?;
        all.push(summary);
    }
    Some(all)
}

enum Constant<'a> {
    Text(&'a [u8]),
    /// By its number.
    Function(usize),
    /// As it is written.
    Other(&'a [u8]),
}

struct Function<'a> {
    code: &'a [[u8; 4]],
    constants: Vec<Constant<'a>>,
    children: Vec<usize>,
    lines: Vec<u32>,
}

impl Function<'_> {
    fn summary(&self, earlier: &[Summary]) -> Option<Summary> {
        let (mut code, mut words) = (Xxh3::new(), BTreeSet::new());
        code.update(self.code.as_flattened());
        for constant in &self.constants {
            match constant {
                Constant::Text(text) => {
                    words.insert(word(text));
                    code.update(&xxh3_64(text).to_le_bytes());
                }
                Constant::Function(_) => {}
                Constant::Other(bytes) => code.update(bytes),
            }
        }
        for child in &self.children {
            let child = earlier.get(*child)?;
            words.extend(&child.words);
            code.update(&child.code.to_le_bytes());
        }
        Some(Summary {
            assignments: self.assignments(earlier)?,
            code: code.digest(),
            words,
            lists: self.lists(),
        })
    }

    /// Each with its line.
    fn instructions(&self) -> impl Iterator<Item = ([u8; 4], u32)> {
        let mut words = self.code.iter().copied().zip(self.lines.iter().copied());
        std::iter::from_fn(move || {
            let (instruction, line) = words.next()?;
            if TWO_WORDS.contains(&instruction[0]) {
                words.next();
            }
            Some((instruction, line))
        })
    }

    fn assignments(&self, earlier: &[Summary]) -> Option<Vec<Assignment>> {
        let mut found: Vec<Assignment> = Vec::new();
        let (mut child, mut captured) = (0, 0_usize);
        for ([operation, a, b, c], own_line) in self.instructions() {
            let wide = usize::from(u16::from_le_bytes([b, c]));
            let mut line = None;
            match operation {
                SET_UPVALUE => line = Some(own_line),
                NEW_CLOSURE => (child, captured) = (*self.children.get(wide)?, 0),
                DUP_CLOSURE => {
                    let Constant::Function(number) = self.constants.get(wide)? else { return None };
                    (child, captured) = (*number, 0);
                }
                CAPTURE => {
                    let mut inner = earlier.get(child)?.assignments.iter();
                    let inner = inner.find(|inner| usize::from(inner.upvalue) == captured);
                    line = inner.filter(|_| a == CAPTURE_UPVALUE).map(|inner| inner.line);
                    captured += 1;
                }
                _ => {}
            }
            if let Some(line) = line
                && found.iter().all(|known| known.upvalue != b)
            {
                found.push(Assignment { upvalue: b, line });
            }
        }
        Some(found)
    }

    /// A list's items are put in a run of registers, and then set together.
    fn lists(&self) -> Vec<List> {
        let mut lists: Vec<List> = Vec::new();
        let (mut list_in, mut line_of, mut last_call) = ([None; 256], [0; 256], 0);
        for ([operation, a, b, c], line) in self.instructions() {
            let (register, first) = (usize::from(a), usize::from(b));
            match operation {
                CAPTURE => {}
                SET_LIST => {
                    // A list that ends with a call has no count.
                    let end =
                        usize::from(c).checked_sub(1).map_or(last_call + 1, |count| first + count);
                    let items = line_of.get(first..end).unwrap_or_default();
                    if let Some(position) = list_in[register] {
                        let List { item_lines, .. } = &mut lists[position];
                        item_lines.extend(items);
                    }
                }
                CALL => (last_call, line_of[register]) = (register, line),
                NEW_TABLE => {
                    (list_in[register], line_of[register]) = (Some(lists.len()), line);
                    lists.push(List { line, item_lines: Vec::new() });
                }
                _ => line_of[register] = line,
            }
        }
        lists
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn count(&mut self) -> Option<usize> {
        let mut count = 0;
        for shift in (0..usize::BITS).step_by(7) {
            let byte = self.byte()?;
            count |= usize::from(byte & 127) << shift;
            if byte < 128 {
                break;
            }
        }
        Some(count)
    }

    fn counts(&mut self) -> Option<Vec<usize>> {
        (0..self.count()?).map(|_| self.count()).collect()
    }

    fn sized(&mut self, item_bytes: usize) -> Option<&'a [u8]> {
        let count = self.count()?;
        self.take(count * item_bytes)
    }

    fn function(&mut self, strings: &[&'a [u8]]) -> Option<Function<'a>> {
        let _sizes_and_flags = self.take(5)?;
        let _types = self.sized(1)?;
        let code = self.sized(4)?.as_chunks().0;
        let constants =
            (0..self.count()?).map(|_| self.constant(strings)).collect::<Option<_>>()?;
        let children = self.counts()?;
        let _line_and_name = (self.count()?, self.count()?);
        let lines = self.lines(code.len())?;
        Some(Function { code, constants, children, lines })
    }

    fn constant(&mut self, strings: &[&'a [u8]]) -> Option<Constant<'a>> {
        let start = self.0;
        match self.byte()? {
            0 => {}
            1 => _ = self.take(1)?,
            2 => _ = self.take(8)?,
            3 => return Some(Constant::Text(strings.get(self.count()?.checked_sub(1)?)?)),
            4 => _ = self.take(4)?,
            5 => _ = self.counts()?,
            6 => return Some(Constant::Function(self.count()?)),
            7 => _ = self.take(16)?,
            8 => {
                for _entry in 0..self.count()? {
                    let _ = (self.count()?, self.take(4)?);
                }
            }
            _ => return None,
        }
        Some(Constant::Other(&start[..start.len() - self.0.len()]))
    }

    /// The line of each instruction: an offset from the line that its run of instructions has.
    fn lines(&mut self, instructions: usize) -> Option<Vec<u32>> {
        self.byte().filter(|present| *present != 0)?;
        let gap = self.byte()?;
        let offsets = self.take(instructions)?;
        let runs = self.take((((instructions - 1) >> gap) + 1) * 4)?.as_chunks().0;
        let (mut base, mut offset) = (0, 0_u8);
        let mut lines = Vec::with_capacity(instructions);
        for (offsets, run) in offsets.chunks(1 << gap).zip(runs) {
            base += i32::from_le_bytes(*run);
            for step in offsets {
                offset = offset.wrapping_add(*step);
                lines.push(base as u32 + u32::from(offset));
            }
        }
        Some(lines)
    }
}
