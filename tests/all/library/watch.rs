//! The feature `watch`: a game hot-reloads its scripts through a `ScriptWatcher`.

use std::{fs, thread::sleep, time::Duration};

use lurcher::{Config, Kind, ScriptWatcher, Scripts, Value, Vec2, Vocabulary};

use crate::support::{TempFolder, TestGame, behavior_script, wait_for};

#[test]
fn a_games_watcher_gives_one_change_a_save_and_outlives_its_folder() {
    let folder = TempFolder::new(&[("scripts/a.lua", "0")]);
    let mut watcher = ScriptWatcher::new(folder.path("scripts")).unwrap();
    let text = |scripts: Scripts| scripts.text("a.lua").map(str::to_owned);
    assert_eq!(watcher.changed().and_then(text).unwrap(), "0");
    for save in ["1", "2", "3"] {
        folder.write("scripts/a.lua~", save);
        folder.write("scripts/.#a.lua", save);
        fs::rename(folder.path("scripts/a.lua~"), folder.path("scripts/a.lua")).unwrap();
        assert_eq!(wait_for(|| watcher.changed()).paths().collect::<Vec<_>>(), ["a.lua"]);
    }
    folder.write("scripts/a.lua", "3");
    sleep(Duration::from_millis(1300));
    assert_eq!(watcher.changed(), None);
    for round in ["4", "5"] {
        fs::rename(folder.path("scripts"), folder.path(&format!("old{round}"))).unwrap();
        folder.write("scripts/a.lua", round);
        wait_for(|| watcher.changed().and_then(text).filter(|text| text == round));
    }
}

#[test]
fn a_vocabulary_reads_back_its_own_json_and_outlasts_hot_reload() {
    let vocabulary = Vocabulary::new()
        .with_field("a", Kind::Number, 5)
        .with_field("b", Kind::Any, Value::Nil)
        .with_function("c", &[], Kind::Point, Vec2::X);
    assert_eq!(
        serde_json::from_str::<Vocabulary>(&serde_json::to_string(&vocabulary).unwrap()).unwrap(),
        vocabulary
    );
    let folder = TempFolder::new(&[(
        "scripts/enemy.lua",
        &behavior_script("", "function e.states.run(me) me:push(me:c() * me.a * #me.b) end"),
    )]);
    let mut watcher =
        ScriptWatcher::new(folder.path("scripts")).unwrap().with_vocabulary(vocabulary);
    let mut game = TestGame::with_scripts(watcher.changed().unwrap(), Config::default());
    game.frame.bodies[1].set_field("b", ["x", "y", "z"].into_iter().collect::<Value>());
    assert_eq!(game.tick().unwrap().force.x, 15.0);
}
