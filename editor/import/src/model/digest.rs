//! Telling whether work was done from the same data before.

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

/// A hash that no two inputs share by chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(u128);

impl Digest {
    /// That of some bytes.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(XxHash3_128::oneshot(bytes.as_ref()))
    }

    /// That of this input followed by another.
    #[must_use]
    pub fn and(self, next: Self) -> Self {
        Self::of([self.0.to_le_bytes(), next.0.to_le_bytes()].as_flattened())
    }

    /// The same for settings, by all that they print. It holds only within one build of the program.
    #[must_use]
    pub fn and_settings(self, settings: impl std::fmt::Debug) -> Self {
        self.and(Self::of(format!("{settings:?}")))
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

/// The digest of what a model was read from. Files that are spelt differently can hold equal models.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Provenance(pub Option<Digest>);

impl Provenance {
    pub fn add(&mut self, bytes: &[u8]) {
        let digest = Digest::of(bytes);
        self.0 = Some(self.0.map_or(digest, |before| before.and(digest)));
    }
}

impl PartialEq for Provenance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
