//! The mirror images of all a model's clips, for a node that plays them without their being made one by one.

use limber_import::{Mirror, Model};

use super::Assets;
use crate::markup::ClipMarkup;

impl Assets {
    /// The same model with each clip mirrored under its own name, and the markup that a clip has there.
    pub(crate) fn mirrored(&self, name: &str, markup: &ClipMarkup) -> (&Self, ClipMarkup) {
        let assets = self.mirrored.get_or_init(|| {
            let (mirror, mut model) = (Mirror::new(&self.model), Model::clone(&self.model));
            model.clips.iter_mut().for_each(|clip| *clip = mirror.clip(clip));
            let (shelf, lineages) = (self.shelf.clone(), self.lineages().to_vec().into());
            Box::new(Self { shelf, lineages, is_mirrored: true, ..Self::new(model) })
        });
        let markup = ClipMarkup {
            looping: Some(self.loops(name, markup)),
            error_bound: Some(markup.error_bound.unwrap_or(self.sources().import.clip_error_bound())),
            ..markup.clone().mirrored(self.sources())
        };
        (assets, markup)
    }
}
