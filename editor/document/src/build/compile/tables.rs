//! The program's tables: parameters, slots, masks, ragdolls and game slots.

use std::collections::BTreeSet;

use limber_runtime::Body;
use limber_runtime::parts::{MAX_GRAPH_SLOTS, SlotIx, ValueOp};

use super::{Alteration, Compiler};
use crate::kinds::{Kind, Mask, Ragdoll, Slot};
use crate::reflect::{Ref, pin};
use crate::{Code, Key, Scope};

impl<'a> Compiler<'a> {
    pub(super) fn declare_parameters(&mut self) {
        for parameter in self.document.items.in_scope(&Scope::Parameters).iter() {
            if let Some(info) = parameter.item.kind.control_parameter() {
                self.names.extend(parameter.item.survey.names.iter().map(|name| name.0.clone()));
                self.logic.program.parameters.push(info);
                self.declare(parameter, ValueOp::Parameter(self.logic.program.parameters.len() as u32 - 1));
            }
        }
    }

    /// An item's index in its table, to which `add` appends it on first use.
    fn index(&mut self, key: &Key, add: impl FnOnce(&mut Self) -> usize) -> u32 {
        if let Some(&index) = self.indices.get(key) {
            return index;
        }
        let index = add(self) as u32 - 1;
        self.indices.insert(key.clone(), index);
        index
    }

    pub fn slot(&mut self, slot: &Ref<pin::ToSlot>) -> Option<SlotIx> {
        let key = slot.get()?;
        let name = &self.document.get::<Slot>(key)?.name;
        Some(SlotIx(self.index(key, |compiler| compiler.add_slot(key, name))))
    }

    pub fn looped_slot(&mut self, slot: &Ref<pin::ToSlot>) -> Option<SlotIx> {
        self.altered_slot(slot, Alteration::Looped)
    }

    pub fn take_slot(&mut self, slot: &Ref<pin::ToSlot>, is_mirrored: bool) -> Option<SlotIx> {
        self.altered_slot(slot, Alteration::Take { is_mirrored })
    }

    fn altered_slot(&mut self, slot: &Ref<pin::ToSlot>, alteration: Alteration) -> Option<SlotIx> {
        let key = slot.get()?;
        let (name, altered) = (&self.document.get::<Slot>(key)?.name, (key.clone(), alteration));
        if !self.logic.altered_slots.contains_key(&altered) {
            let index = SlotIx(self.add_slot(key, name) as u32 - 1);
            self.logic.altered_slots.insert(altered.clone(), index);
        }
        Some(self.logic.altered_slots[&altered])
    }

    fn add_slot(&mut self, key: &Key, name: &str) -> usize {
        self.reach(key);
        self.logic.slot_keys.push(key.clone());
        self.logic.program.slots.push(name.to_owned());
        self.logic.program.slots.len()
    }

    pub fn named_mask(&mut self, mask: &Ref<pin::ToMask>) -> Option<u32> {
        let key = mask.get()?;
        let mask = self.document.get::<Mask>(key)?;
        Some(self.index(key, |compiler| {
            let weights = compiler.model.map(|model| mask.weights_on(&model.skeleton)).unwrap_or_default();
            compiler.reach(key);
            compiler.logic.program.masks.push(weights);
            compiler.logic.program.masks.len()
        }))
    }

    /// The index of a graph slot among the graph slots, or of a pose slot among the pose slots.
    pub fn game_slot(&mut self, key: &Key) -> Option<u32> {
        let (name, is_graph) = match &self.document.item(key)?.kind {
            Kind::GraphSlot(slot) => (&slot.name, true),
            Kind::PoseSlot(slot) => (&slot.name, false),
            _ => return None,
        };
        Some(self.index(key, |compiler| {
            let program = &mut compiler.logic.program;
            let names = if is_graph { &mut program.graph_slots } else { &mut program.pose_slots };
            let taken = !compiler.game_slot_names.insert((is_graph, name));
            names.push(name.clone());
            let count = names.len();
            let enter = |place: &mut super::compiler::Place<'_>| place.key = key.clone();
            if taken && !name.is_empty() {
                compiler.at(enter, |it| {
                    it.error(Code::Duplicate, format!("Another slot is called `{name}` too. Rename one."))
                });
            } else if is_graph && count > MAX_GRAPH_SLOTS {
                compiler.at(enter, |it| {
                    it.error(
                        Code::OverLimit,
                        format!("A graph can have {MAX_GRAPH_SLOTS} graph slots. Delete some."),
                    )
                });
            }
            count
        }))
    }

    /// A ragdoll's bodies. Its faults are reported with it, once.
    pub fn ragdoll(&mut self, ragdoll: &Ref<pin::ToRagdoll>) -> Option<Vec<Body>> {
        let key = ragdoll.get()?;
        self.reach(key);
        Some(self.document.get::<Ragdoll>(key)?.bodies_on(self.model?))
    }

    /// The buffered triggers and the requests that a node which is about to be written depends on.
    pub(super) fn triggers_read_by(&self, op: &ValueOp) -> BTreeSet<u32> {
        let mut triggers = BTreeSet::new();
        if let ValueOp::Parameter(index) = *op {
            let info = &self.logic.program.parameters[index as usize];
            triggers.extend((info.buffer > 0.0).then_some(index));
        }
        op.inputs(&mut |input| triggers.extend(&self.triggers_read[input.0 as usize]));
        triggers
    }
}
