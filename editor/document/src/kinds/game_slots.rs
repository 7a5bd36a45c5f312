//! The places that the game fills while it runs.

use limber_runtime::parts::{GraphSlotDef, LogicDef, PoseOp, PoseSlotDef};

use super::{Compiled, Compiler, Describe, IntoCompiled, Kind};
use crate::reflect::{Ref, kind, pin};

kind! {
    /// Plays a graph that the game plugs in, such as a bench's or a turret's. That graph has its own
    /// parameters and clips, and the same skeleton. Empty, the slot has no pose.
    GraphSlot("Graph slot", Pose, GraphSlot) -> Pose {
        /// The name by which the game finds the slot.
        name: String => [required()];
        /// The graph file that the preview plugs in. It is not exported.
        preview: String => [graph_file()];
    }
}

impl Describe for GraphSlot {
    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let key = compiler.key().clone();
        PoseOp::GraphSlot(GraphSlotDef { slot: compiler.game_slot(&key)? }).into_compiled()
    }
}

kind! {
    /// Shows a pose that the game supplies each frame, as in a cutscene. Empty, it has no pose.
    PoseSlot("Pose slot", Pose, PoseSlot) -> Pose {
        /// The name by which the game finds the slot.
        name: String => [required()];
        /// The clip that the preview feeds in. It is not exported.
        preview: String => [clip()];
    }
}

impl Describe for PoseSlot {
    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let key = compiler.key().clone();
        PoseOp::PoseSlot(PoseSlotDef { slot: compiler.game_slot(&key)? }).into_compiled()
    }
}

kind! {
    /// Whether the game has put something into a graph slot or a pose slot.
    IsFilled("Slot is filled", Input, GraphSlot) -> Bool {
        /// The graph slot or pose slot.
        slot: Ref<pin::ToGameSlot> => [required(), on_node()];
    }
}

impl Describe for IsFilled {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let key = self.slot.get()?;
        let slot = compiler.game_slot(key)?;
        match compiler.document().kind(key)? {
            Kind::GraphSlot(_) => LogicDef::GraphSlotFilled(slot),
            _ => LogicDef::PoseSlotFilled(slot),
        }
        .into_compiled()
    }
}
