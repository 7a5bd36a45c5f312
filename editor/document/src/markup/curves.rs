//! The float curves that are drawn on clips in the timeline.

use limber_import::{Interpolation, SourceClip, SourceCurve};

use crate::reflect::{choice, record};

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
