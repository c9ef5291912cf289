//! Scenarios and recordings that earlier versions wrote must still play.
//! Never edit a file in `tests/frozen`: add another.

use serde_json::json;

use crate::{program::runner::RunOutput, support::TempFolder};

#[test]
fn a_version_1_scenario_plays_with_its_script() {
    let folder = TempFolder::new(&[]);
    let mut command = folder.command("run --seconds 1 --trace trace.jsonl");
    assert!(
        command
            .arg(std::path::absolute("tests/frozen/content/v1.ron").unwrap())
            .output()
            .unwrap()
            .status
            .success()
    );
    let trace = folder.trace();
    let (first, last) = (&trace[0]["bodies"], &trace[59]["bodies"]);
    assert_eq!(
        first.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["bot", "pack.1", "pack.2", "player", "red", "two"]
    );
    assert_eq!(
        (&first["player"]["velocity"], &last["player"]["stick"]),
        (&json!([1.0, 0.0]), &json!([0.0, 1.0]))
    );
    assert_eq!((&first["red"]["force"], &first["red"]["mass"]), (&json!([-3.0, 0.0]), &json!(2.0)));
    assert_eq!((&last["red"]["mass"], &last["red"]["memory"]["count"]), (&json!(4.0), &json!(60)));
}

#[test]
fn a_version_1_platformer_opens_and_plays() {
    let folder = TempFolder::new(&[]);
    let scenario = std::path::absolute("tests/frozen/content/v1_platformer.ron").unwrap();
    assert!(
        folder
            .command("run --seconds 1 --trace trace.jsonl")
            .arg(scenario)
            .output()
            .unwrap()
            .status
            .success()
    );
    let bodies = &folder.trace()[30]["bodies"];
    assert_eq!(
        (&bodies["a.1"]["position"], &bodies["a.2"]["alive"]),
        (&json!([1.0, 9.0]), &json!(false))
    );
    assert_eq!(
        (&bodies["b"]["health"], &bodies["player"]["grounded"]),
        (&json!(9.0), &json!(false))
    );
}

/// A recording may diverge on another build or platform, which does not count as a failure to open it. On the
/// platform that made them, a game's recordings and those of fights must also repeat exactly. `attacks_v1.rec` has
/// `slash`, `slam` and `shoot`, from before attacks were data. `game_edited_v2.rec` has a game's ticks and an edit of
/// them in the sandbox's records, and `game_attached_v2.rec` has a break.
#[test]
fn recordings_play_to_their_ends() {
    for (file, ticks) in [
        ("sandbox_v1.rec", 150),
        ("platformer_v1.rec", 60),
        ("game_v1.rec", 10),
        ("sandbox_v2.rec", 150),
        ("game_v2.rec", 12),
        ("game_edited_v2.rec", 10),
        ("game_attached_v2.rec", 72),
        ("attacks_v1.rec", 480),
        ("fight_v2.rec", 180),
    ] {
        let path = std::path::absolute("tests/frozen").unwrap().join(file);
        let output = RunOutput::from(
            TempFolder::new(&[]).command("replay --json").arg(path).output().unwrap(),
        );
        assert_eq!(
            (&output.json()["ticks"], &output.json()["truncated"], &output.json()["faults"]),
            (&json!(ticks), &json!(false), &json!([]))
        );
        if ["game", "attacks", "fight"].iter().any(|kind| file.starts_with(kind))
            && cfg!(all(target_os = "linux", target_arch = "x86_64"))
        {
            assert_eq!(output.json()["diverged_at"], json!(null), "{file}");
        }
    }
}

#[test]
fn a_scenario_with_movements_a_moving_platform_and_a_link_action_plays() {
    let level = include_str!("../../frozen/content/levels/v2_ferry.ron");
    let folder = TempFolder::new(&[
        ("content/ferry.ron", include_str!("../../frozen/content/v1_movement.ron")),
        ("content/levels/v2_ferry.ron", level),
        ("scripts/chaser_v1.lua", include_str!("../../frozen/scripts/chaser_v1.lua")),
    ]);
    assert_eq!(folder.run("test").exit_code, 0);
    for needed in ["moving_platforms:", "links:"] {
        folder.write("content/levels/v2_ferry.ron", level.replace(needed, "//"));
        assert_eq!(folder.run("test").exit_code, 1, "{needed}");
    }
}

#[test]
fn a_fight_with_every_field_of_attacks_and_every_function_for_fights_plays() {
    let project = std::path::absolute("tests/frozen/fight").unwrap();
    TempFolder::new(&[]).run_with_path("test", project).assert_exit(0, &["1 passed"]);
}
