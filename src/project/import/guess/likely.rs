//! Ranks a map's names, for a designer who has to say which is solid.

use std::collections::BTreeMap;

use super::{
    layers::is_named_as_decoration,
    words::{self, Meaning},
};
use crate::project::import::raw::{LayerKind, Listing, Name, NameKind, RawLevel};

/// From the likeliest to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// One of its words is such as `wall`.
    Hinted,
    OfIntGrid,
    /// Of tiles, or of objects that have no names.
    OfShapes,
    OfDecoration,
    OfNamedObjects,
}

fn hints_at_solid(name: &str) -> bool {
    use Meaning::*;
    words::mentions(name)
        .iter()
        .any(|word| matches!(word, Collision | Wall | Earth | Ground | Platform))
}

/// The likeliest come first, and of those that are as likely, the one that covers most.
pub(crate) fn likely_solids(raw: &RawLevel) -> Vec<String> {
    let mut ranks = BTreeMap::<&str, (Tier, f32)>::new();
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        let layer = &raw.layers[group.layer];
        let is_named_object = group.label().is_some();
        let tier = match layer.kind {
            _ if is_named_object => Tier::OfNamedObjects,
            _ if layer.is_automatic || is_named_as_decoration(raw, group.layer, true) => {
                Tier::OfDecoration
            }
            LayerKind::IntGrid => Tier::OfIntGrid,
            _ => Tier::OfShapes,
        };
        let is_offered = |name: &&Name| {
            name.listing == Listing::Always && (name.kind == NameKind::Identity || !is_named_object)
        };
        for name in layer.names.iter().chain(&group.names).filter(is_offered) {
            let new = || (if hints_at_solid(&name.text) { Tier::Hinted } else { tier }, 0.0);
            let (best, area) = ranks.entry(&name.text).or_insert_with(new);
            (*best, *area) = (tier.min(*best), *area + group.area());
        }
    }
    let mut ranked: Vec<_> = ranks.into_iter().collect();
    ranked.sort_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    ranked.into_iter().map(|(name, _)| name.to_owned()).collect()
}
