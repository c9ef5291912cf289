//! Finds a step of a sequence in a new version of that sequence.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::model::StepSignature;

/// For each old step, its position among the new ones, if it can be recognized.
///
/// Steps that have not changed are lined up as in a diff. An edited step is then sought between the same
/// neighbors, by the words that it uses.
pub(super) fn find_steps(old: &[StepSignature], new: &[StepSignature]) -> Vec<Option<usize>> {
    let [old_code, new_code] =
        [old, new].map(|steps| steps.iter().map(|step| step.code).collect::<Vec<_>>());
    let mut found = vec![None; old.len()];
    for operation in capture_diff_slices(Algorithm::Myers, &old_code, &new_code) {
        let (tag, before, after) = operation.as_tag_tuple();
        for step in before.clone() {
            found[step] = match tag {
                DiffTag::Equal => Some(after.start + step - before.start),
                _ => moved(step, &old_code, &new_code)
                    .or_else(|| edited(step, (old, before.clone()), (new, after.clone()))),
            };
        }
    }
    found
}

/// Where a step is that is the only one of its kind, before and after.
fn moved(step: usize, old: &[u64], new: &[u64]) -> Option<usize> {
    let is_alone = |all: &[u64]| all.iter().filter(|code| **code == old[step]).count() == 1;
    new.iter().position(|code| *code == old[step]).filter(|_| is_alone(old) && is_alone(new))
}

/// Each side is a sequence, and the stretch of it in which the two differ.
fn edited(
    step: usize,
    (old, before): (&[StepSignature], Range<usize>),
    (new, after): (&[StepSignature], Range<usize>),
) -> Option<usize> {
    let has_its_words = |other: &StepSignature| other.words == old[step].words;
    let alike_before: Vec<usize> = before.clone().filter(|at| has_its_words(&old[*at])).collect();
    let alike_after: Vec<usize> = after.clone().filter(|at| has_its_words(&new[*at])).collect();
    if !alike_after.is_empty() {
        // Only numbers have changed. Such steps are told apart by their order, so none may have come or gone.
        let rank = alike_before.iter().position(|at| *at == step)?;
        return (alike_before.len() == alike_after.len()).then(|| alike_after[rank]);
    }
    let candidate = most_like(&old[step], new, after)?;
    (most_like(&new[candidate], old, before) == Some(step)).then_some(candidate)
}

/// The one among `range` that is more like `step` than any other, if the two share half the words of the shorter.
fn most_like(step: &StepSignature, steps: &[StepSignature], range: Range<usize>) -> Option<usize> {
    let likeness = |other: &StepSignature| {
        let shared =
            step.words.iter().filter(|word| other.words.binary_search(word).is_ok()).count();
        let is_enough = shared > 0 && 2 * shared >= step.words.len().min(other.words.len());
        is_enough.then(|| 1000 * shared / (step.words.len() + other.words.len() - shared).max(1))
    };
    let mut ranked: Vec<(usize, usize)> =
        range.filter_map(|at| Some((likeness(&steps[at])?, at))).collect();
    ranked.sort_unstable();
    let (best, position) = ranked.pop()?;
    ranked.last().is_none_or(|(second, _)| *second < best).then_some(position)
}
