//! Reads the states that are sequences, and checks their steps.

use std::sync::Arc;

use super::{
    reader::{BehaviorReader, find_identifier, is_script_function, read_state},
    signatures::StepSigner,
};
use crate::{
    luau::{LuaType, SourceLine},
    mind::{MindLayout, Schema, SequenceSpec},
    script::{
        bind::describe,
        context::{Fault, LocatedFault},
    },
};

const MAX_STEPS: usize = 1000;
const FORM: &str =
    "a sequence is a list of functions, and may end with the name of the state to go to";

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
            let start = reader.loader.sequence_lines.get(&lua.identity(list));
            let sequence = SequenceReader { reader, name, list, start }.read(&schema.layout)?;
            signatures.push(signer.sign_steps(list, sequence.steps));
            schema.sequences.push(Some(sequence));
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

/// Reads one sequence.
struct SequenceReader<'a> {
    reader: &'a BehaviorReader<'a>,
    /// The name of the state.
    name: &'a str,
    /// The position of the sequence's table.
    list: i32,
    /// The line that called `sequence`.
    start: Option<&'a SourceLine>,
}

impl SequenceReader<'_> {
    fn read(&self, layout: &MindLayout) -> Result<SequenceSpec, LocatedFault> {
        let lua = self.reader.lua;
        let mut steps = self.highest_index()?;

        let mut then = None;
        if steps <= MAX_STEPS + 1 && lua.push_item(self.list, steps) == LuaType::Text {
            let state =
                read_state(lua, -1, layout).map_err(|fault| fault.at(self.line_of_item(steps)))?;
            then = Some(state as u32);
            steps -= 1;
        }
        if !(1..=MAX_STEPS).contains(&steps) {
            let message =
                format!("the sequence `{}` must be a list of 1 to 1,000 functions", self.name);
            return Err(Fault::new(message).help(FORM).at(self.start.cloned()));
        }

        for step in 1..=steps {
            self.check_step(step)?;
        }
        Ok(SequenceSpec { steps: steps as u32, then })
    }

    /// Returns the highest index in the list, which unlike `#` does not stop at a hole. Fails if any
    /// key is not an index.
    fn highest_index(&self) -> Result<usize, LocatedFault> {
        let lua = self.reader.lua;
        let mut highest = 0;
        lua.try_for_each_entry(self.list, |key, _| match lua.number(key) {
            Some(index) if index.fract() == 0.0 && index >= 1.0 => {
                highest = highest.max(index as usize);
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

    fn check_step(&self, step: usize) -> Result<(), LocatedFault> {
        let lua = self.reader.lua;
        let step_type = lua.push_item(self.list, step);
        if is_script_function(lua, -1) {
            lua.pop();
            return Ok(());
        }
        let found = if step_type == LuaType::Function {
            "a built-in function".to_owned()
        } else {
            describe(lua, -1)
        };
        let message = format!("step {step} of the sequence `{}` is {found}", self.name);
        Err(Fault::new(message).help(FORM).at(self.line_of_item(step)))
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
