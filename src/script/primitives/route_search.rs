//! The result of looking for a route, on a graph or on a grid, before it has been paid for.

use super::results::RouteResult;
use crate::{
    nav::{NavCache, NoRoute},
    script::context::{Fault, PureContext, Remark},
};

/// What a search found, and the steps that are yet to be charged for it.
pub(super) struct RouteSearch<T> {
    pub result: RouteResult<T>,
    pub steps: usize,
}

impl<T> RouteSearch<T> {
    /// Returns a remark if the search stopped at a limit, and so has not shown that there is no route.
    pub fn gave_up(&self) -> Option<Remark> {
        match self.result {
            Err(reason @ (NoRoute::SearchGaveUp | NoRoute::LevelTooLarge)) => {
                Some(Remark::GaveUp(reason))
            }
            _ => None,
        }
    }

    /// Charges for the search, remarks on it if it gave up, and returns its result.
    pub fn report(self, context: &mut PureContext) -> Result<RouteResult<T>, Fault> {
        context.remark(self.gave_up());
        context.charge(self.steps)?;
        Ok(self.result)
    }
}

#[cold]
pub(super) fn too_many_gaits() -> Fault {
    let limit = NavCache::MAX_GAITS;
    Fault::new(format!("routes are past the limit of {limit} kinds of body in one tick"))
        .help("bodies with the same size, jump and movement count as one, whatever their speed")
}
