//! The nodes that bend a pose towards a target or the ground.

use glam::Vec3;
use limber_runtime::parts;
use limber_runtime::parts::{FeetDef, FootDef, IkDef, LookAtDef, OffsetDef, PoseOp, Solver, TwoBoneDef};

use super::{Compiled, Compiler, Describe, IntoCompiled, Space};
use crate::reflect::{Input, Wire, choice, kind, pin, record};
use crate::rig::{Bends, Rest};
use crate::{Code, Name};

pub(super) const MAX_BEND: f32 = 170.0;

record! {
    /// An event that switches a node off.
    OffDuring {
        /// A ranged clip event, or a state event, under the node.
        event: Name => [required()];
        /// How long switching off and on takes.
        fade: f32 = 0.2f32 => [seconds()];
    }
}

fn ik(gate: Option<parts::Gate>, solver: Option<Solver>) -> Option<Compiled> {
    PoseOp::Ik(Box::new(IkDef { gate: gate?, solver: solver? })).into_compiled()
}

kind! {
    /// Turns the head, and a share of the spine, to look at a target. Past its limits it holds, and for a
    /// target behind the character it lets go. Without a target it changes nothing.
    LookAt("Look-at", Procedural, LookAt) -> Pose {
        /// The pose to change.
        pose: Wire<pin::Pose> => [required()];
        /// What to look at.
        target: Wire<pin::Place> => [required()];
        /// How much of the turn to make.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// The joint that looks.
        head: String => [required(), on_node(), joint()];
        /// Joints under the head that take a share of the turn. The head makes the rest.
        spine: Vec<SpineJoint>;
        /// The way that the head looks in the rest pose, whatever its own axes are. Zero is the way that the body faces.
        forward: Vec3;
        /// Where the eyes are in the rest pose, from the head's joint.
        eye: Vec3;
        /// How far it may turn to either side of where the animation looks.
        max_sideways: f32 = 80.0f32 => [range(0.0, 150.0), unit("°")];
        /// How far it may turn upwards.
        max_up: f32 = 50.0f32 => [range(0.0, 85.0), unit("°")];
        /// How far it may turn downwards.
        max_down: f32 = 60.0f32 => [range(0.0, 85.0), unit("°")];
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
    }
}

record! {
    /// A joint that helps the head to turn.
    SpineJoint {
        /// The joint.
        joint: String => [required(), joint(), row_id()];
        /// Its share of the turn.
        share: f32 = 0.2f32 => [range(0.0, 1.0)];
    }
}

impl LookAt {
    fn solver(&self, compiler: &mut dyn Compiler<'_>) -> Option<Solver> {
        let (target, head) = (compiler.wire(&self.target), compiler.joint(&self.head));
        let mut spine: Vec<(u16, f32)> =
            self.spine.iter().filter_map(|link| Some((compiler.joint(&link.joint)?, link.share))).collect();
        let (rest, head) = (Rest(compiler.model()?), head?);
        spine.sort_by_key(|link| rest.above(link.0).count());
        for &(joint, _) in spine.iter().filter(|link| !rest.is_above(link.0, head)) {
            let name = rest.name(joint);
            compiler.error(
                Code::UnfitJoint,
                format!("`{name}` does not lead to `{}`. Choose a joint that it hangs from.", self.head),
            );
        }
        if spine.iter().map(|link| link.1).sum::<f32>() > 1.001 {
            compiler.error(Code::BadSetting, "The spine's shares add up to more than 1. Lower some.".into());
        }
        let forward = self.forward.normalize_or(rest.body().forward());
        let up = Vec3::Y.reject_from_normalized(forward).normalize_or(Vec3::NEG_Z);
        Some(Solver::LookAt(LookAtDef {
            target: target?,
            spine,
            head,
            forward: rest.local(head, forward),
            up: rest.local(head, up),
            eye: rest.local(head, self.eye),
            sideways: self.max_sideways.to_radians(),
            upwards: self.max_up.to_radians(),
            downwards: self.max_down.to_radians(),
            near: 0.05 * rest.position(head).length() + self.eye.length(),
        }))
    }
}

impl Describe for LookAt {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        ik(compiler.gate(&self.pose, &self.weight, &self.off_during), self.solver(compiler))
    }
}

kind! {
    /// Puts a hand or a foot on a target by turning the two joints above it. Out of reach, the limb points at
    /// the target; no bone stretches. Without a target it changes nothing.
    TwoBoneIk("Two-bone IK", Procedural, TwoBone) -> Pose {
        /// The pose to change.
        pose: Wire<pin::Pose> => [required()];
        /// Where the end goes. A joint target is read from this node's own input.
        target: Wire<pin::Place> => [required()];
        /// Added to the target, along the character's axes. With the end itself as the target, it moves the end.
        offset: Option<Input<Vec3>>;
        /// Where the elbow or the knee points. Without it, the limb keeps the side that it has in the animation.
        pole: Wire<pin::Place>;
        /// How much of the solved pose shows.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// The hand or the foot.
        end: String => [required(), on_node(), joint()];
        /// The elbow or the knee. Automatic takes it from the body map, or else the joint above the end.
        middle: String => [joint()];
        /// The shoulder or the hip. Automatic takes the joint above the middle one, leaving out twist joints.
        root: String => [joint()];
        /// How the end is turned.
        rotation: EndRotation;
        /// The way that the middle joint points when a straight limb has to bend.
        bends: Bends;
        /// How far the middle joint can fold. Short of 180°, a target on the shoulder is out of reach, and so
        /// cannot spin the limb.
        max_bend: f32 = MAX_BEND => [range(0.0, 180.0), unit("°")];
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
    }
}

choice! {
    /// How the end of a limb is turned.
    EndRotation { WithLimb = "With the limb", AsAnimated = "As animated", AsTarget = "As the target", }
}

/// `names` are those of the root, the middle and the end. The first two may be empty.
pub(super) fn limb(
    compiler: &mut dyn Compiler<'_>,
    names: [&str; 3],
    bends: Bends,
    max_bend: f32,
) -> Option<parts::Limb> {
    let [root, middle, end] = names.map(|name| compiler.joint(name));
    let rest = Rest(compiler.model()?);
    match rest.limb_joints(root, middle, end?) {
        Some(joints) => Some(rest.limb(joints, bends, max_bend.to_radians())),
        None => {
            compiler.error(Code::UnfitJoint, format!(
                "`{}` is not the end of two bones. Choose a hand or a foot, with a middle joint above it and a root above that.",
                names[2]
            ));
            None
        }
    }
}

impl TwoBoneIk {
    fn solver(&self, compiler: &mut dyn Compiler<'_>) -> Option<Solver> {
        let (target, pole) = (compiler.wire(&self.target), compiler.wire(&self.pole));
        Some(Solver::TwoBone(TwoBoneDef {
            offset: compiler.input(self.offset.as_ref().unwrap_or(&Input::default())),
            limb: limb(compiler, [&self.root, &self.middle, &self.end], self.bends, self.max_bend)?,
            target: target?,
            pole,
            rotation: match self.rotation {
                EndRotation::WithLimb => parts::EndRotation::WithLimb,
                EndRotation::AsAnimated => parts::EndRotation::AsAnimated,
                EndRotation::AsTarget => parts::EndRotation::AsTarget,
            },
        }))
    }
}

impl Describe for TwoBoneIk {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        ik(compiler.gate(&self.pose, &self.weight, &self.off_during), self.solver(compiler))
    }
}

kind! {
    /// Moves or turns one joint. With two-bone IK after it, it makes a crouch with planted feet.
    JointOffset("Joint offset", Procedural, Offset) -> Pose {
        /// The pose to change.
        pose: Wire<pin::Pose> => [required()];
        /// How far to move the joint, in metres.
        shift: Input<Vec3>;
        /// How far to turn it, in degrees: about Z, then X, then Y.
        turn: Input<Vec3>;
        /// How much of the move and the turn to make.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// The joint.
        joint: String => [required(), on_node(), joint()];
        /// Use the joint's own axes, and not the character's.
        own_axes: bool;
        /// Take the joints below it along. Without this they stay where they are.
        with_children: bool = true;
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
    }
}

impl Describe for JointOffset {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (shift, degrees) = (compiler.input(&self.shift), compiler.input(&self.turn));
        let Self { own_axes, with_children, .. } = *self;
        let solver = compiler
            .joint(&self.joint)
            .map(|joint| Solver::Offset(OffsetDef { joint, shift, degrees, own_axes, with_children }));
        ik(compiler.gate(&self.pose, &self.weight, &self.off_during), solver)
    }
}

kind! {
    /// Fits an animation made on flat ground to the ground that the game finds under each foot. The hips go
    /// down for the lowest foot, the other legs bend, and each foot tilts to its slope.
    FootPlacement("Foot placement", Procedural, Feet) -> Pose {
        /// The pose to change.
        pose: Wire<pin::Pose> => [required()];
        /// How much of the fit to make.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// The joint that the legs hang from.
        hips: String => [required(), joint()];
        /// The feet. The preview sets each height and normal that is wired straight from a parameter.
        feet: Vec<Foot>;
        /// Whether the heights and the normals are relative to the character, or in the world.
        space: Space;
        /// How far up or down a foot may go.
        max_step: f32 = 0.5f32 => [at_least(0.0), unit(" m")];
        /// How far a foot may tilt.
        max_tilt: f32 = 35.0f32 => [range(0.0, 80.0), unit("°")];
        /// How long a foot takes to follow a change of height, such as the edge of a step.
        smoothing: f32 = 0.1f32 => [seconds()];
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
    }
}

record! {
    /// A foot, and the ground under it.
    Foot {
        /// The ankle.
        joint: String => [required(), joint(), names_row(), row_id()];
        /// The height of the ground under the foot.
        height: Input<f32> => [unit(" m")];
        /// The way that the ground faces there. A vector of zero counts as level.
        normal: Input<Vec3>;
    }
}

impl FootPlacement {
    fn solver(&self, compiler: &mut dyn Compiler<'_>) -> Option<Solver> {
        let hips = compiler.joint(&self.hips);
        let foot = |foot: &Foot| {
            let (height, normal) = (compiler.input(&foot.height), compiler.input(&foot.normal));
            let (leg, rest) =
                (limb(compiler, ["", "", &foot.joint], Bends::Automatic, MAX_BEND)?, Rest(compiler.model()?));
            if !rest.is_above(hips?, leg.joints[0]) {
                compiler.error(
                    Code::UnfitJoint,
                    format!(
                        "The leg of `{}` does not hang from `{}`. Choose other hips.",
                        foot.joint, self.hips
                    ),
                );
            }
            Some(FootDef { ankle: rest.position(leg.joints[2]).y.max(0.0), leg, height, normal })
        };
        let feet: Vec<FootDef> = self.feet.iter().filter_map(foot).collect();
        if !(1..=parts::MAX_INPUTS).contains(&self.feet.len()) {
            compiler.error(
                Code::BadSetting,
                format!(
                    "It has {} feet. Give it from 1 to {} in the inspector.",
                    self.feet.len(),
                    parts::MAX_INPUTS
                ),
            );
        }
        Some(Solver::Feet(FeetDef {
            hips: hips?,
            feet,
            in_world: self.space == Space::World,
            max_step: self.max_step,
            max_tilt: self.max_tilt.to_radians(),
            smoothing: self.smoothing,
        }))
    }
}

impl Describe for FootPlacement {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        ik(compiler.gate(&self.pose, &self.weight, &self.off_during), self.solver(compiler))
    }
}
