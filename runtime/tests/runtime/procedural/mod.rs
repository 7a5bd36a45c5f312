//! IK, warps and ragdolls on the mannequin and, under `LIMBER_CORPUS`, on two real rigs whose joints have
//! other axes. Run with `--nocapture` for the measurements.

mod bodies;
mod culling;
mod feet;
mod footwork;
mod gates;
mod look_at;
mod ragdoll_rules;
mod ragdolls;
mod samples;
mod two_bone;
mod warps;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Quat, Vec3};
use limber_import::Model;
use limber_rapier::RapierPhysics;
use limber_runtime::{Detail, Graph, Instance, Pose, Scratch, Target, Value};
use limber_testing::Sketch;

const DT: f32 = 1.0 / 60.0;

/// A character, with the names that scripts write as `HEAD`, `HAND`, `@IDLE` and so on.
struct Rig {
    name: &'static str,
    model: Model,
    words: [(&'static str, &'static str); 14],
}

static RIGS: LazyLock<Vec<Rig>> = LazyLock::new(|| {
    const WORDS: &str =
        "HIPS SPINE CHEST HEAD SHOULDER ELBOW HAND KNEE LEFT_FOOT RIGHT_FOOT IDLE WALK RUN LEAP";
    let rig = |name, path: PathBuf, names: &'static str| {
        let words: Vec<_> = WORDS.split(' ').zip(names.split_whitespace()).collect();
        Rig { name, model: Model::load(path).unwrap(), words: words.try_into().unwrap() }
    };
    let mut rigs = vec![rig(
        "mannequin",
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/mannequin.glb"),
        "hips spine chest head upper_arm_r forearm_r hand_r shin_l foot_l foot_r idle walk run leap",
    )];
    if let Some(folder) = std::env::var_os("LIMBER_CORPUS").map(|corpus| PathBuf::from(corpus).join("rigs")) {
        rigs.push(rig(
            "knight",
            folder.join("Knight.glb"),
            "hips spine chest head upperarm.r lowerarm.r hand.r lowerleg.l foot.l foot.r Idle Walking_A Running_A Dodge_Forward",
        ));
        rigs.push(rig(
            "quaternius",
            folder.join("AnimationLibrary_Godot_Standard.gltf"),
            "DEF-hips DEF-spine.001 DEF-spine.003 DEF-head DEF-upper_arm.R DEF-forearm.R DEF-hand.R DEF-shin.L DEF-foot.L
             DEF-foot.R Idle_Loop Walk_Loop Sprint_Loop Roll_RM",
        ));
    }
    rigs
});

impl Rig {
    fn spell(&self, text: &str) -> String {
        self.words.iter().fold(text.to_owned(), |text, (word, name)| text.replace(word, name))
    }

    #[track_caller]
    fn sketch(&self, script: &str) -> Sketch {
        Sketch::on(&self.model, &self.spell(script))
    }

    #[track_caller]
    fn play(&'static self, script: &str) -> Game {
        Game::new(self, self.sketch(script).graph("default"))
    }

    fn joint(&self, word: &str) -> usize {
        self.model.skeleton.find(&self.spell(word)).unwrap()
    }

    fn at_rest(&self, word: &str) -> Affine3A {
        self.model.skeleton.rest_pose().model_transform(&self.model.skeleton, self.joint(word))
    }
}

/// One character in a rapier world, played in the order that the manual gives.
struct Game {
    rig: &'static Rig,
    instance: Instance,
    scratch: Scratch,
    physics: RapierPhysics,
    world: Affine3A,
    detail: Detail,
    pose: Pose,
}

impl Game {
    fn new(rig: &'static Rig, graph: Arc<Graph>) -> Self {
        Self {
            rig,
            scratch: Scratch::new(graph.skeleton()),
            pose: graph.skeleton().rest_pose().clone(),
            instance: Instance::new(graph),
            physics: RapierPhysics::with_ground(),
            world: Affine3A::IDENTITY,
            detail: Detail::Full,
        }
    }

    /// Somewhere that no mix-up of spaces can go unnoticed.
    fn elsewhere(mut self) -> Self {
        self.world =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(2.0), Vec3::new(7.0, 0.0, -3.0));
        self.instance.set_world_transform(self.world).unwrap();
        self
    }

    #[track_caller]
    fn set(&mut self, name: &str, value: Value) -> &mut Self {
        self.instance.set_value(name, value).unwrap();
        self
    }

    fn float(&mut self, name: &str, value: f32) -> &mut Self {
        self.set(name, Value::Float(value))
    }

    fn switch(&mut self, name: &str, on: bool) -> &mut Self {
        self.set(name, Value::Bool(on))
    }

    fn aim(&mut self, name: &str, at: Vec3) -> &mut Self {
        self.set(name, Value::Target(Target::at(at)))
    }

    fn step(&mut self, dt: f32) -> &mut Self {
        self.instance.update(dt).unwrap();
        self.world *= self.instance.root_motion().to_affine();
        self.instance.set_world_transform(self.world).unwrap();
        self.instance.before_physics(&mut self.scratch, &mut self.physics, self.detail);
        self.physics.step(dt);
        self.instance.after_physics(&self.physics);
        self.instance.pose(&mut self.scratch, self.detail).inspect(|pose| self.pose.copy_from(pose));
        assert!(
            self.pose.iter().all(|joint| joint.translation.is_finite() && joint.rotation.is_normalized())
        );
        self
    }

    fn play(&mut self, frames: usize) -> &mut Self {
        for _ in 0..frames {
            self.step(DT);
        }
        self
    }

    /// A joint in the world.
    fn placed(&self, word: &str) -> Affine3A {
        self.world * self.pose.model_transform(&self.rig.model.skeleton, self.rig.joint(word))
    }

    fn at(&self, word: &str) -> Vec3 {
        self.placed(word).translation.into()
    }

    /// Every joint in the world.
    fn points(&self) -> Vec<Vec3> {
        let place = |joint| {
            (self.world * self.pose.model_transform(&self.rig.model.skeleton, joint)).translation.into()
        };
        (0..self.pose.len()).map(place).collect()
    }

    /// What was straight ahead of a joint in the rest pose, now.
    fn facing(&self, word: &str) -> Vec3 {
        (self.placed(word) * self.rig.at_rest(word).inverse()).transform_vector3(Vec3::Z).normalize()
    }
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// The furthest that any joint is from its place in another list.
fn furthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

/// The most that any joint is turned from its rotation in another pose, in degrees.
fn most_turned(a: &Pose, b: &Pose) -> f32 {
    let turn = |by: Quat| 2.0 * by.xyz().length().atan2(by.w.abs()).to_degrees();
    a.iter().zip(b.iter()).map(|(a, b)| turn(a.rotation * b.rotation.conjugate())).fold(0.0, f32::max)
}

/// Directions that cover the sphere evenly.
fn directions(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |index| {
        let (y, around) = (1.0 - 2.0 * (index as f32 + 0.5) / count as f32, index as f32 * 2.399_963);
        Vec3::new(around.cos(), 0.0, around.sin()) * (1.0 - y * y).sqrt() + Vec3::Y * y
    })
}
