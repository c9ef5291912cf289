//! Reads the params, memory slots and locals that a traced line names.

use super::{
    host::{Host, Phase},
    stack::describe,
    trace::{read_small_value, value_text},
};
use crate::{
    api::Value,
    luau::{Instruction, LuaType},
    mind::NamedValue,
};

/// The most values that are recorded for one line.
const MAX_VALUES_PER_LINE: usize = 12;

/// Adds to `values` what each name in `code` holds now. A name that is there already is marked if its value has changed.
pub(super) fn read_values(
    code: &str,
    instruction: &Instruction,
    host: &Host,
    memory: &[Option<Value>],
    values: &mut Vec<NamedValue>,
) {
    for path in dotted_names(code) {
        let found = look_up(&path, instruction, host, memory);
        instruction.stack.set_top(0);
        let Some((name, value)) = found else { continue };

        let has_room = values.len() < MAX_VALUES_PER_LINE;
        match values.iter_mut().find(|known| known.name == name) {
            Some(known) => known.changed_to = (known.value != value).then_some(value),
            // `player = player` would tell nothing.
            None if has_room && name != value => {
                values.push(NamedValue { name, value, changed_to: None });
            }
            None => {}
        }
    }
}

/// Returns each name in `code` together with the fields after it, such as `["p", "sight"]`, once. The key of an entry in
/// a table that is written out is no name.
fn dotted_names(code: &str) -> Vec<Vec<String>> {
    let is_in_chain =
        |character: char| character.is_ascii_alphanumeric() || "_.:".contains(character);
    let spaced = code.replace("..", "  ");
    let mut paths = Vec::new();
    let mut start = 0;
    for piece in spaced.split_inclusive(|character| !is_in_chain(character)) {
        let chain = piece.trim_end_matches(|character| !is_in_chain(character));
        let (before, after) = (&spaced[..start], spaced[start + chain.len()..].trim_start());
        start += piece.len();

        let is_in_braces = before.matches('{').count() > before.matches('}').count()
            || code.trim_end().ends_with(',');
        let is_key = is_in_braces && after.starts_with('=') && !after.starts_with("==");
        let before_method = chain.split(':').next().unwrap_or_default();
        let path: Vec<String> = before_method.split('.').map(str::to_owned).collect();
        if chain.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !is_key
            && !paths.contains(&path)
        {
            paths.push(path);
        }
    }
    paths
}

/// Follows `path` for as long as it leads through tables or `mem`. Returns that part of it, and the value there as text.
/// Returns `None` for what is not worth showing: a function, a table that memory could not hold, or the enemy itself.
fn look_up(
    path: &[String],
    instruction: &Instruction,
    host: &Host,
    memory: &[Option<Value>],
) -> Option<(String, String)> {
    let Phase::Thinking(call) = &host.phase else { return None };
    let lua = instruction.stack;
    let mut fields = path.iter();
    if !instruction.push_variable(fields.next()?) {
        return None;
    }

    while lua.type_of(-1) == LuaType::Table
        && !lua.is_proxy(-1)
        && let Some(field) = fields.next()
    {
        let table = lua.top();
        // A metatable may supply what the table itself lacks.
        if lua.push_field(table, field) == LuaType::Nil && lua.push_metatable(table) {
            return None;
        }
    }
    let name_so_far = |fields_left: usize| path[..path.len() - fields_left].join(".");

    let mut value = match lua.type_of(-1) {
        // Only `mem` has this type.
        LuaType::Other => {
            let slot = call.inputs.schema.layout.slot_index(fields.next()?.as_bytes())?;
            memory[slot].clone()?
        }
        LuaType::Number if !lua.number(-1)?.is_finite() => {
            return Some((name_so_far(fields.len()), describe(lua, -1)));
        }
        _ => read_small_value(lua, host, lua.top())?,
    };
    while let Value::Table(table) = &value
        && let Some(field) = fields.next()
    {
        value = table.get(&Value::Text(field.as_str().into())).cloned().unwrap_or_default();
    }

    let is_me = fields.len() + 1 == path.len() && value == Value::Body(call.inputs.id);
    (!is_me).then(|| (name_so_far(fields.len()), value_text(&value, call.scene())))
}
