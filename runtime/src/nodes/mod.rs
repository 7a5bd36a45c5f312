//! The pose nodes, one kind to a file.

mod blend;
mod clip;
mod crossfade;
mod driven;
mod emit;
mod frame;
mod gate;
mod graph_slot;
mod ik;
mod layers;
mod machine;
mod pose_slot;
mod ragdoll;
mod random;
mod root_override;
mod selector;
mod speed;
mod warp;

use serde::{Deserialize, Serialize};

pub(crate) use self::blend::BlendCell;
pub(crate) use self::clip::ClipCell;
pub(crate) use self::ik::IkCell;
pub(crate) use self::machine::{MachineCell, MatrixCell, StateCell};
pub(crate) use self::ragdoll::{RagdollCell, Simulated};
pub(crate) use self::warp::WarpCell;
use crate::Graph;
use crate::clock::Clock;
use crate::instance::reload::Previous;
use crate::program::layout::{Layout, Outlook};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program};
use crate::run::{Here, Moved, Run, Shown, Step, View};

/// The nodes' settings, as the compiler fills them in.
pub mod defs {
    pub use super::PoseOp;
    pub use super::blend::{BlendDef, Spacing};
    pub use super::clip::ClipDef;
    pub use super::crossfade::CrossfadeDef;
    pub use super::driven::DrivenDef;
    pub use super::emit::EmitDef;
    pub use super::frame::FrameDef;
    pub use super::gate::Gate;
    pub use super::graph_slot::GraphSlotDef;
    pub use super::ik::{IkDef, Solver};
    pub use super::layers::{LayerDef, LayerMode, LayersDef};
    pub use super::machine::defs::*;
    pub use super::machine::matrix::{Behaviour, Hook, MatrixDef};
    pub use super::pose_slot::PoseSlotDef;
    pub use super::ragdoll::RagdollDef;
    pub use super::random::RandomDef;
    pub use super::root_override::RootOverrideDef;
    pub use super::selector::SelectorDef;
    pub use super::speed::SpeedDef;
    pub use super::warp::{Facing, Landing, WarpAim, WarpDef};
}

/// What a kind of pose node does. The defaults suit a node that passes one running input through.
pub(crate) trait Node {
    /// Whether the settings are in range. Pose inputs are checked by the caller.
    fn is_valid(&self, limits: &Limits<'_>) -> bool;

    /// Every pose input, running or not.
    fn inputs(&self, _program: &Program, _visit: &mut dyn FnMut(PoseIx)) {}

    /// Adds the node's state to the blank instance, and returns its index there.
    fn add_cell(&self, _program: &Program, _layout: &mut Layout) -> usize {
        0
    }

    /// The outlooks of the node's inputs are already in `graph`.
    fn outlook(&self, graph: &Graph, _here: Here) -> Outlook {
        let mut outlook = Outlook::default();
        self.inputs(&graph.program, &mut |input| outlook = outlook.either(graph.outlook(input)));
        outlook
    }

    /// Whether it has a pose now, for a node where that depends on the game's slots.
    fn is_filled(&self, view: View<'_>) -> bool {
        let mut filled = false;
        self.inputs(&view.graph.program, &mut |input| filled = filled || view.has_pose(input));
        filled
    }

    /// How many inputs may be running; see `branch`.
    fn branches(&self, _view: View<'_>, _here: Here) -> usize {
        1
    }

    /// A running input.
    fn branch(&self, _view: View<'_>, _here: Here, _index: usize) -> Option<PoseIx> {
        None
    }

    fn clock<'a>(&self, view: View<'a>, here: Here) -> Clock<'a> {
        view.clock_of(self.branch(view, here, 0))
    }

    /// Starts afresh, at the beginning. A value can read the node's clock, so the node clears what is left
    /// of an earlier run before it reads any.
    fn start(&self, run: &mut Run<'_>, here: Here) {
        if let Some(input) = self.branch(run.view(), here, 0) {
            run.start(input);
        }
    }

    /// Jumps to a sync time, with no events or root motion.
    fn seek(&self, run: &mut Run<'_>, here: Here, sync: f64) {
        if let Some(input) = self.branch(run.view(), here, 0) {
            run.seek(input, sync);
        }
    }

    /// Reads the values that the node's clock depends on. Calling it twice changes nothing more.
    fn refresh(&self, _run: &mut Run<'_>, _here: Here) {}

    /// Moves on in time, reporting events and returning root motion.
    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved;

    /// A state around the node is being left. Returns whether its running inputs are still to be told.
    fn leave(&self, _run: &mut Run<'_>, _here: Here) -> bool {
        true
    }

    /// Records the tasks for the pose as it stands.
    fn record(&self, run: &mut Run<'_>, here: Here) -> Shown {
        run.record(self.branch(run.view(), here, 0)?)
    }

    /// After a reload has started this node: takes over from the node `was` of the same key.
    fn resume(&self, _run: &mut Run<'_>, _here: Here, _previous: &Previous<'_>, _was: PoseIx) {}

    /// The blend weight of a running input, for the editor.
    fn branch_weight(&self, _view: View<'_>, _here: Here, _index: usize) -> f32 {
        1.0
    }
}

macro_rules! pose_ops {
    ($($name:ident($def:ident),)*) => {
        /// The kinds of pose node. Exports number them in this order, so new ones go last.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum PoseOp {
            $($name(defs::$def),)*
        }

        impl PoseOp {
            pub(crate) fn node(&self) -> &dyn Node {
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
    Selector(SelectorDef),
    Speed(SpeedDef),
    RootOverride(RootOverrideDef),
    Machine(MachineDef),
    Layers(LayersDef),
    GraphSlot(GraphSlotDef),
    PoseSlot(PoseSlotDef),
    Ik(IkDef),
    Warp(WarpDef),
    Ragdoll(RagdollDef),
    Random(RandomDef),
    Matrix(MatrixDef),
    Driven(DrivenDef),
    Crossfade(CrossfadeDef),
    Emit(EmitDef),
}

impl PoseOp {
    /// Visits every pose input.
    pub fn each_input(&self, program: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.node().inputs(program, visit);
    }

    /// The states of a machine or a behaviour matrix.
    pub fn machine(&self) -> Option<&defs::MachineDef> {
        match self {
            Self::Machine(machine) | Self::Matrix(defs::MatrixDef { machine, .. }) => Some(machine),
            _ => None,
        }
    }
}

fn push_cell<T>(cells: &mut Vec<T>, cell: T) -> usize {
    cells.push(cell);
    cells.len() - 1
}
