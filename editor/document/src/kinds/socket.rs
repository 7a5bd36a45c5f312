//! A dataset's named places on joints, with the props that the preview shows there.

use glam::{EulerRot, Mat3, Quat, Vec3};
use limber_import::{LimbPart, Model, Side};
use limber_runtime::Skeleton;
use limber_runtime::parts::SocketDef;

use crate::reflect::record;

record! {
    /// A named place on a joint. The export carries it, and the preview shows its prop there.
    JointSocket {
        /// The name by which the game finds it. It takes the place of an inherited socket of that name.
        name: String => [required(), row_id()];
        /// The joint that carries it.
        joint: String => [required(), joint()];
        /// Its offset along the joint's axes, in metres whatever the rig's scale.
        position: Vec3 => [range(-10_000.0, 10_000.0), unit(" m")];
        /// Its turn from the joint's axes: about Z, then X, then Y.
        rotation: Vec3 => [unit("°")];
        /// What the prop's size is multiplied by.
        scale: f32 = 1.0f32 => [range(0.000_01, 100_000.0), unit("×")];
        /// The model file that the preview shows there, relative to the graph's file. It is not exported.
        prop: String => [model_file(), hidden()];
        /// The one mesh of that file to show. Without it, all are shown.
        part: String => [with_previous(), hidden()];
    }
}

impl JointSocket {
    /// Its turn from the joint's axes.
    pub fn turn(&self) -> Quat {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, y, x, z)
    }

    /// Sets that turn, to a hundredth of a degree.
    pub fn set_turn(&mut self, turn: Quat) {
        let (y, x, z) = turn.normalize().to_euler(EulerRot::YXZ);
        self.rotation =
            Vec3::new(x, y, z).map(|radians| (radians.to_degrees() * 100.0).round() / 100.0 + 0.0);
    }

    /// Moves it into the fist, if its joint is a hand.
    pub fn move_to_grip(&mut self, model: &Model) {
        let (body, skeleton) = (model.body(), &model.skeleton);
        let Some(joint) = skeleton.find(&self.joint) else { return };
        let side = Side::BOTH.into_iter().find(|side| body.joint(side.part(LimbPart::Hand)) == Some(joint));
        let Some(grip) = side.and_then(|side| body.grip(side)) else { return };
        let hand = skeleton.rest_pose().model_transform(skeleton, joint);
        let held = hand.inverse() * grip;
        let [x, y] = [held.x_axis, held.y_axis].map(|axis| Vec3::from(axis).normalize());
        let position = Vec3::from(held.translation) * hand.matrix3.determinant().abs().cbrt();
        if position.is_finite() {
            self.position = (position * 1e3).round() / 1e3 + 0.0;
            self.set_turn(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))));
        }
    }

    /// The socket as an export holds it, unless the skeleton lacks its joint or a number is not finite.
    pub fn placed(&self, skeleton: &Skeleton) -> Option<SocketDef> {
        let joint = skeleton.find(&self.joint)?;
        // A rig from a tool that counts in centimetres has a scale in its joints, which must not shrink the prop.
        let volume = skeleton.rest_pose().model_transform(skeleton, joint).matrix3.determinant().abs();
        let size =
            Some(volume.cbrt()).filter(|size| size.is_normal() && (size - 1.0).abs() > 1e-4).unwrap_or(1.0);
        let placed = SocketDef {
            name: self.name.clone(),
            joint: joint as u16,
            translation: self.position / size,
            rotation: self.turn(),
            scale: self.scale / size,
        };
        Some(placed).filter(|placed| placed.is_valid(skeleton.len()))
    }
}
