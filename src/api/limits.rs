//! The limits on what a script, a file or a frame may ask of the runtime.

const MIB: usize = 1 << 20;

/// The limits past which the runtime refuses a script, a file or a frame. To raise a limit, change
/// that field of `Limits::default()`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The largest script or module, in bytes. The default is 1 MiB.
    pub script_bytes: usize,
    /// The largest level or scenario file, in bytes. The default is 64 MiB.
    pub file_bytes: usize,
    /// The most bodies in one frame. The default is 1,000,000.
    pub bodies: usize,
    /// The number of minds past which no script may spawn another. The default is 10,000.
    pub spawn_population: usize,
    /// The most values in one enemy's memory. A string counts as one more value for each 100 bytes.
    /// The default is 10,000.
    pub memory_values: usize,
    /// How deeply tables may nest in an enemy's memory. The default is 16.
    pub memory_depth: usize,
    /// The most steps in one call of a state, or in loading one script. A step is one turn of a
    /// loop or one function call. The default is 200,000.
    pub call_steps: u32,
    /// The most bytes that one call may allocate. The default is 16 MiB.
    pub call_bytes: usize,
    /// The most work in one call, in milliseconds. The default is 250.
    ///
    /// The work is estimated and not timed, so the limit is the same on any machine and under a
    /// debugger. Each step counts as one nanosecond for every 64 bytes or items in the largest
    /// string, `table.create` or `unpack` that the call handles, since comparing two long strings
    /// is a single step.
    pub call_millis: u32,
    /// The largest Lua heap for one behavior, in bytes. The default is 256 MiB.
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
    /// The think rates that a behavior or a game may set, in times per second.
    pub const THINK_RATES: std::ops::RangeInclusive<f32> = 0.01..=1000.0;
    /// The message for a think rate outside [`THINK_RATES`](Self::THINK_RATES).
    pub const BAD_THINK_RATE: &str = "`think_rate` must be from 0.01 to 1,000 times a second";

    /// Formats a size as messages and the manual write it, such as `16 MiB` or `1,500 bytes`.
    pub fn size_text(bytes: usize) -> String {
        if bytes.is_multiple_of(MIB) {
            format!("{} MiB", bytes / MIB)
        } else {
            format!("{} bytes", Self::count_text(bytes))
        }
    }

    /// Formats a count as messages and the manual write it, such as `200,000`.
    pub fn count_text(count: usize) -> String {
        if count < 1000 {
            count.to_string()
        } else {
            format!("{},{:03}", Self::count_text(count / 1000), count % 1000)
        }
    }
}
