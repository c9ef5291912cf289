//! The level editor: its tools, its undo, and what it does to the files and the history.

use super::*;

impl Window {
    fn level(&self) -> &lurcher::Level {
        self.session().sandbox.runtime.level()
    }
}

#[test]
fn saved_edits_are_there_after_reopening_and_the_files_keep_their_comments() {
    let mut window = Window::new();
    let level = window.file("content/levels/field.ron");
    let walls = window.level().walls.len();
    window.click("New script");
    window.fill("Name", "lurker");
    window.click("Create");
    window.edit("Newtons", "Strength");
    window.click("Save");
    window.key(Modifiers::NONE, Key::E);
    window.click("Enemy");

    window.drag((5.1, 4.9), (5.1, 4.9));
    window.click("Wall");
    window.drag((-6.1, 2.1), (-2.9, 3.4));
    window.click("Save all files");
    window.key(Modifiers::NONE, Key::E);
    window.command("select lurker");
    window.set(Role::Slider, "force", 33.0);
    window.click("force differs from the file");
    window.click("Save to the scenario");

    let window = Window::on(Project::at(window.folder.path()), window.folder);
    assert_eq!(window.level().walls[walls..], [lurcher::Wall::new((-6.0, 2.0), (-3.0, 3.5))]);
    assert_eq!(window.session().sandbox.entities()[4].template.actor.at, Vec2::splat(5.0));
    assert_eq!(
        window
            .mind("lurker")
            .params()
            .map(|(param, value)| format!("{} {value}", param.help))
            .last()
            .unwrap(),
        "Strength 33"
    );
    assert_eq!(
        window
            .file("content/levels/field.ron")
            .replace("        (min: (-6, 2), max: (-3, 3.5)),\n", ""),
        level
    );
    assert!(window.file("content/hunt.ron").starts_with("// One hunter for each way"));
}

#[test]
fn items_are_dragged_set_deleted_and_undone_and_routes_follow() {
    let mut window = Window::new();
    window.choose("Scenario", "portal");
    window.key(Modifiers::NONE, Key::E);
    let route = |window: &mut Window| {
        window.click("Route");
        window.drag((20.0, 0.3), (20.0, 0.3));
        window.drag((35.0, 14.3), (35.0, 14.3));
        let caption = window.ui.get_by_label("Arena").value().unwrap();
        window.click("Move");
        caption
    };
    assert!(route(&mut window).starts_with("The route takes"));
    window.drag((1.0, 0.0), (1.0, 0.0));
    window.key(Modifiers::NONE, Key::Delete);
    assert_eq!(route(&mut window), "No route: too high");
    window.drag((33.0, 13.1), (33.0, 9.1));
    assert_eq!(
        (window.level().walls[6].max.y, route(&mut window).starts_with("The route takes")),
        (10.0, true)
    );

    window.drag((19.0, 5.0), (20.6, 5.0));
    window.set(Role::SpinButton, "jump", 2.0);
    assert_eq!((window.level().nodes[1].radius, window.level().nodes[1].jump), (4.5, 2.0));
    for _ in 0..4 {
        window.click("Undo");
    }
    assert!(window.level().portals.len() == 1 && window.app().buffers.unsaved().next().is_none());
    window.key(Modifiers::COMMAND, Key::Y);
    assert!(
        window.level().portals.is_empty()
            && window.file("content/levels/tower.ron").contains("to: (30, 14)")
    );
}

#[test]
fn a_gesture_that_would_break_the_level_or_meet_other_edits_is_refused() {
    let mut window = Window::new();
    window.choose("Scenario", "portal");
    window.key(Modifiers::NONE, Key::E);
    let linked = window
        .level()
        .nodes
        .iter()
        .find(|node| node.name == window.level().links[0].from)
        .unwrap()
        .at
        .into();
    window.drag(linked, linked);
    window.key(Modifiers::NONE, Key::Delete);
    window.ui.get_by_label_contains("Not done: there is no node");
    assert!(window.app().buffers.unsaved().next().is_none());

    window.show(Pane::Code);
    window.edit("Platformer,", "Platformer, ");
    window.show(Pane::Arena);
    let walls = window.level().walls.clone();
    window.drag((33.0, 13.1), (33.0, 9.1));
    assert_eq!(window.level().walls, walls);
}

#[test]
fn sliders_outlast_editing_the_level_and_join_its_undo() {
    let mut window = Window::new();
    window.set(Role::Slider, "lead", 2.0);
    window.key(Modifiers::NONE, Key::E);
    window.click("Enemy");
    window.drag((5.0, 5.0), (5.0, 5.0));
    window.key(Modifiers::NONE, Key::E);
    assert_eq!(window.mind("intent").param("lead"), Some(&2.into()));
    window.click("lead differs from the file");
    window.click("Save to the scenario");
    assert!(window.state().tuning.unsaved_params(&window.session().sandbox).is_empty());
    window.key(Modifiers::NONE, Key::E);
    for _ in 0..2 {
        window.click("Undo");
    }
    assert_eq!(window.session().sandbox.entities().len(), 4);
}

#[test]
fn a_tiled_map_opens_takes_additions_and_follows_its_saves() {
    let mut window = Window::new();
    let map = window.folder.path().join("cave.tmx");
    let save = |width: u32| {
        let head =
            r#"<map orientation="orthogonal" width="9" height="9" tilewidth="1" tileheight="1">"#;
        let objects = format!(
            r#"<object x="0" y="8" width="{width}" height="1"/><object x="0" y="0" width="9" height="1"/>"#
        );
        fs::write(
            &map,
            format!(r#"{head}<objectgroup name="walls">{objects}</objectgroup></map>"#),
        )
        .unwrap();
    };
    save(9);
    window.click("Open");
    window.fill("Path", map.to_str().unwrap());
    window.click("Open it");
    window.click("From above");
    window.click("Link and play");
    window.key(Modifiers::NONE, Key::E);
    window.click("Wall");
    window.drag((2.0, 2.0), (3.0, 3.0));
    window.click("Move");
    window.drag((2.5, 2.5), (3.5, 2.5));
    window.click("Save all files");
    save(5);
    window.wait_until(|window| window.level().walls[0].max.x == 5.0);
    assert_eq!(window.level().walls[2..], [lurcher::Wall::new((3.0, 2.0), (4.0, 3.0))]);
}

#[test]
fn editing_the_level_keeps_the_history() {
    let mut window = Window::new();
    window.ui.run_steps(60);
    window.click("Pause");
    let history = |window: &Window| window.state().playback.timeline.history.ticks();
    let ticks = history(&window);
    let hash = window.session().sandbox.hash();
    assert!(ticks.end > 30);
    window.key(Modifiers::NONE, Key::E);
    assert_eq!(window.session().sandbox.ticks(), 0);
    window.key(Modifiers::NONE, Key::E);
    assert_eq!((history(&window), window.session().sandbox.hash()), (ticks.clone(), hash));

    let walls = window.level().walls.len();
    window.key(Modifiers::NONE, Key::E);
    window.drag((0.0, 0.0), (3.0, 3.0));
    window.click("Wall");
    window.drag((-6.1, 2.1), (-2.9, 3.4));
    window.key(Modifiers::NONE, Key::E);
    let player = |window: &Window| window.session().sandbox.entities()[0].body.position;
    assert_eq!((history(&window), window.level().walls.len()), (ticks, walls + 1));
    assert_eq!(player(&window), Vec2::splat(3.0));
    window.key(Modifiers::NONE, Key::N);
    for _ in 0..2 {
        window.key(Modifiers::NONE, Key::B);
    }
    assert_eq!((window.level().walls.len(), player(&window)), (walls, Vec2::ZERO));
}

#[test]
fn an_edit_of_a_level_leaves_its_tiles_as_they_are() {
    let folder = TempDir::new().unwrap();
    let project = Project::copy_built_in(folder.path()).unwrap();
    let file = folder.path().join("content/levels/field.ron");
    let tiles = r##"tiles: (top_left: (8, 9), tile_size: 1, rows: ["#.", "^#"]),"##;
    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, text.replacen("walls:", &format!("{tiles} walls:"), 1)).unwrap();

    let mut window = Window::on(project, folder);
    let walls = window.level().walls.len();
    window.key(Modifiers::NONE, Key::E);
    window.click("Wall");
    window.drag((-6.1, 2.1), (-2.9, 3.4));
    window.click("Save all files");
    assert_eq!(window.level().walls.len(), walls + 1);
    assert_eq!(window.level().tiles.as_ref().unwrap().rows(), ["#.", "^#"]);
    assert!(std::fs::read_to_string(&file).unwrap().contains(tiles));
}

#[test]
fn clicks_draw_a_path_whose_points_can_be_moved_and_a_drag_gives_a_facing() {
    let mut window = Window::new();
    window.key(Modifiers::NONE, Key::E);
    window.click("Path");
    for point in [(1.0, 1.0), (5.0, 1.0), (5.0, 4.0)] {
        window.drag(point, point);
    }
    window.fill("name", "beat");
    window.ui.get_by_role_and_label(Role::CheckBox, "loops").click();
    window.click("Move");
    window.drag((5.0, 1.0), (6.0, 2.0));
    window.click("Spawn");
    window.drag((-3.0, -3.0), (-3.0, -6.0));
    window.click("Save all files");

    let level = window.file("content/levels/field.ron");
    assert!(
        level.contains(r#"(name: "beat", points: [(1, 1), (6, 2), (5, 4)], loops: true)"#),
        "{level}"
    );
    assert!(level.contains("(at: (-3, -3), facing: (0, -1))"), "{level}");
}

#[test]
fn a_walker_is_moved_by_its_body() {
    let mut window = Window::new();
    window.choose("Scenario", "portal");
    window.key(Modifiers::NONE, Key::E);
    let runner = |window: &Window| {
        window.session().sandbox.entity(BodyId::from_name("runner")).unwrap().body.clone()
    };
    let before = runner(&window);
    let head = before.position + Vec2::Y * 0.9 * before.size.y;
    window.drag(head.into(), (head + Vec2::X).into());
    assert_eq!(runner(&window).position, before.position + Vec2::X);
}
