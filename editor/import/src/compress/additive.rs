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

pub(super) struct Reference {
    pose: Pose,
    /// The same with its rotations in the character's space, if the difference is taken there.
    composed: Option<Pose>,
}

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
        let mut composed = settings.in_model_space.then(|| pose.clone());
        if let Some(composed) = &mut composed {
            composed.compose_rotations(Backend::best(), &model.skeleton);
        }
        Ok(Some(Self { pose, composed }))
    }

    /// Replaces a full pose with its difference from the reference.
    pub fn subtract_from(&self, pose: &mut Pose, skeleton: &Skeleton) -> Result<(), CompressError> {
        if self.composed.is_some() {
            pose.compose_rotations(Backend::best(), skeleton);
        }
        for (joint, reference) in self.composed.as_ref().unwrap_or(&self.pose).iter().enumerate() {
            let full = pose.joint(joint);
            let scale =
                Vec3::select(full.scale.cmpeq(reference.scale), Vec3::ONE, full.scale / reference.scale);
            if !scale.is_finite() {
                return Err(CompressError::FlatReference(skeleton.names()[joint].clone()));
            }
            let offset = full.translation - reference.translation;
            let is_rounding = offset.length() <= ROUNDING * reference.translation.length();
            let translation = if is_rounding { Vec3::ZERO } else { offset };
            let undone = reference.rotation.inverse();
            let rotation =
                if self.composed.is_some() { full.rotation * undone } else { undone * full.rotation }
                    .normalize();
            pose.set_joint(joint, Transform { translation, rotation, scale });
        }
        Ok(())
    }

    /// Replaces a difference with the full pose that the runtime makes of it.
    pub fn add_to(&self, difference: &mut Pose, skeleton: &Skeleton) {
        let mut full = self.pose.clone();
        match self.composed {
            Some(_) => full.add_in_model_space(Backend::best(), skeleton, difference, 1.0, None),
            None => full.add(Backend::best(), difference, 1.0, None),
        }
        *difference = full;
    }
}
