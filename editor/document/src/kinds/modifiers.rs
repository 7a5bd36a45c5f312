//! The nodes that change one pose's speed or root motion.

use glam::Vec3;
use limber_runtime::parts::{PoseOp, RootOverrideDef, SpeedDef};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::reflect::{Input, Wire, kind, pin};

kind! {
    /// Plays a pose faster or slower. Under a synchronised blend it changes that input's length instead.
    SpeedScale("Speed scale", Pose, Speed) -> Pose {
        /// The pose to play.
        pose: Wire<pin::Pose> => [required()];
        /// The rate of play; 0 pauses.
        scale: Input<f32> = 1.0f32 => [at_least(0.0), unit("×")];
    }
}

impl Describe for SpeedScale {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let scale = compiler.input(&self.scale);
        PoseOp::Speed(SpeedDef { input: compiler.pose(&self.pose)?, scale }).into_compiled()
    }
}

kind! {
    /// Replaces, scales, limits or removes a pose's root motion, and leaves the pose alone. Switch a
    /// setting on in the inspector to get its pin.
    RootMotion("Root-motion override", Pose, RootMotion) -> Pose {
        /// The pose whose root motion changes.
        pose: Wire<pin::Pose> => [required()];
        /// Keep movement to the side.
        keep_sideways: bool = true;
        /// Keep movement up and down.
        keep_vertical: bool = true;
        /// Keep movement forwards and backwards.
        keep_forward: bool = true;
        /// Travel this way instead, relative to the character: +Z is ahead and +X is left.
        direction: Option<Input<Vec3>>;
        /// Travel at this speed instead.
        speed: Option<Input<f32>> => [unit(" m/s")];
        /// Multiplies the speed; 0 removes all travel.
        speed_scale: Input<f32> = 1.0f32 => [unit("×")];
        /// Travel no faster than this.
        max_speed: Option<Input<f32>> => [at_least(0.0), unit(" m/s")];
        /// Multiplies the turning; 0 removes it.
        turn_scale: Input<f32> = 1.0f32 => [unit("×")];
        /// Turn to face this way instead, relative to the character.
        facing: Option<Input<Vec3>>;
        /// Turn no faster than this.
        max_turn_rate: Option<Input<f32>> => [at_least(0.0), unit("°/s")];
    }
}

impl Describe for RootMotion {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let [direction, facing] =
            [&self.direction, &self.facing].map(|input| Some(compiler.input(input.as_ref()?)));
        let [speed, max_speed, max_turn_rate] = [&self.speed, &self.max_speed, &self.max_turn_rate]
            .map(|input| Some(compiler.input(input.as_ref()?)));
        let def = RootOverrideDef {
            axes: [self.keep_sideways, self.keep_vertical, self.keep_forward],
            direction,
            speed,
            speed_scale: compiler.input(&self.speed_scale),
            max_speed,
            turn_scale: compiler.input(&self.turn_scale),
            facing,
            max_turn_rate,
            input: compiler.pose(&self.pose)?,
        };
        PoseOp::RootOverride(def).into_compiled()
    }
}
