//! Recordings on disk.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::Path,
};

use super::{Input, Sandbox, game_replay, rewind::Keyframe};
use lurcher::{
    Config, Diagnostic, Limits, Runtime,
    project::spelling::has_extension,
    record::{
        FILE_SIGNATURE, MAX_TICKS, Provenance, Record, RecordError, RecordReader, RecordWriter,
        RuntimeCommand, check_tick_count,
    },
};

/// A file that has been read.
pub(crate) struct Recording {
    /// At its start.
    pub sandbox: Sandbox,
    /// Each with the fingerprint after it.
    pub ticks: Vec<(Input, u32)>,
    /// Whether the file ends before its end was written.
    pub is_truncated: bool,
    pub opens_at: Option<u64>,
    made_by: Option<Provenance>,
}

impl Recording {
    /// Whether a file starts as a recording does, or is named as one.
    pub fn is_at(path: &Path) -> bool {
        let mut start = [0; 8];
        let is_marked = path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *FILE_SIGNATURE;
        is_marked || has_extension(path, &["rec"])
    }

    /// Whether one that starts so and has so many ticks could be opened.
    pub fn check_size(start: &Keyframe, ticks: u64) -> io::Result<()> {
        check_tick_count(ticks).and_then(|()| RecordingWriter::new(io::sink(), start).map(drop))
    }

    /// What to say if it does not play as it was recorded.
    pub fn cause_of_divergence(&self) -> String {
        Provenance::cause_of_divergence(self.made_by.as_ref())
    }

    /// The scripts that it ends up with.
    pub fn scripts(&self) -> lurcher::Scripts {
        let loads = self.ticks.iter().flat_map(|(input, _)| input.commands()).filter_map(|order| {
            if let RuntimeCommand::Load(scripts) = order { Some(scripts) } else { None }
        });
        loads
            .last()
            .or(self.sandbox.runtime.scripts())
            .map(|scripts| (**scripts).clone())
            .unwrap_or_default()
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let file = match path.is_file() {
            true => File::open(path).map_err(|error| format!("this file cannot be read: {error}")),
            false => Err("there is no such file".to_owned()),
        };
        file.and_then(Self::unpack).map_err(|why| Diagnostic::error(&path.to_string_lossy(), why))
    }

    pub fn unpack(file: impl Read) -> Result<Self, String> {
        let mut records = RecordReader::new(file).map_err(|error| error.to_string())?;
        let mut next =
            || records.next::<Record<Box<Keyframe>, Input>>().map_err(|error| error.to_string());
        let (made_by, start) = match next()? {
            Some(Record::MadeBy(made_by)) => (Some(made_by), next()?),
            start => (None, start),
        };
        let limits = made_by.as_ref().map(Provenance::limits_to_replay).unwrap_or_default();
        let mut sandbox =
            Sandbox::new(Runtime::new(Config::default().limits(limits)).map_err(damaged)?);
        match start {
            Some(Record::Sandbox(start)) => sandbox.try_restore(&start).map_err(damaged)?,
            Some(Record::Game(start)) => {
                sandbox.world.replay_seconds = Some(0.0);
                sandbox.runtime.rewind(&start).map_err(damaged)?;
            }
            _ => return Err("this recording was cut short before its first tick".to_owned()),
        }
        if sandbox.ticks() > u64::from(u32::MAX)
            || !sandbox.scenario.validate(&Limits::default()).0.is_empty()
        {
            return Err(damaged("its scenario is not a valid one"));
        }
        let (mut ticks, mut opens_at) = (Vec::new(), None);
        let is_truncated = loop {
            if ticks.len() as u64 > MAX_TICKS {
                return Err("this recording is past the limit of 2,000,000 ticks".to_owned());
            }
            ticks.push(match next()? {
                Some(Record::Tick(input, fingerprint))
                    if input.game_tick.is_some() == sandbox.is_game_replay() =>
                {
                    (input, fingerprint)
                }
                Some(Record::GameTick(game_tick)) if sandbox.is_game_replay() => {
                    let fingerprint =
                        game_tick.fingerprint ^ game_replay::fingerprint(&game_tick.decisions);
                    (Input { game_tick: Some(game_tick), ..Input::default() }, fingerprint)
                }
                Some(Record::OpensAt(tick)) if opens_at.replace(tick).is_none() => continue,
                Some(Record::End) => break false,
                None => break true,
                Some(_) => return Err(damaged("its parts are out of order")),
            });
        };
        Ok(Self { sandbox, ticks, is_truncated, opens_at, made_by })
    }
}

/// Returns the message for a recording whose records decode but make no sense.
fn damaged(cause: impl std::fmt::Display) -> String {
    RecordError::damaged(cause).to_string()
}

/// Writes a recording of the sandbox.
pub(crate) struct RecordingWriter<W: Write>(RecordWriter<BufWriter<W>>);

impl<W: Write> RecordingWriter<W> {
    /// `start` must be from the first tick, or from a multiple of the ticks between keyframes.
    pub fn new(to: W, start: &Keyframe) -> io::Result<Self> {
        let mut packer = RecordWriter::new(BufWriter::new(to))?;
        packer.write(&<Record>::MadeBy(Provenance::here(start.limits.clone())))?;
        packer.write(&Record::<_, ()>::Sandbox(start))?;
        packer.flush().map(|()| Self(packer))
    }

    pub fn write(&mut self, input: &Input, fingerprint: u32) -> io::Result<()> {
        self.0.write_tick(&Record::<(), _>::Tick(input, fingerprint))
    }

    pub fn open_at(&mut self, tick: u64) -> io::Result<()> {
        self.0.write(&<Record>::OpensAt(tick))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.write(&<Record>::End)?;
        self.0.finish().map(drop)
    }
}
