//! Runs a routine for some lanes of a gang.

use smallvec::{SmallVec, smallvec};

use super::{
    adapters::{FailedLanes, PrimitiveCall},
    columns::Operand,
    fallback::FallbackReason,
    gang::Gang,
    lanes::LaneSet,
    math::{MAX_MATH_ARGUMENTS, MathFunction},
    operators,
    routine::{BlockExit, LaneInstruction, Receiver, Routine, Work},
    value::LaneValue,
};
use crate::luau::{SourceLine, TestKind};

impl Gang<'_, '_> {
    /// Runs `routine` in `lanes`. Each lane either falls back, or gets the state that the routine has returned in its
    /// `next`. Returns the lanes that have returned a state.
    pub fn run(&mut self, routine: &Routine, lanes: LaneSet) -> LaneSet {
        let mut arrivals: SmallVec<[LaneSet; 64]> = smallvec![LaneSet::EMPTY; routine.blocks.len()];
        arrivals[0] = lanes;
        let mut with_next = LaneSet::EMPTY;

        for (index, block) in routine.blocks.iter().enumerate() {
            let mut lanes = arrivals[index];
            for instruction in &block.instructions {
                if lanes.is_empty() {
                    break;
                }
                self.execute(instruction, lanes);
                lanes -= self.fallen;
            }
            if lanes.is_empty() {
                continue;
            }

            match &block.exit {
                BlockExit::Jump(target) => arrivals[*target] |= lanes,
                BlockExit::Branch { test, operands, if_true, if_false, line } => {
                    let passed = self.branch(*test, *operands, lanes, line);
                    arrivals[*if_true] |= passed;
                    arrivals[*if_false] |= lanes - passed - self.fallen;
                }
                BlockExit::Return(value, line) => {
                    with_next |= self.finish(*value, block.steps, lanes, line)
                }
                BlockExit::FallBack(reason, line) => self.fall_back(lanes, line.as_ref(), reason),
            }
        }
        with_next
    }

    /// Returns the lanes that pass the test.
    fn branch(
        &mut self,
        test: TestKind,
        operands: [Operand; 2],
        lanes: LaneSet,
        line: &SourceLine,
    ) -> LaneSet {
        let (left, right) = (self.columns.read(operands[0]), self.columns.read(operands[1]));
        let mut failed = LaneSet::EMPTY;
        let mut passes = |test, lane| {
            operators::test(test, left.get(lane), right.get(lane)).unwrap_or_else(|| {
                failed.insert(lane);
                false
            })
        };
        // Each kind of test gets a loop of its own.
        let passed = match test {
            TestKind::Truth => lanes.those(|lane| left.get(lane).is_truthy()),
            TestKind::Equal => lanes.those(|lane| passes(TestKind::Equal, lane)),
            TestKind::Less => lanes.those(|lane| passes(TestKind::Less, lane)),
            TestKind::AtMost => lanes.those(|lane| passes(TestKind::AtMost, lane)),
        };
        self.fall_back(failed, Some(line), &FallbackReason::Value);
        passed
    }

    /// Ends a routine of so many `steps`, which returns `value`. Returns the lanes in which that names a state.
    fn finish(
        &mut self,
        value: Operand,
        steps: usize,
        lanes: LaneSet,
        line: &SourceLine,
    ) -> LaneSet {
        let state_count = self.inputs.schema.layout.states.len() as u32;
        let returned = self.columns.read(value);
        let [mut with_next, mut spent, mut failed] = [LaneSet::EMPTY; 3];
        for lane in lanes {
            let state = &mut self.lanes[lane];
            state.next = match returned.get(lane) {
                LaneValue::Nil | LaneValue::Bool(false) => None,
                // The names of the states are the first strings of the pool.
                LaneValue::Text(index) if index < state_count => {
                    with_next.insert(lane);
                    Some(index)
                }
                _ => {
                    failed.insert(lane);
                    None
                }
            };
            match state.steps_left.checked_sub(steps) {
                Some(steps_left) => state.steps_left = steps_left,
                None => spent.insert(lane),
            }
        }
        self.fall_back(failed, Some(line), &FallbackReason::Value);
        self.fall_back(spent, Some(line), &FallbackReason::TooManySteps);
        with_next - spent
    }

    #[inline]
    fn execute(&mut self, instruction: &LaneInstruction, lanes: LaneSet) {
        let failed = self.do_work(instruction.work, instruction, lanes);
        if !failed.is_empty() {
            self.try_alternatives(instruction, failed);
        }
    }

    /// Work on the wrong kind of value fails before it has had any effect, so other work can still be tried.
    #[inline(never)]
    fn try_alternatives(&mut self, instruction: &LaneInstruction, mut failed: LaneSet) {
        let receivers = self.columns.read_nth(&instruction.operands, 0);
        let mut untried = failed;
        for (receiver, work) in &instruction.alternatives {
            let lanes = untried.those(|lane| receiver_of(receivers.get(lane)) == Some(*receiver));
            untried -= lanes;
            failed = (failed - lanes) | self.do_work(*work, instruction, lanes);
        }

        let spent = failed.those(|lane| self.lanes[lane].steps_left == 0);
        self.fall_back(spent, Some(&instruction.line), &FallbackReason::TooManySteps);
        self.fall_back(failed - spent, Some(&instruction.line), &instruction.reason);
    }

    /// Returns the lanes in which the work has failed.
    fn do_work(&mut self, work: Work, instruction: &LaneInstruction, lanes: LaneSet) -> LaneSet {
        match work {
            Work::Copy => self.map(instruction, lanes, |_, _, [value]| Some(value)),
            Work::Arithmetic(operator) => self.map(instruction, lanes, |_, _, [left, right]| {
                operators::arithmetic(operator, left, right)
            }),
            Work::And => self.map(instruction, lanes, |_, _, [left, right]| {
                Some(if left.is_truthy() { right } else { left })
            }),
            Work::Or => self.map(instruction, lanes, |_, _, [left, right]| {
                Some(if left.is_truthy() { left } else { right })
            }),
            Work::Not => self
                .map(instruction, lanes, |_, _, [value]| Some(LaneValue::Bool(!value.is_truthy()))),
            Work::Negate => self.map(instruction, lanes, |_, _, [value]| operators::negate(value)),
            Work::Length => self.map(instruction, lanes, |gang, _, [value]| {
                let LaneValue::Table(table) = value else { return None };
                Some(LaneValue::Number(gang.pool.tables[table as usize].length as f64))
            }),
            Work::Component(axis) => self.map(instruction, lanes, |_, _, [value]| {
                let LaneValue::Vector(components) = value else { return None };
                Some(LaneValue::Number(components[axis].into()))
            }),
            Work::Lookup => self.map(instruction, lanes, |gang, _, [value, key]| {
                let LaneValue::Table(table) = value else { return None };
                gang.pool.tables[table as usize].get(key)
            }),
            Work::GameField(index) => self.map(instruction, lanes, |gang, _, [value]| {
                let LaneValue::Body(body) = value else { return None };
                let (scene, field) =
                    (gang.inputs.scene, &gang.inputs.schema.vocabulary.fields[index]);
                gang.pool.lane_value(
                    scene.body(body).field(&field.name).unwrap_or(&field.default),
                    scene,
                )
            }),
            Work::ReadMemory(slot) => self.map(instruction, lanes, |gang, lane, []| {
                let edit =
                    gang.lanes[lane].memory_edits.iter().rfind(|(edited, _)| *edited == slot);
                let value = edit.map_or(&gang.enemies[lane].mind.memory[slot], |(_, value)| value);
                gang.pool.lane_value(value, gang.inputs.scene)
            }),
            Work::WriteMemory(slot) => self.write_memory(slot, instruction, lanes),
            Work::Math(function) => self.call_math(function, instruction, lanes),
            Work::Primitive(owner, adapter) => {
                let LaneInstruction { operands, results, line, .. } = instruction;
                let primitive = PrimitiveCall { owner, arguments: operands, results, line };
                let FailedLanes { deferred, others } = adapter(self, &primitive, lanes);
                if let (false, FallbackReason::Use(name)) =
                    (deferred.is_empty(), &instruction.reason)
                {
                    let reason = if self.inputs.stand_in.was_asked() {
                        FallbackReason::Game(name.clone())
                    } else {
                        FallbackReason::ManyGaits
                    };
                    self.fall_back(deferred, Some(line), &reason);
                    return others;
                }
                others | deferred
            }
        }
    }

    /// Works out the instruction's result in each lane from its first operands. Returns the lanes that have none.
    #[inline(always)]
    fn map<const COUNT: usize>(
        &mut self,
        instruction: &LaneInstruction,
        lanes: LaneSet,
        result_of: impl Fn(&mut Self, usize, [LaneValue; COUNT]) -> Option<LaneValue>,
    ) -> LaneSet {
        let operands: [_; COUNT] =
            std::array::from_fn(|index| self.columns.read(instruction.operands[index]));
        let results = self.columns.result(instruction.results[0]);
        let mut failed = LaneSet::EMPTY;
        for lane in lanes {
            let mut values = [LaneValue::Nil; COUNT];
            for (value, operand) in values.iter_mut().zip(&operands) {
                *value = operand.get(lane);
            }
            match result_of(self, lane, values) {
                Some(result) => results[lane].set(result),
                None => failed.insert(lane),
            }
        }
        failed
    }

    fn write_memory(
        &mut self,
        slot: usize,
        instruction: &LaneInstruction,
        lanes: LaneSet,
    ) -> LaneSet {
        let values = self.columns.read(instruction.operands[0]);
        let mut failed = LaneSet::EMPTY;
        for lane in lanes {
            match self.pool.stored_value(values.get(lane), self.inputs.scene) {
                Some(value) => self.lanes[lane].memory_edits.push((slot, value)),
                None => failed.insert(lane),
            }
        }
        failed
    }

    fn call_math(
        &mut self,
        function: MathFunction,
        instruction: &LaneInstruction,
        lanes: LaneSet,
    ) -> LaneSet {
        let operands: SmallVec<[_; MAX_MATH_ARGUMENTS]> =
            instruction.operands.iter().map(|operand| self.columns.read(*operand)).collect();
        self.map(instruction, lanes, |_, lane, []| {
            let mut numbers = [0.0; MAX_MATH_ARGUMENTS];
            for (number, operand) in numbers.iter_mut().zip(&operands) {
                let LaneValue::Number(value) = operand.get(lane) else { return None };
                *number = value;
            }
            function(numbers.get(..operands.len())?)
        })
    }
}

fn receiver_of(value: LaneValue) -> Option<Receiver> {
    match value {
        LaneValue::Body(_) => Some(Receiver::Body),
        LaneValue::Vector(_) => Some(Receiver::Vector),
        LaneValue::Node(_) => Some(Receiver::Node),
        LaneValue::Table(_) => Some(Receiver::Table),
        _ => None,
    }
}
