//! The blend between datasets.

use limber_runtime::parts::{DatasetBlendDef, PoseOp};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::reflect::{Wire, kind, pin};

kind! {
    /// Gives its input an inertial blend when the game changes the dataset. Put it last, or just before IK.
    DatasetBlend("Dataset blend", Pose, Dataset) -> Pose {
        /// The pose that would otherwise change at once.
        pose: Wire<pin::Pose> => [required()];
        /// How long the blend lasts.
        length: f32 = 0.3f32 => [seconds()];
    }
}

impl Describe for DatasetBlend {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        PoseOp::DatasetBlend(DatasetBlendDef { input: compiler.pose(&self.pose)?, length: self.length })
            .into_compiled()
    }
}
