//! Finds the functions of a compiled file that assign a variable of an enclosing function. Luau
//! has no hook for that, and such a variable would be state that no snapshot holds.

/// What the Luau that `Cargo.toml` pins writes.
const VERSION: u8 = 14;
const SET_UPVALUE: u8 = 10;
const NEW_CLOSURE: u8 = 19;
const DUP_CLOSURE: u8 = 64;
const CAPTURE: u8 = 70;
const CAPTURE_UPVALUE: u8 = 2;
/// The instructions that a second word follows, from `getOpLength` in Luau's `BytecodeUtils.h`.
const TWO_WORDS: [u8; 25] = [
    7, 8, 12, 15, 16, 20, 27, 28, 29, 30, 31, 32, 53, 55, 58, 60, 66, 74, 75, 77, 78, 79, 80, 87,
    88,
];

/// A function assigns one of its upvalues, itself or through a function within it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Assignment {
    pub upvalue: u8,
    pub line: u32,
}

/// The assignments of each function, by its number. `None` for bytecode of another version.
pub(super) fn assignments(bytecode: &[u8]) -> Option<Vec<Vec<Assignment>>> {
    let mut reader = Reader(bytecode);
    if reader.take(2)?[0] != VERSION {
        return None;
    }
    for _string in 0..reader.count()? {
        reader.sized(1)?;
    }
    while reader.byte()? != 0 {
        reader.count()?;
    }
    let mut all = Vec::new();
    // A function comes after those within it.
    for _ in 0..reader.count()? {
        let found = Reader(reader.sized(1)?).function()?.assignments(&all)?;
        all.push(found);
    }
    Some(all)
}

struct Function<'a> {
    code: &'a [[u8; 4]],
    /// For each constant, the function that it is.
    constants: Vec<Option<usize>>,
    children: Vec<usize>,
    lines: Vec<u32>,
}

impl Function<'_> {
    fn assignments(&self, earlier: &[Vec<Assignment>]) -> Option<Vec<Assignment>> {
        let mut found: Vec<Assignment> = Vec::new();
        let (mut at, mut child, mut captured) = (0, 0, 0_usize);
        while let Some(&[operation, a, b, c]) = self.code.get(at) {
            let wide = usize::from(u16::from_le_bytes([b, c]));
            let mut line = None;
            match operation {
                SET_UPVALUE => line = Some(*self.lines.get(at)?),
                NEW_CLOSURE => (child, captured) = (*self.children.get(wide)?, 0),
                DUP_CLOSURE => (child, captured) = ((*self.constants.get(wide)?)?, 0),
                CAPTURE => {
                    let mut inner = earlier.get(child)?.iter();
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
            at += 1 + usize::from(TWO_WORDS.contains(&operation));
        }
        Some(found)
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

    fn function(&mut self) -> Option<Function<'a>> {
        let _sizes_and_flags = self.take(5)?;
        let _types = self.sized(1)?;
        let code = self.sized(4)?.as_chunks().0;
        let constants = (0..self.count()?).map(|_| self.constant()).collect::<Option<_>>()?;
        let children = self.counts()?;
        let _line_and_name = (self.count()?, self.count()?);
        let lines = self.lines(code.len())?;
        Some(Function { code, constants, children, lines })
    }

    fn constant(&mut self) -> Option<Option<usize>> {
        match self.byte()? {
            0 => {}
            1 => _ = self.take(1)?,
            2 => _ = self.take(8)?,
            3 => _ = self.count()?,
            4 => _ = self.take(4)?,
            5 => _ = self.counts()?,
            6 => return Some(Some(self.count()?)),
            7 => _ = self.take(16)?,
            8 => {
                for _entry in 0..self.count()? {
                    let _ = (self.count()?, self.take(4)?);
                }
            }
            _ => return None,
        }
        Some(None)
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
