//! Bringing springs from their last pose to this one.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::motion::Tails;
use super::step::{Forces, Frame, Pass, STEP, Step};
use super::{Anchor, Progress, Space, Springs, Workspace};
use crate::Pose;
use crate::ik::{Rig, rotation_of};
use crate::portable;

/// Springs that have not been posed for longer than this many seconds start again, which bounds a pose's work.
const LONGEST_GAP: f64 = 0.3;
/// A pose that is this near to the end of a step, in steps, is at its end.
const SNAP: f32 = 1e-3;
/// The steps that find where chains hang at rest.
const SETTLING_STEPS: usize = 60;
/// The limits of a teleport hold for poses up to this many seconds apart, and grow with a longer time.
const TELEPORT_TIME: f32 = 1.0 / 30.0;

/// What acts on springs from outside.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    /// The character's time, in seconds. Solving twice at one time gives the same pose.
    pub time: f64,
    /// The air's velocity in the world.
    pub wind: Vec3,
}

/// What solving has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The chains moved on.
    Swung = 0,
    /// They moved on as if the character had not jumped to another place.
    Teleported = 1,
    /// They were put at rest, since their last pose was too long ago.
    Restarted = 2,
    /// They had no motion, and were put at rest.
    Started = 3,
}

impl Springs {
    /// Moves the springs on, and gives the pose `weight` of their turns.
    ///
    /// # Panics
    /// If the pose is of another skeleton.
    pub fn solve(
        &self,
        rig: &mut Rig<'_>,
        work: &mut Workspace,
        around: Surroundings,
        weight: f32,
    ) -> Outcome {
        self.read_body(rig, work);
        let forces = Forces::new(rig.world, around.wind);
        let place = match self.space {
            Space::World { .. } => rig.world,
            Space::Joint(joint) => portable::inverse_affine(rig.model(joint)),
        };
        let mut now = Progress { time: around.time, phase: 1.0, place, velocity: Vec3::ZERO };
        let outcome = match work.motion.progress {
            Some(last) if (0.0..=LONGEST_GAP).contains(&(now.time - last.time)) => {
                let seconds = (now.time - last.time) as f32;
                if work.motion.anchors.len() != work.anchors.len()
                    || work.motion.colliders.len() != work.ends.len()
                {
                    work.remember_body();
                }
                let outcome = self.follow_character(work, &last, &mut now, seconds);
                now.phase = self.catch_up(rig, work, &forces, last.phase, seconds / STEP);
                outcome
            }
            last => {
                self.settle(rig, work, &forces);
                if last.is_some() { Outcome::Restarted } else { Outcome::Started }
            }
        };
        self.step(
            rig.pose_mut(),
            work,
            &forces,
            Pass { share: now.phase, weight: Some(weight), ..Pass::WHOLE },
        );
        work.remember_body();
        work.motion.progress = Some(now).filter(|_| work.motion.body_is_finite() && place.is_finite());
        outcome
    }

    fn step(&self, pose: &mut Pose, work: &mut Workspace, forces: &Forces, pass: Pass) {
        work.backend.run(Step { springs: self, pose, work, forces, pass });
    }

    /// Finds where the animation has the anchors and the colliders.
    fn read_body(&self, rig: &Rig<'_>, work: &mut Workspace) {
        let Workspace { body, anchors, ends, .. } = work;
        body.clear();
        for &(joint, parent) in &self.body {
            let local = rig.local(joint).to_affine();
            body.push(parent.map_or(local, |parent| body[parent] * local));
        }
        anchors.clear();
        anchors
            .extend(self.anchors.iter().map(|at| Frame::of(at.map_or(&Affine3A::IDENTITY, |at| &body[at]))));
        ends.clear();
        ends.extend(self.colliders.iter().map(|(joint, collider)| collider.shape.ends(&body[*joint])));
    }

    /// Leaves the tails behind by as much of the character's movement as they feel.
    fn follow_character(
        &self,
        work: &mut Workspace,
        last: &Progress,
        now: &mut Progress,
        seconds: f32,
    ) -> Outcome {
        if last.place == now.place {
            now.velocity = if seconds > 0.0 { Vec3::ZERO } else { last.velocity };
            return Outcome::Swung;
        }
        let inward = portable::inverse(now.place.matrix3);
        let mut back = Affine3A {
            matrix3: inward * last.place.matrix3,
            translation: inward * (last.place.translation - now.place.translation),
        };
        let mut turn = rotation_of(back);
        let is_teleport = !back.is_finite() || self.is_teleport(back.translation, turn, seconds);
        if is_teleport {
            // Standing still for this frame would be a jolt too.
            back = Affine3A::from_translation(-last.velocity * seconds);
            turn = Quat::IDENTITY;
        }
        let velocity = Vec3::from(-back.translation) / seconds;
        now.velocity = if velocity.is_finite() { velocity } else { last.velocity };
        if let Space::World { travel, .. } = self.space {
            back.translation *= travel;
        }
        work.motion.transform(work.backend, back, turn);
        if is_teleport { Outcome::Teleported } else { Outcome::Swung }
    }

    fn is_teleport(&self, moved: Vec3A, turn: Quat, seconds: f32) -> bool {
        let Space::World { teleport_distance, teleport_angle, .. } = self.space else { return false };
        let allowance = (seconds / TELEPORT_TIME).max(1.0);
        let half_angle = (0.5 * teleport_angle * allowance).min(std::f32::consts::PI);
        moved.length() > teleport_distance * allowance || turn.w.abs() < libm::cosf(half_angle) - 1e-6
    }

    /// Takes the whole steps that end before this pose, which is `steps` after the last. Returns its phase.
    fn catch_up(
        &self,
        rig: &mut Rig<'_>,
        work: &mut Workspace,
        forces: &Forces,
        phase: f32,
        steps: f32,
    ) -> f32 {
        let phase = if (0.0..1.0).contains(&phase) { phase } else { 1.0 };
        if steps == 0.0 {
            return phase;
        }
        let mut next = 1.0 - phase;
        if phase == 1.0 {
            work.motion.keep_step();
            next = 1.0;
        }
        while next < steps - SNAP {
            self.step(rig.pose_mut(), work, forces, Pass { moment: next / steps, ..Pass::WHOLE });
            work.motion.keep_step();
            next += 1.0;
        }
        let phase = 1.0 - (next - steps);
        if phase > 1.0 - SNAP { 1.0 } else { phase }
    }

    /// Lets gravity, wind and colliders do their work unseen, so that the first frame does not show it.
    fn settle(&self, rig: &mut Rig<'_>, work: &mut Workspace, forces: &Forces) {
        work.motion.tails.fill(Tails::NOWHERE);
        for _ in 0..SETTLING_STEPS {
            self.step(rig.pose_mut(), work, forces, Pass { settling: true, ..Pass::WHOLE });
            work.motion.keep_step();
        }
        // A second time leaves them without any speed.
        work.motion.keep_step();
    }
}

impl Workspace {
    fn remember_body(&mut self) {
        let anchor = |frame: &Frame| Anchor { position: frame.position, rotation: frame.rotation };
        self.motion.anchors.clear();
        self.motion.anchors.extend(self.anchors.iter().map(anchor));
        self.motion.colliders.clear();
        self.motion.colliders.extend_from_slice(&self.ends);
    }
}

impl Forces {
    /// Gravity grows with the character, as its stiffness does, so a scaled character keeps its look.
    fn new(world: Affine3A, wind: Vec3) -> Self {
        let inward = portable::inverse(world.matrix3);
        let turn = inward * world.matrix3.y_axis.length();
        let wind = inward * Vec3A::from(wind);
        Self {
            world_axes: if turn.is_finite() { turn } else { Mat3A::IDENTITY },
            wind: if wind.is_finite() { wind } else { Vec3A::ZERO },
        }
    }
}
