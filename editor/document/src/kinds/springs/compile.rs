//! From chains and colliders to the runtime's joints, with what is wrong on the way.

use std::collections::BTreeMap;

use glam::Vec3;
use limber_import::Model;
use limber_runtime::parts::{ColliderDef, PoseOp, SpringJointDef, SpringsDef};

use super::{SpringBone, SpringBones, SpringChain, SpringShape};
use crate::Code;
use crate::kinds::{Compiled, Compiler, Describe, IntoCompiled};
use crate::rig::Rest;

/// A collider is no further from its joint than this, in metres.
const FURTHEST: f32 = 1e7;

impl Describe for SpringBones {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let gate = compiler.gate(&self.pose, &self.weight, &self.off_during);
        let (wind, reset) = (compiler.input(&self.wind), compiler.input(&self.reset));
        let model = compiler.model()?;
        let whole = self.with_model_springs(model);
        if self.from_model && model.springs.chains.is_empty() {
            let message = "The model's file declares no springs. Switch From model off, and add chains in the inspector.";
            compiler.warn(Code::BadSetting, message.into());
        } else if whole.chains.is_empty() {
            let message =
                "It has no chains, so nothing swings. In the inspector, pick the first joint of one.";
            compiler.warn(Code::BadSetting, message.into());
        }
        let (colliders, joints) =
            (whole.compile_colliders(compiler, model), whole.compile_chains(compiler, model));
        self.warn_of_swinging_colliders(compiler, model, &joints);
        let def = SpringsDef {
            gate: gate?,
            wind,
            reset,
            travel: self.travel,
            teleport_distance: self.teleport_distance,
            teleport_angle: self.teleport_angle.to_radians(),
            joints,
            colliders: colliders?,
        };
        let (count, most) = (def.centers().len(), SpringsDef::MAX_CENTERS);
        if count > most {
            let message = format!(
                "Its chains have {count} centers, and the limit is {most}. Split it into several nodes."
            );
            compiler.error(Code::OverLimit, message);
        }
        PoseOp::Springs(def.into()).into_compiled()
    }
}

impl SpringBones {
    fn compile_colliders(&self, compiler: &mut dyn Compiler<'_>, model: &Model) -> Option<Vec<ColliderDef>> {
        let (count, most) = (self.colliders.len(), SpringsDef::MAX_COLLIDERS);
        if count > most {
            let message =
                format!("It has {count} colliders, and the limit is {most}. Split it into several nodes.");
            compiler.error(Code::OverLimit, message);
            return None;
        }
        let mut compiled = Vec::new();
        for (index, collider) in self.colliders.iter().enumerate() {
            let label = &collider.label;
            if self.colliders[..index].iter().any(|other| other.label == *label) {
                compiler.error(
                    Code::Duplicate,
                    format!("Two colliders are labelled `{label}`. Change one label."),
                );
            }
            if collider.shape == SpringShape::Plane && collider.normal == Vec3::ZERO {
                let message =
                    format!("The plane `{label}` has no normal. Point it to the side that chains keep to.");
                compiler.error(Code::BadSetting, message);
            }
            let Some(joint) = compiler.joint(&collider.joint) else { continue };
            let fits = |place: Vec3| Rest(model).local(joint, place).length() < FURTHEST;
            if ![collider.offset, collider.to, collider.normal].into_iter().all(fits) {
                let message = format!(
                    "The collider `{label}` is far from `{}`, or that is scaled to nothing. Move it nearer, or choose \
                     another joint.",
                    collider.joint
                );
                compiler.error(Code::UnfitJoint, message);
            }
            compiled.push(ColliderDef { joint, shape: collider.shape_on(Rest(model), joint) });
        }
        (compiled.len() == count).then_some(compiled)
    }

    fn compile_chains(&self, compiler: &mut dyn Compiler<'_>, model: &Model) -> Vec<SpringJointDef> {
        let mut chains: Vec<&SpringChain> = self.chains.iter().collect();
        chains.sort_by_cached_key(|chain| (model.skeleton.find(&chain.joint), &chain.joint));
        for pair in chains.windows(2).filter(|pair| pair[0].joint == pair[1].joint) {
            compiler.error(Code::Duplicate, format!("Two chains start at `{}`. Delete one.", pair[0].joint));
        }
        let mut joints = BTreeMap::new();
        for chain in chains {
            let (center, colliders) = (compiler.joint(&chain.center), self.met_by(compiler, chain));
            let down = chain.gravity_direction.normalize_or_zero();
            for SpringBone { joint, tail, settings } in chain.checked_bones(compiler, model) {
                let def = SpringJointDef {
                    joint,
                    center,
                    tail,
                    stiffness: settings.stiffness,
                    drag: settings.drag.clamp(0.0, 1.0),
                    gravity: down * settings.gravity,
                    radius: settings.radius,
                    max_angle: settings.max_angle.to_radians(),
                    colliders: colliders.clone(),
                };
                joints.insert(joint, def);
            }
        }
        joints.into_values().collect()
    }

    fn met_by(&self, compiler: &mut dyn Compiler<'_>, chain: &SpringChain) -> Vec<u16> {
        for label in chain.ignores.iter().filter(|&label| self.colliders.iter().all(|it| it.label != *label))
        {
            let message = format!(
                "The chain `{}` ignores `{label}`, and no collider has that label. Choose its colliders again.",
                chain.joint
            );
            compiler.warn(Code::BrokenLink, message);
        }
        let met =
            self.colliders.iter().zip(0..=u16::MAX).filter(|(it, _)| !chain.ignores.contains(&it.label));
        met.map(|(_, index)| index).collect()
    }

    fn warn_of_swinging_colliders(
        &self,
        compiler: &mut dyn Compiler<'_>,
        model: &Model,
        joints: &[SpringJointDef],
    ) {
        let swings = |joint: usize| joints.binary_search_by_key(&joint, |it| it.joint.into()).is_ok();
        for collider in &self.colliders {
            let joint = model.skeleton.find(&collider.joint);
            if std::iter::successors(joint, |&joint| model.skeleton.parent(joint)).any(swings) {
                let message = format!(
                    "The collider `{}` is on a joint that swings, but stays where the animation has that. Put it on \
                     another joint, or in a later Spring bones node.",
                    collider.label
                );
                compiler.warn(Code::UnfitJoint, message);
            }
        }
    }
}

impl SpringChain {
    fn checked_bones(&self, compiler: &mut dyn Compiler<'_>, model: &Model) -> Vec<SpringBone> {
        let (Self { joint, end, .. }, bones) = (self, self.bones(model));
        let (has_start, has_end) = (compiler.joint(joint).is_some(), compiler.joint(end).is_some());
        if !has_start || !(has_end || end.is_empty()) {
            return bones;
        }
        if self.joints(model).is_none() {
            let message =
                format!("The chain `{joint}` ends at `{end}`, which is not below it. Choose another end.");
            compiler.error(Code::UnfitJoint, message);
        } else if bones.is_empty() {
            let message =
                format!("The chain `{joint}` has no bone to swing. Give it a tip, or start it further up.");
            compiler.warn(Code::UnfitJoint, message);
        }
        if self.keys.is_empty() {
            compiler.error(Code::BadSetting, format!("The chain `{joint}` has no keys. Add one."));
        }
        bones
    }
}
