//! A collider as authored.

use glam::Vec3;
use limber_import::Model;
use limber_runtime::parts::ColliderShape;

use crate::reflect::{choice, record};
use crate::rig::{Rest, capsule};

record! {
    /// A shape that moves with a joint. Its places are those of the rest pose, along the character's axes, so they
    /// do not depend on the joint's own.
    SpringCollider {
        /// What chains know it by.
        label: String => [required(), row_id()];
        /// The joint that carries it.
        joint: String => [required(), joint()];
        /// Its form.
        shape: SpringShape;
        /// From the joint: a sphere's centre, one end of a capsule, or a point of a plane.
        offset: Vec3;
        /// From the joint: a capsule's other end.
        to: Vec3;
        /// The side of a plane that chains keep to.
        normal: Vec3 = Vec3::Y;
        /// That of a sphere or a capsule.
        radius: f32 = 0.1f32 => [at_least(0.0), unit(" m")];
        /// Keep chains within the sphere or the capsule, and not out of it.
        inside: bool;
    }
}

choice! {
    /// The form of a collider.
    SpringShape { Sphere = "Sphere", Capsule = "Capsule", Plane = "Plane", }
}

impl SpringCollider {
    /// Whether its shape has a use for a field.
    pub fn uses(&self, field: &str) -> bool {
        match field {
            "to" => self.shape == SpringShape::Capsule,
            "normal" => self.shape == SpringShape::Plane,
            "radius" | "inside" => self.shape != SpringShape::Plane,
            _ => true,
        }
    }

    /// A first guess for a joint, which fills the skin that the joint moves.
    pub fn fitted(model: &Model, joint: usize, label: String) -> Self {
        let (rest, skin) = (Rest(model), model.skin_at_rest().swap_remove(joint));
        let (joint, origin) = (joint as u16, rest.position(joint as u16));
        let sphere = Self { label, joint: rest.name(joint).to_owned(), ..Self::default() };
        let (from, to, radius) = capsule::around(&Vec::from_iter(skin.iter().map(|&point| point - origin)));
        let radius = (radius * 1000.0).round() / 1000.0;
        if radius == 0.0 || !radius.is_finite() {
            sphere.along_bone(rest, joint)
        } else if from.distance(to) < 0.25 * radius {
            Self { offset: to_millimetres(from.midpoint(to)), radius, ..sphere }
        } else {
            let [offset, to] = [from, to].map(to_millimetres);
            Self { shape: SpringShape::Capsule, offset, to, radius, ..sphere }
        }
    }

    /// For a joint without skin: a capsule along its bone, if that has one direction.
    fn along_bone(self, rest: Rest<'_>, joint: u16) -> Self {
        let mut children = rest.shown().filter(|&child| rest.parent(child) == Some(joint));
        let (Some(child), None) = (children.next(), children.next()) else { return self };
        let to = to_millimetres(rest.position(child) - rest.position(joint));
        let radius = ((25.0 * to.length()).round() / 100.0).max(0.05);
        Self { shape: SpringShape::Capsule, to, radius, ..self }
    }

    /// In the frame of its joint.
    pub(super) fn shape_on(&self, rest: Rest<'_>, joint: u16) -> ColliderShape {
        let Self { radius, inside, .. } = *self;
        let from = rest.local(joint, self.offset);
        match self.shape {
            SpringShape::Sphere => ColliderShape::Capsule { ends: [from; 2], radius, inside },
            SpringShape::Capsule => {
                ColliderShape::Capsule { ends: [from, rest.local(joint, self.to)], radius, inside }
            }
            SpringShape::Plane => {
                ColliderShape::Plane { point: from, normal: rest.local(joint, self.normal) }
            }
        }
    }
}

fn to_millimetres(place: Vec3) -> Vec3 {
    (place * 1000.0).round() / 1000.0 + 0.0
}
