//! A loaded model, and its clips as the runtime plays them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use limber_import::{Baked, Model, bake};
use limber_runtime::Id;
use limber_runtime::parts::{Clip, ClipEvent, Marker};

use crate::markup::ClipMarkup;

/// A model, with a cache of its baked clips, so that an edit to the graph compresses nothing again.
#[derive(Debug)]
pub struct Assets {
    model: Arc<Model>,
    /// Each clip's latest bake, with the markup that it was made from.
    baked: Mutex<HashMap<usize, (ClipMarkup, Bake)>>,
}

/// A baked clip, or why it cannot be baked.
type Bake = Result<Arc<Baked>, String>;

/// Markers and events this close outside a clip's ends are taken to be on them.
const EDGE: f32 = 1e-3;

/// A clip of up to this many seconds times joints compresses in a few hundredths of a second.
const QUICK_JOINT_SECONDS: f32 = 600.0;

impl Assets {
    /// Assets with nothing baked yet.
    pub fn new(model: Model) -> Self {
        Self { model: Arc::new(model), baked: Mutex::default() }
    }

    /// The model.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The clip of this name with its markup applied. The error names the clip and the cure.
    pub fn clip(&self, name: &str, markup: &ClipMarkup) -> Result<Clip, String> {
        let index = self.model.find_clip(name).ok_or_else(|| {
            let nearest = crate::file::nearest(name, self.model.clips.iter().map(|clip| clip.name.as_str()));
            let guess = nearest.map_or(String::new(), |nearest| format!(", perhaps `{nearest}`"));
            format!("The model has no clip `{name}`. Choose another in the Datasets panel{guess}.")
        })?;
        let unusable =
            |why: String| format!("The clip `{name}` cannot be used: {}.", why.trim_end_matches('.'));
        let baked = self.baked(index, markup).map_err(unusable)?;
        if markup.markers.len() > Clip::MAX_MARKERS {
            return Err(unusable(format!(
                "it has more than {} sync markers. Delete some",
                Clip::MAX_MARKERS
            )));
        }

        let [start, end] = markup.span(self.model.clips[index].duration);
        let markers =
            markup.markers.iter().filter(|marker| (start - EDGE..=end + EDGE).contains(&marker.time));
        let events = markup.events.iter().filter_map(|event| {
            let (from, to) = (event.time.max(start), (event.time + event.length).min(end));
            let kept = if event.length > 0.0 {
                to > from
            } else {
                (start - EDGE..=end + EDGE).contains(&event.time)
            };
            kept.then(|| ClipEvent {
                id: Id::new(&event.id.0),
                time: from - start,
                length: (to - from).max(0.0),
            })
        });
        Ok(Clip {
            name: name.to_owned(),
            keys: baked.keys.clone(),
            root: baked.root.clone(),
            looping: markup.loops(name),
            markers: markers
                .map(|marker| Marker { id: marker.id.0.clone(), time: marker.time - start })
                .collect(),
            events: events.collect(),
        })
    }

    /// Whether [`clip`](Self::clip) will answer within a frame or so: the clip is short, or already compressed.
    pub fn is_quick(&self, name: &str, markup: &ClipMarkup) -> bool {
        self.model.find_clip(name).is_none_or(|index| {
            let [start, end] = markup.span(self.model.clips[index].duration);
            (end - start) * self.model.skeleton.len() as f32 <= QUICK_JOINT_SECONDS
                || self.cached(index, &shaping(markup)).is_some()
        })
    }

    fn cached(&self, index: usize, shaping: &ClipMarkup) -> Option<Bake> {
        let cache = self.baked.lock().unwrap_or_else(PoisonError::into_inner);
        cache.get(&index).filter(|(made_from, _)| made_from == shaping).map(|(_, baked)| baked.clone())
    }

    /// The cache is not locked while baking, so that a long clip on one thread does not hold up another.
    fn baked(&self, index: usize, markup: &ClipMarkup) -> Bake {
        let shaping = shaping(markup);
        self.cached(index, &shaping).unwrap_or_else(|| {
            let settings = shaping.bake_settings(&self.model, index);
            let baked = settings
                .and_then(|settings| bake(&self.model, index, &settings).map_err(|error| error.to_string()));
            let baked = baked.map(Arc::new);
            self.baked.lock().unwrap_or_else(PoisonError::into_inner).insert(index, (shaping, baked.clone()));
            baked
        })
    }
}

/// The part of a clip's markup that its keys depend on.
fn shaping(markup: &ClipMarkup) -> ClipMarkup {
    ClipMarkup { looping: None, markers: Vec::new(), events: Vec::new(), ..markup.clone() }
}
