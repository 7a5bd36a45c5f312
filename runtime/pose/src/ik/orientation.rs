//! Turning a joint in the character's space, also under an uneven scale.

use glam::{Mat3, Mat3A, Quat, Vec3};

use super::Rig;
use super::rotation::rotation_of;
use crate::Transform;
use crate::portable;

/// How a joint lies in the character's space.
///
/// Below an uneven scale a joint is sheared, and no rotation describes it. One of its directions and one plane
/// through that can still be put anywhere, so an orientation says which those are.
#[derive(Clone, Copy)]
pub(super) struct Orientation {
    rotation: Quat,
    /// From the joint's frame to the character's, before any turn.
    frame: Mat3A,
    /// The direction to keep, and another in the plane to keep, before any turn.
    kept: [Vec3; 2],
    turn: Quat,
}

impl Orientation {
    /// A level plane through a joint, such as a sole.
    pub const LEVEL: [Vec3; 2] = [Vec3::Z, Vec3::X];

    /// A joint as it lies now. `kept` is in the character's space.
    pub fn of(rig: &Rig<'_>, joint: u16, kept: [Vec3; 2]) -> Self {
        let model = rig.model(joint);
        Self { rotation: rotation_of(model), frame: model.matrix3, kept, turn: Quat::IDENTITY }
    }

    /// That of a joint with this rotation. It keeps Y and Z, since a mirrored joint counts as reversed along X.
    pub fn from_rotation(rotation: Quat) -> Self {
        Self { rotation, frame: Mat3A::IDENTITY, kept: [Vec3::Y, Vec3::Z], turn: rotation }
    }

    pub fn turned(self, by: Quat) -> Self {
        Self { rotation: by * self.rotation, turn: by * self.turn, ..self }
    }

    /// Gives it to a joint, whose children turn with it.
    pub fn apply(self, rig: &mut Rig<'_>, joint: u16) {
        if !rig.is_sheared(joint) {
            return rig.set_rotation(joint, self.rotation);
        }
        let (local, inward) = (rig.local(joint), portable::inverse(rig.parent_model(joint).matrix3));
        let own = self.kept.map(|direction| local.scale * (portable::inverse(self.frame) * direction));
        let wanted = self.kept.map(|direction| inward * portable::rotate(self.turn, direction));
        if let Some((own, wanted)) = basis(own).zip(basis(wanted)) {
            rig.set_local(joint, Transform { rotation: wanted * own.conjugate(), ..local });
        }
    }
}

/// The rotation that takes X along the first direction, and Y into the plane of both.
fn basis([first, second]: [Vec3; 2]) -> Option<Quat> {
    let x = first.try_normalize()?;
    let z = x.cross(second).try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)))
}
