//! The lists that a function makes of known values. Such a list is the same in every call, so it is made only once.

use super::{
    builder::{RoutineBuilder, Translated},
    symbol::{KnownValue, Symbol},
};
use crate::script::batched::{fallback::FallbackReason, pool::TableCopy, value::LaneValue};

impl RoutineBuilder<'_, '_> {
    /// Returns an empty table that equals no other. No routine writes to it, once it has its items.
    pub fn new_table(&mut self) -> Symbol {
        self.heap.pool.tables.push(TableCopy::default());
        Symbol::known(LaneValue::Table(self.heap.pool.tables.len() as u32 - 1))
    }

    /// Gives a new table, which has `offset` items so far, these further ones.
    pub fn set_items(&mut self, table: &Symbol, offset: usize, items: &[Symbol]) -> Translated<()> {
        let Symbol::Known(KnownValue(LaneValue::Table(table))) = table else {
            return Err(FallbackReason::MakeTable);
        };
        // The length of a list with a gap is Luau's affair.
        let values =
            items.iter().map(|item| self.heap.value(item).filter(|value| *value != LaneValue::Nil));
        let values: Vec<_> = values.collect();
        let table = &mut self.heap.pool.tables[*table as usize];
        if values.contains(&None) || table.items.len() != offset {
            return Err(FallbackReason::MakeTable);
        }
        table.items.extend(values);
        table.length = table.items.len();
        table.capacity = table.length + 1;
        self.count_steps(items.len());
        Ok(())
    }
}
