//! What a joint's name says of it. Names only decide where the shape of a skeleton leaves a choice.

use crate::anatomy::sides::split_side;
use crate::{BodyPart, LimbPart, Side};

/// Words for joints that drive a body.
const CONTROLS: [&str; 8] = ["ik", "fk", "control", "ctrl", "mch", "pole", "target", "ｉｋ"];
/// Words for joints that only mark a place.
const MARKERS: [&str; 5] = ["end", "nub", "top", "slot", "socket"];
/// Words for joints that spread a bone's roll.
const TWISTS: [&str; 3] = ["roll", "twist", "捩"];
/// Words for what hangs from a head, and can have more skin than it.
const HAIR: [&str; 7] = ["hair", "ponytail", "pony", "braid", "pigtail", "hat", "髪"];
/// Rigify's word for the bones that deform.
const DEFORMS: &str = "def";

/// Stems that mean one part in every rig. `LeftLeg` and `LeftShoulder` do not. The first that fits counts.
const STEMS: [(LimbPart, &[&str]); 12] = [
    (LimbPart::Toes, &["toe", "ball", "つま"]),
    (LimbPart::Thumb, &["thumb", "親指"]),
    (LimbPart::Index, &["index", "人指", "人差"]),
    (LimbPart::Middle, &["mid", "中指"]),
    (LimbPart::Little, &["pinky", "little", "小指"]),
    (LimbPart::Ring, &["ring", "薬指"]),
    (LimbPart::Forearm, &["forearm", "lowerarm", "armlower", "elbow", "radius", "ひじ", "肘", "前腕"]),
    (LimbPart::UpperArm, &["upperarm", "armupper", "humerus", "腕"]),
    (LimbPart::Hand, &["hand", "wrist", "手首"]),
    (LimbPart::Thigh, &["thigh", "upperleg", "legupper", "upleg", "femur", "太もも"]),
    (LimbPart::Shin, &["shin", "calf", "lowerleg", "leglower", "knee", "tibia", "ひざ", "膝"]),
    (LimbPart::Foot, &["foot", "ankle", "足首"]),
];

pub(super) struct Name {
    pub side: Option<Side>,
    pub part: Option<LimbPart>,
    pub is_head: bool,
    pub is_hair: bool,
    pub is_control: bool,
    is_marker: bool,
    deforms: bool,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let (side, words) = split_side(name.rsplit([':', '|']).next().unwrap_or(name));
        let has_word = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
        let joined = words.concat();
        // Japanese has no spaces to find a word by.
        let has_stem = |list: &[&str]| list.iter().any(|stem| !stem.is_ascii() && joined.contains(stem));
        let is_control = has_word(&CONTROLS) || has_stem(&CONTROLS);
        let is_marker = has_word(&MARKERS);
        let is_bone = !is_control && !is_marker && !has_word(&TWISTS) && !has_stem(&TWISTS);
        let part = STEMS.iter().find(|(_, stems)| stems.iter().any(|stem| joined.contains(stem)));
        Self {
            side,
            part: part.map(|&(part, _)| part).filter(|_| is_bone),
            is_head: is_bone && side.is_none() && has_word(&["head", "頭"]),
            is_hair: has_word(&HAIR) || has_stem(&HAIR),
            is_control,
            is_marker,
            deforms: has_word(&[DEFORMS]),
        }
    }

    /// The part that the name alone would make it.
    pub fn body_part(&self) -> Option<BodyPart> {
        if self.is_head { Some(BodyPart::Head) } else { Some(self.side?.part(self.part?)) }
    }
}

/// For a skeleton without a skin, which joints would move one.
pub(super) fn bones(names: &[Name]) -> impl Iterator<Item = bool> {
    let marks_bones = names.iter().filter(|name| name.deforms).count() >= 8;
    names.iter().map(move |name| if marks_bones { name.deforms } else { !name.is_control && !name.is_marker })
}
