//! Reads Tiled's XML into the structures of its JSON.

use std::str::FromStr;

use roxmltree::{Document, Node, ParsingOptions};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::format::{
    Chunk, Data, Layer, LayerType, Map, Object, Point, Properties, Property, Template, Tile, Tiles,
    Tileset,
};

/// Elements within elements. Readers take stack for each.
const MAX_DEPTH: usize = 64;

/// Reads a file whose outermost element is called `root`.
pub(super) fn parse<T>(
    text: &str,
    root: &str,
    read: fn(Node) -> Result<T, String>,
) -> Result<T, String> {
    // The parser itself recurses, so the depth is bounded before it runs.
    if depth(text) > MAX_DEPTH {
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

/// How deeply its elements nest.
fn depth(mut text: &str) -> usize {
    let (mut depth, mut deepest) = (0_usize, 0);
    while let Some((_, tag)) = text.split_once('<') {
        let asides = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        if let Some((inside, end)) =
            asides.iter().find_map(|(start, end)| Some((tag.strip_prefix(start)?, end)))
        {
            text = inside.split_once(end).map_or("", |(_, rest)| rest);
            continue;
        }
        let mut quote = None;
        let is_end = |c: char| {
            if quote.take_if(|quote| *quote == c).is_none() && matches!(c, '"' | '\'') {
                quote.get_or_insert(c);
            }
            quote.is_none() && (c == '>' || c == '[')
        };
        let (inside, rest) = tag.split_once(is_end).unwrap_or((tag, ""));
        depth = match inside.starts_with('/') {
            true => depth.saturating_sub(1),
            false => depth + usize::from(!inside.ends_with('/') && !inside.starts_with('!')),
        };
        (deepest, text) = (deepest.max(depth), rest);
    }
    deepest
}

fn wrong(node: Node, why: String) -> String {
    format!("at line {}, {why}", node.document().text_pos_at(node.range().start).row)
}

fn text(node: Node, name: &str) -> String {
    node.attribute(name).unwrap_or_default().to_owned()
}

fn optional<T: FromStr>(node: Node, name: &str) -> Result<Option<T>, String> {
    let Some(value) = node.attribute(name) else { return Ok(None) };
    match value.trim().parse() {
        Ok(number) => Ok(Some(number)),
        Err(_) => Err(wrong(node, format!("`{name}` cannot be `{value:.20}`"))),
    }
}

fn or_zero<T: FromStr + Default>(node: Node, name: &str) -> Result<T, String> {
    Ok(optional(node, name)?.unwrap_or_default())
}

fn required<T: FromStr>(node: Node, name: &str) -> Result<T, String> {
    let missing = || wrong(node, format!("<{}> needs `{name}`", node.tag_name().name()));
    optional(node, name)?.ok_or_else(missing)
}

fn flag(node: Node, name: &str) -> Option<bool> {
    node.attribute(name).map(|value| !matches!(value, "0" | "false"))
}

fn child<'a, 'text>(node: Node<'a, 'text>, name: &str) -> Option<Node<'a, 'text>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// Reads each child that is called `name`.
fn each<T>(
    node: Node,
    name: &str,
    read: impl Fn(Node) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    node.children().filter(|child| child.has_tag_name(name)).map(read).collect()
}

pub(super) fn map(node: Node) -> Result<Map, String> {
    Ok(Map {
        orientation: text(node, "orientation"),
        width: required(node, "width")?,
        height: required(node, "height")?,
        tilewidth: required(node, "tilewidth")?,
        tileheight: required(node, "tileheight")?,
        infinite: flag(node, "infinite").unwrap_or(false),
        tilesets: each(node, "tileset", tileset)?,
        layers: layers(node)?,
    })
}

pub(super) fn template(node: Node) -> Result<Template, String> {
    let own =
        child(node, "object").ok_or_else(|| wrong(node, "there is no <object>".to_owned()))?;
    Ok(Template { tileset: child(node, "tileset").map(tileset).transpose()?, object: object(own)? })
}

pub(super) fn tileset(node: Node) -> Result<Tileset, String> {
    let image = |name| child(node, "image").map(|image| text(image, name)).unwrap_or_default();
    let point = |node| Ok::<_, String>(Point { x: or_zero(node, "x")?, y: or_zero(node, "y")? });
    Ok(Tileset {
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
        tiles: Tiles::List(each(node, "tile", tile)?),
        tileproperties: Default::default(),
    })
}

fn tile(node: Node) -> Result<Tile, String> {
    let image = child(node, "image");
    let image_side = |name| image.map_or(Ok(None), |image| optional(image, name));
    Ok(Tile {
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

fn layers(parent: Node) -> Result<Vec<Layer>, String> {
    let mut all = Vec::new();
    for node in parent.children() {
        let kind = match node.tag_name().name() {
            "layer" => LayerType::TileLayer,
            "objectgroup" => LayerType::ObjectGroup,
            "imagelayer" => LayerType::ImageLayer,
            "group" => LayerType::Group,
            _ => continue,
        };
        let image = |name| child(node, "image").map(|image| text(image, name)).unwrap_or_default();
        let mut layer = Layer {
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
            objects: each(node, "object", object)?,
            draworder: text(node, "draworder"),
            image: image("source"),
            transparentcolor: image("trans"),
            layers: layers(node)?,
            ..Layer::default()
        };
        if kind == LayerType::TileLayer {
            add_cells(node, &mut layer)
                .map_err(|why| format!("in the layer `{}`, {why}", layer.name))?;
        }
        all.push(layer);
    }
    Ok(all)
}

fn add_cells(node: Node, layer: &mut Layer) -> Result<(), String> {
    (layer.width, layer.height) = (or_zero(node, "width")?, or_zero(node, "height")?);
    let Some(own) = child(node, "data") else { return Ok(()) };
    let encoding = text(own, "encoding");
    layer.compression = text(own, "compression");
    if flag(node.document().root_element(), "infinite") != Some(true) {
        layer.data = Some(data(own, &encoding)?);
        return Ok(());
    }
    layer.chunks = Some(each(own, "chunk", |chunk| {
        Ok(Chunk {
            x: required(chunk, "x")?,
            y: required(chunk, "y")?,
            width: required(chunk, "width")?,
            height: required(chunk, "height")?,
            data: data(chunk, &encoding)?,
        })
    })?);
    Ok(())
}

fn data(node: Node, encoding: &str) -> Result<Data, String> {
    let content = node.text().unwrap_or_default();
    let id = |cell: &str| {
        let why = || format!("`{:.20}` is not a tile's number", cell.trim());
        cell.trim().parse().map_err(|_| wrong(node, why()))
    };
    match encoding {
        "csv" => content.split(',').map(id).collect::<Result<_, _>>().map(Data::Ids),
        "base64" => Ok(Data::Base64(content.to_owned())),
        "" => each(node, "tile", |tile| or_zero(tile, "gid")).map(Data::Ids),
        other => Err(wrong(node, format!("the encoding `{other}` is unknown"))),
    }
}

fn object(node: Node) -> Result<Object, String> {
    let has = |name| child(node, name).is_some();
    Ok(Object {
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

fn points(node: Node) -> Result<Vec<Point>, String> {
    let parsed = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point { x: x.parse().ok()?, y: y.parse().ok()? })
    };
    let point =
        |pair| parsed(pair).ok_or_else(|| wrong(node, format!("`{pair:.20}` is not a point")));
    node.attribute("points").unwrap_or_default().split_whitespace().map(point).collect()
}

fn properties(owner: Node) -> Properties {
    let all = child(owner, "properties").into_iter().flat_map(|list| list.children());
    Properties(all.filter(|node| node.has_tag_name("property")).map(property).collect())
}

/// Or an item of a list.
fn property(node: Node) -> Property {
    let kind = text(node, "type");
    let value = match kind.as_str() {
        "class" => {
            let members = properties(node).0.into_iter();
            Value::Object(members.map(|member| (member.name, member.value)).collect())
        }
        "list" => {
            let items = node.children().filter(|item| item.has_tag_name("item")).map(property);
            let as_json = |item: Property| json!({ "type": item.kind, "propertytype": item.propertytype, "value": item.value });
            items.map(as_json).collect()
        }
        // A text of several lines is the element's content.
        _ => node.attribute("value").or(node.text()).unwrap_or_default().into(),
    };
    Property { name: text(node, "name"), kind, propertytype: text(node, "propertytype"), value }
}
