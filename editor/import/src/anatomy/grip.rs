//! Where a fist holds a handle.

use glam::{Affine3A, Vec3};

use crate::{BodyMap, LimbPart, Side};

/// From the wrist to the knuckles, against the forearm, for a hand without fingers.
const PALM_LENGTH: f32 = 0.35;
/// The middle of a fist in palm lengths: towards the knuckles, and out of the palm.
const FIST: [f32; 2] = [0.85, 0.3];

impl BodyMap {
    /// The middle of a hand's fist in the rest pose, in the character's space. +Y leaves it on the thumb's side, as a
    /// blade does, and +X points to the knuckles.
    pub fn grip(&self, side: Side) -> Option<Affine3A> {
        let place = |part| {
            let joint = self.joint(side.part(part))?;
            Some(Vec3::from(self.skeleton.rest_pose().model_transform(&self.skeleton, joint).translation))
        };
        let wrist = place(LimbPart::Hand)?;
        let guessed = (wrist - place(LimbPart::Forearm)?) * PALM_LENGTH;
        // Some rigs start their fingers at the wrist.
        let measured = place(LimbPart::Middle).map(|knuckle| knuckle - wrist);
        let palm = measured.filter(|palm| palm.length() > guessed.length() / 2.0).unwrap_or(guessed);
        let along = palm.try_normalize()?;

        let outer = [LimbPart::Little, LimbPart::Ring, LimbPart::Middle].into_iter().find_map(place);
        let knuckles = place(LimbPart::Index).zip(outer).map(|(index, outer)| index - outer);
        let ways = [knuckles, place(LimbPart::Thumb).map(|thumb| thumb - wrist), Some(self.forward())];
        let across = ways.into_iter().flatten().find_map(|way| way.reject_from(along).try_normalize())?;
        let normal = along.cross(across);
        let out_of_palm = if side == Side::Left { normal } else { -normal };
        let middle = wrist + palm * FIST[0] + out_of_palm * palm.length() * FIST[1];
        Some(Affine3A::from_cols(along.into(), across.into(), normal.into(), middle.into()))
    }
}
