//! The limits on the work of one call. Where a call is stopped depends only on what its script
//! does: not on the machine, on other enemies, or on the size of the script's file.

use std::time::Duration;

use lurcher::{Call, Config, Game, Kind, Limits, Scripts, Value, Vocabulary};

use crate::support::{ENEMY, TestGame, every_builtin_script, state_script};

/// A game whose function pauses for longer than a call's limit of 250 ms, as it would at a
/// breakpoint.
struct PausingGame;

impl Game for PausingGame {
    fn call(&mut self, _: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        std::thread::sleep(Duration::from_millis(300));
        Ok(true.into())
    }
}

#[test]
fn a_pause_in_mid_call_parks_no_one() {
    let vocabulary = Vocabulary::new().with_function("pause", &[], Kind::Bool, false);
    let script = state_script("for _ = 1, 500 do end me:pause() for _ = 1, 500 do end mem.n += 1");
    let mut game = TestGame::with_scripts(
        Scripts::new().with("enemy", &script).with_vocabulary(vocabulary),
        Config::default(),
    );
    game.ai.tick_with(&game.frame, &mut PausingGame).unwrap();
    assert_eq!((game.take_messages(), game.memory("n")), (vec![], Value::from(1)));
}

#[test]
fn slow_steps_are_stopped_at_the_same_turn_in_every_run() {
    // A step counts as 4,000,024 / 64 ns, the size of such a string with its header. 250 ms hold
    // 4,000 of those, and a turn that prints costs about 100 steps at once, which count as no more
    // than 64.
    let code = "local a, b = ('a'):rep(4e6), ('a'):rep(4e6 - 1) .. 'b'
                for turn = 1, 1e9 do if turn % 1000 == 0 then print(turn) end local _ = a < b end";
    let mut game = TestGame::new(&state_script(code));
    let messages: Vec<_> =
        game.ticks(1).ai.take_diagnostics().into_iter().map(|line| line.message).collect();
    assert_eq!(
        messages,
        ["1000", "2000", "3000", "stopped at the limit of 250 ms of reckoned work in one call"]
    );
}

#[test]
fn a_long_string_from_file_level_counts_too() {
    let script = format!(
        "local A, B = ('a'):rep(1e6), ('a'):rep(1e6 + 1) {}",
        state_script("while A < B do end")
    );
    assert!(
        TestGame::new(&script)
            .ticks(1)
            .take_fault()
            .starts_with("3: stopped at the limit of 250 ms")
    );
}

#[test]
fn a_call_with_steps_to_spare_still_ends() {
    let mut limits = Limits::default();
    (limits.call_steps, limits.call_millis) = (u32::MAX, 1);
    let scripts = Scripts::new().with("enemy", &state_script("while true do end"));
    let mut game = TestGame::with_scripts(scripts, Config::default().limits(limits));
    assert!(game.ticks(1).take_fault().starts_with("3: stopped at the limit of 1 ms"));
}

#[test]
fn an_enemy_within_its_limits_waits_for_those_that_overrun_and_is_not_parked() {
    let mut game = TestGame::new(&state_script(
        "while me.name ~= '#99' do end for _ = 1, 150000 do end mem.n += 1",
    ));
    (2..=20).chain([99]).for_each(|id| game.add(id, "enemy"));
    let healthy = |game: &TestGame| {
        let mind = game.ai.inspect(99).unwrap();
        (mind.fault().is_some(), mind.memory_slot("n").unwrap().as_number().unwrap(), mind.time())
    };
    assert_eq!(
        (game.ticks(1).ai.take_diagnostics().len(), healthy(&game)),
        (16, (false, 0.0, 0.0))
    );
    assert_eq!((game.ticks(1).ai.take_diagnostics().len(), healthy(&game)), (4, (false, 1.0, 0.0)));
    assert!(game.ai.inspect(ENEMY).unwrap().fault().is_some());
}

/// Returns `script` with a comment of 300 kB at its end.
fn padded(script: &str) -> String {
    format!("{script}\n--{}", "x".repeat(300_000))
}

#[test]
fn no_builtin_depends_on_the_size_of_its_script() {
    let [small, large] = [every_builtin_script(), padded(&every_builtin_script())].map(|script| {
        let mut game = TestGame::new(&script);
        assert_eq!(game.ticks(200).take_messages(), [""; 0]);
        let Value::Table(sums) = game.memory("sums") else { panic!() };
        sums
    });
    let differing: Vec<_> = small
        .iter()
        .zip(large.iter())
        .filter(|(a, b)| a != b)
        .map(|((name, _), _)| name.to_string())
        .collect();
    assert_eq!((small.iter().len(), differing), (199, vec![]));
}

#[test]
fn the_count_of_steps_does_not_depend_on_the_size_of_the_script() {
    let script = state_script(
        "for turn = 1, 1e9 do if turn % 7 == 0 then mem.n = math.max('1', turn) end if turn > 170000 then print(turn) end end",
    );
    let [small, large] = [script.clone(), padded(&script)]
        .map(|script| TestGame::new(&script).ticks(1).ai.take_diagnostics());
    assert!(small.len() > 1 && small == large);
}
