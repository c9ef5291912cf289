//! The features of Tiled's formats: classes, templates, collision shapes, parallax and worlds.

use lurcher::{Bounds, Hazard, Platform, Vec2, Wall};
use serde_json::json;

use super::{Imported, cells, hitboxes, objects, properties, tmx, tmx_with_floor};

const FULL_BOX: &str = "<object width='10' height='10'/>";

/// Returns a map with a floor, and two cells of the second tile in a layer with no role.
fn with_two_of(tile: &str) -> String {
    tmx_with_floor(tile, &cells("name='Stuff'", "//022"))
}

#[test]
fn a_class_gives_its_defaults_and_a_member_counts_as_a_property() {
    let project = json!({ "propertyTypes": [
        { "name": "Barrel", "useAs": ["tile"], "members": [{ "name": "collides", "type": "bool", "value": true }] },
        { "name": "Poster", "useAs": ["layer"], "members": [{ "name": "collides", "type": "bool", "value": true }] },
        { "name": "Body", "members": [{ "name": "solid", "type": "bool", "value": true }] },
        { "name": "Outer", "members": [{ "name": "body", "type": "class", "propertyType": "Body", "value": {} }] },
        { "name": "Kind", "type": "enum", "values": ["grass", "wall"] },
    ]});
    let typed = |class: &str, members: &str| {
        format!(
            "<tile id='1'><properties><property name='p' type='class' propertytype='{class}'>{members}</property></properties></tile>"
        )
    };
    let of_kind = |number| {
        format!(
            "<tile id='1'><properties><property name='kind' type='int' propertytype='Kind' value='{number}'/></properties></tile>"
        )
    };
    for (tile, area) in [
        ("<tile id='1' type='Barrel'/>".to_owned(), 8.0),
        (format!("<tile id='1' class='Barrel'>{}</tile>", properties("collides=false")), 6.0),
        ("<tile id='1' type='Poster'/>".to_owned(), 6.0),
        (typed("Body", ""), 8.0),
        (typed("Outer", ""), 8.0),
        (typed("Body", &properties("solid=false")), 6.0),
        (typed("Unknown", &properties("solid=true")), 8.0),
        (of_kind(0), 6.0),
        (of_kind(1), 8.0),
    ] {
        let files =
            [("maps/a.tmx", &*with_two_of(&tile)), ("game.tiled-project", &project.to_string())];
        assert_eq!(Imported::with(&files, "platformer").area(), area, "{tile}");
    }
}

#[test]
fn an_object_outranks_its_template_and_that_its_tile() {
    let tiles =
        format!("<tile id='1'>{}</tile><tile id='2' type='Lava'/>", properties("solid=true"));
    let template = format!(
        "<template><object class='Lava' width='20' height='10'>{}</object></template>",
        properties("solid=true")
    );
    for (object, area, hazards) in [
        ("<object gid='2' y='20'/>".to_owned(), 7.0, 0),
        (format!("<object gid='2' y='20'>{}</object>", properties("solid=false")), 6.0, 0),
        ("<object gid='3' y='20'/>".to_owned(), 6.0, 1),
        ("<object gid='3' type='Wall' y='20'/>".to_owned(), 7.0, 0),
        ("<object template='a.tx'/>".to_owned(), 6.0, 1),
        ("<object template='a.tx' type='Box'/>".to_owned(), 8.0, 0),
        ("<object template='a.tx' class='Box' width='30'/>".to_owned(), 9.0, 0),
        (
            format!("<object template='a.tx' class='Box'>{}</object>", properties("solid=false")),
            6.0,
            0,
        ),
    ] {
        let files =
            [("a.tmx", &*tmx_with_floor(&tiles, &objects("Stuff", &object))), ("a.tx", &template)];
        let map = Imported::with(&files, "platformer");
        assert_eq!((map.area(), map.level.hazards.len()), (area, hazards), "{object}");
    }
}

#[test]
fn each_collision_shape_goes_by_its_own_words() {
    let shapes = format!(
        "<object width='10' height='2'>{}</object><object name='spikes' y='2' width='10' height='3'/><object y='5' width='10' height='5'/>",
        properties("oneWay=true")
    );
    let map = Imported::tmx(
        &with_two_of(&format!("<tile id='1'>{}</tile>", hitboxes(&shapes))),
        "platformer",
    );
    assert_eq!(map.level.platforms, [Platform::new((1.0, 3.0), 2.0_f32)]);
    assert_eq!(map.level.hazards, [Hazard::new((1.0, 2.5), (3.0, 2.8))]);
    assert_eq!(map.area(), 7.0);
}

#[test]
fn parallax_is_inherited_and_two_factors_can_cancel() {
    let tile = format!("<tile id='1'>{}</tile>", hitboxes(FULL_BOX));
    for (inner, area) in [("", 6.0), ("parallaxy='2'", 8.0)] {
        let group = format!("<group parallaxy='0.5'>{}</group>", cells(inner, "//022"));
        assert_eq!(Imported::tmx(&tmx_with_floor(&tile, &group), "platformer").area(), area);
    }
}

#[test]
fn no_flag_and_no_template_in_a_tileset_loses_a_tile() {
    let tileset = format!(
        "<tileset tilewidth='10' tileheight='10'><tile id='0'>{}</tile></tileset>",
        hitboxes("<object template='half.tx'/>")
    );
    let ids: Vec<_> = (0..16_u32).map(|flags| (flags << 28 | 1).to_string()).collect();
    let map = format!(
        "<map orientation='orthogonal' width='16' height='1' tilewidth='10' tileheight='10'><tileset firstgid='1' source='sets/a.tsx'/>
        <layer width='16' height='1'><data encoding='csv'>{}</data></layer></map>",
        ids.join(",")
    );
    let template = "<template><object width='10' height='5'/></template>";
    let files = [("a.tmx", &*map), ("sets/a.tsx", &tileset), ("sets/half.tx", template)];
    assert_eq!(Imported::with(&files, "platformer").area(), 8.0);
}

#[test]
fn json_has_classes_lists_and_templates_too() {
    let member = json!([{ "name": "body", "type": "class", "propertytype": "Body", "value": { "solid": true } }]);
    let list =
        json!([{ "name": "tints", "type": "list", "value": [{ "type": "color", "value": "" }] }]);
    let map = json!({
        "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 10, "tileheight": 10,
        "tilesets": [{ "firstgid": 1, "tilewidth": 10, "tileheight": 10, "tiles": [{ "id": 1, "properties": member }] }],
        "layers": [
            { "type": "tilelayer", "name": "Stuff", "width": 3, "height": 2, "data": [1, 0, 0, 2, 2, 2] },
            { "type": "objectgroup", "objects": [{ "template": "a.tj", "x": 15, "y": 10, "properties": list }] },
        ],
    });
    let template = json!({ "object": { "type": "Player", "point": true } });
    let map = Imported::with(
        &[("a.tmj", &map.to_string()), ("a.tj", &template.to_string())],
        "platformer",
    );
    assert_eq!((map.area(), map.spawns("player")), (3.0, vec![Vec2::new(1.5, 1.0)]));
}

#[test]
fn a_world_lays_its_maps_side_by_side_or_gives_one() {
    let world = json!({
        "maps": [{ "fileName": "rooms/hall.tmx", "x": -60, "y": 0 }],
        "patterns": [{ "regexp": r"m(\d)_(\d)\.tmx", "multiplierX": 60, "multiplierY": 40, "offsetY": -40 }],
    });
    let (world, hall, room) =
        (world.to_string(), tmx_with_floor("", ""), tmx("", &cells("name='Walls'", "/1")));
    let files = [
        ("a.world", &*world),
        ("rooms/hall.tmx", &hall),
        ("m0_0.tmx", &room),
        ("m0_0.tmx~", &room),
    ];
    let whole = Imported::with(&files, "top-down").level;
    assert_eq!(whole.walls, [Wall::new((0.0, 0.0), (6.0, 1.0)), Wall::new((6.0, 7.0), (7.0, 8.0))]);
    assert_eq!(
        whole.bounds,
        [Bounds::new((0.0, 0.0), (6.0, 4.0)), Bounds::new((6.0, 4.0), (12.0, 8.0))]
    );
    assert_eq!(
        Imported::with(&files, "top-down --level m0_0").level.walls,
        [Wall::new((0.0, 3.0), (1.0, 4.0))]
    );
}

#[test]
fn a_layer_with_parallax_takes_no_role_from_its_namesake_or_its_group() {
    let far = |name: &str| cells(&format!("name='{name}' parallaxx='0.5'"), "/11");
    for (layers, options, area) in [
        (far("Walls"), "", 6.0),
        (format!("<group name='Solid'>{}</group>", far("Hills")), "", 6.0),
        (far("Hills"), "--solid Walls --solid Hills", 8.0),
    ] {
        assert_eq!(
            Imported::tmx(&tmx_with_floor("", &layers), &format!("platformer {options}")).area(),
            area,
            "{layers}"
        );
    }
}
