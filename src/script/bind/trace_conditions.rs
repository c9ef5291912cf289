//! Words what a traced line compares or tests.

use std::cmp::Ordering;

use super::{host::Host, trace::text_at, trace_record::UnfinishedLine};
use crate::{
    luau::{Instruction, LuaType, Stack, TestKind},
    mind::Condition,
};

/// On a line with none of these words, a test of a value only supplies a default, as in `a or 0`.
const DECIDING_WORDS: [&str; 5] = ["if", "elseif", "while", "until", "return"];

/// Returns the condition that the instruction decides on, if it is a jump on a test.
pub(super) fn read_condition(
    instruction: &Instruction,
    host: &Host,
    line: &mut UnfinishedLine,
) -> Option<Condition> {
    let lua = instruction.stack;
    lua.set_top(0);
    let kind = instruction.push_tested()?;
    if kind == TestKind::Truth {
        let tested = || Condition {
            text: text_at(lua, host, 1),
            is_comparison: false,
            holds: lua.is_truthy(1),
        };
        return is_deciding(&line.code).then(tested);
    }

    let holds = compare(lua, kind)?;
    let [mut left, mut right] = [1, 2].map(|at| text_at(lua, host, at));
    // Two numbers that differ must not look alike for having been rounded.
    if let (Some(one), Some(other)) = (lua.number(1), lua.number(2))
        && left == right
    {
        [left, right] = [one, other].map(|number| number.to_string());
    }

    let (text, holds) = match next_operator(line, kind) {
        "~=" => (format!("{left} ~= {right}"), !holds),
        operator @ (">" | ">=") => (format!("{right} {operator} {left}"), holds),
        operator => (format!("{left} {operator} {right}"), holds),
    };
    Some(Condition { text, is_comparison: true, holds })
}

fn is_deciding(code: &str) -> bool {
    let mut words = code.split(|character: char| !character.is_alphanumeric() && character != '_');
    let continues_condition = ["and ", "or ", "not "].iter().any(|start| code.starts_with(start));
    continues_condition
        || code.ends_with("then")
        || words.any(|word| DECIDING_WORDS.contains(&word))
}

/// Compares the two values on the stack. Returns `None` if a metatable may have a say.
fn compare(lua: &Stack, kind: TestKind) -> Option<bool> {
    if kind == TestKind::Equal {
        let are_tables = lua.type_of(1) == LuaType::Table && lua.type_of(2) == LuaType::Table;
        return (!are_tables).then(|| lua.raw_equal(1, 2));
    }
    let order = match (lua.number(1), lua.number(2)) {
        (Some(one), Some(other)) => one.partial_cmp(&other),
        _ => Some(lua.bytes(1)?.cmp(lua.bytes(2)?)),
    };
    Some(
        order == Some(Ordering::Less)
            || (kind == TestKind::AtMost && order == Some(Ordering::Equal)),
    )
}

/// Returns the line's next operator that compiles to a test of this kind, so that the condition reads as the script has
/// it. If `and` or `or` has skipped one, the operator may face the other way, and the condition is just as true.
fn next_operator(line: &mut UnfinishedLine, kind: TestKind) -> &'static str {
    let operators = match kind {
        TestKind::Less => ["<", ">"],
        TestKind::AtMost => ["<=", ">="],
        _ => ["==", "~="],
    };
    let rest = &line.code[line.compared_up_to..];
    for (offset, _) in rest.char_indices() {
        for operator in operators {
            if rest[offset..].strip_prefix(operator).is_some_and(|after| !after.starts_with('=')) {
                line.compared_up_to += offset + operator.len();
                return operator;
            }
        }
    }
    operators[0]
}
