//! A level file that is written by hand, and links to a small Tiled map.

use lurcher::{Config, Error, Hazard, Ladder, Level, Runtime, Severity, Vec2, Wall};

use crate::support::TempFolder;

/// A map of 6 by 4 cells of 10 pixels, with y down. The bottom row is a floor, whose top is at y =
/// 30.
const MAP: &str = r#"<map orientation="orthogonal" width="6" height="4" tilewidth="10" tileheight="10">
<tileset firstgid="1" tilewidth="10" tileheight="10"/>
<layer name="Floor" width="6" height="4">
  <data encoding="csv">0,0,0,0,0,0, 0,0,0,0,0,0, 0,0,0,0,0,0, 1,1,1,1,1,1</data>
</layer>
<objectgroup name="Ropes"><object x="40" y="10" width="10" height="20"/></objectgroup>
<objectgroup name="Thorns"><object x="20" y="25" width="10" height="5"/></objectgroup>
<objectgroup name="Start"><object x="15" y="30"><point/></object></objectgroup>
</map>"#;

/// A level that gives each layer of [`MAP`] a role, and adds a wall. A cell is 2 m, so a pixel is
/// 0.2 m.
const LEVEL: &str = r#"(
    version: 2,
    view: Platformer,
    source: (
        file: "maps/yard.tmx",
        grid: 10,
        tile: 2,
        solid: ["Floor"],
        ladder: ["Ropes"],
        hazard: ["Thorns"],
        player: ["Start"],
    ),
    walls: [(min: (11, 2), max: (12, 5))],
)"#;

/// Reads a level file with this text, in a folder that also holds [`MAP`].
fn read_level(text: &str) -> Result<Level, Error> {
    let folder = TempFolder::new(&[("maps/yard.tmx", MAP), ("yard.ron", text)]);
    Level::read(folder.path("yard.ron"))
}

#[test]
fn each_role_makes_its_shape_in_meters_with_y_up() {
    let level = read_level(LEVEL).unwrap();
    // The map's walls come before the level's own.
    assert_eq!(
        level.walls,
        [Wall::new((0.0, 0.0), (12.0, 2.0)), Wall::new((11.0, 2.0), (12.0, 5.0))]
    );
    // The rope goes from x = 8 to 10, and gets a ladder for each meter of its width.
    assert_eq!(level.ladders, [8.5, 9.5].map(|x| Ladder::new((x, 2.0), 4.0_f32)));
    assert_eq!(level.hazards, [Hazard::new((4.0, 2.0), (6.0, 3.0))]);
    assert_eq!(level.spawns.len(), 1);
    assert_eq!(level.spawns[0].at, Vec2::new(3.0, 2.0));
    assert!(level.spawns[0].tags.contains(&"player".to_owned()));
}

#[test]
fn a_layer_with_no_role_is_left_out_and_the_runtime_notes_it() {
    let level = read_level(&LEVEL.replace(r#"hazard: ["Thorns"],"#, "")).unwrap();
    assert_eq!(level.hazards, []);

    let mut ai = Runtime::new(Config::default()).unwrap();
    ai.set_level(level).unwrap();
    let notes = ai.take_diagnostics();
    assert_eq!(notes.len(), 1, "{notes:?}");
    assert_eq!(notes[0].severity, Severity::Note);
    assert!(notes[0].message.contains("`Thorns` in maps/yard.tmx has no role"), "{notes:?}");
}

#[test]
fn a_missing_map_is_an_error_on_the_line_that_names_it() {
    let result = read_level(&LEVEL.replace("yard.tmx", "gone.tmx"));
    let Err(Error::Files(problems)) = result else { panic!("{result:?}") };
    assert_eq!(problems[0].line, Some(5), "{problems:?}");
    assert!(problems[0].message.contains("gone.tmx: there is no such file"), "{problems:?}");
}
