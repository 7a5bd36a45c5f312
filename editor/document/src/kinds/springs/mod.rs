//! Spring bones: chains of joints that swing, and the colliders that they keep out of.

mod chain;
mod collider;
mod compile;
mod from_model;

use glam::Vec3;

pub use self::chain::{SpringBone, SpringChain, SpringKey};
pub use self::collider::{SpringCollider, SpringShape};
use super::OffDuring;
use crate::reflect::{Input, Wire, kind, pin};

kind! {
    /// Swings hair, capes and tails behind the pose, with no physics engine. It is the same at any frame rate, and
    /// runs only at the full level of detail. Put it last, after layers and IK.
    SpringBones("Spring bones", Procedural, Spring) -> Pose {
        /// The pose that the chains hang from, and are pulled back to.
        pose: Wire<pin::Pose> => [required()];
        /// How much of the swing shows.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// The air's velocity in the world, in metres a second. A joint feels it through its drag.
        wind: Input<Vec3>;
        /// Puts the chains at rest while it is true, as for a cut in a film.
        reset: Input<bool>;
        /// Also swing the chains that the model's file declares, as a VRM does. They follow its import settings.
        from_model: bool;
        /// How much of the character's travel the chains feel. Lower it if they stream out too far in a run.
        travel: f32 = 1.0f32 => [range(0.0, 1.0)];
        /// A longer move than this in one frame is a teleport, which the chains do not feel.
        teleport_distance: f32 = 1.0f32 => [at_least(0.0), unit(" m")];
        /// A wider turn than this in one frame is a teleport too.
        teleport_angle: f32 = 60.0f32 => [range(0.0, 180.0), unit("°")];
        /// Switch it off while an event lasts, with a fade.
        off_during: Option<OffDuring>;
        /// The joints that swing. Where two chains overlap, the one that starts further down counts.
        chains: Vec<SpringChain> => [hidden(), unordered()];
        /// What they keep out of.
        colliders: Vec<SpringCollider> => [hidden()];
    }
}
