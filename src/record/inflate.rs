//! Decompresses a deflate stream whose bytes may still be arriving.

use std::io::{self, BufRead, BufReader, Read};

use flate2::{Decompress, FlushDecompress, Status};

/// A reader that waits for its input only once it has handed over all that it has already received. flate2's own
/// readers wait first, and so hold back the end of a large record until the next record arrives.
pub(super) struct Inflater<R> {
    input: BufReader<R>,
    state: Decompress,
}

impl<R: Read> Inflater<R> {
    pub fn new(input: R) -> Self {
        Self { input: BufReader::new(input), state: Decompress::new(false) }
    }
}

impl<R: Read> Read for Inflater<R> {
    /// Fails with `InvalidData` if the stream is corrupt. An input that ends early is no error.
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        loop {
            let read_before = self.state.total_in();
            let written_before = self.state.total_out();
            let status = self
                .state
                .decompress(self.input.buffer(), output, FlushDecompress::None)
                .map_err(|_| corrupt())?;
            let read = (self.state.total_in() - read_before) as usize;
            let written = (self.state.total_out() - written_before) as usize;
            self.input.consume(read);

            if written > 0 || output.is_empty() || status == Status::StreamEnd {
                return Ok(written);
            }
            if read == 0 && !self.input.buffer().is_empty() {
                return Err(corrupt());
            }
            if self.input.fill_buf()?.is_empty() {
                return Ok(0);
            }
        }
    }
}

fn corrupt() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "corrupt deflate stream")
}
