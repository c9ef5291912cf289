//! Unpacks the cells of a tile layer, within limits.

use std::{borrow::Cow, io::Read};

use base64::Engine;
use glam::{IVec2, ivec2};

use super::format::{TiledCells, TiledLayer};
use crate::{api::Limits, project::import::raw::check_layer_size};

/// How far from the origin a chunk may be, in cells.
const MAX_CHUNK_DISTANCE: u32 = 1_000_000;

/// A rectangle of cells: a whole layer, or one chunk of an infinite map.
pub(super) struct CellBlock<'a> {
    corner: IVec2,
    width: u32,
    ids: Cow<'a, [u32]>,
}

impl CellBlock<'_> {
    /// Returns the coordinates and the global tile id of each cell that is not empty.
    pub fn filled(&self) -> impl Iterator<Item = (IVec2, u32)> {
        let cell_at = |index: u32| {
            self.corner + ivec2((index % self.width) as i32, (index / self.width) as i32)
        };
        self.ids
            .iter()
            .zip(0..)
            .filter(|(id, _)| **id != 0)
            .map(move |(id, index)| (cell_at(index), *id))
    }
}

/// Unpacks cells, and counts their bytes over all the layers of a level against the limit on a file's size.
pub(super) struct CellUnpacker {
    bytes: usize,
    max_bytes: usize,
}

impl CellUnpacker {
    pub fn new(limits: &Limits) -> Self {
        Self { bytes: 0, max_bytes: limits.file_bytes }
    }

    /// Returns all the cells of a tile layer.
    pub fn blocks<'a>(&mut self, layer: &'a TiledLayer) -> Result<Vec<CellBlock<'a>>, String> {
        let Some(chunks) = &layer.chunks else {
            let data = layer.data.as_ref().ok_or("there is no data")?;
            let ids = self.unpack(data, [layer.width, layer.height], &layer.compression)?;
            return Ok(vec![CellBlock { corner: IVec2::ZERO, width: layer.width, ids }]);
        };
        let mut blocks = Vec::new();
        for chunk in chunks {
            if chunk.x.unsigned_abs().max(chunk.y.unsigned_abs()) > MAX_CHUNK_DISTANCE {
                return Err("a chunk is past the limit of 1,000,000 cells from zero".to_owned());
            }
            let ids = self.unpack(&chunk.data, [chunk.width, chunk.height], &layer.compression)?;
            blocks.push(CellBlock { corner: ivec2(chunk.x, chunk.y), width: chunk.width, ids });
        }
        Ok(blocks)
    }

    fn unpack<'a>(
        &mut self,
        data: &'a TiledCells,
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
            TiledCells::Ids(ids) => ids.into(),
            TiledCells::Base64(text) => {
                // Decoding one cell more than there should be is enough to tell that there are too many.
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

/// Decodes base64 and decompresses the result, stopping after `max_bytes`.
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
