//! A dataset whose clip leaves the character standing where its parent's carries it.

use limber_runtime::parts::{Clip, SlotIx};

use crate::build::compile::{Filling, Logic};
use crate::{Assets, Code, Document, Key, Problem};

/// In metres a second: the speed from which a clip travels. One that stands has less than a twentieth of the other's.
const TRAVELS: f32 = 0.1;

fn speed(clip: &Clip) -> f32 {
    clip.root.at(1.0).0.length() / clip.keys.duration()
}

pub(crate) fn lost_travel(
    document: &Document,
    assets: &Assets,
    logic: &Logic,
    dataset: &Key,
    filling: &Filling,
    problems: &mut Vec<Problem>,
) {
    let Some(parent) = document.parent_dataset(dataset) else { return };
    let lineage = document.lineage(parent);
    for (index, slot) in logic.slot_keys.iter().enumerate() {
        let Some((clip, false)) = filling.clip(SlotIx(index as u32)) else { continue };
        // Only a clip that stands has its parent's compressed, which an export of one dataset has no other need for.
        let inherited =
            document.cell_in(&lineage, slot).clip.filter(|&name| name != clip.name && speed(clip) < TRAVELS);
        let Some(Ok(inherited)) = inherited.map(|name| assets.clip(name, &document.markup_of(name))) else {
            continue;
        };
        if speed(&inherited) > TRAVELS.max(20.0 * speed(clip)) {
            let message = format!(
                "`{}` stands still, and replaces `{}`, which travels at {:.2} m/s. Give it root motion or a travel \
                 velocity in the Clips panel.",
                clip.name,
                inherited.name,
                speed(&inherited)
            );
            problems.push(Problem::warning(Code::LostTravel, slot, message));
        }
    }
}
