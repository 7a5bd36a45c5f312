//! Moves and turns one joint.

use glam::{Quat, Vec3};

use super::Rig;
use super::rotation::about;
use crate::Transform;
use crate::portable;

/// A change to one joint.
#[derive(Clone, Debug)]
pub struct Offset {
    /// The joint to change.
    pub joint: u16,
    /// The axes are the joint's own, and not the character's.
    pub own_axes: bool,
    /// Otherwise its children stay where they are.
    pub with_children: bool,
}

impl Offset {
    /// `degrees` turns about Z, then X, then Y. `weight` is from 0 to 1.
    pub fn solve(&self, rig: &mut Rig<'_>, shift: Vec3, degrees: Vec3, weight: f32) {
        let before = rig.local(self.joint);
        let axes = if self.own_axes { rig.rotation(self.joint) } else { Quat::IDENTITY };
        let [x, y, z] = (degrees * weight).to_array().map(f32::to_radians);
        rig.turn(
            self.joint,
            axes * about(Vec3::Y, y) * about(Vec3::X, x) * about(Vec3::Z, z) * axes.conjugate(),
        );
        rig.shift(self.joint, portable::rotate(axes, shift) * weight);
        if !self.with_children {
            self.leave_children(rig, before);
        }
    }

    fn leave_children(&self, rig: &mut Rig<'_>, before: Transform) {
        let (now, skeleton) = (rig.local(self.joint), rig.skeleton);
        let (back, turn) = (
            portable::inverse_affine(now.to_affine()) * before.to_affine(),
            now.rotation.conjugate() * before.rotation,
        );
        for child in (self.joint..skeleton.len() as u16)
            .filter(|&child| skeleton.parent(child.into()) == Some(self.joint.into()))
        {
            let local = rig.local(child);
            let translation = back.transform_point3(local.translation);
            rig.set_local(child, Transform { translation, rotation: turn * local.rotation, ..local });
        }
    }
}
