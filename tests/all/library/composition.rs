//! Sequences inside sequences, named steps, parents of states, and what one enemy reads of another.

use lurcher::{Scripts, Value};

use crate::support::{ENEMY, TestGame, load_error, message_with_help};

const SHARED_ATTACK: &str = "local e = behavior { start = 'fight', memory = { log = '' } }
local function attack(name, seconds)
  return sequence {
    step('tell', function(me) me:wait(seconds) end),
    function(me, p, mem) mem.log ..= `{name} ` end,
  }
end
function e.states.rest() end
e.states.fight = sequence { attack('jab', 0.25), step('finisher', attack('hook', 0.5)), 'rest' }
return e";

#[test]
fn one_sequence_serves_two_attacks_with_their_own_arguments() {
    let mut game = TestGame::new(SHARED_ATTACK);
    game.frame.dt = 0.25;
    assert_eq!(game.ticks(1).ai.inspect(ENEMY).unwrap().step_name(), Some("tell"));
    assert_eq!(game.ticks(1).memory("log"), Value::from("jab "));
    assert_eq!(game.ticks(1).memory("log"), Value::from("jab "));
    assert_eq!(game.ticks(1).memory("log"), Value::from("jab hook "));
    assert_eq!(game.ticks(1).state(), "rest");
}

#[test]
fn an_enemy_keeps_its_place_in_a_shared_sequence_through_a_reload_and_a_snapshot() {
    let mut game = TestGame::new(SHARED_ATTACK);
    game.frame.dt = 0.25;
    let saved = serde_json::to_string(&game.ticks(3).ai.snapshot()).unwrap();
    game.reload(
        &SHARED_ATTACK.replace("function e.states.rest", "-- Edited.\nfunction e.states.rest"),
    )
    .unwrap();
    assert_eq!(game.ticks(1).memory("log"), Value::from("jab hook "));

    game.ai.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert_eq!(game.ticks(1).memory("log"), Value::from("jab hook "));
}

#[test]
fn a_state_shares_the_handlers_and_always_of_its_parents_from_the_outermost_in() {
    let mut game = TestGame::new(
        "local e = behavior { start = 'chase', memory = { log = '' }, parents = { awake = { 'alert' }, alert = { 'chase' } } }
        function e.states.chase() end
        function e.states.sleep() end
        function e.always(me, p, mem) mem.log ..= 'b' end
        function e.parents.awake.always(me, p, mem) mem.log ..= 'o' end
        function e.parents.alert.always(me, p, mem) mem.log ..= 'i' end
        function e.parents.awake.on.hit(me, p, mem) mem.log ..= '!' return 'sleep' end
        return e",
    );
    assert_eq!(game.ticks(1).memory("log"), Value::from("boi"));
    for _ in 0..2 {
        game.frame.events.push(lurcher::Event::new(ENEMY, "hit"));
        game.ticks(1);
    }
    assert_eq!((game.state(), game.memory("log")), ("sleep", Value::from("boi!bb")));
}

#[test]
fn a_wrong_parent_or_step_is_refused_with_its_cause() {
    for (declaration, code, cause) in [
        ("parents = { alert = { 'chse' } }", "", "did you mean `chase`?"),
        ("parents = { chase = {} }", "", "both a state and a parent"),
        ("parents = { a = { 'chase' }, b = { 'chase' } }", "", "is in both"),
        ("parents = { a = { 'b', 'chase' }, b = { 'a' } }", "", "circle"),
        ("", "e.states.chase = sequence { step('tell') }", "`step` needs a name"),
        (
            "",
            "e.states.chase = sequence { sequence { function() end, 'chase' }, function() end }",
            "never reached",
        ),
    ] {
        let script = format!(
            "local e = behavior {{ {declaration} }}\nfunction e.states.chase() end\n{code}\nreturn e"
        );
        let problem = load_error(&Scripts::new().with("enemy", &script));
        assert!(message_with_help(&problem).contains(cause) && problem.line.is_some(), "{problem}");
    }
}

#[test]
fn another_enemys_state_is_as_the_tick_began_whichever_of_the_two_runs_first() {
    let mut game = TestGame::new(
        "local e = behavior { start = 'a', memory = { log = '' } }
        function e.always(me, p, mem)
          mem.log ..= me:nearby('enemy', 1e6)[1].state
          if me.time > 0 then return 'b' end
        end
        function e.states.a() end
        function e.states.b() end
        return e",
    );
    game.add(ENEMY + 1, "enemy");
    for body in &mut game.frame.bodies[1..] {
        *body = body.clone().with_tag("enemy");
    }
    game.ticks(3);
    for (_, mind) in game.ai.minds() {
        assert_eq!(mind.memory_slot("log"), Some(&Value::from("aab")));
    }
}
