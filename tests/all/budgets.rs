//! What stops a call depends on the script alone: not on the machine, nor on other enemies, nor on its size.

use std::time::Duration;

use lurcher::{Call, Config, Game, Kind, Limits, Scripts, Value, Vocabulary};

use crate::{
    host::{ENEMY, Host, state},
    program::Folder,
};

/// Stops for longer than a call once could take, as at a breakpoint.
struct Debugged;

impl Game for Debugged {
    fn call(&mut self, _: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        std::thread::sleep(Duration::from_millis(300));
        Ok(true.into())
    }
}

#[test]
fn a_pause_in_mid_call_parks_no_one() {
    let words = Vocabulary::new().with_function("pause", &[], Kind::Bool, false);
    let script = state("for _ = 1, 500 do end me:pause() for _ = 1, 500 do end mem.n += 1");
    let mut host =
        Host::with(Scripts::new().with("enemy", &script).with_vocabulary(words), Config::default());
    host.ai.tick_with(&host.frame, &mut Debugged).unwrap();
    assert_eq!((host.said(), host.slot("n")), (vec![], Value::from(1)));
}

#[test]
fn slow_steps_are_stopped_at_the_same_turn_in_every_run() {
    // A step counts as 4,000,024 / 64 ns, the size of such a string with its header. 250 ms hold 4,000 of
    // those, and a turn that prints costs about 100 steps at once, which count as no more than 64.
    let code = "local a, b = ('a'):rep(4e6), ('a'):rep(4e6 - 1) .. 'b'
                for turn = 1, 1e9 do if turn % 1000 == 0 then print(turn) end local _ = a < b end";
    let mut host = Host::new(&state(code));
    let said: Vec<_> =
        host.ticks(1).ai.take_diagnostics().into_iter().map(|line| line.message).collect();
    assert_eq!(
        said,
        ["1000", "2000", "3000", "stopped at the limit of 250 ms of reckoned work in one call"]
    );
}

#[test]
fn a_long_string_from_file_level_counts_too() {
    let script =
        format!("local A, B = ('a'):rep(1e6), ('a'):rep(1e6 + 1) {}", state("while A < B do end"));
    assert!(Host::new(&script).ticks(1).fault().starts_with("3: stopped at the limit of 250 ms"));
}

#[test]
fn a_call_with_steps_to_spare_still_ends() {
    let mut limits = Limits::default();
    (limits.call_steps, limits.call_millis) = (u32::MAX, 1);
    let scripts = Scripts::new().with("enemy", &state("while true do end"));
    let mut host = Host::with(scripts, Config::default().limits(limits));
    assert!(host.ticks(1).fault().starts_with("3: stopped at the limit of 1 ms"));
}

#[test]
fn an_enemy_within_its_limits_waits_for_those_that_overrun_and_is_not_parked() {
    let mut host =
        Host::new(&state("while me.name ~= '#99' do end for _ = 1, 150000 do end mem.n += 1"));
    (2..=20).chain([99]).for_each(|id| host.add(id, "enemy"));
    let healthy = |host: &Host| {
        let mind = host.ai.inspect(99).unwrap();
        (mind.fault().is_some(), mind.memory_slot("n").unwrap().as_number().unwrap(), mind.time())
    };
    assert_eq!(
        (host.ticks(1).ai.take_diagnostics().len(), healthy(&host)),
        (16, (false, 0.0, 0.0))
    );
    assert_eq!((host.ticks(1).ai.take_diagnostics().len(), healthy(&host)), (4, (false, 1.0, 0.0)));
    assert!(host.ai.inspect(ENEMY).unwrap().fault().is_some());
}

/// Calls each function of `math`, `vector` and `bit32` by name, so that the compiler may inline it, and each
/// operator. It keeps a checksum of the results of each, by their exact digits.
fn every_builtin() -> String {
    let math = "abs acos asin atan atan2 ceil clamp cos cosh deg exp floor fmod frexp isfinite isinf isnan ldexp lerp log \
                log10 map max min modf noise pow rad round sign sin sinh sqrt tan tanh";
    let bit32 = "arshift band bnot bor btest bxor byteswap countlz countrz extract lrotate lshift replace rrotate rshift";
    let vector = "abs angle ceil clamp cross dot floor magnitude max min normalize sign";
    let mut expressions =
        vec!["vector.lerp(u, v, c)".to_owned(), "math.map(a, b, c, 1, 9)".to_owned()];
    for arguments in ["a", "a, b", "a, b, c"] {
        expressions.extend(math.split_whitespace().map(|name| format!("math.{name}({arguments})")));
        expressions
            .extend(bit32.split_whitespace().map(|name| format!("bit32.{name}({arguments})")));
    }
    for arguments in ["u", "u, v", "u, v, u * 2"] {
        expressions
            .extend(vector.split_whitespace().map(|name| format!("vector.{name}({arguments})")));
    }
    let operators =
        "a % b; a // b; a ^ b; a ^ 0.5; a ^ 3; a * b + c; a / 3; u * a + v; u / b; u // b; -u";
    expressions.extend(operators.split("; ").map(str::to_owned));
    let cases: String = expressions
        .iter()
        .map(|code| format!("[{code:?}] = function(a, b, c, u, v) return {code} end,\n"))
        .collect();
    format!(
        "local CASES = {{\n{cases}}}
         local ODD = {{ 0, -0, 1, -1, 0.5, 31, 2 ^ 32 + 1, -2 ^ 40, math.huge, 0 / 0 }}
         local e = behavior {{ memory = {{ sums = {{}} }} }}
         function e.states.run(me, p, mem)
           local function pick() return if math.random() < 0.3 then ODD[math.random(#ODD)] else math.random() * 20 - 8 end
           local a, b, c = pick(), pick(), pick()
           local u, v = vector.create(a, b, 0), vector.create(c, pick(), 0)
           for name, case in CASES do
             local fine, result = pcall(case, a, b, c, u, v)
             local sum = mem.sums[name] or 0
             for _, byte in {{ (if fine then tostring(result) else ''):byte(1, -1) }} do sum = (sum * 31 + byte) % 1e9 end
             mem.sums[name] = sum
           end
         end
         return e"
    )
}

fn padded(script: &str) -> String {
    format!("{script}\n--{}", "x".repeat(300_000))
}

#[test]
fn no_builtin_depends_on_the_size_of_its_script() {
    let [small, large] = [every_builtin(), padded(&every_builtin())].map(|script| {
        let mut host = Host::new(&script);
        assert_eq!(host.ticks(200).said(), [""; 0]);
        let Value::Table(sums) = host.slot("sums") else { panic!() };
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
    let script = state(
        "for turn = 1, 1e9 do if turn % 7 == 0 then mem.n = math.max('1', turn) end if turn > 170000 then print(turn) end end",
    );
    let [small, large] = [script.clone(), padded(&script)]
        .map(|script| Host::new(&script).ticks(1).ai.take_diagnostics());
    assert!(small.len() > 1 && small == large);
}

#[test]
fn why_agrees_with_the_run_on_every_builtin() {
    let folder = Folder::new(&[
        ("scripts/e.lua", &every_builtin()),
        ("content/s.ron", "(enemies: [(script: \"e\", at: (9, 0))])"),
    ]);
    folder.run("run s --seconds 0.2 --record s.rec").expect(0, &[]);
    for tick in 0..12 {
        let replay = format!("replay s.rec --why e --at {}", f64::from(tick) / 60.0);
        folder.run(&replay).expect(0, &["Every tick came out as it was recorded."]);
    }
}

#[test]
fn a_recording_plays_under_the_limits_of_its_game() {
    let (folder, mut limits) = (Folder::new(&[]), Limits::default());
    limits.call_steps = 400_000;
    let script = state("for _ = 1, 300000 do end mem.n += 1");
    let mut host =
        Host::with(Scripts::new().with("enemy", &script), Config::default().limits(limits));
    host.ai.start_recording(std::fs::File::create(folder.path("game.rec")).unwrap()).unwrap();
    host.ticks(2).ai.stop_recording().unwrap();
    folder
        .run("replay game.rec --why 1 --at 0.25")
        .expect(0, &["Every tick came out", "mem.n went from 1 to 2"]);
}

#[test]
fn a_divergence_names_its_cause_and_not_the_platform() {
    let (folder, mut limits) = (Folder::new(&[]), Limits::default());
    limits.call_steps = 100_000_000;
    let script = state("for _ = 1, 4000000 do end mem.n += 1");
    let mut host =
        Host::with(Scripts::new().with("enemy", &script), Config::default().limits(limits));
    host.ai.start_recording(std::fs::File::create(folder.path("game.rec")).unwrap()).unwrap();
    host.ticks(1).ai.stop_recording().unwrap();
    let ran = folder.run("replay game.rec");
    ran.expect(1, &["It diverged at tick 0. The game had raised a limit"]);
    assert!(!ran.out.contains("platform"));
}
