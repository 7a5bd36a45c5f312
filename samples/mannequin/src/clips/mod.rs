//! Every clip of the mannequin.

mod attacks;
mod bench;
mod gaits;
mod gestures;
mod idles;
mod jump;
mod slide;

use crate::clip::Clip;

/// The clips, sorted by name.
pub fn all() -> Vec<Clip> {
    let families = [
        attacks::clips,
        bench::clips,
        gaits::clips,
        gestures::clips,
        idles::clips,
        jump::clips,
        slide::clips,
    ];
    let mut clips: Vec<Clip> = families.iter().flat_map(|family| family()).collect();
    clips.sort_by_key(|clip| clip.name);
    clips
}
