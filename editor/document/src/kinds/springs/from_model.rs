//! The springs that a model's file declares, as a node's own chains and colliders.

use glam::Vec3;
use limber_import::{ColliderShape, Model, SourceChain, SourceCollider, SpringSettings};

use super::chain::place;
use super::{SpringBones, SpringChain, SpringCollider, SpringKey, SpringShape};

impl SpringBones {
    /// The same node with the model's springs, if it uses those, written out after its own. A chain of its own takes
    /// the place of the model's that starts at the same joint.
    #[must_use]
    pub fn with_model_springs(&self, model: &Model) -> Self {
        let mut node = Self { from_model: false, ..self.clone() };
        if !self.from_model {
            return node;
        }
        for source in &model.springs.colliders {
            let label = node.unused_label(&model.skeleton.names()[usize::from(source.joint)]);
            node.colliders.push(collider(model, source, label));
        }
        for source in &model.springs.chains {
            let chain = chain(model, source, &node.colliders[self.colliders.len()..]);
            if node.chains.iter().all(|other| other.joint != chain.joint) {
                node.chains.push(chain);
            }
        }
        node
    }

    /// A label that none of its colliders has.
    pub fn unused_label(&self, wanted: &str) -> String {
        let taken: foldhash::HashSet<&str> = self.colliders.iter().map(|it| it.label.as_str()).collect();
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        std::iter::once(wanted.to_owned())
            .chain(numbered)
            .find(|it| !taken.contains(it.as_str()))
            .unwrap_or_default()
    }
}

/// To a millionth, which leaves out what turning adds to a round number.
fn tidy(vector: Vec3) -> Vec3 {
    ((vector.as_dvec3() * 1e6).round() / 1e6).as_vec3() + 0.0
}

fn collider(model: &Model, source: &SourceCollider, label: String) -> SpringCollider {
    let (skeleton, joint) = (&model.skeleton, usize::from(source.joint));
    let frame = skeleton.rest_pose().model_transform(skeleton, joint);
    let outward = |vector| tidy(frame.transform_vector3(vector));
    let plain = SpringCollider { label, joint: skeleton.names()[joint].clone(), ..SpringCollider::default() };
    match source.shape {
        ColliderShape::Capsule { ends: [from, to], radius, inside } if from == to => {
            SpringCollider { offset: outward(from), radius, inside, ..plain }
        }
        ColliderShape::Capsule { ends, radius, inside } => {
            let [offset, to] = ends.map(outward);
            SpringCollider { shape: SpringShape::Capsule, offset, to, radius, inside, ..plain }
        }
        ColliderShape::Plane { point, normal } => {
            let normal = tidy(frame.transform_vector3(normal).normalize_or(Vec3::Y));
            SpringCollider { shape: SpringShape::Plane, offset: outward(point), normal, ..plain }
        }
    }
}

fn chain(model: &Model, source: &SourceChain, colliders: &[SpringCollider]) -> SpringChain {
    let name = |joint: usize| model.skeleton.names()[joint].clone();
    let ignored = colliders.iter().enumerate().filter(|(index, _)| !source.colliders.contains(index));
    SpringChain {
        joint: name(source.joint),
        end: source.end.map(name).unwrap_or_default(),
        tip: source.tip,
        gravity_direction: tidy(source.gravity_direction),
        center: source.center.map(name).unwrap_or_default(),
        keys: keys(&source.settings),
        ignores: ignored.map(|(_, collider)| collider.label.clone()).collect(),
    }
}

/// A key for each joint whose settings differ from a neighbour's.
fn keys(settings: &[SpringSettings]) -> Vec<SpringKey> {
    let differs =
        |index: usize, other: usize| settings.get(other).is_some_and(|other| *other != settings[index]);
    let needed = (0..settings.len()).filter(|&it| it == 0 || differs(it, it - 1) || differs(it, it + 1));
    let key = |index: usize| {
        let SpringSettings { stiffness, drag, gravity, radius } = settings[index];
        SpringKey {
            at: place(index, settings.len() - 1),
            stiffness,
            drag,
            gravity,
            radius,
            ..SpringKey::default()
        }
    };
    needed.map(key).collect()
}
