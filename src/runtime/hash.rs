//! Hashes of the minds, which show whether two runs agree.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use xxhash_rust::xxh3::Xxh3;

use super::Runtime;

impl Runtime {
    /// Returns a hash of every mind, without params or code. Two runs that agree have the same hash.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.digest(&mut |bytes| hasher.update(bytes));
        hasher.digest()
    }

    /// Returns a quicker and weaker hash of the same state as [`hash`](Self::hash). A recording stores one for each
    /// tick, so that a replay can find the first tick at which it differs.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = FxHasher::default();
        self.digest(&mut |bytes| hasher.write(bytes));
        hasher.finish() as u32
    }

    /// Passes the state of every mind and group to `write`.
    fn digest(&self, write: &mut impl FnMut(&[u8])) {
        for (id, mind) in self.minds.iter() {
            write(&id.0.to_le_bytes());
            mind.digest(&self.catalog.schema_of(mind).layout, write);
        }
        if !self.shared.groups.is_empty() {
            write(&postcard::to_stdvec(&self.shared.groups).unwrap_or_default());
        }
    }
}
