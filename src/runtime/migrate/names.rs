//! Matches the old names of states or memory slots to the new ones, following a script's `formerly`.

use crate::mind::Renamings;

/// Returns, for each of the `old` names, its index among the `new` names.
///
/// A renaming is followed only if no other old name already maps to its new name. So a save from after the renaming is
/// left alone, even if the former name has a new use. With `may_merge`, the renaming of a name that is gone is always
/// followed, so several old names may map to one new name.
pub(super) fn match_names(
    old: &[&str],
    new: &[&str],
    renamings: &Renamings,
    may_merge: bool,
) -> Vec<Option<usize>> {
    let index_of = |names: &[&str], name: &str| names.iter().position(|other| *other == name);
    let mut matches: Vec<Option<usize>> = old.iter().map(|name| index_of(new, name)).collect();

    // The renamings that have not been followed yet, each as an old index and a new index.
    let mut pending = Vec::new();
    for (name, former_names) in renamings {
        for from in former_names.iter().filter_map(|former| index_of(old, former)) {
            pending.push((from, index_of(new, name)));
        }
    }

    // One renaming can free the name that another needs, so search again after each.
    while let Some(&(from, to)) = pending
        .iter()
        .find(|(from, to)| !matches.contains(to) || (may_merge && matches[*from].is_none()))
    {
        matches[from] = to;
        pending.retain(|(other, _)| *other != from);
    }
    matches
}
