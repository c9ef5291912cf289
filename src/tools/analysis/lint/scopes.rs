//! Tracks which locals are in scope during the walk, and what each is known to hold.

use std::collections::BTreeMap;

use full_moon::ast::Block;

use super::{pauses::PauseMethod, syntax::address, types::StaticType};

/// What a local is known to hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum LocalValue {
    /// The result of `behavior { ... }`.
    Behavior,
    /// The enemy itself, which is the first argument of a state or a hook.
    Me,
    /// A body that a method such as `me:nearest` has found.
    Body,
    /// The second argument of a state or a hook, usually called `p`.
    Params,
    /// The third argument of a state or a hook, usually called `mem`.
    Memory,
    /// A value of this type, in a local that is never assigned again.
    Typed(StaticType),
    /// A function that always calls this method on its first argument.
    PausingHelper(PauseMethod),
    Unknown,
}

#[derive(Default)]
pub(super) struct LocalScopes {
    /// The locals of each block that the walk is in, with the innermost block last.
    open: Vec<BTreeMap<String, LocalValue>>,
    /// The names that a block will start with, such as a function's arguments, by the block's address.
    upcoming: BTreeMap<usize, Vec<(String, LocalValue)>>,
    /// The addresses of the blocks whose locals outlast them. The locals of `repeat` are still in scope in `until`.
    extended: Vec<usize>,
}

impl LocalScopes {
    /// Declares locals that come into scope when the walk enters `block`.
    pub fn declare_in(
        &mut self,
        block: &Block,
        locals: impl IntoIterator<Item = (String, LocalValue)>,
    ) {
        self.upcoming.entry(address(block)).or_default().extend(locals);
    }

    /// Keeps the locals of `block` in scope until [`Self::leave`] is called for the block a second time.
    pub fn extend_past_end(&mut self, block: &Block) {
        self.extended.push(address(block));
    }

    pub fn enter(&mut self, block: &Block) {
        let locals = self.upcoming.remove(&address(block)).unwrap_or_default();
        self.open.push(locals.into_iter().collect());
    }

    pub fn leave(&mut self, block: &Block) {
        if self.extended.last() == Some(&address(block)) {
            self.extended.pop();
        } else {
            self.open.pop();
        }
    }

    /// Returns whether the walk is at the top level of the file, and in no other block.
    pub fn is_top_level(&self) -> bool {
        self.open.len() == 1
    }

    /// Declares a local in the innermost block.
    pub fn declare(&mut self, name: String, value: LocalValue) {
        if let Some(scope) = self.open.last_mut() {
            scope.insert(name, value);
        }
    }

    /// Returns what the local called `name` holds, or `None` if no such local is in scope.
    pub fn get(&self, name: &str) -> Option<LocalValue> {
        self.open.iter().rev().find_map(|scope| scope.get(name)).copied()
    }

    /// Forgets what the local called `name` holds, because it has been assigned.
    pub fn forget_value(&mut self, name: &str) {
        if let Some(value) = self.open.iter_mut().rev().find_map(|scope| scope.get_mut(name)) {
            *value = LocalValue::Unknown;
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.open.iter().flat_map(BTreeMap::keys).map(String::as_str)
    }
}
