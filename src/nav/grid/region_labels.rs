//! The labels that tell a grid's regions apart, as a union-find.
//!
//! Merging two regions points one label at the other, and so touches none of their cells. A label
//! that nothing uses any more is used again, so a grid that keeps changing does not keep growing.

/// An index into [`RegionLabels`]. Several labels can stand for one region, and one of them is the
/// region's root.
pub(super) type RegionLabel = u32;

#[derive(Clone, Debug)]
struct LabelEntry {
    /// The label that this one was merged into. A root is its own parent.
    parent: RegionLabel,
    /// No chain of parents that ends here is longer than this.
    rank: u8,
    /// How many runs of cells have this label, plus how many other labels have it as their parent.
    users: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct RegionLabels {
    entries: Vec<LabelEntry>,
    unused: Vec<RegionLabel>,
}

impl RegionLabels {
    /// Returns the root of a new region, which has no users yet.
    pub fn add(&mut self) -> RegionLabel {
        let label = self.unused.pop().unwrap_or(self.entries.len() as RegionLabel);
        let entry = LabelEntry { parent: label, rank: 0, users: 0 };
        match self.entries.get_mut(label as usize) {
            Some(unused) => *unused = entry,
            None => self.entries.push(entry),
        }
        label
    }

    pub fn root(&self, mut label: RegionLabel) -> RegionLabel {
        while self.entries[label as usize].parent != label {
            label = self.entries[label as usize].parent;
        }
        label
    }

    /// Merges the regions of two different roots, and returns the root of the whole.
    pub fn merge(&mut self, a: RegionLabel, b: RegionLabel) -> RegionLabel {
        let rank = |label: RegionLabel| self.entries[label as usize].rank;
        let (root, child) = if rank(a) < rank(b) { (b, a) } else { (a, b) };
        self.entries[root as usize].rank = rank(root).max(rank(child) + 1);
        self.entries[child as usize].parent = root;
        self.hold(root);
        root
    }

    /// Counts one more user of `label`.
    pub fn hold(&mut self, label: RegionLabel) {
        self.entries[label as usize].users += 1;
    }

    /// Counts one user fewer, and frees the label if that was its last.
    pub fn release(&mut self, label: RegionLabel) {
        let entry = &mut self.entries[label as usize];
        entry.users -= 1;
        if entry.users == 0 {
            let parent = entry.parent;
            self.unused.push(label);
            if parent != label {
                self.release(parent);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_used_again_only_once_nothing_leads_to_it() {
        let mut labels = RegionLabels::default();
        let [a, b] = [labels.add(), labels.add()];
        labels.hold(a);
        labels.hold(b);
        assert_eq!(labels.merge(a, b), a);

        labels.release(a);
        assert_eq!((labels.add(), labels.root(b)), (2, a));
        labels.release(b);
        assert_eq!([labels.add(), labels.add(), labels.add()], [a, b, 3]);
    }
}
