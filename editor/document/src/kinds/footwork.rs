//! The nodes that keep feet from sliding.

use limber_runtime::parts::{ContactCurves, FootLockDef, LegDef, LegsDef, MAX_LEGS, PoseOp, StrideWarpDef};

use super::ik::{MAX_BEND, limb};
use super::{Compiled, Compiler, Describe, IntoCompiled, OffDuring};
use crate::reflect::{Input, Wire, kind, pin, record};
use crate::rig::{Bends, Rest};
use crate::{Code, Name};

/// The hips sink by at most this share of a leg's length.
const MAX_DROP: f32 = 0.35;
/// Below this many leg lengths a second, a pose has no stride to speak of.
const STANDSTILL: f32 = 0.3;

/// The names of the curves that are 1 while the foot of this ankle is on the ground, and while only its heel is.
pub(crate) fn contact_curves(ankle: &str) -> [String; 2] {
    [format!("{ankle} contact"), format!("{ankle} heel")]
}

record! {
    /// A leg that the body map does not have.
    Leg {
        /// The ankle.
        ankle: String => [required(), joint(), row_id()];
        /// Automatic takes the joint above the ankle.
        knee: String => [joint()];
        /// Automatic takes the joint above the knee, leaving out twist joints.
        hip: String => [joint()];
    }
}

/// The legs that are listed, or else those that the body stands on.
fn legs(compiler: &mut dyn Compiler<'_>, listed: &[Leg]) -> Option<LegsDef> {
    let rest = Rest(compiler.model()?);
    let of_body = rest.body().standing_limbs().filter_map(|limb| limb.joints());
    let names: Vec<[&str; 3]> = match listed {
        [] => of_body.map(|joints| joints.map(|joint| rest.name(joint as u16))).collect(),
        _ => listed.iter().map(|leg| [&*leg.hip, &leg.knee, &leg.ankle]).collect(),
    };
    if names.is_empty() {
        let message = "The body map has no leg with a thigh, a shin and a foot. Choose them in the Body panel, or list \
                       the legs in the inspector.";
        compiler.error(Code::UnfitJoint, message.into());
        return None;
    }
    if names.len() > MAX_LEGS {
        let message = format!(
            "It has {} legs, and the limit is {MAX_LEGS}. Share them between two nodes.",
            names.len()
        );
        compiler.error(Code::OverLimit, message);
    }
    let hips = rest.hips();
    let limbs: Vec<_> =
        names.into_iter().map(|names| limb(compiler, names, Bends::Automatic, MAX_BEND)).collect();
    let legs: Vec<_> = limbs.into_iter().map(|limb| Some(rest.leg(hips, limb?))).collect::<Option<_>>()?;
    Some(LegsDef { hips, max_drop: MAX_DROP * rest.reach(&legs[0].limb), legs })
}

kind! {
    /// Pins each foot in the world while it is on the ground, so that it does not slide when the character turns,
    /// blends or is moved at another speed than its clips. The contacts are found in the clips.
    FootLock("Foot lock", Procedural, FootLock) -> Pose {
        /// The pose to change.
        pose: Wire<pin::Pose> => [required()];
        /// How much of the correction to make.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// A foot lets go once it is this far from its animated place. A jump of half that in one frame is a teleport.
        max_drag: f32 = 0.5f32 => [at_least(0.01), unit(" m")];
        /// How far a foot may stay behind a turn. Past that it swivels on the point that it stands on.
        max_twist: f32 = 45.0f32 => [range(0.0, 120.0), unit("°")];
        /// How long a foot takes to return to the animation.
        release: f32 = 0.25f32 => [seconds()];
        /// Without any, it takes those that the body map stands on.
        legs: Vec<Leg>;
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
    }
}

impl Describe for FootLock {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (gate, legs) =
            (compiler.gate(&self.pose, &self.weight, &self.off_during), legs(compiler, &self.legs));
        let (gate, legs, rest) = (gate?, legs?, Rest(compiler.model()?));
        let curves = |leg: &LegDef| {
            let [contact, heel] =
                contact_curves(rest.name(leg.limb.joints[2])).map(|name| compiler.id(&Name(name)));
            ContactCurves { contact, heel }
        };
        let contacts = legs.legs.iter().map(curves).collect();
        let Self { max_drag, release, .. } = *self;
        let max_twist = self.max_twist.to_radians();
        PoseOp::FootLock(Box::new(FootLockDef { gate, legs, contacts, max_drag, max_twist, release }))
            .into_compiled()
    }
}

kind! {
    /// Lengthens or shortens the stride to match a speed, at the same cadence. Root motion is scaled with it, and
    /// the hips go down if a leg cannot reach.
    StrideWarp("Stride warp", Procedural, Stride) -> Pose {
        /// The pose to change. Its root motion tells its own speed and direction.
        pose: Wire<pin::Pose> => [required()];
        /// How fast the character is to move, or is moved by the game.
        speed: Input<f32> = 1.4f32 => [at_least(0.0), unit(" m/s")];
        /// How much of the change to make.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// The shortest stride, as a share of the animated one.
        shortest: f32 = 0.5f32 => [range(0.0, 1.0)];
        /// The longest stride.
        longest: f32 = 1.5f32 => [range(1.0, 3.0)];
        /// How long the stride takes to follow a change of speed or direction.
        smoothing: f32 = 0.2f32 => [seconds()];
        /// Without any, it takes those that the body map stands on.
        legs: Vec<Leg>;
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
    }
}

impl Describe for StrideWarp {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (gate, legs) =
            (compiler.gate(&self.pose, &self.weight, &self.off_during), legs(compiler, &self.legs));
        let speed = compiler.input(&self.speed);
        let (gate, legs) = (gate?, legs?);
        let standstill = STANDSTILL * Rest(compiler.model()?).reach(&legs.legs[0].limb);
        let Self { shortest, longest, smoothing, .. } = *self;
        PoseOp::StrideWarp(Box::new(StrideWarpDef {
            gate,
            legs,
            speed,
            shortest,
            longest,
            standstill,
            smoothing,
        }))
        .into_compiled()
    }
}
