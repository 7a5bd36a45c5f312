//! Biovision BVH: a hierarchy of joints, and a row of numbers for each frame.
//!
//! The format declares neither units nor axes, so a file is taken as it stands. Errors are plain
//! sentences, to which the caller adds the file's name.

mod joints;
mod motion;
mod scanner;

use glam::Vec3;
use limber_pose::{Skeleton, Transform};

use self::scanner::Scanner;
use crate::model::names;
use crate::{Model, Property, Reading, SourceClip};

type Result<T> = std::result::Result<T, String>;

/// Whether a text starts as BVH does.
pub(crate) fn is_bvh(text: &[u8]) -> bool {
    text.first_chunk::<9>().is_some_and(|word| word.eq_ignore_ascii_case(b"HIERARCHY"))
}

/// The file's one clip is called `name`.
pub(crate) fn read(text: &str, name: &str, reading: Reading) -> Result<Model> {
    let mut scanner = Scanner::new(text);
    let joints::Hierarchy { mut joints, tips } = joints::read(&mut scanner)?;
    let mut warnings = Vec::new();
    let tracks = motion::read(&mut scanner, &joints, reading, &mut warnings)?;

    // A joint that only its channels place would rest inside its parent, or half under the ground.
    for track in tracks.iter().filter(|track| track.property == Property::Translation) {
        if joints[track.joint].offset == Vec3::ZERO {
            joints[track.joint].offset = track.values[0].truncate();
        }
    }
    let names = names::unique(joints.iter().map(|joint| joint.name.as_str()), "joint");
    let rests = names.into_iter().zip(&joints).map(|(name, joint)| {
        (name, joint.parent, Transform { translation: joint.offset, ..Transform::IDENTITY })
    });
    let skeleton = Skeleton::new(rests).map_err(|error| format!("{error}; correct its OFFSET"))?;
    let clip = (!tracks.is_empty()).then(|| SourceClip::new(name, tracks)).transpose();
    let model = clip.and_then(|clip| Model::new(skeleton, clip.into_iter().collect()));
    Ok(Model {
        tips,
        warnings,
        is_capture: true,
        ..model.map_err(|error| format!("{error}; export the motion again"))?
    })
}
