//! Limber: a graph file, compiled, exported and played through the runtime's public API.

use std::path::Path;
use std::sync::Arc;

use limber_document::edit::Transaction;
use limber_document::markup::ClipMarkup;
use limber_document::{Assets, Document, Key, compile};
use limber_runtime::glam::Mat4;
use limber_runtime::parts::Export;
use limber_runtime::{Detail, Graph, Instance, Scratch};

use crate::Fallible;
use crate::library::{Crowd, Library};
use crate::work::{STEP, Work};

pub const LIBRARY: Library = Library {
    name: "limber",
    spawn,
    blend: |[a, b, c, d]| a.lerp(b, 0.5).lerp(c.lerp(d, 0.5), 0.5),
    tolerance: 0.0005,
};

struct Characters {
    graph: Arc<Graph>,
    scratch: Scratch,
    characters: Vec<(Instance, Vec<Mat4>)>,
    clip_bytes: usize,
}

fn export(work: &Work) -> Fallible<Vec<u8>> {
    let mut text = include_str!("blend.graph.ron").to_owned();
    for (index, clip) in work.clips.iter().enumerate() {
        text = text.replace(&format!("\"CLIP {index}\""), &format!("{:?}", clip.name));
    }
    let mut document = Document::from_text(Path::new("blend.graph.ron"), &text)?;
    // The peers leave the root's movement in the pose.
    // The other libraries play the source as it is, with its seam.
    let markup =
        ClipMarkup { looping: Some(true), close_seam: false, root_motion: false, ..ClipMarkup::default() };
    Transaction::apply(&mut document, |edit| {
        work.clips.iter().for_each(|clip| edit.set_markup(&clip.name, markup.clone()));
        Ok(())
    })?;
    let build = compile(&document, Ok(&Assets::new(work.model.clone())));
    build.export(&Key::default_dataset()).ok_or_else(|| format!("{:?}", build.problems).into())
}

fn spawn(work: &Work, phases: &[f32]) -> Fallible<Box<dyn Crowd>> {
    let bytes = export(work)?;
    let graph = Arc::new(Graph::from_bytes(&bytes)?);
    let mut characters = Vec::with_capacity(phases.len());
    for phase in phases {
        let mut instance = Instance::new(graph.clone());
        instance.update(phase * work.cycle())?;
        characters.push((instance, vec![Mat4::IDENTITY; graph.skeleton().len()]));
    }
    let clip_bytes = Export::from_bytes(&bytes)?.clips.iter().map(|clip| clip.keys.size_in_bytes()).sum();
    Ok(Box::new(Characters { scratch: Scratch::new(graph.skeleton()), graph, characters, clip_bytes }))
}

impl Crowd for Characters {
    fn frame(&mut self) {
        for (instance, matrices) in &mut self.characters {
            instance.update(STEP).expect("the step is valid");
            if let Some(pose) = instance.pose(&mut self.scratch, Detail::Full) {
                pose.model_matrices(self.graph.skeleton(), matrices);
            }
        }
    }

    fn matrices(&self, character: usize) -> Vec<Mat4> {
        self.characters[character].1.clone()
    }

    fn clip_bytes(&self) -> Option<usize> {
        Some(self.clip_bytes)
    }
}
