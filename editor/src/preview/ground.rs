//! The ground of the preview, and the probes that tell a graph where it is under each foot.

use glam::{Affine3A, Vec3};
use limber_document::kinds::{FootPlacement, Ground, Space};
use limber_document::{Document, Key};
use limber_runtime::{Instance, Skeleton, Value};

use crate::terrain::Terrain;

/// How far ahead of the ankle the toes are, in treads. A foot stands on the higher of the two.
const FOOT_LENGTH: f32 = 0.3;

/// What all the characters in the preview stand on.
#[derive(Default)]
pub struct Floor {
    pub terrain: Terrain,
    probes: Vec<Probe>,
    /// The way that the model's toes point.
    forward: Vec3,
}

/// A foot whose ground the preview looks for, as a game would, with the parameters that it goes into.
struct Probe {
    joint: usize,
    height: Option<String>,
    normal: Option<String>,
    in_world: bool,
}

impl Floor {
    pub fn new(document: &Document, skeleton: &Skeleton, ground: Ground, forward: Vec3) -> Self {
        if ground == Ground::Flat {
            return Self::default();
        }
        let joints = (0..skeleton.len()).map(|joint| skeleton.rest_pose().model_transform(skeleton, joint));
        let tall = joints.map(|joint| joint.translation.y).fold(0.01, f32::max);
        let terrain = Terrain { tread: 0.36 * tall, rise: 0.085 * tall, stepped: ground == Ground::Stepped };

        let parameter = |source: &Option<Key>| {
            Some(document.name(document.parameter_behind(source.as_ref()?)?)?.to_owned())
        };
        let nodes = document.items().filter_map(|(key, _)| document.get::<FootPlacement>(key));
        let probes = nodes.flat_map(|node| node.feet.iter().map(|foot| (foot, node.space))).filter_map(
            |(foot, space)| {
                let (height, normal) = (parameter(&foot.height.source), parameter(&foot.normal.source));
                Some(Probe {
                    joint: skeleton.find(&foot.joint)?,
                    height,
                    normal,
                    in_world: space == Space::World,
                })
            },
        );
        Self { terrain, probes: probes.collect(), forward }
    }

    /// Tells a character of the ground under its feet, which are at `joints`.
    pub fn probe(&self, instance: &mut Instance, world: Affine3A, joints: &[glam::Mat4]) {
        for (probe, foot) in self.probes.iter().filter_map(|probe| Some((probe, joints.get(probe.joint)?))) {
            let ankle = world.transform_point3(foot.w_axis.truncate());
            let toes = ankle + world.transform_vector3(self.forward) * FOOT_LENGTH * self.terrain.tread;
            let (mut height, mut normal) = (self.terrain.height(ankle), self.terrain.normal(ankle));
            if self.terrain.stepped {
                height = height.max(self.terrain.height(toes));
            }
            if !probe.in_world {
                (height, normal) = (height - world.translation.y, world.inverse().transform_vector3(normal));
            }
            for (name, value) in
                [(&probe.height, Value::Float(height)), (&probe.normal, Value::Vector(normal))]
            {
                name.as_ref().and_then(|name| instance.set_value(name, value).ok());
            }
        }
    }
}
