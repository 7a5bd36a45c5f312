//! Putting the meshes of other files on a character: another skin, and props.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use limber_pose::{Pose, Skeleton};

use crate::{Binding, BodyMap, BodyPart, LimbPart, Mesh, Model, Side, Transfer, TransferSettings};

fn matrices(skeleton: &Skeleton, pose: &Pose) -> Vec<Mat4> {
    let mut matrices = vec![Mat4::IDENTITY; skeleton.len()];
    pose.model_matrices(skeleton, &mut matrices);
    matrices
}

/// For each joint that counts, the next one that does. Of several it is the one that leads on most nearly straight.
fn bone_ends(skeleton: &Skeleton, rests: &[Mat4], counts: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
    let above = |joint| {
        std::iter::successors(skeleton.parent(joint), |&joint| skeleton.parent(joint)).find(|&it| counts(it))
    };
    let way = |from: usize, to: usize| (rests[to].w_axis - rests[from].w_axis).truncate().normalize_or_zero();
    let mut ends = vec![None; rests.len()];
    for (joint, end) in (0..rests.len()).filter(|&end| counts(end)).filter_map(|end| Some((above(end)?, end)))
    {
        let onward = above(joint).and_then(|above| way(above, joint).try_normalize()).unwrap_or(Vec3::Y);
        if ends[joint].is_none_or(|other| way(joint, end).dot(onward) > way(joint, other).dot(onward)) {
            ends[joint] = Some(end);
        }
    }
    ends
}

/// The scaling along `bone` alone that gives it this length, within what still leaves a shape.
fn stretch(bone: Vec3, length: f32) -> Option<Mat4> {
    let turn = Mat4::from_quat(Quat::from_rotation_arc(Vec3::Y, bone.try_normalize()?));
    let ratio = (length / bone.length()).clamp(0.2, 5.0);
    Some(turn * Mat4::from_scale(Vec3::new(1.0, ratio, 1.0)) * turn.inverse())
}

/// The point between the thighs, and the one between the upper arms.
fn trunk_ends(body: &BodyMap, joints: &[Mat4]) -> Option<[Vec3; 2]> {
    let between = |part: LimbPart| {
        let [left, right] =
            Side::BOTH.map(|side| Some(joints[body.joint(side.part(part))?].w_axis.truncate()));
        Some(left?.midpoint(right?))
    };
    Some([between(LimbPart::Thigh)?, between(LimbPart::UpperArm)?])
}

impl Model {
    /// Replaces the meshes by those of `other`.
    ///
    /// On a copy of the skeleton they are bound by the joints' names, as a game would bind them. Any other body is
    /// matched as for its clips, and each of its bones is laid along the character's and stretched to its length.
    ///
    /// # Errors
    /// If `other` has no mesh, or none of its joints matches. The model is then as it was.
    pub fn wear(&mut self, other: &Arc<Model>) -> Result<(), &'static str> {
        if other.meshes.is_empty() {
            return Err("it has no mesh");
        }
        let transfer = Transfer::new(other.clone(), self, &TransferSettings::default());
        let rests = matrices(&other.skeleton, other.skeleton.rest_pose());
        let mut bindings = match transfer.retargets() {
            true => self.fitted_bindings(&transfer, &rests),
            false => self.same_bindings(&transfer),
        };
        let (first, binding) = (bindings.iter().enumerate())
            .find_map(|(joint, binding)| Some((joint, (*binding)?)))
            .ok_or("none of its joints matches the character's")?;
        // A joint without a counterpart rests on the nearest one above it that has one.
        for joint in 0..bindings.len() {
            let parent = other.skeleton.parent(joint).and_then(|parent| Some((parent, bindings[parent]?)));
            let (holder, held) = parent.unwrap_or((first, binding));
            let inverse_bind = held.inverse_bind * rests[holder].inverse() * rests[joint];
            bindings[joint].get_or_insert(Binding { inverse_bind, ..held });
        }
        (self.meshes, self.materials, self.textures) = Default::default();
        self.add_meshes(other, other.meshes.iter(), |old| {
            let new = bindings[old.joint].unwrap_or(binding);
            Binding { inverse_bind: new.inverse_bind * old.inverse_bind, ..new }
        });
        Ok(())
    }

    /// For each of the file's joints, the character's of that name.
    fn same_bindings(&self, transfer: &Transfer) -> Vec<Option<Binding>> {
        let inverse_bind = Mat4::from_scale(Vec3::splat(self.import_scale / transfer.source().import_scale));
        let mut bindings = vec![None; transfer.source().skeleton.len()];
        for (joint, &followed) in transfer.map().iter().enumerate() {
            if let Some(followed) = followed {
                bindings[followed] = Some(Binding { joint, inverse_bind });
            }
        }
        bindings
    }

    /// For each of the file's joints, the character's that plays its part, and the way from its space to that one's.
    fn fitted_bindings(&self, transfer: &Transfer, rests: &[Mat4]) -> Vec<Option<Binding>> {
        let (pose, _) = transfer.matching_pose();
        let (ours, theirs) = (matrices(&self.skeleton, &pose), &transfer.source().skeleton);
        let place = |matrix: &Mat4| matrix.w_axis.truncate();
        let mut followers = vec![None; rests.len()];
        for (joint, &followed) in transfer.map().iter().enumerate().filter(|it| self.body().shows[it.0]) {
            if let Some(followed) = followed {
                followers[followed].get_or_insert(joint);
            }
        }
        let (mut our_length, mut their_length) = (0.0, 0.0);
        for bone in (0..rests.len()).filter_map(|joint| Some([theirs.parent(joint)?, joint])) {
            if let [Some(from), Some(to)] = bone.map(|joint| followers[joint]) {
                our_length += place(&ours[from]).distance(place(&ours[to]));
                their_length += place(&rests[bone[0]]).distance(place(&rests[bone[1]]));
            }
        }
        let scale = Some(our_length / their_length).filter(|scale: &f32| scale.is_normal()).unwrap_or(1.0);
        let ends = bone_ends(theirs, rests, |joint| followers[joint].is_some());
        let trunks = trunk_ends(self.body(), &ours).zip(trunk_ends(transfer.source().body(), rests));
        let bind = |((follower, rest), end): ((&Option<usize>, &Mat4), Option<usize>)| {
            let joint = (*follower)?;
            // Spines are divided in any way, so the trunk is fitted in one piece, and still meets its limbs.
            let is_trunk =
                self.body().joint(BodyPart::Hips) == Some(joint) || self.body().spine.contains(&joint);
            let ([our_start, our_end], [their_start, their_end]) =
                trunks.filter(|_| is_trunk).unwrap_or_else(|| {
                    let [our_end, their_end] = end
                        .and_then(|end| Some([&ours[followers[end]?], &rests[end]]))
                        .unwrap_or([&ours[joint], rest]);
                    ([&ours[joint], our_end].map(place), [rest, their_end].map(place))
                });
            let stretch = stretch(their_end - their_start, our_start.distance(our_end) / scale);
            let onto_ours = Mat4::from_scale_rotation_translation(
                Vec3::splat(scale),
                transfer.axes().rotation(),
                our_start,
            );
            let about_joint = stretch.unwrap_or_default() * Mat4::from_translation(-their_start) * *rest;
            Some(Binding { joint, inverse_bind: ours[joint].inverse() * onto_ours * about_joint })
        };
        followers.iter().zip(rests).zip(ends).map(bind).collect()
    }

    /// Adds the meshes of `prop` as they rest, all bound to `joint`, which may lie beyond the skeleton.
    ///
    /// With a `part`, only the meshes of that name are added. One that hangs on a single joint of `prop` is held as that
    /// joint holds it.
    ///
    /// # Errors
    /// If there is no such mesh.
    pub fn hold(&mut self, prop: &Model, part: Option<&str>, joint: usize) -> Result<(), &'static str> {
        let meshes = prop.meshes.iter().filter(|mesh| part.is_none_or(|part| mesh.name == part));
        let first = meshes.clone().next().ok_or(if part.is_some() {
            "it has no such part"
        } else {
            "it has no mesh"
        })?;
        let rests = matrices(&prop.skeleton, prop.skeleton.rest_pose());
        let origin = match first.bindings[..] {
            [only] if part.is_some() => {
                let (_, rotation, translation) = rests[only.joint].to_scale_rotation_translation();
                Mat4::from_rotation_translation(rotation, translation).inverse()
            }
            _ => Mat4::IDENTITY,
        };
        self.add_meshes(prop, meshes, |old| Binding {
            joint,
            inverse_bind: origin * rests[old.joint] * old.inverse_bind,
        });
        Ok(())
    }

    fn add_meshes<'a>(
        &mut self,
        from: &Model,
        meshes: impl Iterator<Item = &'a Mesh>,
        bind: impl Fn(Binding) -> Binding,
    ) {
        let (first_material, first_texture) = (self.materials.len(), self.textures.len());
        self.textures.extend_from_slice(&from.textures);
        for mut material in from.materials.iter().copied() {
            let maps = [
                &mut material.base_color_map,
                &mut material.metallic_roughness_map,
                &mut material.normal_map,
                &mut material.emissive_map,
            ];
            for map in maps.into_iter().flatten() {
                map.texture += first_texture;
            }
            self.materials.push(material);
        }
        self.meshes.extend(meshes.map(|mesh| Mesh {
            material: first_material + mesh.material,
            bindings: mesh.bindings.iter().copied().map(&bind).collect(),
            ..mesh.clone()
        }));
    }
}
