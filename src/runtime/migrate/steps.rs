//! Finds a step of a sequence in a new version of that sequence.

use std::ops::Range;

use crate::mind::StepSignature;

/// For each old step, its position among the new ones, if it can be recognized.
///
/// The two are lined up in order, as in a diff. A step that is left over may have been moved, or else
/// edited so that it has other words.
pub(super) fn find_steps(old: &[StepSignature], new: &[StepSignature]) -> Vec<Option<usize>> {
    let candidates = candidates(old, new);
    let mut claims = vec![0; new.len()];
    candidates.iter().flatten().for_each(|at| claims[*at] += 1);
    let settle = |(step, own): (&StepSignature, &Vec<usize>)| match own[..] {
        [first, ..] if own.iter().all(|at| new[*at].code == step.code) => Some(first),
        [only] if claims[only] == 1 => Some(only),
        _ => None,
    };
    let lined_up: Vec<Option<usize>> = old.iter().zip(&candidates).map(settle).collect();
    let find = |step: usize| {
        if !candidates[step].is_empty() {
            return lined_up[step];
        }
        let pair = |at: usize| Some((at, lined_up[at]?));
        let (old_start, new_start) =
            (0..step).rev().find_map(pair).map_or((0, 0), |(old, new)| (old + 1, new + 1));
        let (old_end, new_end) = (step..old.len()).find_map(pair).unwrap_or((old.len(), new.len()));
        moved(step, old, new).filter(|at| claims[*at] == 0).or_else(|| {
            let edited = most_like(&old[step], new, new_start..new_end)?;
            (most_like(&new[edited], old, old_start..old_end) == Some(step)).then_some(edited)
        })
    };
    (0..old.len()).map(find).collect()
}

/// What it is worth to line the two up. Two steps with new numbers outweigh one that has not changed, so
/// that a wait which takes the old length of another is not mistaken for it.
fn worth(old: &StepSignature, new: &StepSignature) -> u32 {
    match (old.code == new.code, old.words == new.words) {
        (true, _) => 5,
        (false, true) => 3,
        (false, false) => 0,
    }
}

/// `[i][j]` is the most that lining up the first `i` old steps with the first `j` new ones can be worth.
fn best_totals(old: &[&StepSignature], new: &[&StepSignature]) -> Vec<Vec<u32>> {
    let mut totals = vec![vec![0; new.len() + 1]; old.len() + 1];
    for i in 0..old.len() {
        for j in 0..new.len() {
            let together = totals[i][j] + worth(old[i], new[j]);
            totals[i + 1][j + 1] = together.max(totals[i][j + 1]).max(totals[i + 1][j]);
        }
    }
    totals
}

/// For each old step, the new ones that it goes with in any of the best ways to line the two up.
fn candidates(old: &[StepSignature], new: &[StepSignature]) -> Vec<Vec<usize>> {
    let before = best_totals(&Vec::from_iter(old), &Vec::from_iter(new));
    let after = best_totals(&Vec::from_iter(old.iter().rev()), &Vec::from_iter(new.iter().rev()));
    let is_best = |i: usize, j: usize| {
        let (own, rest) = (worth(&old[i], &new[j]), after[old.len() - i - 1][new.len() - j - 1]);
        own > 0 && before[i][j] + own + rest == before[old.len()][new.len()]
    };
    (0..old.len()).map(|i| (0..new.len()).filter(|j| is_best(i, *j)).collect()).collect()
}

/// Where a step is that is the only one of its kind, before and after.
fn moved(step: usize, old: &[StepSignature], new: &[StepSignature]) -> Option<usize> {
    let is_same = |other: &StepSignature| other.code == old[step].code;
    let is_alone = |all: &[StepSignature]| all.iter().filter(|other| is_same(other)).count() == 1;
    new.iter().position(is_same).filter(|_| is_alone(old) && is_alone(new))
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
