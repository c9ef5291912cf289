//! `mem`, as scripts use it.

use lurcher::Value;

use crate::host::{ENEMY, Host, state};

#[test]
fn a_table_in_memory_is_an_ordinary_table() {
    let mut host = Host::new(&state(
        "table.insert(mem.t, 10 - #mem.t)
         table.sort(mem.t)
         mem.x = mem.x or { deep = { count = 0 } }
         mem.x.deep.count += 1
         print(table.concat(mem.t, ','), mem.x.deep.count)",
    ));
    assert_eq!(host.ticks(3).said(), ["10 1", "9,10 2", "8,9,10 3"]);
}

#[test]
fn enemies_share_no_memory() {
    let mut host = Host::new(&state("table.insert(mem.t, 1) print(#mem.t)"));
    host.ticks(1).add(2, "enemy");
    assert_eq!(host.ticks(1).said(), ["1", "2", "1"]);
}

#[test]
fn a_remembered_body_reads_as_nil_while_it_is_away() {
    let mut host = Host::new(&state(
        "if me.time == 0 then mem.x = me:nearest('player') end print(mem.x and mem.x.position)",
    ));
    let player = host.ticks(1).frame.bodies.remove(0);
    host.ticks(1).frame.bodies.push(player);
    assert_eq!(host.ticks(1).said(), ["vec(30, 40)", "nil", "vec(30, 40)"]);
}

#[test]
fn a_call_that_faults_changes_neither_memory_nor_intent() {
    let mut host = Host::new(&state(
        "mem.n += 1 mem.t[#mem.t + 1] = 1 me:push(vec(1, 0)) if mem.n == 3 then error('no') end",
    ));
    assert_eq!(host.ticks(2).tick(), None);
    assert_eq!(host.slot("n"), Value::Number(2.0));
    assert!(matches!(host.slot("t"), Value::Table(table) if table.iter().len() == 2));
    assert_eq!(host.ai.inspect(ENEMY).unwrap().fault().unwrap().message, "no");
}

#[test]
fn a_table_keyed_by_bodies_has_one_order_however_the_frame_lists_them() {
    let order = |reversed: bool| {
        let mut host = Host::new(&state(
            "for _, other in me:nearby('enemy', 5) do mem.t[other] = true end
             if me.name == '#1' then for body in mem.t do print(body) end end",
        ));
        (2..20).for_each(|id| host.add(id, "enemy"));
        if reversed {
            host.frame.bodies.reverse();
        }
        host.ticks(2).said()
    };
    assert_eq!(order(false).len(), 36);
    assert_eq!(order(false), order(true));
}

#[test]
fn text_made_from_a_value_holds_no_address() {
    let mut host = Host::new(&state(
        "print({ 1, { a = me } }, print, me, `{mem.t}`, string.format('%s %*', {}, me))",
    ));
    assert_eq!(host.ticks(1).said(), ["{1, {a = #1}} function #1 table table #1"]);
}
