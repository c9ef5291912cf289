//! Reads the states that are sequences, and checks their steps.
//!
//! A sequence may hold other sequences. It is flattened as it loads, so a mind's place in it is one number.

use std::sync::Arc;

use super::{
    marks::is_sequence,
    reader::{BehaviorReader, find_identifier, is_script_function, read_state},
    signatures::StepSigner,
};
use crate::{
    luau::{LuaType, SourceLine, Stack},
    mind::{MindLayout, Schema, SequenceSpec},
    script::{
        bind::describe,
        context::{Fault, LocatedFault},
    },
};

const MAX_STEPS: usize = 1000;

/// How deeply sequences may nest. A named step counts as one level.
const MAX_DEPTH: usize = 32;

const FORM: &str = "a sequence is a list of functions and other sequences, \
    and may end with the name of the state to go to";

/// Records for each state whether it is a sequence, and the signatures of its steps. A behavior that
/// has a sequence is not plain.
pub(super) fn read_sequences(
    reader: &BehaviorReader,
    schema: &mut Schema,
) -> Result<(), LocatedFault> {
    let lua = reader.lua;
    let mut signer = StepSigner::new(lua, reader.loader, &schema.params);
    let mut signatures = Vec::new();

    reader.push_part("states");
    let states = lua.top();
    for name in &schema.layout.states {
        if lua.push_field(states, name) == LuaType::Table {
            let list = lua.top();
            let mut steps = StepList::default();
            SequenceReader::new(reader, &schema.layout, name, list).read(&mut steps, None, 1)?;

            let count = steps.names.len() as u32;
            let mut signed = signer.sign_steps(push_steps(lua, list), count);
            for (signature, name) in signed.iter_mut().zip(steps.names) {
                signature.name = name;
            }
            signatures.push(signed);
            schema.sequences.push(Some(SequenceSpec { steps: count, then: steps.then }));
            schema.is_plain = false;
        } else {
            signatures.push(Vec::new());
            schema.sequences.push(None);
        }
        lua.set_top(states);
    }

    Arc::make_mut(&mut schema.layout).steps = signatures;
    Ok(())
}

/// Pushes a flat list of the functions in the sequence at `list`, which has been checked, and returns its position.
pub(super) fn push_steps(lua: &Stack, list: i32) -> i32 {
    fn append(lua: &Stack, list: i32, flat: i32) {
        for index in 1..=lua.length(list) {
            match lua.push_item(list, index) {
                LuaType::Function => lua.set_item(flat, lua.length(flat) + 1),
                LuaType::Table => {
                    append(lua, lua.top(), flat);
                    lua.pop();
                }
                _ => lua.pop(),
            }
        }
    }

    let flat = lua.push_table(0, 0);
    append(lua, list, flat);
    flat
}

/// What has been read so far of one state's sequence, and of those within it.
#[derive(Default)]
struct StepList {
    /// One entry for each step, with its name if it has one.
    names: Vec<Option<Arc<str>>>,
    /// The state to enter after the last step.
    then: Option<u32>,
}

/// Reads one sequence.
struct SequenceReader<'a> {
    reader: &'a BehaviorReader<'a>,
    layout: &'a MindLayout,
    /// The name of the state.
    name: &'a str,
    /// The position of the sequence's table.
    list: i32,
    /// The line that called `sequence`.
    start: Option<&'a SourceLine>,
}

impl<'a> SequenceReader<'a> {
    fn new(
        reader: &'a BehaviorReader<'a>,
        layout: &'a MindLayout,
        name: &'a str,
        list: i32,
    ) -> Self {
        let start = reader.loader.sequence_lines.get(&reader.lua.identity(list));
        Self { reader, layout, name, list, start }
    }

    /// Adds the sequence's steps to `steps`. They are called `outer_name`, unless they have names of their own.
    fn read(
        &self,
        steps: &mut StepList,
        outer_name: Option<&Arc<str>>,
        depth: usize,
    ) -> Result<(), LocatedFault> {
        let lua = self.reader.lua;
        if depth > MAX_DEPTH {
            let message = format!(
                "the sequence `{}` holds itself, or is past the limit of {MAX_DEPTH} deep",
                self.name
            );
            return Err(Fault::new(message).at(self.start.cloned()));
        }

        let top = lua.top();
        let length = self.highest_index()?;
        let ends_with_state =
            length <= MAX_STEPS + 1 && lua.push_item(self.list, length) == LuaType::Text;
        let item_count = length - usize::from(ends_with_state);
        let then = ends_with_state.then(|| read_state(lua, -1, self.layout)).transpose();
        let then = then.map_err(|fault| fault.at(self.line_of_item(length)))?;
        if item_count == 0 || steps.names.len() + item_count > MAX_STEPS {
            return Err(self.wrong_length());
        }

        let step_name = self.reader.loader.step_names.get(&lua.identity(self.list)).or(outer_name);
        for item in 1..=item_count {
            self.refuse_after_the_end(steps, item)?;
            self.read_item(steps, item, step_name, depth)?;
        }
        if let Some(state) = then {
            self.refuse_after_the_end(steps, length)?;
            steps.then = Some(state as u32);
        }
        lua.set_top(top);
        Ok(())
    }

    fn wrong_length(&self) -> LocatedFault {
        let message =
            format!("the sequence `{}` must be a list of 1 to 1,000 functions", self.name);
        Fault::new(message).help(FORM).at(self.start.cloned())
    }

    /// Fails if an inner sequence has already named the next state, so that `item` would never be reached.
    fn refuse_after_the_end(&self, steps: &StepList, item: usize) -> Result<(), LocatedFault> {
        let Some(state) = steps.then else { return Ok(()) };
        let state = &self.layout.states[state as usize];
        let message = format!(
            "this part of `{}` is never reached: the sequence before it goes to `{state}`",
            self.name
        );
        Err(Fault::new(message)
            .help("name the next state only at the end of the outermost sequence")
            .at(self.line_of_item(item)))
    }

    /// Returns the highest index in the list, which unlike `#` does not stop at a hole. Fails if any
    /// key is not an index.
    fn highest_index(&self) -> Result<usize, LocatedFault> {
        let lua = self.reader.lua;
        let mut highest = 0;
        lua.try_for_each_entry(self.list, |key, _| match lua.number(key) {
            Some(index) if index.fract() == 0.0 && index >= 1.0 => {
                highest = highest.max(index as u32 as usize);
                Ok(())
            }
            _ => {
                let message = format!(
                    "the sequence `{}` has an entry named {}",
                    self.name,
                    describe(lua, key)
                );
                Err(Fault::new(message)
                    .help(FORM)
                    .at(self.line_of_key(key).or(self.start.cloned())))
            }
        })?;
        Ok(highest)
    }

    /// Adds the function or the sequence that is the list's `item`, counting from 1.
    fn read_item(
        &self,
        steps: &mut StepList,
        item: usize,
        step_name: Option<&Arc<str>>,
        depth: usize,
    ) -> Result<(), LocatedFault> {
        let lua = self.reader.lua;
        let item_type = lua.push_item(self.list, item);
        let at = lua.top();
        if is_sequence(lua, at) {
            SequenceReader::new(self.reader, self.layout, self.name, at).read(
                steps,
                step_name,
                depth + 1,
            )?;
        } else if !is_script_function(lua, at) {
            let found = if item_type == LuaType::Function {
                "a built-in function".to_owned()
            } else {
                describe(lua, at)
            };
            let message = format!("step {item} of the sequence `{}` is {found}", self.name);
            return Err(Fault::new(message).help(FORM).at(self.line_of_item(item)));
        } else if steps.names.len() == MAX_STEPS {
            return Err(self.wrong_length());
        } else {
            steps.names.push(step_name.cloned());
        }
        lua.set_top(at - 1);
        Ok(())
    }

    /// Returns the first line of the sequence that mentions the string at the position `key`.
    fn line_of_key(&self, key: i32) -> Option<SourceLine> {
        let start = self.start?;
        let source = self.reader.loader.scripts.text(&start.path)?;
        find_identifier(source, start, &self.reader.lua.text(key)?)
    }

    /// Returns the line of an item, counting from 1. If the list was not written out in braces at the
    /// call of `sequence`, it returns the line of that call.
    fn line_of_item(&self, index: usize) -> Option<SourceLine> {
        let start = self.start?;
        let functions = self.reader.loader.functions.get(&start.path)?;
        let mut lists = functions.iter().flat_map(|function| &function.lists);
        let list = lists.find(|list| list.line == start.line);
        let item_line = list.and_then(|list| list.item_lines.get(index - 1));
        Some(SourceLine::new(&start.path, item_line.copied().unwrap_or(start.line)))
    }
}
