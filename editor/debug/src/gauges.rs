//! Gauges of how a character looks in motion. They watch joints in the world, and know nothing of what moves them.

use glam::{Affine3A, Mat4, Vec3, Vec3Swizzles};
use limber_import::{BodyMap, LimbPart, Side};
use limber_runtime::{Pose, Skeleton};

/// A tip is as long as the bone before it, within these shares of the skeleton's size.
const TIP_LENGTHS: [f32; 2] = [0.02, 0.08];

/// Follows a character's joints over its last few frames.
#[derive(Clone, Debug)]
pub struct Gauges {
    /// The joint that each foot stands on.
    feet: Vec<usize>,
    /// The ankles and the toes, each with its height at rest.
    soles: Vec<(usize, f32)>,
    /// Each is a joint, and an offset in that joint's frame. The joints themselves come first.
    points: Vec<(usize, Vec3)>,
    size: f32,
    matrices: Vec<Mat4>,
    /// The latest first, each with the seconds since the one before.
    frames: [(Vec<Vec3>, f32); Self::FRAMES],
}

impl Gauges {
    /// How many frames it remembers.
    pub const FRAMES: usize = 5;

    /// For a body that has not been seen yet.
    pub fn new(body: &BodyMap) -> Self {
        let skeleton = &body.skeleton;
        let mut matrices = vec![Mat4::IDENTITY; skeleton.len()];
        skeleton.rest_pose().model_matrices(skeleton, &mut matrices);
        let at_rest = |joint: usize| matrices[joint].w_axis.truncate();
        let sole = |side: Side| {
            [LimbPart::Toes, LimbPart::Foot].into_iter().filter_map(move |part| body.joint(side.part(part)))
        };
        let shown = || (0..skeleton.len()).filter(|&joint| body.shows[joint]).map(at_rest);
        let extent = shown().fold(Vec3::ZERO, Vec3::max) - shown().fold(Vec3::ZERO, Vec3::min);
        Self {
            feet: Side::BOTH.into_iter().filter_map(|side| sole(side).next()).collect(),
            soles: Side::BOTH.into_iter().flat_map(sole).map(|joint| (joint, at_rest(joint).y)).collect(),
            points: (0..skeleton.len()).map(|joint| (joint, Vec3::ZERO)).collect(),
            size: Some(extent.max_element()).filter(|size| size.is_normal()).unwrap_or(1.0),
            matrices,
            frames: Default::default(),
        }
    }

    /// The same, with two more points beyond each last joint, since a head can snap round without moving any joint.
    pub(crate) fn with_tips(body: &BodyMap) -> Self {
        let (mut gauges, skeleton) = (Self::new(body), &body.skeleton);
        let mut is_last = body.shows.clone();
        for parent in
            (0..skeleton.len()).filter(|&joint| body.shows[joint]).filter_map(|it| skeleton.parent(it))
        {
            is_last[parent] = false;
        }
        let [shortest, longest] = TIP_LENGTHS.map(|share| share * gauges.size);
        for joint in (0..skeleton.len()).filter(|&joint| is_last[joint]) {
            let rest = gauges.matrices[joint];
            let bone =
                skeleton.parent(joint).map(|parent| gauges.matrices[parent].w_axis.distance(rest.w_axis));
            let length = bone.unwrap_or(longest).clamp(shortest, longest);
            let tips = [Vec3::Y, Vec3::Z].map(|axis| rest.inverse().transform_vector3(axis * length));
            gauges.points.extend(tips.into_iter().filter(|tip| tip.is_finite()).map(|tip| (joint, tip)));
        }
        gauges
    }

    /// Watches a point in a joint's frame too, such as a heel. The number that it returns can stand for a joint.
    pub fn add_point(&mut self, joint: usize, offset: Vec3) -> usize {
        self.points.push((joint, offset));
        self.points.len() - 1
    }

    /// The skeleton's greatest extent at rest, in metres.
    pub fn size(&self) -> f32 {
        self.size
    }

    /// Adds a frame that comes `dt` seconds after the last.
    pub fn watch(&mut self, skeleton: &Skeleton, pose: &Pose, world: Affine3A, dt: f32) {
        let mut matrices = std::mem::take(&mut self.matrices);
        pose.model_matrices(skeleton, &mut matrices);
        self.watch_matrices(&matrices, world, dt);
        self.matrices = matrices;
    }

    /// The same, for a pose whose model-space matrices are at hand.
    pub fn watch_matrices(&mut self, matrices: &[Mat4], world: Affine3A, dt: f32) {
        self.frames.rotate_right(1);
        let (points, seconds) = &mut self.frames[0];
        let place = |&(joint, offset): &(usize, Vec3)| {
            world.transform_point3(matrices[joint].transform_point3(offset))
        };
        points.clear();
        points.extend(self.points.iter().map(place));
        *seconds = dt;
    }

    /// Forgets the frames so far.
    pub fn clear(&mut self) {
        self.frames.iter_mut().for_each(|frame| frame.0.clear());
    }

    fn step(&self, point: usize, frames_ago: usize) -> Option<Vec3> {
        Some(*self.frames[frames_ago].0.get(point)? - *self.frames[frames_ago + 1].0.get(point)?)
    }

    fn velocity(&self, point: usize, frames_ago: usize) -> Option<Vec3> {
        Some(self.step(point, frames_ago)? / self.frames[frames_ago].1)
    }

    /// How fast a joint has moved over the ground, in metres a second. It takes two frames.
    pub fn ground_speed(&self, joint: usize) -> Option<f32> {
        Some(self.velocity(joint, 0)?.xz().length())
    }

    /// That of each foot.
    pub fn foot_speeds(&self) -> impl Iterator<Item = f32> {
        self.feet.iter().filter_map(|&foot| self.ground_speed(foot))
    }

    /// That of the slower foot.
    pub fn slide(&self) -> Option<f32> {
        self.foot_speeds().reduce(f32::min)
    }

    /// How far the deepest ankle or toe is below where it rests, in metres. It is negative while all are above that.
    pub fn sink(&self) -> Option<f32> {
        let depth = |&(joint, height): &(usize, f32)| Some(height - self.frames[0].0.get(joint)?.y);
        self.soles.iter().filter_map(depth).reduce(f32::max)
    }

    /// A joint's acceleration, in metres a second squared. It takes three frames.
    pub fn acceleration(&self, joint: usize) -> Option<f32> {
        let seconds = self.frames[0].1.midpoint(self.frames[1].1);
        Some(self.velocity(joint, 0)?.distance(self.velocity(joint, 1)?) / seconds)
    }

    /// The joint with the greatest acceleration, and that.
    pub fn pop(&self) -> Option<(usize, f32)> {
        let acceleration = |joint| Some((joint, self.acceleration(joint)?));
        (0..self.matrices.len()).filter_map(acceleration).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The joints that the feet stand on.
    pub(crate) fn feet(&self) -> &[usize] {
        &self.feet
    }

    /// The joint of each point that it watches.
    pub(crate) fn joints_of_points(&self) -> impl Iterator<Item = usize> {
        self.points.iter().map(|point| point.0)
    }

    /// Where a point is in a pose, in the character's space.
    pub(crate) fn place(&self, point: usize, skeleton: &Skeleton, pose: &Pose) -> Vec3 {
        let (joint, offset) = self.points[point];
        pose.model_transform(skeleton, joint).transform_point3(offset)
    }

    /// Whether a point's [`jump`](Self::jump) may exceed `distance` for each of its frames. Most points' steps hardly
    /// change, and this tells so at a fraction of the cost.
    pub(crate) fn may_jump(&self, point: usize, distance: f32) -> bool {
        let [Some(last), Some(middle), Some(first)] = [1, 2, 3].map(|ago| self.step(point, ago)) else {
            return true;
        };
        let most = last
            .distance_squared(middle)
            .max(last.distance_squared(first))
            .max(middle.distance_squared(first));
        most > distance * distance
    }

    /// How a point has jumped within one or two even frames, which end one frame ago.
    ///
    /// A change of speed is no jump, however sudden: its step lies between the step before and the step after.
    pub(crate) fn jump(&self, point: usize, frames: usize) -> Option<Jump> {
        let (before, after) = (self.step(point, frames + 1)?, self.step(point, 0)?);
        let steps = [self.step(point, 1)?, self.step(point, frames)?];
        let change = after - before;
        let unexplained = |step: Vec3| {
            let share = (step - before).dot(change) / change.length_squared().max(f32::MIN_POSITIVE);
            step - before - change * share.clamp(0.0, 1.0)
        };
        let [second, first] = steps.map(unexplained);
        // The first step alone is the greater in a jump there and back.
        let whole = if frames == 1 { first } else { first + second };
        Some(Jump {
            distance: whole.length().max(first.length()),
            usual: before.length().max(after.length()) * frames as f32,
        })
    }
}

/// In metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    /// How far the point has gone beyond what its movement before and after explains.
    pub distance: f32,
    /// How far that movement takes it in the same time.
    pub usual: f32,
}
