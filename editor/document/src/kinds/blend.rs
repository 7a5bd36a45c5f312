//! Range and velocity blends.

use limber_runtime::parts::{BlendDef, PoseOp, Spacing};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::Code;
use crate::reflect::{Input, Wire, kind, pin, record};

kind! {
    /// Blends between poses that stand at thresholds of one float. Only the two around the value run,
    /// and they run in step, matched by their sync markers. A blend space blends by two floats.
    RangeBlend("Range blend", Pose, Blend) -> Pose {
        /// The float that picks the poses. Beyond the first and last threshold, that pose plays alone.
        value: Input<f32>;
        /// The poses, each with the value at which it plays alone.
        inputs: Vec<BlendInput> = [0.0, 1.0].map(BlendInput::at);
        /// Keep the poses in step. Switch it off for poses of unrelated lengths, such as idle and walk.
        synchronised: bool = true;
        /// Wrap the value, so that the last pose blends into the first: for a direction.
        wrap: bool;
        /// After how much the value wraps.
        period: f32 = 360.0f32 => [at_least(0.001)];
    }
}

record! {
    /// An input of a range blend.
    BlendInput {
        /// The pose.
        pose: Wire<pin::Pose> => [row_id()];
        /// The value at which it plays alone.
        at: f32 => [on_node(), unique()];
    }
}

impl BlendInput {
    /// An unconnected input with this threshold.
    pub fn at(at: f32) -> Self {
        Self { at, ..Self::default() }
    }
}

impl Describe for RangeBlend {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let value = compiler.input(&self.value);
        let (inputs, thresholds): (Vec<_>, Vec<f32>) =
            self.inputs.iter().filter_map(|input| Some((compiler.pose(&input.pose)?, input.at))).unzip();
        compiler.expect_inputs(self.inputs.iter().map(|input| &input.pose), inputs.len())?;
        let mut sorted = thresholds.clone();
        sorted.sort_by(f32::total_cmp);
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            compiler.warn(
                Code::Duplicate,
                format!("Two inputs stand at {}, so one never plays. Give each its own threshold.", pair[0]),
            );
        }
        let spacing = Spacing::Thresholds { thresholds, period: self.wrap.then_some(self.period) };
        PoseOp::Blend(BlendDef { value, inputs, spacing, synced: self.synchronised }).into_compiled()
    }
}

kind! {
    /// Blends clips so that the character travels at the speed asked for, with no sliding feet. The
    /// thresholds are the clips' own root speeds in each dataset.
    VelocityBlend("Velocity blend", Pose, Velocity) -> Pose {
        /// The speed to travel at.
        speed: Input<f32> => [unit(" m/s")];
        /// Clip nodes, in any order. Each needs root motion, or a travel velocity in its markup.
        clips: Vec<Wire<pin::Pose>> = vec![Wire::default(); 2] => [unordered()];
        /// Below the slowest clip's speed, playback slows down to this rate at most.
        slowest: f32 = 0.25f32 => [range(0.0, 1.0), unit("×")];
        /// Above the fastest clip's speed, playback speeds up to this rate at most.
        fastest: f32 = 2.0f32 => [range(1.0, 100.0), unit("×")];
    }
}

impl Describe for VelocityBlend {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let value = compiler.input(&self.speed);
        compiler.expect_clips(self.clips.iter(), "use a range blend");
        let inputs: Vec<_> = self.clips.iter().filter_map(|clip| compiler.pose(clip)).collect();
        compiler.expect_inputs(self.clips.iter(), inputs.len())?;
        let spacing = Spacing::Velocity { slowest: self.slowest, fastest: self.fastest };
        PoseOp::Blend(BlendDef { value, inputs, spacing, synced: true }).into_compiled()
    }
}
