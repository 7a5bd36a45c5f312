//! One small rig of each family, and motion for them. The runtime's tests share this file.

#![allow(dead_code, reason = "each test binary uses some")]

use glam::{Mat4, Quat, Vec3, vec3};
use limber_import::{Binding, Mesh, Model, SourceClip, Track};
use limber_pose::{Pose, Skeleton, Transform};

/// A joint is its name, its parent's and its place in centimetres. One with `#` is on both sides, and one that starts
/// with `!` moves no skin. `parts` names the hips, the chest and the head, then the arm and the leg.
#[derive(Clone, Copy)]
pub struct Family {
    pub sides: [&'static str; 2],
    pub joints: &'static str,
    pub parts: &'static str,
}

pub const MIXAMO: Family = Family {
    sides: ["Left", "Right"],
    joints: "Hips - 0 100 0, Spine Hips 0 110 0, Spine1 Spine 0 130 0, Neck Spine1 0 150 0, Head Neck 0 160 0,
        !HeadTop_End Head 0 180 0, #Shoulder Spine1 5 145 0, #Arm #Shoulder 20 145 0, #ForeArm #Arm 50 145 0,
        #Hand #ForeArm 75 145 0, #HandThumb1 #Hand 78 145 5, #HandIndex1 #Hand 85 145 2, #HandMiddle1 #Hand 85 145 0,
        #UpLeg Hips 10 100 0, #Leg #UpLeg 10 55 0, #Foot #Leg 10 10 0, #ToeBase #Foot 10 2 14",
    parts: "Hips Spine1 Head #Arm #ForeArm #Hand #UpLeg #Leg #Foot",
};

pub const UNREAL: Family = Family {
    sides: ["l", "r"],
    joints: "!root - 0 0 0, pelvis root 0 96 0, spine_01 pelvis 0 107 0, spine_02 spine_01 0 135 0, neck_01 spine_02 0 155 0,
        head neck_01 0 165 0, clavicle_# spine_02 4 150 0, upperarm_# clavicle_# 18 148 0,
        upperarm_twist_01_# upperarm_# 23 143 0, lowerarm_# upperarm_# 38 128 0, lowerarm_twist_01_# lowerarm_# 47 119 0,
        hand_# lowerarm_# 56 110 0, thumb_01_# hand_# 57 108 5, index_01_# hand_# 63 103 1, thigh_# pelvis 11 94 0,
        thigh_twist_01_# thigh_# 11 73 0, calf_# thigh_# 11 52 0, foot_# calf_# 11 12 0, ball_# foot_# 11 2 15,
        !ik_foot_root root 0 0 0, !ik_foot_# ik_foot_root 11 12 0, !ik_hand_root root 0 0 0,
        !ik_hand_gun ik_hand_root -56 110 0, !ik_hand_# ik_hand_gun 56 110 0",
    parts: "pelvis spine_02 head upperarm_# lowerarm_# hand_# thigh_# calf_# foot_#",
};

const RIGIFY_PARTS: &str = "DEF-spine DEF-spine.002 DEF-spine.004 DEF-upper_arm.# DEF-forearm.# DEF-hand.# DEF-thigh.# DEF-shin.# DEF-foot.#";

/// The deform bones alone, of which every limb is a tree of its own.
pub const RIGIFY: Family = Family {
    sides: ["L", "R"],
    joints: "DEF-spine - 0 100 0, DEF-spine.001 DEF-spine 0 118 0, DEF-spine.002 DEF-spine.001 0 140 0,
        DEF-spine.003 DEF-spine.002 0 162 0, DEF-spine.004 DEF-spine.003 0 172 0, DEF-nose - 0 180 12, DEF-pelvis.# - 0 100 0,
        DEF-thigh.# - 10 104 0, DEF-thigh.#.001 DEF-thigh.# 10 79 1, DEF-shin.# DEF-thigh.#.001 10 54 2,
        DEF-shin.#.001 DEF-shin.# 10 31 1, DEF-foot.# DEF-shin.#.001 10 8 0, DEF-toe.# DEF-foot.# 10 2 11,
        DEF-upper_arm.# - 20 156 0, DEF-upper_arm.#.001 DEF-upper_arm.# 32 150 -2, DEF-forearm.# DEF-upper_arm.#.001 44 144 -4,
        DEF-forearm.#.001 DEF-forearm.# 55 137 -2, DEF-hand.# DEF-forearm.#.001 66 130 0",
    parts: RIGIFY_PARTS,
};

/// With its controls, from which the limbs hang.
pub const RIGIFY_WHOLE: Family = Family {
    sides: ["L", "R"],
    joints: "!root - 0 0 0, !torso root 0 105 0, !ORG-spine torso 0 100 0, !ORG-spine.002 torso 0 140 0, !head torso 0 172 0,
        !thigh_fk.# ORG-spine 10 104 0, !shin_fk.# thigh_fk.# 10 54 2, !foot_fk.# shin_fk.# 10 8 0, !foot_ik.# root 10 8 0,
        DEF-thigh.# ORG-spine 10 104 0, DEF-thigh.#.001 DEF-thigh.# 10 79 1, DEF-shin.# DEF-thigh.#.001 10 54 2,
        DEF-shin.#.001 DEF-shin.# 10 31 1, DEF-foot.# DEF-shin.#.001 10 8 0, DEF-toe.# DEF-foot.# 10 2 11,
        !ORG-shoulder.# ORG-spine.002 2 158 3, DEF-shoulder.# ORG-shoulder.# 2 158 3, DEF-upper_arm.# ORG-shoulder.# 20 156 0,
        DEF-upper_arm.#.001 DEF-upper_arm.# 32 150 -2, DEF-forearm.# DEF-upper_arm.#.001 44 144 -4,
        DEF-forearm.#.001 DEF-forearm.# 55 137 -2, DEF-hand.# DEF-forearm.#.001 66 130 0, DEF-spine root 0 100 0,
        DEF-spine.001 DEF-spine 0 118 0, DEF-spine.002 DEF-spine.001 0 140 0, DEF-spine.003 DEF-spine.002 0 162 0,
        DEF-spine.004 DEF-spine.003 0 172 0, !ORG-face head 0 173 1, DEF-nose ORG-face 0 180 12",
    parts: RIGIFY_PARTS,
};

/// The legs hang from the spine, the arms from the neck, and twist joints beside their bones.
pub const BIPED: Family = Family {
    sides: ["L", "R"],
    joints: "!Bip01 - 0 95 0, Pelvis Bip01 0 95 0, Spine Pelvis 0 106 0, Spine1 Spine 0 128 0, Neck Spine1 0 150 0,
        Head Neck 0 158 0, !HeadNub Head 0 180 0, #_Clavicle Neck 4 148 0, #_UpperArm #_Clavicle 18 148 0,
        !#_Forearm #_UpperArm 46 148 0, #_ForeTwist #_UpperArm 46 148 0, #_ForeTwist1 #_ForeTwist 59 148 0,
        #_Hand #_Forearm 72 148 0, #_Finger0 #_Hand 74 147 4, #_Finger1 #_Hand 81 148 2, #_Finger2 #_Hand 81 148 0,
        #_Thigh Spine 9 95 0, #_Calf #_Thigh 9 52 0, #_Foot #_Calf 9 10 0, #_Toe0 #_Foot 9 1 13",
    parts: "Pelvis Spine1 Head #_UpperArm #_Forearm #_Hand #_Thigh #_Calf #_Foot",
};

/// Its long bones leave all their skin to twist joints.
pub const CHARACTER_CREATOR: Family = Family {
    sides: ["L", "R"],
    joints: "!BoneRoot - 0 0 0, !Hip BoneRoot 0 100 0, Pelvis Hip 0 102 0, Waist Hip 0 108 0, Spine01 Waist 0 113 0,
        Spine02 Spine01 0 127 0, #_Breast Spine02 8 133 12, NeckTwist01 Spine02 0 152 0, NeckTwist02 NeckTwist01 0 156 0,
        Head NeckTwist02 0 160 0, JawRoot Head 0 159 3, #_Eye Head 3 168 8, #_Clavicle Spine02 5 146 0,
        !#_Upperarm #_Clavicle 18 146 0, #_UpperarmTwist01 #_Upperarm 18 146 0, #_UpperarmTwist02 #_UpperarmTwist01 32 146 0,
        !#_Forearm #_Upperarm 46 146 0, #_ElbowShareBone #_Forearm 46 146 0, #_ForearmTwist01 #_Forearm 46 146 0,
        #_ForearmTwist02 #_ForearmTwist01 58 146 0, #_Hand #_Forearm 70 146 0, !#_Thigh Pelvis 9 96 0,
        #_ThighTwist01 #_Thigh 9 96 0, #_ThighTwist02 #_ThighTwist01 9 74 0, !#_Calf #_Thigh 9 52 0,
        #_CalfTwist01 #_Calf 9 52 0, #_KneeShareBone #_Calf 9 52 0, #_Foot #_Calf 9 6 0, #_ToeBase #_Foot 9 1 13",
    parts: "Hip Spine02 Head #_Upperarm #_Forearm #_Hand #_Thigh #_Calf #_Foot",
};

/// It faces -Z, has twist joints within its arms, and hair that is longer than its legs.
pub const MMD: Family = Family {
    sides: ["右", "左"],
    joints: "!全ての親 - 0 0 0, !センター 全ての親 0 64 0, 下半身 センター 0 98 0, 上半身 センター 0 98 0, 上半身2 上半身 0 110 0,
        首 上半身2 0 130 0, 頭 首 0 137 0, #髪1 頭 9 152 6, #髪2 #髪1 16 125 8, #髪3 #髪2 22 97 10, #髪4 #髪3 26 68 12,
        #髪5 #髪4 28 38 14, #肩 上半身2 2 127 0, #腕 #肩 10 125 0, #腕捩 #腕 19 119 0, #ひじ #腕捩 25 115 0, #手捩 #ひじ 34 109 0,
        #手首 #手捩 40 105 0, #親指0 #手首 41 103 -3, #人指1 #手首 46 101 -1, #足 下半身 6 86 0, #ひざ #足 6 50 -1,
        #足首 #ひざ 6 9 0, #つま先 #足首 6 1 -11, !#足ＩＫ 全ての親 6 9 0",
    parts: "センター 上半身2 頭 #腕 #ひじ #手首 #足 #ひざ #足首",
};

pub const CMU: Family = Family {
    sides: ["l", "r"],
    joints: "root - 0 100 0, #hipjoint root 0 100 0, #femur #hipjoint 9 90 4, #tibia #femur 23 50 4, #foot #tibia 37 11 4,
        #toes #foot 38 7 16, lowerback root 0 100 0, upperback lowerback 0 112 0, thorax upperback 0 124 0,
        lowerneck thorax 0 136 0, upperneck lowerneck 0 145 1, head upperneck 0 154 0, #clavicle thorax 0 136 0,
        #humerus #clavicle 20 141 -2, #radius #humerus 49 141 -2, #wrist #radius 68 141 -2",
    parts: "root thorax head #humerus #radius #wrist #femur #tibia #foot",
};

/// Its limbs end at the forearm and the shin, and its words are in an order of its own.
pub const STUMPS: Family = Family {
    sides: ["L", "R"],
    joints: "base - 0 100 0, back base 0 125 0, skull back 0 160 0, collar_# back 5 145 0, arm_#_upper collar_# 20 145 0,
        arm_#_lower arm_#_upper 50 145 0, leg_#_upper base 10 95 0, leg_#_lower leg_#_upper 10 48 0",
    parts: "base back skull arm_#_upper arm_#_lower - leg_#_upper leg_#_lower -",
};

pub const DOG: Family = Family {
    sides: ["L", "R"],
    joints: "hips - 0 55 -25, back hips 0 57 0, chest back 0 55 20, neck chest 0 60 32, head neck 0 70 42, tail1 hips 0 56 -35,
        tail2 tail1 0 52 -55, front1.# chest 8 50 24, front2.# front1.# 8 28 21, front3.# front2.# 8 6 23, front4.# front3.# 8 1 28,
        hind1.# hips 8 52 -27, hind2.# hind1.# 8 32 -20, hind3.# hind2.# 8 15 -32, hind4.# hind3.# 8 2 -29",
    parts: "hips chest head front1.# front2.# front3.# hind1.# hind2.# hind3.#",
};

pub const PEOPLE: [Family; 8] = [MIXAMO, UNREAL, RIGIFY, RIGIFY_WHOLE, BIPED, CHARACTER_CREATOR, MMD, CMU];

impl Family {
    /// With a vertex on each joint that moves skin.
    pub fn model(self) -> Model {
        self.shaped(|place| place)
    }

    /// The same with each joint somewhere else.
    pub fn shaped(self, reshape: impl Fn(Vec3) -> Vec3) -> Model {
        let mut joints: Vec<(String, Option<usize>, Vec3, bool)> = Vec::new();
        for line in self.joints.split(',') {
            let [name, parent, x, y, z] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let place = Vec3::from_array([x, y, z].map(|it| it.parse::<f32>().unwrap() / 100.0));
            for (side, sign) in
                self.sides.into_iter().zip([1.0, -1.0]).take(1 + usize::from(name.contains('#')))
            {
                let parent = joints.iter().position(|joint| joint.0 == parent.replace('#', side));
                let place = reshape(place * vec3(sign, 1.0, 1.0));
                joints.push((
                    name.trim_start_matches('!').replace('#', side),
                    parent,
                    place,
                    !name.starts_with('!'),
                ));
            }
        }
        let rests = joints.iter().map(|(name, parent, place, _)| {
            let translation = *place - parent.map_or(Vec3::ZERO, |parent| joints[parent].2);
            (name, *parent, Transform { translation, ..Transform::IDENTITY })
        });
        let mut model = Model::new(Skeleton::new(rests).unwrap(), Vec::new()).unwrap();
        let mut mesh = Mesh::default();
        for (joint, &(_, _, place, _)) in joints.iter().enumerate().filter(|(_, joint)| joint.3) {
            // A head has more skin than what hangs from it.
            let count = if joints[joint].0 == self.parts.split(' ').nth(2).unwrap() { 8 } else { 1 };
            mesh.positions.extend([place].repeat(count));
            mesh.joints.extend([[mesh.bindings.len() as u16; 4]].repeat(count));
            mesh.weights.extend([[1.0, 0.0, 0.0, 0.0]].repeat(count));
            mesh.bindings.push(Binding { joint, inverse_bind: Mat4::from_translation(-place) });
        }
        model.meshes.push(mesh);
        model
    }

    /// As a file of clips has it: without a mesh, and with one clip.
    pub fn moving(self, name: &str, keys: &[Keys]) -> Model {
        let mut model = self.model();
        model.meshes.clear();
        model.clips.push(clip(&model, name, keys));
        model
    }
}

/// The keys of one joint, spread evenly over a second.
pub enum Keys<'a> {
    /// In metres from its place at rest.
    Shift(&'a str, Vec<Vec3>),
    /// In degrees about an axis.
    Turn(&'a str, Vec3, Vec<f32>),
}

pub fn clip(model: &Model, name: &str, keys: &[Keys]) -> SourceClip {
    fn timed<T, U>(values: &[T], value: impl Fn(&T) -> U) -> Vec<(f32, U)> {
        values
            .iter()
            .enumerate()
            .map(|(key, it)| (key as f32 / (values.len() - 1) as f32, value(it)))
            .collect()
    }
    let find = |name: &str| model.skeleton.find(name).unwrap();
    let track = |keys: &Keys| match keys {
        Keys::Shift(name, shifts) => {
            let rest = model.skeleton.rest_pose().joint(find(name)).translation;
            Track::translation(find(name), &timed(shifts, |&shift| rest + shift))
        }
        Keys::Turn(name, axis, degrees) => {
            Track::rotation(find(name), &timed(degrees, |it| Quat::from_axis_angle(*axis, it.to_radians())))
        }
    };
    SourceClip::new(name, keys.iter().map(track).collect()).unwrap()
}

/// A joint's place and rotation in model space.
pub fn place(model: &Model, clip: &SourceClip, joint: &str, time: f32) -> (Vec3, Quat) {
    let mut pose = Pose::default();
    clip.sample(&model.skeleton, time, &mut pose);
    let matrix = pose.model_transform(&model.skeleton, model.skeleton.find(joint).unwrap());
    (matrix.translation.into(), matrix.to_scale_rotation_translation().1)
}
