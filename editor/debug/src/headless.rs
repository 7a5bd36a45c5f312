//! Playing a character as a plain game would: on flat ground, carried by its root motion.

use glam::{Affine3A, Mat4, Vec3};
use limber_runtime::parts::{Capture, Note};
use limber_runtime::{Detail, InputError, Instance, Scratch};

use super::{CharacterController, Recording, Steer};

/// Does a frame's physics for a character: `before_physics`, the step by so many seconds, and `after_physics`.
pub type Simulation = Box<dyn FnMut(&mut Instance, &mut Scratch, f32, Detail)>;

/// A character that plays without a window, for `limber run` and for graph tests.
pub struct HeadlessCharacter {
    /// Set its parameters between the steps.
    pub instance: Instance,
    /// Every step so far, if it has been given an empty one.
    pub recording: Option<Recording>,
    capture: Capture,
    simulation: Simulation,
    scratch: Scratch,
    matrices: Option<Vec<Mat4>>,
    notes: Vec<Note>,
    controller: CharacterController,
}

impl HeadlessCharacter {
    /// It starts at the origin.
    pub fn new(instance: Instance, simulation: Simulation) -> Self {
        let scratch = Scratch::new(instance.graph().skeleton());
        Self {
            instance,
            recording: None,
            capture: Capture::default(),
            simulation,
            scratch,
            matrices: None,
            notes: Vec::new(),
            controller: CharacterController::default(),
        }
    }

    /// Plays a frame. The pose is computed even if nobody looks, since conditions can read its joints.
    pub fn step(&mut self, dt: f32, detail: Detail) -> Result<(), InputError> {
        self.controller.before_update(&mut self.instance, Steer::default())?;
        if let Some(recording) = &mut self.recording {
            recording.push(self.capture.before_update(&self.instance, dt).clone());
        }
        let mut updated = Ok(());
        self.notes = self.instance.traced(&[], |instance| updated = instance.update(dt));
        updated?;
        self.controller.after_update(&mut self.instance, Steer::default(), dt, |_| 0.0)?;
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

    /// A copy that goes on from here, without physics and without a recording.
    pub(crate) fn fork(&self) -> Self {
        Self { controller: self.controller, ..Self::new(self.instance.clone(), Box::new(|_, _, _, _| {})) }
    }

    /// The decisions of the last step.
    pub(crate) fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The joints in the character's space, if the last step computed a pose.
    pub(crate) fn matrices(&self) -> Option<&[Mat4]> {
        self.matrices.as_deref()
    }

    /// Where root motion has taken it.
    pub fn place(&self) -> Affine3A {
        self.controller.transform()
    }

    /// The length of its path so far, in metres.
    pub fn travelled(&self) -> f64 {
        self.controller.travelled()
    }

    /// Where a joint is in the world, if the last step computed a pose.
    pub fn joint(&self, joint: usize) -> Option<Vec3> {
        Some(self.place().transform_point3(self.matrices.as_ref()?.get(joint)?.w_axis.truncate()))
    }
}
