//! The stand-in for a game's character controller, which the preview, `run`, `test` and `bake` share.

use glam::{Affine3A, DQuat, DVec3, Vec3};
use limber_runtime::{InputError, Instance};

/// What the game asks of a character in one frame. By default, root motion alone carries it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steer {
    /// The way to face, in radians from +Z towards +X.
    pub facing: Option<f32>,
    /// In place of root motion.
    pub velocity: Option<Vec3>,
}

/// Moves a character through the world, from the origin. Doubles keep a long run from drifting.
#[derive(Clone, Copy, Debug, Default)]
pub struct CharacterController {
    /// Its `y` counts from the ground.
    position: DVec3,
    yaw: f64,
    ground_height: f64,
    travelled: f64,
}

impl CharacterController {
    /// Turns the character, and tells it where it stands. Call it before the instance's update.
    pub fn before_update(&mut self, instance: &mut Instance, steer: Steer) -> Result<(), InputError> {
        if let Some(facing) = steer.facing {
            self.yaw = facing.into();
        }
        instance.set_world_transform(self.transform())
    }

    /// Moves the character on, after an update by `dt`. `ground` gives the height of the ground at a point.
    pub fn after_update(
        &mut self,
        instance: &mut Instance,
        steer: Steer,
        dt: f32,
        ground: impl Fn(Vec3) -> f32,
    ) -> Result<(), InputError> {
        let step = match steer.velocity {
            Some(velocity) => (velocity * dt).as_dvec3(),
            None => {
                let motion = instance.root_motion();
                let step = DQuat::from_rotation_y(self.yaw) * motion.translation().as_dvec3();
                self.yaw += f64::from(motion.yaw());
                step
            }
        };
        self.position += step;
        self.travelled += step.length();
        self.ground_height = ground(self.position.as_vec3()).into();
        instance.set_world_transform(self.transform())
    }

    /// Moves the character as a hand would, but not into the ground.
    pub fn carry(&mut self, by: Vec3) {
        self.position += by.as_dvec3();
        self.position.y = self.position.y.max(0.0);
    }

    /// Whether root motion or [`carry`](Self::carry) has taken it above the ground.
    pub fn is_above_ground(&self) -> bool {
        self.position.y > 0.0
    }

    /// How far above the ground it is, in metres.
    pub fn clearance(&self) -> f32 {
        self.position.y as f32
    }

    /// Where it stands, and which way it faces.
    pub fn transform(&self) -> Affine3A {
        let position = self.position + DVec3::Y * self.ground_height;
        Affine3A::from_rotation_translation(DQuat::from_rotation_y(self.yaw).as_quat(), position.as_vec3())
    }

    /// The length of its path so far, in metres.
    pub fn travelled(&self) -> f64 {
        self.travelled
    }

    /// A controller that stands at a point on the ground, facing so many radians from +Z towards +X.
    pub fn at(position: Vec3, facing: f32) -> Self {
        Self { position: position.as_dvec3(), yaw: facing.into(), ..Self::default() }
    }
}
