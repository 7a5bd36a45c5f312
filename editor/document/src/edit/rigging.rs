//! Fills in a new IK or ragdoll node from the character, so that it works at once.

use limber_import::{BodyPart, LimbPart, Model};

use crate::edit::{Extent, Refusal, Socket, Transaction};
use crate::kinds::{FloatParameter, Foot, FootPlacement, Kind, Ragdoll, SpineJoint, VectorParameter};
use crate::rig::Rest;
use crate::{Key, Scope};

/// The share of a look that the whole spine takes.
const SPINE_SHARE: f32 = 0.5;

impl Transaction<'_> {
    /// Gives a node that is about to be added its likely joints. A ragdoll node gets the graph's first
    /// ragdoll, which is generated if there is none.
    pub fn set_up(&mut self, kind: &mut Kind, model: &Model) {
        let body = model.body();
        let name = |joint: usize| model.skeleton.names()[joint].clone();
        let part = |part: BodyPart| body.joint(part).map(name).unwrap_or_default();
        let hips = || name(Rest(model).hips().into());
        match kind {
            Kind::LookAt(node) => {
                let spine = [&body.spine[..], &body.neck].concat();
                let upper = &spine[spine.len().saturating_sub(3)..];
                let share = (100.0 * SPINE_SHARE / upper.len() as f32).round() / 100.0;
                node.head = part(BodyPart::Head);
                node.spine = upper.iter().map(|&joint| SpineJoint { joint: name(joint), share }).collect();
            }
            Kind::TwoBoneIk(node) => node.end = part(BodyPart::Right(LimbPart::Hand)),
            Kind::JointOffset(node) => node.joint = hips(),
            Kind::FootPlacement(node) => {
                let feet = body.standing_limbs().filter_map(|limb| limb.end);
                node.hips = hips();
                node.feet = feet.map(|foot| Foot { joint: name(foot), ..Foot::default() }).collect();
            }
            Kind::PoweredRagdoll(node) if node.ragdoll.get().is_none() => {
                let first = self.own_children(&Scope::Ragdolls).next().map(|(key, _)| key.clone());
                node.ragdoll = first.unwrap_or_else(|| self.add_ragdoll(model, Extent::WholeBody)).into();
            }
            Kind::SpringBones(node) => node.from_model = !model.springs.chains.is_empty(),
            _ => {}
        }
    }

    /// Adds a ragdoll that is generated from the character.
    pub fn add_ragdoll(&mut self, model: &Model, extent: Extent) -> Key {
        let name = self.unused_name(&Scope::Ragdolls, extent.name());
        self.add(&Scope::Ragdolls, Ragdoll { name, bodies: extent.bodies(model) })
    }

    /// Wires a parameter to each height and normal of a foot placement that has no wire, for the game to set.
    pub fn wire_ground(&mut self, key: &Key) -> Result<(), Refusal> {
        let (node, item) = self.get::<FootPlacement>(key).zip(self.item(key)).ok_or_else(Refusal::gone)?;
        let (feet, scope, pins) = (node.feet.clone(), item.scope.clone(), item.survey.pins.clone());
        for (pin, info) in pins.iter().enumerate().filter(|(_, info)| info.source.is_none()) {
            let Some(foot) = info.row.map(|row| &feet[row]) else { continue };
            let name = format!("{} {}", foot.joint, info.field.name);
            let kind: Kind = match info.takes {
                crate::PinType::Float => {
                    FloatParameter { name: name.clone(), min: -0.5, max: 0.5, ..Default::default() }.into()
                }
                _ => VectorParameter {
                    name: name.clone(),
                    default: glam::Vec3::Y,
                    ..VectorParameter::default()
                }
                .into(),
            };
            let known = self.named(&Scope::Parameters, &name).cloned();
            let of = known.unwrap_or_else(|| self.add(&Scope::Parameters, kind));
            self.feed_from_parameter(&scope, of, &Socket { key: key.clone(), pin })?;
        }
        Ok(())
    }
}
