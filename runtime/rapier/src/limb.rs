//! One body of a ragdoll, with its two motors.
//!
//! The *muscle* turns the body against its parent. The *support* is a spring to a kinematic anchor that moves
//! as the animation does. Muscles alone cannot keep a character upright, and support alone looks like a puppet.

use limber_runtime::glam::{Quat, Vec3};
use limber_runtime::{Body, Drive};
use rapier3d::prelude::*;

/// How fast each spring is at full strength, in radians a second. They go with the square of the strength,
/// which leaves most of its range for visible reactions.
const SUPPORT_FREQUENCY: f32 = 80.0;
const MUSCLE_FREQUENCY: f32 = 30.0;
/// Below 1, a pushed body swings back a little past its place, as flesh does.
const DAMPING_RATIO: f32 = 0.8;
/// How fast a weak joint loses its speed, per second.
const JOINT_DAMPING: f32 = 4.0;
/// A limp joint has dry friction instead, which brings it to a full stop: it grips this hard, per second, up to
/// this many radians a second squared.
const LIMP_GRIP: f32 = 60.0;
const LIMP_FRICTION: f32 = 5.0;
/// From this support on, a body carries its own weight and so does not sag.
const WEIGHTLESS_FROM: f32 = 0.25;
const FRICTION: f32 = 0.8;
/// Long chains of joints need more than rapier's usual number.
const EXTRA_ITERATIONS: usize = 8;

const TURNS: [JointAxis; 3] = [JointAxis::AngX, JointAxis::AngY, JointAxis::AngZ];
const SLIDES: [JointAxis; 3] = [JointAxis::LinX, JointAxis::LinY, JointAxis::LinZ];

pub(crate) struct Limb {
    /// With its lengths scaled.
    pub def: Body,
    pub body: RigidBodyHandle,
    /// Where the animation last had it.
    pub target: Pose,
    muscle: Option<Muscle>,
    support: Option<Support>,
}

struct Muscle {
    joint: ImpulseJointHandle,
    /// Of this body and all below it, about its joint.
    inertia: f32,
    /// The animated turn that it was last given.
    turn: Quat,
}

struct Support {
    anchor: RigidBodyHandle,
    joint: ImpulseJointHandle,
}

impl Limb {
    pub fn new(
        world: &mut PhysicsWorld,
        def: Body,
        pose: Pose,
        velocity: Vec3,
        groups: InteractionGroups,
    ) -> Self {
        let body = match def.kinematic {
            true => RigidBodyBuilder::kinematic_velocity_based(),
            false => RigidBodyBuilder::dynamic()
                .linvel(velocity)
                .linear_damping(0.05)
                .angular_damping(1.0)
                .additional_solver_iterations(EXTRA_ITERATIONS),
        };
        let capsule = ColliderBuilder::capsule_from_endpoints(def.ends[0], def.ends[1], def.radius);
        let (body, _) = world.insert(
            body.pose(pose),
            capsule
                .mass(def.mass)
                .friction(FRICTION)
                .friction_combine_rule(CoefficientCombineRule::Min)
                .collision_groups(groups),
        );
        let support = (!def.kinematic).then(|| {
            let anchor = world.insert_body(RigidBodyBuilder::kinematic_velocity_based().pose(pose));
            let centre = def.ends[0].midpoint(def.ends[1]);
            let spring =
                GenericJointBuilder::new(JointAxesMask::empty()).local_anchor1(centre).local_anchor2(centre);
            Support { anchor, joint: world.insert_impulse_joint(anchor, body, spring) }
        });
        Self { def, body, target: pose, muscle: None, support }
    }

    pub fn centre(&self) -> Vec3 {
        self.target * self.def.ends[0].midpoint(self.def.ends[1])
    }

    pub fn hang_from(&mut self, world: &mut PhysicsWorld, parent: (RigidBodyHandle, Pose), inertia: f32) {
        let turn = self.turn_in(parent.1, self.target);
        let mut ball = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES)
            .local_frame1(Pose::from_parts(parent.1.inverse() * self.target.translation, self.def.axes[0]))
            .local_frame2(Pose::from_parts(Vec3::ZERO, self.def.axes[1]))
            .contacts_enabled(false);
        for axis in TURNS {
            ball = ball.motor_model(axis, MotorModel::ForceBased);
        }
        self.muscle =
            Some(Muscle { joint: world.insert_impulse_joint(parent.0, self.body, ball), inertia, turn });
    }

    /// The ball joint's turn for two placements, the shorter way round.
    fn turn_in(&self, parent: Pose, own: Pose) -> Quat {
        let turn = (parent.rotation * self.def.axes[0]).conjugate() * own.rotation * self.def.axes[1];
        if turn.w < 0.0 { -turn } else { turn }
    }

    /// Sets the body that the animation moves on its way to `target`: the anchor, or a kinematic body itself.
    pub fn lead(&mut self, world: &mut PhysicsWorld, target: Pose, dt: f32, powered: bool) {
        let from = std::mem::replace(&mut self.target, target);
        let leader = self.support.as_ref().map_or(self.body, |support| support.anchor);
        let Some(leader) = world.bodies.get_mut(leader) else { return };
        let moves = dt > 0.0 && (powered || self.def.kinematic);
        if moves {
            leader.set_position(from, true);
            // Rapier turns a body about its centre of mass.
            let centre = leader.local_center_of_mass();
            leader.set_linvel((target * centre - from * centre) / dt, true);
            leader.set_angvel(spin(from.rotation, target.rotation) / dt, true);
        } else if leader.is_moving() {
            leader.set_vels(RigidBodyVelocity::zero(), false);
        }
    }

    pub fn power(&mut self, world: &mut PhysicsWorld, parent: Option<Pose>, drive: &Drive<'_>) {
        let strength = drive.strength * self.def.strength;
        if let Some(support) = &self.support {
            support.hold(world, self.body, strength * drive.support);
        }
        let Some(parent) = parent else { return };
        let turn = self.turn_in(parent, self.target);
        let Some(muscle) = &mut self.muscle else { return };
        let Some(ball) = world.impulse_joints.get_mut(muscle.joint, true) else { return };
        let speed =
            if drive.dt > 0.0 && strength > 0.0 { spin(muscle.turn, turn) / drive.dt } else { Vec3::ZERO };
        muscle.turn = turn;

        // Joints without a body, such as a collarbone, go on being animated, and move this one.
        ball.data.set_local_anchor1(parent.inverse() * self.target.translation);
        let frequency = MUSCLE_FREQUENCY * strength * strength;
        let (damping, most_torque) = match strength > 0.0 {
            true => (2.0 * DAMPING_RATIO * frequency + JOINT_DAMPING, f32::MAX),
            false => (LIMP_GRIP, muscle.inertia * LIMP_FRICTION),
        };
        for (index, axis) in TURNS.into_iter().enumerate() {
            // Rapier measures a motor's angle by the sine, and a limit's by the tangent.
            let part = turn.xyz()[index];
            let (goal, reached) = (2.0 * part.clamp(-1.0, 1.0).asin(), 2.0 * part.atan2(turn.w));
            let [least, most] = self.def.limits[index];
            ball.data.set_motor_max_force(axis, most_torque);
            ball.data.set_limits(axis, [least.min(reached), most.max(reached)]);
            ball.data.set_motor(
                axis,
                goal,
                speed[index],
                muscle.inertia * frequency * frequency,
                muscle.inertia * damping,
            );
        }
    }

    pub fn remove(&self, world: &mut PhysicsWorld) {
        world.remove_body(self.body);
        self.support.as_ref().and_then(|support| world.remove_body(support.anchor));
    }
}

impl Support {
    fn hold(&self, world: &mut PhysicsWorld, body: RigidBodyHandle, support: f32) {
        if let Some(body) = world.bodies.get_mut(body) {
            body.set_gravity_scale((1.0 - support / WEIGHTLESS_FROM).max(0.0), true);
            // A held foot goes where the animation says, and must not catch on the ground.
            if let Some(collider) =
                body.colliders().first().and_then(|&collider| world.colliders.get_mut(collider))
            {
                collider.set_friction(FRICTION * (1.0 - support).powi(2));
            }
        }
        let Some(spring) = world.impulse_joints.get_mut(self.joint, true) else { return };
        let frequency = SUPPORT_FREQUENCY * support * support;
        spring.data.set_enabled(support > 0.0);
        for axis in SLIDES.into_iter().chain(TURNS) {
            spring.data.set_motor(axis, 0.0, 0.0, frequency * frequency, 2.0 * DAMPING_RATIO * frequency);
        }
    }
}

/// The turn from one rotation to another, as its axis times its angle.
fn spin(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.conjugate();
    let sine = turn.xyz().length();
    // An arc tangent keeps the small turn of one frame, which an arc cosine would round away.
    turn.xyz().normalize_or_zero() * 2.0 * sine.atan2(turn.w.abs()) * turn.w.signum()
}
