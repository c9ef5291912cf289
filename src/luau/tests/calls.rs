//! Calls in both directions, and every way in which a native can end.

use super::{define, fill, panics, run, vm};
use crate::luau::{NativeReturn, SourceLine};

const BAD_ENDING: &str = "a native function ended in a way that it cannot";

#[test]
fn a_native_gets_its_arguments_its_captures_and_the_host() {
    let mut vm = vm();
    let lua = vm.lua();
    lua.push_number(10.0);
    define(lua, "add", 1, |lua, log| {
        log.push(format!("{} at {:?}", lua.top(), lua.current_line().map(|line| line.line)));
        for missing in [0, 2, 255] {
            assert!(lua.is_nil(lua.push_captured(missing)));
        }
        lua.push_number(lua.number(1).unwrap() + lua.captured_number(1));
        Ok(NativeReturn::values(1))
    });
    assert_eq!(run(lua, "\nreturn add(5)").unwrap(), ["1 at Some(2)"]);
    assert_eq!(lua.number(-1), Some(15.0));

    // Outside a native nothing is captured.
    assert!(lua.is_nil(lua.push_captured(1)));
    assert_eq!(lua.captured_number(1), 0.0);
}

#[test]
fn an_error_keeps_the_line_that_first_raised_it() {
    let mut vm = vm();
    let lua = vm.lua();
    define(lua, "fail", 0, |_, _| Err("it failed".to_owned()));
    define(lua, "pass_on", 0, |lua, log| {
        assert!(!lua.call(log, 0, None));
        Ok(NativeReturn::RAISE)
    });
    let source = "local function inner()\n fail()\n end\n pass_on(inner)";
    assert_eq!(run(lua, source).unwrap_err(), "it failed");
    assert_eq!(lua.take_error_line(), Some(SourceLine::new("test.lua", 2)));
    assert_eq!(lua.take_error_line(), None);
}

#[test]
fn a_panic_in_a_native_becomes_an_error() {
    let mut vm = vm();
    let lua = vm.lua();
    define(lua, "explode", 0, |lua, _| std::panic::panic_any(lua.text(1).unwrap()));
    define(lua, "overflow", 0, |lua, _| {
        fill(lua);
        Err("it is full".to_owned())
    });
    assert_eq!(run(lua, "explode('bang')").unwrap_err(), "bang");
    assert_eq!(run(lua, "explode('unreportable')").unwrap_err(), BAD_ENDING);
    assert_eq!(run(lua, "overflow()").unwrap_err(), "it is full");
    run(lua, "assert(not pcall(explode, 'caught'))").unwrap();
}

#[test]
fn a_native_cannot_return_or_raise_values_that_are_not_there() {
    let mut vm = vm();
    let lua = vm.lua();
    define(lua, "give", 0, |lua, _| Ok(NativeReturn::values(lua.number(1).unwrap() as i32)));
    define(lua, "raise", 0, |_, _| Ok(NativeReturn::RAISE));
    run(lua, "assert(give(1) == 1)").unwrap();
    for source in ["give(2)", "give(-1)", "give(-2)", "give(2^31 - 1)", "raise()"] {
        assert_eq!(run(lua, source).unwrap_err(), BAD_ENDING, "{source}");
    }
}

#[test]
fn a_native_forwards_only_to_a_function_that_can_run_in_its_frame() {
    let mut vm = vm();
    let lua = vm.lua();
    let mut forward_to = |target: &str| {
        run(lua, &format!("return {target}")).unwrap();
        define(lua, "forward", 1, |_, _| Ok(NativeReturn::FORWARD));
        run(lua, "assert(forward(type, 1) == 'function')").map(drop)
    };
    assert_eq!(forward_to("type"), Ok(()));
    for target in ["pcall", "pairs", "string.gmatch('a', 'a')", "function() end", "5"] {
        assert_eq!(forward_to(target).unwrap_err(), BAD_ENDING, "{target}");
    }
}

#[test]
fn a_native_that_was_forwarded_to_cannot_forward_again() {
    let mut vm = vm();
    let lua = vm.lua();
    lua.push_native(c"inner", 0, |_, _| Ok(NativeReturn::FORWARD));
    define(lua, "outer", 1, |_, _| Ok(NativeReturn::FORWARD));
    assert_eq!(run(lua, "outer()").unwrap_err(), BAD_ENDING);
}

#[test]
fn a_native_can_raise_the_errors_of_the_functions_that_it_cannot_forward_to() {
    let mut vm = vm();
    let lua = vm.lua();
    define(lua, "my_pairs", 0, |_, _| Ok(NativeReturn::EXPECTED_TABLE_FIRST));
    define(lua, "my_pcall", 0, |_, _| Ok(NativeReturn::EXPECTED_ANY_FIRST));
    define(lua, "my_xpcall", 0, |_, _| Ok(NativeReturn::EXPECTED_FUNCTION_SECOND));
    for (name, arguments) in [("pairs", "5"), ("pcall", ""), ("xpcall", "print, 5")] {
        let original = run(lua, &format!("local f = {name} f({arguments})")).unwrap_err();
        let imitation = run(lua, &format!("my_{name}({arguments})")).unwrap_err();
        assert_eq!(imitation, original.replace(name, "native"));
    }
    assert_eq!(run(lua, "my_pairs({})").unwrap_err(), BAD_ENDING);
}

#[test]
fn a_call_needs_its_arguments_and_survives_a_missing_function_or_handler() {
    let mut vm = vm();
    let lua = vm.lua();
    lua.push_number(1.0);
    for arguments in [-1, 2, i32::MAX, i32::MIN] {
        assert!(panics(|| lua.call(&mut Vec::new(), arguments, None)));
    }
    assert!(!lua.call(&mut Vec::new(), 0, None));

    // The error handler itself, called with no error.
    lua.push_copy(1);
    assert!(lua.call(&mut Vec::new(), 0, Some(200)));

    lua.set_top(0);
    assert!(run(lua, "error('no handler')").is_err());
}

#[test]
fn an_observer_sees_each_test_with_its_operands_and_cannot_reach_the_registers() {
    let mut vm = vm();
    let lua = vm.lua();
    lua.start_stepping(|instruction, log| {
        let stack = instruction.stack;
        if let Some(kind) = instruction.push_tested() {
            let text = |at| stack.text(at).or(stack.number(at).map(|number| number.to_string()));
            let operands: Vec<_> = (1..=stack.top()).filter_map(text).collect();
            assert!(instruction.push_variable("a") && !instruction.push_variable("missing"));
            log.push(format!(
                "{} {kind:?} {}",
                stack.current_line().unwrap().line,
                operands.join(" ")
            ));
        }
        stack.set_top(0);
        (0..100).for_each(|_| stack.push_nil());
    });
    let source = "local a = tonumber('3')
        if a > 7 then a = 0 end
        if tostring(a) ~= 'x' then a += 1 end
        if a == 0.5 or not a then a = 0 end
        return a";
    assert_eq!(
        run(lua, source).unwrap(),
        ["2 Less 7 3", "3 Equal 3 x", "4 Equal 4 0.5", "4 Truth 4"]
    );
    assert_eq!(lua.number(-1), Some(4.0));

    lua.stop_stepping();
    assert_eq!(run(lua, source), Ok(Vec::new()));
}

#[test]
fn loops_over_proxies_and_hash_tables_use_the_embedders_iterators() {
    let mut vm = vm();
    let lua = vm.lua();
    let iterators = "marker = {}
        local function once(name) return function(_, key) return (key or 0) == 0 and name or nil end end
        return once('next'), once('next_item'), marker";
    run(lua, iterators).unwrap();
    lua.reroute_loops(-3, -2, -1);
    // Only the registry keeps the iterators alive now.
    lua.set_top(1);
    lua.end_load();
    // Until the globals are sealed, Luau calls what `pairs` and `ipairs` return, and has no loop to reroute.
    lua.seal_globals();

    let loops = "local keys, proxy = {}, setmetatable({}, marker)
        for key in { 'a' } do table.insert(keys, key) end
        for key in { a = 1 } do table.insert(keys, key) end
        for key in pairs(proxy) do table.insert(keys, key) end
        for key in ipairs(proxy) do table.insert(keys, key) end
        return table.concat(keys, ' '), proxy";
    run(lua, loops).unwrap();
    assert_eq!(lua.text(-2).unwrap(), "1 next next next_item");
    assert!(lua.is_proxy(-1));
}
