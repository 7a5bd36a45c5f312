//! Each motion matching node's index of the clips that one dataset gives it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec2;
use limber_runtime::parts::{Features, MatchIndex, MatchIndexData, PoseOp};

use super::{Logic, PackedClip};
use crate::{Assets, Code, Key, Problem};

/// A take that covers fewer leg lengths than this in every second does not travel.
const TRAVELS: f32 = 0.2;

pub(super) fn match_indices(
    assets: &Assets,
    logic: &Logic,
    slots: &[Option<Arc<PackedClip>>],
    problems: &mut Vec<Problem>,
) -> Vec<Arc<MatchIndex>> {
    let mut indices = Vec::new();
    for (pose, key) in logic.program.poses.iter().zip(&logic.pose_keys) {
        if let PoseOp::Matching(def) = &pose.op {
            let clips: Vec<_> = def.takes.iter().map(|slot| slots[slot.at()].as_deref()).collect();
            indices.extend(index(assets, key, &clips, problems));
        }
    }
    indices
}

fn index(
    assets: &Assets,
    key: &Key,
    clips: &[Option<&PackedClip>],
    problems: &mut Vec<Problem>,
) -> Option<Arc<MatchIndex>> {
    let mut error = |code, message: String| {
        problems.push(Problem::error(code, key, message));
        None
    };
    if let Some(additive) = clips.iter().flatten().find(|packed| packed.additive) {
        let name = &additive.clip.name;
        return error(
            Code::AdditiveMismatch,
            format!("Its take `{name}` is additive. Remove it in the inspector."),
        );
    }
    let takes = || clips.iter().map(|packed| packed.and_then(|packed| packed.take.as_ref()));
    let tags: BTreeSet<&str> =
        takes().flatten().flat_map(|take| &take.marks).filter_map(|it| it.1.as_deref()).collect();
    if tags.len() > MatchIndexData::MAX_TAGS {
        let (count, most) = (tags.len(), MatchIndexData::MAX_TAGS);
        let message =
            format!("Its takes have {count} tags, and the limit is {most}. Rename some in the Clips panel.");
        return error(Code::OverLimit, message);
    }
    let index = match assets.match_index(
        key.id(),
        takes().map(Option::<&_>::cloned).collect(),
        &Vec::from_iter(tags),
    ) {
        Ok(index) => index,
        Err(why) => {
            return error(
                Code::UnusableClip,
                format!("Its takes cannot be matched: {why}. Remove the faulty one."),
            );
        }
    };

    let least = Features::path_point(Vec2::X * TRAVELS, 1.0).length();
    let travels = |frame: u32| index.features.features(frame).path[2].length() > least;
    if index.features.is_empty() && clips.iter().any(Option::is_some) {
        problems.push(Problem::warning(
            Code::NoPose,
            key,
            "All of its takes are left out. Shorten those stretches in the Clips panel.",
        ));
    } else if !index.features.is_empty() && !(0..index.features.len() as u32).any(travels) {
        let message = "None of its takes travels, so the character stays where it is. Give clips made in place a travel \
                       velocity in the Clips panel.";
        problems.push(Problem::warning(Code::NoSpeed, key, message));
    }
    let stands = |frame: u32| index.features.features(frame).path[0].length() < least;
    if !index.features.is_empty() && !(0..index.features.len() as u32).any(stands) {
        let message = "None of its takes stands still, so the character cannot stop. Add an idle, or stop in another state.";
        problems.push(Problem::warning(Code::NoSpeed, key, message));
    }
    Some(index).filter(|index| !index.features.is_empty())
}
