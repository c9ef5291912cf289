//! Words what a traced line compares or tests.

use std::cmp::Ordering;

use super::{host::Host, trace::text_at, trace_record::UnfinishedLine};
use crate::luau::{Instruction, LuaType, Stack, TestKind};

/// On a line with none of these words, a test of a value only supplies a default, as in `a or 0`.
const DECIDING_WORDS: [&str; 5] = ["if", "elseif", "while", "until", "return"];

/// Says what the instruction decides on, if it is a jump on a test. The bytecode does not tell `==` from `~=`, nor show a
/// `not`, so this states a fact about the values, and leaves the conclusion to the line.
pub(super) fn read_condition(
    instruction: &Instruction,
    host: &Host,
    line: &mut UnfinishedLine,
) -> Option<String> {
    let lua = instruction.stack;
    lua.set_top(0);
    let kind = instruction.push_tested()?;
    if kind == TestKind::Truth {
        return is_deciding(&line.code).then(|| match lua.boolean(1) {
            Some(flag) => format!("the value tested is {flag}"),
            None => format!("{} counts as {}", text_at(lua, host, 1), lua.is_truthy(1)),
        });
    }

    let holds = compare(lua, kind)?;
    let [mut left, mut right] = [1, 2].map(|at| text_at(lua, host, at));
    // Two numbers that differ must not look alike for having been rounded.
    if let (Some(one), Some(other)) = (lua.number(1), lua.number(2))
        && left == right
    {
        [left, right] = [one, other].map(|number| number.to_string());
    }

    Some(match kind {
        TestKind::Equal if holds => format!("{left} equals {right}"),
        TestKind::Equal if left == right => format!("{left} differs slightly from {right}"),
        TestKind::Equal => format!("{left} differs from {right}"),
        _ => match next_operator(line, kind) {
            operator @ (">" | ">=") => format!("{right} {operator} {left} is {holds}"),
            operator => format!("{left} {operator} {right} is {holds}"),
        },
    })
}

fn is_deciding(code: &str) -> bool {
    let words: Vec<&str> =
        code.split(|character: char| !character.is_alphanumeric() && character != '_').collect();
    let is_part_of_longer_condition = matches!(words.first(), Some(&("and" | "or" | "not")))
        || matches!(code.split_whitespace().last(), Some("and" | "or" | "then"));
    is_part_of_longer_condition || words.iter().any(|word| DECIDING_WORDS.contains(word))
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
    let operators = if kind == TestKind::Less { ["<", ">"] } else { ["<=", ">="] };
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
