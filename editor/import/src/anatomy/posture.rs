//! How a two-legged body stands: which way is up, which way it faces, and how high the ground is.

use glam::{Affine3A, Mat3, Quat, Vec3};
use limber_pose::{Pose, Skeleton, Transform};

use crate::model::body::Landmark;
use crate::{Axis, BodyMap, BodyPart, Limb, Model};

/// The cosine of the widest angle between the torso and a leg's line in a body that stands: 35 degrees.
const STRAIGHT: f32 = 0.82;
/// The cosine of the angle within which a direction is taken to be an axis: 20 degrees.
const ON_AXIS: f32 = 0.94;
/// About how many poses of a model's clips are looked at.
const SAMPLES: usize = 240;
/// How high the ankle of a body on the ground can be, in leg lengths.
const ANKLE: std::ops::Range<f32> = -0.03..0.5;

/// A pose in model space.
#[derive(Clone, Default)]
pub(crate) struct Placed {
    pub matrices: Vec<Affine3A>,
    /// The products of the local rotations, which no scale disturbs.
    pub rotations: Vec<Quat>,
}

impl Placed {
    pub fn new(skeleton: &Skeleton, pose: &Pose, turn: Quat) -> Self {
        let mut placed = Self::default();
        placed.set(skeleton, pose, turn);
        placed
    }

    pub fn set(&mut self, skeleton: &Skeleton, pose: &Pose, turn: Quat) {
        self.matrices.clear();
        self.rotations.clear();
        for (joint, local) in pose.iter().enumerate() {
            let (matrix, rotation) = self.of(skeleton.parent(joint), turn);
            self.matrices.push(matrix * local.to_affine());
            self.rotations.push((rotation * local.rotation).normalize());
        }
    }

    /// A joint's matrix and rotation, or those of a scene that is turned by `turn`.
    pub fn of(&self, joint: Option<usize>, turn: Quat) -> (Affine3A, Quat) {
        joint.map_or((Affine3A::from_quat(turn), turn), |joint| (self.matrices[joint], self.rotations[joint]))
    }

    pub fn position(&self, joint: usize) -> Vec3 {
        self.matrices[joint].translation.into()
    }

    pub fn point(&self, landmark: Landmark) -> Vec3 {
        self.matrices[landmark.joint].transform_point3(landmark.offset)
    }

    /// A limb's two bones, from the top.
    pub fn bones(&self, limb: &Limb) -> [Vec3; 2] {
        let [start, middle, end] = limb.points.map(|point| self.point(point));
        [middle - start, end - middle]
    }

    pub fn length(&self, limb: &Limb) -> f32 {
        self.bones(limb).map(Vec3::length).iter().sum()
    }

    pub fn direction(&self, from: usize, to: usize) -> Vec3 {
        (self.position(to) - self.position(from)).normalize_or_zero()
    }
}

impl BodyMap {
    /// The mean length of a biped's legs at rest, from the hip to the ankle.
    pub fn leg_length(&self) -> Option<f32> {
        let rest = Placed::new(&self.skeleton, self.skeleton.rest_pose(), Quat::IDENTITY);
        Some(Biped::of(self)?.leg_length(&rest))
    }
}

/// The joints that posture is judged by. Each pair is the left, then the right.
#[derive(Clone, Copy)]
pub(crate) struct Biped {
    pub hips: usize,
    pub legs: [Limb; 2],
    pub arms: [Option<Limb>; 2],
    /// The shoulders, or else the head twice.
    tops: [usize; 2],
    on_four_legs: bool,
}

impl Biped {
    pub fn of(body: &BodyMap) -> Option<Self> {
        let shoulders = body.arms[0].zip(body.arms[1]).map(|(left, right)| [left.upper, right.upper]);
        let tops = shoulders.or(body.joint(BodyPart::Head).map(|head| [head; 2]))?;
        Some(Self {
            hips: body.joint(BodyPart::Hips)?,
            legs: [body.legs[0]?, body.legs[1]?],
            arms: body.arms,
            tops,
            on_four_legs: body.on_four_legs,
        })
    }

    /// The point between the thighs.
    pub fn crotch(&self, pose: &Placed) -> Vec3 {
        pose.position(self.legs[0].upper).midpoint(pose.position(self.legs[1].upper))
    }

    pub fn leg_length(&self, pose: &Placed) -> f32 {
        pose.length(&self.legs[0]).midpoint(pose.length(&self.legs[1]))
    }

    fn torso(&self, pose: &Placed) -> Vec3 {
        (pose.position(self.tops[0]).midpoint(pose.position(self.tops[1])) - self.crotch(pose))
            .normalize_or_zero()
    }

    /// Whether both feet are under the torso, however the knees bend.
    fn is_straight(&self, pose: &Placed) -> bool {
        let down = |leg: &Limb| pose.bones(leg).iter().sum::<Vec3>().normalize_or_zero();
        self.legs.iter().all(|leg| -down(leg).dot(self.torso(pose)) > STRAIGHT)
    }

    /// 1 where the torso and all four leg bones are in line.
    fn straightness(&self, pose: &Placed) -> f32 {
        let bones = self.legs.iter().flat_map(|leg| pose.bones(leg));
        bones.map(|bone| -bone.normalize_or_zero().dot(self.torso(pose))).fold(1.0, f32::min)
    }

    /// The rotation that turns an upright body facing +Z into this one. A slight lean is the body's own.
    pub fn frame(&self, pose: &Placed) -> Quat {
        let torso = self.torso(pose).normalize_or(Vec3::Y);
        let axis = Axis::nearest(torso).vector();
        let up = if axis.dot(torso) > ON_AXIS { axis } else { torso };
        let left = pose.direction(self.legs[1].upper, self.legs[0].upper).reject_from_normalized(up);
        let left = left.normalize_or(up.any_orthonormal_vector());
        Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).normalize()
    }

    /// Poses from all over a model's clips in which the body is straight, and how many were looked at.
    fn straight_poses(&self, model: &Model, turn: Quat) -> (Vec<(Pose, Placed)>, usize) {
        let clips = model.clips.iter().step_by(model.clips.len().div_ceil(SAMPLES).max(1));
        let each = (SAMPLES / model.clips.len().max(1)).max(1);
        let moments = clips.flat_map(|clip| (0..each).map(move |step| (clip, step as f32 / each as f32)));
        let mut seen = 0;
        let poses = moments.filter_map(|(clip, share)| {
            let mut pose = Pose::default();
            clip.sample(&model.skeleton, clip.duration * share, &mut pose);
            let placed = Placed::new(&model.skeleton, &pose, turn);
            seen += 1;
            self.is_straight(&placed).then_some((pose, placed))
        });
        (poses.collect(), seen)
    }

    /// A pose in which the body stands straight: the rest pose, unless that is a heap of bones or a stray
    /// frame, as in some motion capture. `None` for a body that rarely stands, such as one on all fours.
    pub fn standing_pose(&self, model: &Model) -> Option<Pose> {
        let rest = model.skeleton.rest_pose();
        if self.straightness(&Placed::new(&model.skeleton, rest, Quat::IDENTITY)) > STRAIGHT {
            return Some(rest.clone());
        }
        let (mut poses, seen) = self.straight_poses(model, Quat::IDENTITY);
        let at_rest = Placed::new(&model.skeleton, rest, Quat::IDENTITY);
        poses.extend(self.is_straight(&at_rest).then(|| (rest.clone(), at_rest)));
        let is_usual = 10 * poses.len() >= seen;
        let best =
            poses.into_iter().max_by(|a, b| self.straightness(&a.1).total_cmp(&self.straightness(&b.1)));
        best.filter(|_| is_usual).map(|(pose, _)| pose)
    }

    /// Whether the rest pose, turned by `turn`, stands on the ground at the origin, as a rigger leaves it.
    pub fn rests_on_the_ground(&self, model: &Model, turn: Quat) -> bool {
        let rest = Placed::new(&model.skeleton, model.skeleton.rest_pose(), turn);
        let leg = self.leg_length(&rest);
        let ankle = self.lower_ankle(&rest) / leg;
        self.straightness(&rest) > STRAIGHT
            && self.crotch(&rest).x.abs().min(self.crotch(&rest).z.abs()) < 0.005 * leg
            && ANKLE.contains(&ankle)
    }

    /// Whether the file is motion capture, which starts anywhere on its stage and facing any way.
    pub fn is_capture(&self, model: &Model, turn: Quat) -> bool {
        let starts_far_out = || {
            let [clip] = &model.clips[..] else { return false };
            let mut pose = Pose::default();
            clip.sample(&model.skeleton, 0.0, &mut pose);
            let first = Placed::new(&model.skeleton, &pose, turn);
            model.meshes.is_empty()
                && self.crotch(&first).with_y(0.0).length() > 1.5 * self.leg_length(&first)
        };
        model.is_capture || !self.rests_on_the_ground(model, turn) || starts_far_out()
    }

    pub fn lower_ankle(&self, pose: &Placed) -> f32 {
        pose.point(self.legs[0].points[2]).y.min(pose.point(self.legs[1].points[2]).y)
    }

    /// For some points of the left and the right foot, their height on the ground as the clips show it, in a scene
    /// turned by `turn`. `None` where the rest pose shows it, or no clip does.
    pub fn heights_on_the_ground(
        &self,
        model: &Model,
        turn: Quat,
        points: &[[Landmark; 2]],
    ) -> Option<Vec<f32>> {
        if self.on_four_legs || self.rests_on_the_ground(model, turn) {
            return None;
        }
        let poses = self.straight_poses(model, turn).0;
        let height = |&[left, right]: &[Landmark; 2]| {
            let mut heights: Vec<f32> =
                poses.iter().map(|(_, it)| it.point(left).y.min(it.point(right).y)).collect();
            heights.sort_by(f32::total_cmp);
            // Jumps raise most of the samples, and glitches lower a few.
            heights.get(heights.len() / 10).copied()
        };
        points.iter().map(height).collect()
    }

    /// The axis that is up where the body stands: in most of its straight poses, or else at rest.
    pub fn up_axis(&self, model: &Model) -> Option<Axis> {
        let standing = Placed::new(&model.skeleton, &self.standing_pose(model)?, Quat::IDENTITY);
        let at_rest = Axis::nearest(self.torso(&standing));
        if self.rests_on_the_ground(model, Quat::from_rotation_arc(at_rest.vector(), Vec3::Y)) {
            return Some(at_rest);
        }
        let torsos =
            self.straight_poses(model, Quat::IDENTITY).0.into_iter().map(|(_, pose)| self.torso(&pose));
        Some(torsos.sum::<Vec3>().try_normalize().map_or(at_rest, Axis::nearest))
    }
}

impl Model {
    /// The pose that the body's axes are taken from: the rest pose, unless that of a bare skeleton is a heap of bones.
    /// Then it is a frame in which the body stands straight, over the origin and facing ahead.
    pub fn upright_pose(&self) -> &Pose {
        let found = || {
            let biped = Biped::of(self.body()).filter(|it| !it.on_four_legs && self.meshes.is_empty())?;
            let placed = |pose| Placed::new(&self.skeleton, pose, Quat::IDENTITY);
            if biped.is_straight(&placed(self.skeleton.rest_pose())) {
                return None;
            }
            let standing = biped.standing_pose(self)?;
            let (ahead, crotch) =
                (biped.frame(&placed(&standing)) * Vec3::Z, biped.crotch(&placed(&standing)));
            let rotation = self.body().facing * Quat::from_rotation_y(-ahead.x.atan2(ahead.z));
            let home = Transform { translation: rotation * -crotch.with_y(0.0), rotation, scale: Vec3::ONE };
            let moved =
                |(joint, local)| if self.skeleton.parent(joint).is_none() { home * local } else { local };
            Some(standing.iter().enumerate().map(moved).collect())
        };
        self.body.upright.get_or_init(found).as_ref().unwrap_or(self.skeleton.rest_pose())
    }
}
