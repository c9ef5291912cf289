//! Messages, blackboards, tokens, slots and directors.

use lurcher::{Config, Limits, Scripts};

use crate::host::{ENEMY, Host, behavior};

/// Enemies 1, 2 and 3, which all run `code`.
fn pack(code: &str, more: &str) -> Host {
    let mut host = Host::of("", &format!("function e.states.run(me) {code} end {more}"));
    [2, 3].into_iter().for_each(|id| host.add(id, "enemy"));
    host
}

#[test]
fn a_message_and_the_blackboard_reach_the_group_on_the_next_tick() {
    let code = "if me.time == 0 then me:share('last', me.name) if me.name == '#1' then me:send('hi', { 7 }) end end print(me:shared('last'))";
    let mut host = pack(
        code,
        "function e.on.message(me, p, mem, m) print(me, m.name, m.value[1], m.from) end",
    );
    host.ai.set_group(3, Some("other")).unwrap();
    assert_eq!(host.ticks(2).said(), ["nil", "nil", "nil", "#2", "#2 hi 7 #1", "#2", "#3"]);
}

#[test]
fn tokens_go_round_in_order_of_waiting() {
    let mut host = pack("if me:take_token('a', 1) then print(me) me:drop_token('a') end", "");
    assert_eq!(host.ticks(6).said(), ["#1", "#2", "#3", "#1", "#2"]);
}

#[test]
fn a_token_and_a_slot_are_freed_when_their_holder_dies_faults_or_restarts() {
    let ends: [fn(&mut Host); 4] = [
        |host| _ = host.frame.bodies.remove(1),
        |host| _ = host.ai.detach(ENEMY),
        |host| host.frame.bodies[1].mass = 9.0,
        |host| host.ai.set_group(ENEMY, Some("other")).unwrap(),
    ];
    for end in ends {
        let code = "assert(me.mass < 9) local a, b = me:take_token('a', 1), me:slot(me:nearest('player'), 1, 2) if a and b then print(me, b) end";
        let mut host = pack(code, "");
        assert_eq!(host.ticks(3).said(), ["#1 vec(32, 40)"; 2]);
        end(&mut host);
        assert!(
            host.ticks(2).ai.take_diagnostics().iter().any(|line| line.message == "#2 vec(32, 40)")
        );
    }
    let mut host = pack("me:take_token('a', 1)", "");
    host.ticks(2).ai.restart(ENEMY).unwrap();
    assert_eq!(host.ticks(1).ai.inspect(2).unwrap().tokens().collect::<Vec<_>>(), ["a"]);
}

#[test]
fn each_gets_the_nearest_slot_that_is_free_and_a_snapshot_keeps_them() {
    let mut host = pack("print(me:slot(me:nearest('player'), 2, 10))", "");
    let saved = serde_json::to_string(&host.ticks(1).ai.snapshot()).unwrap();
    let mut restored =
        pack("local at = me:slot(me:nearest('player'), 2, 10) print(at and math.round(at.x))", "");
    restored.ai.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert_eq!(restored.ticks(1).said(), ["20", "40", "nil"]);
}

#[test]
fn a_crowd_that_floods_messages_meets_a_limit_and_plays_on() {
    let mut host = pack("me:send('a')", "function e.on.message() end");
    (200..500).for_each(|id| host.add(id, "enemy"));
    assert_eq!(
        host.ticks(2).said(),
        [
            "messages and noises are past the limit of 256 to many in one tick, and the rest are dropped"
        ]
    );
}

#[test]
fn a_director_needs_no_body_and_stops_at_the_limit_on_spawns() {
    let director = behavior(
        "body = false",
        "function e.states.run(me) me:set_param('enemy', 'force', 3) me:spawn('hunter', vec(1, 2)) end",
    );
    let mut limits = Limits::default();
    limits.spawn_population = 3;
    let scripts = Scripts::new()
        .with("enemy", crate::host::HUNTER)
        .with("hunter", crate::host::HUNTER)
        .with("director", &director);
    let mut host = Host::with(scripts, Config::default().limits(limits));
    host.ai.attach(50, "director").unwrap();
    let summons = host.ticks(1).ai.decisions().spawn_requests()[0].clone();
    assert_eq!((&*summons.behavior, summons.at.y, summons.by.0), ("hunter", 2.0, 50));
    host.add(2, &summons.behavior);
    assert_eq!(host.tick().unwrap().force.length(), 3.0);
    assert_eq!(host.said(), ["`spawn` is past the limit of 3 enemies, and is dropped"]);
    assert!(host.ai.decisions().spawn_requests().is_empty());
}

#[test]
fn a_full_blackboard_drops_a_write_with_a_note() {
    let mut host =
        pack("me:share(me.name, table.create(4000, 1)) print(me:shared(me.name) ~= nil)", "");
    assert_eq!(
        host.ticks(2).said()[3..],
        [
            "the blackboard is at the limit of 10,000 values, and this is dropped",
            "true",
            "true",
            "false"
        ]
    );
}
