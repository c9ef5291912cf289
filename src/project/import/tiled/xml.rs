//! Reads Tiled's XML into the structures of its JSON.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::format::{
    TiledCells, TiledChunk, TiledLayer, TiledLayerType, TiledMap, TiledObject, TiledPoint,
    TiledProperties, TiledProperty, TiledTemplate, TiledTile, TiledTiles, TiledTileset,
};

/// How deeply elements may nest. Each level takes stack, both in the parser and in the functions here.
const MAX_DEPTH: usize = 64;

/// Parses `text`, and calls `read` on its outermost element, which must be called `root`.
pub(super) fn parse<T>(
    text: &str,
    root: &str,
    read: fn(Node) -> Result<T, String>,
) -> Result<T, String> {
    // The parser itself recurses, so the depth is bounded before it runs.
    if nesting_depth(text) > MAX_DEPTH {
        return Err(format!("it is past the limit of {MAX_DEPTH} elements deep"));
    }
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| format!("it is not as Tiled or LDtk writes it: {error}"))?;
    match document.root_element().tag_name().name() {
        found if found == root => read(document.root_element()),
        found @ ("tileset" | "template") if root == "map" => {
            Err(format!("it is a {found}: import a map that uses it"))
        }
        found => Err(format!("it is not a Tiled {root}: it starts with <{found}>")),
    }
}

/// Returns how deeply the elements of XML text nest, without parsing it.
fn nesting_depth(mut text: &str) -> usize {
    /// How comments, raw text and processing instructions start and end. They may contain any brackets.
    const NON_ELEMENTS: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];

    let mut depth = 0_usize;
    let mut deepest = 0;
    while let Some((_, tag)) = text.split_once('<') {
        if let Some((inside, end)) =
            NON_ELEMENTS.iter().find_map(|(start, end)| Some((tag.strip_prefix(start)?, end)))
        {
            text = inside.split_once(end).map_or("", |(_, rest)| rest);
            continue;
        }

        let (inside, rest) = split_at_tag_end(tag);
        if inside.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !inside.ends_with('/') && !inside.starts_with('!') {
            depth += 1;
        }
        deepest = deepest.max(depth);
        text = rest;
    }
    deepest
}

/// Splits text at the first `>` outside quotes, or at the `[` that opens the declarations of a doctype.
fn split_at_tag_end(tag: &str) -> (&str, &str) {
    let mut open_quote = None;
    let is_end = |c: char| {
        if open_quote == Some(c) {
            open_quote = None;
        } else if open_quote.is_none() && matches!(c, '"' | '\'') {
            open_quote = Some(c);
        }
        open_quote.is_none() && (c == '>' || c == '[')
    };
    tag.split_once(is_end).unwrap_or((tag, ""))
}

/// Returns an error message that starts with the element's line.
fn error_at(node: Node, reason: String) -> String {
    format!("at line {}, {reason}", node.document().text_pos_at(node.range().start).row)
}

/// Returns the attribute `name`, or the empty string if there is none.
fn text(node: Node, name: &str) -> String {
    node.attribute(name).unwrap_or_default().to_owned()
}

/// Parses the attribute `name`, if there is one.
fn optional<T: FromStr>(node: Node, name: &str) -> Result<Option<T>, String> {
    let Some(value) = node.attribute(name) else { return Ok(None) };
    match value.trim().parse() {
        Ok(number) => Ok(Some(number)),
        Err(_) => Err(error_at(node, format!("`{name}` cannot be `{value:.20}`"))),
    }
}

fn or_zero<T: FromStr + Default>(node: Node, name: &str) -> Result<T, String> {
    Ok(optional(node, name)?.unwrap_or_default())
}

fn required<T: FromStr>(node: Node, name: &str) -> Result<T, String> {
    let missing = || error_at(node, format!("<{}> needs `{name}`", node.tag_name().name()));
    optional(node, name)?.ok_or_else(missing)
}

fn flag(node: Node, name: &str) -> Option<bool> {
    node.attribute(name).map(|value| !matches!(value, "0" | "false"))
}

fn child<'a, 'text>(node: Node<'a, 'text>, name: &str) -> Option<Node<'a, 'text>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// Reads each child that is called `name`.
fn read_children<T>(
    node: Node,
    name: &str,
    read: impl Fn(Node) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    node.children().filter(|child| child.has_tag_name(name)).map(read).collect()
}

pub(super) fn map(node: Node) -> Result<TiledMap, String> {
    Ok(TiledMap {
        orientation: text(node, "orientation"),
        width: required(node, "width")?,
        height: required(node, "height")?,
        tilewidth: required(node, "tilewidth")?,
        tileheight: required(node, "tileheight")?,
        infinite: flag(node, "infinite").unwrap_or(false),
        tilesets: read_children(node, "tileset", tileset)?,
        layers: layers(node)?,
    })
}

pub(super) fn template(node: Node) -> Result<TiledTemplate, String> {
    let object_node =
        child(node, "object").ok_or_else(|| error_at(node, "there is no <object>".to_owned()))?;
    Ok(TiledTemplate {
        tileset: child(node, "tileset").map(tileset).transpose()?,
        object: object(object_node)?,
    })
}

pub(super) fn tileset(node: Node) -> Result<TiledTileset, String> {
    let image = |name| child(node, "image").map(|image| text(image, name)).unwrap_or_default();
    let point =
        |node| Ok::<_, String>(TiledPoint { x: or_zero(node, "x")?, y: or_zero(node, "y")? });
    Ok(TiledTileset {
        firstgid: or_zero(node, "firstgid")?,
        source: node.attribute("source").map(str::to_owned),
        tilewidth: or_zero(node, "tilewidth")?,
        tileheight: or_zero(node, "tileheight")?,
        margin: or_zero(node, "margin")?,
        spacing: or_zero(node, "spacing")?,
        image: image("source"),
        transparentcolor: image("trans"),
        tileoffset: child(node, "tileoffset").map(point).transpose()?.unwrap_or_default(),
        objectalignment: text(node, "objectalignment"),
        tilerendersize: text(node, "tilerendersize"),
        fillmode: text(node, "fillmode"),
        tiles: TiledTiles::List(read_children(node, "tile", tile)?),
        tileproperties: Default::default(),
    })
}

fn tile(node: Node) -> Result<TiledTile, String> {
    let image = child(node, "image");
    let image_side = |name| image.map_or(Ok(None), |image| optional(image, name));
    Ok(TiledTile {
        id: required(node, "id")?,
        kind: text(node, "type"),
        class: text(node, "class"),
        properties: properties(node),
        objectgroup: layers(node)?.pop(),
        image: image.map(|image| text(image, "source")).unwrap_or_default(),
        imagewidth: image_side("width")?,
        imageheight: image_side("height")?,
        x: or_zero(node, "x")?,
        y: or_zero(node, "y")?,
        width: optional(node, "width")?,
        height: optional(node, "height")?,
    })
}

/// Reads the layers that are directly within a map, a group layer or a tile.
fn layers(parent: Node) -> Result<Vec<TiledLayer>, String> {
    let mut found = Vec::new();
    for node in parent.children() {
        let kind = match node.tag_name().name() {
            "layer" => TiledLayerType::TileLayer,
            "objectgroup" => TiledLayerType::ObjectGroup,
            "imagelayer" => TiledLayerType::ImageLayer,
            "group" => TiledLayerType::Group,
            _ => continue,
        };
        let image = |name| child(node, "image").map(|image| text(image, name)).unwrap_or_default();
        let mut layer = TiledLayer {
            kind,
            name: text(node, "name"),
            class: text(node, "class"),
            properties: properties(node),
            visible: flag(node, "visible"),
            opacity: optional(node, "opacity")?,
            tintcolor: text(node, "tintcolor"),
            offsetx: or_zero(node, "offsetx")?,
            offsety: or_zero(node, "offsety")?,
            parallaxx: optional(node, "parallaxx")?,
            parallaxy: optional(node, "parallaxy")?,
            objects: read_children(node, "object", object)?,
            draworder: text(node, "draworder"),
            image: image("source"),
            transparentcolor: image("trans"),
            layers: layers(node)?,
            ..TiledLayer::default()
        };
        if kind == TiledLayerType::TileLayer {
            add_cells(node, &mut layer)
                .map_err(|reason| format!("in the layer `{}`, {reason}", layer.name))?;
        }
        found.push(layer);
    }
    Ok(found)
}

/// Reads the size and the cells of a tile layer into `layer`.
fn add_cells(node: Node, layer: &mut TiledLayer) -> Result<(), String> {
    layer.width = or_zero(node, "width")?;
    layer.height = or_zero(node, "height")?;
    let Some(data_node) = child(node, "data") else { return Ok(()) };
    let encoding = text(data_node, "encoding");
    layer.compression = text(data_node, "compression");
    if flag(node.document().root_element(), "infinite") != Some(true) {
        layer.data = Some(data(data_node, &encoding)?);
        return Ok(());
    }
    layer.chunks = Some(read_children(data_node, "chunk", |chunk| {
        Ok(TiledChunk {
            x: required(chunk, "x")?,
            y: required(chunk, "y")?,
            width: required(chunk, "width")?,
            height: required(chunk, "height")?,
            data: data(chunk, &encoding)?,
        })
    })?);
    Ok(())
}

fn data(node: Node, encoding: &str) -> Result<TiledCells, String> {
    let content = node.text().unwrap_or_default();
    let id = |cell: &str| {
        let reason = || format!("`{:.20}` is not a tile's number", cell.trim());
        cell.trim().parse().map_err(|_| error_at(node, reason()))
    };
    match encoding {
        "csv" => content.split(',').map(id).collect::<Result<_, _>>().map(TiledCells::Ids),
        "base64" => Ok(TiledCells::Base64(content.to_owned())),
        "" => read_children(node, "tile", |tile| or_zero(tile, "gid")).map(TiledCells::Ids),
        other => Err(error_at(node, format!("the encoding `{other}` is unknown"))),
    }
}

fn object(node: Node) -> Result<TiledObject, String> {
    let has = |name| child(node, name).is_some();
    Ok(TiledObject {
        id: or_zero(node, "id")?,
        name: node.attribute("name").map(str::to_owned),
        kind: text(node, "type"),
        class: text(node, "class"),
        properties: properties(node),
        template: node.attribute("template").map(str::to_owned),
        gid: optional(node, "gid")?,
        x: or_zero(node, "x")?,
        y: or_zero(node, "y")?,
        width: optional(node, "width")?,
        height: optional(node, "height")?,
        rotation: optional(node, "rotation")?,
        visible: flag(node, "visible"),
        point: has("point"),
        ellipse: has("ellipse"),
        capsule: has("capsule"),
        polygon: child(node, "polygon").map(points).transpose()?,
        polyline: child(node, "polyline").map(points).transpose()?,
        text: has("text").then_some(IgnoredAny),
    })
}

fn points(node: Node) -> Result<Vec<TiledPoint>, String> {
    let parsed = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(TiledPoint { x: x.parse().ok()?, y: y.parse().ok()? })
    };
    let point =
        |pair| parsed(pair).ok_or_else(|| error_at(node, format!("`{pair:.20}` is not a point")));
    node.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
}

fn properties(owner: Node) -> TiledProperties {
    let all = child(owner, "properties").into_iter().flat_map(|list| list.children());
    TiledProperties(all.filter(|node| node.has_tag_name("property")).map(property).collect())
}

/// Reads a property, or an item of a list.
fn property(node: Node) -> TiledProperty {
    let kind = text(node, "type");
    let value = match kind.as_str() {
        "class" => {
            let members = properties(node).0.into_iter();
            Value::Object(members.map(|member| (member.name, member.value)).collect())
        }
        "list" => {
            let items = node.children().filter(|item| item.has_tag_name("item")).map(property);
            let as_json = |item: TiledProperty| {
                let TiledProperty { kind, propertytype, value, .. } = item;
                json!({ "type": kind, "propertytype": propertytype, "value": value })
            };
            items.map(as_json).collect()
        }
        // A text of several lines is the element's content.
        _ => node.attribute("value").or(node.text()).unwrap_or_default().into(),
    };
    TiledProperty {
        name: text(node, "name"),
        kind,
        propertytype: text(node, "propertytype"),
        value,
    }
}
