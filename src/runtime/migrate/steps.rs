//! Finds the steps of a sequence in a new version of that sequence.
//!
//! A step that has a name of its own is known by that name, and any other by its signature. A signature has a
//! hash of the step's code, and the step's words, which are the names and strings that it uses. A step in
//! which only numbers were edited keeps its words.

use std::ops::Range;

use crate::mind::StepSignature;

/// Returns, for each old step, its index among the new steps, if it can be recognized.
///
/// The two lists are aligned in order, as in a diff. A step that is left over may have been moved, or else edited so
/// that it has other words.
pub(super) fn match_steps(old: &[StepSignature], new: &[StepSignature]) -> Vec<Option<usize>> {
    let candidates = alignment_candidates(old, new);

    // For each new step, how many old steps have it as a candidate.
    let mut claim_counts = vec![0; new.len()];
    for new_index in candidates.iter().flatten() {
        claim_counts[*new_index] += 1;
    }

    // A step is aligned if its candidates all have its code, or if it has one candidate that no other step claims.
    let mut aligned = Vec::new();
    for (step, candidates) in old.iter().zip(&candidates) {
        aligned.push(match candidates[..] {
            [first, ..]
                if candidates.iter().all(|index| new[*index].code_hash == step.code_hash) =>
            {
                Some(first)
            }
            [only] if claim_counts[only] == 1 => Some(only),
            _ => None,
        });
    }

    let mut matches = aligned.clone();
    for old_index in (0..old.len()).filter(|index| candidates[*index].is_empty()) {
        let moved = find_moved(old_index, old, new).filter(|index| claim_counts[*index] == 0);
        matches[old_index] = moved.or_else(|| find_edited(old_index, old, new, &aligned));
    }
    for (old_index, step) in old.iter().enumerate() {
        let has_same_name = |other: &StepSignature| step.name.is_some() && other.name == step.name;
        matches[old_index] = find_only(old, new, has_same_name).or(matches[old_index]);
    }
    matches
}

/// Scores the pairing of an old step with a new one. Two steps with new numbers outweigh one that has not changed, so
/// that a wait which takes the old length of another wait is not mistaken for it.
fn pair_score(old: &StepSignature, new: &StepSignature) -> u32 {
    if old.code_hash == new.code_hash {
        5
    } else if old.name_hashes == new.name_hashes {
        3
    } else {
        0
    }
}

/// Returns a table in which `[i][j]` is the best score for aligning the first `i` old steps with the first `j` new
/// ones.
fn best_scores(old: &[&StepSignature], new: &[&StepSignature]) -> Vec<Vec<u32>> {
    let mut scores = vec![vec![0; new.len() + 1]; old.len() + 1];
    for i in 0..old.len() {
        for j in 0..new.len() {
            let if_paired = scores[i][j] + pair_score(old[i], new[j]);
            scores[i + 1][j + 1] = if_paired.max(scores[i][j + 1]).max(scores[i + 1][j]);
        }
    }
    scores
}

/// Returns, for each old step, the new steps that it is paired with in any of the best alignments.
fn alignment_candidates(old: &[StepSignature], new: &[StepSignature]) -> Vec<Vec<usize>> {
    let forward = best_scores(&Vec::from_iter(old), &Vec::from_iter(new));
    let backward =
        best_scores(&Vec::from_iter(old.iter().rev()), &Vec::from_iter(new.iter().rev()));
    let best_total = forward[old.len()][new.len()];

    let is_in_a_best_alignment = |i: usize, j: usize| {
        let score = pair_score(&old[i], &new[j]);
        let score_after = backward[old.len() - i - 1][new.len() - j - 1];
        score > 0 && forward[i][j] + score + score_after == best_total
    };
    (0..old.len())
        .map(|i| (0..new.len()).filter(|j| is_in_a_best_alignment(i, *j)).collect())
        .collect()
}

/// Finds a step that has moved without changing. Its code must be unique in both the old and the new sequence.
fn find_moved(old_index: usize, old: &[StepSignature], new: &[StepSignature]) -> Option<usize> {
    let has_same_code = |other: &StepSignature| other.code_hash == old[old_index].code_hash;
    find_only(old, new, has_same_code)
}

/// Returns the index of the new step that `is_match` accepts, if it accepts exactly one old step and one new step.
fn find_only(
    old: &[StepSignature],
    new: &[StepSignature],
    is_match: impl Fn(&StepSignature) -> bool,
) -> Option<usize> {
    let is_unique_in =
        |steps: &[StepSignature]| steps.iter().filter(|step| is_match(step)).count() == 1;
    if is_unique_in(old) && is_unique_in(new) { new.iter().position(is_match) } else { None }
}

/// Finds a step that was edited in place. It is looked for between the nearest aligned steps before and after it, and
/// the old and the new step must each be the most similar to the other.
fn find_edited(
    old_index: usize,
    old: &[StepSignature],
    new: &[StepSignature],
    aligned: &[Option<usize>],
) -> Option<usize> {
    let aligned_pair = |index: usize| Some((index, aligned[index]?));
    let (old_start, new_start) = match (0..old_index).rev().find_map(aligned_pair) {
        Some((old_before, new_before)) => (old_before + 1, new_before + 1),
        None => (0, 0),
    };
    let (old_end, new_end) =
        (old_index..old.len()).find_map(aligned_pair).unwrap_or((old.len(), new.len()));

    let new_index = most_similar(&old[old_index], new, new_start..new_end)?;
    let is_mutual = most_similar(&new[new_index], old, old_start..old_end) == Some(old_index);
    is_mutual.then_some(new_index)
}

/// Returns the index of the step in `range` that is more similar to `step` than any other is. A tie gives `None`.
fn most_similar(
    step: &StepSignature,
    steps: &[StepSignature],
    range: Range<usize>,
) -> Option<usize> {
    let mut ranked: Vec<(usize, usize)> =
        range.filter_map(|index| Some((similarity(step, &steps[index])?, index))).collect();
    ranked.sort_unstable();
    let (best, index) = ranked.pop()?;
    ranked.last().is_none_or(|(second, _)| *second < best).then_some(index)
}

/// Returns how many thousandths of two steps' words they share, or `None` if they share fewer than half the words of
/// the shorter step.
fn similarity(a: &StepSignature, b: &StepSignature) -> Option<usize> {
    let shared =
        a.name_hashes.iter().filter(|word| b.name_hashes.binary_search(word).is_ok()).count();
    if shared == 0 || 2 * shared < a.name_hashes.len().min(b.name_hashes.len()) {
        return None;
    }
    Some(1000 * shared / (a.name_hashes.len() + b.name_hashes.len() - shared).max(1))
}
