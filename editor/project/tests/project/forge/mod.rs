//! Forge state machines, imported, saved, exported and played. Run with `--nocapture` for the measurements.

mod comparison;
mod corpus;
mod errors;
mod forms;
mod oracle;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Quat, Vec3};
use limber_document::Key;
use limber_project::Project;
use limber_runtime::{Graph, Id, Value};
use limber_testing::Player;
use serde_json::json;

/// Imports a machine, saves and reopens its graph, which must have no problems, and plays the export.
#[track_caller]
fn play(machine: &Path) -> Player {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("block.graph.ron");
    Project::import(machine).unwrap().save(&path).unwrap();
    let build = Project::open(&path).unwrap().build();
    assert_eq!(build.problems, [], "{machine:?}");
    Player::new(Arc::new(Graph::from_bytes(&build.export(&Key::default_dataset()).unwrap()).unwrap()))
}

/// What these tests do with a Forge block.
trait Block {
    fn ask(&mut self, state: &str) -> &mut Self;
    /// Updates to a time of the clock.
    fn until(&mut self, time: f64) -> &mut Self;
    fn part(&mut self, name: &str) -> limber_runtime::Transform;
    /// Where a joint takes a point of the block.
    fn carried(&mut self, name: &str, point: Vec3) -> Vec3;
    fn assert_turned(&mut self, name: &str, axis: Vec3, degrees: f32);
    /// The names of the events in their order.
    fn told(&self) -> Vec<String>;
}

impl Block for Player {
    fn ask(&mut self, state: &str) -> &mut Self {
        self.put("state", Value::Id(Id::new(state)))
    }

    fn until(&mut self, time: f64) -> &mut Self {
        let dt = time - self.time();
        // Rounding the step down would leave the clock just short.
        self.step(if f64::from(dt as f32) < dt { (dt as f32).next_up() } else { dt as f32 })
    }

    fn part(&mut self, name: &str) -> limber_runtime::Transform {
        self.joint(self.graph().skeleton().find(name).unwrap())
    }

    fn carried(&mut self, name: &str, point: Vec3) -> Vec3 {
        let joint = self.part(name);
        joint.translation + joint.rotation * (joint.scale * point)
    }

    #[track_caller]
    fn assert_turned(&mut self, name: &str, axis: Vec3, degrees: f32) {
        let rotation = self.part(name).rotation;
        let error = degrees_between(rotation, Quat::from_axis_angle(axis, degrees.to_radians()));
        assert!(error < 0.1, "{name} is {error}° from {degrees}°");
    }

    fn told(&self) -> Vec<String> {
        self.events().iter().map(|event| self.name_of(event.id).unwrap().to_owned()).collect()
    }
}

fn degrees_between(a: Quat, b: Quat) -> f32 {
    2.0 * (a.inverse() * b).xyz().length().min(1.0).asin().to_degrees()
}

#[track_caller]
fn assert_at(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.distance(expected.into()) < 0.001, "{actual} is not {expected:?}");
}

/// The three files of the block `toy:block/x`, to be changed and then written.
struct Files {
    machine: serde_json::Value,
    armature: serde_json::Value,
    model: serde_json::Value,
    folder: tempfile::TempDir,
}

impl Files {
    /// One state `a`, which plays the clip `slide`, which moves the joint `j` and its box 1 m along X.
    fn new() -> Self {
        Self {
            machine: json!({
                "parameters": {}, "clips": { "a": "toy:block/x@slide" },
                "states": ["a"], "transitions": {}, "start_state": "a",
            }),
            armature: json!({
                "joints": { "j": { "0": [1.0] } },
                "clips": { "slide": { "joint_clips": { "j": [track("offset_x", "linear", &[0.0, 1.0])] } } },
            }),
            model: json!({ "elements": [{ "from": [0, 0, 0], "to": [16, 16, 16] }] }),
            folder: tempfile::tempdir().unwrap(),
        }
    }

    fn path(&self, kind: &str, name: &str) -> PathBuf {
        self.folder.path().join(format!("assets/toy/{kind}/block/{name}.json"))
    }

    fn put(&self, kind: &str, name: &str, text: impl ToString) -> PathBuf {
        let path = self.path(kind, name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text.to_string()).unwrap();
        path
    }

    /// Returns the machine's path.
    fn write(&self) -> PathBuf {
        self.put("armatures", "x", &self.armature);
        self.put("models", "x", &self.model);
        self.put("asms", "x", &self.machine)
    }
}

fn track(variable: &str, interpolation: &str, samples: &[f32]) -> serde_json::Value {
    json!({ "variable": variable, "type": "uniform", "interpolation": interpolation, "samples": samples })
}
