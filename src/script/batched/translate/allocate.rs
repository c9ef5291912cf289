//! Has the results of a routine share columns, so that a gang touches little memory.
//!
//! Blocks run in the order of their list, whatever way each lane takes. So a column is free again after the last
//! instruction in that order that reads or writes it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::script::batched::{
    columns::Operand,
    routine::{Routine, Work},
};

/// Drops what no instruction reads, renumbers the columns, and returns how many the routine then needs.
pub(super) fn share_columns(routine: &mut Routine) -> usize {
    drop_unread_results(routine);

    let mut uses_left: FxHashMap<u32, usize> = FxHashMap::default();
    visit_columns(routine, |column| *uses_left.entry(*column).or_default() += 1);

    // A lane reads all its operands before it writes a result, so a result may take the column of an operand.
    let mut new_numbers = FxHashMap::default();
    let mut free = Vec::new();
    let mut count = 0;
    visit_columns(routine, |column| {
        let new_number = *new_numbers.entry(*column).or_insert_with(|| {
            free.pop().unwrap_or_else(|| {
                count += 1;
                count - 1
            })
        });
        let uses = uses_left.entry(*column).or_default();
        *uses -= 1;
        if *uses == 0 {
            free.push(new_number);
        }
        *column = new_number;
    });
    count as usize
}

/// Drops the copies that nothing reads, and a primitive's last results that nothing reads. Any other instruction must
/// stay, because it would be a fault on the wrong value.
fn drop_unread_results(routine: &mut Routine) {
    let mut read = FxHashSet::default();
    for block in routine.blocks.iter_mut().rev() {
        read.extend(columns_of(block.exit.operands_mut()).map(|column| *column));
        let mut kept = Vec::new();
        for mut instruction in block.instructions.drain(..).rev() {
            let is_unread = |column: &u32| !read.contains(column);
            match instruction.work {
                Work::Copy if is_unread(&instruction.results[0]) => continue,
                Work::Primitive(..) if instruction.alternatives.is_empty() => {
                    while instruction.results.last().is_some_and(is_unread) {
                        instruction.results.pop();
                    }
                }
                _ => {}
            }
            read.extend(columns_of(&mut instruction.operands).map(|column| *column));
            kept.push(instruction);
        }
        kept.reverse();
        block.instructions = kept;
    }
}

/// Visits each mention of a column in the order of running: an instruction's operands, and then its results.
fn visit_columns(routine: &mut Routine, mut visit: impl FnMut(&mut u32)) {
    for block in &mut routine.blocks {
        for instruction in &mut block.instructions {
            columns_of(&mut instruction.operands)
                .chain(&mut instruction.results)
                .for_each(&mut visit);
        }
        columns_of(block.exit.operands_mut()).for_each(&mut visit);
    }
}

fn columns_of(operands: &mut [Operand]) -> impl Iterator<Item = &mut u32> {
    operands.iter_mut().filter_map(|operand| match operand {
        Operand::Column(column) => Some(column),
        _ => None,
    })
}
