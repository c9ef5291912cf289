//! Follows every way through a Lua function, and through the functions that it calls.
//!
//! Apart from the ends of loops, Luau's jumps go forward. So the translator always goes on with the branches that are at
//! the earliest instruction, and joins them there.

use std::collections::BTreeMap;

use super::{
    builder::{Branch, RoutineBuilder, Translated},
    loops::advance_loop,
    symbol::{HeapObject, Symbol},
};
use crate::{
    luau::{DecodedInstruction, Input, Operation, SourceLine, TestKind},
    script::batched::{
        columns::Operand,
        fallback::FallbackReason,
        operators,
        routine::{BlockExit, Work},
    },
};

/// The most functions that are written out one within another.
const MAX_CALL_DEPTH: usize = 12;
/// A loop leaves this many instructions for the rest of its routine, so that it costs only the lanes that run it.
const KEPT_FROM_LOOPS: usize = 500;
/// The steps that are counted for a call or an index. Luau counts one at most, but may also make two short strings.
const STEPS_PER_USE: usize = 4;

/// The branches of one function that are still to be followed, and those that have returned.
struct FunctionWalk {
    function: HeapObject,
    /// The branches that have come to each instruction, by its position.
    open: BTreeMap<usize, Vec<Branch>>,
    returned: Vec<(Branch, SourceLine)>,
}

impl FunctionWalk {
    fn go_to(&mut self, position: usize, branch: Branch) {
        self.open.entry(position).or_default().push(branch);
    }
}

impl RoutineBuilder<'_, '_> {
    /// Translates the state or the hook at a position of the stack.
    pub fn translate_routine(&mut self, function: i32) {
        let block = self.new_block();
        let Symbol::Object(function) = self.heap.symbol_at(function) else { return };
        let arguments = [Symbol::Operand(Operand::Me), Symbol::Params, Symbol::Memory];
        for (branch, line) in self.walk(block, function, &arguments).unwrap_or_default() {
            let exit = match self.operand(branch.values.first().unwrap_or(&Symbol::NIL)) {
                Ok(result) => BlockExit::Return(result, line),
                Err(reason) => BlockExit::FallBack(reason, Some(line)),
            };
            self.end_block(branch.block, exit);
        }
    }

    /// Writes out a call of a Lua function from `block` on. Returns each branch that returns, with its last line.
    fn walk(
        &mut self,
        block: usize,
        function: HeapObject,
        arguments: &[Symbol],
    ) -> Translated<Vec<(Branch, SourceLine)>> {
        let Some((code, path)) = self.heap.code(function) else {
            let name = self.heap.global_names.get(&function.identity);
            return Err(name.cloned().map_or(FallbackReason::Other, FallbackReason::Use));
        };
        if self.call_depth == MAX_CALL_DEPTH {
            return Err(FallbackReason::TooLong);
        }

        let mut values = arguments.to_vec();
        values.resize(code.parameter_count, Symbol::NIL);
        values.resize(code.register_count, Symbol::Opaque);
        let mut walk = FunctionWalk { function, open: BTreeMap::new(), returned: Vec::new() };
        walk.go_to(0, Branch { block, values, top: 0, is_top_inexact: false });

        self.call_depth += 1;
        while let Some((position, branches)) = walk.open.pop_first() {
            let instruction = code.decode(position);
            let line = SourceLine::new(path, instruction.line);
            self.line = line.clone();
            let mut branch = self.join(branches);
            self.block = branch.block;
            match self.step(&mut walk, &mut branch, instruction) {
                Ok(Some(next)) => walk.go_to(next, branch),
                Ok(None) => {}
                Err(reason) => {
                    self.end_block(branch.block, BlockExit::FallBack(reason, Some(line)))
                }
            }
        }
        self.call_depth -= 1;
        Ok(walk.returned)
    }

    /// Translates one instruction. Returns the position at which the branch goes on, if it does.
    fn step(
        &mut self,
        walk: &mut FunctionWalk,
        branch: &mut Branch,
        DecodedInstruction { operation, next, .. }: DecodedInstruction,
    ) -> Translated<Option<usize>> {
        self.instructions_left =
            self.instructions_left.checked_sub(1).ok_or(FallbackReason::TooLong)?;
        match operation {
            Operation::Skip => {}
            Operation::SetIndex { object, key, value } => {
                self.count_steps(STEPS_PER_USE);
                let key = self.input(branch, &key);
                self.assign(
                    branch.block,
                    &branch.values[object],
                    &key,
                    branch.values[value].clone(),
                )?;
            }
            Operation::GetMethod { to, object, name } => {
                let object = branch.values[object].clone();
                branch.values[to] = self.method(&object, name)?;
                branch.values[to + 1] = object;
            }
            Operation::Call { function, arguments, results } => {
                let has_returned = self.call(branch, function, arguments, results)?;
                return Ok(has_returned.then_some(next));
            }
            Operation::Return { first, count } => {
                self.count_steps(1);
                let values =
                    branch.values[first..count.map_or(branch.top, |count| first + count)].to_vec();
                let is_top_inexact = count.is_none() && branch.is_top_inexact;
                walk.returned.push((
                    Branch { block: branch.block, values, top: 0, is_top_inexact },
                    self.line.clone(),
                ));
                return Ok(None);
            }
            Operation::JumpIf { test, left, right, when, target } => {
                let operands = [branch.values[left].clone(), self.input(branch, &right)];
                let [if_true, if_false] = if when { [target, next] } else { [next, target] };
                return self.split(walk, branch, test, operands, [if_true, if_false]).map(Some);
            }
            Operation::BeginLoop { first, target } => {
                return Ok(Some(if advance_loop(branch, first, false)? { next } else { target }));
            }
            Operation::RepeatLoop { .. } | Operation::NextIteration { .. }
                if self.instructions_left < KEPT_FROM_LOOPS =>
            {
                return Err(FallbackReason::LongLoop);
            }
            Operation::RepeatLoop { first, target } => {
                self.count_steps(1);
                return Ok(Some(if advance_loop(branch, first, true)? { target } else { next }));
            }
            Operation::BeginIteration { first, target } => {
                self.begin_iteration(branch, first)?;
                return Ok(Some(target));
            }
            Operation::NextIteration { first, count, target } => {
                self.count_steps(STEPS_PER_USE);
                return Ok(Some(if self.next_iteration(branch, first, count)? {
                    target
                } else {
                    next
                }));
            }
            Operation::SetItems { table, first, count, offset } => {
                if count.is_none() && branch.is_top_inexact {
                    return Err(FallbackReason::MakeTable);
                }
                let items = &branch.values[first..count.map_or(branch.top, |count| first + count)];
                self.set_items(&branch.values[table], offset, items)?;
            }
            _ => {
                let (to, value) = self.evaluate(walk.function, branch, operation)?;
                branch.values[to] = value;
            }
        }
        Ok(Some(next))
    }

    /// Translates an operation that only writes one register. Returns that register and its value.
    fn evaluate(
        &mut self,
        function: HeapObject,
        branch: &Branch,
        operation: Operation,
    ) -> Translated<(usize, Symbol)> {
        let block = branch.block;
        let register = |index: usize| branch.values[index].clone();
        Ok(match operation {
            Operation::Move { to, value } => (to, self.input(branch, &value)),
            Operation::GetUpvalue { to, index } => (to, self.heap.upvalue(function, index)),
            Operation::GetGlobal { to, path } => (to, self.global(&path)?),
            Operation::GetIndex { to, object, key } => {
                self.count_steps(STEPS_PER_USE);
                let is_literal = matches!(key, Input::Literal(_));
                let key = self.input(branch, &key);
                (to, self.index(block, register(object), key, is_literal)?)
            }
            Operation::Arithmetic { to, operator, left, right } => {
                let [left, right] = [left, right].map(|input| self.input(branch, &input));
                (to, self.arithmetic(block, operator, left, right)?)
            }
            Operation::And { to, left, ref right } | Operation::Or { to, left, ref right } => {
                let is_or = matches!(operation, Operation::Or { .. });
                let right = self.input(branch, right);
                (to, self.choose(block, is_or, register(left), right)?)
            }
            Operation::Not { to, value } => (to, self.emit(block, Work::Not, &[register(value)])?),
            Operation::Negate { to, value } => (to, self.negate(block, register(value))?),
            Operation::Length { to, value } => (to, self.length(block, register(value))?),
            Operation::JumpBack => return Err(FallbackReason::UnboundedLoop),
            Operation::NewTable { to } => {
                self.count_steps(STEPS_PER_USE);
                (to, self.new_table())
            }
            Operation::MakeRecord => return Err(FallbackReason::MakeTable),
            Operation::MakeFunction => return Err(FallbackReason::MakeFunction),
            Operation::Concatenate => return Err(FallbackReason::Concatenate),
            _ => return Err(FallbackReason::Other),
        })
    }

    fn input(&mut self, branch: &Branch, input: &Input) -> Symbol {
        match input {
            Input::Register(index) => branch.values[*index].clone(),
            Input::Literal(literal) => self.heap.literal(literal),
        }
    }

    /// Translates a jump on a test, which leads to one of two positions. Returns the one that `branch` goes on at. If
    /// lanes may differ, a new branch goes to the other.
    fn split(
        &mut self,
        walk: &mut FunctionWalk,
        branch: &mut Branch,
        test: TestKind,
        [left, right]: [Symbol; 2],
        [true_position, false_position]: [usize; 2],
    ) -> Translated<usize> {
        let known_outcome = match (test, &left, &right) {
            (TestKind::Truth, ..) => left.truth(),
            (_, Symbol::Known(left), Symbol::Known(right)) => {
                operators::test(test, left.0, right.0)
            }
            (TestKind::Equal, Symbol::Object(_), _) if right == Symbol::NIL => Some(false),
            _ => None,
        };
        if let Some(is_true) = known_outcome {
            return Ok(if is_true { true_position } else { false_position });
        }

        let operands = [self.operand(&left)?, self.operand(&right)?];
        let [if_true, if_false] = [self.new_block(), self.new_block()];
        let line = self.line.clone();
        self.end_block(branch.block, BlockExit::Branch { test, operands, if_true, if_false, line });
        walk.go_to(true_position, Branch { block: if_true, ..branch.clone() });
        branch.block = if_false;
        Ok(false_position)
    }

    /// Translates a call of the function in the register `function`. Returns whether any lane can return from it.
    fn call(
        &mut self,
        branch: &mut Branch,
        function: usize,
        argument_count: Option<usize>,
        result_count: Option<usize>,
    ) -> Translated<bool> {
        self.count_steps(STEPS_PER_USE);
        let end = argument_count.map_or(branch.top, |count| function + 1 + count);
        let arguments = branch.values[function + 1..end].to_vec();
        // A Lua function cannot tell nil from an argument that is left out, but a native one can.
        let is_count_exact = argument_count.is_some() || !branch.is_top_inexact;

        let mut results = match &branch.values[function] {
            Symbol::Method(name) if is_count_exact => {
                let results = self.call_method(branch.block, name, &arguments)?;
                native_results(branch.block, results)
            }
            Symbol::Object(object) => match self.heap.native(*object) {
                Some(native) if is_count_exact => {
                    let results = self.call_native(branch.block, native, &arguments)?;
                    native_results(branch.block, results)
                }
                _ => match self.call_lua(branch.block, *object, &arguments)? {
                    Some(results) => results,
                    None => return Ok(false),
                },
            },
            _ => return Err(FallbackReason::Value),
        };

        if let Some(count) = result_count {
            results.values.resize(count, Symbol::NIL);
        }
        branch.block = results.block;
        branch.top = function + results.values.len();
        branch.is_top_inexact = results.is_top_inexact;

        // The call has used the registers from `function` on, which now hold only its results.
        let register_count = branch.values.len().max(branch.top);
        branch.values.truncate(function);
        branch.values.extend(results.values);
        branch.values.resize(register_count, Symbol::Opaque);
        Ok(true)
    }

    /// Writes out a call of a Lua function, and returns one branch with its results, unless no lane can return.
    fn call_lua(
        &mut self,
        block: usize,
        function: HeapObject,
        arguments: &[Symbol],
    ) -> Translated<Option<Branch>> {
        let mut returned: Vec<Branch> =
            self.walk(block, function, arguments)?.into_iter().map(|(branch, _)| branch).collect();
        let Some(most) = returned.iter().map(|branch| branch.values.len()).max() else {
            return Ok(None);
        };
        for branch in &mut returned {
            branch.is_top_inexact |= branch.values.len() < most;
            branch.values.resize(most, Symbol::NIL);
        }
        Ok(Some(self.join(returned)))
    }
}

/// Returns a branch with the results of a native function. One that may give two results may also give one.
fn native_results(block: usize, values: Vec<Symbol>) -> Branch {
    Branch { block, is_top_inexact: values.len() == 2, values, top: 0 }
}
