//! Turns bytes into calls of Lurcher's Lua functions, with arguments that are mostly wrong.

use std::sync::LazyLock;

use lurcher::{Attacks, Config, Level, Runtime, Scripts};

const VALUES: &[&str] = &[
    "me",
    "player",
    "node",
    "mem",
    "p",
    "last",
    "nil",
    "true",
    "false",
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "256",
    "1e-40",
    "1e6",
    "3e38",
    "-3e38",
    "1e300",
    "0/0",
    "1/0",
    "''",
    "'player'",
    "'enemy'",
    "'intent'",
    "'slash'",
    "'shoot'",
    "'petal'",
    "'block'",
    "'red'",
    "'hit'",
    "'e'",
    "'k'",
    "'\\255'",
    "string.rep('a', 5000)",
    "vec(0, 0)",
    "vec(3, 4)",
    "vec(3e38, -3e38)",
    "vec(1e-40, 0)",
    "vector.create(0/0, 1, 1)",
    "{}",
    "{ 1, 2 }",
    "{ vec(1, 1), player }",
    "{ a = 1, b = 3e38 }",
    "{ tags = { enemy = 1 }, sight = { player = 2 }, route = -1 }",
    "{ hidden_from = player, far = vec(3e38, 0), spacing = 1e-40, apart = 1e6 }",
    "{ startup = 1e6, lunge = 3e38 }",
    "{ params = { a = 1 }, velocity = vec(3e38, 3e38) }",
    "{ [me] = { node } }",
    "setmetatable({}, {})",
    "print",
    "function() error(me) end",
    "function(body) return me:target('enemy', 0, print) end",
];

/// Every name in the reference, and whether it is a field.
static NAMES: LazyLock<Vec<(String, bool)>> = LazyLock::new(|| {
    let page = lurcher::lua_reference();
    let heads = page.lines().filter_map(|line| line.strip_prefix("### `"));
    let name = |head: &str| {
        head.split_once('(').map_or_else(
            || Some((head.split(": ").next()?.to_owned(), true)),
            |(name, _)| Some((name.to_owned(), false)),
        )
    };
    heads
        .filter_map(name)
        .chain([("me:is_loaded".to_owned(), false), ("me.health".to_owned(), true)])
        .collect()
});

fn call(bytes: &[u8; 7]) -> String {
    let value = |byte: &u8| VALUES[usize::from(*byte) % VALUES.len()];
    let (name, is_field) = &NAMES[usize::from(bytes[0]) % NAMES.len()];
    let arguments =
        bytes[3..].iter().take(usize::from(bytes[1] % 5)).map(value).collect::<Vec<_>>().join(", ");
    let target = match name.find(['.', ':']) {
        // Mostly on what it belongs to, or few calls would get as far as their arguments.
        Some(_) if bytes[2] < 192 => name.clone(),
        Some(at) if !name.starts_with("math") => format!("({}){}", value(&bytes[2]), &name[at..]),
        _ => name.clone(),
    };
    let keep = if bytes[1] > 200 { "mem.a = last" } else { "" };
    format!(
        "pcall(function() last = {target}{} {keep} end)\n",
        if *is_field { String::new() } else { format!("({arguments})") }
    )
}

pub fn calls(bytes: &[u8]) -> Option<()> {
    let (mode, bytes) = bytes.split_first()?;
    let calls: String = bytes.as_chunks().0.iter().take(24).map(call).collect();
    let script = format!(
        "local function run(me, p, mem) local player, node, last = me:nearest('player'), me:node('top'), mem.a
        local body, v = player, vec(1, 2)\n{calls} end
        return behavior {{ params = {{ k = 1 }}, memory = {{ a = false }}, states = {{ run = {} }} }}",
        if mode & 1 == 0 { "run" } else { "sequence { run, run }" }
    );
    let mut ai = Runtime::new(Config::default()).ok()?;
    let words = lurcher::Vocabulary::parse(include_str!("../../../content/game.ron")).ok()?;
    let scripts = Scripts::new().with("e", &script).with_vocabulary(words);
    ai.load(&scripts.with_attacks(Attacks::clone(&Attacks::built_in()))).expect("the script loads");
    let level = "walls: [(min: (-9, -1), max: (9, 0)), (min: (2, 0), max: (3, 2))], nodes: [(name: \"top\", at: (5, 0))]";
    ai.set_level(
        Level::parse(&format!(
            "(view: {}, {level})",
            if mode & 2 == 0 { "TopDown" } else { "Platformer" }
        ))
        .ok()?,
    )
    .ok()?;
    ai.attach(1, "e").ok()?;
    ai.watch((mode & 4 != 0).then_some(1.into()));
    for _ in 0..3 {
        for (_, intent) in ai.tick(&crate::frame()).expect("the frame is good").intents() {
            let vectors = [
                Some(intent.force),
                Some(intent.impulse),
                intent.velocity,
                intent.facing,
                intent.teleport(),
            ];
            assert!(vectors.iter().flatten().all(|vector| vector.is_finite()), "{script}");
            assert!(
                [intent.run, intent.jump, intent.climb, intent.rise]
                    .iter()
                    .flatten()
                    .all(|number| number.is_finite()),
                "{script}"
            );
        }
        ai.restore(&ai.snapshot()).unwrap_or_else(|refusal| panic!("{refusal}\n{script}"));
    }
    Some(())
}
