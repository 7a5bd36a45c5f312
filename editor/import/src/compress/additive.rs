//! Differences between poses, in the form that `Pose::add` applies.

use glam::Vec3;
use limber_pose::{Backend, Pose, Skeleton, Transform};

use super::target::Target;
use super::{AdditiveReference, CompressError, CompressSettings};
use crate::Model;
use crate::model::track::Limit;

/// Offsets below this share of a joint's translation are rounding. Making them zero lets the encoder
/// strip them.
const ROUNDING: f32 = 2e-6;

pub(super) struct Reference(Pose);

impl Reference {
    /// `None` for a clip that is not additive.
    pub fn new(
        model: &Model,
        target: &Target,
        settings: &CompressSettings,
    ) -> Result<Option<Self>, CompressError> {
        let mut pose = model.skeleton.rest_pose().clone();
        match settings.additive {
            None => return Ok(None),
            Some(AdditiveReference::Rest) => {}
            Some(AdditiveReference::FirstFrame) => target.sample(target.start, Limit::After, &mut pose),
            Some(AdditiveReference::Frame { clip, time }) => {
                if !time.is_finite() {
                    return Err(CompressError::NotFinite("time of the additive reference"));
                }
                let whole = CompressSettings { root: settings.root, ..CompressSettings::default() };
                Target::new(model, clip, &whole)?.sample(time, Limit::After, &mut pose);
            }
        }
        Ok(Some(Self(pose)))
    }

    /// Replaces a full pose with its difference from the reference.
    pub fn subtract_from(&self, pose: &mut Pose, skeleton: &Skeleton) -> Result<(), CompressError> {
        for (joint, reference) in self.0.iter().enumerate() {
            let full = pose.joint(joint);
            let scale =
                Vec3::select(full.scale.cmpeq(reference.scale), Vec3::ONE, full.scale / reference.scale);
            if !scale.is_finite() {
                return Err(CompressError::FlatReference(skeleton.names()[joint].clone()));
            }
            let offset = full.translation - reference.translation;
            let is_rounding = offset.length() <= ROUNDING * reference.translation.length();
            let translation = if is_rounding { Vec3::ZERO } else { offset };
            let rotation = (reference.rotation.inverse() * full.rotation).normalize();
            pose.set_joint(joint, Transform { translation, rotation, scale });
        }
        Ok(())
    }

    /// Replaces a difference with the full pose that the runtime makes of it.
    pub fn add_to(&self, difference: &mut Pose) {
        let mut full = self.0.clone();
        full.add(Backend::best(), difference, 1.0, None);
        *difference = full;
    }
}
