//! Chooses which keyframe to give up, when a world is so large that its keyframes fill the history.

/// The newest keyframes stay, since a rollback may need them.
const RECENT_KEYFRAMES: usize = 3;

/// Returns the keyframe that will be missed least, among those at `ticks`, which are in order. The older a keyframe is,
/// the wider the gap that it may leave, up to `max_gap` ticks. The first keyframe is never chosen.
pub(super) fn least_needed_keyframe(ticks: &[u64], max_gap: u64) -> Option<u64> {
    let newest = *ticks.last()?;
    let candidates = ticks.windows(3).take(ticks.len().saturating_sub(RECENT_KEYFRAMES + 1));
    let gap = |around: &[u64]| around[2] - around[0];
    let gap_for_its_age = |around: &[u64]| gap(around) as f64 / (newest - around[1]) as f64;
    candidates
        .filter(|around| gap(around) <= max_gap)
        .min_by(|a, b| gap_for_its_age(a).total_cmp(&gap_for_its_age(b)))
        .map(|around| around[1])
}
