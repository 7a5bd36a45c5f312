//! Every clip of the mannequin.

pub mod aims;
mod attacks;
mod bench;
pub mod gaits;
mod gestures;
pub mod idles;
mod jump;
mod pet;
mod slide;
pub mod strafes;
mod warps;

use crate::clip::Clip;

/// The clips, sorted by name in groups, so that the many directions do not bury the others in a list.
pub fn all() -> Vec<Clip> {
    let everyday = [
        attacks::clips,
        bench::clips,
        gaits::clips,
        gestures::clips,
        idles::clips,
        jump::clips,
        slide::clips,
    ];
    let everyday = everyday.iter().flat_map(|family| family()).collect();
    let mut groups = [everyday, strafes::clips(), aims::clips(), warps::clips(), pet::clips()];
    groups.iter_mut().for_each(|group| group.sort_by_key(|clip| clip.name));
    groups.into_iter().flatten().collect()
}
