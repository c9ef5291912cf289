//! Follows a traced call from line to line, and notes which line changes which slot of memory.

use super::{
    host::{Host, Phase},
    trace::text_at,
    trace_conditions::read_condition,
    trace_record::{Trace, UnfinishedLine},
    trace_values::read_values,
};
use crate::{
    api::Value,
    luau::{Instruction, SourceLine, Stack},
    mind::ExecutedLine,
    script::context::truncate,
};

/// A trace holds no more lines than this.
const MAX_LINES: usize = 2000;
/// The most conditions that are recorded for one line, which may be a whole loop.
const MAX_CONDITIONS_PER_LINE: usize = 8;
/// A table in memory is read again after each line that may have changed it, until so many values have been read in all.
const MAX_VALUES_FOLLOWED: usize = 300_000;

/// Adds to the trace what the instruction that is about to run tells.
pub(in crate::script) fn observe_instruction(instruction: &Instruction, host: &mut Host) {
    let Some(mut trace) = host.state.trace.take_if(|trace| !trace.is_truncated) else { return };

    if let Some(line) = instruction.stack.current_line()
        && trace.current.as_ref() != Some(&line)
    {
        finish_line(&mut trace, instruction, host);
        begin_line(&mut trace, line, instruction, host);
    }
    if let Some(unfinished) = trace.unfinished.last_mut().filter(|_| !trace.is_truncated)
        && let Some(line) = trace.lines.last_mut()
        && line.conditions.len() < MAX_CONDITIONS_PER_LINE
    {
        line.conditions.extend(read_condition(instruction, host, unfinished));
    }
    if instruction.is_return() && !trace.is_truncated {
        if let Some(line) = trace.lines.last_mut().filter(|_| instruction.push_returned()) {
            line.returned = Some(text_at(instruction.stack, host, instruction.stack.top()));
        }
        finish_line(&mut trace, instruction, host);
        // The function may be called again from the same line, as by a native.
        trace.current = None;
    }
    host.state.trace = Some(trace);
}

fn begin_line(trace: &mut Trace, source: SourceLine, instruction: &Instruction, host: &Host) {
    if trace.lines.len() == MAX_LINES {
        trace.is_truncated = true;
        return;
    }
    let file_text = trace.scripts.text(&source.path).unwrap_or_default();
    let text = file_text.lines().nth(source.line as usize - 1).unwrap_or_default().trim();
    let code = without_strings_and_comments(text);

    let mut line = ExecutedLine {
        file: trace.scripts.label(&source.path),
        line: source.line,
        text: truncate(text.to_owned()),
        uses: Vec::new(),
        values: Vec::new(),
        conditions: Vec::new(),
        returned: None,
        depth: trace.unfinished.len() as u32,
    };
    read_values(&code, instruction, host, &trace.memory, &mut line.values);

    trace.unfinished.push(UnfinishedLine {
        index: trace.lines.len(),
        call_depth: instruction.call_depth(),
        code,
        compared_up_to: 0,
    });
    trace.lines.push(line);
    trace.current = Some(source);
}

/// Ends the line that the running function was at, unless that function has only just been called.
fn finish_line(trace: &mut Trace, instruction: &Instruction, host: &Host) {
    note_memory_changes(trace, instruction.stack, host);

    // The functions that an error has ended have had no chance to return.
    let call_depth = instruction.call_depth();
    trace.unfinished.retain(|line| line.call_depth <= call_depth);
    if let Some(line) = trace.unfinished.pop_if(|line| line.call_depth == call_depth) {
        let values = &mut trace.lines[line.index].values;
        read_values(&line.code, instruction, host, &trace.memory, values);
    }
}

/// Puts whatever has changed in memory down to the last line.
fn note_memory_changes(trace: &mut Trace, lua: &Stack, host: &Host) {
    let Phase::Thinking(call) = &host.phase else { return };
    let edits = &host.state.memory;
    for slot in edits.edited_slots() {
        let Some(old_value) = &trace.memory[slot] else { continue };
        if trace.values_followed > MAX_VALUES_FOLLOWED && matches!(old_value, Value::Table(_)) {
            trace.memory[slot] = None;
            trace.memory_writers[slot] = None;
        } else if let Some(value) = edits.preview(slot, lua, call.scene(), host.limits) {
            let is_untouched = matches!((old_value, &value), (Value::Table(old), Value::Table(new)) if old.ptr_eq(new));
            trace.values_followed += if is_untouched { 0 } else { value.size() };
            if !is_untouched && *old_value != value {
                trace.memory[slot] = Some(value);
                trace.memory_writers[slot] = trace.lines.len().checked_sub(1);
            }
        } else {
            trace.memory[slot] = None;
            trace.memory_writers[slot] = None;
        }
    }
}

/// Returns what is left of a line of Lua once its quoted strings and its comment are taken out.
fn without_strings_and_comments(line: &str) -> String {
    let mut code = String::new();
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '-' if characters.peek() == Some(&'-') => break,
            '[' if characters.peek() == Some(&'[') => {
                while characters
                    .next()
                    .is_some_and(|quoted| quoted != ']' || characters.next_if_eq(&']').is_none())
                {
                }
                code.push(' ');
            }
            '"' | '\'' | '`' => {
                while let Some(quoted) = characters.next().filter(|quoted| *quoted != character) {
                    if quoted == '\\' {
                        characters.next();
                    }
                }
                code.push(' ');
            }
            _ => code.push(character),
        }
    }
    code
}
