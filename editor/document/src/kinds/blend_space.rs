//! The blend space.

use glam::{Vec2, Vec3, Vec3Swizzles};
use limber_runtime::parts::{self, BlendSpaceDef, PoseOp, SamplePlaces};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::Code;
use crate::reflect::{Input, Wire, choice, kind, pin, record};

kind! {
    /// Blends poses that stand anywhere in a plane. Only those around the point run, and they run in step, matched by
    /// their sync markers. Select the node to see the plot.
    BlendSpace("Blend space", Pose, BlendSpace) -> Pose {
        /// The point along the first axis. A direction is in degrees: 0 is ahead, and 90 is to the left.
        x: Input<f32>;
        /// The point along the second axis.
        y: Input<f32>;
        /// What X and Y mean. A direction wraps, and a sample without speed lies in every direction.
        axes: BlendAxes;
        /// Place the clips at their own root velocities in each dataset, and travel just as fast as is asked.
        /// Cartesian axes are then metres a second to the left and ahead.
        by_velocity: Option<RateLimits>;
        /// The poses, each with the point at which it plays alone.
        samples: Vec<BlendSample> = vec![BlendSample::default()];
    }
}

choice! {
    /// The axes of a blend space.
    BlendAxes { Cartesian = "Cartesian", Polar = "Direction and speed", }
}

record! {
    /// How far playback is scaled to reach a speed.
    RateLimits {
        /// The lowest rate.
        slowest: f32 = 0.05f32 => [range(0.0, 1.0), unit("×")];
        /// The highest rate.
        fastest: f32 = 3.0f32 => [range(1.0, 100.0), unit("×")];
    }
}

record! {
    /// A pose of a blend space.
    BlendSample {
        /// The pose.
        pose: Wire<pin::Pose> => [row_id()];
        /// Its place along the first axis, unless it is placed by velocity.
        x: f32;
        /// Its place along the second.
        y: f32 => [with_previous()];
    }
}

impl BlendSample {
    /// Where it stands, unless it is placed by velocity.
    pub fn place(&self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }
}

impl Describe for BlendSpace {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let cursor = [compiler.input(&self.x), compiler.input(&self.y)];
        let wires = || self.samples.iter().map(|sample| &sample.pose);
        if self.by_velocity.is_some() {
            compiler.expect_clips(wires(), "place the samples by hand");
        }
        let compile = |sample: &BlendSample| Some((compiler.pose(&sample.pose)?, sample.place().to_array()));
        let (samples, places): (Vec<_>, Vec<_>) = self.samples.iter().filter_map(compile).unzip();
        compiler.expect_inputs(wires(), samples.len())?;
        if samples.len() > BlendSpaceDef::MAX_SAMPLES {
            let (count, most) = (samples.len(), BlendSpaceDef::MAX_SAMPLES);
            compiler.error(
                Code::OverLimit,
                format!("It has {count} samples, and the limit is {most}. Split it into several nodes."),
            );
            return None;
        }
        let places = match self.by_velocity {
            Some(RateLimits { slowest, fastest }) => {
                let forward = compiler.model().map_or(Vec3::Z, |model| model.body().forward());
                SamplePlaces::ByVelocity { forward: forward.xz().into(), slowest, fastest }
            }
            None => {
                if let Some((_, [x, y])) =
                    places.iter().enumerate().find(|(at, place)| places[..*at].contains(place))
                {
                    compiler.warn(
                        Code::Duplicate,
                        format!("Two samples stand at {x}, {y}, so one never plays. Drag them apart."),
                    );
                }
                SamplePlaces::Given(places)
            }
        };
        let axes = match self.axes {
            BlendAxes::Cartesian => parts::BlendAxes::Cartesian,
            BlendAxes::Polar => parts::BlendAxes::Polar,
        };
        PoseOp::BlendSpace(BlendSpaceDef { cursor, axes, samples, places }).into_compiled()
    }
}
