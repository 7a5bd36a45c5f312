//! The skeleton that a retargeted clip comes from, standing beside the character.

use eframe::egui::Stroke;
use glam::{Affine3A, Mat4, Quat, Vec3};
use limber_import::{BodyMap, BodyPart, Model, Transfer};

use crate::context::Context;
use crate::theme;
use crate::viewport::Pen;

pub struct SourceSkeleton<'a> {
    pub transfer: &'a Transfer,
    /// In the world.
    pub joints: Vec<Vec3>,
}

impl<'a> SourceSkeleton<'a> {
    /// That of the previewed clip, if it is retargeted. `world` places the character's `joints`.
    pub fn of(cx: &Context<'a>, model: &Model, joints: &[Mat4], world: Affine3A) -> Option<Self> {
        let previewed = cx.preview.clip.as_ref()?;
        let (transfer, clip) =
            cx.project.assets().ok()?.transfer_of(&previewed.name).filter(|it| it.0.retargets())?;
        let theirs = match previewed.shows_matching_pose() {
            true => transfer.matching_pose().1,
            false => transfer.source_joints(clip, previewed.time),
        };
        let ours: Vec<Vec3> =
            joints.iter().map(|joint| world.transform_point3(joint.w_axis.truncate())).collect();
        // A piece of a take starts at the origin, facing ahead, wherever the take has it.
        let onto_ours = stance(model.body(), &ours).zip(stance(transfer.body(), &theirs));
        let placement =
            onto_ours.map_or(cx.preview.character.world, |(ours, theirs)| ours * theirs.inverse());
        let aside = model.body().facing * Vec3::X;
        let rest = (0..model.skeleton.len())
            .map(|joint| model.skeleton.rest_pose().model_transform(&model.skeleton, joint));
        let width = rest
            .map(|joint| joint.translation.with_y(0.0).length().max(0.3 * joint.translation.y))
            .fold(0.0, f32::max);
        let joints =
            theirs.into_iter().map(|joint| placement.transform_point3(joint) + aside * 1.8 * width).collect();
        Some(Self { transfer, joints })
    }

    pub fn draw(&self, pen: &Pen) {
        let (skeleton, body) = (&self.transfer.source().skeleton, self.transfer.body());
        let hips = body.joint(BodyPart::Hips).unwrap_or(0);
        // What comes before the hips is a root on the ground.
        let bones =
            (0..skeleton.len()).filter(|&joint| body.shows[joint] && joint != hips).filter_map(|joint| {
                let parent =
                    body.carrier(joint).or(skeleton.parent(joint)).filter(|&parent| parent >= hips)?;
                Some([self.joints[parent], self.joints[joint]])
            });
        let bones: Vec<[Vec3; 2]> = bones.collect();
        let longest = bones.iter().map(|[from, to]| from.distance(*to)).fold(0.0, f32::max);
        let color = theme::colors().scene.heat;
        for bone in bones {
            let radius = (0.15 * bone[0].distance(bone[1])).min(0.05 * longest);
            pen.capsule(bone, radius, color.gamma_multiply(0.45), Stroke::new(1.0, color));
        }
    }
}

/// The place on the ground under a body's thighs, turned as they are and scaled by its height. At the same length of
/// leg, a person beside a cartoon would be too small to click.
fn stance(body: &BodyMap, joints: &[Vec3]) -> Option<Affine3A> {
    let joints = joints.get(..body.skeleton.len())?;
    let [left, right] = [joints[body.legs[0]?.upper], joints[body.legs[1]?.upper]];
    let heading = Quat::from_rotation_y((right.z - left.z).atan2(left.x - right.x));
    let length = |chain: Vec<usize>| {
        chain.array_windows().map(|&[from, to]| joints[from].distance(joints[to])).sum::<f32>()
    };
    let leg = body.legs[0].iter().flat_map(|leg| [Some(leg.upper), leg.lower, leg.end]).flatten();
    let trunk = body.joint(BodyPart::Hips).into_iter().chain([&body.spine[..], &body.neck].concat());
    let height = length(leg.collect()) + length(trunk.chain(body.joint(BodyPart::Head)).collect());
    let place = left.midpoint(right).with_y(0.0);
    (height > 0.0).then(|| Affine3A::from_scale_rotation_translation(Vec3::splat(height), heading, place))
}
