//! Loops whose rounds are known, and so can be written out.

use super::{
    builder::{Branch, RoutineBuilder, Translated},
    symbol::{KnownValue, Symbol},
};
use crate::script::batched::{fallback::FallbackReason, value::LaneValue};

/// Returns whether the numeric loop whose registers begin at `first` has a round to run. If it `has_run` one, its index
/// moves on first.
pub(super) fn advance_loop(branch: &mut Branch, first: usize, has_run: bool) -> Translated<bool> {
    let [Some(limit), Some(step), Some(mut index)] =
        [0, 1, 2].map(|offset| branch.values[first + offset].number())
    else {
        return Err(FallbackReason::UnboundedLoop);
    };
    if has_run {
        index += step;
        branch.values[first + 2] = Symbol::known(LaneValue::Number(index));
    }
    Ok(if step > 0.0 { index <= limit } else { limit <= index })
}

impl RoutineBuilder<'_, '_> {
    /// Returns what `ipairs` does, for a table that is known.
    pub fn iterate_list(&mut self, list: &Symbol) -> Translated<[Symbol; 3]> {
        let Some(LaneValue::Table(table)) = self.heap.value(list) else {
            return Err(FallbackReason::Iterate);
        };
        self.count_steps(self.heap.pool.tables[table as usize].capacity);
        Ok([
            Symbol::ListIterator,
            Symbol::known(LaneValue::Table(table)),
            Symbol::known(LaneValue::Number(0.0)),
        ])
    }

    /// Begins the loop over a list whose registers begin at `first`.
    pub fn begin_iteration(&mut self, branch: &mut Branch, first: usize) -> Translated<()> {
        if branch.values[first] != Symbol::ListIterator {
            let registers = self.iterate_list(&branch.values[first])?;
            branch.values[first..first + 3].clone_from_slice(&registers);
        }
        let is_at_start = branch.values[first + 2].number() == Some(0.0);
        if is_at_start { Ok(()) } else { Err(FallbackReason::Iterate) }
    }

    /// Gives that loop's `count` variables their next values. Returns whether there has been another item. The
    /// table must have nothing but the items of a list.
    pub fn next_iteration(
        &mut self,
        branch: &mut Branch,
        first: usize,
        count: usize,
    ) -> Translated<bool> {
        let (Symbol::Known(KnownValue(LaneValue::Table(table))), Some(done)) =
            (&branch.values[first + 1], branch.values[first + 2].number())
        else {
            return Err(FallbackReason::Iterate);
        };
        let list = &self.heap.pool.tables[*table as usize];
        if !list.entries.is_empty() {
            return Err(FallbackReason::Iterate);
        }
        let Some(item) = list.items.get(done as usize) else { return Ok(false) };

        let index = Symbol::known(LaneValue::Number(done + 1.0));
        let mut variables = [index.clone(), item.map_or(Symbol::Opaque, Symbol::known)].into_iter();
        branch.values[first + 2] = index;
        branch.values[first + 3..first + 3 + count]
            .fill_with(|| variables.next().unwrap_or(Symbol::NIL));
        Ok(true)
    }
}
