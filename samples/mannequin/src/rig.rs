//! The controls that clips are posed with, and the solver that turns them into joint rotations.
//!
//! Lengths are in metres and angles in degrees. Arms and legs are posed in their side's axes (+X
//! away from the body), so one set of numbers serves either side.

use glam::{EulerRot, Mat3, Quat, Vec3, vec3};

use crate::curve::smoothstep;
use crate::skeleton::{
    ANKLE_HEIGHT, BALL, CHEST, FOREARM_LENGTH, HEAD, HIPS, Limb, LocalPose, NECK, ROOT, SHIN_LENGTH, SPINE,
    Side, THIGH_LENGTH, UPPER_ARM_LENGTH,
};

/// How far behind the ankle the heel meets the ground.
const HEEL_LENGTH: f32 = 0.055;

/// A whole-body pose. Each set of angles is (bend forward, turn left, lean right).
#[derive(Clone, Copy)]
pub struct Rig {
    /// How far the root has moved. Everything else is relative to the root.
    pub travel: f32,
    /// The way that it has moved, to the left of +Z. The root itself never turns.
    pub heading: f32,
    /// The hips' offset from standing straight.
    pub hips: Vec3,
    pub pelvis: Vec3,
    /// The chest's angles from the pelvis, shared along the spine.
    pub torso: Vec3,
    /// The head's angles from the root, so the gaze stays steady while the body turns.
    pub gaze: Vec3,
    pub arms: [Arm; 2],
    pub legs: [Leg; 2],
}

#[derive(Clone, Copy)]
pub struct Arm {
    /// The wrist's offset from the shoulder, in the chest's axes.
    pub hand: Vec3,
    /// The way that the elbow points, in the chest's axes.
    pub elbow: Vec3,
    /// (Turn the palm back, bend towards the palm, tilt towards the thumb).
    pub wrist: Vec3,
    /// From 0 for a flat hand to 1 for a fist.
    pub grip: f32,
    /// Lifts the collarbone, on top of what raising the arm does.
    pub shrug: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Leg {
    /// The point of the sole under the ankle, were the foot flat.
    pub foot: Vec3,
    /// Positive lifts the heel, about the ball of the foot. Negative lifts the toes.
    pub pitch: f32,
    pub toe_out: f32,
    /// Rolls the foot onto its outer edge.
    pub roll: f32,
    /// Swings the knee outwards from over the toes.
    pub knee_out: f32,
    /// From 0, where the toes bend to lie along the ground, to 1, where they are in line with the foot.
    pub airborne: f32,
}

impl Arm {
    /// A relaxed arm from joint angles: `inward` turns the bent forearm across the body.
    pub fn swung(forward: f32, out: f32, bend: f32, inward: f32) -> Self {
        let upper = Quat::from_rotation_x(-forward.to_radians())
            * Quat::from_rotation_z(out.to_radians())
            * Quat::from_rotation_y(-inward.to_radians());
        let lower = upper * Quat::from_rotation_x(-bend.to_radians());
        Self {
            hand: upper * Vec3::NEG_Y * UPPER_ARM_LENGTH + lower * Vec3::NEG_Y * FOREARM_LENGTH,
            elbow: upper.slerp(lower, 0.5) * Vec3::NEG_Z,
            wrist: vec3(5.0, 6.0, 0.0),
            grip: 0.28,
            shrug: 0.0,
        }
    }

    pub fn grip(self, grip: f32) -> Self {
        Self { grip, ..self }
    }

    pub fn wrist(self, turn: f32, bend: f32, tilt: f32) -> Self {
        Self { wrist: vec3(turn, bend, tilt), ..self }
    }
}

impl Leg {
    /// A foot flat on the ground.
    pub fn planted(out: f32, forward: f32, toe_out: f32) -> Self {
        Self { foot: vec3(out, 0.0, forward), toe_out, ..Self::default() }
    }

    /// The ankle's position, in the side's axes.
    pub fn ankle(&self) -> Vec3 {
        let (flat, pitch) = (Vec3::Y * ANKLE_HEIGHT, Quat::from_rotation_x(self.pitch.to_radians()));
        if self.pitch < 0.0 {
            // The ankle comes straight down as the heel rocks, so it is still from first contact.
            return self.foot + Vec3::Y * (pitch * vec3(0.0, ANKLE_HEIGHT, HEEL_LENGTH)).y;
        }
        self.foot + Quat::from_rotation_y(self.toe_out.to_radians()) * (BALL + pitch * (flat - BALL))
    }

    /// The same leg, moved so that its ankle is at `ankle`.
    pub fn with_ankle(self, ankle: Vec3) -> Self {
        Self { foot: self.foot + ankle - self.ankle(), ..self }
    }
}

impl Rig {
    /// Moves the hips, and sets the pelvis's and the torso's angles.
    pub fn body(self, hips: [f32; 3], pelvis: [f32; 3], torso: [f32; 3]) -> Self {
        Self { hips: hips.into(), pelvis: pelvis.into(), torso: torso.into(), ..self }
    }

    /// The same pose, `distance` further from the root along +Z.
    pub fn ahead(mut self, distance: f32) -> Self {
        self.hips.z += distance;
        self.legs.iter_mut().for_each(|leg| leg.foot.z += distance);
        self
    }

    pub fn gaze(self, down: f32, left: f32, tilt: f32) -> Self {
        Self { gaze: vec3(down, left, tilt), ..self }
    }

    pub fn arm(mut self, side: Side, arm: Arm) -> Self {
        self.arms[side as usize] = arm;
        self
    }

    pub fn both_arms(self, arm: Arm) -> Self {
        Self { arms: [arm; 2], ..self }
    }

    pub fn leg(mut self, side: Side, leg: Leg) -> Self {
        self.legs[side as usize] = leg;
        self
    }

    pub fn heel_up(mut self, side: Side, pitch: f32) -> Self {
        self.legs[side as usize].pitch = pitch;
        self
    }

    /// Sets a wrist's angles and its grip.
    pub fn hand(mut self, side: Side, wrist: [f32; 3], grip: f32) -> Self {
        let arm = &mut self.arms[side as usize];
        (arm.wrist, arm.grip) = (wrist.into(), grip);
        self
    }

    /// Puts a wrist on a point and aims the elbow, both given from the root in the side's axes.
    /// The hand follows any later change to the body.
    pub fn reach(mut self, side: Side, point: [f32; 3], elbow: [f32; 3]) -> Self {
        // The collarbone follows the hand, which moves the shoulder; a few rounds settle that.
        for _ in 0..4 {
            let pose = Self { travel: 0.0, ..self }.solve();
            let to_chest = pose.orientation(CHEST).inverse();
            let shoulder = Vec3::from(pose.transform(Limb::UpperArm.on(side)).translation);
            let arm = &mut self.arms[side as usize];
            arm.hand = side.mirror(to_chest * (side.mirror(point.into()) - shoulder));
            arm.elbow = side.mirror(to_chest * side.mirror(elbow.into())).normalize();
        }
        self
    }

    /// Every number of the rig, for interpolation.
    pub fn channels(&mut self) -> Vec<&mut f32> {
        let mut scalars = vec![&mut self.travel, &mut self.heading];
        let mut vectors = vec![&mut self.hips, &mut self.pelvis, &mut self.torso, &mut self.gaze];
        for arm in &mut self.arms {
            vectors.extend([&mut arm.hand, &mut arm.elbow, &mut arm.wrist]);
            scalars.extend([&mut arm.grip, &mut arm.shrug]);
        }
        for leg in &mut self.legs {
            vectors.push(&mut leg.foot);
            scalars.extend([
                &mut leg.pitch,
                &mut leg.toe_out,
                &mut leg.roll,
                &mut leg.knee_out,
                &mut leg.airborne,
            ]);
        }
        scalars.extend(vectors.into_iter().flat_map(|Vec3 { x, y, z }| [x, y, z]));
        scalars
    }

    /// A share of the way to another pose.
    pub fn mixed(mut self, mut other: Self, share: f32) -> Self {
        for (value, goal) in self.channels().into_iter().zip(other.channels()) {
            *value += (*goal - *value) * share;
        }
        self
    }

    pub fn solve(&self) -> LocalPose {
        let mut pose = LocalPose::zero();
        pose.translations[HIPS] += self.hips;
        pose.rotations[HIPS] = rotation(self.pelvis);
        pose.rotations[SPINE] = rotation(self.torso * 0.45);
        pose.rotations[CHEST] = rotation(self.torso * 0.55);
        pose.orient(NECK, pose.orientation(CHEST).slerp(rotation(self.gaze), 0.45));
        pose.orient(HEAD, rotation(self.gaze));
        for side in Side::BOTH {
            solve_arm(&mut pose, side, &self.arms[side as usize]);
            solve_leg(&mut pose, side, &self.legs[side as usize]);
        }
        pose.translations[ROOT] = rotation(Vec3::Y * self.heading) * Vec3::Z * self.travel;
        pose
    }
}

fn rotation(angles: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, angles.y.to_radians(), angles.x.to_radians(), angles.z.to_radians())
}

/// A rotation given in a side's axes.
fn side_rotation(side: Side, angles: Vec3) -> Quat {
    rotation(angles * vec3(1.0, side.sign(), side.sign()))
}

fn solve_arm(pose: &mut LocalPose, side: Side, arm: &Arm) {
    let lift = arm.shrug - 5.0 + 20.0 * smoothstep(-0.25, 0.5, arm.hand.y);
    pose.rotations[Limb::Shoulder.on(side)] = side_rotation(side, vec3(0.0, -24.0 * arm.hand.z, lift));

    let chest = pose.orientation(CHEST);
    let reach = chest * side.mirror(arm.hand);
    let hinge = reach.cross(chest * side.mirror(arm.elbow)).normalize();
    let [upper, lower] = two_bones(reach, hinge, [UPPER_ARM_LENGTH, FOREARM_LENGTH], 1.0);
    pose.orient(Limb::UpperArm.on(side), upper);
    // The forearm carries most of the palm's turn, as the radius does.
    let turn = |share: f32| side_rotation(side, Vec3::Y * -arm.wrist.x * share);
    pose.orient(Limb::Forearm.on(side), lower * turn(0.7));
    pose.rotations[Limb::Hand.on(side)] =
        turn(0.3) * side_rotation(side, vec3(-arm.wrist.z, 0.0, -arm.wrist.y));

    let curl = |angle: f32| side_rotation(side, Vec3::Z * -angle * arm.grip);
    pose.rotations[Limb::Fingers.on(side)] = curl(88.0);
    pose.rotations[Limb::Fingertips.on(side)] = curl(105.0);
    pose.rotations[Limb::Thumb.on(side)] = side_rotation(side, vec3(22.0, -20.0, -25.0) * arm.grip);
}

fn solve_leg(pose: &mut LocalPose, side: Side, leg: &Leg) {
    let reach = side.mirror(leg.ankle()) - Vec3::from(pose.transform(Limb::Thigh.on(side)).translation);
    let across = side_rotation(side, Vec3::Y * leg.toe_out) * Vec3::X;
    let swivel = Quat::from_axis_angle(-reach.normalize(), side.sign() * leg.knee_out.to_radians());
    let hinge = swivel * across.reject_from(reach).normalize();
    let [upper, lower] = two_bones(reach, hinge, [THIGH_LENGTH, SHIN_LENGTH], -1.0);
    pose.orient(Limb::Thigh.on(side), upper);
    pose.orient(Limb::Shin.on(side), lower);
    pose.orient(Limb::Foot.on(side), side_rotation(side, vec3(leg.pitch, leg.toe_out, -leg.roll)));
    let toe_bend = leg.pitch.max(0.0) * (1.0 - leg.airborne);
    pose.rotations[Limb::Toe.on(side)] = rotation(Vec3::X * -toe_bend);
}

/// The model-space rotations of two bones that hang along -Y, hinge about X and together span
/// `reach`. `bend` is 1 for a joint that points backwards and -1 for one that points forwards.
fn two_bones(reach: Vec3, hinge: Vec3, [upper, lower]: [f32; 2], bend: f32) -> [Quat; 2] {
    let distance = reach.length().min((upper + lower) * 0.999);
    let angle = |near: f32, far: f32| {
        ((near * near + distance * distance - far * far) / (2.0 * near * distance)).clamp(-1.0, 1.0).acos()
    };
    let up = -reach.normalize();
    let straight = Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)));
    [angle(upper, lower), -angle(lower, upper)].map(|angle| straight * Quat::from_rotation_x(bend * angle))
}
