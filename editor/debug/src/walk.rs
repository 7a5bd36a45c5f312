//! Playing a character as a plain game would: on flat ground, carried by its root motion.

use glam::{Affine3A, DQuat, DVec3, Mat4, Vec3};
use limber_runtime::parts::Capture;
use limber_runtime::{Detail, InputError, Instance, Scratch};

use super::Recording;

/// Does a frame's physics for a character: `before_physics`, the step by so many seconds, and `after_physics`.
pub type Simulation = Box<dyn FnMut(&mut Instance, &mut Scratch, f32, Detail)>;

/// A character that plays without a window, for `limber run` and for graph tests.
pub struct Walk {
    /// Set its parameters between the steps.
    pub instance: Instance,
    /// Every step so far, if it has been given an empty one.
    pub recording: Option<Recording>,
    capture: Capture,
    simulation: Simulation,
    scratch: Scratch,
    matrices: Option<Vec<Mat4>>,
    /// Doubles keep a long run from drifting.
    position: DVec3,
    yaw: f64,
    travelled: f64,
}

impl Walk {
    /// It starts at the origin.
    pub fn new(instance: Instance, simulation: Simulation) -> Self {
        let scratch = Scratch::new(instance.graph().skeleton());
        let (capture, position) = Default::default();
        Self {
            instance,
            recording: None,
            capture,
            simulation,
            scratch,
            matrices: None,
            position,
            yaw: 0.0,
            travelled: 0.0,
        }
    }

    /// Plays a frame. The pose is computed even if nobody looks, since conditions can read its joints.
    pub fn step(&mut self, dt: f32, detail: Detail) -> Result<(), InputError> {
        if let Some(recording) = &mut self.recording {
            recording.push(self.capture.before_update(&self.instance, dt).clone());
        }
        self.instance.update(dt)?;
        let motion = self.instance.root_motion();
        self.position += DQuat::from_rotation_y(self.yaw) * motion.translation().as_dvec3();
        self.yaw += f64::from(motion.yaw());
        self.travelled += motion.translation().as_dvec3().length();
        self.instance.set_world_transform(self.place())?;
        (self.simulation)(&mut self.instance, &mut self.scratch, dt, detail);

        let graph = self.instance.graph().clone();
        let mut matrices =
            self.matrices.take().unwrap_or_else(|| vec![Mat4::IDENTITY; graph.skeleton().len()]);
        self.matrices = self.instance.pose(&mut self.scratch, detail).map(|pose| {
            pose.model_matrices(graph.skeleton(), &mut matrices);
            matrices
        });
        Ok(())
    }

    /// Where root motion has taken it.
    pub fn place(&self) -> Affine3A {
        Affine3A::from_rotation_translation(
            DQuat::from_rotation_y(self.yaw).as_quat(),
            self.position.as_vec3(),
        )
    }

    /// The length of its path so far, in metres.
    pub fn travelled(&self) -> f64 {
        self.travelled
    }

    /// Where a joint is in the world, if the last step computed a pose.
    pub fn joint(&self, joint: usize) -> Option<Vec3> {
        Some(self.place().transform_point3(self.matrices.as_ref()?.get(joint)?.w_axis.truncate()))
    }
}
