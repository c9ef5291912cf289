//! The roles that `import` proposes for a map's names, and the roles that a designer gives with its
//! options.

use lurcher::Vec2;
use serde_json::json;

use super::{Imported, cells, hitboxes, objects, properties, tmx, tmx_with_floor};
use crate::support::TempFolder;

/// Returns point objects on the floor, a meter apart, with these classes.
fn points(classes: &str) -> String {
    let point = |(class, at)| format!("<object id='{at}' type='{class}' x='{at}0' y='30'/>");
    classes.split(' ').zip(1..).map(point).collect()
}

/// Returns the point on the floor at `x` meters.
fn at(x: f32) -> Vec2 {
    Vec2::new(x, 1.0)
}

#[test]
fn a_false_or_empty_property_cancels_nothing() {
    for (layer, pairs, options, area) in [
        ("Stuff", "solid=true wall=false", "", 8.0),
        ("Stuff", "solid=False", "", 6.0),
        ("Stuff", "collision=water", "", 6.0),
        ("Stuff", "collides=true isLethal=true", "--solid collides --solid Walls", 6.0),
        ("Collisions", "collision=", "", 8.0),
        ("Collisions", "collision=none", "", 8.0),
        ("Collisions", "collision=none", "--ignore collision=false", 6.0),
        ("Collisions", "collision=oneway", "", 6.0),
        ("death", "solid=true", "", 6.0),
    ] {
        let tile = format!("<tile id='1'>{}</tile>", properties(pairs));
        let map = tmx_with_floor(&tile, &cells(&format!("name='{layer}'"), "//022"));
        assert_eq!(
            Imported::tmx(&map, &format!("platformer {options}")).area(),
            area,
            "{layer} {pairs}"
        );
    }
    let layer =
        cells("name='Collisions'", "/11").replace("<data", &(properties("Collision=") + "<data"));
    assert_eq!(Imported::tmx(&tmx("", &layer), "platformer").area(), 2.0);
}

#[test]
fn a_character_is_one_whatever_its_hitbox_and_its_properties() {
    let tile = format!(
        "<tile id='1'>{}</tile>",
        hitboxes("<object type='solid' width='10' height='10'/>")
    );
    let sprite = |class: &str, x: u32, pairs: &str| {
        format!("<object type='{class}' gid='2' x='{x}' y='30'>{}</object>", properties(pairs))
    };
    let characters = [
        sprite("Hero", 0, "solid=true"),
        sprite("Orc", 10, "followsPlayer=true"),
        sprite("Coin", 20, "enemy=true"),
    ];
    let layers = objects("Cast", &characters.concat())
        + &objects("Enemies", &sprite("Wasp", 30, "lethal=true"));
    let map = Imported::tmx(&tmx_with_floor(&tile, &layers), "platformer");
    assert_eq!((map.area(), map.level.hazards.len()), (6.0, 0));
    assert_eq!(
        (map.spawns("player"), map.spawns("enemy")),
        (vec![at(0.5)], vec![at(1.5), at(3.5)])
    );
}

#[test]
fn only_a_whole_word_at_the_head_of_a_name_counts() {
    let forest = format!("<group name='Frontier'>{}</group>", cells("name='BrickWalls'", "/11"));
    let layers =
        forest + &objects("", &points("VideoPlayer Mobile GuardTower CaveSlime PlayerStart"));
    let map = Imported::tmx(&tmx_with_floor("", &layers), "platformer");
    assert_eq!(
        (map.area(), map.spawns("enemy"), map.spawns("player")),
        (8.0, vec![at(4.0)], vec![at(5.0)])
    );
}

#[test]
fn one_name_can_have_another_role_in_one_layer() {
    let layers = objects("Start", &points("spawn"))
        + &objects("Enemies", &points("Coin spawn"))
        + &objects("Foreground", &points("Lamp Lamp Orc"));
    let map = Imported::tmx(&tmx_with_floor("", &layers), "platformer");
    assert_eq!(
        (map.spawns("player"), map.spawns("enemy")),
        (vec![at(1.0)], vec![at(2.0), at(3.0)])
    );
    assert_eq!(map.json["roles"]["enemy"], json!(["Enemies", "Enemies/spawn", "Foreground/Orc"]));
}

#[test]
fn every_role_can_be_given() {
    let gate = "<object type='Hole' x='5' y='30'><properties><property name='k' type='object' value='3'/></properties></object>";
    let layers =
        objects("", &(points("Ann Bob Cid Player Slime") + gate)) + &cells("name='Eggs'", "///011");
    let options =
        "platformer --player Ann --enemy Bob --enemy Eggs --node Cid --portal Hole --ignore Slime";
    let map = Imported::tmx(&tmx_with_floor("", &layers), options);
    assert_eq!(
        (map.spawns("player"), map.spawns("enemy")),
        (vec![at(1.0)], vec![at(2.0), at(1.5), at(2.5)])
    );
    assert_eq!((map.level.nodes[0].at, map.level.portals[0].to), (at(3.0), at(3.0)));
    assert_eq!((map.spawns("Player"), map.spawns("Slime")), (vec![at(4.0)], vec![]));
}

#[test]
fn water_in_a_solid_layer_blocks_only_from_above() {
    let map = tmx_with_floor("<tile id='1' type='DeepWater'/>", &cells("name='Blocked'", "/122"));
    assert_eq!(["top-down", "platformer"].map(|view| Imported::tmx(&map, view).area()), [9.0, 7.0]);
}

#[test]
fn where_floors_are_marked_all_else_is_solid() {
    let tiles = format!(
        "<tile id='1'>{}</tile><tile id='2'>{}</tile>",
        properties("passable=true"),
        properties("passable=false")
    );
    let room = cells("name='Map'", "/111111/122231/122221/11111");
    let bridge = cells("name='Over'", "///2");
    let diamond = objects("Walkable", "<object><polygon points='30,0 60,20 30,40 0,20'/></object>");
    for (layers, options, area) in [
        (room.clone(), "top-down", 17.0),
        (room.clone(), "platformer", 16.0),
        (room + &bridge, "top-down", 16.0),
        (cells("name='Map'", "/113311"), "top-down", 2.0),
        (cells("name='Floor'", "//0111"), "top-down", 21.0),
        (
            cells("name='Rug'", "//0111") + &cells("name='Lava'", "/11"),
            "top-down --floor Rug",
            19.0,
        ),
        (diamond, "top-down", 12.0),
    ] {
        assert_eq!(
            Imported::tmx(&tmx(&tiles, &layers), options).area(),
            area,
            "{layers} {options}"
        );
    }
}

#[test]
fn tiles_that_say_that_they_are_solid_outrank_a_layer_called_ground() {
    let slope = hitboxes("<object><polygon points='0,10 10,0 10,10'/></object>");
    for (tile, area) in [
        (properties("solid=true"), 1.0),
        (hitboxes("<object width='10' height='10'/>"), 1.0),
        (slope, 3.5),
    ] {
        let map = tmx(&format!("<tile id='1'>{tile}</tile>"), &cells("name='Ground'", "/1112"));
        assert_eq!(Imported::tmx(&map, "platformer").area(), area, "{tile}");
    }
}

#[test]
fn a_hidden_layer_is_taken_and_said_to_be() {
    let group = format!(
        "<group visible='0'>{}{}</group>",
        cells("name='Solid'", "/1"),
        cells("name='Notes'", "/1")
    );
    let folder = TempFolder::new(&[("a.tmx", &tmx_with_floor("", &group))]);
    folder
        .run("import a.tmx -o a.ron --view platformer")
        .assert_exit(0, &["7.0 square", "taken although hidden: Solid\n"]);
}

#[test]
fn a_refusal_lists_a_few_likely_names() {
    let classes: Vec<_> = (0..60).map(|number| format!("Apple{number}")).collect();
    let layers = objects("Apples", &points(&classes.join(" ")))
        + &cells("name='Some'", "/1")
        + &cells("name='Zone A'", "/111")
        + &cells("name='Wall art'", "/1");
    let output = TempFolder::new(&[("a.tmx", &tmx("", &layers))])
        .run("import a.tmx -o a.ron --view platformer");
    output.assert_exit(2, &["choose from `Wall art`, `Zone A`, `Some`, ", "58 less likely"]);
}

#[test]
fn a_property_does_not_borrow_the_role_of_a_class_with_its_name() {
    let door = format!(
        "<object type='Hatch' x='30' y='30'>{}</object>",
        properties("boss=true player=true angry=true")
    );
    let map = tmx_with_floor("", &objects("", &(points("Player Boss") + &door)));
    let plain = Imported::tmx(&map, "platformer");
    assert_eq!((plain.spawns("player"), plain.spawns("enemy")), (vec![at(1.0)], vec![at(2.0)]));
    assert_eq!(Imported::tmx(&map, "platformer --enemy angry").spawns("enemy"), [at(2.0), at(3.0)]);
}

#[test]
fn a_hitbox_makes_a_wall_of_furniture_and_of_what_has_no_name() {
    let tile = format!("<tile id='1'>{}</tile>", hitboxes("<object width='10' height='10'/>"));
    for (layer, class, area) in [
        ("Things", "Knight", 6.0),
        ("Things", "OldBarrel", 7.0),
        ("Things", "", 7.0),
        ("Walls", "Knight", 7.0),
    ] {
        let map = tmx_with_floor(
            &tile,
            &objects(layer, &format!("<object type='{class}' gid='2' y='30'/>")),
        );
        assert_eq!(Imported::tmx(&map, "platformer").area(), area, "{class} in {layer}");
    }
    let wasp = format!(
        "<object type='Wasp' y='20' width='9' height='9'>{}</object>",
        properties("deadly=true")
    );
    assert_eq!(
        Imported::tmx(&tmx_with_floor("", &objects("Characters", &wasp)), "platformer")
            .level
            .hazards,
        []
    );
}

#[test]
fn a_word_in_passing_opens_no_hole() {
    let rectangle = |(name, x)| format!("<object name='{name}' x='{x}0' width='10' height='10'/>");
    let named: String =
        ["back", "exit", "boss", "floor"].into_iter().zip(0..).map(rectangle).collect();
    let sensor =
        format!("<object width='10' height='10'>{}</object>", properties("isTrigger=true"));
    let yard = format!("<group name='Back Yard'>{}</group>", cells("name='Stuff'", "//22"));
    let tile = format!("<tile id='1'>{}</tile>", properties("solid=true shadow=true"));
    let layers = objects("Collisions", &named) + &objects("DeathPlane", &sensor) + &yard;
    let map = Imported::tmx(&tmx_with_floor(&tile, &layers), "top-down");
    assert_eq!((map.area(), map.level.hazards.len()), (12.0, 1));
}

#[test]
fn the_report_says_why_a_marker_is_not_where_the_map_has_it() {
    let map = tmx_with_floor("", &objects("Things", "<object type='Player' x='900' y='20'/>"));
    let folder = TempFolder::new(&[("a.tmx", &map)]);
    folder
        .run("import a.tmx -o a.ron --view platformer")
        .assert_exit(0, &["with no floor below or no room: Player in Things"]);
    folder
        .run("import a.tmx -o b.ron --view top-down")
        .assert_exit(0, &["moved in from beyond the edge: Player in Things"]);
    assert_eq!(Imported::tmx(&map, "top-down").spawns("player"), [Vec2::new(5.5, 2.0)]);
}
