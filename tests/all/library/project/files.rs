//! Reading the files of a project.

use lurcher::{Attacks, Body, Config, Frame, Level, Runtime, Scripts, Vec2, Vocabulary, Wall};

use crate::support::{TempFolder, TestGame, sandbox_vocabulary, state_script};

#[test]
fn files_that_are_compiled_in_are_read_as_those_on_disk() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Runtime>();
    assert_eq!(
        lurcher::include_scripts!("$CARGO_MANIFEST_DIR/scripts")
            .with_vocabulary(
                Vocabulary::parse(include_str!("../../../../content/game.ron")).unwrap()
            )
            .with_attacks(Attacks::parse(include_str!("../../../../content/attacks.ron")).unwrap()),
        Scripts::read("scripts").unwrap()
    );
    let text = include_str!("../../../../content/levels/tower.ron");
    assert_eq!(Level::parse(&format!("\u{feff}{text}")), Level::read("content/levels/tower.ron"));
    let error =
        Level::parse(include_str!("../../../frozen/content/levels/v1_linked.ron")).unwrap_err();
    assert!(error.to_string().contains("only `Level::read`"), "{error}");
}

#[test]
fn a_folder_of_scripts_is_read_with_the_vocabulary_beside_it() {
    let script = format!(
        "local scale = require('./lib/scale')\n{}",
        state_script("me:push(vec(me.lift * scale, 0))")
    );
    let folder = TempFolder::new(&[
        ("scripts/enemy.lua", &script),
        ("scripts/lib/scale.lua", "return 7"),
        ("scripts/.hidden.lua", "not Lua"),
        ("content/game.ron", r#"(fields: [(name: "lift", kind: Number, default: 3)])"#),
    ]);
    let scripts = Scripts::read(folder.path("scripts")).unwrap();
    assert_eq!(scripts.paths().collect::<Vec<_>>(), ["enemy.lua", "lib/scale.lua"]);

    let mut game = TestGame::with_scripts(scripts, Config::default());
    assert_eq!(game.tick().unwrap().force, Vec2::new(21.0, 0.0));
}

#[test]
fn the_built_in_scripts_load_and_have_the_vocabulary_that_the_tests_copy() {
    let scripts = Scripts::built_in();
    Runtime::new(Config::default()).unwrap().load(&scripts).unwrap();

    // The copy has no descriptions, and none of the words that only the scripts of fights use.
    let entries = |vocabulary: &Vocabulary| {
        let json = serde_json::to_value(vocabulary).unwrap();
        let lists = ["fields", "events", "actions", "functions"];
        let mut entries: Vec<_> =
            lists.iter().flat_map(|list| json[list].as_array().unwrap().clone()).collect();
        for entry in &mut entries {
            entry["about"].take();
            entry["settable"].take();
        }
        entries
    };
    let built_in = entries(&scripts.vocabulary().unwrap());
    for entry in entries(&sandbox_vocabulary()) {
        assert!(built_in.contains(&entry), "{entry}");
    }
}

#[cfg(not(feature = "import"))]
#[test]
fn a_linked_level_asks_for_the_feature_import() {
    let error = Level::read("tests/frozen/content/levels/v1_linked.ron").unwrap_err();
    assert!(error.to_string().contains("with the feature `import`"), "{error}");
}

#[test]
fn after_a_wall_changes_the_links_are_those_of_a_fresh_graph() {
    let mut ai = Runtime::new(Default::default()).unwrap();
    ai.set_level(Level::read("content/levels/tower.ron").unwrap()).unwrap();
    let walker = lurcher::Body::new(0, (0.0, 0.0)).with_size((0.8, 0.9));
    let mut last = ai.graph(&walker).links().to_vec();
    for (id, x, y) in [(1, 12.0, 0.0), (2, 21.0, 6.0), (1, 29.5, 14.0), (2, 5.0, 1.0)] {
        ai.set_wall(id, Wall::new((x, y), (x + 1.0, y + 2.0))).unwrap();
        let mut fresh = Runtime::new(Default::default()).unwrap();
        fresh.set_level(ai.level().clone()).unwrap();
        let links = ai.graph(&walker).links().to_vec();
        assert!(links == fresh.graph(&walker).links() && links != last);
        last = links;
    }
}

#[test]
fn an_unchanged_script_is_named_by_the_folder_that_was_loaded_last() {
    let script = "return behavior { states = { go = function() error('no') end } }";
    let folder = TempFolder::new(&[("on disk/enemy.lua", script)]);
    let read = Scripts::read(folder.path("on disk")).unwrap();
    let mut ai = Runtime::new(Config::default()).unwrap();
    ai.load(&Scripts::built_in().with("enemy", script)).unwrap();
    ai.attach(1, "enemy").unwrap();
    assert_eq!(ai.reload(&read).files, [""; 0]);

    ai.tick(&Frame::new(0.1).with_body(Body::new(1, (0.0, 0.0)))).unwrap();
    let fault = ai.take_diagnostics().remove(0);
    assert!(fault.file.ends_with("on disk/enemy.lua"), "{fault}");
}
