//! Flattens a dataset's chain into the clips that its export packs.

use std::sync::Arc;

use foldhash::HashMap;
use limber_runtime::parts::{Clip, LayerMode, LegDef, PoseOp, SlotIx};

use super::Logic;
use crate::assets::AdditiveSpace;
use crate::markup::Additive;
use crate::{Assets, Code, Document, Key, Problem};

/// A clip as exports hold it. All the datasets that play it share one.
#[derive(Debug)]
pub struct PackedClip {
    /// The clip as it is exported.
    pub clip: Clip,
    /// It is a difference from a reference pose.
    pub additive: bool,
    /// The text of its IDs.
    pub names: Vec<String>,
}

impl PackedClip {
    fn new(
        document: &Document,
        assets: &Assets,
        name: &str,
        space: AdditiveSpace,
        locked: &[&LegDef],
    ) -> Result<Self, String> {
        let markup = document.markup_of(name);
        let clip = assets.clip_in(name, &markup, space)?;
        let reference = document.markup_of(&markup.reference_clip).curves;
        let mut curves = assets.curves(name, &markup, &reference)?;
        if markup.additive == Additive::No {
            for (name, found) in assets.contacts(name, &markup, locked) {
                // A curve that is drawn takes the place of what is found, and is masked with the foot too.
                match curves.iter_mut().find(|(known, _)| *known == name) {
                    Some((_, drawn)) => drawn.joint = found.joint,
                    None => curves.push((name, found)),
                }
            }
        }
        let (mut names, curves): (Vec<_>, _) = curves.into_iter().unzip();
        names.extend(markup.ids().map(|id| id.0.clone()));
        Ok(Self { clip: Clip { curves, ..clip }, additive: markup.additive != Additive::No, names })
    }
}

/// The legs of the graph's foot locks, each once.
fn locked_legs(logic: &Logic) -> Vec<&LegDef> {
    let locks = logic.program.poses.iter().filter_map(|pose| match &pose.op {
        PoseOp::FootLock(def) => Some(&def.legs.legs),
        _ => None,
    });
    let mut legs: Vec<&LegDef> = locks.flatten().collect();
    legs.sort_by_key(|leg| leg.limb.joints[2]);
    legs.dedup_by_key(|leg| leg.limb.joints[2]);
    legs
}

/// The space in which each slot is played, as the layers around it have it.
fn additive_spaces(logic: &Logic, problems: &mut Vec<Problem>) -> Vec<AdditiveSpace> {
    let program = &logic.program;
    let within =
        |mode: LayerMode, outer| if mode == LayerMode::ModelAdditive { AdditiveSpace::Model } else { outer };
    let (mut of_nodes, mut of_slots) =
        (vec![AdditiveSpace::Joint; program.poses.len()], vec![None; program.slots.len()]);
    for (index, pose) in program.poses.iter().enumerate().rev() {
        let space = of_nodes[index];
        pose.op.each_input(program, &mut |input| of_nodes[input.at()] = space);
        let mut play = |slot: SlotIx, space: AdditiveSpace| {
            if of_slots[slot.at()].replace(space).is_some_and(|other| other != space) {
                let message = "It is played both in a layer that is additive in model space, and outside one. Give one of them a slot of its own.";
                problems.push(Problem::error(Code::AdditiveMismatch, &logic.slot_keys[slot.at()], message));
            }
        };
        match &pose.op {
            PoseOp::Clip(def) => play(def.slot, space),
            PoseOp::Frame(def) => play(def.slot, space),
            PoseOp::Driven(def) => play(def.slot, space),
            PoseOp::OneShot(def) => {
                def.shots.iter().for_each(|shot| play(shot.slot, within(def.mode, space)))
            }
            PoseOp::Layers(def) => {
                def.layers.iter().for_each(|layer| of_nodes[layer.source.at()] = within(layer.mode, space))
            }
            _ => {}
        }
    }
    of_slots.into_iter().map(|space| space.unwrap_or(AdditiveSpace::Joint)).collect()
}

/// The clips that a build has packed so far by name, or why one cannot be.
pub(crate) type ClipCache<'a> = HashMap<(&'a str, AdditiveSpace), Result<Arc<PackedClip>, String>>;

/// The clips that one dataset puts into the slots that the graph uses.
#[derive(Debug)]
pub(crate) struct Filling {
    pub name: String,
    slots: Vec<Option<Arc<PackedClip>>>,
}

impl Filling {
    pub(crate) fn new<'a>(
        document: &'a Document,
        assets: &Assets,
        logic: &Logic,
        dataset: &Key,
        cache: &mut ClipCache<'a>,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let lineage = document.lineage(dataset);
        let locked = locked_legs(logic);
        let spaces = additive_spaces(logic, problems);
        let fill = |(slot, space): (&Key, AdditiveSpace)| {
            let name = document.cell_in(&lineage, slot).clip?;
            match cache
                .entry((name, space))
                .or_insert_with(|| PackedClip::new(document, assets, name, space, &locked).map(Arc::new))
            {
                Ok(clip) => Some(clip.clone()),
                Err(why) => {
                    problems.push(Problem::error(Code::UnusableClip, slot, why.clone()));
                    None
                }
            }
        };
        Self { name: document.title(dataset), slots: logic.slot_keys.iter().zip(spaces).map(fill).collect() }
    }

    /// A slot's clip, and whether it is additive.
    pub fn clip(&self, slot: SlotIx) -> Option<(&Clip, bool)> {
        self.slots[slot.0 as usize].as_deref().map(|packed| (&packed.clip, packed.additive))
    }

    /// Each clip once, in the order of the slots, and each slot's index among those.
    pub fn table(&self) -> (Vec<&PackedClip>, Vec<Option<u32>>) {
        let mut clips = Vec::new();
        let mut indices = HashMap::default();
        let mut slots = Vec::with_capacity(self.slots.len());
        for slot in &self.slots {
            slots.push(slot.as_deref().map(|packed| {
                *indices.entry(std::ptr::from_ref(packed)).or_insert_with(|| {
                    clips.push(packed);
                    clips.len() as u32 - 1
                })
            }));
        }
        (clips, slots)
    }
}
