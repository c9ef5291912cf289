//! Tables in memory, remembered bodies that are away from the frame, and the order in which loops
//! visit keys.

use lurcher::{Body, Config, Limits, Scripts, Snapshot, Value};

use crate::support::{ENEMY, TestGame, behavior_script, state_script};

/// A script that makes ten random edits to a table in memory on each tick. It repeats all the edits
/// so far on a plain Luau table, and asserts that the two tables agree.
const AGAINST_A_PLAIN_TABLE: &str = r#"
local function show(value: any): string
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do table.insert(parts, `{key}={show(item)}`) end
  table.sort(parts)
  return `\{{table.concat(parts, ",")}}`
end
local function rank(item: any): number return if type(item) == "table" then item.n else item end
local EDITS = {
  function(t, n) table.insert(t.list, n) end,
  function(t, n) t.list[#t.list + 1] = { n = n } end,
  function(t, n) table.insert(t.list, n % (#t.list + 1) + 1, n) end,
  function(t, n) t.list[n % 3 + 1.5] = n table.insert(t.list, 1, n) t.list[n % 3 + 1.5] = nil end,
  function(t, n) return table.remove(t.list) end,
  function(t, n) return table.remove(t.list, n % 9) end,
  function(t, n) table.sort(t.list, function(a, b) return rank(a) < rank(b) end) end,
  function(t, n) return table.find(t.list, t.list[n % 7 + 1] or n), table.find(t.list, n, 2) end,
  function(t, n) return #t.list, rawlen(t.list), table.getn(t.list), next({}) end,
  function(t, n) return select('#', unpack(t.list)), table.unpack(t.list, 2, 4) end,
  function(t, n) t.words[n % 3 + 1] = `w{n}` return table.concat(t.words, "-"), table.concat(t.words, "", 2, 3) end,
  function(t, n) return table.move(t.words, 1, 2, 2), table.move(t.words, 1, 3, 1, {}) end,
  function(t, n) table.move({ "x", "y" }, 1, 2, 1, t.words) end,
  function(t, n) t.map[`k{n % 30}`] = n end,
  function(t, n) rawset(t.map, n % 5 / 2, true) return rawget(t.map, `k{n % 30}`) end,
  function(t, n) t.map[vec(n % 2, 0)] = { deep = { n } } end,
  function(t, n) for i = 1, 20 do t.map[`k{(n + i) % 30}`] = if n % 2 == 0 then i else nil end end,
  function(t, n) for key, item in t.map do if item == true then t.map[key] = nil end end end,
  function(t, n) local sum = 0 for i, item in ipairs(t.list) do sum += i * rank(item) end return sum end,
  function(t, n) local count = 0 for _ in next, t.map do count += 1 end return count, next(t.map) == nil end,
  function(t, n) for _, item in t.list do if type(item) == "table" then item.n += 1 end end end,
  function(t, n) t.list = table.clone(t.list) return t.list == t.list, getmetatable(t.map) end,
  function(t, n) t.map, t.spare = t.spare, t.map end,
  function(t, n) if n % 4 == 0 then table.clear(t.map) end return table.isfrozen(t.map), type(t.map) end,
  function(t, n) t.map.far = math.huge t.map[print] = 1 t.map.far, t.map[print] = nil, nil end,
  function(t, n) setmetatable(t.spare, { __index = t.words }) local found = t.spare[3] setmetatable(t.spare, nil) return found end,
  function(t, n) return (pcall(table.insert, t.list)), (pcall(table.concat, t.words, "", 1, 9)), (pcall(rawset, t.map, nil, 1)) end,
}
local function play(t: any, tick: number, seed: number): { any }
  local said, chance = {}, tick * 7919 + seed
  for _ = 1, 10 do
    chance = chance * 16807 % 2147483647
    table.insert(said, table.pack(EDITS[chance % #EDITS + 1](t, chance // 100 % 1000)))
  end
  return said
end
local function fresh(): any return { list = {}, words = { "a", "b", "c" }, map = {}, spare = {} } end
local e = behavior { memory = { t = fresh(), ticks = 0 } }
function e.states.run(me, p, mem)
  mem.ticks += 1
  local plain, seed = fresh(), tonumber(me.name:sub(2))
  for tick = 1, mem.ticks - 1 do play(plain, tick, seed) end
  local wanted, got = show(play(plain, mem.ticks, seed)), show(play(mem.t, mem.ticks, seed))
  assert(got == wanted, `{got} is not {wanted}`)
  if mem.ticks % 5 == 0 then assert(show(mem.t) == show(plain), `{show(mem.t)} is not {show(plain)}`) end
end
return e
"#;

#[test]
fn a_table_in_memory_does_what_a_plain_one_does() {
    let mut game = TestGame::new(AGAINST_A_PLAIN_TABLE);
    (2..40).for_each(|id| game.add(id, "enemy"));
    assert_eq!(game.ticks(30).take_messages(), [""; 0]);
    assert_eq!(game.memory("ticks"), Value::from(30));
}

/// Makes a game whose enemy has remembered the four bodies `a` to `d` as the list `mem.t`.
///
/// On later ticks the enemy runs `code`, which can call `names` to join the names of the bodies in
/// a loop.
fn with_four_bodies(code: &str) -> TestGame {
    let mut game = TestGame::new(&state_script(&format!(
        "if me.time == 0 then mem.t = me:nearby('mook', 99) mem.x = {{ [mem.t[2]] = 5 }} return end
         local function names(...) local all = '' for _, body in ... do all ..= body.name end return all end
         {code}"
    )));
    for (name, id) in ["a", "b", "c", "d"].into_iter().zip(11..) {
        game.frame.bodies.push(Body::new(id, (id as f32, 0.0)).with_name(name).with_tag("mook"));
    }
    game.ticks(1);
    game
}

impl TestGame {
    /// Runs one tick without the body called `name` and one tick with it, and returns their
    /// messages.
    fn away_and_back(&mut self, name: &str) -> Vec<String> {
        let at = self.frame.bodies.iter().position(|body| body.name() == Some(name)).unwrap();
        let body = self.frame.bodies.remove(at);
        self.ticks(1).frame.bodies.push(body);
        self.ticks(1).take_messages()
    }
}

#[test]
fn a_body_that_is_away_hides_no_other_and_comes_back() {
    let code = "local keys = 0 for _ in mem.x do keys += 1 end
                print(#mem.t, mem.t[2], names(mem.t), names(pairs(mem.t)), names(ipairs(mem.t)), keys)";
    let messages = with_four_bodies(code).away_and_back("b");
    assert_eq!(messages, ["4 nil acd acd acd 0", "4 b abcd abcd abcd 1"]);
    let written_out =
        "local all = '' for _, body in ipairs(mem.t) do all ..= body.name end print(all)";
    assert_eq!(with_four_bodies(written_out).away_and_back("a"), ["bcd", "abcd"]);
}

#[test]
fn a_body_that_is_away_keeps_its_place_through_edits_of_its_list() {
    for (edit, away, after) in [
        ("table.insert(mem.t, me)", "d", "abcd#1"),
        ("mem.t[#mem.t + 1] = me", "d", "abcd#1"),
        ("table.insert(mem.t, 1, me)", "b", "#1abcd"),
        ("table.remove(mem.t, 1)", "b", "bcd"),
        ("table.remove(mem.t, 2)", "b", "acd"),
        ("mem.t[2] = me", "b", "a#1cd"),
        ("table.sort(mem.t, function(x, y) return x.name > y.name end)", "c", "dbac"),
        ("mem.t = table.clone(mem.t)", "b", "abcd"),
        ("mem.t = ({ mem.t })[1] table.freeze(mem.t)", "b", "abcd"),
        ("assert(table.find(mem.t, mem.t[4]) == 4)", "b", "abcd"),
    ] {
        let code = format!("if mem.n == 0 then {edit} else print(names(mem.t)) end mem.n += 1");
        assert_eq!(with_four_bodies(&code).away_and_back(away), [after], "{edit}");
    }
}

#[test]
fn a_list_on_the_blackboard_hides_no_one_either() {
    let mut game =
        with_four_bodies("me:share('all', mem.t) print(names(ipairs(me:shared('all') or {})))");
    assert_eq!(game.ticks(1).away_and_back("b"), ["", "acd", "abcd"]);
}

#[test]
fn reading_a_table_changes_nothing() {
    let mut game = with_four_bodies("for _ in mem.x do end print(mem.t, #mem.t)");
    let before = [game.memory("t"), game.memory("x")];
    game.away_and_back("b");
    assert_eq!([game.memory("t"), game.memory("x")], before);
}

#[test]
fn memory_that_is_full_of_bodies_that_are_gone_forgets_them_and_goes_on() {
    let mut limits = Limits::default();
    limits.memory_values = 50;
    let script = state_script("table.insert(mem.t, me:nearest('mook'))");
    let mut game = TestGame::with_scripts(
        Scripts::new().with("enemy", &script),
        Config::default().limits(limits),
    );
    for id in 1000..1100 {
        game.frame.bodies.push(Body::new(id, (1.0, 0.0)).with_tag("mook"));
        assert!(game.tick().is_some());
        game.frame.bodies.pop();
    }
    assert_eq!(
        game.take_messages(),
        ["memory is full, so it has forgotten the bodies that are away"]
    );
}

#[test]
fn a_table_costs_steps_by_what_is_touched() {
    let script = state_script(
        "mem.t[5] += mem.t[#mem.t] table.insert(mem.t, table.remove(mem.t)) mem.n = next(mem.t)",
    );
    let mut limits = Limits::default();
    limits.call_steps = 50;
    let mut game = TestGame::with_scripts(
        Scripts::new().with("enemy", &script),
        Config::default().limits(limits),
    );
    game.ai.set_memory(ENEMY, "t", (1..=9000).collect::<Value>()).unwrap();
    assert_eq!(game.ticks(2).take_messages(), [""; 0]);
    assert_eq!(game.memory("t"), (1..=9000).map(|n| if n == 5 { 18_005 } else { n }).collect());
}

#[test]
fn an_edit_in_place_leaves_a_snapshot_and_other_slots_as_they_were() {
    let mut game = TestGame::new(&state_script(
        "if me.time == 0 then mem.t = { { 1 } } mem.x = mem.t else mem.t[1][1] += 1 end",
    ));
    let saved = game.ticks(1).ai.snapshot();
    let stored = serde_json::to_string(&saved).unwrap();
    let holding =
        |number: i32| [[number].into_iter().collect::<Value>()].into_iter().collect::<Value>();
    assert_eq!([game.ticks(2).memory("t"), game.memory("x")], [holding(3), holding(1)]);
    assert_eq!(saved, serde_json::from_str::<Snapshot>(&stored).unwrap());
}

#[test]
fn a_table_that_sinks_a_level_each_tick_meets_the_limit_on_depth() {
    let mut game = TestGame::new(&state_script("mem.t = { mem.t }"));
    assert!(game.ticks(14).tick().is_some() && game.tick().is_none());
    assert!(game.take_fault().starts_with("3: memory `t` is past the limit of 16 tables deep"));
}

#[test]
fn natives_take_tables_from_memory() {
    let mut game = TestGame::from_parts(
        "memory = { path = { vec(9, 0) }, plans = { run = 1, hide = 2 } }",
        "function e.states.run(me, p, mem) print(me:choose(mem.plans), me:follow_path(mem.path)) end",
    );
    assert_eq!(game.ticks(1).take_messages(), ["hide vec(6, 0)"]);
}

#[test]
fn a_reload_fills_in_new_keys_at_any_depth_and_keeps_the_rest() {
    let script = |memory: &str, code: &str| {
        behavior_script(
            &format!("memory = {{ t = {memory} }}"),
            &format!("function e.states.run(me, p, mem) {code} end"),
        )
    };
    let mut game = TestGame::new(&script(
        "{ hits = 0, used = 1, mood = 0, arms = { { hp = 9 } }, queue = { 1, 2 } }",
        "local t = mem.t t.hits, t.used, t.own, t.arms[1].hp, t.queue = 4, nil, 7, 3, {}",
    ));
    let after = "{ hits = 0, used = 1, mood = 'calm', own = 0, misses = 0, arms = { { hp = 9, armor = 2 } }, queue = { 1, 2, 3 } }";
    game.ticks(1).reload(&script(after, "print(mem.t)")).unwrap();
    assert_eq!(
        game.ticks(1).take_messages(),
        [
            "memory `t.mood` takes its default, which was a number and is now a string",
            "{arms = {{armor = 2, hp = 3}}, hits = 4, misses = 0, mood = \"calm\", own = 7, queue = {}}"
        ]
    );
}

#[test]
fn a_loop_meets_keys_that_are_tables_or_functions_in_the_order_they_were_made() {
    for walk in [
        "for _, n in set do all ..= n end",
        "for _, n in pairs(set) do all ..= n end",
        "for _, n in next, set do all ..= n end",
        "local walk = { pairs(set) } for _, n in walk[1], walk[2] do all ..= n end",
        "local key, n = next(set) while key do all ..= n key, n = next(set, key) end",
        "for key, n in set do set[key] = nil for _ in set do end all ..= n end",
    ] {
        let mut game = TestGame::new(&format!(
            "local FIRST, SECOND = function() end, {{}}\n{}",
            state_script(&format!(
                "local set, all, keys = {{ 0, word = 1, [SECOND] = 3, [FIRST] = 2 }}, '', {{}}
                 for n = 4, 9 do keys[n] = if n % 2 == 0 then {{}} else function() return n end end
                 for n = 9, 4, -1 do set[keys[n]] = n end
                 {walk}
                 assert(all == '0123456789', all) mem.n += 1"
            ))
        ));
        // These are enough calls for the collector to hand the same addresses out again in other
        // orders.
        assert_eq!(game.ticks(400).take_messages(), [""; 0], "{walk}");
        assert_eq!(game.memory("n"), Value::from(400));
    }
}

#[test]
fn a_long_list_shifts_at_either_end() {
    let mut game = TestGame::new(&state_script(
        "local t = mem.t table.insert(t, 499, table.remove(t, 1)) t[2.5] = 0 table.insert(t, 2, table.remove(t, 498)) t[2.5] -= 1",
    ));
    game.ai.set_memory(ENEMY, "t", (1..=500).collect::<Value>()).unwrap();
    let mut wanted: Vec<i32> = (1..=500).collect();
    for (from, to) in [(0, 498), (497, 1)].repeat(3) {
        let item = wanted.remove(from);
        wanted.insert(to, item);
    }
    wanted.insert(2, -1);
    let Value::Table(list) = game.ticks(3).memory("t") else { panic!() };
    assert!(list.iter().map(|(_, item)| item.clone()).eq(wanted.into_iter().map(Value::from)));
}

#[test]
fn a_loop_goes_in_order_of_key_whatever_the_table_has_held() {
    let mut game = TestGame::new(&state_script(
        "local job = {}
         local t, all = { [job] = true, zed = 1, bob = 1, amy = 1, [-1] = 1, 'one' }, ''
         t[job] = nil t.kim = 1
         for key in t do all ..= key end
         t.cat = 1
         for key in t do t[key] = nil all ..= `{key}:{next(t)} ` end
         assert(all == '-11amybobkimzed-1:1 1:amy amy:bob bob:cat cat:kim kim:zed zed:nil ', all)",
    ));
    assert_eq!(game.ticks(200).take_messages(), [""; 0]);
}

#[test]
fn a_set_of_tables_can_be_drained_with_next() {
    let mut game = TestGame::new(&state_script(
        "local open = {} for n = 1, 2000 do open[{}] = n end
         for n = 1, 2000 do local key, item = next(open) assert(item == n) open[key] = nil end
         print(next(open))",
    ));
    assert_eq!(game.ticks(1).take_messages(), ["nil"]);
}

#[test]
fn moving_a_body_that_is_away_hides_no_other() {
    let code = "if mem.n == 0 then mem.t[2] = mem.t[#mem.t] mem.t[#mem.t] = nil end
                mem.n += 1 print(#mem.t, names(ipairs(mem.t)))";
    assert_eq!(with_four_bodies(code).away_and_back("d"), ["3 ac", "3 ac"]);
}

#[test]
fn an_item_put_in_the_midst_of_a_default_list_repeats_no_other() {
    let script = |list: &str| {
        behavior_script(
            &format!("memory = {{ kept = {list}, used = {list} }}"),
            "function e.states.run(me, p, mem) mem.used[1] = 'x' print(mem.kept, mem.used) end",
        )
    };
    let mut game = TestGame::new(&script("{ 'a', 'b' }"));
    game.ticks(1).take_messages();
    game.reload(&script("{ 'c', 'a', 'b' }")).unwrap();
    let messages = game.ticks(1).take_messages();
    assert!(messages[0].starts_with("the list `kept` has another default"), "{messages:?}");
    assert_eq!(messages[2], r#"{"c", "a", "b"} {"x", "b"}"#);
}
