//! Reads and writes recording files. A recording is a starting state, followed by the input and the fingerprint of each
//! tick. Both the sandbox and real games make recordings, and the reader takes either kind.

use std::{
    fmt::Display,
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::Path,
};

use super::{Sandbox, SandboxInput, SandboxKeyframe, game_replay};
use lurcher::{
    Config, Diagnostic, Limits, Runtime, Scripts,
    project::spelling::has_extension,
    record::{
        FILE_SIGNATURE, MAX_TICKS, Provenance, Record, RecordError, RecordReader, RecordWriter,
        RuntimeCommand, check_tick_count,
    },
};

/// A record as it is read, with the sandbox's own types for the keyframe and the input.
type SandboxRecord = Record<Box<SandboxKeyframe>, SandboxInput>;

/// A recording that has been read into memory.
pub(crate) struct Recording {
    /// A sandbox in the state at which the recording starts.
    pub sandbox: Sandbox,
    /// The input of each tick, with the fingerprint after that tick.
    pub ticks: Vec<(SandboxInput, u32)>,
    /// Whether the file stops short of its end marker, as it does when its writer has crashed.
    pub is_truncated: bool,
    /// The tick to show when the recording is opened, such as the tick at which a test failed.
    pub opens_at: Option<u64>,
    /// The build that made the recording. A file of version 1 does not say.
    made_by: Option<Provenance>,
}

impl Recording {
    /// Returns whether the file at `path` starts as a recording does, or is named as one.
    pub fn is_recording_file(path: &Path) -> bool {
        let mut start = [0; 8];
        let has_signature = path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *FILE_SIGNATURE;
        has_signature || has_extension(path, &["rec"])
    }

    /// Checks that a recording with this first keyframe and this many ticks would be small enough to open again.
    pub fn check_size(start: &SandboxKeyframe, ticks: u64) -> io::Result<()> {
        check_tick_count(ticks)?;
        RecordingWriter::new(io::sink(), start)?;
        Ok(())
    }

    /// Returns the explanation to show if the recording does not play as it was recorded.
    pub fn cause_of_divergence(&self) -> String {
        Provenance::cause_of_divergence(self.made_by.as_ref())
    }

    /// Returns the scripts that the recording ends with.
    pub fn scripts(&self) -> Scripts {
        let commands = self.ticks.iter().flat_map(|(input, _)| input.commands());
        let loads = commands.filter_map(|command| match command {
            RuntimeCommand::Load(scripts) => Some(scripts),
            _ => None,
        });
        let latest = loads.last().or(self.sandbox.runtime.scripts());
        latest.map(|scripts| (**scripts).clone()).unwrap_or_default()
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let error = |message: String| Diagnostic::error(&path.to_string_lossy(), message);
        if !path.is_file() {
            return Err(error("there is no such file".to_owned()));
        }
        let file = File::open(path)
            .map_err(|cause| error(format!("this file cannot be read: {cause}")))?;
        Self::from_reader(file).map_err(error)
    }

    /// Reads a recording from `input`. The error is a message for the user. A file that is cut short after its starting
    /// state is no error, and gives the ticks that it has.
    pub fn from_reader(input: impl Read) -> Result<Self, String> {
        let mut reader = RecordReader::new(input).map_err(|error| error.to_string())?;
        let (made_by, start) = match next_record(&mut reader)? {
            Some(Record::MadeBy(made_by)) => (Some(made_by), next_record(&mut reader)?),
            start => (None, start),
        };
        let limits = made_by.as_ref().map(Provenance::limits_to_replay).unwrap_or_default();
        let sandbox = starting_sandbox(start, limits)?;

        let mut recording =
            Self { sandbox, ticks: Vec::new(), is_truncated: false, opens_at: None, made_by };
        recording.read_ticks(&mut reader)?;
        Ok(recording)
    }

    /// Reads the records that follow the starting state.
    fn read_ticks(&mut self, reader: &mut RecordReader<impl Read>) -> Result<(), String> {
        let is_game_replay = self.sandbox.is_game_replay();
        while self.ticks.len() as u64 <= MAX_TICKS {
            match next_record(reader)? {
                Some(Record::SandboxTick(input, fingerprint))
                    if input.game_tick.is_some() == is_game_replay =>
                {
                    self.ticks.push((input, fingerprint));
                }
                Some(Record::GameTick(game_tick)) if is_game_replay => {
                    let fingerprint = game_tick.fingerprint
                        ^ game_replay::decisions_fingerprint(&game_tick.decisions);
                    let input =
                        SandboxInput { game_tick: Some(game_tick), ..SandboxInput::default() };
                    self.ticks.push((input, fingerprint));
                }
                Some(Record::OpensAt(tick)) if self.opens_at.is_none() => {
                    self.opens_at = Some(tick)
                }
                Some(Record::End) => return Ok(()),
                Some(_) => return Err(damaged("its parts are out of order")),
                None => {
                    self.is_truncated = true;
                    return Ok(());
                }
            }
        }
        Err("this recording is past the limit of 2,000,000 ticks".to_owned())
    }
}

fn next_record(reader: &mut RecordReader<impl Read>) -> Result<Option<SandboxRecord>, String> {
    reader.next_record().map_err(|error| error.to_string())
}

/// Makes a sandbox in the state that the record `start` holds.
fn starting_sandbox(start: Option<SandboxRecord>, limits: Limits) -> Result<Sandbox, String> {
    let runtime = Runtime::new(Config::default().limits(limits)).map_err(damaged)?;
    let mut sandbox = Sandbox::new(runtime);
    match start {
        Some(Record::Sandbox(keyframe)) => {
            keyframe.restore(&mut sandbox).map_err(damaged)?;
            sandbox.migrate_stored_fights();
        }
        Some(Record::Game(checkpoint)) => {
            sandbox.world.replay_seconds = Some(0.0);
            sandbox.runtime.rewind(&checkpoint).map_err(damaged)?;
        }
        _ => return Err("this recording was cut short before its first tick".to_owned()),
    }
    if sandbox.ticks() > u64::from(u32::MAX)
        || !sandbox.scenario.validate(&Limits::default()).0.is_empty()
    {
        return Err(damaged("its scenario is not a valid one"));
    }
    Ok(sandbox)
}

/// Returns the message for a recording whose records decode but make no sense.
fn damaged(cause: impl Display) -> String {
    RecordError::damaged(cause).to_string()
}

/// Writes a recording of the sandbox.
pub(crate) struct RecordingWriter<W: Write>(RecordWriter<BufWriter<W>>);

impl<W: Write> RecordingWriter<W> {
    /// Starts a recording at the keyframe `start`. The keyframe must be from the first tick, or from a multiple of
    /// `KEYFRAME_TICKS`, because only then is there no physics state that the file would leave out.
    pub fn new(output: W, start: &SandboxKeyframe) -> io::Result<Self> {
        let mut writer = RecordWriter::new(BufWriter::new(output))?;
        writer.write(&<Record>::MadeBy(Provenance::current(start.limits.clone())))?;
        writer.write(&Record::<_, ()>::Sandbox(start))?;
        writer.flush()?;
        Ok(Self(writer))
    }

    /// Appends one tick, with the fingerprint after it.
    pub fn write(&mut self, input: &SandboxInput, fingerprint: u32) -> io::Result<()> {
        self.0.write(&Record::<(), _>::SandboxTick(input, fingerprint))
    }

    /// Sets the tick to show when the recording is opened. A recording can have only one.
    pub fn open_at(&mut self, tick: u64) -> io::Result<()> {
        self.0.write(&<Record>::OpensAt(tick))
    }

    /// Makes the ticks written so far readable, even if the recording is never finished.
    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    /// Writes the end marker and flushes the output.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.write(&<Record>::End)?;
        self.0.finish().map(drop)
    }
}
