//! Lua scripts for tests, and the vocabulary that the shipped scripts are written for.

use lurcher::{Kind, Scripts, Value, Vocabulary};

/// The shipped script that most tests use when they need a real enemy.
pub const HUNTER: &str = include_str!("../../../scripts/hunter.lua");

/// Returns a script whose only state runs `code`, which starts on line 3.
///
/// The script has the param `force`, which is 5, and the memory slots `n` (0), `t` (a table) and
/// `x` (false).
pub fn state_script(code: &str) -> String {
    format!(
        "local e = behavior {{ params = {{ force = 5 }}, memory = {{ n = 0, t = {{}}, x = false }} }}\n\
         function e.states.run(me, p, mem)\n{code}\nend\nreturn e"
    )
}

/// Returns a script that declares the behavior `e` with `parts` between its braces, and then runs
/// `code`, which starts on line 2.
pub fn behavior_script(parts: &str, code: &str) -> String {
    format!("local e = behavior {{ {parts} }}\n{code}\nreturn e")
}

/// Returns the shipped scripts `hunter` and `wolf`, with the sandbox's vocabulary.
///
/// This stands in for `Scripts::built_in`, which needs the feature `project`.
pub fn example_scripts() -> Scripts {
    Scripts::new()
        .with("hunter", HUNTER)
        .with("wolf", include_str!("../../../scripts/wolf.lua"))
        .with_vocabulary(sandbox_vocabulary())
}

/// Returns the part of `content/game.ron` that the tests use, built in Rust so that it needs no feature.
///
/// A test in `library/project` checks that the two agree.
pub fn sandbox_vocabulary() -> Vocabulary {
    Vocabulary::new()
        .with_field("health", Kind::Number, Value::Nil)
        .with_field("damage", Kind::Number, 1)
        .with_field("poise", Kind::Number, Value::Nil)
        .with_field("bolt_speed", Kind::Meters, 18)
        .with_event("stagger", &[])
        .with_action("shoot", &[Kind::Point], 0.0)
        .with_action("wind_up", &[], 0.6)
        .with_action("slash", &[Kind::Number], 0.25)
        .with_action("slam", &[Kind::Number], 0.9)
        .with_function("is_loaded", &[], Kind::Bool, true)
}

/// Returns a script that uses each operator, and each function of `math`, `vector` and `bit32`.
///
/// Functions are called by name, so that the compiler may inline them. For each expression, the
/// script keeps a checksum of the exact digits of the results in `mem.sums`.
pub fn every_builtin_script() -> String {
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
