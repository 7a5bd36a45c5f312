//! Changing how the model's file is taken.

use glam::{Mat3, Vec3};

use crate::edit::Transaction;
use crate::sources::{ImportSettings, SourceEntry};

impl Transaction<'_> {
    /// Replaces the import settings. The travel velocities of the clips turn and grow with the character.
    pub fn set_import(&mut self, import: ImportSettings) {
        let before = &self.sources().import;
        let turn = import.axes().rotation() * before.axes().rotation().inverse();
        let (growth, is_turned) = (import.scale / before.scale, import.axes() != before.axes());
        let travelling = self.markup().iter().filter(|(_, markup)| markup.travel != Vec3::ZERO);
        let travelling: Vec<_> = travelling.map(|(clip, markup)| (clip.clone(), markup.clone())).collect();
        for (clip, mut markup) in travelling {
            // Axes are exchanged exactly, so that no digit changes.
            if is_turned {
                markup.travel = Mat3::from_cols_array(&Mat3::from_quat(turn).to_cols_array().map(f32::round))
                    * markup.travel;
            }
            markup.travel = markup.travel * growth + 0.0;
            self.set_markup(&clip, markup);
        }
        self.set_source_entry(SourceEntry::Import(import));
    }
}
