//! What the arena draws: the camera, shapes, sprites, ghosts, hits, labels, overlays and themes.

use egui::{Color32, Shape, epaint::PathShape};

use super::*;

const STILL: &str = "local e = behavior { start = 'idle', params = { pace = slider(0, -9, 9) } }
function e.states.idle(me, p) if p.pace ~= 0 then me:move(vec(p.pace, 0)) end end
return e";

impl Window {
    /// Opens a level that is 400 m across on `enemies`, with a player at (100, 100).
    fn wide_level(enemies: &str) -> Self {
        let level =
            "(walls: [(min: (-200, -200), max: (200, -199)), (min: (-200, 199), max: (200, 200))])";
        let scenario =
            format!(r#"(level: "levels/a.ron", player: (at: (100, 100)), enemies: [{enemies}])"#);
        Self::with_files(&[
            ("scripts/e.lua", STILL),
            ("content/levels/a.ron", level),
            ("content/a.ron", &scenario),
        ])
    }

    /// Returns the closed shapes that the arena has drawn around a point of the level.
    fn outlines_at(&self, point: impl Into<Vec2>) -> Vec<PathShape> {
        let pixel = self.on_screen(point);
        let around = |(_, shape)| match shape {
            Shape::Path(path) if path.closed && path.visual_bounding_rect().contains(pixel) => {
                Some(path)
            }
            _ => None,
        };
        self.shapes().into_iter().filter_map(around).collect()
    }

    fn arena_background(&self) -> Color32 {
        let arena = self.rect("Arena");
        let fill = |(_, shape)| match shape {
            Shape::Rect(rect) if rect.rect == arena => Some(rect.fill),
            _ => None,
        };
        self.shapes().into_iter().find_map(fill).unwrap()
    }
}

#[test]
fn the_camera_frames_the_action_and_follows_it() {
    let mut window = Window::wide_level(r#"(script: "e", at: (108, 100), params: {"pace": 9})"#);
    let pixels_to_the_meter =
        |window: &Window| window.on_screen((1.0, 0.0)).x - window.on_screen((0.0, 0.0)).x;
    assert!(pixels_to_the_meter(&window) > 15.0);

    for _ in 0..6 {
        window.ui.run_steps(40);
        for view in window.state().world().bodies() {
            assert!(window.rect("Arena").contains(window.on_screen(view.body.position)));
        }
    }
    assert!(window.state().selected_body().unwrap().body.position.x > 130.0);

    window.click("Whole level");
    assert!(window.rect("Arena").contains(window.on_screen((-199.0, -199.0))));
}

#[test]
fn the_camera_keeps_a_body_at_the_levels_edge_clear_of_the_captions() {
    let level = "(walls: [(min: (-99, -99), max: (99, -98)), (min: (-99, 0.6), max: (99, 1))])";
    let scenario =
        r#"(level: "levels/a.ron", player: (at: (0, 0)), enemies: [(script: "e", at: (4, 0))])"#;
    let mut window = Window::with_files(&[
        ("scripts/e.lua", STILL),
        ("content/levels/a.ron", level),
        ("content/a.ron", scenario),
    ]);
    window.ui.run_steps(120);
    let from_top = window.on_screen((0.0, 0.0)).y - window.rect("Arena").top();
    assert!((65.0..75.0).contains(&from_top), "{from_top}");
}

#[test]
fn the_camera_keeps_the_ghost_of_the_selected_body_in_view() {
    let mut window = Window::wide_level(r#"(script: "e", at: (104, 100), params: {"pace": 9})"#);
    window.play_to(400);
    let old_place = window.state().selected_body().unwrap().body.position;
    window.scrub(1.0);
    window.set(Role::Slider, "pace", 0.0);
    window.click("To the end");
    window.settle();
    window.ui.run_steps(120);
    assert!(old_place.x > 150.0 && window.state().selected_body().unwrap().body.position.x < 106.0);
    assert!(window.rect("Arena").contains(window.on_screen(old_place)));
}

#[test]
fn a_body_points_the_way_that_it_faces_and_its_ghost_has_its_shape() {
    let mut window = Window::wide_level(r#"(script: "e", at: (104, 100), facing: (0, 1))"#);
    window.play_to(60);
    let farthest = |path: &PathShape, center: Pos2| {
        let tip = path
            .points
            .iter()
            .max_by(|a, b| a.distance(center).total_cmp(&b.distance(center)))
            .unwrap();
        (*tip - center).normalized()
    };
    let body = window.outlines_at((104.0, 100.0)).remove(0);
    assert!(farthest(&body, window.on_screen((104.0, 100.0))).y < -0.99);
    assert_ne!(body.points.len(), window.outlines_at((100.0, 100.0))[0].points.len());
    assert!(window.has("In the arena: e: idle"));

    window.scrub(1.0);
    window.set(Role::Slider, "pace", 6.0);
    window.settle();
    window.scrub(59.0);
    let ghost = window.outlines_at((104.0, 100.0)).remove(0);
    assert!(!ghost.fill.is_opaque() && ghost.points.len() == body.points.len());
    assert!(farthest(&ghost, window.on_screen((104.0, 100.0))).y < -0.99);

    window.check("Overlays", &["Ghosts", "Names"]);
    assert!(window.outlines_at((104.0, 100.0)).is_empty() && !window.has("In the arena: e: idle"));
}

#[test]
fn a_picture_beside_a_script_is_its_sprite_and_a_bad_one_gets_a_note() {
    let mut window = Window::wide_level(r#"(script: "e", at: (104, 100))"#);
    let path = window.folder.path().join("scripts/e.png");
    fs::write(&path, "no picture").unwrap();
    window.wait_until(|window| {
        window.ui.query_by_label_contains("this sprite is not drawn").is_some()
    });

    image::RgbaImage::from_pixel(8, 4, [200, 0, 0, 255].into()).save(&path).unwrap();
    let sprite = |window: &Window| {
        window.shapes().into_iter().find_map(|(_, shape)| match shape {
            Shape::Mesh(mesh) if mesh.texture_id != Default::default() => Some(mesh.calc_bounds()),
            _ => None,
        })
    };
    window.wait_until(|window| sprite(window).is_some());
    let drawn = sprite(&window).unwrap();
    assert!(drawn.center().distance(window.on_screen((104.0, 100.0))) < 0.5);
    assert!((drawn.size().max_elem() / drawn.size().min_elem() - 2.0).abs() < 0.01);

    window.check("Overlays", &["Sprites"]);
    assert!(sprite(&window).is_none());
}

#[test]
fn a_hit_shows_its_damage_for_a_moment() {
    let mut window = Window::new();
    window.choose("Scenario", "backstab");
    let damage_taken = |window: &Window| window.session().sandbox.entities()[1].life.damage_taken;
    window.wait_until(|window| damage_taken(window) > 0.0);
    let label = format!("In the arena: -{}", damage_taken(&window));
    window.ui.run_steps(3);
    assert!(window.has(&label));
    window.ui.get_by_label_contains("shieldbearer is hit by player for ");
}

#[test]
fn the_labels_of_a_huddle_give_way_to_each_other() {
    let huddle: String = (0..5)
        .map(|n| format!(r#"(name: "enemy{n}", script: "e", at: (104, {})),"#, 98 + n))
        .collect();
    let mut window = Window::wide_level(&huddle);
    window.play_to(5);
    let labels: Vec<_> =
        window.ui.query_all_by_label_contains("In the arena: ").map(|label| label.rect()).collect();
    assert_eq!(labels.len(), 6);
    for (index, label) in labels.iter().enumerate() {
        assert!(labels[..index].iter().all(|other| !other.intersects(*label)));
    }
}

#[test]
fn the_light_theme_has_a_light_arena() {
    let mut window = Window::new();
    for (theme, brightness) in [("Dark", 0.0..0.15), ("Light", 0.85..1.0)] {
        window.click("Look");
        window.click(theme);
        assert!(brightness.contains(&window.arena_background().intensity()));
    }
}
