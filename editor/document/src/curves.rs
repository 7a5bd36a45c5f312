//! Float curves on clips: those drawn in the timeline, and how they join the model file's in an export.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use limber_import::{Interpolation, Model, SourceClip, SourceCurve};
use limber_runtime::Id;
use limber_runtime::parts::Curve;

use crate::markup::{Additive, ClipMarkup};
use crate::reflect::{choice, record};
use crate::{Assets, Document};

record! {
    /// A number that changes over a clip. It takes the place of the model file's curve of the same ID.
    ClipCurve {
        /// The curve's name. A morph target of this name follows it.
        id: String => [required(), curve(), row_id()];
        /// The way from one key to the next.
        shape: CurveShape;
        /// Its keys, in any order. Without any, the clip has no such curve.
        keys: Vec<CurveKey> => [unordered()];
    }
}

choice! {
    /// How a curve gets from one key to the next.
    CurveShape { Linear = "Straight", Smooth = "Eased at each key", Step = "Stepped", }
}

record! {
    /// A point that a curve passes through.
    CurveKey {
        /// Its time.
        time: f32 => [range(-SourceClip::MAX_DURATION, SourceClip::MAX_DURATION), unit(" s"), row_id()];
        /// The curve's value then.
        value: f32 => [range(-SourceCurve::MAX_VALUE, SourceCurve::MAX_VALUE)];
    }
}

impl ClipCurve {
    /// A copy of a model file's curve, to be edited.
    pub fn traced(curve: &SourceCurve) -> Self {
        let rounded = |number: f32| (number * 1e4).round() / 1e4 + 0.0;
        let key = |&[time, value]: &[f32; 2]| CurveKey { time: rounded(time), value: rounded(value) };
        Self {
            id: curve.name.clone(),
            shape: CurveShape::Linear,
            keys: curve.thinned().keys().iter().map(key).collect(),
        }
    }

    /// The lines that play, unless it has no keys.
    pub fn lines(&self) -> Option<SourceCurve> {
        let mut keys = self.keys.clone();
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        let (times, values): (Vec<f32>, Vec<f32>) = keys.iter().map(|key| (key.time, key.value)).unzip();
        let (interpolation, values) = match self.shape {
            CurveShape::Linear => (Interpolation::Linear, values),
            CurveShape::Step => (Interpolation::Step, values),
            CurveShape::Smooth => {
                (Interpolation::CubicSpline, values.into_iter().flat_map(|value| [0.0, value, 0.0]).collect())
            }
        };
        SourceCurve::new(&self.id, interpolation, &times, &values)
    }
}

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
        let (model, mut drawn) = (self.model(), BTreeSet::new());
        if let Some(ClipCurve { id, .. }) = markup.curves.iter().find(|curve| !drawn.insert(&curve.id)) {
            return Err(format!("The clip `{name}` has two curves `{id}`. Rename one in the Clips panel."));
        }
        let find = |name: &str| model.find_clip(name).map(|index| &model.clips[index]);
        let Some(clip) = find(name) else { return Ok(Vec::new()) };
        let [start, end] = markup.span(clip.duration);
        let other = find(&markup.reference_clip).map(|other| combined(other, reference)).unwrap_or_default();
        let joints = self.morph_joints.get_or_init(|| {
            model.morph_joints().into_iter().map(|(name, joint)| (name.to_owned(), joint as u16)).collect()
        });
        let compile = |(name, curve): (String, SourceCurve)| {
            let base = match markup.additive {
                Additive::No | Additive::RestPose => 0.0,
                Additive::FirstFrame => curve.value(start),
                Additive::OtherClip => {
                    other.get(&name).map_or(0.0, |other| other.value(markup.reference_time))
                }
            };
            let keys = curve.between(start, end).thinned();
            let keys = keys.keys().iter().map(|&[time, value]| [time, value - base]).collect();
            let curve = Curve { id: Id::new(&name), joint: joints.get(&name).copied(), keys };
            (name, curve)
        };
        Ok(combined(clip, &markup.curves).into_iter().map(compile).collect())
    }
}

impl Document {
    /// The names of the model's morph targets, and of the curves that any clip has.
    pub fn curve_names<'a>(&'a self, model: &'a Model) -> BTreeSet<&'a str> {
        let read = model.clips.iter().flat_map(|clip| &clip.curves).map(|curve| curve.name.as_str());
        let drawn = self.markup().values().flat_map(|markup| &markup.curves).map(|curve| curve.id.as_str());
        model.morph_names().into_iter().chain(read).chain(drawn).filter(|name| !name.is_empty()).collect()
    }
}
