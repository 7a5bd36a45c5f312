//! The `HIERARCHY` section.

use glam::Vec3;
use limber_pose::Skeleton;

use super::Result;
use super::scanner::Scanner;
use crate::Property;

/// A position, a rotation and a scale about each axis.
const MOST_CHANNELS: usize = 9;

pub(super) struct Hierarchy {
    pub joints: Vec<Joint>,
    /// The end sites, each with its joint.
    pub tips: Vec<(usize, Vec3)>,
}

pub(super) struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub offset: Vec3,
    /// What each of its numbers in a frame is for, and along which axis.
    pub channels: Vec<(Property, usize)>,
}

/// Reads up to and including the word `MOTION`.
pub(super) fn read(scanner: &mut Scanner) -> Result<Hierarchy> {
    scanner.expect("HIERARCHY")?;
    let mut hierarchy = Hierarchy { joints: Vec::new(), tips: Vec::new() };
    let mut open: Option<usize> = None;
    loop {
        if scanner.accept(if open.is_some() { "JOINT" } else { "ROOT" }) {
            if hierarchy.joints.len() == Skeleton::MAX_JOINTS {
                let most = Skeleton::MAX_JOINTS;
                return Err(scanner.fault(&format!("there are more than {most} joints; export fewer")));
            }
            hierarchy.joints.push(joint(scanner, open)?);
            open = Some(hierarchy.joints.len() - 1);
        } else if let Some(joint) = open {
            if scanner.accept("End") {
                name(scanner)?;
                hierarchy.tips.push((joint, offset(scanner)?));
                scanner.expect("}")?;
            } else if scanner.accept("}") {
                open = hierarchy.joints[joint].parent;
            } else {
                return Err(scanner.unexpected("`JOINT`, `End Site` or `}`"));
            }
        } else if hierarchy.joints.is_empty() {
            return Err(scanner.unexpected("`ROOT`"));
        } else {
            return scanner.expect("MOTION").map(|()| hierarchy);
        }
    }
}

fn joint(scanner: &mut Scanner, parent: Option<usize>) -> Result<Joint> {
    let (name, offset) = (name(scanner)?, offset(scanner)?);
    let mut channels = Vec::new();
    if scanner.accept("CHANNELS") {
        let wanted = format!("a number of channels from 0 to {MOST_CHANNELS}");
        let count = scanner.parsed(&wanted, |word| word.parse().ok().filter(|&it| it <= MOST_CHANNELS))?;
        for _ in 0..count {
            channels.push(scanner.parsed("a channel such as Xposition or Zrotation", channel)?);
        }
    }
    Ok(Joint { name, parent, offset, channels })
}

/// Reads up to and including the opening brace. A name may have spaces, as those from 3ds Max do.
fn name(scanner: &mut Scanner) -> Result<String> {
    let mut words = Vec::new();
    while !matches!(scanner.peek(), "" | "{" | "}") {
        words.push(scanner.word());
        if scanner.skip_space() {
            break;
        }
    }
    scanner.expect("{").map(|()| words.join(" "))
}

fn offset(scanner: &mut Scanner) -> Result<Vec3> {
    scanner.expect("OFFSET")?;
    Ok(Vec3::new(scanner.number()?, scanner.number()?, scanner.number()?))
}

fn channel(word: &str) -> Option<(Property, usize)> {
    let word = word.to_ascii_lowercase();
    let (axis, property) = word.split_at_checked(1)?;
    let property = match property {
        "position" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        _ => return None,
    };
    Some((property, "xyz".find(axis)?))
}
