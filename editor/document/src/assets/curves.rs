//! How the curves that are drawn on a clip join the model file's in an export.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use limber_import::{SourceClip, SourceCurve, close_curve};
use limber_runtime::Id;
use limber_runtime::parts::Curve;

use super::{Assets, ClipForm};
use crate::markup::{Additive, ClipCurve, ClipMarkup};

/// A clip's curves by name: the file's, and in their place or beside them those that are drawn.
fn combined(clip: &SourceClip, drawn: &[ClipCurve]) -> BTreeMap<String, SourceCurve> {
    let mut all = BTreeMap::from_iter(clip.curves.iter().map(|curve| (curve.name.clone(), curve.clone())));
    for curve in drawn.iter().filter(|curve| !curve.id.is_empty()) {
        all.remove(&curve.id);
        all.extend(curve.lines().map(|lines| (curve.id.clone(), lines)));
    }
    all
}

/// The joint of each of a model's morph targets. Finding them takes a pass over its meshes, so it is done once.
pub(crate) type MorphJoints = OnceLock<BTreeMap<String, u16>>;

impl Assets {
    /// The IDs of a clip's [`curves`](Self::curves).
    pub(crate) fn curve_ids(&self, name: &str, markup: &ClipMarkup) -> Vec<Id> {
        let Some(index) = self.model().find_clip(name) else { return Vec::new() };
        combined(&self.model().clips[index], &markup.curves).keys().map(|name| Id::new(name)).collect()
    }

    /// The curves of a [`clip`](Self::clip) as the runtime plays them, each with its name. `reference` is what is
    /// drawn on an additive clip's reference clip. The error names the clip and the cure.
    pub fn curves(
        &self,
        name: &str,
        markup: &ClipMarkup,
        reference: &[ClipCurve],
    ) -> Result<Vec<(String, Curve)>, String> {
        self.curves_in(name, markup, ClipForm::default(), reference)
    }

    pub(crate) fn curves_in(
        &self,
        name: &str,
        markup: &ClipMarkup,
        form: ClipForm,
        reference: &[ClipCurve],
    ) -> Result<Vec<(String, Curve)>, String> {
        let (model, mut drawn) = (self.model(), BTreeSet::new());
        if let Some(ClipCurve { id, .. }) = markup.curves.iter().find(|curve| !drawn.insert(&curve.id)) {
            return Err(format!("The clip `{name}` has two curves `{id}`. Rename one in the Clips panel."));
        }
        let find = |name: &str| model.find_clip(name).map(|index| &model.clips[index]);
        let Some(index) = model.find_clip(name) else { return Ok(Vec::new()) };
        let clip = &model.clips[index];
        let [start, end] = markup.span(clip.duration);
        let other = find(&markup.reference_clip).map(|other| combined(other, reference)).unwrap_or_default();
        let joints = self.morph_joints.get_or_init(|| {
            model.morph_joints().into_iter().map(|(name, joint)| (name.to_owned(), joint as u16)).collect()
        });
        // The keys may have gained a closing frame.
        let closes = !clip.curves.is_empty() && self.closes_seam(name, markup, form);
        let keys = closes.then(|| self.compressed(index, markup, form, &|_| {}).ok()).flatten();
        let loop_length = keys.map(|compressed| compressed.keys.duration());
        let compile = |(name, curve): (String, SourceCurve)| {
            let base = match markup.additive {
                Additive::No | Additive::RestPose => 0.0,
                Additive::FirstFrame => curve.value(start),
                Additive::OtherClip => {
                    other.get(&name).map_or(0.0, |other| other.value(markup.reference_time))
                }
            };
            let mut curve = curve.between(start, end);
            // Only a blend shape can be seen to pop. Other curves are the game's data, and drawn keys are meant.
            if let Some(length) = loop_length.filter(|_| joints.contains_key(&name) && !drawn.contains(&name))
            {
                curve = close_curve(&curve, length, !model.body().parts.is_empty());
            }
            let keys = curve.thinned().keys().iter().map(|&[time, value]| [time, value - base]).collect();
            let curve = Curve { id: Id::new(&name), joint: joints.get(&name).copied(), keys };
            (name, curve)
        };
        Ok(combined(clip, &markup.curves).into_iter().map(compile).collect())
    }
}
