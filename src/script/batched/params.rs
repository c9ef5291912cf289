//! Fills in the columns of the params. A crowd usually has the same params throughout, and then nothing is done.

use std::sync::Arc;

use super::{columns::Columns, lanes::LaneSet, pool::Pool, value::LaneValue};
use crate::{
    api::{Param, ParamValue},
    mind::Mind,
    script::context::EnemyRef,
};

pub(in crate::script) struct ParamLoader {
    /// For each column, the index of its param in the behavior's schema.
    used: Vec<usize>,
    /// The value for each column, of the mind that was looked at last. It is empty if a lane cannot hold one of them.
    values: Vec<LaneValue>,
    /// That mind's overrides, unless the values must be worked out again.
    overrides: Option<Vec<(Arc<str>, ParamValue)>>,
}

impl ParamLoader {
    pub(super) fn new(used: Vec<usize>) -> Self {
        Self { used, values: Vec::new(), overrides: None }
    }

    /// Forgets the values, as it must when the pool has forgotten strings.
    pub fn forget(&mut self) {
        self.overrides = None;
    }

    /// Gives each of `lanes` its params. Returns the lanes that cannot hold theirs.
    #[inline]
    pub fn load(
        &mut self,
        params: &[Param],
        enemies: &[EnemyRef],
        lanes: LaneSet,
        columns: &mut Columns,
        pool: &mut Pool,
    ) -> LaneSet {
        let Some(first) = lanes.into_iter().next() else { return LaneSet::EMPTY };
        let overrides = &enemies[first].mind.overrides;
        columns.are_params_shared = self.used.is_empty()
            || enemies.iter().all(|enemy| enemy.mind.overrides.is_empty())
            || lanes.into_iter().all(|lane| enemies[lane].mind.overrides == *overrides);

        let columns = *columns;
        let mut fill = |mind: &Mind, lane: usize| {
            self.look_at(mind, params, pool);
            for (value, index) in self.values.iter().zip(0..) {
                columns.param(index)[lane].set(*value);
            }
            self.values.len() == self.used.len()
        };
        if !columns.are_params_shared {
            lanes.those(|lane| !fill(enemies[lane].mind, lane))
        } else if fill(enemies[first].mind, 0) {
            LaneSet::EMPTY
        } else {
            lanes
        }
    }

    fn look_at(&mut self, mind: &Mind, params: &[Param], pool: &mut Pool) {
        if self.overrides.as_ref() == Some(&mind.overrides) {
            return;
        }
        self.overrides.get_or_insert_default().clone_from(&mind.overrides);
        self.values.clear();
        for index in &self.used {
            let value = match mind.param(&params[*index]) {
                // As in Luau's `p`, a param is never -0.
                ParamValue::Number(number) => Some(LaneValue::Number(*number + 0.0)),
                ParamValue::Bool(flag) => Some(LaneValue::Bool(*flag)),
                ParamValue::Text(text) => pool.text_value(text),
            };
            let Some(value) = value else { return self.values.clear() };
            self.values.push(value);
        }
    }
}
