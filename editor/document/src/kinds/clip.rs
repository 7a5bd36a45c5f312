//! The nodes that read a slot's clip.

use limber_runtime::parts::{ClipDef, FrameDef, PoseOp};

use super::{Compiled, Compiler, Describe, IntoCompiled, Lookup};
use crate::reflect::{Input, Ref, choice, kind, pin};

kind! {
    /// Plays the clip that the dataset puts in a slot, with its events and root motion. If the slot is
    /// empty, the node has no pose, and blends and transitions leave it out.
    Clip("Clip", Pose, Clip) -> Pose {
        /// The slot whose clip is played.
        slot: Ref<pin::ToSlot> => [required(), on_node()];
        /// The rate of play. A negative one plays in reverse.
        speed: f32 = 1.0f32 => [range(-1000.0, 1000.0), unit("×")];
        /// Play from the end to the start.
        reverse: bool;
        /// Whether it loops or holds its last frame, if that differs from the clip's own setting.
        looping: Looping;
        /// Start anywhere in the clip, so that a crowd does not move in step. The instance's seed decides where.
        random_start: bool;
    }
}

choice! {
    /// Whether a clip node loops.
    Looping { AsClip = "As the clip says", Loop = "Loop", Once = "Play once", }
}

impl Describe for Clip {
    fn title(&self, document: &dyn Lookup) -> Option<String> {
        document.name(self.slot.get()?).map(str::to_owned)
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let slot = match self.looping {
            Looping::Loop => compiler.looped_slot(&self.slot)?,
            Looping::AsClip | Looping::Once => compiler.slot(&self.slot)?,
        };
        let def = ClipDef {
            slot,
            speed: self.speed.abs(),
            reverse: self.reverse != (self.speed < 0.0),
            looping: (self.looping != Looping::AsClip).then_some(self.looping == Looping::Loop),
            random_start: self.random_start,
        };
        PoseOp::Clip(def).into_compiled()
    }
}

kind! {
    /// Shows one frame of a slot's clip, chosen by a float. It has no time, events or root motion.
    Pose("Pose", Pose, Pose) -> Pose {
        /// The slot whose clip is read.
        slot: Ref<pin::ToSlot> => [required(), on_node()];
        /// Which frame: from 0 at the clip's start to 1 at its end.
        time: Input<f32>;
        /// Read the time as seconds.
        in_seconds: bool;
    }
}

impl Describe for Pose {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let time = compiler.input(&self.time);
        PoseOp::Frame(FrameDef { slot: compiler.slot(&self.slot)?, time, in_seconds: self.in_seconds })
            .into_compiled()
    }
}
