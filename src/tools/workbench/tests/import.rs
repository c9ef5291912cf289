//! The import dialog.

use super::*;
use crate::tools::workbench::commands::AppCommand;
use lurcher::View;

const MAP: &str = "<map orientation='orthogonal' width='4' height='2' tilewidth='4' tileheight='4'>
<tileset firstgid='1' tilewidth='4' tileheight='4'><image source='tiles.png'/></tileset>
<layer name='Stuff' width='4' height='2'><data encoding='csv'>0,0,0,0,1,1,1,1</data></layer>
<objectgroup><object type='Player' x='2' y='4'/><object type='Wasp' x='14' y='4'/></objectgroup></map>";

impl Window {
    fn open_map(&mut self) {
        let context = self.ui.ctx.clone();
        let map = self.folder.path().join("yard.tmx");
        self.ui.state_mut().apply(&context, AppCommand::OpenPath(map));
        self.ui.run_steps(3);
    }

    /// Returns whether any label in the window contains `text`.
    fn says(&self, text: &str) -> bool {
        self.ui.query_all_by_label_contains(text).next().is_some()
    }
}

#[test]
fn the_dialog_writes_the_chosen_roles_and_nothing_before_that() {
    let mut window = Window::new();
    fs::write(window.folder.path().join("yard.tmx"), MAP).unwrap();
    let level = window.folder.path().join("content/levels/yard.ron");
    window.open_map();
    window.wait_until(|window| window.says("tiles.png: there is no such file"));
    window.click("Link and play");
    assert!(window.says("was found to be solid") && !level.exists());

    window.choose("Stuff", "Solid");
    window.choose("Wasp", "Enemy");
    window.click("From above");
    // The art is painted on another thread. Its note moves the buttons when it comes, so a click must wait for it.
    window.wait_until(|window| window.says("tiles.png: there is no such file"));
    assert!(window.says("4.0 square meters of solid. Starts: 1. Enemies: 1.") && !level.exists());
    window.click("Link and play");
    let text = window.file("content/levels/yard.ron");
    assert!(text.contains("solid: [\"Stuff\"]") && text.contains("enemy: [\"Wasp\"]"), "{text}");
    assert_eq!(window.session().sandbox.runtime.level().view, View::TopDown);
    assert_eq!(window.mind("tracker.1").script(), "tracker.lua");

    // Opened again, the dialog starts from the view and the roles of the level that links to it,
    // whatever its name.
    fs::rename(&level, level.with_file_name("court.ron")).unwrap();
    window.open_map();
    window.choose("Wasp", "Ignored");
    window.click("Update and play");
    assert_eq!(
        window.file("content/levels/court.ron"),
        text.replace("enemy: [\"Wasp\"]", "enemy: []").replace("ignore: []", "ignore: [\"Wasp\"]")
    );
}

#[test]
fn the_dialog_leaves_another_level_of_that_name_alone_and_the_new_one_has_its_art() {
    let mut window = Window::new();
    let path = |name: &str| window.folder.path().join(name);
    fs::write(path("yard.tmx"), MAP.replace("Stuff", "Walls")).unwrap();
    fs::write(path("content/levels/yard.ron"), "(walls: [])").unwrap();
    image::RgbaImage::from_pixel(4, 4, image::Rgba([200; 4])).save(path("tiles.png")).unwrap();
    let other = path("content/levels/other.ron");
    window.open_map();
    window.click("Link and play");
    assert!(
        window.says("is there already") && window.file("content/levels/yard.ron") == "(walls: [])"
    );

    window.fill("Level file to write", other.to_str().unwrap());
    window.click("Link and play");
    window.wait_until(|window| window.app().viewport.art.backdrop.has_picture());
    assert_eq!(window.app().viewport.art.meters_per_pixel, 0.25);
    window.choose("Scenario", "hunt");
    assert!(!window.app().viewport.art.backdrop.has_picture());
}
