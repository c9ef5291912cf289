//! The result of looking up a shape's role, under the rules of either version of the level format.

use super::raw::{MapName, NameKind};
use crate::level::ImportRole;

/// The role that a part of a map has been found to have.
#[derive(Clone, Copy, Debug)]
pub struct RoleDecision<'a> {
    /// What the part becomes in the level.
    pub role: ImportRole,
    /// The name that has this role, among all those of the part and its layer.
    pub(crate) name: &'a MapName,
}

impl RoleDecision<'_> {
    /// Returns whether the role comes from a name, a class or a tag, and not from a property.
    pub(super) fn is_by_identity(&self) -> bool {
        self.name.kind == NameKind::Identity
    }
}
