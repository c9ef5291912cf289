//! Translates the operations that make a value from others, and calls of functions that are not written in Lua.

use std::sync::Arc;

use super::{
    builder::{RoutineBuilder, Translated},
    heap::NativeFunction,
    members::{accepts_call, field_meanings, method_meanings},
    symbol::{KnownValue, Symbol},
};
use crate::{
    luau::Operator,
    script::{
        batched::{
            fallback::FallbackReason, math::MathFunction, operators, routine::Work,
            value::LaneValue,
        },
        context::NoContext,
        primitives::{arguments::finite_f32, declare::PrimitiveDef, math},
    },
};

impl RoutineBuilder<'_, '_> {
    /// Returns the string that a symbol is known to be.
    fn name(&self, symbol: &Symbol) -> Option<Arc<str>> {
        let Symbol::Known(KnownValue(LaneValue::Text(index))) = symbol else { return None };
        Some(self.heap.pool.text(*index).clone())
    }

    fn memory_slot(&self, key: &Symbol) -> Option<usize> {
        self.heap.schema.layout.slot_index(self.name(key)?.as_bytes())
    }

    pub fn global(&mut self, path: &[Arc<str>]) -> Translated<Symbol> {
        let mut value = Symbol::Object(self.heap.globals);
        for name in path {
            let Symbol::Object(table) = value else { return Err(FallbackReason::Value) };
            value = self.heap.field(table, name).ok_or(FallbackReason::Value)?;
        }
        if let Symbol::Object(object) = value {
            self.heap.global_names.entry(object.identity).or_insert_with(|| path.join(".").into());
        }
        Ok(value)
    }

    /// Translates `object[key]`. A key that `is_literal` is written as a name after a dot, or as a constant.
    pub fn index(
        &mut self,
        block: usize,
        object: Symbol,
        key: Symbol,
        is_literal: bool,
    ) -> Translated<Symbol> {
        match (&object, self.name(&key)) {
            (Symbol::Params, Some(name)) => {
                self.heap.param(&name).map(Symbol::Operand).ok_or(FallbackReason::Value)
            }
            (Symbol::Memory, _) => {
                let slot = self.memory_slot(&key).ok_or(FallbackReason::Value)?;
                Ok(self
                    .emit_any(
                        block,
                        Work::ReadMemory(slot),
                        &[],
                        &[],
                        1,
                        FallbackReason::MemoryRead,
                    )?
                    .remove(0))
            }
            (Symbol::Object(table), Some(name)) => {
                self.heap.field(*table, &name).ok_or(FallbackReason::Value)
            }
            (_, Some(name)) if is_literal => {
                let meanings = field_meanings(&name, &self.heap.schema.vocabulary);
                let reason = FallbackReason::Use(name);
                Ok(self
                    .emit_any(block, meanings[0].1, &meanings[1..], &[object, key], 1, reason)?
                    .remove(0))
            }
            _ => self.emit(block, Work::Lookup, &[object, key]),
        }
    }

    /// Translates `object[key] = value`. Only memory is written by a routine.
    pub fn assign(
        &mut self,
        block: usize,
        object: &Symbol,
        key: &Symbol,
        value: Symbol,
    ) -> Translated<()> {
        if *object != Symbol::Memory {
            return Err(FallbackReason::MakeTable);
        }
        let slot = self.memory_slot(key).ok_or(FallbackReason::Value)?;
        self.emit_any(
            block,
            Work::WriteMemory(slot),
            &[],
            &[value],
            0,
            FallbackReason::MemoryWrite,
        )?;
        Ok(())
    }

    pub fn method(&mut self, object: &Symbol, name: Arc<str>) -> Translated<Symbol> {
        match object {
            Symbol::Object(table) => self.heap.field(*table, &name).ok_or(FallbackReason::Value),
            _ => Ok(Symbol::Method(name)),
        }
    }

    pub fn arithmetic(
        &mut self,
        block: usize,
        operator: Operator,
        left: Symbol,
        right: Symbol,
    ) -> Translated<Symbol> {
        // Working this out now lets a loop have a limit such as `COUNT - 1`.
        if let (Symbol::Known(left), Symbol::Known(right)) = (&left, &right) {
            return operators::arithmetic(operator, left.0, right.0)
                .map(Symbol::known)
                .ok_or(FallbackReason::Value);
        }
        self.emit(block, Work::Arithmetic(operator), &[left, right])
    }

    pub fn negate(&mut self, block: usize, value: Symbol) -> Translated<Symbol> {
        match value {
            Symbol::Known(known) => {
                operators::negate(known.0).map(Symbol::known).ok_or(FallbackReason::Value)
            }
            _ => self.emit(block, Work::Negate, &[value]),
        }
    }

    pub fn length(&mut self, block: usize, value: Symbol) -> Translated<Symbol> {
        match self.heap.value(&value) {
            Some(LaneValue::Table(table)) => Ok(Symbol::known(LaneValue::Number(
                self.heap.pool.tables[table as usize].length as f64,
            ))),
            _ => self.emit(block, Work::Length, &[value]),
        }
    }

    /// Translates `left or right` if `is_or`, and otherwise `left and right`.
    pub fn choose(
        &mut self,
        block: usize,
        is_or: bool,
        left: Symbol,
        right: Symbol,
    ) -> Translated<Symbol> {
        match left.truth() {
            Some(is_truthy) => Ok(if is_truthy == is_or { left } else { right }),
            None => self.emit(block, if is_or { Work::Or } else { Work::And }, &[left, right]),
        }
    }

    /// Translates a call of a method, whose first argument is the value before the colon, and returns its results.
    pub fn call_method(
        &mut self,
        block: usize,
        name: &Arc<str>,
        arguments: &[Symbol],
    ) -> Translated<Vec<Symbol>> {
        let reason = FallbackReason::Use(name.clone());
        let meanings = method_meanings(name, arguments.len(), &self.heap.schema.vocabulary);
        let Some(((_, def, work), others)) = meanings.split_first() else { return Err(reason) };

        let alike =
            others.iter().filter(|(_, other, _)| other.result_count() == def.result_count());
        let alternatives: Vec<_> = alike.map(|(receiver, _, work)| (*receiver, *work)).collect();
        self.emit_any(block, *work, &alternatives, arguments, def.result_count(), reason)
    }

    pub fn call_native(
        &mut self,
        block: usize,
        native: NativeFunction,
        arguments: &[Symbol],
    ) -> Translated<Vec<Symbol>> {
        let (name, work, result_count) = match native {
            NativeFunction::Ipairs => {
                return Ok(self.iterate_list(arguments.first().unwrap_or(&Symbol::NIL))?.into());
            }
            NativeFunction::Primitive(def, _)
                if let Some(vector) = known_vector(def, arguments) =>
            {
                return Ok(vec![vector]);
            }
            NativeFunction::Math(_, function)
                if let Some(result) = known_result(function, arguments) =>
            {
                return Ok(vec![result]);
            }
            NativeFunction::Math(name, function) => (name, Work::Math(function), 1),
            NativeFunction::Primitive(def, adapter) if accepts_call(def, arguments.len()) => {
                (def.name, Work::Primitive(def.owner, adapter), def.result_count())
            }
            NativeFunction::Primitive(def, _) => return Err(FallbackReason::Use(def.name.into())),
        };
        self.emit_any(block, work, &[], arguments, result_count, FallbackReason::Use(name.into()))
    }
}

/// Returns the result of a call of `vec` with two known numbers. So a list of such vectors is known too.
fn known_vector(def: &PrimitiveDef, arguments: &[Symbol]) -> Option<Symbol> {
    let ("vec", [x, y]) = (def.name, arguments) else { return None };
    let vector = math::vec(&mut NoContext, finite_f32(x.number()?)?, finite_f32(y.number()?)?);
    Some(Symbol::known(LaneValue::vector(vector)))
}

/// Returns the result of a function of `math` whose arguments are known, so that it can be the limit of a loop.
fn known_result(function: MathFunction, arguments: &[Symbol]) -> Option<Symbol> {
    let numbers: Vec<f64> = arguments.iter().map(Symbol::number).collect::<Option<_>>()?;
    function(&numbers).map(Symbol::known)
}
