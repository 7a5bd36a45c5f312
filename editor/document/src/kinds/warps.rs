//! The nodes that bend a clip's root motion.

use limber_runtime::parts;
use limber_runtime::parts::{Landing, PoseOp, WarpAim, WarpDef};

use super::{Compiled, Compiler, Describe, IntoCompiled, OffDuring};
use crate::Name;
use crate::reflect::{Input, Wire, choice, kind, pin};

kind! {
    /// Turns the character during a ranged event of its clip, so that the clip's root motion leaves in the
    /// direction asked for. One start or pivot then serves every angle.
    OrientationWarp("Orientation warp", Procedural, Turn) -> Pose {
        /// The clip to bend. Under a blend or a machine, the leading clip is used.
        pose: Wire<pin::Pose> => [required()];
        /// The direction to leave in, to the left of where the character faced when the node started.
        angle: Input<f32> => [unit("°")];
        /// Leave towards this instead, with the angle added. While it is unset, nothing is bent.
        target: Wire<pin::Place>;
        /// How much of the turn to make.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// The ranged clip event that the turn is spread over.
        event: Name = Name("turn".into()) => [required(), on_node()];
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
    }
}

impl Describe for OrientationWarp {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let aim =
            WarpAim::Direction { degrees: compiler.input(&self.angle), target: compiler.wire(&self.target) };
        let gate = compiler.gate(&self.pose, &self.weight, &self.off_during)?;
        PoseOp::Warp(WarpDef { gate, event: compiler.id(&self.event), aim }).into_compiled()
    }
}

kind! {
    /// Bends and stretches a clip's root motion during its ranged events, so that it ends on a target. Mark the
    /// time in the air, and no foot slides. Without a target it changes nothing.
    TargetWarp("Target warp", Procedural, Warp) -> Pose {
        /// The clip to bend. Under a blend or a machine, the leading clip is used.
        pose: Wire<pin::Pose> => [required()];
        /// Where to end. One relative to the character counts from where the node started.
        target: Wire<pin::Place> => [required()];
        /// How much of the correction to make.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// The ranged clip events that the correction is spread over.
        event: Name = Name("warp".into()) => [required(), on_node()];
        /// When the character is on the target.
        arrive: Arrive;
        /// Which way it faces there.
        facing: Facing;
        /// Also end at the target's height.
        match_height: bool = true;
        /// The furthest that the end may be moved, beyond what turning does.
        max_shift: f32 = 3.0f32 => [at_least(0.0), unit(" m")];
        /// The most that may be added to the clip's own turn.
        max_turn: f32 = 180.0f32 => [range(0.0, 180.0), unit("°")];
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
    }
}

choice! {
    /// When a target warp is on its target.
    Arrive { ClipEnd = "When the clip ends", EventEnd = "When the last event ends", }
}

choice! {
    /// Which way a target warp leaves the character facing.
    Facing { AsTarget = "As the target", AlongTheWay = "The way it came", AsClip = "As the clip", }
}

impl Describe for TargetWarp {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (target, gate) =
            (compiler.wire(&self.target), compiler.gate(&self.pose, &self.weight, &self.off_during));
        let aim = WarpAim::Landing(Landing {
            target: target?,
            facing: match self.facing {
                Facing::AsTarget => parts::Facing::AsTarget,
                Facing::AlongTheWay => parts::Facing::AlongTheWay,
                Facing::AsClip => parts::Facing::AsClip,
            },
            match_height: self.match_height,
            at_event_end: self.arrive == Arrive::EventEnd,
            max_shift: self.max_shift,
            max_turn: self.max_turn.to_radians(),
        });
        PoseOp::Warp(WarpDef { gate: gate?, event: compiler.id(&self.event), aim }).into_compiled()
    }
}
