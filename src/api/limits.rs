//! How much a script or a file may ask for.

const MIB: usize = 1 << 20;

/// The limits past which input is refused. To raise one, change a field of `Limits::default()`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one script or module: 1 MiB.
    pub script_bytes: usize,
    /// Bytes in one level or scenario file: 64 MiB.
    pub file_bytes: usize,
    /// Bodies in one frame: 1,000,000.
    pub bodies: usize,
    /// Minds past which no script may spawn another: 10,000.
    pub spawn_population: usize,
    /// Values in one enemy's memory: 10,000. A string counts once more for each 100 bytes.
    pub memory_values: usize,
    /// Tables within tables in memory: 16.
    pub memory_depth: usize,
    /// Loop turns and calls in one call of a state, or in loading one script: 200,000.
    pub call_steps: u32,
    /// Bytes allocated in one call: 16 MiB.
    pub call_bytes: usize,
    /// Milliseconds of work in one call: 250. They are reckoned and not timed, so they are the same on any
    /// machine and under a debugger. A step counts as a nanosecond for each 64 bytes or items of the largest
    /// string, `table.create` or `unpack` that the call handles, since comparing two long strings is one step.
    pub call_millis: u32,
    /// Bytes in one behavior's Lua heap: 256 MiB.
    pub heap_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            script_bytes: MIB,
            file_bytes: 64 * MIB,
            bodies: 1_000_000,
            spawn_population: 10_000,
            memory_values: 10_000,
            memory_depth: 16,
            call_steps: 200_000,
            call_bytes: 16 * MIB,
            call_millis: 250,
            heap_bytes: 256 * MIB,
        }
    }
}

impl Limits {
    /// The think rates that a behavior or a game may set, in times a second.
    pub const THINK_RATES: std::ops::RangeInclusive<f32> = 0.01..=1000.0;
    /// The message for a think rate outside [`THINK_RATES`](Self::THINK_RATES).
    pub const BAD_THINK_RATE: &str = "`think_rate` must be from 0.01 to 1,000 times a second";

    /// A size as the manual writes it: `16 MiB`.
    pub fn size_text(bytes: usize) -> String {
        if bytes.is_multiple_of(MIB) {
            format!("{} MiB", bytes / MIB)
        } else {
            format!("{} bytes", Self::count_text(bytes))
        }
    }

    /// A count as the manual writes it: `200,000`.
    pub fn count_text(count: usize) -> String {
        match count {
            0..1000 => count.to_string(),
            _ => format!("{},{:03}", Self::count_text(count / 1000), count % 1000),
        }
    }
}
