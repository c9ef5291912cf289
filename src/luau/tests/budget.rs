//! The limits on a call and on the heap, and collection between calls.

use super::{AMPLE, define, run, vm, vm_with_heap};
use crate::luau::{Budget, BudgetLimit, NativeReturn, RegistrySlot};

/// Returns the limit that stops `source`.
fn limit_reached(budget: Budget, heap_limit: usize, source: &str) -> Option<BudgetLimit> {
    let mut vm = vm_with_heap(heap_limit);
    let lua = vm.lua();
    lua.meter().start(budget);
    let is_ok = run(lua, source).is_ok();
    let limit = lua.meter().exceeded();
    assert_eq!(is_ok, limit.is_none());

    // The next call starts afresh.
    lua.set_top(1);
    lua.end_call();
    lua.meter().start(AMPLE);
    run(lua, "return {}").unwrap();
    limit
}

#[test]
fn each_limit_stops_a_call() {
    let hoard = "local all = {} while true do table.insert(all, {}) end";
    let huge = "return string.rep('x', 1e8)";
    let compare = "local text = string.rep('x', 1e6) while text <= text do end";
    let few_bytes = Budget { bytes: 100_000, ..AMPLE };
    let little_time = Budget { nanoseconds: 10_000_000, ..AMPLE };

    assert_eq!(limit_reached(AMPLE, 1 << 30, "for i = 1, 1000 do end"), None);
    assert_eq!(limit_reached(AMPLE, 1 << 30, "while true do end"), Some(BudgetLimit::Steps));
    assert_eq!(limit_reached(few_bytes, 1 << 30, hoard), Some(BudgetLimit::Bytes));
    assert_eq!(limit_reached(few_bytes, 1 << 30, huge), Some(BudgetLimit::Bytes));
    assert_eq!(limit_reached(AMPLE, 1 << 20, hoard), Some(BudgetLimit::Heap));
    assert_eq!(limit_reached(little_time, 1 << 30, compare), Some(BudgetLimit::Work));
}

#[test]
fn a_script_cannot_catch_the_end_of_its_budget_and_go_on() {
    let source = "while true do pcall(function() while true do end end) end";
    assert_eq!(limit_reached(AMPLE, 1 << 30, source), Some(BudgetLimit::Steps));
}

#[test]
fn a_meter_allows_exactly_its_steps() {
    let mut vm = vm();
    let meter = vm.lua().meter();
    meter.start(Budget { steps: 1000, ..AMPLE });
    assert_eq!((0..2000).filter(|_| meter.charge(1)).count(), 1000);
    assert!(!meter.charge(0));

    meter.start(Budget { steps: u32::MAX, bytes: usize::MAX, nanoseconds: u64::MAX });
    meter.record_value_size(usize::MAX);
    assert!(!meter.charge(usize::MAX));
}

#[test]
fn rust_code_may_allocate_past_the_heap_limit() {
    let mut vm = vm_with_heap(1 << 20);
    let lua = vm.lua();
    define(lua, "big", 0, |lua, _| {
        lua.push_text(&"x".repeat(2 << 20));
        Ok(NativeReturn::values(1))
    });
    run(lua, "return big()").unwrap();
    assert_eq!(lua.length(-1), 2 << 20);
}

#[test]
fn garbage_and_the_scratch_slot_go_between_calls() {
    let mut vm = vm_with_heap(2 << 20);
    let lua = vm.lua();
    lua.push_text("lasting");
    lua.set_registry(RegistrySlot::new(0));
    lua.end_load();
    for _ in 0..100 {
        run(lua, "return table.create(20000, 1)").unwrap();
        lua.set_registry(RegistrySlot::CALL_SCRATCH);
        lua.end_call();
    }
    assert!(lua.is_nil(lua.push_registry(RegistrySlot::CALL_SCRATCH)));
    assert_eq!(lua.text(lua.push_registry(RegistrySlot::new(0))).unwrap(), "lasting");
}

#[test]
fn objects_rank_in_the_order_that_they_were_made() {
    let mut vm = vm();
    let lua = vm.lua();
    run(lua, "return {}, {}").unwrap();
    lua.end_load();
    run(lua, "return {}, {}").unwrap();
    let ranks = [2, 3, 4, 5].map(|at| lua.creation_rank(at));
    assert!(ranks.is_sorted_by(|earlier, later| earlier < later), "{ranks:?}");
}
