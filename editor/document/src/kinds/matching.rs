//! The motion matching node.

use glam::Vec3;
use limber_runtime::parts::{MatchingDef, PerFeature, PoseOp, SteeringDef};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::Code;
use crate::reflect::{Input, Ref, Wire, kind, pin, record};
use crate::rig::Rest;

kind! {
    /// Moves the character as the game wishes, by switching between the frames of its takes that best fit the pose and
    /// the path ahead. Select the node to see what the takes cover.
    MotionMatching("Motion matching", Pose, Matching) -> Pose {
        /// The velocity that the game wants, in the world.
        velocity: Input<Vec3>;
        /// The direction to face, in the world, for strafing. At zero, the character faces the way that it goes.
        facing: Input<Vec3>;
        /// The tags that the frames should have. Without any, it plays the frames that have none.
        tags: Vec<WantedTag> = vec![WantedTag::default()];
        /// Play each take's mirror image too.
        mirror: bool;
        /// How long the character takes to make nine tenths of a change of velocity or facing.
        response: f32 = 0.7f32 => [range(0.05, 10.0), unit(" s")];
        /// How long it waits between searches. A new wish does not wait.
        interval: f32 = 0.1f32 => [range(0.0, 10.0), unit(" s")];
        /// How long a switch takes to blend in.
        blend: f32 = 0.25f32 => [range(0.0, 10.0), unit(" s")];
        /// By how much a frame must cost less than the one that plays. More gives longer runs of one take.
        switch_cost: f32 = 0.3f32 => [range(0.0, 1000.0)];
        /// How much each feature counts.
        weights: MatchWeights;
        /// How far root motion may be bent onto the wanted path.
        steering: SteeringLimits;
        /// The slots whose clips it plays.
        takes: Vec<Take> => [unordered()];
    }
}

record! {
    /// A tag that motion matching is asked for.
    WantedTag {
        /// The ID of stretches that are tagged in the Clips panel.
        tag: Wire<pin::Id>;
    }
}

record! {
    /// A clip that motion matching plays.
    Take {
        /// The slot.
        slot: Ref<pin::ToSlot> => [required(), row_id()];
    }
}

record! {
    /// How much each feature of a frame counts. The first two make it obedient, and the others smooth.
    MatchWeights {
        /// Where the character will be in the next second.
        path: f32 = 2.0f32 => [range(0.0, 1000.0)];
        /// Which way it will face.
        facing: f32 = 1.0f32 => [range(0.0, 1000.0)];
        /// Where the feet are.
        feet: f32 = 0.75f32 => [range(0.0, 1000.0)];
        /// How fast they move.
        foot_velocity: f32 = 0.75f32 => [range(0.0, 1000.0)];
        /// How fast the hips move.
        hips_velocity: f32 = 0.5f32 => [range(0.0, 1000.0)];
    }
}

impl MatchWeights {
    pub(crate) fn exported(&self) -> PerFeature {
        [self.path, self.facing, self.feet, self.foot_velocity, self.hips_velocity]
    }
}

record! {
    /// How far motion matching may bend its takes.
    SteeringLimits {
        /// The lowest rate of play.
        slowest: f32 = 0.8f32 => [range(0.1, 1.0), unit("×")];
        /// The highest rate of play.
        fastest: f32 = 1.25f32 => [range(1.0, 10.0), unit("×")];
        /// How fast it may turn the character, beyond what the take does.
        turn: f32 = 180.0f32 => [range(0.0, 3600.0), unit("°/s")];
        /// The velocity that it may add, as a share of the take's speed. A foot lock after the node hides that.
        slip: f32 = 0.4f32 => [range(0.0, 10.0)];
    }
}

impl Describe for MotionMatching {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (velocity, facing) = (compiler.input(&self.velocity), compiler.input(&self.facing));
        let tags = self.tags.iter().filter_map(|wanted| compiler.wire(&wanted.tag)).collect();
        let mut takes: Vec<_> =
            self.takes.iter().filter_map(|take| compiler.take_slot(&take.slot, false)).collect();
        if self.mirror {
            takes.extend(self.takes.iter().filter_map(|take| compiler.take_slot(&take.slot, true)));
        }
        let mut listed = foldhash::HashSet::default();
        takes.retain(|&slot| listed.insert(slot));
        if self.takes.is_empty() {
            compiler.error(Code::NoPose, "It has no takes. Add some in the inspector.".into());
        }
        if takes.len() > MatchingDef::MAX_TAKES {
            let (count, most) = (takes.len(), MatchingDef::MAX_TAKES);
            let message =
                format!("It has {count} takes, and the limit is {most}. Share them between several nodes.");
            compiler.error(Code::OverLimit, message);
        }
        let rest = Rest(compiler.model()?);
        let Some(body) = rest.walker() else {
            let message = "The body map has no two legs with a thigh, a shin and a foot. Choose them in the Body panel.";
            compiler.error(Code::UnfitJoint, message.into());
            return None;
        };
        let (forward, SteeringLimits { slowest, fastest, turn, slip }) =
            (rest.body().forward(), self.steering.clone());
        let def = MatchingDef {
            takes,
            velocity,
            facing,
            tags,
            weights: self.weights.exported(),
            rest_facing: forward.x.atan2(forward.z),
            leg_length: body.leg_length,
            response: self.response,
            interval: self.interval,
            blend: self.blend,
            switch_cost: self.switch_cost,
            steering: SteeringDef { slowest, fastest, turn: turn.to_radians(), slip },
        };
        PoseOp::Matching(def.into()).into_compiled()
    }
}
