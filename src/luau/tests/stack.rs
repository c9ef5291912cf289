//! Values, positions and tables, with good arguments and bad ones.

use glam::Vec2;
use mlua::ffi;

use super::{fill, panics, run, vm};
use crate::luau::{LuaType, RegistrySlot, UserdataTag};

const TAG: UserdataTag = UserdataTag::new(1);

/// Positions that hold nothing on a stack of up to three values. Some mean something to Luau's API.
const BAD_POSITIONS: [i32; 11] = [
    0,
    4,
    -4,
    1000,
    -1000,
    i32::MAX,
    i32::MIN,
    ffi::LUA_REGISTRYINDEX,
    ffi::LUA_ENVIRONINDEX,
    ffi::LUA_GLOBALSINDEX,
    ffi::lua_upvalueindex(1),
];

#[test]
fn values_that_rust_pushes_are_the_values_that_lua_sees() {
    let mut vm = vm();
    let lua = vm.lua();
    lua.name_tag(TAG, c"First");
    lua.name_tag(TAG, c"Second");
    let source = "return function(a, b, c, d, e, f)
        return a == nil and b == false and c == 1.5 and d == vector.create(2, 3, 0)
            and e == 'text' and typeof(f) == 'First'
    end";
    run(lua, source).unwrap();
    lua.push_nil();
    lua.push_bool(false);
    lua.push_number(1.5);
    lua.push_vector(Vec2::new(2.0, 3.0));
    lua.push_text("text");
    lua.push_light_userdata(TAG, 9);
    assert!(lua.call(&mut Vec::new(), 6, Some(1)));
    assert_eq!(lua.boolean(-1), Some(true));
}

#[test]
fn a_value_reads_only_as_its_own_type() {
    let mut vm = vm();
    let lua = vm.lua();
    run(lua, "return true, 2.5, vector.create(1, 2, 3), '12', {}, print").unwrap();
    lua.push_light_userdata(TAG, u32::MAX - 1);

    for at in 2..=8 {
        assert_eq!(lua.boolean(at), (at == 2).then_some(true));
        assert_eq!(lua.number(at), (at == 3).then_some(2.5));
        assert_eq!(lua.vector_3d(at), (at == 4).then_some([1.0, 2.0, 3.0]));
        assert_eq!(lua.bytes(at), (at == 5).then_some(&b"12"[..]));
        assert_eq!(lua.light_userdata(at, TAG), (at == 8).then_some(u32::MAX - 1));
        assert_eq!(lua.light_userdata(at, UserdataTag::new(2)), None);
        assert!(lua.function_origin(at).is_none() && lua.push_upvalue(at, 1).is_none());
    }
    assert_eq!([3, 5, 6].map(|at| lua.to_integer(at)), [Some(2), Some(12), None]);
    assert!(panics(|| lua.push_number_as_text(5)));
    assert!(panics(|| UserdataTag::new(128)));
}

#[test]
fn a_position_with_no_value_reads_as_nil() {
    let mut vm = vm();
    let lua = vm.lua();
    for top in [2, 0] {
        lua.set_top(top);
        for at in BAD_POSITIONS {
            assert_eq!(lua.type_of(at), LuaType::Nil);
            assert!(lua.is_nil(at) && !lua.is_truthy(at) && !lua.is_valid_key(at));
            assert!(lua.number(at).is_none() && lua.to_integer(at).is_none());
            assert!(lua.bytes(at).is_none() && lua.vector(at).is_none());
            assert!(!lua.raw_equal(at, at) && !lua.is_proxy(at) && !lua.has_hash_part(at));
            assert_eq!([lua.length(at), lua.identity(at), lua.capacity(at)], [0; 3]);
            assert_eq!((lua.atom(at), lua.creation_rank(at)), (-1, 0));
            assert!(!lua.push_metatable(at) && lua.push_upvalue(at, 1).is_none());
            assert!(lua.function_origin(at).is_none());

            lua.push_copy(at);
            assert!(lua.is_nil(-1));
            lua.pop();
            assert_eq!(lua.top(), top);
        }
    }
}

#[test]
fn a_write_to_a_position_with_no_value_is_refused() {
    let mut vm = vm();
    let lua = vm.lua();
    lua.push_table(0, 0);
    for at in BAD_POSITIONS {
        assert!(panics(|| lua.replace(at)));
        assert!(panics(|| lua.insert(at)));
        assert!(panics(|| lua.set_metatable(at)));
        assert!(panics(|| lua.reroute_loops(at, at, at)));
    }
    assert!(panics(|| lua.set_top(-1)));
    assert!(panics(|| lua.set_top(i32::MAX)));
    assert_eq!(lua.top(), 2);
}

#[test]
fn a_table_operation_on_anything_else_is_refused() {
    let mut vm = vm();
    let lua = vm.lua();
    lua.push_text("not a table");
    lua.push_number(1.0);
    for at in BAD_POSITIONS.into_iter().chain([1, 2, -1]) {
        assert!(panics(|| lua.push_field(at, "name")));
        assert!(panics(|| lua.push_entry(at, 2)));
        assert!(panics(|| lua.push_item(at, 1)));
        assert!(panics(|| lua.set_field(at, "name")));
        assert!(panics(|| lua.set_entry(at)));
        assert!(panics(|| lua.set_item(at, 1)));
        assert!(panics(|| lua.for_each_entry(at, |_, _| {})));
        assert!(panics(|| lua.is_frozen(at)));
        assert!(panics(|| lua.set_frozen(at, true)));
        assert!(panics(|| lua.remove_metatable(at)));
    }
    assert!(panics(|| lua.set_metatable(2)));
    assert_eq!(lua.top(), 3);
}

#[test]
fn a_write_that_luau_would_answer_with_an_error_is_refused() {
    let mut vm = vm();
    let lua = vm.lua();
    let table = lua.push_table(0, 0);
    for key in ["nil", "0 / 0", "vector.create(0, 0, 0 / 0)"] {
        run(lua, &format!("return {key}, true")).unwrap();
        assert!(panics(|| lua.set_entry(table)));
        lua.set_top(table);
    }
    assert!(panics(|| lua.push_table(usize::MAX, 0)));
    assert!(panics(|| lua.push_table(0, 1 << 27)));

    // A metatable is frozen first, so a table cannot become its own.
    assert!(panics(|| lua.set_metatable(table)));
    assert!(lua.is_frozen(table));
    lua.push_text("key");
    lua.push_table(0, 0);
    assert!(panics(|| lua.set_entry(table)));
    assert!(panics(|| lua.set_item(table, 1)));
    assert!(panics(|| lua.set_metatable(table)));
    assert!(panics(|| lua.remove_metatable(table)));
    assert!(panics(|| lua.set_field(table, "name")));
}

#[test]
fn a_position_from_the_top_names_the_table_that_was_there_at_the_call() {
    let mut vm = vm();
    let lua = vm.lua();
    lua.push_table(0, 0);
    lua.push_number(5.0);
    lua.set_field(-2, "five");
    assert_eq!(lua.push_field(-1, "five"), LuaType::Number);
    assert_eq!(lua.number(-1), Some(5.0));
}

#[test]
fn a_walk_stops_if_its_table_is_taken_off_the_stack() {
    let mut vm = vm();
    let lua = vm.lua();
    run(lua, "return { 1, 2, 3 }").unwrap();
    assert!(panics(|| lua.for_each_entry(2, |_, _| lua.set_top(0))));
}

#[test]
fn an_empty_stack_has_nothing_to_pop() {
    let mut vm = vm();
    let lua = vm.lua();
    lua.set_top(0);
    assert!(panics(|| lua.pop()));
    assert!(panics(|| lua.set_registry(RegistrySlot::new(0))));
    assert!(panics(|| lua.push_native(c"native", 1, |_, _| Err(String::new()))));
    assert!(panics(|| lua.call(&mut Vec::new(), 0, None)));
    assert_eq!(lua.top(), 0);
}

#[test]
fn a_full_stack_refuses_every_push_and_works_again_after_a_pop() {
    let mut vm = vm();
    let lua = vm.lua();
    run(lua, "local list = { 1 } return setmetatable(list, {}), function() return list end")
        .unwrap();
    fill(lua);
    let full = lua.top();

    assert!(panics(|| lua.push_copy(2)));
    assert!(panics(|| lua.push_text("text")));
    assert!(panics(|| lua.push_table(0, 0)));
    assert!(panics(|| lua.push_userdata()));
    assert!(panics(|| lua.push_globals()));
    assert!(panics(|| lua.push_item(2, 1)));
    assert!(panics(|| lua.push_metatable(2)));
    assert!(panics(|| lua.push_upvalue(3, 1)));
    assert!(panics(|| lua.push_registry(RegistrySlot::new(0))));
    assert!(panics(|| lua.push_native(c"native", 0, |_, _| Err(String::new()))));
    assert!(panics(|| lua.for_each_entry(2, |_, _| {})));
    assert!(panics(|| lua.call(&mut Vec::new(), 0, Some(200))));
    assert!(panics(|| run(lua, "return")));
    assert_eq!(lua.top(), full);

    lua.set_top(1);
    run(lua, "return 1 + 1").unwrap();
    assert_eq!(lua.number(-1), Some(2.0));
}

#[test]
fn borrowed_text_outlives_its_place_on_the_stack() {
    let mut vm = vm();
    let lua = vm.lua();
    lua.push_text("kept");
    let bytes = lua.bytes(-1).unwrap();
    lua.pop();
    for number in 0..100_000 {
        lua.push_text(&number.to_string());
    }
    assert_eq!(bytes, b"kept");
}

#[test]
fn the_embedder_numbers_names() {
    let mut vm = vm();
    let lua = vm.lua();
    for (name, atom) in [("seven", 7), ("eight", -1), ("panic", -1)] {
        lua.push_text(name);
        assert_eq!(lua.atom(-1), atom);
    }
    assert_eq!((lua.method_atom(), lua.method_name()), (-1, String::new()));
}
