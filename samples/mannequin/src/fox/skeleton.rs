//! The fox's joints. None is turned at rest.

use glam::{Vec3, vec3};

/// The cape's strands, each with its angle round the neck from straight behind, in degrees.
pub const STRANDS: [(&str, f32); 5] = [("a", -64.0), ("b", -32.0), ("c", 0.0), ("d", 32.0), ("e", 64.0)];
/// The height of each joint of a strand and of its hem, with its distance from the body's axis.
const CAPE_ROWS: [(f32, f32); 5] = [(0.8, 0.1), (0.72, 0.175), (0.63, 0.215), (0.54, 0.245), (0.45, 0.27)];
pub const CAPE_JOINTS: usize = CAPE_ROWS.len() - 1;
pub const TAIL_JOINTS: usize = 5;
pub const TAIL_BONE: f32 = 0.11;

pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub position: Vec3,
}

pub struct Skeleton {
    pub joints: Vec<Joint>,
}

/// A joint of a strand, or in the last row its hem.
pub fn cape_point(degrees: f32, row: usize) -> Vec3 {
    let ((height, distance), (sin, cos)) = (CAPE_ROWS[row], degrees.to_radians().sin_cos());
    vec3(distance * sin, height, -distance * cos)
}

impl Skeleton {
    pub fn new() -> Self {
        let mut it = Self { joints: vec![Joint { name: "root".into(), parent: None, position: Vec3::ZERO }] };
        it.add("hips", "root", vec3(0.0, 0.38, 0.0));
        it.add("chest", "hips", vec3(0.0, 0.58, 0.0));
        it.add("head", "chest", vec3(0.0, 0.82, 0.0));
        for (side, sign) in [("l", 1.0), ("r", -1.0)] {
            it.add_chain(&format!("ear_{side}"), "head", [1.03, 1.14].map(|y| vec3(0.09 * sign, y, 0.0)));
            it.add(&format!("arm_{side}"), "chest", vec3(0.14 * sign, 0.72, 0.03));
            it.add(&format!("leg_{side}"), "hips", vec3(0.085 * sign, 0.32, 0.0));
        }
        it.add_chain(
            "tail",
            "hips",
            (0..TAIL_JOINTS).map(|it| vec3(0.0, 0.33, -0.13 - TAIL_BONE * it as f32)),
        );
        it.add("cape", "chest", vec3(0.0, 0.8, 0.0));
        for (strand, degrees) in STRANDS {
            it.add_chain(
                &format!("cape_{strand}"),
                "cape",
                (0..CAPE_JOINTS).map(|row| cape_point(degrees, row)),
            );
        }
        it
    }

    fn add(&mut self, name: &str, parent: &str, position: Vec3) {
        self.joints.push(Joint { name: name.to_owned(), parent: Some(self.find(parent)), position });
    }

    /// Its joints are numbered from 1.
    fn add_chain(&mut self, stem: &str, parent: &str, positions: impl IntoIterator<Item = Vec3>) {
        let mut parent = parent.to_owned();
        for (number, position) in (1..).zip(positions) {
            let name = format!("{stem}_{number}");
            self.add(&name, &parent, position);
            parent = name;
        }
    }

    pub fn find(&self, name: &str) -> usize {
        self.joints.iter().position(|joint| joint.name == name).expect("the fox has this joint")
    }

    /// From its parent.
    pub fn offset(&self, joint: usize) -> Vec3 {
        let Joint { parent, position, .. } = self.joints[joint];
        position - parent.map_or(Vec3::ZERO, |parent| self.joints[parent].position)
    }
}
