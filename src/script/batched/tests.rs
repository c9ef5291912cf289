//! The two executors give the same results on generated scripts, and the comparison notices a wrong instruction.

#[path = "../../../tests/fixtures/executors/mod.rs"]
mod executors;

use rand_pcg::{Pcg32, rand_core::Rng};

use self::executors::Tally;
use super::{
    routine::{Block, BlockExit, Work},
    sabotage::{SABOTAGE, Sabotage},
};
use crate::luau::{Operator, TestKind};

const CASES: u64 = 600;

/// Compares the executors on the first `cases` generated games, and stops at the first difference.
fn compare_on(cases: u64, threads: usize) -> Result<Tally, String> {
    let mut total = Tally::default();
    for seed in 0..cases {
        let mut bytes = [0; 1500];
        Pcg32::new(seed, 1).fill_bytes(&mut bytes);
        let tally = executors::compare(&bytes, threads)
            .map_err(|difference| format!("seed {seed}\n{difference}"))?;
        total.calls += tally.calls;
        total.batched_calls += tally.batched_calls;
        total.faults += tally.faults;
    }
    Ok(total)
}

#[test]
fn generated_scripts_have_the_same_results_in_both_executors() {
    let total = compare_on(CASES, 1).unwrap_or_else(|difference| panic!("{difference}"));
    // The comparison shows little unless many calls are batched, many fall back, and many of those are faults.
    assert!(total.batched_calls > total.calls / 3, "{total:?}");
    assert!(total.calls - total.batched_calls > total.calls / 10, "{total:?}");
    assert!(total.faults > total.calls / 50, "{total:?}");
}

#[test]
fn they_have_the_same_results_on_three_threads() {
    let total = compare_on(16, 3).unwrap_or_else(|difference| panic!("{difference}"));
    assert!(total.batched_calls > total.calls / 5, "{total:?}");
}

fn replace_work(block: &mut Block, wrong_work: fn(Work) -> Option<Work>) {
    for instruction in &mut block.instructions {
        instruction.work = wrong_work(instruction.work).unwrap_or(instruction.work);
    }
}

#[test]
fn a_wrong_instruction_is_noticed() {
    let sabotages: [(&str, Sabotage); 5] = [
        ("`//` divides", |block| {
            replace_work(block, |work| {
                matches!(work, Work::Arithmetic(Operator::FloorDivide))
                    .then_some(Work::Arithmetic(Operator::Divide))
            });
        }),
        ("`^` has no shortcuts, and so differs in the last bit", |block| {
            replace_work(block, |work| {
                matches!(work, Work::Arithmetic(Operator::PowerOfLiteral))
                    .then_some(Work::Arithmetic(Operator::Power))
            });
        }),
        ("`or` is `and`", |block| {
            replace_work(block, |work| matches!(work, Work::Or).then_some(Work::And))
        }),
        ("unary minus does nothing", |block| {
            replace_work(block, |work| matches!(work, Work::Negate).then_some(Work::Copy))
        }),
        ("`<=` is `<`", |block| {
            if let BlockExit::Branch { test: test @ TestKind::AtMost, .. } = &mut block.exit {
                *test = TestKind::Less;
            }
        }),
    ];
    for (name, sabotage) in sabotages {
        SABOTAGE.set(Some(sabotage));
        assert!(compare_on(CASES, 1).is_err(), "no game shows that {name}");
    }
}
