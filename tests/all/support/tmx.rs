//! Builds a small Tiled map, with its cells in any of the encodings that Tiled writes.

use std::io::Write;

use base64::Engine;

/// Returns a Tiled map of 2 by 2 cells of 10 pixels. The second tile has a shape in its upper left.
pub fn small_tmx(attributes: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="10" tileheight="10" {attributes}>
<tileset firstgid="1" name="t" tilewidth="10" tileheight="10"><tile id="1"><objectgroup><object x="0" y="0" width="2" height="5"/></objectgroup></tile></tileset>
{layers}</map>"#
    )
}

/// Returns a tile layer called `walls` for [`small_tmx`].
pub fn walls_layer(data: &str) -> String {
    format!(r#"<layer name="walls" width="2" height="2">{data}</layer>"#)
}

/// Returns a [`walls_layer`] in base64. `bytes` are already compressed in the way that
/// `compression` names.
pub fn base64_layer(compression: &str, bytes: &[u8]) -> String {
    walls_layer(&format!(
        r#"<data encoding="base64" compression="{compression}">{}</data>"#,
        base64::engine::general_purpose::STANDARD.encode(bytes)
    ))
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
