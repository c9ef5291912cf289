//! Makes a Tiled file fit for the `tiled` crate, which unpacks layers without a limit, trusts their sizes,
//! follows a template that names itself, and wants attributes that older files lack.

use std::{cell::Cell, io::Read};

use base64::Engine;

use super::{element::Element, sheet::check_size, tmj};
use crate::model::Limits;

/// What Lurcher has no use for, and so cannot be stopped by.
const UNUSED: [&str; 6] =
    ["imagelayer", "wangsets", "terraintypes", "animation", "editorsettings", "transformations"];
/// How far from zero a chunk may be.
const FARTHEST: i64 = 1_000_000;

pub(super) struct Vetting<'a> {
    pub limits: &'a Limits,
    /// Bytes of cells, over all files.
    pub unpacked: Cell<u64>,
    pub is_infinite: Cell<bool>,
}

impl Vetting<'_> {
    /// From XML or JSON, to XML with its cells as plain numbers.
    pub fn file(&self, text: &str) -> Result<String, String> {
        let mut root = match text.trim_start().starts_with('{') {
            true => tmj::root(&serde_json::from_str(text).map_err(|error| error.to_string())?)?,
            false => Element::parse(text)
                .map_err(|why| format!("it is not as Tiled or LDtk writes it: {why}"))?,
        };
        if root.name == "map" && root.get("orientation") != "orthogonal" {
            return Err(format!(
                "the map is {}, and only orthogonal maps can be imported",
                root.get("orientation")
            ));
        }
        let is_map = root.name == "map";
        self.element(&mut root, is_map)?;
        Ok(root.to_string())
    }

    fn element(&self, element: &mut Element, may_use_templates: bool) -> Result<(), String> {
        element.children.retain(|child| !UNUSED.contains(&&*child.name));
        match &*element.name {
            "map" => {
                element.set("version", "1.0");
                self.is_infinite.set(element.get("infinite") == "1");
            }
            "tileset" if element.get("source").is_empty() => {
                element.children.retain(|child| child.name != "image");
                element.set("tilecount", 0);
                element.set("columns", 1);
            }
            "tileset" => element.children.clear(),
            "image" => {
                *element = Element::new("image")
                    .with("source", "none")
                    .with("width", element.get("width").parse().unwrap_or(0))
                    .with("height", element.get("height").parse().unwrap_or(0))
            }
            "property" if !matches!(element.get("type"), "object" | "class" | "list") => {
                element.set("type", "string")
            }
            "object" if !may_use_templates => _ = element.attributes.remove("template"),
            "layer" => {
                return self
                    .layer(element)
                    .map_err(|why| format!("in the layer `{}`, {why}", element.get("name")));
            }
            _ => {}
        }
        element.children.iter_mut().try_for_each(|child| self.element(child, may_use_templates))
    }

    fn layer(&self, layer: &mut Element) -> Result<(), String> {
        let size = size(layer)?;
        if !layer.children.iter().any(|child| child.name == "data") {
            return Err("there is no data".to_owned());
        }
        for data in &mut layer.children {
            if data.name != "data" {
                self.element(data, false)?;
                continue;
            }
            let form = [data.get("encoding").to_owned(), data.get("compression").to_owned()];
            if self.is_infinite.get() {
                for chunk in &mut data.children {
                    if ["x", "y"].iter().any(|name| {
                        chunk
                            .get(name)
                            .parse::<i64>()
                            .is_ok_and(|at| !(-FARTHEST..FARTHEST).contains(&at))
                    }) {
                        return Err(
                            "a chunk is past the limit of 1,000,000 cells from zero".to_owned()
                        );
                    }
                    self.unpack(chunk, self::size(chunk)?, &form)?;
                }
            } else {
                self.unpack(data, size, &form)?;
            }
            data.attributes = [("encoding".to_owned(), "csv".to_owned())].into();
        }
        Ok(())
    }

    fn unpack(
        &self,
        data: &mut Element,
        [width, height]: [u64; 2],
        [encoding, compression]: &[String; 2],
    ) -> Result<(), String> {
        check_size("it", width, height).map_err(|why| why.replace('`', ""))?;
        let bytes = 4 * width * height;
        self.unpacked.set(self.unpacked.get() + bytes);
        if self.unpacked.get() > self.limits.file_bytes as u64 {
            return Err(format!(
                "the cells unpack past the limit of {}",
                Limits::size_text(self.limits.file_bytes)
            ));
        }
        let cells: Vec<u32> = match &**encoding {
            "csv" => data
                .text
                .split(',')
                .map(|cell| {
                    cell.trim()
                        .parse()
                        .map_err(|_| format!("`{:.20}` is not a tile's number", cell.trim()))
                })
                .collect::<Result<_, _>>()?,
            "base64" => decode(&data.text, compression, bytes + 4)?
                .as_chunks()
                .0
                .iter()
                .map(|cell| u32::from_le_bytes(*cell))
                .collect(),
            "" => {
                data.children.drain(..).map(|tile| tile.get("gid").parse().unwrap_or(0)).collect()
            }
            other => return Err(format!("the encoding `{other}` is unknown")),
        };
        match (cells.len() as u64).cmp(&(width * height)) {
            std::cmp::Ordering::Less => {
                return Err(format!(
                    "there are {} cells, too few for {width} by {height}",
                    cells.len()
                ));
            }
            std::cmp::Ordering::Greater => {
                return Err(format!(
                    "the cells unpack past the limit of its size, {width} by {height}"
                ));
            }
            std::cmp::Ordering::Equal => {
                data.text =
                    serde_json::to_string(&cells).unwrap_or_default().replace(['[', ']'], "")
            }
        }
        Ok(())
    }
}

fn size(element: &Element) -> Result<[u64; 2], String> {
    let side = |name| {
        element
            .get(name)
            .parse::<u32>()
            .map(u64::from)
            .map_err(|_| format!("`{name}` is not a whole number"))
    };
    Ok([side("width")?, side("height")?])
}

/// No more than `most` bytes.
fn decode(text: &str, compression: &str, most: u64) -> Result<Vec<u8>, String> {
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
    reader.take(most).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
