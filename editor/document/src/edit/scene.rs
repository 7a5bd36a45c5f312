//! The settings of the preview.

use super::{Refusal, Transaction};
use crate::Scope;
use crate::kinds::PreviewSettings;

impl Transaction<'_> {
    /// Replaces the preview settings. The defaults take no place in the file.
    pub fn set_preview_settings(&mut self, settings: PreviewSettings) -> Result<(), Refusal> {
        let key = self.children(&Scope::Preview).next().map(|(key, _)| key.clone());
        match (key, settings == PreviewSettings::default()) {
            (Some(key), true) => self.remove(&[key])?,
            (Some(key), false) => self.set(&key, settings)?,
            (None, true) => {}
            (None, false) => drop(self.add(&Scope::Preview, settings)),
        }
        Ok(())
    }
}
