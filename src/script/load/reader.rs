//! Helpers for reading the table that a behavior's file returned, and for finding the line to blame.

use crate::{
    api::{Limits, Value},
    diagnostic::did_you_mean,
    luau::{LuaType, SourceLine, Stack},
    mind::MindLayout,
    script::{
        bind::{describe, key_name},
        context::{Fault, Loader, LocatedFault, identifiers},
    },
};

/// The most entries that one part of a behavior has.
const MAX_ENTRIES: usize = 1000;

/// Reads one behavior. Its functions leave the tables that they look at on the stack.
pub(super) struct BehaviorReader<'a> {
    pub lua: &'a Stack,
    pub loader: &'a Loader,
    pub limits: &'a Limits,
    /// The position of the behavior's table.
    pub table: i32,
}

impl BehaviorReader<'_> {
    /// Pushes the behavior's part called `part`, and returns its type.
    pub fn push_part(&self, part: &str) -> LuaType {
        self.lua.push_field(self.table, part)
    }

    /// Pushes the part called `part`, which is a table or is left out, and reads its entries as
    /// [`read_entries`](Self::read_entries) does.
    pub fn read_part<T>(
        &self,
        part: &str,
        read: impl FnMut(&str, i32) -> Result<T, Fault>,
    ) -> Result<Vec<(String, T)>, LocatedFault> {
        match self.push_part(part) {
            LuaType::Nil => Ok(Vec::new()),
            LuaType::Table => self.read_entries(self.lua.top(), &format!("`{part}`"), read),
            _ => {
                let message = format!("`{part}` must be a table, not {}", describe(self.lua, -1));
                Err(self.blame(part, Fault::new(message)))
            }
        }
    }

    /// Calls `read` with the name and the position of each value in a table whose keys are names.
    /// Returns the results, sorted by name. Messages call the table `subject`.
    pub fn read_entries<T>(
        &self,
        table: i32,
        subject: &str,
        mut read: impl FnMut(&str, i32) -> Result<T, Fault>,
    ) -> Result<Vec<(String, T)>, LocatedFault> {
        let mut entries = Vec::new();
        self.lua.try_for_each_entry(table, |key, value| {
            let name = match self.lua.bytes(key).map(str::from_utf8) {
                Some(Ok(name)) if entries.len() < MAX_ENTRIES => name,
                _ => {
                    let message =
                        format!("{subject} takes up to 1,000 entries of the form `name = ...`");
                    return Err(self.blame(subject.trim_matches('`'), Fault::new(message)));
                }
            };
            let value = read(name, value).map_err(|fault| self.blame(name, fault))?;
            entries.push((name.to_owned(), value));
            Ok(())
        })?;
        entries.sort_by(|(one, _), (other, _)| one.cmp(other));
        Ok(entries)
    }

    /// Puts `fault` on the line of `name`.
    pub fn blame(&self, name: &str, fault: Fault) -> LocatedFault {
        fault.at(self.line_of(name))
    }

    /// Returns the line that defines `name`, or else the first that mentions it, or else the line
    /// that called `behavior`. A table keeps no lines, so this searches the text from that call on.
    pub fn line_of(&self, name: &str) -> Option<SourceLine> {
        let start = self.loader.behavior_line.as_ref()?;
        let source = self.loader.scripts.text(&start.path)?;
        let defines_name = |text: &str| {
            let pieces = text.split_inclusive(['=', '(']);
            let mut before_signs = pieces.filter_map(|piece| piece.strip_suffix(['=', '(']));
            before_signs.any(|code| identifiers(code.trim_end()).last() == Some(name))
        };
        find_line(source, start, defines_name)
            .or_else(|| find_identifier(source, start, name))
            .or_else(|| Some(start.clone()))
    }
}

/// Returns the first line of `source`, from `start` on, whose code has the word `name`.
pub(in crate::script) fn find_identifier(
    source: &str,
    start: &SourceLine,
    name: &str,
) -> Option<SourceLine> {
    find_line(source, start, |text| identifiers(text).any(|word| word == name))
}

fn find_line(
    source: &str,
    start: &SourceLine,
    is_match: impl Fn(&str) -> bool,
) -> Option<SourceLine> {
    let mut lines = source.lines().zip(1..).skip(start.line as usize - 1);
    let (_, line) = lines.find(|(text, _)| is_match(text))?;
    Some(SourceLine::new(&start.path, line))
}

/// Returns whether the value at `at` is a function that a script has defined, and not a native.
pub(super) fn is_script_function(lua: &Stack, at: i32) -> bool {
    lua.function_origin(at).is_some()
}

/// Returns the fault for `name`, which is not one of the behavior's states.
pub(in crate::script) fn unknown_state(name: &str, layout: &MindLayout) -> Fault {
    Fault::new(format!("`{name}` is not a state of {}", layout.behavior))
        .suggest(did_you_mean(name, &layout.states))
}

/// Returns the index of the state that the value at `at` names.
pub(super) fn read_state(lua: &Stack, at: i32, layout: &MindLayout) -> Result<usize, Fault> {
    let state = lua.bytes(at).and_then(|name| layout.state_index(name));
    state.ok_or_else(|| unknown_state(&key_name(lua, at), layout))
}

/// Returns the items of `value`, if it is a list of strings.
pub(super) fn string_list(value: &Value) -> Option<Vec<String>> {
    let Value::Table(list) = value else { return None };
    if !list.is_list() {
        return None;
    }
    let text = |(_, item): (_, &Value)| match item {
        Value::Text(text) => Some(text.to_string()),
        _ => None,
    };
    list.iter().map(text).collect()
}
