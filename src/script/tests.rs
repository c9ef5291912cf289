//! Checks that hold for every primitive. Most tests of scripts are in `tests/`, and use the public API.

use super::{bind::all_defs, context::Effect, primitives::declare::PrimitiveDef};
use crate::{
    Attacks, Body, Config, Frame, Kind, Level, Node, PatrolPath, Runtime, Scripts, Severity, View,
    Vocabulary, Wall,
};

/// A new primitive needs a use in a new frozen script, so that it goes on working in later versions.
#[test]
fn a_frozen_script_uses_every_primitive() {
    let frozen = concat!(
        include_str!("../../tests/frozen/scripts/every_word_v1.lua"),
        include_str!("../../tests/frozen/scripts/platformer_v1.lua"),
        include_str!("../../tests/frozen/scripts/routes_v1.lua"),
        include_str!("../../tests/frozen/scripts/movement_v1.lua"),
        include_str!("../../tests/frozen/fight/scripts/fight_v1.lua"),
        include_str!("../../tests/frozen/fight/scripts/seeker_v1.lua"),
    );
    let code = frozen.lines().map(|line| line.split_once("--").map_or(line, |(code, _)| code));
    let words: Vec<_> =
        code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    for def in all_defs() {
        assert!(words.contains(&def.name), "{}", def.name);
    }
}

/// Returns a behavior that runs the primitive's example, at file level or in a step of a sequence.
fn script_with_example(def: &PrimitiveDef) -> String {
    let is_for_file_level =
        matches!(def.result_type, "Param" | "Behavior" | "State") || def.name == "require";
    let (top, step) = if is_for_file_level { (def.example, "") } else { ("", def.example) };
    format!(
        "{top}\nreturn behavior {{ states = {{ run = sequence {{ function(me)
            local player, node = me:nearest('player'), me:node('top')\n{step}\nend }} }} }}"
    )
}

#[test]
fn every_example_runs_and_uses_its_primitive() {
    let vocabulary = Vocabulary::new()
        .with_action("slash", &[Kind::Number], 1.0)
        .with_settable_field("invulnerable", Kind::Bool, false);
    let attacks: Attacks = serde_json::from_str(
        r#"{"attacks": [{"name": "stab"}], "projectiles": [{"name": "pellet"}]}"#,
    )
    .unwrap();
    for def in all_defs() {
        let scripts = Scripts::new()
            .with("example", &script_with_example(def))
            .with("lib/aim", "return {}")
            .with("hunter", include_str!("../../scripts/hunter.lua"))
            .with_vocabulary(vocabulary.clone())
            .with_attacks(attacks.clone());
        let mut level = Level::new(View::Platformer);
        level.walls.push(Wall::new((-9.0, -1.0), (9.0, 0.0)));
        level.nodes.push(Node::new("top", (5.0, 0.0)));
        level.paths.push(PatrolPath::new("rounds", vec![(1.0, 0.0).into(), (5.0, 0.0).into()]));
        let player = Body::new(2, (3.0, 4.0)).with_tag("player");

        let mut ai = Runtime::new(Config::default()).unwrap();
        ai.load(&scripts).unwrap();
        ai.set_level(level).unwrap();
        ai.attach(1, "example").unwrap();
        ai.tick(&Frame::new(0.1).with_body(Body::new(1, (0.0, 0.0))).with_body(player)).unwrap();

        let mut errors = ai.take_diagnostics();
        errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
        assert_eq!(errors, [], "{}", def.name);
        assert!(def.example.contains(def.name), "{}", def.name);
    }
}

#[test]
fn a_primitive_has_the_effect_class_of_its_context() {
    let effect = |name| all_defs().find(|def| def.name == name).unwrap().effect;
    assert_eq!(["distance_to", "predict"].map(effect), [Effect::Pure; 2]);
    assert_eq!(["nearest", "push_toward"].map(effect), [Effect::OwnMind; 2]);
    assert_eq!(["send", "route"].map(effect), [Effect::Shared; 2]);
    assert_eq!(["can_see", "follow"].map(effect), [Effect::Game; 2]);
}

#[test]
fn an_unknown_name_in_a_library_is_reported_with_the_library() {
    let mut ai = Runtime::new(Config::default()).unwrap();
    let error = ai.load(&Scripts::new().with("typo", "return math.flor(1.5)")).unwrap_err();
    assert!(error.to_string().contains("`flor` is not in `math`"), "{error}");
}
