//! An enemy's memory, which its script sees as `mem`.

use lurcher::Value;

use crate::support::{ENEMY, TestGame, state_script};

#[test]
fn a_table_in_memory_is_an_ordinary_table() {
    let mut game = TestGame::new(&state_script(
        "table.insert(mem.t, 10 - #mem.t)
         table.sort(mem.t)
         mem.x = mem.x or { deep = { count = 0 } }
         mem.x.deep.count += 1
         print(table.concat(mem.t, ','), mem.x.deep.count)",
    ));
    assert_eq!(game.ticks(3).take_messages(), ["10 1", "9,10 2", "8,9,10 3"]);
}

#[test]
fn enemies_share_no_memory() {
    let mut game = TestGame::new(&state_script("table.insert(mem.t, 1) print(#mem.t)"));
    game.ticks(1).add(2, "enemy");
    assert_eq!(game.ticks(1).take_messages(), ["1", "2", "1"]);
}

#[test]
fn a_remembered_body_reads_as_nil_while_it_is_away() {
    let mut game = TestGame::new(&state_script(
        "if me.time == 0 then mem.x = me:nearest('player') end print(mem.x and mem.x.position)",
    ));
    let player = game.ticks(1).frame.bodies.remove(0);
    game.ticks(1).frame.bodies.push(player);
    assert_eq!(game.ticks(1).take_messages(), ["vec(30, 40)", "nil", "vec(30, 40)"]);
}

#[test]
fn a_call_that_faults_changes_neither_memory_nor_intent() {
    let mut game = TestGame::new(&state_script(
        "mem.n += 1 mem.t[#mem.t + 1] = 1 me:push(vec(1, 0)) if mem.n == 3 then error('no') end",
    ));
    assert_eq!(game.ticks(2).tick(), None);
    assert_eq!(game.memory("n"), Value::Number(2.0));
    assert!(matches!(game.memory("t"), Value::Table(table) if table.iter().len() == 2));
    assert_eq!(game.ai.inspect(ENEMY).unwrap().fault().unwrap().message, "no");
}

#[test]
fn a_table_keyed_by_bodies_has_one_order_however_the_frame_lists_them() {
    let order = |reversed: bool| {
        let mut game = TestGame::new(&state_script(
            "for _, other in me:nearby('enemy', 5) do mem.t[other] = true end
             if me.name == '#1' then for body in mem.t do print(body) end end",
        ));
        (2..20).for_each(|id| game.add(id, "enemy"));
        if reversed {
            game.frame.bodies.reverse();
        }
        game.ticks(2).take_messages()
    };
    assert_eq!(order(false).len(), 36);
    assert_eq!(order(false), order(true));
}

#[test]
fn text_made_from_a_value_holds_no_address() {
    let mut game = TestGame::new(&state_script(
        "print({ 1, { a = me } }, print, me, `{mem.t}`, string.format('%s %*', {}, me))",
    ));
    assert_eq!(game.ticks(1).take_messages(), ["{1, {a = #1}} function #1 table table #1"]);
}
