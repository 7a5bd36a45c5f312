//! How each joint of a character follows a file's skeleton, and the tracks that come of it.

use glam::{Affine3A, Quat, Vec3};
use limber_pose::{Pose, Skeleton, Transform};

use crate::anatomy::posture::{Biped, Placed};
use crate::compress::knots::knots;
use crate::model::track::Limit;
use crate::{Interpolation, Property, SourceClip, Track};

/// Between keys further apart than this many seconds, frames are added at [`RATE`].
const SPARSE: f32 = 1.0 / 20.0;
const RATE: f32 = 60.0;
/// The most frames times joints. A clip that needs more could not be compressed, and is sampled more coarsely.
const MOST_TRANSFORMS: usize = 1 << 25;
const GROUND_PLANE: Vec3 = Vec3::new(1.0, 0.0, 1.0);

pub(super) struct Rules {
    /// The character's.
    pub skeleton: Skeleton,
    /// What the character holds where no rule moves it.
    pub base: Pose,
    pub joints: Vec<Rule>,
    /// From the file's space to the character's.
    pub turn: Quat,
    pub scale: f32,
    pub ground_contact: Option<GroundContact>,
    /// Whether joints that follow another grow and shrink with it.
    pub scales: bool,
}

/// What keeps a character that walks on the ground.
pub(super) struct GroundContact {
    pub ours: Biped,
    pub theirs: Biped,
    /// The height of the character's ankle above that of the file's, once scaled.
    pub rise: f32,
    /// Motion capture starts anywhere on its stage. A clip that starts further out is moved to the origin.
    pub furthest_start: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Rule {
    Rest,
    /// Takes the joint's tracks as they are, with offsets in this unit.
    Copy {
        joint: usize,
        unit: f32,
    },
    /// Has the joint's rotation in model space, times `offset`.
    Follow {
        joint: usize,
        offset: Quat,
        position: Position,
    },
    /// Travels over the ground with these joints. It keeps a rig's controls near the body.
    Escort {
        thighs: [usize; 2],
    },
}

#[derive(Clone, Copy)]
pub(super) enum Position {
    /// Keeps its bone's length.
    Fixed,
    /// Where its counterpart is in model space, plus this.
    Free(Vec3),
    /// Slides as far as its counterpart does from this offset.
    Slid(Vec3),
    /// So that `to_crotch`, in its own axes, is at the point between the file's `thighs`.
    Hips { thighs: [usize; 2], to_crotch: Vec3 },
    /// At an offset in the axes of another of the character's joints.
    Attached { to: usize, offset: Vec3 },
}

/// The file's skeleton at one moment.
struct Source<'a> {
    skeleton: &'a Skeleton,
    pose: Pose,
    placed: Placed,
    /// The point of the file's space that becomes the origin.
    origin: Vec3,
    /// How much higher than the file's the character's hips go.
    lift: f32,
}

impl Source<'_> {
    fn between(&self, [one, other]: [usize; 2]) -> Vec3 {
        self.placed.position(one).midpoint(self.placed.position(other)) - self.origin
    }
}

impl Rules {
    pub fn tracks(&self, skeleton: &Skeleton, clip: &SourceClip) -> Vec<Track> {
        let mut tracks = self.copied(skeleton, clip);
        tracks.extend(self.sampled(skeleton, clip));
        tracks.retain(|track| !track.holds(self.skeleton.rest_pose().joint(track.joint)));
        tracks.sort_by_key(Track::joint);
        tracks
    }

    fn copied(&self, skeleton: &Skeleton, clip: &SourceClip) -> Vec<Track> {
        let mut by_joint = vec![Vec::new(); skeleton.len()];
        clip.tracks().iter().for_each(|track| by_joint[track.joint].push(track));
        let mut tracks = Vec::new();
        for (ours, rule) in self.joints.iter().enumerate() {
            let &Rule::Copy { joint, unit } = rule else { continue };
            // What a clip does not animate rests as its own file has it.
            let held = [Property::Rotation, Property::Scale].into_iter().filter_map(|property| {
                let value = property.of(skeleton.rest_pose().joint(joint));
                (!by_joint[joint].iter().any(|track| track.property == property))
                    .then(|| Track::new(joint, property, Interpolation::Linear, vec![0.0], vec![value]))
            });
            for mut track in by_joint[joint].iter().map(|&track| track.clone()).chain(held) {
                if track.property == Property::Translation {
                    track.map_values(|value| value * unit, Vec3::ZERO);
                }
                tracks.push(Track { joint: ours, ..track });
            }
        }
        tracks
    }

    fn sampled(&self, skeleton: &Skeleton, clip: &SourceClip) -> Vec<Track> {
        let mut tracks = Vec::new();
        for (joint, rule) in self.joints.iter().enumerate() {
            let changes = |property: &Property| match (rule, property) {
                (Rule::Copy { .. }, _) => false,
                (Rule::Follow { .. }, Property::Rotation) | (Rule::Escort { .. }, Property::Translation) => {
                    true
                }
                (Rule::Follow { position, .. }, Property::Translation)
                    if !matches!(position, Position::Fixed) =>
                {
                    true
                }
                (Rule::Follow { .. }, Property::Scale) if self.scales => true,
                _ => {
                    property.of(self.base.joint(joint)) != property.of(self.skeleton.rest_pose().joint(joint))
                }
            };
            let empty = |property| Track::new(joint, property, Interpolation::Linear, Vec::new(), Vec::new());
            tracks.extend(Property::ALL.into_iter().filter(changes).map(empty));
        }
        let mut source = Source {
            skeleton,
            pose: Pose::default(),
            placed: Placed::default(),
            origin: Vec3::ZERO,
            lift: 0.0,
        };
        let (mut pose, mut placed) = (self.base.clone(), Placed::default());
        for (index, (time, limit)) in
            moments(clip, skeleton.len().max(self.joints.len())).into_iter().enumerate()
        {
            clip.sample_limit(skeleton, time, limit, &mut source.pose);
            source.placed.set(skeleton, &source.pose, self.turn);
            if let Some(ground_contact) = self.ground_contact.as_ref().filter(|_| index == 0) {
                let start = ground_contact.theirs.crotch(&source.placed) * GROUND_PLANE;
                source.origin =
                    if start.length() > ground_contact.furthest_start { start } else { Vec3::ZERO };
            }
            source.lift = 0.0;
            self.pose(&source, &mut pose, &mut placed);
            // Thighs, shins and hips differ in more than scale, so it is the lower foot that sets the height.
            if let Some(GroundContact { ours, theirs, rise, .. }) = &self.ground_contact {
                source.lift =
                    theirs.lower_ankle(&source.placed) * self.scale + rise - ours.lower_ankle(&placed);
                self.pose(&source, &mut pose, &mut placed);
            }
            for track in &mut tracks {
                track.times.push(time);
                track.values.push(track.property.of(pose.joint(track.joint)));
            }
        }
        tracks
    }

    fn pose(&self, source: &Source, pose: &mut Pose, placed: &mut Placed) {
        placed.matrices.clear();
        placed.rotations.clear();
        for (joint, &rule) in self.joints.iter().enumerate() {
            let (matrix, rotation) = placed.of(self.skeleton.parent(joint), Quat::IDENTITY);
            let local = self.local(rule, self.base.joint(joint), source, matrix, rotation);
            pose.set_joint(joint, local);
            placed.matrices.push(matrix * local.to_affine());
            placed.rotations.push((rotation * local.rotation).normalize());
        }
        // What a joint is attached to may come after it.
        for (joint, rule) in self.joints.iter().enumerate() {
            if let &Rule::Follow { position: Position::Attached { to, offset }, .. } = rule {
                let parent = placed.of(self.skeleton.parent(joint), Quat::IDENTITY).0;
                let mut local = pose.joint(joint);
                move_to(&mut local, parent, placed.position(to) + placed.rotations[to] * offset);
                pose.set_joint(joint, local);
                placed.set(&self.skeleton, pose, Quat::IDENTITY);
            }
        }
    }

    /// A joint's transform under a parent with this matrix and rotation.
    fn local(
        &self,
        rule: Rule,
        mut local: Transform,
        source: &Source,
        parent: Affine3A,
        turned: Quat,
    ) -> Transform {
        let at_base = parent.transform_point3(local.translation);
        match rule {
            Rule::Rest => {}
            Rule::Copy { joint, unit } => {
                local = source.pose.joint(joint);
                local.translation *= unit;
            }
            Rule::Escort { thighs } => {
                move_to(&mut local, parent, at_base + source.between(thighs) * GROUND_PLANE * self.scale)
            }
            Rule::Follow { joint, offset, position } => {
                let rotation = source.placed.rotations[joint] * offset;
                local.rotation = (turned.inverse() * rotation).normalize();
                let growth = source.pose.joint(joint).scale / source.skeleton.rest_pose().joint(joint).scale;
                local.scale *= if self.scales && growth.is_finite() { growth } else { Vec3::ONE };
                let point = match position {
                    Position::Fixed | Position::Attached { .. } => return local,
                    Position::Free(shift) => source.between([joint; 2]) * self.scale + shift,
                    Position::Slid(from) => {
                        let above = source.placed.of(source.skeleton.parent(joint), self.turn).0;
                        at_base
                            + above.transform_vector3(source.pose.joint(joint).translation - from)
                                * self.scale
                    }
                    Position::Hips { thighs, to_crotch } => {
                        source.between(thighs) * self.scale + Vec3::Y * source.lift - rotation * to_crotch
                    }
                };
                move_to(&mut local, parent, point);
            }
        }
        local
    }
}

/// Under a parent that is scaled to nothing, a joint stays as it is.
fn move_to(local: &mut Transform, parent: Affine3A, point: Vec3) {
    let translation = parent.inverse().transform_point3(point);
    if translation.is_finite() {
        local.translation = translation;
    }
}

/// The clip's keys, both sides of each jump, and frames between keys that are far apart.
fn moments(clip: &SourceClip, joints: usize) -> Vec<(f32, Limit)> {
    let most = MOST_TRANSFORMS / joints.max(8);
    let mut moments = vec![(0.0, Limit::After)];
    for [from, to] in knots(clip.tracks().iter(), 0.0, clip.duration).array_windows() {
        let length = to.time - from.time;
        let steps = if length > SPARSE { (length * RATE).ceil() } else { 1.0 };
        moments
            .extend((1..steps as usize).map(|step| (from.time + length * step as f32 / steps, Limit::After)));
        moments.extend(to.limits().iter().map(|&limit| (to.time, limit)));
    }
    if moments.len() > most {
        return (0..most)
            .map(|step| (clip.duration * (step as f32 / (most - 1) as f32), Limit::After))
            .collect();
    }
    moments
}
