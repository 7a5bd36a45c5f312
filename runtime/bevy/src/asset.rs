//! Exports as assets.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use limber_runtime::Graph;

/// A loaded `.limber` export: a graph with one dataset's clips.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct LimberGraph(pub Arc<Graph>);

#[derive(TypePath)]
pub(crate) struct Loader;

impl AssetLoader for Loader {
    type Asset = LimberGraph;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<LimberGraph> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(LimberGraph(Arc::new(Graph::from_bytes(&bytes)?)))
    }

    fn extensions(&self) -> &[&str] {
        &["limber"]
    }
}
