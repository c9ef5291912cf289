//! Ranks a map's names, for a designer who has to say which is solid.

use std::collections::BTreeMap;

use super::{
    layers::is_named_as_decoration,
    words::{self, Meaning},
};
use crate::project::import::raw::{LayerKind, Listing, MapName, NameKind, RawLevel};

/// Why a name might be solid, from the likeliest reason to the least likely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SolidLikelihood {
    /// The name has a word such as `wall` in it.
    Hinted,
    /// The name belongs to an IntGrid layer or to one of its values.
    OfIntGrid,
    /// The name belongs to tiles, or to objects that have neither a class nor a name.
    OfShapes,
    /// The name belongs to a layer that seems to be for looks.
    OfDecoration,
    /// The name belongs to objects with a class or a name, which are usually characters and items.
    OfNamedObjects,
}

fn hints_at_solid(name: &str) -> bool {
    use Meaning::*;
    words::mentions(name)
        .iter()
        .any(|word| matches!(word, Collision | Wall | Earth | Ground | Platform))
}

/// Returns the map's names with the likeliest to be solid first.
/// Among equals, the one that covers the most comes first.
pub(crate) fn likely_solids(raw: &RawLevel) -> Vec<String> {
    let mut ranks = BTreeMap::<&str, (SolidLikelihood, f32)>::new();
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        let layer = &raw.layers[group.layer];
        let is_named_object = group.label().is_some();
        let likelihood = match layer.kind {
            _ if is_named_object => SolidLikelihood::OfNamedObjects,
            _ if layer.is_automatic || is_named_as_decoration(raw, group.layer, true) => {
                SolidLikelihood::OfDecoration
            }
            LayerKind::IntGrid => SolidLikelihood::OfIntGrid,
            _ => SolidLikelihood::OfShapes,
        };
        let is_offered = |name: &&MapName| {
            name.listing == Listing::Always && (name.kind == NameKind::Identity || !is_named_object)
        };
        for name in layer.names.iter().chain(&group.names).filter(is_offered) {
            let new = || {
                (if hints_at_solid(&name.text) { SolidLikelihood::Hinted } else { likelihood }, 0.0)
            };
            let (best, area) = ranks.entry(&name.text).or_insert_with(new);
            *best = likelihood.min(*best);
            *area += group.area();
        }
    }

    let mut ranked: Vec<_> = ranks.into_iter().collect();
    ranked.sort_by(|(_, (a, a_area)), (_, (b, b_area))| a.cmp(b).then(b_area.total_cmp(a_area)));
    ranked.into_iter().map(|(name, _)| name.to_owned()).collect()
}
