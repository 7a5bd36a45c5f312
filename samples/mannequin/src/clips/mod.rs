//! Every clip of the mannequin.

pub mod aims;
mod attacks;
mod bench;
mod gaits;
mod gestures;
mod idles;
mod jump;
mod slide;
pub mod strafes;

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
    let mut groups = [everyday.iter().flat_map(|family| family()).collect(), strafes::clips(), aims::clips()];
    groups.iter_mut().for_each(|group| group.sort_by_key(|clip| clip.name));
    groups.into_iter().flatten().collect()
}
