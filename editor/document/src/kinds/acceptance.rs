//! Findings of exploring that are meant.

use super::{Describe, Lookup};
use crate::Key;
use crate::reflect::{Access, Setting, choice, kind};

kind! {
    /// A finding of exploring that is meant, such as a cut. It no longer counts as a fault.
    Acceptance("Accepted finding", Asset, Comment) {
        /// The kind of finding.
        finding: FindingKind;
        /// The item at which it is found.
        place: Option<Key> => [hidden()];
        /// Why it is meant.
        reason: String;
    }
}

impl Describe for Acceptance {
    fn title(&self, _: &dyn Lookup) -> Option<String> {
        Some(format!("{} at {}", self.finding.label(), self.place.as_ref()?))
    }
}

// It is no reference, since it may name an item of a subgraph, and is no use of its item.
impl Setting for Option<Key> {
    fn access(&mut self) -> Access<'_> {
        Access::Table
    }
}

choice! {
    /// What exploring can find.
    FindingKind {
        Pop = "Pop",
        Slide = "Slide",
        Stuck = "Stuck",
        Flicker = "Flicker",
        NoPose = "No pose",
        Unreached = "Unreached",
    }
}

impl FindingKind {
    /// As the command line has it, such as `no_pose`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Pop => "pop",
            Self::Slide => "slide",
            Self::Stuck => "stuck",
            Self::Flicker => "flicker",
            Self::NoPose => "no_pose",
            Self::Unreached => "unreached",
        }
    }
}
