//! An output that never waits: bytes queue up in memory, and a thread of their own takes them to the real output.

use std::{
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
};

/// What a queued chunk takes in memory besides its bytes.
const CHUNK_OVERHEAD: usize = 64;

pub(super) struct Spool {
    sender: Sender<Vec<u8>>,
    /// The memory that the queued bytes take. The spool sets no limit, so its user must stop writing.
    pub queued_bytes: Arc<AtomicUsize>,
    thread: JoinHandle<io::Result<()>>,
}

impl Spool {
    pub fn start(output: impl Write + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let queued_bytes = Arc::new(AtomicUsize::new(0));
        let counter = queued_bytes.clone();
        let thread = thread::Builder::new().name("lurcher spool".into()).spawn(move || {
            let result = write_chunks(output, &receiver, &counter);
            // What is still queued is dropped with the receiver.
            drop(receiver);
            counter.store(0, Ordering::Relaxed);
            result
        })?;
        Ok(Self { sender, queued_bytes, thread })
    }

    /// Waits until everything is written, and returns the error that stopped the output, if one did.
    pub fn finish(self) -> io::Result<()> {
        drop(self.sender);
        self.thread.join().unwrap_or_else(|_| Err(io::Error::other("the writer panicked")))
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.queued_bytes.fetch_add(bytes.len() + CHUNK_OVERHEAD, Ordering::Relaxed);
        self.sender.send(bytes.to_vec()).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    /// The thread flushes all that it writes.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes all that has queued up in one go, so that a disk that is slow to answer still keeps up.
fn write_chunks(
    mut output: impl Write,
    receiver: &Receiver<Vec<u8>>,
    queued_bytes: &AtomicUsize,
) -> io::Result<()> {
    for mut bytes in receiver {
        let mut chunks = 1;
        for chunk in receiver.try_iter() {
            bytes.extend(chunk);
            chunks += 1;
        }
        output.write_all(&bytes)?;
        output.flush()?;
        queued_bytes.fetch_sub(bytes.len() + chunks * CHUNK_OVERHEAD, Ordering::Relaxed);
    }
    Ok(())
}
