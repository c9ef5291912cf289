//! Snapshots and saved minds as bytes, the hash, and recording.

use std::{fs::File, mem::MaybeUninit};

use lurcher::{SavedMind, Snapshot};

use crate::{
    instance::{LurcherRuntime, with_instance, with_runtime},
    pointers::{Text, list, required},
    status::{Failure, LURCHER_BAD_FILE, LurcherStatus},
};

/// Gives every mind, and the walls and tiles that the game has changed, as bytes for a saved game or a rollback. The bytes
/// can be restored on any platform, and by later versions of Lurcher.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_snapshot(
    runtime: LurcherRuntime,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    length: Option<&mut MaybeUninit<usize>>,
) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let (first, length) = (required(bytes, "bytes")?, required(length, "length")?);
        instance.lent.snapshot = instance.runtime.snapshot().to_bytes();
        first.write(instance.lent.snapshot.as_ptr());
        length.write(instance.lent.snapshot.len());
        Ok(())
    })
}

/// Replaces every mind with those of a snapshot, and puts the walls and tiles back as they were. Load the scripts first.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_restore(
    runtime: LurcherRuntime,
    bytes: *const u8,
    length: usize,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        // SAFETY: the game says that `length` counts the bytes.
        let snapshot = Snapshot::from_bytes(unsafe { list(bytes, length, "bytes") }?)?;
        Ok(runtime.restore(&snapshot)?)
    })
}

/// Gives one enemy's mind as bytes, as for a room that is unloaded. The enemy goes on running until you detach it.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_save_mind(
    runtime: LurcherRuntime,
    id: u64,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    length: Option<&mut MaybeUninit<usize>>,
) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let (first, length) = (required(bytes, "bytes")?, required(length, "length")?);
        instance.lent.saved_mind = instance.runtime.save_mind(id)?.to_bytes();
        first.write(instance.lent.saved_mind.as_ptr());
        length.write(instance.lent.saved_mind.len());
        Ok(())
    })
}

/// Gives a body a saved mind, in place of any that it has. The actions that the mind was waiting for have failed.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_restore_mind(
    runtime: LurcherRuntime,
    id: u64,
    bytes: *const u8,
    length: usize,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        // SAFETY: the game says that `length` counts the bytes.
        let saved = SavedMind::from_bytes(unsafe { list(bytes, length, "bytes") }?)?;
        Ok(runtime.restore_mind(id, &saved)?)
    })
}

/// Gives a hash of every mind. Two runs that agree have the same hash, on any platform.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_hash(
    runtime: LurcherRuntime,
    hash: Option<&mut MaybeUninit<u64>>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        required(hash, "hash")?.write(runtime.hash());
        Ok(())
    })
}

/// Records from now on into the file at `path`, which is replaced if it exists. `lurcher FILE` opens it in the workbench.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_start_recording(runtime: LurcherRuntime, path: Text) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        let path = path.read("path")?;
        // The recording that is under way may be going to the same file.
        runtime.stop_recording()?;
        let file = File::create(path).map_err(|error| {
            Failure::new(LURCHER_BAD_FILE, format_args!("{path} cannot be written: {error}"))
        })?;
        Ok(runtime.start_recording(file)?)
    })
}

/// Ends the recording, and waits until it is written. It fails if any of the recording could not be written.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_stop_recording(runtime: LurcherRuntime) -> LurcherStatus {
    with_runtime(runtime, |runtime| Ok(runtime.stop_recording()?))
}
