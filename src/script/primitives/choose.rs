//! `choose`: a choice among scored options that does not dither.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    arguments::{Loyalty, OptionScores},
    declare::primitives,
};
use crate::{script::context::MindContext, space::BodyIndex};

/// The most sets of options whose last choice an enemy remembers.
const MAX_REMEMBERED_CHOICES: usize = 16;
/// The share by which another option must beat the last choice.
const DEFAULT_LOYALTY: f32 = 0.25;

primitives!(
    /// Returns the name with the highest score, or nil if no score is above 0. So that the enemy
    /// does not dither, the name that it last chose from the same names counts for more, by the
    /// share `loyalty`, which is 0.25 by default.
    #[declare(Me, LenientFunction)]
    #[example = "local plan = me:choose { charge = me:distance_to(player), slash = 4 }"]
    fn choose(
        context: &mut MindContext,
        _this: BodyIndex,
        scores: OptionScores,
        loyalty: Loyalty,
    ) -> Option<Arc<str>> {
        let mut options = scores.0;
        options.sort_by(|(one, _), (other, _)| one.cmp(other));
        let names_hash =
            options.iter().fold(0, |hash, (name, _)| xxh3_64_with_seed(name.as_bytes(), hash));

        // The remembered choices are in order of use, latest first.
        let choices = &mut context.extras_mut().choices;
        let remembered = choices.iter().position(|(hash, _)| *hash == names_hash);
        let last_choice = remembered.map(|index| choices.remove(index).1);
        let best = best_option(&options, last_choice, loyalty.0.unwrap_or(DEFAULT_LOYALTY));
        choices.truncate(MAX_REMEMBERED_CHOICES - 1);
        if let Some(name) = &best {
            choices.insert(0, (names_hash, name.clone()));
        }

        if let Some(debug) = &mut context.debug {
            debug.options.clear();
            for (name, score) in options {
                let has_won = best.as_ref() == Some(&name);
                debug.options.push((name, score, has_won));
            }
        }
        best
    }
);

/// Returns the option with the highest score above 0. A tie goes to the last choice, and then to the
/// first of `options`.
fn best_option(
    options: &[(Arc<str>, f32)],
    last_choice: Option<Arc<str>>,
    loyalty: f32,
) -> Option<Arc<str>> {
    let rank = |(name, score): &(Arc<str>, f32)| {
        let is_last_choice = Some(name) == last_choice.as_ref();
        let score = if is_last_choice { score * (1.0 + loyalty) } else { *score };
        (score, is_last_choice)
    };
    let positive = options.iter().filter(|(_, score)| *score > 0.0);
    let best = positive.reduce(|best, next| if rank(next) > rank(best) { next } else { best });
    best.map(|(name, _)| name.clone())
}
