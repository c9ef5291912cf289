//! Unpacks the cells of a tile layer, within limits.

use std::{borrow::Cow, io::Read};

use base64::Engine;
use glam::{IVec2, ivec2};

use super::format::{Data, Layer};
use crate::{api::Limits, project::import::raw::check_layer_size};

/// How many cells from zero a chunk may be.
const FARTHEST: u32 = 1_000_000;

/// A rectangle of cells.
pub(super) struct Block<'a> {
    corner: IVec2,
    width: u32,
    ids: Cow<'a, [u32]>,
}

impl Block<'_> {
    /// The place and the global tile id of each cell that is not empty.
    pub fn filled(&self) -> impl Iterator<Item = (IVec2, u32)> {
        let place =
            |at: u32| self.corner + ivec2((at % self.width) as i32, (at / self.width) as i32);
        self.ids.iter().zip(0..).filter(|(id, _)| **id != 0).map(move |(id, at)| (place(at), *id))
    }
}

/// Counts the bytes of cells over all the layers of a level.
pub(super) struct Unpacker {
    bytes: usize,
    max_bytes: usize,
}

impl Unpacker {
    pub fn new(limits: &Limits) -> Self {
        Self { bytes: 0, max_bytes: limits.file_bytes }
    }

    pub fn blocks<'a>(&mut self, layer: &'a Layer) -> Result<Vec<Block<'a>>, String> {
        let Some(chunks) = &layer.chunks else {
            let data = layer.data.as_ref().ok_or("there is no data")?;
            let ids = self.unpack(data, [layer.width, layer.height], &layer.compression)?;
            return Ok(vec![Block { corner: IVec2::ZERO, width: layer.width, ids }]);
        };
        let mut blocks = Vec::new();
        for chunk in chunks {
            if chunk.x.unsigned_abs().max(chunk.y.unsigned_abs()) > FARTHEST {
                return Err("a chunk is past the limit of 1,000,000 cells from zero".to_owned());
            }
            let ids = self.unpack(&chunk.data, [chunk.width, chunk.height], &layer.compression)?;
            blocks.push(Block { corner: ivec2(chunk.x, chunk.y), width: chunk.width, ids });
        }
        Ok(blocks)
    }

    fn unpack<'a>(
        &mut self,
        data: &'a Data,
        [width, height]: [u32; 2],
        compression: &str,
    ) -> Result<Cow<'a, [u32]>, String> {
        check_layer_size(width, height)?;
        let count = (width * height) as usize;
        self.bytes += 4 * count;
        if self.bytes > self.max_bytes {
            let limit = Limits::size_text(self.max_bytes);
            return Err(format!("the cells unpack past the limit of {limit}"));
        }
        let ids: Cow<[u32]> = match data {
            Data::Ids(ids) => ids.into(),
            Data::Base64(text) => {
                // One cell more than there should be tells whether there are too many.
                let bytes = decode(text, compression, 4 * (count as u64 + 1))?;
                bytes.as_chunks().0.iter().map(|id| u32::from_le_bytes(*id)).collect()
            }
        };
        if ids.len() < count {
            Err(format!("there are {} cells, too few for {width} by {height}", ids.len()))
        } else if ids.len() > count {
            Err(format!("the cells unpack past the limit of its size, {width} by {height}"))
        } else {
            Ok(ids)
        }
    }
}

fn decode(text: &str, compression: &str, max_bytes: u64) -> Result<Vec<u8>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("the cells are damaged: {error}");
    let packed = base64::engine::general_purpose::STANDARD
        .decode(text.replace(char::is_whitespace, ""))
        .map_err(|error| damaged(&error))?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(&packed[..])
                .map_err(|error| damaged(&error))?,
        ),
        other => return Err(format!("the compression `{other}` is unknown")),
    };
    let mut bytes = Vec::new();
    reader.take(max_bytes).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
