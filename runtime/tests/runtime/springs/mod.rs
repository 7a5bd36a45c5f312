//! Spring bones. Run with `--nocapture` for the measurements.

mod checker;
mod colliders;
mod motion;
mod state;
mod vrm;
mod vrm_method;

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use limber_import::Model;
use limber_runtime::{Detail, Graph, Instance, Pose, RootMotion, Scratch, Skeleton, Transform};
use limber_testing::Sketch;

const DT: f32 = 1.0 / 60.0;
const BONE: f32 = 0.1;
/// The joints of [`rope`]: `root`, `top`, and `link0` to `link4`, of which the last only marks the end.
const TOP: usize = 1;
const FIRST: usize = 2;
const TIP: usize = 6;
/// A chain of all the rope, less its closing bracket.
const CHAIN: &str = "(joint: 'link0', tip: 0";

/// 40 cm of rope, which hangs from 1 m up.
fn rope() -> Model {
    let at = |y| Transform { translation: Vec3::Y * y, ..Transform::IDENTITY };
    let link = |it: usize| (format!("link{it}"), Some(TOP + it), at(if it == 0 { 0.0 } else { -BONE }));
    let joints = [("root".to_owned(), None, at(0.0)), ("top".to_owned(), Some(0), at(1.0))];
    Model::new(Skeleton::new(joints.into_iter().chain((0..5).map(link))).unwrap(), Vec::new()).unwrap()
}

/// A node with these fields, over a pose that the game supplies.
fn sketch(model: &Model, fields: &str) -> Sketch {
    let node = format!("<springs=SpringBones(pose: <PoseSlot(name: 'pose')>, reset: $reset, {fields})>");
    Sketch::on(model, &format!("Trigger reset\n result {node}"))
}

#[derive(Clone)]
struct Game {
    instance: Instance,
    /// What the node is given.
    input: Pose,
    pose: Pose,
}

impl Game {
    fn new(graph: Arc<Graph>) -> Self {
        let rest = graph.skeleton().rest_pose().clone();
        Self { instance: Instance::new(graph), input: rest.clone(), pose: rest }
    }

    #[track_caller]
    fn on_rope(fields: &str) -> Self {
        Self::new(sketch(&rope(), fields).graph("default"))
    }

    /// The rope with one key.
    #[track_caller]
    fn with_key(key: &str) -> Self {
        Self::on_rope(&format!("chains: [{CHAIN}, keys: [({key})])]"))
    }

    fn update(&mut self, dt: f32, world: Affine3A) -> &mut Self {
        let slot = self.instance.graph().pose_slot("pose").unwrap();
        self.instance.supply_pose(slot, &self.input, RootMotion::NONE).unwrap();
        self.instance.update(dt).unwrap();
        self.instance.set_world_transform(world).unwrap();
        self
    }

    fn pose_at(&mut self, detail: Detail) -> &mut Self {
        let scratch = &mut Scratch::new(self.instance.graph().skeleton());
        self.pose.copy_from(self.instance.pose(scratch, detail).unwrap());
        limber_testing::assert_sound(&self.pose);
        self
    }

    fn step(&mut self, dt: f32, world: Affine3A) -> &mut Self {
        self.update(dt, world).pose_at(Detail::Full)
    }

    fn stand(&mut self, frames: usize) -> &mut Self {
        for _ in 0..frames {
            self.step(DT, self.instance.world_transform());
        }
        self
    }

    /// A joint, in the character's space.
    fn at(&self, joint: usize) -> Vec3 {
        self.pose.model_transform(self.instance.graph().skeleton(), joint).translation.into()
    }

    /// The direction of the rope's bone that starts at a joint.
    fn bone(&self, joint: usize) -> Vec3 {
        (self.at(joint + 1) - self.at(joint)).normalize()
    }
}

fn place(x: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, 0.0, z))
}

/// From side to side at 2 Hz.
fn shaken(metres: f32, time: f32) -> Affine3A {
    place(metres * (2.0 * std::f32::consts::TAU * time).sin(), 0.0)
}

#[track_caller]
fn assert_at(actual: Vec3, expected: Vec3, within: f32) {
    assert!(actual.distance(expected) <= within, "{actual} is not within {within} of {expected}");
}
