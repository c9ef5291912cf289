//! The file of attacks, and tuning a fight from the command line.

use serde_json::json;

use crate::support::{TempFolder, state_script};

const ATTACKS: &str = r#"(
    version: 1,
    attacks: [
        (name: "stab", startup: 0.4, active: 0.1, recovery: 0.5, damage: 2, shape: Arc(radius: 3, degrees: 360)),
    ],
    projectiles: [
        (name: "pellet", radius: 0.15, lifetime: 4),
    ],
)"#;

/// Makes a project whose enemy stabs once a second, and fires a pellet away from the player on its first tick. The
/// player stabs as often.
fn project() -> TempFolder {
    let scenario = r#"(
        player: (health: 100, melee: "stab", pilot: Timeline([(time: 0, attack: true)])),
        enemies: [(script: "a", at: (2, 0), health: 100)],
        seconds: 3.8,
    )"#;
    let script =
        state_script("me:act('stab') if me.time == 0 then me:fire('pellet', vec(6, 0)) end");
    TempFolder::new(&[
        ("content/attacks.ron", ATTACKS),
        ("content/a.ron", scenario),
        ("scripts/a.lua", &script),
    ])
}

#[test]
fn a_run_reports_projectiles_and_damage_and_takes_values_for_bodies_and_attacks() {
    let folder = project();
    let damage_taken = |options: &str| {
        folder.run(&format!("run a --seconds 3.8 --json {options}")).json()["players"]["player"]["damage_taken"].as_f64()
    };
    assert_eq!(damage_taken("--trace trace.jsonl"), Some(8.0));
    assert_eq!(
        folder.trace()[1]["projectiles"],
        json!([{ "kind": "pellet", "position": [2.1, 0.0], "velocity": [6.0, 0.0] }])
    );

    assert_eq!(damage_taken("--set stab.damage=0.5"), Some(2.0));
    assert_eq!(damage_taken("--set stab.startup=3"), Some(2.0));
    // The player's second stab lands first, and kills.
    assert_eq!(damage_taken("--set health=3"), Some(2.0));
    assert_eq!(damage_taken("--set player.invulnerable=true"), Some(0.0));
    folder.run("run a --set stab.damge=1").assert_exit(2, &["did you mean `damage`?"]);
    folder.run("run a --set speed=-1").assert_exit(2, &["speed"]);
}

#[test]
fn a_sweep_measures_damage_taken_time_to_kill_and_the_mix_of_attacks() {
    let rows = &project().run("sweep a --vary health=3,100 --seeds 2 --json").json()["rows"];
    assert_eq!(
        [&rows[0]["damage_taken"]["median"], &rows[1]["damage_taken"]["median"]],
        [2.0, 8.0]
    );
    assert_eq!([&rows[0]["killed"], &rows[1]["killed"]], [2, 0]);
    assert!((rows[0]["time_to_kill"]["median"].as_f64().unwrap() - 1.4).abs() < 0.02);
    assert_eq!(rows[1]["attacks"], json!({ "pellet": 2, "stab": 8 }));
}

#[test]
fn a_short_tell_hits_a_bot_with_human_reactions_and_a_long_one_does_not() {
    let sweep = "sweep tell --set strikes=false --vary tell=0.15,0.45 --seeds 4 --json";
    let rows = &TempFolder::new(&[]).run(sweep).json()["rows"];
    let hit_percent = |row: usize| rows[row]["measures"]["hit_percent"]["median"].as_f64().unwrap();
    assert!(hit_percent(0) > 80.0 && hit_percent(1) < 10.0, "{rows}");
}

#[test]
fn a_wrong_file_of_attacks_is_refused_with_its_line_and_cause() {
    let folder = project();
    for (from, to, line, cause) in [
        ("startup: 0.4", "startup: -1", 4, "startup"),
        ("startup: 0.4", "startp: 0.4", 4, "did you mean `startup`?"),
        ("startup: 0.4", "startup: NaN", 4, "startup"),
        ("Arc(", "Cone(", 4, "Cone"),
        ("degrees: 360", "degrees: 400", 4, "from 0 to 360"),
        ("damage: 2", r#"gun: (projectile: "pelet")"#, 4, "did you mean `pellet`?"),
        ("lifetime: 4", r#"script: "nobody""#, 7, "there is no script `nobody`"),
        ("lifetime: 4", "pierces: -1", 7, "whole number"),
        ("lifetime: 4)", r#"lifetime: 4), (name: "pellet")"#, 7, "pellet"),
        ("version: 1", "version: 2", 2, "version"),
    ] {
        folder.write("content/attacks.ron", ATTACKS.replace(from, to));
        let expected = [&format!("content/attacks.ron:{line}:"), cause];
        folder.run("check").assert_exit(1, &expected);
        folder.run("run a").assert_exit(2, &expected);
    }
}

#[test]
fn an_entry_takes_the_place_of_the_built_in_one_with_its_name_and_the_others_stay() {
    let folder = project();
    folder.write(
        "content/attacks.ron",
        r#"(attacks: [(name: "stab"), (name: "slam", damage: 7, shape: Circle(radius: 3))])"#,
    );
    folder.write(
        "scripts/a.lua",
        state_script("if me.time == 0 then me:act('slam') me:act('shoot', vec(0, 0)) end"),
    );
    assert_eq!(
        folder.run("run a --seconds 0.5 --json").json()["players"]["player"]["damage_taken"],
        8.0
    );
}

#[test]
fn an_expectation_reads_memory_and_a_slot_that_is_not_there_is_an_error() {
    let folder = project();
    folder.write("scripts/a.lua", state_script("mem.n += 1"));
    let expect = |lua: &str| {
        folder.write(
            "content/a.ron",
            format!(
                r#"(enemies: [(script: "a")], seconds: 1, expect: [Eventually(lua: "{lua}")])"#
            ),
        );
        folder.run("test")
    };
    expect("memory('a').n == 60 and body('a').state == state('a')").assert_exit(0, &[]);
    expect("memory('a').n == 61").assert_exit(1, &["n = 60"]);
    assert!(
        expect("memory('a').missing == nil").stderr.contains("`missing` is not in the memory of a")
    );
}

#[test]
fn a_vocabularys_own_action_stays_a_timer_though_a_built_in_attack_has_its_name() {
    let folder = TempFolder::new(&[
        (
            "content/game.ron",
            r#"(actions: [(name: "bash", seconds: 0.1), (name: "slam", takes: [Number], seconds: 0.1)])"#,
        ),
        ("content/a.ron", r#"(player: (health: 9), enemies: [(script: "a", at: (-2, 0))])"#),
        (
            "scripts/a.lua",
            &state_script("if me.time == 0 then me:act('bash') me:act('slam', 5) end"),
        ),
    ]);
    assert_eq!(
        folder.run("run a --seconds 2 --json").json()["players"]["player"]["damage_taken"],
        5.0
    );
}

#[test]
fn a_new_project_can_run_a_cookbook_fighter_as_it_is() {
    let folder = TempFolder::new(&[
        ("scripts/fencer.lua", include_str!("../../../scripts/fencer.lua")),
        ("scripts/shieldbearer.lua", include_str!("../../../scripts/shieldbearer.lua")),
        (
            "content/a.ron",
            r#"(player: (health: 9), enemies: [(script: "shieldbearer", at: (-2, 0))])"#,
        ),
    ]);
    folder.run("new .").assert_exit(0, &["content/attacks.ron"]);
    folder.run("check").assert_exit(0, &["0 problems"]);
    assert_eq!(
        folder.run("run a --seconds 2 --json").json()["players"]["player"]["damage_taken"],
        2.0
    );
}

#[test]
fn a_scripts_name_with_a_hash_stands_for_the_bodies_that_are_spawned_with_it() {
    let scenario = r#"(enemies: [(script: "a")], seconds: 1, schedule: [(time: 0, set: {"b#.health": 7, "b#.force": 2})], expect: [
        Enters(who: "b#", state: "run"),
        Eventually(lua: "bodies('b#')[2] ~= nil and bodies('b#')[2].health == 7 and memory(bodies('b#')[2]).n == 2"),
    ])"#;
    let folder = TempFolder::new(&[
        ("content/a.ron", scenario),
        ("scripts/a.lua", &state_script("if me.time < 0.02 then me:spawn('b', vec(9, 9)) end")),
        ("scripts/b.lua", &state_script("mem.n = p.force")),
    ]);
    folder.run("test").assert_exit(0, &["1 passed"]);
    folder.run("run a --set b.force=1").assert_exit(2, &["write `b#`"]);
    folder.run("run a --set b#.forse=1").assert_exit(2, &["did you mean `force`?"]);
}
