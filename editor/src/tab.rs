//! The names of the panels.

use serde::{Deserialize, Serialize};

/// The panels. A stored layout names them by these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
pub enum Tab {
    Graph,
    Logic,
    Outline,
    Parameters,
    Preview,
    Inspector,
    Problems,
    Datasets,
    Clips,
    Masks,
    Ragdolls,
    Tasks,
    Scene,
    Timeline,
    Changes,
    Body,
    Findings,
}

impl Tab {
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as clap::ValueEnum>::value_variants().iter().copied()
    }

    pub fn title(self) -> String {
        format!("{self:?}")
    }
}
