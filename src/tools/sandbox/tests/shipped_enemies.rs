//! Tests that each shipped enemy shows the behavior that it was written to show.

use std::collections::BTreeSet;

use glam::{Vec2, vec2};

use super::*;

impl Sandbox {
    fn is_in(&self, name: &str, state: &str) -> bool {
        self.mind(name).state() == state
    }

    fn fire_at(&mut self, name: &str) {
        self.step(Controls { fire: true, aim: Some(self.at(name)), ..Controls::default() })
            .unwrap();
    }
}

const GUARD: &str = r#"player: (at: (6, 0)), enemies: [(script: "guard", params: {"beat": 0.1})]"#;

#[test]
fn a_guard_reacts_after_its_delay_and_sees_neither_through_a_wall_nor_behind() {
    let fields = GUARD.replace("0.1", "30");
    let mut open = play("", &fields, "");
    assert!(open.run(24).is_in("guard", "patrol") && open.run(1).is_in("guard", "chase"));
    assert!(
        !play("walls: [(min: (3, -99), max: (4, 99))]", &fields, "")
            .until(300, |sandbox| sandbox.is_in("guard", "chase"))
    );
    assert!(
        !play("", &fields.replace("(6, 0)", "(-3, 0)"), "")
            .until(300, |sandbox| sandbox.is_in("guard", "chase"))
    );
}

#[test]
fn a_guard_investigates_a_noise_searches_and_gives_up() {
    let mut sandbox = play("", &GUARD.replace("(6, 0)", "(0, -12)"), "");
    sandbox
        .step(Controls { fire: true, aim: Some(vec2(0.0, -99.0)), ..Controls::default() })
        .unwrap();
    sandbox.put("player", (500.0, 0.0));
    assert!(sandbox.run(1).is_in("guard", "investigate"));
    assert!(
        sandbox.until(300, |sandbox| sandbox.is_in("guard", "search"))
            && sandbox.at("guard").distance(vec2(0.0, -12.0)) < 1.5
    );
    assert!(sandbox.run(239).is_in("guard", "search") && sandbox.run(3).is_in("guard", "patrol"));
}

#[test]
fn a_charger_stands_still_while_it_warns_and_keeps_to_its_line() {
    let fields = r#"player: (at: (8, 0), health: 9), enemies: [(script: "charger")]"#;
    let mut still = play("", fields, "");
    assert!(
        still.run(36).at("charger").x < 0.1
            && still.mind("charger").actions().next().unwrap().name == "wind_up"
    );
    assert_eq!(still.run(40).health("player"), 7.0);
    let mut dodged = play("", fields, "");
    dodged.run(20).put("player", (8.0, 2.0));
    assert!(
        dodged.run(80).at("charger").distance(vec2(13.1, 0.0)) < 0.3 && dodged.catches().count == 0
    );
}

#[test]
fn a_sniper_keeps_its_range_and_hits_a_runner_far_more_by_leading() {
    let play = |pilot: &str, leads: bool| {
        let fields = format!(
            r#"player: (health: 99, mass: 50, drag: 75, force: 300, pilot: {pilot}), enemies: [(script: "sniper", at: (0, 6), params: {{"leads": {leads}}})]"#
        );
        let mut sandbox = play("", &fields, "");
        sandbox.run(600);
        sandbox
    };
    let still = play("Keyboard", true);
    assert!((8.9..11.1).contains(&still.at("sniper").distance(still.at("player"))));
    let [led, straight] = [true, false]
        .map(|leads| 99.0 - play("Timeline([(time: 0, stick: (1, 0))])", leads).health("player"));
    assert!(led >= 6.0 && led > straight * 2.0, "{led} {straight}");
}

#[test]
fn a_pack_surrounds_takes_turns_and_never_has_more_attackers_than_tokens() {
    let mut pack = shipped("pack", 0);
    pack.world.entities[0].health = None;
    let mut strikers = BTreeSet::new();
    let mut most_at_once = 0;
    let mut quadrants = [false; 4];
    for tick in 0..1800 {
        let sandbox = pack.run(1);
        let striking: Vec<_> = sandbox
            .runtime
            .minds()
            .filter(|(_, mind)| mind.state() == "strike")
            .map(|(id, _)| id)
            .collect();
        most_at_once = most_at_once.max(striking.len());
        for offset in striking
            .iter()
            .map(|id| sandbox.entity(*id).unwrap().body.position - sandbox.at("player"))
            .filter(|offset| offset.length() > 3.0)
        {
            quadrants[usize::from(offset.x > 0.0) + 2 * usize::from(offset.y > 0.0)] = true;
        }
        if tick % 200 == 0
            && let Some(holder) = striking.first()
        {
            sandbox
                .world
                .entities
                .iter_mut()
                .find(|entity| entity.body.id == *holder)
                .unwrap()
                .die(tick);
            sandbox.runtime.restart(*holder).unwrap();
        }
        strikers.extend(striking);
    }
    assert_eq!((most_at_once, strikers.len(), quadrants), (2, 6, [true; 4]));
}

#[test]
fn a_hit_on_the_alpha_scatters_the_pack() {
    let mut pack = shipped("pack", 0);
    pack.run(1).change(SandboxChange::Send(lurcher::Event::new(BodyId::from_name("alpha"), "hit")));
    assert!(pack.run(2).is_in("wolf.3", "scatter") && pack.is_in("alpha", "flank"));
    assert_eq!(
        (pack.param("alpha", "lunge"), pack.named("alpha").body.speed, pack.health("alpha")),
        (14.into(), 7.0, 6.0)
    );
}

#[test]
fn a_flock_comes_to_fly_alike_and_keeps_apart() {
    // Returns how well the headings agree, from 0 to 1, and how many birds have more than one neighbor.
    let measure = |alignment: u32| {
        let fields = format!(
            r#"player: None, enemies: [(script: "bird", count: 30, params: {{"alignment": {alignment}, "cohesion": {}}})]"#,
            alignment as f32 / 2.0
        );
        let mut sandbox = play("", &fields, "");
        let birds: Vec<_> =
            sandbox.run(900).entities().iter().map(|bird| bird.body.clone()).collect();
        let near = |bird: &lurcher::Body, meters| {
            birds.iter().filter(|other| other.position.distance(bird.position) < meters).count() - 1
        };
        assert!(birds.iter().all(|bird| near(bird, 0.41) == 0));
        (
            birds.iter().map(|bird| bird.velocity.normalize()).sum::<Vec2>().length() / 30.0,
            birds.iter().filter(|bird| near(bird, 3.0) > 1).count(),
        )
    };
    let flock = measure(1);
    let strangers = measure(0);
    assert!(flock.1 >= 25 && strangers.1 < 10 && flock.0 > strangers.0, "{flock:?} {strangers:?}");
}

#[test]
fn a_bat_wakes_only_when_it_sees_someone_and_then_swoops() {
    let mut bats = shipped("bats", 0);
    assert!(bats.until(600, |sandbox| sandbox.catches().count > 0) && bats.seconds() > 2.5);
    assert!(bats.is_in("far", "roost") && bats.at("far").distance(vec2(11.0, 12.0)) < 0.01);
}

const BOSS: &str = r#"player: (at: (3, 0), health: 99, mass: 999), enemies: [(script: "boss")]"#;

#[test]
fn a_stagger_cancels_the_combo() {
    assert_eq!(play("", BOSS, "").run(90).health("player"), 97.0);
    let mut staggered =
        play("", &format!(r#"{BOSS}, schedule: [(time: 0.75, send: {{"boss": "stagger"}})]"#), "");
    assert_eq!(staggered.run(45).running_actions()[0].action.name.as_ref(), "slash");
    assert!(staggered.run(1).is_in("boss", "dazed") && staggered.running_actions().is_empty());
    assert_eq!(staggered.run(80).health("player"), 99.0);
}

#[test]
fn shots_stagger_the_boss_and_bring_on_its_second_phase() {
    let mut sandbox = play("", BOSS, "");
    let mut states = BTreeSet::new();
    while sandbox.health("boss") > 8.0 {
        sandbox.fire_at("boss");
        states.insert((
            sandbox.mind("boss").memory_slot("phase").unwrap().to_string(),
            sandbox.mind("boss").state().to_owned(),
        ));
    }
    assert!(
        states.contains(&("1".into(), "dazed".into()))
            && states.contains(&("2".into(), "smash".into())),
        "{states:?}"
    );
}

#[test]
fn a_reload_and_a_snapshot_in_mid_sequence_both_carry_on() {
    let mut undisturbed = play("", BOSS, "");
    let mut disturbed = play("", BOSS, "");
    assert_eq!(disturbed.run(45).mind("boss").step(), Some((2, 5)));
    let scripts = Scripts::built_in();
    let edited = format!("-- edited\n{}", scripts.text("boss.lua").unwrap());
    assert_eq!(
        disturbed.runtime.reload(&scripts.with("boss", &edited)).files,
        ["<built-in>/scripts/boss.lua"]
    );
    let saved = serde_json::to_string(&disturbed.run(15).runtime.snapshot()).unwrap();
    disturbed.runtime.restart(BodyId::from_name("boss")).unwrap();
    disturbed.runtime.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert_eq!(disturbed.run(140).hash(), undisturbed.run(200).hash());
}

#[test]
fn a_director_spawns_wolves_and_eases_off_for_a_hurt_player() {
    let mut sandbox = shipped("director", 0);
    assert_eq!(
        sandbox.run(200).entities().iter().filter(|entity| entity.body.has_tag("wolf")).count(),
        3
    );
    assert_eq!(sandbox.param("wolf#1", "attackers"), 2.into());
    sandbox.world.entities[0].set_health(Some(3.0));
    assert_eq!(sandbox.run(45).param("wolf#1", "attackers"), 1.into());
    sandbox.world.entities[2].die(0);
    sandbox.apply_scenario(sandbox.scenario().clone());
    assert_eq!(sandbox.runtime.mind_count(), 3);
}

#[test]
fn the_three_dodgers_flee_circle_and_juke() {
    let path = |style: &str| {
        let fields = format!(
            r#"player: (pilot: Script("dodger"), params: {{"style": "{style}"}}), enemies: [(script: "test", at: (-3, 0))]"#
        );
        play("", &fields, "").run(if style == "circle" { 600 } else { 40 }).at("player")
    };
    let [flee, circle, juke] = ["flee", "circle", "juke"].map(path);
    assert!(
        flee.x > 1.5 && flee.y == 0.0 && (circle.length() - 8.0).abs() < 1.5 && juke.y.abs() > 1.5,
        "{flee} {circle} {juke}"
    );
}

#[test]
fn every_shipped_scenario_plays_without_a_fault() {
    for scenario in Project::built_in().scenarios() {
        assert!(shipped(&scenario.stem(), 1).run(600).runtime.mind_count() > 0);
    }
}
