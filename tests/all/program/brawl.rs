//! The program can replay, check and test the example game `brawl`.

use std::{fs, path::absolute};

use crate::support::{
    TempFolder,
    brawl::{World, glue, play},
};

#[test]
fn brutes_hit_both_players_and_the_recording_opens_in_the_stock_program() {
    let (folder, mut ai) = (TempFolder::new(&[]), glue::start().unwrap());
    ai.start_recording(fs::File::create(folder.path("a.rec")).unwrap()).unwrap();
    let hit = play(&mut ai, &mut World::default(), 600);
    assert!(hit.contains(&1) && hit.contains(&2), "{hit:?}");
    ai.stop_recording().unwrap();
    let replayed = folder.run("replay a.rec --json").json();
    assert!(replayed["ticks"] == 600 && replayed["diverged_at"].is_null(), "{replayed}");
    folder.run("replay a.rec --why 3 --at 0.1").assert_exit(0, &["brute.lua", "avoid_walls"]);
    for command in ["check", "test"] {
        folder.run_with_path(command, absolute("examples/brawl").unwrap()).assert_exit(0, &[]);
    }
}
