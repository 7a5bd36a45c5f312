//! The method of `VRMC_springBone`, evaluated straight from a file's JSON: in doubles, with matrices, in the world.
//! It shares no code with the importer or the solver.

use glam::{DAffine3, DQuat, DVec3};
use serde_json::Value;

struct Node {
    name: String,
    parent: Option<usize>,
    children: Vec<usize>,
    translation: DVec3,
    rest: DQuat,
    rotation: DQuat,
    scale: DVec3,
}

#[derive(Clone)]
struct Collider {
    node: usize,
    offset: DVec3,
    tail: DVec3,
    radius: f64,
    inside: bool,
    normal: Option<DVec3>,
}

struct Joint {
    node: usize,
    /// In the node's space.
    child: DVec3,
    stiffness: f64,
    drag: f64,
    gravity: DVec3,
    radius: f64,
    center: Option<usize>,
    colliders: Vec<Collider>,
    /// The previous and the current one, in the center's space.
    tails: Option<[DVec3; 2]>,
}

pub struct VrmMethod {
    nodes: Vec<Node>,
    joints: Vec<Joint>,
    world: DAffine3,
    /// How often a tail is pushed out of its colliders in a step. The specification has 1.
    pub pushes: usize,
    /// How often a push has been needed.
    pub contacts: usize,
    /// The deepest that a step has left a tail in a collider.
    pub deepest: f64,
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn vector(value: &Value, default: DVec3) -> DVec3 {
    let part = |value: &Value| value.as_f64().unwrap();
    match value {
        Value::Null => default,
        Value::Array(parts) => DVec3::new(part(&parts[0]), part(&parts[1]), part(&parts[2])),
        unity => DVec3::new(part(&unity["x"]), part(&unity["y"]), -part(&unity["z"])),
    }
}

fn collider(node: &Value, shape: &Value, is_plane: bool) -> Collider {
    let offset = vector(&shape["offset"], DVec3::ZERO);
    Collider {
        node: index(node),
        offset,
        tail: vector(&shape["tail"], offset),
        radius: shape["radius"].as_f64().unwrap_or(0.0),
        inside: shape["inside"] == true,
        normal: is_plane.then(|| vector(&shape["normal"], DVec3::Z)),
    }
}

fn joint(node: usize, child: DVec3, settings: &Value, spring: &Value, colliders: &[Collider]) -> Joint {
    let number = |name: &str| settings[name].as_f64();
    Joint {
        node,
        child,
        stiffness: number("stiffness").or(number("stiffiness")).unwrap_or(1.0),
        drag: number("dragForce").unwrap_or(0.5),
        gravity: vector(&settings["gravityDir"], DVec3::NEG_Y) * number("gravityPower").unwrap_or(0.0),
        radius: number("hitRadius").unwrap_or(0.0),
        center: spring["center"].as_u64().map(|node| node as usize),
        colliders: colliders.to_vec(),
        tails: None,
    }
}

impl VrmMethod {
    pub fn new(json: &Value) -> Self {
        let node = |(at, node): (usize, &Value)| {
            let parts: Vec<f64> = list(&node["rotation"]).filter_map(Value::as_f64).collect();
            let rest = if parts.is_empty() { DQuat::IDENTITY } else { DQuat::from_slice(&parts).normalize() };
            Node {
                name: node["name"].as_str().unwrap().to_owned(),
                parent: list(&json["nodes"])
                    .position(|other| list(&other["children"]).any(|it| index(it) == at)),
                children: list(&node["children"]).map(index).collect(),
                translation: vector(&node["translation"], DVec3::ZERO),
                rest,
                rotation: rest,
                scale: vector(&node["scale"], DVec3::ONE),
            }
        };
        let nodes = list(&json["nodes"]).enumerate().map(node).collect();
        let mut method = Self {
            nodes,
            joints: Vec::new(),
            world: DAffine3::IDENTITY,
            pushes: 1,
            contacts: 0,
            deepest: 0.0,
        };
        method.read_version_0(&json["extensions"]["VRM"]["secondaryAnimation"]);
        method.read_version_1(&json["extensions"]["VRMC_springBone"]);
        method
    }

    fn read_version_0(&mut self, all: &Value) {
        for group in list(&all["boneGroups"]) {
            let sets = list(&group["colliderGroups"]).map(|set| &all["colliderGroups"][index(set)]);
            let colliders: Vec<_> = sets
                .flat_map(|set| list(&set["colliders"]).map(|it| collider(&set["node"], it, false)))
                .collect();
            let mut waiting: Vec<usize> = list(&group["bones"]).map(index).collect();
            while let Some(at) = waiting.pop() {
                let node = &self.nodes[at];
                let child = node.children.first().map(|&child| self.nodes[child].translation);
                let child = child.unwrap_or(node.translation.normalize() * 0.07);
                self.joints.push(joint(at, child, group, group, &colliders));
                waiting.extend(&node.children);
            }
        }
    }

    fn read_version_1(&mut self, all: &Value) {
        let read = |at: &Value| {
            let it = &all["colliders"][index(at)];
            let shape =
                it.pointer("/extensions/VRMC_springBone_extended_collider/shape").unwrap_or(&it["shape"]);
            let (kind, shape) = shape.as_object().unwrap().iter().next().unwrap();
            collider(&it["node"], shape, kind == "plane")
        };
        for spring in list(&all["springs"]) {
            let sets = list(&spring["colliderGroups"]).map(|set| &all["colliderGroups"][index(set)]);
            let colliders: Vec<_> = sets.flat_map(|set| list(&set["colliders"])).map(read).collect();
            for (head, tail) in list(&spring["joints"]).zip(list(&spring["joints"]).skip(1)) {
                let child = self.nodes[index(&tail["node"])].translation;
                self.joints.push(joint(index(&head["node"]), child, head, spring, &colliders));
            }
        }
    }

    fn matrix(&self, node: usize) -> DAffine3 {
        let Node { parent, translation, rotation, scale, .. } = self.nodes[node];
        parent.map_or(self.world, |parent| self.matrix(parent))
            * DAffine3::from_scale_rotation_translation(scale, rotation, translation)
    }

    /// How deep a tail is in a collider, and the way out.
    fn depth(&self, collider: &Collider, tail: DVec3, radius: f64) -> (f64, DVec3) {
        let matrix = self.matrix(collider.node);
        let [from, to] = [collider.offset, collider.tail].map(|end| matrix.transform_point3(end));
        if let Some(normal) = collider.normal {
            let normal = matrix.transform_vector3(normal).normalize();
            return (radius - (tail - from).dot(normal), normal);
        }
        let along = if from == to { 0.0 } else { (tail - from).dot(to - from) / from.distance_squared(to) };
        let away = tail - from.lerp(to, along.clamp(0.0, 1.0));
        match collider.inside {
            true => (away.length() + radius - collider.radius, -away.normalize()),
            false => (collider.radius + radius - away.length(), away.normalize()),
        }
    }

    /// Takes a step of 1/60 s.
    pub fn step(&mut self, world: DAffine3) {
        self.world = world;
        let mut joints = std::mem::take(&mut self.joints);
        for joint in &mut joints {
            self.nodes[joint.node].rotation = self.nodes[joint.node].rest;
            let (matrix, center) =
                (self.matrix(joint.node), joint.center.map_or(DAffine3::IDENTITY, |it| self.matrix(it)));
            let (head, bone) = (matrix.translation, matrix.transform_vector3(joint.child));
            let restored = |tail: DVec3| head + (tail - head).normalize() * bone.length();

            let [previous, current] =
                joint.tails.map_or([head + bone; 2], |it| it.map(|it| center.transform_point3(it)));
            let forces = bone.normalize() * joint.stiffness + joint.gravity;
            let mut next = restored(current + (current - previous) * (1.0 - joint.drag) + forces / 60.0);
            for _ in 0..self.pushes {
                let before = next;
                for collider in &joint.colliders {
                    let (depth, out) = self.depth(collider, next, joint.radius);
                    if depth > 1e-9 {
                        next = restored(next + out * depth);
                    }
                }
                if next == before {
                    break;
                }
                self.contacts += 1;
            }
            let depths = joint.colliders.iter().map(|collider| self.depth(collider, next, joint.radius).0);
            self.deepest = depths.fold(self.deepest, f64::max);
            joint.tails = Some([current, next].map(|tail| center.inverse().transform_point3(tail)));
            let to = matrix.inverse().transform_point3(next).normalize();
            self.nodes[joint.node].rotation *= DQuat::from_rotation_arc(joint.child.normalize(), to);
        }
        self.joints = joints;
    }

    /// Each joint's name, with its tail in its own space and in the world.
    pub fn tails(&self) -> impl Iterator<Item = (&str, DVec3, DVec3)> {
        self.joints.iter().map(|joint| {
            (
                self.nodes[joint.node].name.as_str(),
                joint.child,
                self.matrix(joint.node).transform_point3(joint.child),
            )
        })
    }
}
