//! The samples: their files, and what each is meant to do. Run with `--nocapture` for the measurements.

mod actions;
mod files;
mod isolation;
mod locomotion;
mod strafe;

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use limber_runtime::{Detail, Graph, Id, Instance, Scratch, Value};
use limber_testing::samples::{export, path_of, sample};

const DT: f32 = 1.0 / 60.0;

/// A character that root motion moves through the world, at 60 frames a second.
struct Actor {
    instance: Instance,
    scratch: Scratch,
    world: Affine3A,
}

impl Actor {
    fn new(graph: &Arc<Graph>) -> Self {
        let scratch = Scratch::new(graph.skeleton());
        Self { instance: Instance::new(graph.clone()), scratch, world: Affine3A::IDENTITY }
    }

    #[track_caller]
    fn set(&mut self, name: &str, value: Value) -> &mut Self {
        self.instance.set_value(name, value).unwrap();
        self
    }

    fn switch(&mut self, name: &str, on: bool) -> &mut Self {
        self.set(name, Value::Bool(on))
    }

    fn float(&mut self, name: &str, value: f32) -> &mut Self {
        self.set(name, Value::Float(value))
    }

    fn id(&mut self, name: &str, id: &str) -> &mut Self {
        self.set(name, Value::Id(Id::new(id)))
    }

    fn play(&mut self, frames: usize) -> &mut Self {
        for _ in 0..frames {
            self.instance.update(DT).unwrap();
            self.world *= self.instance.root_motion().to_affine();
            self.instance.pose(&mut self.scratch, Detail::Full);
        }
        self
    }

    /// Plays, and returns each innermost state that the character passes through.
    fn route(&mut self, frames: usize) -> Vec<String> {
        let mut route: Vec<String> = (0..frames).map(|_| self.play(1).state()).collect();
        route.dedup();
        route
    }

    fn state(&self) -> String {
        self.instance.states().pop().unwrap()
    }

    fn reports(&self, event: &str) -> bool {
        self.instance.events().iter().any(|it| it.id == Id::new(event) && !it.ended)
    }

    fn is_blending(&self) -> bool {
        !self.instance.activity().transitions.is_empty()
    }

    fn distance(&self) -> f32 {
        self.world.translation.z
    }

    /// A joint's position in the world.
    fn joint(&mut self, name: &str) -> Vec3 {
        let graph = self.instance.graph().clone();
        let pose = self.instance.pose(&mut self.scratch, Detail::Full).unwrap();
        let joint = pose.model_transform(graph.skeleton(), graph.skeleton().find(name).unwrap());
        self.world.transform_point3(joint.translation.into())
    }
}
