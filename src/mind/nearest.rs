//! Remembers which bodies `me:nearest` has returned, so that ties are broken the same way each time.

use serde::{Deserialize, Serialize};

use crate::api::BodyId;

/// The last few bodies that `me:nearest` returned, latest first. These bodies win a tie, so that an
/// enemy between two players does not dither, even if it also asks for its nearest ally.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Incumbents")]
pub(crate) struct RecentNearest([Option<BodyId>; 3]);

impl RecentNearest {
    /// Returns 0 for the latest body, more for earlier ones, and the most for a body that is not
    /// remembered.
    pub fn rank(&self, id: BodyId) -> usize {
        self.0.iter().position(|known| *known == Some(id)).unwrap_or(self.0.len())
    }

    #[inline]
    pub fn latest(&self) -> Option<BodyId> {
        self.0[0]
    }

    /// Returns the remembered bodies, latest first.
    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.0.into_iter().flatten()
    }

    /// Makes `id` the latest body. If it is new and the list is full, the earliest body is
    /// forgotten.
    pub fn record(&mut self, id: BodyId) {
        let last = self.rank(id).min(self.0.len() - 1);
        self.0[..=last].rotate_right(1);
        self.0[0] = Some(id);
    }

    /// Passes the remembered ids to `write` as bytes for a hash.
    pub(super) fn digest(&self, write: &mut impl FnMut(&[u8])) {
        for id in self.0.iter().flatten() {
            write(&id.0.to_le_bytes());
        }
    }
}
