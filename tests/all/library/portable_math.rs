//! Scripts must compute the same bits on every platform. `.ci/platforms` runs these tests on Windows and on ARM.

use std::f64::consts::PI;

use lurcher::{Value, Vec2};

use crate::support::{ENEMY, TestGame, behavior_script};

/// Each expression of `a` and `b`, with the value that it must have.
type Case = (&'static str, fn(f64, f64) -> f64);

/// Asserts that a script gives each case's value for 2,000 pairs of numbers between 0 and 10.
fn assert_script_computes(cases: &[Case]) {
    let expressions: Vec<&str> = cases.iter().map(|(expression, _)| *expression).collect();
    let state = format!(
        "function e.states.run(me, p, mem) local a, b = mem.a, mem.b mem.results = {{ {} }} end",
        expressions.join(", ")
    );
    let mut game =
        TestGame::new(&behavior_script("memory = { a = 1, b = 1, results = {} }", &state));
    game.tick();
    for step in 1..=2000 {
        let [a, b] = [0.004_987_1, 0.731_3].map(|stride| (f64::from(step) * stride) % 10.0 + 0.001);
        game.ai.set_memory(ENEMY, "a", a).unwrap();
        game.ai.set_memory(ENEMY, "b", b).unwrap();
        let Value::Table(results) = game.ticks(1).memory("results") else { panic!() };
        assert_eq!(results.iter().len(), cases.len(), "{:?}", game.ai.take_diagnostics());
        for ((expression, expected), (_, found)) in cases.iter().zip(results.iter()) {
            assert_eq!(*found, Value::Number(expected(a, b)), "{expression} for a = {a}, b = {b}");
        }
    }
}

/// Each platform's own C library differs from `libm` in the last bit for some of these numbers.
#[test]
fn luau_takes_its_math_from_libm() {
    assert_script_computes(&[
        ("math.sin(a)", |a, _| libm::sin(a)),
        ("select(2, pcall(math.sin, a)) + 0", |a, _| libm::sin(a)),
        ("math.cos(a)", |a, _| libm::cos(a)),
        ("math.tan(a)", |a, _| libm::tan(a)),
        ("math.asin(a / 11)", |a, _| libm::asin(a / 11.0)),
        ("math.acos(a / 11)", |a, _| libm::acos(a / 11.0)),
        ("math.atan(a)", |a, _| libm::atan(a)),
        ("math.atan2(a, b)", libm::atan2),
        ("math.sinh(a)", |a, _| libm::sinh(a)),
        ("math.cosh(a)", |a, _| libm::cosh(a)),
        ("math.tanh(a)", |a, _| libm::tanh(a)),
        ("math.exp(a)", |a, _| libm::exp(a)),
        ("math.log(a)", |a, _| libm::log(a)),
        ("math.log(a, 2)", |a, _| libm::log2(a)),
        ("math.log10(a)", |a, _| libm::log10(a)),
        ("math.pow(a, b)", libm::pow),
        ("a ^ b", libm::pow),
        ("a ^ 1.7", |a, _| libm::pow(a, 1.7)),
    ]);
}

/// Rust never fuses a multiplication with an addition, and a C++ compiler for ARM does unless it is told not to.
#[test]
fn luau_rounds_after_every_operation() {
    assert_script_computes(&[
        ("(a * 1000) % b", |a, b| a * 1000.0 - (a * 1000.0 / b).floor() * b),
        ("math.lerp(a, b, 0.3)", |a, b| a + (b - a) * 0.3),
        ("vector.dot(vec(a, b), vec(b, 0.7))", |a, b| {
            Vec2::new(a as f32, b as f32).dot(Vec2::new(b as f32, 0.7)).into()
        }),
    ]);
}

#[test]
fn a_number_too_large_for_an_integer_means_the_same_everywhere() {
    assert_script_computes(&[
        ("#('portable'):sub(2, math.huge)", |_, _| 0.0),
        ("bit32.band(1e30, 255)", |_, _| 0.0),
        ("bit32.lrotate(1, math.huge)", |_, _| 1.0),
        ("('%c'):format(math.huge):byte()", |_, _| 0.0),
        ("tonumber(('%%%s%3x'):format(1, 1e22):sub(3), 16)", |_, _| 0.0),
        ("tonumber(('%d'):format(1e22))", |_, _| i64::MIN as f64),
        ("math.ldexp(a, 1e10)", |_, _| 0.0),
        ("math.noise(1e10, a, b) - math.noise(0, a, b)", |_, _| 0.0),
    ]);
}

#[test]
fn the_script_that_calls_every_function_reaches_them_all() {
    let script = include_str!("../../fixtures/math/scripts/every_function.lua");
    let mut game = TestGame::new(script);
    let Value::Table(sums) = game.ticks(100).memory("sums") else { panic!() };
    let keys: Vec<&Value> = sums.iter().map(|(key, _)| key).collect();

    let written_out = keys.iter().filter(|key| key.as_number().is_some()).count();
    assert_eq!(written_out, script.matches("  function(a, b, c, u, v, whole)").count());
    // Luau 0.747 has 35 functions in `math`, without `randomseed`, and 14 in `vector`.
    assert_eq!(keys.len() - written_out, 35 + 14, "{keys:?}");
}

#[test]
fn a_field_does_not_keep_the_sign_of_an_earlier_zero() {
    let mut game = TestGame::from_parts(
        "memory = { angle = 0 }",
        "function e.states.run(me, p, mem) mem.angle = math.atan2(me.health, -1) end",
    );
    for (health, angle) in [(0.0, PI), (-0.0, -PI)] {
        game.frame.bodies[1].set_field("health", health);
        assert_eq!(game.ticks(1).memory("angle"), Value::Number(angle));
    }
}
