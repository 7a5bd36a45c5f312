//! One member of a crowd of `hero`s: what a game keeps beside its instance, and how it behaves.

use std::sync::Arc;

use limber_runtime::glam::{Affine3A, Mat4};
use limber_runtime::{Detail, Graph, InputError, Instance, NameError, Parameter, Scratch, Trigger};

pub const STEP: f32 = 1.0 / 60.0;

/// The frames between two changes of mind.
const WHIM: usize = 90;

#[derive(Clone, Debug, PartialEq)]
pub struct Extra {
    pub detail: Detail,
    pub world: Affine3A,
    /// Empty for a character that nobody sees.
    pub matrices: Vec<Mat4>,
    number: usize,
    speed: Parameter<f32>,
    jump: Parameter<Trigger>,
}

/// Of every ten, one is in full detail, three have no IK, and six are out of sight.
pub fn crowd(graph: &Arc<Graph>, size: usize) -> Result<(Vec<Instance>, Vec<Extra>), NameError> {
    let (speed, jump) = (graph.parameter("speed")?, graph.parameter("jump")?);
    let member = |number: usize| {
        let detail = match number % 10 {
            0 => Detail::Full,
            1..=3 => Detail::NoIk,
            _ => Detail::NoPose,
        };
        let joints = if detail == Detail::NoPose { 0 } else { graph.skeleton().len() };
        let (world, matrices) = (Affine3A::IDENTITY, vec![Mat4::IDENTITY; joints]);
        (
            Instance::with_seed(graph.clone(), number as u64),
            Extra { detail, world, matrices, number, speed, jump },
        )
    };
    Ok((0..size).map(member).collect())
}

impl Extra {
    /// Sets the parameters for a frame. Each character changes its mind at a different time.
    pub fn steer(&self, instance: &mut Instance, frame: usize) -> Result<(), InputError> {
        let clock = frame + 7 * self.number;
        let whim = clock / WHIM + self.number;
        instance.set(self.speed, (whim % 7) as f32)?;
        if clock.is_multiple_of(WHIM) && whim.is_multiple_of(5) {
            instance.fire(self.jump)?;
        }
        instance.set_world_transform(self.world)
    }

    /// After an update: moves the character, and poses it at its level of detail.
    pub fn show(&mut self, instance: &mut Instance, scratch: &mut Scratch, graph: &Graph) {
        self.world *= instance.root_motion().to_affine();
        if let Some(pose) = instance.pose(scratch, self.detail) {
            pose.model_matrices(graph.skeleton(), &mut self.matrices);
        }
    }
}
