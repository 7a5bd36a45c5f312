//! Left and right in names.

use std::ops::Range;

use crate::Side;

/// Each left word with its right one.
const WORDS: [[&str; 2]; 5] = [["left", "right"], ["l", "r"], ["lf", "rt"], ["lft", "rgt"], ["左", "右"]];

/// Where the words of a name lie: `LHipJoint_01` has `L`, `Hip` and `Joint`.
fn word_spans(name: &str) -> Vec<Range<usize>> {
    let letters: Vec<(usize, char)> = name.char_indices().collect();
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (index, &(at, letter)) in letters.iter().enumerate().filter(|(_, it)| it.1.is_alphabetic()) {
        let before = index.checked_sub(1).map_or(' ', |index| letters[index].1);
        let after = letters.get(index + 1).map_or(' ', |it| it.1);
        let starts_word = !before.is_alphabetic()
            || [before, letter].iter().any(|it| matches!(it, '左' | '右'))
            || (letter.is_uppercase() && (!before.is_uppercase() || after.is_lowercase()));
        match spans.last_mut().filter(|_| !starts_word) {
            Some(span) => span.end = at + letter.len_utf8(),
            None => spans.push(at..at + letter.len_utf8()),
        }
    }
    spans
}

/// The side that a word means, and the word for the other.
fn opposite(word: &str) -> Option<(Side, &'static str)> {
    WORDS.into_iter().find_map(|[left, right]| match word {
        _ if word.eq_ignore_ascii_case(left) => Some((Side::Left, right)),
        _ if word.eq_ignore_ascii_case(right) => Some((Side::Right, left)),
        _ => None,
    })
}

/// A name with its words for left and right exchanged, in their own letter case: `step_left` gives
/// `step_right`, and `FootR` gives `FootL`. Words such as `leftover` stay.
pub fn mirrored_name(name: &str) -> String {
    let mut mirrored = name.to_owned();
    for span in word_spans(name).into_iter().rev() {
        let word = &name[span.clone()];
        let Some((_, other)) = opposite(word) else { continue };
        let mut other = other.to_owned();
        if !word.contains(char::is_lowercase) {
            other.make_ascii_uppercase();
        } else if word.starts_with(char::is_uppercase) {
            other[..1].make_ascii_uppercase();
        }
        mirrored.replace_range(span, &other);
    }
    mirrored
}

/// Parts whose names are often joined to their side, as in `lfoot` or `Lefthand`.
const JOINED_PARTS: [&str; 24] = [
    "ankle", "arm", "calf", "clavicle", "collar", "elbow", "eye", "femur", "finger", "foot", "forearm",
    "hand", "hip", "humerus", "knee", "leg", "radius", "shin", "shoulder", "thigh", "thumb", "tibia", "toe",
    "wrist",
];

/// A joint's side, and the other words of its name in lower case.
pub(crate) fn split_side(name: &str) -> (Option<Side>, Vec<String>) {
    let (mut side, mut words) = (None, Vec::new());
    for word in word_spans(name).into_iter().map(|span| name[span].to_lowercase()) {
        let joined = WORDS[..2].as_flattened().iter().find_map(|start| {
            let rest = word.strip_prefix(start)?;
            let is_part = start.len() > 1 || JOINED_PARTS.iter().any(|part| rest.starts_with(part));
            (is_part && !rest.is_empty()).then_some((*start, rest))
        });
        let (marker, rest) = joined.unwrap_or((&word, ""));
        match opposite(marker) {
            Some((found, _)) => {
                side = Some(found);
                words.extend((!rest.is_empty()).then(|| rest.to_owned()));
            }
            None => words.push(word),
        }
    }
    (side, words)
}
