//! Reads recording files. A recording is a starting state, followed by the input and the fingerprint of each tick. Both
//! the sandbox and real games make recordings, and the reader takes either kind.

use std::{fmt::Display, fs::File, io::Read, path::Path, sync::Arc};

use serde::Deserialize;

use super::{TickInput, World};
use crate::tools::{
    mirror::{GameInput, GameMirror, GameStart, outcome_fingerprint},
    sandbox::{Controls, Sandbox, SandboxChange, SandboxKeyframe},
};
use lurcher::{
    Config, Diagnostic, Limits, Runtime, Scripts,
    project::spelling::has_extension,
    record::{
        Checkpoint, FILE_SIGNATURE, GameTick, MAX_TICKS, Provenance, Record, RecordError,
        RecordReader, RuntimeCommand,
    },
};

/// The input of one tick of the sandbox, as it is stored.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredInput {
    changes: Vec<SandboxChange>,
    controls: Controls,
    /// A game's tick, in a file whose keyframe has a [game's checkpoint](SandboxKeyframe::game_checkpoint).
    #[serde(rename = "taped")]
    game_tick: Option<Box<GameTick>>,
}

/// A record as it is read, with the sandbox's own types for the keyframe and the input.
type SandboxRecord = Record<Box<SandboxKeyframe>, StoredInput>;

/// A recording that has been read into memory.
pub(crate) struct Recording {
    /// A world in the state at which the recording starts.
    pub world: Box<dyn World>,
    /// The input of each tick, with the fingerprint after that tick.
    pub ticks: Vec<(TickInput, u32)>,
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

    /// Returns the explanation to show if the recording does not play as it was recorded.
    pub fn cause_of_divergence(&self) -> String {
        Provenance::cause_of_divergence(self.made_by.as_ref())
    }

    /// Returns the scripts that the recording ends with.
    pub fn scripts(&self) -> Scripts {
        let mut latest = self.world.runtime().scripts();
        for (input, _) in &self.ticks {
            if let Some(start) = input.game.as_ref().and_then(|game| game.start.as_ref()) {
                latest = start.checkpoint.scripts();
            }
            for command in input.commands() {
                if let RuntimeCommand::Load(scripts) = command {
                    latest = Some(scripts);
                }
            }
        }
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
        let world = starting_world(start, made_by.as_ref())?;

        let mut recording =
            Self { world, ticks: Vec::new(), is_truncated: false, opens_at: None, made_by };
        recording.read_ticks(&mut reader)?;
        Ok(recording)
    }

    /// Reads the records that follow the starting state.
    fn read_ticks(&mut self, reader: &mut RecordReader<impl Read>) -> Result<(), String> {
        let is_of_game = self.world.physics().is_none();
        let mut made_by = self.made_by.clone();
        // The checkpoint from which the next tick goes on, after a break.
        let mut start = None;
        while self.ticks.len() as u64 <= MAX_TICKS {
            match next_record(reader)? {
                Some(Record::SandboxTick(
                    StoredInput { changes, controls, game_tick },
                    fingerprint,
                )) if game_tick.is_some() == is_of_game => {
                    let game = game_tick.map(|tick| GameInput { start: None, tick: tick.into() });
                    self.ticks.push((TickInput { changes, controls, game }, fingerprint));
                }
                Some(Record::GameTick(tick)) if is_of_game => {
                    let fingerprint = outcome_fingerprint(tick.fingerprint, &tick.decisions);
                    self.ticks.push((
                        GameInput { start: start.take(), tick: tick.into() }.into(),
                        fingerprint,
                    ));
                }
                Some(Record::MadeBy(provenance)) if is_of_game => made_by = Some(provenance),
                Some(Record::Game(checkpoint)) if is_of_game => {
                    start = Some(Arc::new(game_start(*checkpoint, made_by.as_ref())));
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

fn limits_to_replay(made_by: Option<&Provenance>) -> Limits {
    made_by.map(Provenance::limits_to_replay).unwrap_or_default()
}

fn game_start(checkpoint: Checkpoint, made_by: Option<&Provenance>) -> GameStart {
    GameStart {
        checkpoint: Arc::new(checkpoint),
        limits: limits_to_replay(made_by),
        provenance: made_by.cloned(),
    }
}

/// Makes a world in the state that the record `start` holds.
fn starting_world(
    start: Option<SandboxRecord>,
    made_by: Option<&Provenance>,
) -> Result<Box<dyn World>, String> {
    let checkpoint = match start {
        Some(Record::Game(checkpoint)) => *checkpoint,
        Some(Record::Sandbox(keyframe)) => match keyframe.game_checkpoint() {
            Some(checkpoint) => checkpoint.clone(),
            None => return Ok(Box::new(starting_sandbox(&keyframe, limits_to_replay(made_by))?)),
        },
        _ => return Err("this recording was cut short before its first tick".to_owned()),
    };
    let mut mirror = GameMirror::default();
    mirror.start_from(&game_start(checkpoint, made_by)).map_err(damaged)?;
    Ok(Box::new(mirror))
}

fn starting_sandbox(keyframe: &SandboxKeyframe, limits: Limits) -> Result<Sandbox, String> {
    let mut sandbox =
        Sandbox::new(Runtime::new(Config::default().limits(limits)).map_err(damaged)?);
    keyframe.restore(&mut sandbox).map_err(damaged)?;
    sandbox.migrate_stored_fights();
    if sandbox.ticks() > u64::from(u32::MAX)
        || !sandbox.scenario().validate(&Limits::default()).0.is_empty()
    {
        return Err(damaged("its scenario is not a valid one"));
    }
    Ok(sandbox)
}

/// Returns the message for a recording whose records decode but make no sense.
fn damaged(cause: impl Display) -> String {
    RecordError::damaged(cause).to_string()
}
