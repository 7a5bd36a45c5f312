//! The game that the fixtures were made with. All that it does follows from the number of the frame, so it can
//! start at any frame. A change to it is a change to what the fixtures mean.

use std::sync::Arc;

use limber_runtime::glam::{Affine3A, Quat, Vec3};
use limber_runtime::{
    Detail, Drive, Graph, Id, Instance, NewRagdoll, ParameterKind, Physics, Placement, Pose, RagdollHandle,
    RootMotion, Scratch, Target, Transform, Value,
};

pub const FRAMES: usize = 720;
pub const SEED: u64 = 17;

/// A number from 0 to 1 that depends on nothing but its arguments. It is the finaliser of SplitMix64.
fn noise(frame: usize, channel: usize) -> f32 {
    let mut bits = ((frame as u64) << 16 | channel as u64).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((bits ^ bits >> 31) >> 40) as f32 / (1 << 24) as f32
}

/// A turn made without trigonometry, which differs between platforms.
fn turn(x: f32, y: f32) -> Quat {
    Quat::from_xyzw(x, y, 0.0, 1.0).normalize()
}

fn set_parameters(instance: &mut Instance, frame: usize) {
    let graph = instance.graph().clone();
    for (index, parameter) in graph.parameters().iter().enumerate() {
        let [chance, x, y, z] = [0, 1, 2, 3].map(|part| noise(frame, 4 * index + part + 8));
        if chance > 0.06 {
            continue;
        }
        let point = Vec3::new(2.0 * x - 1.0, 0.5 + y, 2.0 * z - 0.5);
        let targets = [
            Target::Unset,
            Target::World(point, turn(0.0, x)),
            Target::Character(point, turn(0.1, -z)),
            Target::Character(point * 0.5, Quat::IDENTITY),
            Target::Joint(3, point * 0.3, Quat::IDENTITY),
        ];
        let value = match parameter.kind {
            ParameterKind::Float => Value::Float(1.5 * x - 0.2),
            ParameterKind::Int => Value::Int((4.0 * x) as i32),
            ParameterKind::Id => Value::Id(Id::new(["", "l", "r"][(3.0 * x) as usize])),
            ParameterKind::Vector => Value::Vector(point),
            ParameterKind::Target => Value::Target(targets[(chance * 1000.0) as usize % targets.len()]),
            _ => Value::Bool(x < 0.5),
        };
        instance.set_value(&parameter.name, value).unwrap();
    }
}

/// A physics engine with no memory: each body ends up a little off its target.
#[derive(Default)]
struct Sag(Vec<Vec<Placement>>);

impl Physics for Sag {
    fn add_ragdoll(&mut self, _: &NewRagdoll<'_>) -> RagdollHandle {
        self.0.push(Vec::new());
        RagdollHandle(self.0.len() as u64 - 1)
    }

    fn remove_ragdoll(&mut self, _: RagdollHandle) {}

    fn drive(&mut self, ragdoll: RagdollHandle, drive: &Drive<'_>) {
        let push = drive.impulse.map_or(Vec3::ZERO, |(_, impulse)| impulse * 0.1);
        let sagged = |target: &Placement| Placement {
            position: target.position + push - Vec3::Y * 0.1 * (1.0 - drive.support),
            rotation: turn(0.3 - 0.2 * drive.strength, 0.0) * target.rotation,
        };
        self.0[ragdoll.0 as usize] = drive.targets.iter().map(sagged).collect();
    }

    fn read(&self, ragdoll: RagdollHandle, bodies: &mut [Placement]) {
        bodies.copy_from_slice(&self.0[ragdoll.0 as usize]);
    }
}

pub struct Game {
    pub instance: Instance,
    pub scratch: Scratch,
    guest: Arc<Graph>,
    physics: Sag,
}

impl Game {
    pub fn new(graph: Arc<Graph>, guest: Arc<Graph>, seed: u64) -> Self {
        let scratch = Scratch::new(graph.skeleton());
        Self { instance: Instance::with_seed(graph, seed), scratch, guest, physics: Sag::default() }
    }

    /// Fills or empties the graph slot `seat`, as it is in a frame.
    pub fn seat_guest(&mut self, frame: usize) {
        let Ok(seat) = self.instance.graph().graph_slot("seat") else { return };
        let is_seated = (40..660).contains(&frame);
        if is_seated && self.instance.plugged(seat).is_none() {
            self.instance.plug(seat, Instance::with_seed(self.guest.clone(), 5)).unwrap();
        } else if !is_seated && self.instance.plugged(seat).is_some() {
            self.instance.unplug(seat);
        }
    }

    /// Gives a frame's inputs, and returns its time step.
    pub fn give_inputs(&mut self, frame: usize) -> f32 {
        self.seat_guest(frame);
        let graph = self.instance.graph().clone();
        set_parameters(&mut self.instance, frame);
        if let Some(guest) = graph.graph_slot("seat").ok().and_then(|seat| self.instance.plugged_mut(seat)) {
            set_parameters(guest, frame + FRAMES);
        }
        if let Ok(scene) = graph.pose_slot("scene") {
            let rotation = turn(noise(frame, 1), 0.2);
            let bent = |rest| Transform { rotation, ..rest };
            let pose: Pose = graph.skeleton().rest_pose().iter().map(bent).collect();
            match frame % 200 {
                20 | 90 => self.instance.supply_pose(scene, &pose, RootMotion::new(Vec3::X, 0.1)).unwrap(),
                170 => self.instance.withdraw_pose(scene),
                _ => {}
            }
        }
        match noise(frame, 0) {
            ..0.01 => 0.0,
            ..0.03 => 0.4,
            ..0.5 => 1.0 / 60.0,
            _ => 1.0 / 30.0,
        }
    }

    /// Moves the character and steps the physics, which a game does between an update and its pose.
    pub fn simulate(&mut self, frame: usize) {
        let step = frame / 50;
        let at = Vec3::new(noise(step, 2) - 0.5, 0.1 * noise(step, 3), -noise(step, 4));
        let world = Affine3A::from_rotation_translation(turn(0.0, noise(step, 5) - 0.5), at);
        self.instance.set_world_transform(world).unwrap();
        self.instance.before_physics(&mut self.scratch, &mut self.physics, Detail::Full);
        self.instance.after_physics(&self.physics);
    }
}
