//! Flattens a dataset's chain into the clips that its export packs.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::{HashMap, HashSet};
use limber_runtime::parts::{Clip, LayerMode, LegDef, MatchIndex, PoseOp, SlotIx, SocketDef};
use rayon::prelude::*;

use super::matching::match_indices;
use super::{Alteration, Logic};
use crate::assets::{AdditiveSpace, ClipForm, MatchTake};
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
    /// The name of the model's clip that it is made from.
    pub source: String,
    /// If a motion matching node plays it.
    pub(super) take: Option<MatchTake>,
}

impl PackedClip {
    fn new(
        document: &Document,
        assets: &Assets,
        name: &str,
        (form, is_mirrored): Form,
        is_take: bool,
        locked: &[&LegDef],
        progress: &dyn Fn(f32),
    ) -> Result<Self, String> {
        let markup = form.markup(document.markup_of(name));
        let (assets, markup) = if is_mirrored { assets.mirrored(name, &markup) } else { (assets, markup) };
        assets.compress_in(name, &markup, form, progress);
        let mut clip = assets.clip_in(name, &markup, form)?;
        if is_mirrored {
            clip.name += " (mirrored)";
        }
        let reference = document.markup_of(&markup.reference_clip).curves;
        let mut curves = assets.curves_in(name, &markup, form, &reference)?;
        if markup.additive == Additive::No {
            for (name, found) in assets.contacts(name, &markup, form, locked) {
                // A curve that is drawn takes the place of what is found, and is masked with the foot too.
                match curves.iter_mut().find(|(known, _)| *known == name) {
                    Some((_, drawn)) => drawn.joint = found.joint,
                    None => curves.push((name, found)),
                }
            }
        }
        let (mut names, curves): (Vec<_>, _) = curves.into_iter().unzip();
        names.extend(markup.ids().map(|id| id.0.clone()));
        Ok(Self {
            clip: Clip { curves, ..clip },
            additive: markup.additive != Additive::No,
            names,
            source: name.to_owned(),
            take: is_take.then(|| assets.match_take(name, &markup, form)).flatten(),
        })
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
            PoseOp::Matching(def) => def.takes.iter().for_each(|&slot| play(slot, space)),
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

/// Is told which clip is being compressed and what share of all is done, and answers whether to go on.
pub type ClipProgress<'a> = &'a (dyn Fn(&str, f32) -> bool + Sync);

/// How a clip is packed, and whether it is mirrored.
type Form = (ClipForm, bool);

/// Packs clips as the logic plays them, each once for all datasets.
pub(crate) struct Packer<'a> {
    document: &'a Document,
    assets: &'a Assets,
    logic: &'a Logic,
    locked: Vec<&'a LegDef>,
    /// For each slot.
    forms: Vec<Form>,
    /// By the clips' names and the forms that slots ask for. An error says why one cannot be packed.
    packed: HashMap<(&'a str, Form), Result<Arc<PackedClip>, String>>,
}

impl<'a> Packer<'a> {
    pub fn new(
        document: &'a Document,
        assets: &'a Assets,
        logic: &'a Logic,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let form = |space| (ClipForm { space, ..ClipForm::default() }, false);
        let mut forms: Vec<_> = additive_spaces(logic, problems).into_iter().map(form).collect();
        for ((_, alteration), slot) in &logic.altered_slots {
            match alteration {
                Alteration::Looped => forms[slot.at()].0.is_looped = true,
                &Alteration::Take { is_mirrored } => {
                    forms[slot.at()] =
                        (ClipForm { is_once: true, is_centred: true, ..forms[slot.at()].0 }, is_mirrored)
                }
            }
        }
        Self { document, assets, logic, locked: locked_legs(logic), forms, packed: HashMap::default() }
    }

    /// Packs the clips of these datasets, on all cores. `None` if it is told to stop.
    pub fn pack(mut self, datasets: &[&Key], progress: ClipProgress<'_>) -> Option<Self> {
        const STEPS: f32 = 1000.0;
        let Self { document, assets, .. } = self;
        let asked: HashSet<(&str, Form)> =
            datasets.iter().flat_map(|key| self.clips(key).flatten()).collect();
        // A clip that is by itself as a node asks for it is shared with the nodes that leave it so.
        let needed = |(name, (form, is_mirrored)): (&'a str, Form)| {
            let markup = || document.markup_of(name);
            let is_looped = form.is_looped && !assets.loops(name, &markup());
            let form =
                ClipForm { is_looped, is_once: form.is_once && assets.is_session(name, &markup()), ..form };
            let is_centred = form.is_centred && assets.is_off_centre(name, &form.markup(markup()));
            (name, (ClipForm { is_centred, ..form }, is_mirrored))
        };
        let asked: Vec<_> = Vec::from_iter(asked).into_par_iter().map(|it| (it, needed(it))).collect();
        let distinct = Vec::from_iter(asked.iter().map(|it| it.1).collect::<HashSet<_>>());
        // Only motion matching asks for a clip to be centred.
        let takes: HashSet<_> =
            asked.iter().filter(|((_, (form, _)), _)| form.is_centred).map(|it| it.1).collect();

        let (done, all) = (AtomicU64::new(0), distinct.len() as f32 * STEPS);
        let pack = |&(name, form): &(&'a str, Form)| {
            let reported = std::cell::Cell::new(0);
            let report = |share: f32| {
                let steps = ((share * STEPS) as u64).saturating_sub(reported.get());
                reported.update(|before| before + steps);
                progress(name, (done.fetch_add(steps, Ordering::Relaxed) + steps) as f32 / all)
            };
            report(0.0).then_some(())?;
            let is_take = takes.contains(&(name, form));
            let packed = PackedClip::new(document, assets, name, form, is_take, &self.locked, &|share| {
                _ = report(share)
            });
            report(1.0).then(|| ((name, form), packed.map(Arc::new)))
        };
        let packed: HashMap<_, _> = distinct.par_iter().with_max_len(1).map(pack).collect::<Option<_>>()?;
        self.packed = asked.into_iter().map(|(asked, needed)| (asked, packed[&needed].clone())).collect();
        Some(self)
    }

    /// What a dataset has in each slot.
    fn clips(&self, dataset: &Key) -> impl Iterator<Item = Option<(&'a str, Form)>> {
        let (document, lineage) = (self.document, self.document.lineage(dataset));
        let slots = self.logic.slot_keys.iter().zip(&self.forms);
        slots.map(move |(slot, &form)| Some((document.cell_in(&lineage, slot).clip?, form)))
    }

    /// For a dataset that has been packed.
    pub fn fill(&self, dataset: &Key, problems: &mut Vec<Problem>) -> Filling {
        let Self { document, assets, .. } = *self;
        let fill = |(slot, clip): (&Key, Option<(&str, Form)>)| match &self.packed[&clip?] {
            Ok(clip) => Some(clip.clone()),
            Err(why) => {
                problems.push(Problem::error(Code::UnusableClip, slot, why.clone()));
                None
            }
        };
        let slots: Vec<_> = self.logic.slot_keys.iter().zip(self.clips(dataset)).map(fill).collect();
        let match_indices = match_indices(assets, self.logic, &slots, problems);
        let sockets = document.joint_sockets(dataset).into_iter();
        let sockets = sockets.filter_map(|(_, socket)| socket.placed(&assets.model().skeleton)).collect();
        Filling { name: document.title(dataset), sockets, match_indices, slots }
    }
}

/// The clips that one dataset puts into the slots that the graph uses, and its sockets.
#[derive(Debug)]
pub(crate) struct Filling {
    pub name: String,
    pub sockets: Vec<SocketDef>,
    pub match_indices: Vec<Arc<MatchIndex>>,
    slots: Vec<Option<Arc<PackedClip>>>,
}

impl Filling {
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
