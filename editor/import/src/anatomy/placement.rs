//! Bringing a model into metres with Y up and +Z forward, and noticing when it is not.

use std::sync::Arc;

use glam::{Mat3, Mat4, Quat, Vec3};
use limber_pose::{Pose, PoseDataError, Skeleton, Transform};

use crate::anatomy::posture::{Biped, Placed};
use crate::anatomy::rig;
use crate::model::body::CachedBody;
use crate::{Axis, Model, Property, SourceClip, Track};

/// The sizes in metres of a skeleton that pass without remark: from a mouse to a large dinosaur.
const USUAL_SIZES: [f32; 2] = [0.05, 30.0];
/// The same for one that stands on two legs.
const USUAL_HEIGHTS: [f32; 2] = [0.1, 10.0];
/// The size of a person's skeleton, in metres.
const PERSON: f32 = 1.7;
/// Metres for each of the units that files are made in, and for a file converted once too often.
const UNITS: [f32; 6] = [0.001, 0.01, 0.1, 10.0, 100.0, 1000.0];
/// Too near a centimetre to tell from it, but by the size of a person.
const INCH: f32 = 0.0254;

/// Which way is up in a file, and which way its character faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axes {
    up: Axis,
    forward: Axis,
}

impl Default for Axes {
    fn default() -> Self {
        Self { up: Axis::Y, forward: Axis::Z }
    }
}

impl Axes {
    /// A `forward` that lies along `up` gives way to the usual one: -Y where Z is up, and otherwise +Z.
    pub fn new(up: Axis, forward: Axis) -> Self {
        let usual = if up.is_across(Axis::Z) { Axis::Z } else { Axis::NegY };
        Self { up, forward: if up.is_across(forward) { forward } else { usual } }
    }

    /// The direction that becomes +Y.
    pub fn up(self) -> Axis {
        self.up
    }

    /// The direction that becomes +Z.
    pub fn forward(self) -> Axis {
        self.forward
    }

    /// The axes that do what these do and then what `next` do.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let back = |axis: Axis| Axis::nearest(self.rotation().inverse() * axis.vector());
        Self::new(back(next.up), back(next.forward))
    }

    /// The turn that takes them to +Y and +Z.
    pub fn rotation(self) -> Quat {
        let (up, forward) = (self.up.vector(), self.forward.vector());
        Quat::from_mat3(&Mat3::from_cols(up.cross(forward), up, forward)).inverse()
    }

    /// Those of a body that stands. A rig faces as it rests, and motion capture as it starts.
    pub(crate) fn of(biped: &Biped, model: &Model) -> Option<Self> {
        let up = biped.up_axis(model)?;
        let mut pose: Pose = model.skeleton.rest_pose().clone();
        if biped.is_capture(model, Self::new(up, Axis::Z).rotation()) {
            model.clips.first().inspect(|clip| clip.sample(&model.skeleton, 0.0, &mut pose));
        }
        let left = biped.frame(&Placed::new(&model.skeleton, &pose, Quat::IDENTITY)) * Vec3::X;
        Some(Self::new(up, Axis::nearest(left.cross(up.vector()))))
    }
}

/// A sign that a model's units or axes are not what they were taken for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    /// The character is absurdly large or small.
    Size {
        /// The longest side of its skeleton.
        metres: f32,
        /// The change of units that brings it nearest to a person's size.
        factor: f32,
    },
    /// The character lies down or stands on its head. These axes would stand it up.
    Lying(Axes),
}

impl Model {
    /// The model turned from `axes` to Y up and +Z forward, and `scale` times as large. Its joints' scales
    /// stay as they are.
    ///
    /// # Errors
    /// If that puts a joint out of range.
    pub fn placed(&self, scale: f32, axes: Axes) -> Result<Self, PoseDataError> {
        let mut model = self.clone();
        if scale == 1.0 && axes == Axes::default() {
            return Ok(model);
        }
        let (skeleton, turn) =
            (&self.skeleton, Transform { rotation: axes.rotation(), ..Transform::IDENTITY });
        let rests = skeleton.rest_pose().iter().enumerate().map(|(joint, rest)| {
            let (parent, rest) =
                (skeleton.parent(joint), Transform { translation: rest.translation * scale, ..rest });
            (skeleton.names()[joint].as_str(), parent, if parent.is_none() { turn * rest } else { rest })
        });
        model.skeleton = Skeleton::new(rests)?;
        model.body = CachedBody::default();
        let tops: Arc<[bool]> = (0..skeleton.len()).map(|joint| skeleton.parent(joint).is_none()).collect();
        for clip in &mut model.clips {
            let tops = tops.clone();
            *clip = clip.with_tracks(move |clip: &SourceClip| {
                let place = |mut track: Track| {
                    if track.property == Property::Translation {
                        track.map_values(|value| value * scale, Vec3::ZERO);
                    }
                    track.fold(if tops[track.joint] { turn } else { Transform::IDENTITY });
                    track
                };
                clip.tracks().iter().cloned().map(place).collect()
            });
        }
        for binding in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.bindings) {
            binding.inverse_bind = Mat4::from_scale(Vec3::splat(scale)) * binding.inverse_bind;
        }
        model.import_scale *= scale;
        model.tips.iter_mut().for_each(|(_, tip)| *tip *= scale);
        model.springs.place(scale, turn.rotation);
        model.prop_reach = self.prop_reach.map(|reach| reach * scale);
        Ok(model)
    }

    /// What looks wrong about the character's size or posture. A prop, or a handful of joints, can be any size.
    pub fn misfits(&self) -> Vec<Misfit> {
        let biped = Biped::of(self.body());
        if self.prop_reach.is_some() || (biped.is_none() && self.skeleton.len() < 8) {
            return Vec::new();
        }
        let axes = biped.and_then(|biped| Axes::of(&biped, self));
        let [least, most] = if axes.is_some() { USUAL_HEIGHTS } else { USUAL_SIZES };
        let metres = rig::size(&self.skeleton);
        let strangeness = |factor: &f32| (metres * factor / PERSON).ln().abs();
        let factor = UNITS
            .into_iter()
            .chain(axes.map(|_| INCH))
            .min_by(|a, b| strangeness(a).total_cmp(&strangeness(b)));
        let size = factor.filter(|_| metres > 0.0 && !(least..=most).contains(&metres));
        let lying = axes.filter(|axes| axes.up != Axis::Y).map(Misfit::Lying);
        size.map(|factor| Misfit::Size { metres, factor }).into_iter().chain(lying).collect()
    }
}
