//! What a behavior declares, apart from its code.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Param, Value};

/// The names behind the positions that a mind stores. A snapshot keeps it, so that its minds can
/// move to a script that has since changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub behavior: String,
    /// In order of name.
    pub states: Vec<String>,
    /// Each memory slot and its default, in order of name.
    pub slots: Vec<(String, Value)>,
}

impl Layout {
    pub fn state(&self, name: &[u8]) -> Option<usize> {
        self.states.binary_search_by(|state| state.as_bytes().cmp(name)).ok()
    }

    pub fn slot(&self, name: &[u8]) -> Option<usize> {
        self.slots.binary_search_by(|(slot, _)| slot.as_bytes().cmp(name)).ok()
    }

    pub fn default_memory(&self) -> Box<[Value]> {
        self.slots.iter().map(|(_, default)| default.clone()).collect()
    }
}

/// All that a behavior declares.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    pub layout: Arc<Layout>,
    pub start: usize,
    /// In the order that the script has them.
    pub params: Vec<Param>,
}

impl Schema {
    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| &*param.name == name)
    }
}
