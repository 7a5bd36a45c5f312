//! Ragdoll definitions, and the node that powers one.

use glam::Vec3;
use limber_runtime::Id;
use limber_runtime::parts::{PoseOp, RagdollDef};

use super::{Compiled, Compiler, Describe, IntoCompiled, Lookup, OffDuring, Space};
use crate::Code;
use crate::reflect::{Input, Ref, Wire, kind, pin, record};

kind! {
    /// A set of rigid bodies for some of the joints, such as the upper body or the whole body.
    Ragdoll("Ragdoll", Asset, Ragdoll) {
        /// The part of the character, such as `whole body`.
        name: String => [required()];
        /// The bodies. Each hangs from the nearest one above it in the skeleton.
        bodies: Vec<RagdollBody> => [hidden()];
    }
}

named!(Ragdoll);

record! {
    /// A capsule that moves one joint. Its places and angles are those of the rest pose, along the character's
    /// axes, so they do not depend on the joint's own.
    RagdollBody {
        /// The joint that it moves, and turns about.
        joint: String => [required(), joint(), row_id()];
        /// Go where the animation says, and carry the bodies below. An upper-body ragdoll's hips do.
        animated: bool;
        /// The centre of one end of the capsule, from the joint: +X is left, +Y up and +Z ahead.
        from: Vec3;
        /// The centre of its other end.
        to: Vec3;
        /// The capsule's radius.
        radius: f32 = 0.05f32 => [range(0.001, 1000.0), unit(" m")];
        /// How heavy it is.
        mass: f32 = 3.0f32 => [range(0.001, 1_000_000.0), unit(" kg")];
        /// Multiplies the node's strength for this body.
        strength: f32 = 1.0f32 => [range(0.0, 1.0)];
        /// How far it swings backwards and forwards. One that points ahead or behind swings down and up.
        bend: Limit;
        /// How far it swings to the side: inwards and outwards for a limb that hangs, down and up for a level one.
        side: Limit;
        /// How far it turns about its own length.
        twist: Limit;
    }
}

record! {
    /// How far a body can turn from the rest pose. The animation can take it further.
    Limit {
        /// The furthest one way.
        min: f32 = -30.0f32 => [range(-170.0, 170.0), unit("°")];
        /// The furthest the other way.
        max: f32 = 30.0f32 => [range(-170.0, 170.0), unit("°"), upper_end()];
    }
}

kind! {
    /// Simulates a ragdoll whose motors follow a pose. Its bodies are made when the node starts and removed
    /// when it stops. Layers and IK can follow it, but not another ragdoll.
    PoweredRagdoll("Powered ragdoll", Procedural, Ragdoll) -> Pose {
        /// The pose that the motors follow.
        pose: Wire<pin::Pose> => [required()];
        /// The bodies, from the Ragdolls panel.
        ragdoll: Ref<pin::ToRagdoll> => [required(), on_node()];
        /// From 0, limp, to 1, which follows the pose closely.
        strength: Input<f32> = 0.5f32 => [range(0.0, 1.0)];
        /// How much of that strength holds the character up. At 0 it falls while its joints go on moving.
        support: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// How much of the simulated pose shows.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// A push, in newton-seconds: 30 is a punch.
        impulse: Input<Vec3>;
        /// The impulse is given each time that this turns true, and at the start if it is true then.
        push: Input<bool> = true;
        /// The joint whose body is pushed. Automatic takes the one that carries the most others directly.
        pushed_joint: String => [joint()];
        /// Whether the impulse is relative to the character, or in the world.
        impulse_space: Space;
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
    }
}

impl Describe for PoweredRagdoll {
    fn title(&self, document: &dyn Lookup) -> Option<String> {
        Some(format!("{} ragdoll", document.name(self.ragdoll.get()?)?))
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let gate = compiler.gate(&self.pose, &self.weight, &self.off_during);
        let (strength, support) = (compiler.input(&self.strength), compiler.input(&self.support));
        let (impulse, push) = (compiler.input(&self.impulse), compiler.input(&self.push));
        let (pushed, bodies) = (compiler.joint(&self.pushed_joint), compiler.ragdoll(&self.ragdoll)?);

        let skeleton = compiler.model().map(|model| &model.skeleton)?;
        let pushed_body = match pushed {
            Some(joint) => std::iter::successors(Some(usize::from(joint)), |&joint| skeleton.parent(joint))
                .find_map(|joint| bodies.iter().position(|body| usize::from(body.joint) == joint)),
            None => (0..bodies.len()).max_by_key(|&index| {
                (!bodies[index].kinematic, bodies.iter().filter(|it| it.parent == Some(index as u16)).count())
            }),
        };
        if pushed.is_some() && pushed_body.is_none() {
            compiler.error(
                Code::UnfitJoint,
                format!("No body of the ragdoll moves `{}`. Push another joint.", self.pushed_joint),
            );
        }
        let def = RagdollDef {
            gate: gate?,
            shape: Id::new(&format!("{bodies:?}")),
            bodies,
            strength,
            support,
            impulse,
            impulse_in_world: self.impulse_space == Space::World,
            push,
            pushed_body: pushed_body.unwrap_or(0) as u16,
        };
        PoseOp::Ragdoll(def.into()).into_compiled()
    }
}
