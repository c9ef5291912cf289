//! Thinking less often, and sleeping. A tick here is a quarter of a second.

use lurcher::{ActionStatus, Event, Scripts, Value, Vec2};

use crate::host::{ENEMY, Host, behavior, refusal, words};

/// `mem.n` counts its thoughts.
fn counting(parts: &str, code: &str) -> Host {
    Host::of(
        &format!("start = 'run', memory = {{ n = 0, dt = 0 }}, params = {{ k = 1 }}, {parts}"),
        &format!(
            "function e.states.run(me, p, mem) mem.n += 1 mem.dt += me.dt {code} end function e.states.other(me, p, mem) mem.n += 100 end"
        ),
    )
}

fn thoughts(host: &mut Host, ticks: usize) -> f64 {
    let before = host.slot("n").as_number().unwrap();
    host.ticks(ticks).slot("n").as_number().unwrap() - before
}

#[test]
fn a_rate_is_kept_and_no_time_is_lost() {
    let mut host = counting("think_rate = 1", "");
    assert_eq!((thoughts(&mut host, 1), thoughts(&mut host, 40)), (1.0, 10.0));
    host.ai.set_think_rate(ENEMY, Some(2.0)).unwrap();
    assert_eq!(thoughts(&mut host, 40), 20.0);
    host.ai.set_think_rate(ENEMY, Some(1000.0)).unwrap();
    assert_eq!((thoughts(&mut host, 4), host.slot("dt")), (4.0, Value::Number(85.0 * 0.25)));
    host.ai.restart(ENEMY).unwrap();
    assert_eq!(host.ai.inspect(ENEMY).unwrap().think_rate(), Some(1000.0));
}

#[test]
fn thoughts_are_spread_evenly_over_ticks() {
    let mut host = counting("think_rate = 0.4", "me:impulse(vec(1, 0))");
    (1000..1999).for_each(|id| host.add(id, "enemy"));
    host.tick();
    for _ in 0..20 {
        let thinking = host
            .ticks(1)
            .ai
            .decisions()
            .intents()
            .filter(|(_, intent)| intent.impulse.x > 0.0)
            .count();
        assert!((95..=105).contains(&thinking), "{thinking}");
    }
}

#[test]
fn a_held_intent_repeats_its_force_and_velocity_and_nothing_that_happens_once() {
    let mut host = counting(
        "",
        "me:push(vec(1, 2)) me:move(vec(3, 0)) me:impulse(vec(5, 0)) me:jump(1) me:act('wind_up') me:sleep(1)",
    );
    let (first, held) = (host.tick().unwrap(), host.tick().unwrap());
    assert_eq!((first.impulse.x, first.jump, first.actions().len()), (5.0, Some(1.0), 1));
    assert_eq!((held.force, held.velocity), (Vec2::new(1.0, 2.0), Some(Vec2::new(3.0, 0.0))));
    assert_eq!((held.impulse.x, held.jump, held.actions().len()), (0.0, None, 0));
    assert_eq!((thoughts(&mut host, 2), thoughts(&mut host, 1)), (0.0, 1.0));
    host.frame.report(first.actions()[0].id, ActionStatus::Done);
    assert_eq!(thoughts(&mut host, 1), 1.0);
}

#[test]
fn a_sleeper_wakes_for_an_event_a_param_or_an_edit() {
    let mut host = counting("", "me:sleep()");
    assert_eq!(thoughts(&mut host, 99), 1.0);
    assert!(host.ai.inspect(ENEMY).unwrap().is_asleep());
    host.frame.events.push(Event::new(ENEMY, "hit"));
    assert_eq!((thoughts(&mut host, 1), thoughts(&mut host, 9)), (1.0, 0.0));
    for woken in [1.0, 0.0] {
        host.ai.set_param(ENEMY, "k", 2).unwrap();
        assert_eq!(thoughts(&mut host, 9), woken);
    }
    host.reload(&behavior(
        "memory = { n = 0 }",
        "function e.states.run(me, p, mem) mem.n += 1 end",
    ))
    .unwrap();
    assert_eq!(thoughts(&mut host, 9), 9.0);
}

#[test]
fn a_change_of_state_wakes_it_on_the_next_tick() {
    let mut host = counting("think_rate = 0.01", "me:sleep() return 'other'");
    assert_eq!(
        (thoughts(&mut host, 1), thoughts(&mut host, 1), thoughts(&mut host, 9)),
        (1.0, 100.0, 0.0)
    );
}

#[test]
fn a_slot_outlasts_the_ticks_between_thoughts_and_so_does_a_restore() {
    let mut host = counting(
        "think_rate = 1",
        "if me:slot(me:nearest('player'), 4, 2) then me:push(vec(1, 0)) end",
    );
    let saved = serde_json::to_string(&host.ticks(6).ai.snapshot()).unwrap();
    assert_eq!(host.ticks(9).tick().unwrap().force.x, 1.0);
    let hash = host.ai.hash();
    host.ai.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert_eq!(host.ticks(10).ai.hash(), hash);
}

#[test]
fn a_rate_out_of_range_is_refused() {
    let script = behavior("think_rate = 0", "function e.states.run() end");
    assert!(words(&refusal(&Scripts::new().with("e", &script))).contains("from 0.01 to 1,000"));
    assert!(counting("", "").ai.set_think_rate(ENEMY, Some(f32::NAN)).is_err());
}
