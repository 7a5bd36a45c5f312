//! Moving a joint's travel out of the pose and into the character's own transform.
//!
//! Root motion times the compressed pose puts every joint where the source has it. The one exception is
//! ancestors of the chosen joint that never move, such as a fixed root above travelling hips: they
//! come along with the character, since a parent and child that cancel out would not blend.
//!
//! The joint is held where the source's first key has it, even in a trimmed clip, so that pieces cut
//! from one take all stand on the same spot and face the same way.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec3};
use limber_pose::{Pose, Skeleton, Transform};

use super::RootSettings;
use super::knots::knots;
use crate::anatomy::rig;
use crate::anatomy::rig::has_even_scale;
use crate::model::track::Limit;
use crate::{Model, SourceClip, Track};

/// The path has at least this many samples a second, up to [`MOST_STEPS_PER_KEY`].
const PATH_RATE: f32 = 60.0;
const MOST_STEPS_PER_KEY: f32 = 256.0;
/// Metres or radians, relative to the whole, by which a path may bend and still count as straight.
const STRAIGHT: f32 = 1e-6;
/// The squared cosine of half the tilt, 120 degrees, beyond which a joint has no meaningful yaw.
const UPSIDE_DOWN: f32 = 0.25;

/// Hips swing about the vertical by up to this many radians, 30 degrees, without the character turning.
const SWAY: f32 = PI / 6.0;

/// They sway to the side of a straight path by up to this share of the skeleton's size.
const SIDE_SWAY: f32 = 0.04;

/// A joint is away from its rest by more than this share of the skeleton's size, or so many radians.
const AWAY: f32 = 0.01;

/// A time in the source, with how far the character has moved and turned since the first key.
type PathPoint = (f32, Vec3, f32);

pub(super) struct RootMotion {
    path: Vec<PathPoint>,
    /// The joints to move back, each with its parent's fixed transform in model space.
    carriers: Vec<(usize, Transform)>,
}

impl RootMotion {
    /// `None` if the joint goes nowhere.
    pub fn extract(
        skeleton: &Skeleton,
        clip: &SourceClip,
        (settings, at_rest): (RootSettings, bool),
        start: f32,
        end: f32,
    ) -> Option<Self> {
        let chain = Chain::new(skeleton, clip, settings.joint);
        let home = if at_rest { chain.at_rest() } else { chain.place(0.0, Limit::After) };
        let mut path = chain.path(settings, home, rig::is_raised(skeleton, settings.joint), start, end);
        if settings.steady && rig::is_raised(skeleton, settings.joint) {
            straighten(&mut path, SIDE_SWAY * rig::size(skeleton));
            level(&mut path);
        }
        let value = |(_, position, yaw): PathPoint| position.extend(yaw);
        let (first, last) = (value(path[0]), value(path[path.len() - 1]));
        let extent = first.abs().max(last.abs()).max_element();
        let is_on_line = |&point: &PathPoint| {
            let share = if end > start { (point.0 - start) / (end - start) } else { 0.0 };
            value(point).abs_diff_eq(first.lerp(last, share), STRAIGHT * extent.max(1.0))
        };
        if path.iter().all(is_on_line) {
            if extent <= STRAIGHT {
                return None;
            }
            path = vec![path[0], path[path.len() - 1]];
        }
        Some(Self { path, carriers: chain.carriers(skeleton) })
    }

    pub fn path(&self) -> &[PathPoint] {
        &self.path
    }

    /// Takes out just what the root track will put back, so the track's own rate costs no accuracy.
    pub fn remove_from(&self, pose: &mut Pose, time: f32, limit: Limit) {
        let (position, yaw) = self.at(time, limit);
        let unturn = Quat::from_rotation_y(-yaw);
        for &(joint, parent) in &self.carriers {
            let mut local = pose.joint(joint);
            let to_parent = parent.rotation.inverse();
            let placed = unturn * ((parent * local).translation - position);
            local.translation = to_parent * (placed - parent.translation) / parent.scale;
            local.rotation = (to_parent * unturn * parent.rotation * local.rotation).normalize();
            pose.set_joint(joint, local);
        }
    }

    fn at(&self, time: f32, limit: Limit) -> (Vec3, f32) {
        let next =
            self.path.partition_point(|point| point.0 < time || (point.0 == time && limit == Limit::After));
        let (from, to) = (self.path[next.saturating_sub(1)], self.path[next.min(self.path.len() - 1)]);
        let share = if to.0 > from.0 { (time - from.0) / (to.0 - from.0) } else { 0.0 };
        (from.1 + (to.1 - from.1) * share, from.2 + (to.2 - from.2) * share)
    }
}

/// The chosen joint and its ancestors, from the top down.
struct Chain<'a>(Vec<Link<'a>>);

struct Link<'a> {
    joint: usize,
    rest: Transform,
    tracks: Vec<&'a Track>,
}

impl Link<'_> {
    fn local(&self, time: f32, limit: Limit) -> Transform {
        let mut local = self.rest;
        for track in &self.tracks {
            track.apply(time, limit, &mut local);
        }
        local
    }
}

impl<'a> Chain<'a> {
    fn new(skeleton: &Skeleton, clip: &'a SourceClip, joint: usize) -> Self {
        let mut links: Vec<Link> = std::iter::successors(Some(joint), |&joint| skeleton.parent(joint))
            .map(|joint| Link { joint, rest: skeleton.rest_pose().joint(joint), tracks: Vec::new() })
            .collect();
        links.reverse();
        for track in clip.tracks() {
            if let Ok(link) = links.binary_search_by_key(&track.joint(), |link| link.joint) {
                links[link].tracks.push(track);
            }
        }
        Self(links)
    }

    /// The chosen joint's position and rotation in model space.
    fn place(&self, time: f32, limit: Limit) -> (Vec3, Quat) {
        composed(self.0.iter().map(|link| link.local(time, limit)))
    }

    fn at_rest(&self) -> (Vec3, Quat) {
        composed(self.0.iter().map(|link| link.rest))
    }

    fn path(
        &self,
        settings: RootSettings,
        home: (Vec3, Quat),
        sways: bool,
        start: f32,
        end: f32,
    ) -> Vec<PathPoint> {
        let mut moments = vec![(0.0, Limit::After), (start, Limit::After)];
        let tracks = self.0.iter().flat_map(|link| link.tracks.iter().copied());
        for [from, to] in knots(tracks, start, end).array_windows() {
            let length = to.time - from.time;
            let steps = (length * PATH_RATE - 0.01).ceil().min(MOST_STEPS_PER_KEY);
            let inner = (1..steps as usize).map(|step| from.time + length * step as f32 / steps);
            moments.extend(inner.map(|time| (time, Limit::After)));
            moments.extend(to.limits().iter().map(|&limit| (to.time, limit)));
        }
        let places: Vec<_> = moments.iter().map(|&(time, limit)| self.place(time, limit)).collect();
        let mut yaws = if settings.yaw { yaws(&places, home.1) } else { vec![0.0; places.len()] };
        if sways && end > start {
            steady(&mut yaws[1..], moments[1..].iter().map(|&(time, _)| (time - start) / (end - start)));
        }
        let axes = if settings.height { Vec3::ONE } else { Vec3::new(1.0, 0.0, 1.0) };
        // The joint stays above the spot where it starts, even off the origin, so that loops close.
        let point = |index: usize| {
            let home = Quat::from_rotation_y(yaws[index]) * home.0.with_y(places[0].0.y);
            (moments[index].0, (places[index].0 - home) * axes, yaws[index])
        };
        (1..places.len()).map(point).collect()
    }

    /// The joints that hang directly from the scene or from the fixed top of the chain.
    fn carriers(&self, skeleton: &Skeleton) -> Vec<(usize, Transform)> {
        let mut fixed = vec![None; skeleton.len()];
        let mut model = Transform::IDENTITY;
        for link in &self.0[..self.0.len() - 1] {
            let local = link.local(0.0, Limit::After);
            // Under an uneven scale, undoing a turn would need shear.
            if !has_even_scale(local) || !link.tracks.iter().all(|track| track.is_constant()) {
                break;
            }
            model = model * local;
            fixed[link.joint] = Some(model);
        }
        let parent = |joint| skeleton.parent(joint).map_or(Some(Transform::IDENTITY), |parent| fixed[parent]);
        let moving = (0..skeleton.len()).filter(|&joint| fixed[joint].is_none());
        moving.filter_map(|joint| Some((joint, parent(joint)?))).collect()
    }
}

/// Makes the yaws run evenly from the first to the last, if they only sway about that line. Sway that became
/// root motion would send a character off course whenever a cycle is entered in its middle.
fn steady(yaws: &mut [f32], shares: impl Iterator<Item = f32>) {
    let (first, last) = (yaws[0], yaws[yaws.len() - 1]);
    let line: Vec<f32> = shares.map(|share| first + (last - first) * share).collect();
    if yaws.iter().zip(&line).all(|(yaw, even)| (yaw - even).abs() < SWAY) {
        yaws.copy_from_slice(&line);
    }
}

/// Takes the sway out of a path that otherwise runs straight. Its pace along the way stays.
fn straighten(path: &mut [PathPoint], sway: f32) {
    let (first, last) = (path[0], path[path.len() - 1]);
    let Some(side) = (last.1 - first.1).cross(Vec3::Y).try_normalize() else { return };
    let aside = |point: &PathPoint| (point.1 - first.1).dot(side);
    if path.iter().all(|point| aside(point).abs() < sway && point.2 == first.2) {
        path.iter_mut().for_each(|point| point.1 -= side * aside(point));
    }
}

/// Makes a path's height go one way, so that a crouch before a jump does not take the character into the floor.
fn level(path: &mut [PathPoint]) {
    let (first, last) = (path[0].1.y, path[path.len() - 1].1.y);
    let mut height = first.min(last);
    let mut raise = |point: &mut PathPoint| {
        height = point.1.y.clamp(height, first.max(last));
        point.1.y = height;
    };
    if last >= first {
        path.iter_mut().for_each(&mut raise)
    } else {
        path.iter_mut().rev().for_each(&mut raise)
    }
}

fn composed(locals: impl Iterator<Item = Transform>) -> (Vec3, Quat) {
    let model = locals.fold(Affine3A::IDENTITY, |parent, local| parent * local.to_affine());
    let (_, rotation, position) = model.to_scale_rotation_translation();
    (position, rotation.normalize())
}

impl Model {
    /// Whether a clip's first key has a joint elsewhere on the ground than it rests, or turned another way.
    pub fn starts_away(&self, clip: &SourceClip, joint: usize) -> bool {
        let chain = Chain::new(&self.skeleton, clip, joint);
        let (first, rest) = (chain.place(0.0, Limit::After), chain.at_rest());
        let away = (first.0 - rest.0).with_y(0.0).length() / rig::size(&self.skeleton);
        away > AWAY || yaws(&[rest, first], rest.1)[1].abs() > AWAY
    }
}

/// How far each place but the first has turned about the vertical from `home`, counting whole turns. Where the
/// joint is upside down, as in a somersault, the yaw goes straight from the value before to that after.
fn yaws(places: &[(Vec3, Quat)], home: Quat) -> Vec<f32> {
    let from_home = home.inverse();
    let mut yaws = vec![0.0; places.len()];
    let mut known = 0;
    for index in 1..places.len() {
        let turn = places[index].1 * from_home;
        let before = yaws[known];
        yaws[index] = before;
        if turn.y * turn.y + turn.w * turn.w >= UPSIDE_DOWN {
            let wrapped = 2.0 * turn.y.atan2(turn.w);
            let yaw = wrapped - ((wrapped - before + PI) / TAU).floor() * TAU;
            for (step, between) in yaws[known..index].iter_mut().enumerate() {
                *between = before + (yaw - before) * step as f32 / (index - known) as f32;
            }
            (yaws[index], known) = (yaw, index);
        }
    }
    yaws
}
