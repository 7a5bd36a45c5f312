//! The pose nodes' settings, as the compiler fills them in.

mod blend_space;
mod blends;
mod footwork;
mod ik;
mod machine;
mod matching;
mod matrix;
mod modifiers;
mod one_shot;
mod sources;
mod springs;

pub use self::blend_space::*;
pub use self::blends::*;
pub use self::footwork::*;
pub use self::ik::*;
pub use self::machine::*;
pub use self::matching::*;
pub use self::matrix::*;
pub use self::modifiers::*;
pub use self::one_shot::*;
pub use self::sources::*;
pub use self::springs::*;
use super::{Limits, PoseIx, Program};
use crate::Id;

/// What validation needs of a kind of pose node.
trait PoseSettings {
    /// Whether the settings are in range, since playing checks nothing. The caller checks pose inputs.
    fn is_valid(&self, limits: &Limits<'_>) -> bool;

    /// Visits every pose input.
    fn inputs(&self, _program: &Program, _visit: &mut dyn FnMut(PoseIx)) {}
}

impl<T: PoseSettings> PoseSettings for Box<T> {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        T::is_valid(self, limits)
    }

    fn inputs(&self, program: &Program, visit: &mut dyn FnMut(PoseIx)) {
        T::inputs(self, program, visit);
    }
}

macro_rules! pose_ops {
    ($($name:ident($def:ty),)*) => {
        /// The kinds of pose node. Their numbers in an export are in `tags.rs`. Large and rare ones are boxed, since
        /// a graph's tens of thousands of clips each take the size of the largest.
        #[derive(Clone, Debug)]
        pub enum PoseOp {
            $($name($def),)*
        }

        impl PoseOp {
            fn settings(&self) -> &dyn PoseSettings {
                match self {
                    $(Self::$name(def) => def,)*
                }
            }
        }
    };
}

pose_ops! {
    Clip(ClipDef),
    Frame(FrameDef),
    Blend(BlendDef),
    BlendSpace(BlendSpaceDef),
    Selector(SelectorDef),
    Switch(SwitchDef),
    DatasetBlend(DatasetBlendDef),
    Speed(SpeedDef),
    RootOverride(RootOverrideDef),
    Machine(MachineDef),
    Layers(LayersDef),
    GraphSlot(GraphSlotDef),
    PoseSlot(PoseSlotDef),
    Ik(Box<IkDef>),
    Warp(WarpDef),
    Ragdoll(Box<RagdollDef>),
    Springs(Box<SpringsDef>),
    Random(RandomDef),
    Matrix(Box<MatrixDef>),
    Driven(DrivenDef),
    Crossfade(CrossfadeDef),
    Emit(EmitDef),
    FootLock(Box<FootLockDef>),
    StrideWarp(Box<StrideWarpDef>),
    OneShot(Box<OneShotDef>),
    Matching(Box<MatchingDef>),
}

impl Program {
    /// The events that its states and nodes emit, each with whether the game hears of it. Clips have more.
    pub fn events(&self) -> impl Iterator<Item = (Id, bool)> {
        let of_states = self.states.iter().flat_map(|state| &state.events).map(|event| (event.0, true));
        of_states.chain(self.poses.iter().flat_map(|pose| pose.op.events()))
    }
}

impl PoseOp {
    pub(super) fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.settings().is_valid(limits)
    }

    /// Visits every pose input.
    pub fn each_input(&self, program: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.settings().inputs(program, visit);
    }

    /// The events that the node itself emits, each with whether the game hears of it.
    fn events(&self) -> Vec<(Id, bool)> {
        match self {
            Self::Emit(def) => vec![(def.id, !def.private)],
            Self::OneShot(def) => vec![(def.finished, true), (def.interrupted, true)],
            _ => Vec::new(),
        }
    }

    /// The states of a machine or a behaviour matrix.
    pub fn machine(&self) -> Option<&MachineDef> {
        match self {
            Self::Machine(machine) => Some(machine),
            Self::Matrix(matrix) => Some(&matrix.machine),
            _ => None,
        }
    }
}
