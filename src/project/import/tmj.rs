//! Turns Tiled's JSON into its XML, which is all that the `tiled` crate reads.

use serde_json::{Value, json};

use super::element::Element;

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// With the attributes that are named in `names`, and its properties.
fn element(name: &str, value: &Value, names: &str) -> Element {
    let mut element = Element::new(name);
    for name in names.split(' ').filter(|name| !value[name].is_null()) {
        element.set(
            name,
            value[name]
                .as_bool()
                .map_or_else(|| text(&value[name]), |flag| u8::from(flag).to_string()),
        );
    }
    let property = |name: String, value: &Value, kind: Option<&str>| {
        let kind = kind.filter(|kind| *kind == "object").unwrap_or("string");
        Element::new("property").with("name", name).with("value", text(value)).with("type", kind)
    };
    // Before Tiled 1.2 they are a map.
    let old =
        entries(&value["properties"]).map(|(name, value)| property(name.clone(), value, None));
    let new = list(&value["properties"])
        .filter(|one| !one["value"].is_object())
        .map(|one| property(text(&one["name"]), &one["value"], one["type"].as_str()));
    let children: Vec<_> = old.chain(new).collect();
    element
        .children
        .extend((!children.is_empty()).then(|| Element { children, ..Element::new("properties") }));
    element
}

pub(super) fn root(value: &Value) -> Result<Element, String> {
    if !value["object"].is_null() {
        let mut template = Element::new("template");
        template.children.extend(
            value.get("tileset").map(tileset).into_iter().chain([object(&value["object"])]),
        );
        Ok(template)
    } else if value["layers"].is_array() {
        let mut map =
            element("map", value, "orientation width height tilewidth tileheight infinite");
        map.children
            .extend(list(&value["tilesets"]).map(tileset).chain(list(&value["layers"]).map(layer)));
        Ok(map)
    } else if !value["tilewidth"].is_null() {
        Ok(tileset(value))
    } else {
        Err("it is neither a Tiled map nor an LDtk project".to_owned())
    }
}

fn tileset(value: &Value) -> Element {
    let mut tileset = element(
        "tileset",
        value,
        "firstgid source name class tilewidth tileheight objectalignment tilerendersize",
    );
    tileset
        .children
        .extend(value.get("tileoffset").map(|offset| element("tileoffset", offset, "x y")));
    let old = entries(&value["tiles"]).chain(entries(&value["tileproperties"])).map(|(id, _)| {
        let mut tile = value["tiles"][id].as_object().cloned().unwrap_or_default();
        tile.extend([
            ("id".to_owned(), json!(id)),
            ("properties".to_owned(), value["tileproperties"][id].clone()),
        ]);
        Value::Object(tile)
    });
    for own in old.chain(list(&value["tiles"]).cloned()) {
        let mut tile = element("tile", &own, "id type class x y width height");
        let image = |_| {
            Element::new("image")
                .with("width", text(&own["imagewidth"]))
                .with("height", text(&own["imageheight"]))
        };
        tile.children.extend(
            own.get("imagewidth").map(image).into_iter().chain(own.get("objectgroup").map(layer)),
        );
        tileset.children.push(tile);
    }
    tileset
}

fn cells(name: &str, value: &Value) -> Element {
    let text = value["data"].as_str().map_or_else(
        || list(&value["data"]).map(text).collect::<Vec<_>>().join(","),
        str::to_owned,
    );
    Element { text, children: Vec::new(), ..element(name, value, "x y width height compression") }
}

fn layer(value: &Value) -> Element {
    let name = match value["type"].as_str() {
        Some("tilelayer") => "layer",
        Some("group") => "group",
        Some("imagelayer") => "imagelayer",
        _ => "objectgroup",
    };
    let mut own = element(name, value, "name class offsetx offsety width height");
    own.children
        .extend(list(&value["layers"]).map(layer).chain(list(&value["objects"]).map(object)));
    if name == "layer" {
        let mut data =
            cells("data", value).with("encoding", value["encoding"].as_str().unwrap_or("csv"));
        data.children.extend(list(&value["chunks"]).map(|chunk| cells("chunk", chunk)));
        own.children.push(data);
    }
    own
}

fn object(value: &Value) -> Element {
    let mut object =
        element("object", value, "id gid name type class x y width height rotation template");
    let is_set = |name: &&str| value[name] == true || value[name].is_object();
    object.children.extend(
        ["ellipse", "capsule", "point", "text"].into_iter().filter(is_set).map(Element::new),
    );
    for name in ["polygon", "polyline"].into_iter().filter(|name| value[name].is_array()) {
        let points: Vec<_> =
            list(&value[name]).map(|point| format!("{},{}", point["x"], point["y"])).collect();
        object.children.push(Element::new(name).with("points", points.join(" ")));
    }
    object
}
