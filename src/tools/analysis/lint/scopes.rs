//! Which locals are in scope, and what each is known to hold.

use std::{collections::BTreeMap, ptr};

use full_moon::ast::Block;

use super::{arguments::Type, pauses::Pause};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holds {
    Behavior,
    Me,
    Body,
    Params,
    Memory,
    /// A value of this type, in a local that is never assigned again.
    Value(Type),
    /// A function that always makes its first argument wait or sleep.
    Helper(Pause),
    Anything,
}

#[derive(Default)]
pub(super) struct Scopes {
    open: Vec<BTreeMap<String, Holds>>,
    /// Names that a block starts with, such as a function's arguments, by its address.
    promised: BTreeMap<usize, Vec<(String, Holds)>>,
    /// Blocks whose names outlast them, as those of `repeat` do.
    lingering: Vec<usize>,
}

fn address(block: &Block) -> usize {
    ptr::from_ref(block).addr()
}

impl Scopes {
    pub fn promise(&mut self, block: &Block, names: impl IntoIterator<Item = (String, Holds)>) {
        self.promised.entry(address(block)).or_default().extend(names);
    }

    pub fn linger(&mut self, block: &Block) {
        self.lingering.push(address(block));
    }

    pub fn enter(&mut self, block: &Block) {
        self.open.push(self.promised.remove(&address(block)).into_iter().flatten().collect());
    }

    /// For one that lingers, the second call is the one that counts.
    pub fn leave(&mut self, block: &Block) {
        if self.lingering.pop_if(|lingers| *lingers == address(block)).is_none() {
            self.open.pop();
        }
    }

    /// Whether the walk is in no block but the file's own.
    pub fn is_outermost(&self) -> bool {
        self.open.len() == 1
    }

    pub fn declare(&mut self, name: String, holds: Holds) {
        self.open.last_mut().map(|scope| scope.insert(name, holds));
    }

    pub fn get(&mut self, name: &str) -> Option<&mut Holds> {
        self.open.iter_mut().rev().find_map(|scope| scope.get_mut(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.open.iter().flat_map(BTreeMap::keys).map(String::as_str)
    }
}
